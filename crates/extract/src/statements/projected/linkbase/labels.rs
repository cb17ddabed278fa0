//! The filer's labels for the concepts that statements show.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::outline::{Link, fragment};
use crate::rows::ArcStr;
use crate::statements::projected::concepts::{Concept, Concepts, spaced};
use crate::xbrl::xml::Element;

/// The most labels that one concept has, and the most concepts that share one label.
const MAX_LABELS: usize = 64;
/// A longer label is cut, since every row that shows it holds a copy.
const MAX_LABEL_BYTES: usize = 1024;
/// Suffixes that a taxonomy's labels have and a printed page does not.
const TECHNICAL_SUFFIXES: [&str; 5] = ["[Abstract]", "[Member]", "[Roll Forward]", "[Domain]", "[Line Items]"];

#[derive(Default)]
pub struct Labels<'a>(FxHashMap<Concept, SmallVec<[Label<'a>; 2]>>);

#[derive(Clone)]
struct Label<'a> {
    role: &'a str,
    is_english: bool,
    text: ArcStr,
}

impl<'a> Labels<'a> {
    /// Adds a link's labels for the concepts that are `wanted`. The others' text is never decoded.
    pub fn read(&mut self, link: &Link<'a>, wanted: impl Fn(&'a str) -> Option<Concept>) -> Result<(), String> {
        let mut located = FxHashMap::default();
        let (mut arcs, mut resources) = (Vec::new(), Vec::new());
        let result = link.each_element(|element| match element.local_name() {
            "loc" => located
                .extend(fragment(&element).and_then(&wanted).and_then(|c| Some((element.attribute("label")?, c)))),
            "labelArc" => arcs.push(element),
            "label" => resources.push(element),
            _ => {}
        });
        let mut owners: FxHashMap<&str, SmallVec<[Concept; 1]>> = FxHashMap::default();
        for arc in arcs {
            if let Some(concept) = arc.attribute("from").and_then(|from| located.get(from))
                && let Some(owners) = arc.attribute("to").map(|to| owners.entry(to).or_default())
                && owners.len() < MAX_LABELS
                && !owners.contains(concept)
            {
                owners.push(*concept);
            }
        }
        for element in resources {
            let Some(owners) = element.attribute("label").and_then(|name| owners.get(name)) else { continue };
            let Some(label) = Label::new(&element, link) else { continue };
            for &concept in owners {
                let labels = self.0.entry(concept).or_default();
                labels.extend((labels.len() < MAX_LABELS).then(|| label.clone()));
            }
        }
        result
    }

    /// The label in a role, else the standard one, else any, else the concept's name in words.
    pub fn of(&self, concept: Concept, role: &str, concepts: &Concepts) -> ArcStr {
        let labels = self.0.get(&concept).into_iter().flatten();
        match labels.min_by_key(|label| (label.role != role, !label.role.ends_with("/label"), !label.is_english)) {
            Some(label) => label.text.clone(),
            None => {
                let name = concepts.name(concept);
                spaced(["Abstract", "Member"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name)).into()
            }
        }
    }
}

impl<'a> Label<'a> {
    fn new(element: &Element<'a>, link: &Link) -> Option<Self> {
        let role = element.attribute("role").unwrap_or("/label");
        if role.ends_with("/documentation") {
            return None;
        }
        let is_english = element.attribute("lang").is_none_or(|language| language.starts_with("en"));
        let text = link.text_of(element);
        let text = TECHNICAL_SUFFIXES.iter().find_map(|end| text.trim_end().strip_suffix(end)).unwrap_or(&text);
        let text = text[..text.floor_char_boundary(MAX_LABEL_BYTES)]
            .split_whitespace()
            .collect::<SmallVec<[_; 32]>>()
            .join(" ");
        (!text.is_empty()).then(|| Self { role, is_english, text: text.into() })
    }
}
