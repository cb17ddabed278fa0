//! Pairs the lines of two statements. A label alone won't do: "Basic" may be a share count or an amount per share.

use itertools::Itertools;

use super::pairs::Pairs;
use crate::reader::statement::{Line, Statement};
use crate::rows::Cell;

/// No statement nests its lines under more headings than this.
const MOST_HEADINGS: usize = 8;

/// A line that has figures, under its headings.
pub struct Placed<'a> {
    pub line: &'a Line<'a>,
    /// The outermost first.
    headings: Vec<&'a Line<'a>>,
    name: Name,
    /// Whether another line of its statement has its label, and whether one has its name.
    shares_label: bool,
    shares_name: bool,
}

/// The letters of a label, and whether its figures are per share or a number of shares.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Name {
    label: String,
    is_per_share: bool,
    has_shares: bool,
}

fn letters(line: &Line) -> String {
    line.label.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

pub fn placed_lines<'a>(statement: &'a Statement<'a>) -> Vec<Placed<'a>> {
    let (mut placed, mut headings, mut follows_heading) = (Vec::new(), Vec::<&Line>::new(), false);
    for line in &statement.lines {
        let figure = line.figures().next();
        // With no indentation to go by, a heading lies under the one directly above it, and ends any other.
        let ends_its_equals = figure.is_none() && !follows_heading;
        headings.retain(|heading| heading.depth < line.depth || heading.depth == line.depth && !ends_its_equals);
        follows_heading = figure.is_none();
        if let Some(figure) = figure {
            let unit = figure.unit.as_deref().unwrap_or_default();
            let name =
                Name { label: letters(line), is_per_share: unit.contains('/'), has_shares: unit.ends_with("shares") };
            placed.push(Placed { line, headings: headings.clone(), name, shares_label: false, shares_name: false });
        } else if headings.len() < MOST_HEADINGS {
            headings.push(line);
        }
    }
    let labels = placed.iter().map(|it| it.line.label.as_str()).counts();
    let names = placed.iter().map(|it| it.name.clone()).counts();
    for it in &mut placed {
        (it.shares_label, it.shares_name) = (labels[it.line.label.as_str()] > 1, names[&it.name] > 1);
    }
    placed
}

impl Placed<'_> {
    /// A label that repeats is told apart by the heading above it.
    pub fn shown_label(&self) -> String {
        match self.headings.last().filter(|_| self.shares_label) {
            Some(heading) => format!("{}: {}", heading.label.trim_end_matches(':'), self.line.label),
            None => self.line.label.clone(),
        }
    }

    /// Whether both give the same figure, other than zero, for some period.
    fn agrees_with(&self, other: &Placed) -> bool {
        let dated = |cell: &Cell| (cell.period_start, cell.period_end, cell.value);
        let mut figures = self.line.figures().filter(|cell| cell.value != Some(0.0));
        figures.any(|cell| other.line.figures().any(|other| dated(cell) == dated(other)))
    }
}

/// The surest evidence comes first. A line that is still in doubt stays alone, and shows as added or removed.
pub fn pair(old: &[Placed], new: &[Placed]) -> Pairs {
    let mut pairs = Pairs::new(old.len(), new.len());
    let concept =
        |it: &Placed| it.line.figures().find_map(|cell| Some((cell.concept.clone()?, cell.dimensions.clone())));
    pairs.join_equal(old, new, |it| Some((concept(it)?, &it.name.label)));
    pairs.join_equal(old, new, concept);
    pairs.join_equal(old, new, |it| Some((it.headings.iter().map(|line| letters(line)).collect_vec(), &it.name)));
    // The rest have a heading that was reworded, added or dropped.
    pairs.join_alike(|a, b| (old[a].name.label == new[b].name.label && old[a].agrees_with(&new[b])).then_some(1.0));
    pairs.join_equal(old, new, |it| (!it.shares_name).then_some(&it.name));
    pairs
}
