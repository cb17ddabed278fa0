//! Contexts and units, read the same way from an instance and from `ix:resources`.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use rustc_hash::FxHashMap;

use super::collector::{Attributes, Collector, Context};
use super::names::{Names, Prefixes};
use super::xml::{self, Element, Xml};
use crate::english::date::is_possible;
use crate::rows::{ArcStr, CompactString, Date, Dimensions, Severity};

/// Every fact repeats its dimensions and unit, which count only when they are longer than this.
const FREE_NAMES: usize = 1 << 10;

/// Things by id. The documents of a set share ids, but a fee exhibit is an instance of its own and may reuse the
/// report's, so a document's own definition comes first.
pub struct Ids<T> {
    first: FxHashMap<CompactString, (u32, T)>,
    later: FxHashMap<(u32, CompactString), T>,
}

impl<T> Default for Ids<T> {
    fn default() -> Self {
        Self { first: FxHashMap::default(), later: FxHashMap::default() }
    }
}

impl<T> Ids<T> {
    pub fn insert(&mut self, document: u32, id: &str, value: T) {
        let id = id.trim_ascii();
        match self.first.entry(id.into()) {
            Occupied(_) => _ = self.later.insert((document, id.into()), value),
            Vacant(place) => _ = place.insert((document, value)),
        }
    }

    pub fn get(&self, document: u32, id: &str) -> Option<&T> {
        let id = id.trim_ascii();
        let (owner, first) = self.first.get(id)?;
        if *owner == document { Some(first) } else { self.later.get(&(document, id.into())).or(Some(first)) }
    }
}

#[derive(Default)]
pub struct Resources {
    /// Each context's number in the collector.
    pub contexts: Ids<u32>,
    pub units: Ids<ArcStr>,
}

impl Resources {
    /// A fact's context and unit. Without them a value means nothing, so the fact is reported and left out.
    pub fn resolve(&self, document: u32, of: &Attributes, to: &mut Collector) -> Option<(u32, Option<ArcStr>)> {
        let context_id = of.context.unwrap_or_default();
        let Some(&context) = self.contexts.get(document, context_id) else {
            to.error(document, "missing_context", || format!("{} names the unknown context `{context_id}`", of.name));
            return None;
        };
        let unit = of.unit.and_then(|id| self.units.get(document, id));
        if let (Some(id), None) = (of.unit, unit) {
            to.error(document, "missing_unit", || format!("{} names the unknown unit `{id}`", of.name));
            return None;
        }
        let repeated = to.contexts[context as usize].dimensions.key().len() + unit.map_or(0, |unit| unit.len());
        (repeated <= FREE_NAMES || to.spend(document, repeated)).then(|| (context, unit.cloned()))
    }

    /// Reads `element` to its end if it is a context or a unit.
    pub fn read(&mut self, document: u32, element: &Element, xml: &mut Xml, prefixes: &Prefixes, to: &mut Collector) {
        let id = || element.attribute("id").unwrap_or_default();
        match element.local_name() {
            "context" => match context(element, xml, prefixes, &mut to.names) {
                Ok(mut context) => {
                    // Both dates go, since an end with no start would pass for an instant.
                    if let Some(date) =
                        [context.start, context.end].into_iter().flatten().find(|date| !is_possible(date))
                    {
                        let message =
                            || format!("context `{}` has the date `{date}`, so its facts have no period", id());
                        to.report(Severity::Warning, document, "mistyped_date", message);
                        (context.start, context.end) = (None, None);
                    }
                    self.contexts.insert(document, id(), to.context(context));
                }
                Err(date) => to.error(document, "bad_context", || format!("context `{}` has the date `{date}`", id())),
            },
            "unit" => self.units.insert(document, id(), to.names.get(&unit(element, xml))),
            _ => {}
        }
    }
}

/// The error is a date that can't be read.
fn context(element: &Element, xml: &mut Xml, prefixes: &Prefixes, names: &mut Names) -> Result<Context, String> {
    let (mut start, mut end, mut pairs) = (None, None, Vec::new());
    while let Some(child) = xml.next_in(element) {
        // Tools that save a report as HTML put its tag names in lower case.
        match child.local_name() {
            "startDate" | "startdate" => start = Some(date(&xml.text(&child), false)?),
            "endDate" | "enddate" | "instant" => end = Some(date(&xml.text(&child), true)?),
            kind @ ("explicitMember" | "explicitmember" | "typedMember" | "typedmember") => {
                let axis = names.qualified(child.attribute("dimension").unwrap_or_default(), prefixes);
                let text = xml.text(&child);
                let member =
                    if kind.starts_with("typed") { names.get(text.trim()) } else { names.qualified(&text, prefixes) };
                pairs.push((axis, member));
            }
            _ => {}
        }
    }
    Ok(Context { start, end, dimensions: Dimensions::new(pairs) })
}

/// A period that `closes` at `2024-01-01T00:00:00` ends on December 31.
fn date(text: &str, closes: bool) -> Result<Date, String> {
    let text = text.trim();
    let day = iso_date(text).ok_or(text)?;
    Ok(if closes && text[10..].starts_with("T00:00:00") { day.pred_opt().unwrap_or(day) } else { day })
}

/// The `YYYY-MM-DD` that `text` starts with.
pub fn iso_date(text: &str) -> Option<Date> {
    Date::from_ymd_opt(text.get(..4)?.parse().ok()?, text.get(5..7)?.parse().ok()?, text.get(8..10)?.parse().ok()?)
}

fn unit(element: &Element, xml: &mut Xml) -> String {
    let mut sides = vec![Vec::new()];
    while let Some(child) = xml.next_in(element) {
        match (child.local_name(), sides.last_mut()) {
            ("unitDenominator" | "unitdenominator", _) => sides.push(Vec::new()),
            ("measure", Some(side)) => side.push(xml::local(xml.text(&child).trim()).to_owned()),
            _ => {}
        }
    }
    sides.iter_mut().for_each(|side| side.sort());
    sides.iter().map(|side| side.join("*")).collect::<Vec<_>>().join("/")
}
