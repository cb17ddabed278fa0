//! Numbers the concepts, axes and members that facts and linkbases name, so that the two can be matched without
//! the remote taxonomies.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::rows::{Fact, Origin};

pub type Concept = u32;
/// Axes with their members.
pub type Members = SmallVec<[(Concept, Concept); 2]>;

pub struct Concepts<'a> {
    pub facts: &'a [Fact],
    entries: Vec<ConceptInfo<'a>>,
    by_name: FxHashMap<(&'a str, &'a str), Concept>,
    /// The prefixes that facts use.
    prefixes: FxHashSet<&'a str>,
    /// What facts name, by local name alone.
    by_local_name: FxHashMap<&'a str, Concept>,
    /// The concept and members of each fact.
    coordinates: Vec<(Concept, Members)>,
}

#[derive(Default)]
struct ConceptInfo<'a> {
    name: &'a str,
    facts: Vec<u32>,
    is_axis: bool,
    is_typed_value: bool,
}

impl<'a> Concepts<'a> {
    pub fn new(facts: &'a [Fact]) -> Self {
        let (by_name, prefixes, by_local_name) = Default::default();
        let mut concepts = Self { facts, entries: Vec::new(), by_name, prefixes, by_local_name, coordinates: vec![] };
        // Facts share their names' text, so its address saves hashing it again.
        let mut by_address: FxHashMap<*const str, Concept> = FxHashMap::default();
        for fact in facts {
            let mut number = |name: &'a str| *by_address.entry(name).or_insert_with(|| concepts.add_qualified(name));
            let concept = number(&fact.concept);
            let members: Members = fact.dimensions.pairs().iter().map(|(a, m)| (number(a), number(m))).collect();
            members.iter().for_each(|&(axis, _)| concepts.entries[axis as usize].is_axis = true);
            if fact.origin != Origin::Ex27 && fact.period_end.is_some() {
                concepts.entries[concept as usize].facts.push(fact.fact_id);
            }
            concepts.coordinates.push((concept, members));
        }
        concepts
    }

    fn add_qualified(&mut self, name: &'a str) -> Concept {
        let Some((prefix, local)) = name.split_once(':').filter(|_| !name.contains(' ')) else {
            let value = self.add("", name);
            self.entries[value as usize].is_typed_value = true;
            return value;
        };
        let concept = self.add(prefix, local);
        self.prefixes.insert(prefix);
        self.by_local_name.entry(local).or_insert(concept);
        concept
    }

    fn add(&mut self, prefix: &'a str, name: &'a str) -> Concept {
        *self.by_name.entry((prefix, name)).or_insert_with(|| {
            self.entries.push(ConceptInfo { name, is_axis: name.ends_with("Axis"), ..ConceptInfo::default() });
            self.entries.len() as Concept - 1
        })
    }

    /// The concept that a locator's `prefix_Name` means. An instance may bind another prefix than its schema does.
    pub fn find_fragment(&self, fragment: &'a str) -> Option<Concept> {
        let (prefix, name) = self.split(fragment);
        let by_local_name = || self.by_local_name.get(name).filter(|_| !self.prefixes.contains(prefix));
        self.by_name.get(&(prefix, name)).or_else(by_local_name).copied()
    }

    pub fn add_fragment(&mut self, fragment: &'a str) -> Concept {
        let (prefix, name) = self.split(fragment);
        self.find_fragment(fragment).unwrap_or_else(|| self.add(prefix, name))
    }

    /// A prefix may hold an underscore too.
    fn split(&self, fragment: &'a str) -> (&'a str, &'a str) {
        let first = fragment.split_once('_').unwrap_or(("", fragment));
        let last = || fragment.rsplit_once('_').filter(|(prefix, _)| self.prefixes.contains(prefix));
        if first.1.as_bytes().contains(&b'_') { last().unwrap_or(first) } else { first }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Without its prefix.
    pub fn name(&self, concept: Concept) -> &'a str {
        self.entries[concept as usize].name
    }

    pub fn is_axis(&self, concept: Concept) -> bool {
        self.entries[concept as usize].is_axis
    }

    pub fn is_typed_value(&self, member: Concept) -> bool {
        self.entries[member as usize].is_typed_value
    }

    pub fn facts_of(&self, concept: Concept) -> impl ExactSizeIterator<Item = &'a Fact> {
        self.entries[concept as usize].facts.iter().map(|&id| &self.facts[id as usize])
    }

    pub fn concept_of(&self, fact: &Fact) -> Concept {
        self.coordinates[fact.fact_id as usize].0
    }

    pub fn members_of(&self, fact: &Fact) -> &Members {
        &self.coordinates[fact.fact_id as usize].1
    }
}

/// `NetIncomeLoss` as `Net Income Loss`.
pub fn spaced(name: &str) -> String {
    let (mut words, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            words.push(' ');
        }
        words.push(if letter == '_' { ' ' } else { letter });
        previous = letter;
    }
    words
}
