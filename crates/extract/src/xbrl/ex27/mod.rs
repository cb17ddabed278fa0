//! Facts from EX-27 financial data schedules (1995 to 2001): one tag a line, one period a column.

mod vocabulary;

use chrono::Months;
use rustc_hash::FxHashMap;

use super::collector::{Collector, Context, excerpt};
use super::facts::Schedule;
use super::number::{self, Number};
use crate::document::Parsed;
use crate::english::date::is_possible;
use crate::english::figure::Figure;
use crate::markup::{collapse_space, text_of};
use crate::rows::{ArcStr, CompactString, Date, Dimensions, Fact, Origin};
use crate::span::Span;
use vocabulary::{Measure, Timing};

/// EDGAR allowed five columns. The bound keeps the work on each line small.
const MOST_COLUMNS: usize = 12;
/// A `<` with no `>` within this many bytes is text.
const LONGEST_TAG: usize = 48;

/// A tag and the rest of its line.
struct TaggedLine<'a> {
    tag: String,
    rest: &'a [u8],
    span: Span,
}

/// What stands in one column of a line.
struct ColumnValue {
    text: String,
    marks: Vec<String>,
}

pub fn read(document: &Parsed, collector: &mut Collector) {
    let lines = lines(document.bytes());
    let before = collector.schedules.len();
    for lines in lines.chunk_by(|_, next| next.tag != "ARTICLE") {
        read_schedule(document, lines, collector);
    }
    if collector.schedules.len() == before {
        collector.warning(document.sequence, "empty_schedule", "this EX-27 has no tagged period, so it gives no facts");
    }
}

fn lines(bytes: &[u8]) -> Vec<TaggedLine<'_>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in bytes.split(|byte| matches!(byte, b'\n' | b'\r')) {
        let end = start + line.trim_ascii_end().len();
        let mut rest = line.trim_ascii();
        // Tags may share a line: `<TABLE> <S> <C> <ARTICLE> 5`.
        while let Some((tag, after)) = split_tag(rest) {
            let (span, after) = (Span::new(end - rest.len(), end), after.trim_ascii_start());
            let more = vocabulary::is_layout(&tag) || tag == "RESTATED";
            lines.push(TaggedLine { tag, rest: if more { &[] } else { after }, span });
            rest = if more { after } else { &[] };
        }
        start += line.len() + 1;
    }
    lines
}

fn split_tag(bytes: &[u8]) -> Option<(String, &[u8])> {
    let bytes = bytes.strip_prefix(b"<")?;
    let length = bytes.iter().take(LONGEST_TAG).position(|&byte| byte == b'>')?;
    Some((text_of(&bytes[..length]).trim().to_ascii_uppercase(), &bytes[length + 1..]))
}

fn is_mark(tag: &str) -> bool {
    tag.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok())
}

impl TaggedLine<'_> {
    fn text(&self) -> CompactString {
        collapse_space(&text_of(self.rest))
    }

    fn entries(&self) -> Vec<ColumnValue> {
        let text = self.text().to_ascii_uppercase().replace('<', " <").replace('>', "> ");
        let text = text.replace('$', "").replace("( ", "(").replace(" )", ")");
        let mut entries: Vec<ColumnValue> = Vec::new();
        for word in text.split_whitespace() {
            match (split_tag(word.as_bytes()), entries.last_mut()) {
                (None, _) => entries.push(ColumnValue { text: word.into(), marks: Vec::new() }),
                (Some((mark, _)), Some(entry)) => entry.marks.push(mark),
                (Some(_), None) => {}
            }
        }
        entries
    }
}

/// Each footnote runs from its mark to the next tag that starts a line.
fn footnotes(bytes: &[u8], lines: &[TaggedLine]) -> FxHashMap<String, CompactString> {
    let notes = lines.iter().enumerate().filter(|(_, line)| is_mark(&line.tag));
    let note = |(at, line): (usize, &TaggedLine)| {
        let end = lines.get(at + 1).map_or(line.span.end, |next| next.span.start) as usize;
        let text = &bytes[line.span.end as usize - line.rest.len()..end];
        (line.tag.clone(), collapse_space(&text_of(text)))
    };
    notes.map(note).collect()
}

fn read_schedule(document: &Parsed, lines: &[TaggedLine], collector: &mut Collector) {
    let find = |tag: &str| lines.iter().find(|line| line.tag == tag);
    let entries = |tag: &str| find(tag).map(TaggedLine::entries).unwrap_or_default();
    let (ends, starts, lengths) = (entries("PERIOD-END"), entries("PERIOD-START"), entries("PERIOD-TYPE"));
    let multiplier = entries("MULTIPLIER").first().and_then(|entry| amount(&entry.text, 0)?.value);
    let mut reader = ColumnReader {
        lines,
        footnotes: footnotes(document.bytes(), lines),
        dimensions: dimensions(lines, collector),
        currency: vocabulary::currency(excerpt(&find("CURRENCY").map(TaggedLine::text).unwrap_or_default())),
        columns: ends.len().min(MOST_COLUMNS),
        collector,
    };
    for (column, end) in ends.iter().enumerate().take(MOST_COLUMNS) {
        let Some(end) = date(&end.text) else {
            let message = || format!("the period ends on `{}`, which is no date", excerpt(&end.text));
            reader.collector.error(document.sequence, "bad_context", message);
            continue;
        };
        let stated = starts.get(column).and_then(|start| date(&start.text)).filter(|start| *start <= end);
        let schedule = Schedule {
            document: document.sequence,
            article: find("ARTICLE").map(TaggedLine::text).unwrap_or_default(),
            restated: find("RESTATED").is_some(),
            multiplier: multiplier.filter(|multiplier| *multiplier > 0.0),
            period_start: stated.or_else(|| start_of(&lengths.get(column)?.text, end)),
            period_end: Some(end),
            facts: Vec::new(),
        };
        reader.read_column(column, schedule);
    }
}

/// What sets a schedule apart from the filer's own current one.
fn dimensions(lines: &[TaggedLine], collector: &mut Collector) -> Dimensions {
    let mut pairs = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let member = match line.tag.as_str() {
            "RESTATED" => "true".into(),
            "SERIES" | "SUBSIDIARY" => lines[at + 1..]
                .iter()
                .take(2)
                .find(|line| line.tag == "NUMBER")
                .map(TaggedLine::text)
                .unwrap_or_default(),
            _ => continue,
        };
        pairs.push((collector.names.get(&format!("ex27:{}", line.tag)), ArcStr::from(excerpt(&member))));
    }
    Dimensions::new(pairs)
}

struct ColumnReader<'a, 'b> {
    lines: &'a [TaggedLine<'a>],
    footnotes: FxHashMap<String, CompactString>,
    dimensions: Dimensions,
    currency: String,
    columns: usize,
    collector: &'a mut Collector<'b>,
}

impl ColumnReader<'_, '_> {
    fn read_column(&mut self, column: usize, mut schedule: Schedule) {
        for line in self.lines.iter().filter(|line| !vocabulary::is_layout(&line.tag) && !is_mark(&line.tag)) {
            if vocabulary::is_description(&line.tag) {
                self.add(&line.tag, line.span, &schedule, Fact { text: Some(line.text()), ..Fact::default() });
                continue;
            }
            let entries = line.entries();
            // With a column left blank, nothing tells which period a value belongs to.
            if self.columns > 1 && entries.len() != self.columns {
                if column == 0 && !entries.is_empty() {
                    let message =
                        || format!("<{}> has {} values for {} periods", line.tag, entries.len(), self.columns);
                    self.collector.error(schedule.document, "ragged_schedule", message);
                }
                continue;
            }
            let Some(entry) = entries.get(column) else { continue };
            let fact = match entries.len() == self.columns {
                true => self.fact(&line.tag, &entry.text, schedule.multiplier),
                // Words, or a number with a space in it, whose first part would be a wrong value.
                false => Fact { text: Some(line.text()), ..Fact::default() },
            };
            let is_number = fact.value.is_some();
            let id = self.add(&line.tag, line.span, &schedule, fact);
            schedule.facts.extend(is_number.then_some(id));
            for footnote in entry.marks.iter().filter_map(|mark| self.footnotes.get(mark)) {
                self.collector.add_footnote(id, footnote);
            }
        }
        if !self.lines.iter().any(|line| line.tag == "MULTIPLIER") {
            self.add("MULTIPLIER", self.lines[0].span, &schedule, Fact::default());
        }
        self.collector.schedules.push(schedule);
    }

    /// Whatever is no amount, such as `YEAR` or `DEC-31-1998`, is a non-numeric fact.
    fn fact(&mut self, tag: &str, text: &str, multiplier: Option<f64>) -> Fact {
        let (unit, multiplier) = match vocabulary::measure(tag) {
            Measure::Money => (self.currency.clone(), multiplier),
            Measure::Shares => ("shares".into(), multiplier),
            Measure::PerShare => (format!("{}/shares", self.currency), None),
            Measure::Ratio => ("pure".into(), None),
        };
        match scaled(text, multiplier.unwrap_or(1.0)) {
            Some(Number { text, value }) => {
                Fact { value, text: Some(text), unit: Some(self.collector.names.get(&unit)), ..Fact::default() }
            }
            None => {
                Fact { text: Some(date(text).map_or(text.into(), |date| date.to_string().into())), ..Fact::default() }
            }
        }
    }

    fn add(&mut self, tag: &str, span: Span, schedule: &Schedule, fact: Fact) -> u32 {
        let (start, end) = match vocabulary::timing(tag) {
            Timing::Closing => (None, schedule.period_end),
            Timing::Opening => (None, schedule.period_start.and_then(|start| start.pred_opt())),
            Timing::Period => (schedule.period_start, schedule.period_end),
        };
        let context = self.collector.context(Context { start, end, dimensions: self.dimensions.clone() });
        let concept = self.collector.names.get(&format!("ex27:{tag}"));
        self.collector.add(Fact { concept, origin: Origin::Ex27, document: schedule.document, span, ..fact }, context)
    }
}

/// Exact for a power of ten, which nearly every multiplier is.
fn scaled(text: &str, multiplier: f64) -> Option<Number> {
    let exponent = multiplier.log10().round() as i32;
    if 10f64.powi(exponent) == multiplier {
        return amount(text, exponent);
    }
    number::parse(&(amount(text, 0)?.value? * multiplier).to_string(), 0, false)
}

fn amount(text: &str, scale: i32) -> Option<Number> {
    let figure = Figure::parse(text.trim_end_matches('.')).filter(|figure| !figure.dash && figure.suffix.is_none())?;
    number::parse(itoa::Buffer::new().format(figure.digits), scale - i32::from(figure.decimals), figure.negative)
}

fn date(text: &str) -> Option<Date> {
    // `%Y` alone would take 98 for the first century.
    ["%b-%d-%y", "%b-%d-%Y"].iter().find_map(|format| Date::parse_from_str(text, format).ok()).filter(is_possible)
}

/// The start of a period of the stated length, such as `YEAR` or `9-MOS`.
fn start_of(length: &str, end: Date) -> Option<Date> {
    let months = if length == "YEAR" { 12 } else { length.strip_suffix("-MOS")?.parse().ok()? };
    end.succ_opt()?.checked_sub_months(Months::new(months))
}
