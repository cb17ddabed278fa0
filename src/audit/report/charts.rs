//! The report's charts, as SVG.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::audit::measures::Area;
use crate::audit::rows::Calibration;
use crate::audit::totals::Group;

/// The areas that are drawn. The colours stay apart under the common kinds of colour blindness.
pub const AREAS: [(Area, RGBColor); 6] = [
    (Area::Facts, RGBColor(0x00, 0x72, 0xb2)),
    (Area::Statements, RGBColor(0x00, 0x9e, 0x73)),
    (Area::Layout, RGBColor(0xd5, 0x5e, 0x00)),
    (Area::Financials, RGBColor(0xe6, 0x9f, 0x00)),
    (Area::Sums, RGBColor(0x55, 0x5f, 0x6d)),
    (Area::Items, RGBColor(0xcc, 0x79, 0xa7)),
];
/// In the order of [`Group::ratings`].
pub const RATINGS: [(&str, RGBColor); 3] =
    [("high", RGBColor(0x1f, 0x4e, 0x79)), ("medium", RGBColor(0x74, 0xa9, 0xd8)), ("low", RGBColor(0xd9, 0xde, 0xe5))];
const INK: RGBColor = RGBColor(0x4a, 0x55, 0x63);
const GRID: RGBColor = RGBColor(0xe6, 0xe9, 0xee);

/// Sizes are in pixels, before the page scales a chart to its column.
const WIDTH: u32 = 480;
const HEIGHT: u32 = 250;
const ROW_HEIGHT: u32 = 30;
const AXIS: u32 = 26;
const NAMES: u32 = 100;
const PERCENTS: u32 = 46;
/// The text size that plotters writes is this divided by 1.24.
const FONT: u32 = 15;
/// A rate over fewer comparisons than this is drawn hollow.
pub const FEW: i64 = 30;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// How groups are laid out: years along the bottom, anything else in named rows.
pub enum Groups<'a> {
    Years(Vec<(i32, &'a Group)>),
    Rows(Vec<(String, &'a Group)>),
}

impl Groups<'_> {
    pub fn is_empty(&self) -> bool {
        self.places().is_empty()
    }

    /// Each group, with its place on its axis.
    fn places(&self) -> Vec<(f64, &Group)> {
        match self {
            Self::Years(years) => years.iter().map(|(year, group)| (f64::from(*year), *group)).collect(),
            Self::Rows(rows) => rows.iter().zip(0..).map(|((_, group), at)| (f64::from(-at), *group)).collect(),
        }
    }

    fn point(&self, place: f64, percent: f64) -> (f64, f64) {
        if matches!(self, Self::Years(_)) { (place, percent) } else { (percent, place) }
    }

    /// Draws the axes, with percentages from `floor`, and then the `marks`.
    fn chart(&self, floor: f64, marks: impl FnOnce(&mut Chart) -> Result<()>) -> Result<String> {
        let places = self.places().into_iter().map(|(place, _)| place);
        let (first, last) =
            places.fold((f64::MAX, f64::MIN), |(first, last), place| (first.min(place), last.max(place)));
        let (places, percents) = (first - 0.5..last + 0.5, floor..100.0);
        match self {
            Self::Years(_) => svg(HEIGHT, |root| {
                let mut chart = frame(root, PERCENTS).build_cartesian_2d(places, percents)?;
                let year = |x: &f64| if x.fract() == 0.0 { x.to_string() } else { String::new() };
                mesh(&mut chart)
                    .disable_x_mesh()
                    .x_labels(9)
                    .x_label_formatter(&year)
                    .y_label_formatter(&percent)
                    .draw()?;
                marks(&mut chart)
            }),
            Self::Rows(rows) => svg(ROW_HEIGHT * rows.len() as u32 + AXIS + 10, |root| {
                let mut chart = frame(root, NAMES).build_cartesian_2d(percents, places)?;
                mesh(&mut chart).disable_y_mesh().y_labels(0).x_label_formatter(&percent).draw()?;
                for ((name, _), at) in rows.iter().zip(0..) {
                    let (x, y) = chart.backend_coord(&(floor, f64::from(-at)));
                    root.draw_text(name, &text().pos(Pos::new(HPos::Right, VPos::Center)), (x - 10, y))?;
                    let edge = f64::from(-at) + 0.5;
                    chart.draw_series(LineSeries::new([(floor, edge), (100.0, edge)], GRID))?;
                }
                marks(&mut chart)
            }),
        }
    }

    /// A dot for each area of each group.
    pub fn accuracy(&self) -> Result<String> {
        let places = self.places();
        let rates = places.iter().flat_map(|(_, group)| AREAS.iter().filter_map(|(area, _)| group.area(*area).rate()));
        let floor = (rates.fold(0.9, f64::min) * 10.0).floor() * 10.0;
        self.chart(floor, |chart| {
            for ((area, colour), at) in AREAS.into_iter().zip(0..) {
                // Many rates are near 100%, where the dots would hide each other.
                let nudge = (f64::from(at) - 2.5) * if matches!(self, Self::Years(_)) { 0.1 } else { -0.125 };
                let dot = |(place, group): &(f64, &Group)| {
                    let count = group.area(area);
                    let style = if count.total < FEW { colour.stroke_width(1) } else { colour.filled() };
                    Some(Circle::new(self.point(place + nudge, 100.0 * count.rate()?), 3, style))
                };
                if matches!(self, Self::Years(_)) {
                    let point = |(year, group): &(f64, &Group)| Some((year + nudge, 100.0 * group.area(area).rate()?));
                    let neighbours = places.windows(2).filter(|pair| pair[1].0 - pair[0].0 == 1.0);
                    let lines = neighbours.filter_map(|pair| Some([point(&pair[0])?, point(&pair[1])?]));
                    chart.draw_series(lines.map(|ends| PathElement::new(ends, colour.mix(0.45))))?;
                }
                chart.draw_series(places.iter().filter_map(dot))?;
            }
            Ok(())
        })
    }

    /// A bar for each group, split by rating.
    pub fn ratings(&self) -> Result<String> {
        self.chart(0.0, |chart| {
            for (place, group) in self.places() {
                let (tables, mut from) = (group.ratings.iter().sum::<u64>() as f64, 0.0);
                for (count, (_, colour)) in group.ratings.iter().zip(RATINGS).filter(|(count, _)| **count > 0) {
                    let to = from + 100.0 * *count as f64 / tables;
                    let corners = [self.point(place - 0.33, from), self.point(place + 0.33, to)];
                    chart.draw_series([Rectangle::new(corners, colour.filled())])?;
                    from = to;
                }
            }
            Ok(())
        })
    }
}

/// The share that was right against the mean score, with a dot's area for its number of figures.
pub fn calibration(bins: &[Calibration]) -> Result<String> {
    let most = bins.iter().map(|bin| bin.total).max().unwrap_or(1) as f64;
    svg(HEIGHT + 70, |root| {
        let mut chart =
            frame(root, PERCENTS + 16).x_label_area_size(AXIS + 20).build_cartesian_2d(0.0..1.0, 0.0..100.0)?;
        mesh(&mut chart)
            .y_label_formatter(&percent)
            .x_desc("confidence_score")
            .y_desc("Right value and period")
            .draw()?;
        chart.draw_series(LineSeries::new([(0.0, 0.0), (1.0, 100.0)], INK.mix(0.5)))?;
        chart.draw_series(bins.iter().filter(|bin| bin.total > 0).map(|bin| {
            let total = bin.total as f64;
            let centre = (bin.score_sum / total, 100.0 * bin.correct as f64 / total);
            Circle::new(centre, 3.0 + 7.0 * (total / most).sqrt(), AREAS[2].1.mix(0.85).filled())
        }))?;
        Ok(())
    })
}

fn svg(height: u32, draw: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> Result<()>) -> Result<String> {
    let mut svg = String::new();
    draw(&SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area())?;
    Ok(svg)
}

fn frame<'a, 'b>(root: &'a DrawingArea<SVGBackend<'b>, Shift>, left: u32) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(root);
    builder.margin_top(10).margin_right(18).x_label_area_size(AXIS).y_label_area_size(left);
    builder
}

fn mesh<'a, 'b, 'c>(
    chart: &'c mut Chart<'a, 'b>,
) -> plotters::chart::MeshStyle<'a, 'c, RangedCoordf64, RangedCoordf64, SVGBackend<'b>> {
    let mut mesh = chart.configure_mesh();
    mesh.x_labels(6).y_labels(6).max_light_lines(0).bold_line_style(GRID).axis_style(GRID).label_style(text());
    mesh
}

fn text() -> TextStyle<'static> {
    ("sans-serif", FONT).into_font().color(&INK)
}

fn percent(value: &f64) -> String {
    format!("{value:.0}%")
}
