//! Reads tagged filings as if they had no tags, and writes what the models are taught as arrays for
//! `scripts/fit_models.py`, which runs it.
//!
//!     training_examples WEIGHTS OUT MODELS < paths    MODELS are names with commas between them
//!     training_examples models                        prints their names, in the order of fitting
//!     training_examples terms < texts                 prints each line's words and pairs of words

mod arrays;
mod keys;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use edgarmill_extract::context::Context;
use edgarmill_extract::document::Content;
use edgarmill_extract::model::{self, Lesson, Place};
use edgarmill_extract::period::Period;
use edgarmill_extract::submission::{Stored, StoredAs, reason_to_skip};
use edgarmill_extract::xbrl::Facts;
use edgarmill_extract::{extract, tables, xbrl};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut out = BufWriter::new(io::stdout());
    match &arguments[..] {
        [command] if command == "models" => model::model_names().try_for_each(|name| writeln!(out, "{name}"))?,
        [command] if command == "terms" => {
            io::stdin().lines().try_for_each(|text| writeln!(out, "{}", model::term_names(&text?).join("\t")))?;
        }
        [weights, folder, models] => {
            model::use_weights(|name| fs::read_to_string(Path::new(weights).join(format!("{name}.tsv"))))?;
            let mut lesson = Lesson::new(models.split_terminator(',').map(String::from));
            let mut misses = BufWriter::new(File::create(Path::new(folder).join("misses.tsv"))?);
            for path in io::stdin().lines() {
                let path = path?;
                let read = read_blind(Path::new(&path), &mut lesson, &mut misses);
                let Tally { figures, values, both } = read.map_err(|error| format!("{path}: {error}"))?;
                writeln!(out, "{figures}\t{values}\t{both}\t{path}")?;
            }
            misses.flush()?;
            for (name, examples) in &lesson.examples {
                arrays::write(examples, &Path::new(folder).join(name))?;
            }
        }
        _ => return Err("this program is run by scripts/fit_models.py".into()),
    }
    Ok(out.flush()?)
}

/// How many figures have a key, the right value, and the right value and period.
#[derive(Default)]
struct Tally {
    figures: u32,
    values: u32,
    both: u32,
}

/// Reads a filing's tables with no facts, and with its header as filed and not completed from its cover.
fn read_blind(path: &Path, lesson: &mut Lesson, misses: &mut impl Write) -> Result<Tally> {
    let stored =
        Stored { source: path.display().to_string(), member: None, form: StoredAs::One(fs::read(path)?.into()) };
    let (submission, problems) = (stored.submission(), &mut Vec::new());
    let readable = submission.documents.iter().filter(|document| reason_to_skip(document.format()).is_none());
    let bodies: Vec<_> = readable.map(|document| (document, document.body())).collect();
    let parsed = bodies
        .iter()
        .map(|(document, body)| extract::parse(document, document.format(), body, Content::read, problems));
    let mut parsed: Vec<_> = parsed.collect();
    extract::number_grids(&mut parsed);

    let truths = match fs::read_to_string(path.with_extension("key")) {
        Ok(key) => keys::from_file(&key, parsed.iter().zip(bodies.iter().map(|(_, body)| &body.offsets)))?,
        Err(_) => keys::from_tags(&xbrl::read(&parsed, problems), &parsed),
    };
    let filer = submission.header.key.cik.ok_or("it has no CIK")?.try_into()?;
    let context = Context::new(&submission.header, &parsed);
    let tables = lesson.learn(filer, truths.clone(), || tables::read(&context, &Facts::default(), problems));

    let mut tally = Tally::default();
    for (view, row) in tables.iter().flat_map(|view| view.rows().map(move |row| (view, row))) {
        for (cell, at) in row.iter().zip(0..) {
            let Some(truth) = truths.get(&Place { table: cell.table_id, row: cell.row_index, cell: at }) else {
                continue;
            };
            let period = cell.period_end.map(|end| Period { start: cell.period_start, end });
            let (has_value, has_period) =
                (cell.value.is_some_and(|value| truth.has_value(value)), truth.has_period(period));
            tally.figures += 1;
            tally.values += u32::from(has_value);
            tally.both += u32::from(has_value && has_period);
            if !(has_value && has_period) {
                let shown = |period: Period| {
                    period.start.map_or(period.end.to_string(), |start| format!("{start}..{}", period.end))
                };
                let fields = [
                    if has_value { "period" } else { "value" },
                    &submission.header.key.accession,
                    &cell.table_id.to_string(),
                    view.table.title.as_deref().unwrap_or_default(),
                    cell.row_label.as_deref().unwrap_or_default(),
                    cell.col_label.as_deref().unwrap_or_default(),
                    &cell.text,
                    &cell.value.map(|value| value.to_string()).unwrap_or_default(),
                    &truth.value.to_string(),
                    cell.unit.as_deref().unwrap_or_default(),
                    truth.unit.as_deref().unwrap_or_default(),
                    &period.map(shown).unwrap_or_default(),
                    &shown(truth.period),
                ];
                writeln!(misses, "{}", fields.map(|field| field.replace(char::is_control, " ")).join("\t"))?;
            }
        }
    }
    Ok(tally)
}
