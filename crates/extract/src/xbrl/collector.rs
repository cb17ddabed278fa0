//! Gathers facts as they are written, and keeps what they cost in proportion to the input.

use rustc_hash::FxHashMap;

use super::facts::{Facts, Printed, Schedule};
use super::names::Names;
use super::{duplicates, xml};
use crate::rows::{Date, Dimensions, Fact, Problem, Severity, Stage};

/// Nested facts, shared continuations and shared footnotes repeat text. A filing may repeat this many bytes for each
/// of its own, beyond [`FREE_TEXT`].
const TEXT_PER_BYTE: usize = 8;
const FREE_TEXT: usize = 1 << 20;
/// What a step costs that may bring no text, such as following a link.
pub const STEP_COST: usize = 32;
/// About this many facts share a name, and as many a context. It only sizes the maps.
const FACTS_PER_NAME: usize = 3;
/// Further problems with a filing's facts are only counted.
const MOST_PROBLEMS: usize = 50;

pub struct Collector<'a> {
    pub names: Names,
    /// Duplicates included. Until [`Collector::finish`], every `fact_id` is an index into this.
    pub facts: Vec<Fact>,
    pub printed: Vec<Printed>,
    pub schedules: Vec<Schedule>,
    context_of_fact: Vec<u32>,
    pub contexts: Vec<Context>,
    context_numbers: FxHashMap<Context, u32>,
    /// `None` once it is spent.
    allowance: Option<usize>,
    problems: &'a mut Vec<Problem>,
    errors: usize,
    warnings: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Context {
    pub start: Option<Date>,
    pub end: Option<Date>,
    pub dimensions: Dimensions,
}

/// The attributes of a fact's element, inline or not, as written.
#[derive(Default)]
pub struct Attributes<'a> {
    pub id: Option<&'a str>,
    pub name: &'a str,
    pub context: Option<&'a str>,
    pub unit: Option<&'a str>,
    pub decimals: Option<i32>,
    pub format: Option<&'a str>,
    pub scale: Option<&'a str>,
    pub continued_at: Option<&'a str>,
    /// The last namespace that the element declares.
    pub namespace: Option<(&'a str, &'a str)>,
    pub negative: bool,
    pub escape: bool,
    pub nil: bool,
}

impl<'a> Attributes<'a> {
    pub fn new(attributes: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut found = Self::default();
        let is_true = |value: &str| matches!(value.trim_ascii(), "true" | "1");
        for (key, value) in attributes {
            // Tools that save a report as HTML put its attribute names in lower case.
            match key {
                "id" => found.id = Some(value),
                "name" => found.name = value,
                "contextRef" | "contextref" => found.context = Some(value),
                "unitRef" | "unitref" => found.unit = Some(value),
                "decimals" => found.decimals = value.trim_ascii().parse().ok(),
                "format" => found.format = Some(value.trim_ascii()),
                "scale" => found.scale = Some(value.trim_ascii()),
                "continuedAt" | "continuedat" => found.continued_at = Some(value),
                "sign" => found.negative = value.trim_ascii() == "-",
                "escape" => found.escape = is_true(value),
                _ if key.starts_with("xmlns") => found.namespace = Some((key.get(6..).unwrap_or_default(), value)),
                _ if xml::local(key) == "nil" => found.nil = is_true(value),
                _ => {}
            }
        }
        found
    }
}

impl<'a> Collector<'a> {
    pub fn new(input_size: usize, problems: &'a mut Vec<Problem>) -> Self {
        Self {
            names: Names::default(),
            facts: Vec::new(),
            printed: Vec::new(),
            schedules: Vec::new(),
            context_of_fact: Vec::new(),
            contexts: Vec::new(),
            context_numbers: FxHashMap::default(),
            allowance: Some(FREE_TEXT + TEXT_PER_BYTE * input_size),
            problems,
            errors: 0,
            warnings: 0,
        }
    }

    /// Makes room for about this many more facts, and the names and contexts that come with them.
    pub fn expect(&mut self, facts: usize) {
        self.facts.reserve(facts);
        self.context_of_fact.reserve(facts);
        self.names.reserve(facts / FACTS_PER_NAME);
        self.context_numbers.reserve(facts / FACTS_PER_NAME);
    }

    /// Equal contexts get the same number, whatever their ids.
    pub fn context(&mut self, context: Context) -> u32 {
        *self.context_numbers.entry(context).or_insert_with_key(|context| {
            self.contexts.push(context.clone());
            self.contexts.len() as u32 - 1
        })
    }

    /// Adds a fact whose concept and unit came from [`Collector::names`], and returns its index.
    pub fn add(&mut self, fact: Fact, context: u32) -> u32 {
        let Context { start, end, dimensions } = self.contexts[context as usize].clone();
        self.facts.push(Fact { period_start: start, period_end: end, dimensions, ..fact });
        self.context_of_fact.push(context);
        self.facts.len() as u32 - 1
    }

    /// Returns whether there was room for it.
    pub fn add_footnote(&mut self, fact: u32, footnote: &str) -> bool {
        let room = self.spend(self.facts[fact as usize].document, footnote.len() + STEP_COST);
        if room && !footnote.is_empty() {
            self.facts[fact as usize].footnotes.push(footnote.into());
        }
        room
    }

    /// Whether the filing may repeat `bytes` more of its text.
    pub fn spend(&mut self, document: u32, bytes: usize) -> bool {
        let Some(allowance) = self.allowance else { return false };
        self.allowance = allowance.checked_sub(bytes);
        if self.allowance.is_none() {
            let message = format!("facts repeat over {TEXT_PER_BYTE} times the filing's size; later text is left out");
            self.problems.push(Problem::error(Stage::Xbrl, "text_limit", message).in_document(document));
        }
        self.allowance.is_some()
    }

    pub fn error(&mut self, document: u32, code: &'static str, message: impl FnOnce() -> String) {
        self.report(Severity::Error, document, code, message);
    }

    /// For problems that every fact or context could have. Errors and warnings are counted apart.
    pub fn report(&mut self, severity: Severity, document: u32, code: &'static str, message: impl FnOnce() -> String) {
        let count = if severity == Severity::Error { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= MOST_PROBLEMS {
            self.problems
                .push(Problem { severity, ..Problem::error(Stage::Xbrl, code, message()) }.in_document(document));
        }
    }

    pub fn warning(&mut self, document: u32, code: &'static str, message: impl Into<String>) {
        self.problems.push(Problem::warning(Stage::Xbrl, code, message).in_document(document));
    }

    pub fn finish(self) -> Facts {
        let Self { mut facts, mut printed, mut schedules, errors, warnings, problems, .. } = self;
        for (severity, count) in [(Severity::Error, errors), (Severity::Warning, warnings)] {
            if count > MOST_PROBLEMS {
                let message = format!("{} more problems with facts are not listed", count - MOST_PROBLEMS);
                problems.push(Problem { severity, ..Problem::error(Stage::Xbrl, "more_problems", message) });
            }
        }
        let ids = duplicates::collapse(&mut facts, &self.context_of_fact);
        let scheduled = schedules.iter_mut().flat_map(|schedule| &mut schedule.facts);
        printed.iter_mut().map(|place| &mut place.fact_id).chain(scheduled).for_each(|id| *id = ids[*id as usize]);
        printed.sort_by_key(|place| (place.document, place.offset));
        Facts { facts, printed, schedules }
    }
}

/// The start of a value, for a message.
pub fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(80)]
}
