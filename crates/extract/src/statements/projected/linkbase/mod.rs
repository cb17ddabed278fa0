//! Reads what statements need from a filing's linkbases, whether they stand alone or lie in the schema. Most of a
//! linkbase describes the notes, and those links are passed over unparsed.

mod labels;
mod network;
mod outline;
mod roles;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

pub use labels::Labels;
pub use network::{Network, Step};
pub use outline::LinkKind;
use outline::{Link, Outline};
pub use roles::Role;

use super::concepts::{Concept, Concepts};
use crate::rows::{Problem, Stage};

#[derive(Default)]
pub struct Linkbases<'a> {
    outline: Outline<'a>,
    /// Indexes into the outline's links.
    by_role: FxHashMap<&'a str, Vec<usize>>,
    /// The kinds of link that there are, which every statement asks about.
    kinds: FxHashSet<LinkKind>,
    /// The documents that could not be read to their end, and why.
    faults: Vec<(u32, String)>,
}

impl<'a> Linkbases<'a> {
    /// Takes the number and text of each schema and linkbase.
    pub fn new(documents: &[(u32, &'a str)]) -> Self {
        let mut linkbases = Self::default();
        for (document, text) in documents {
            let result = linkbases.outline.read(text, *document);
            note_fault(&mut linkbases.faults, *document, result);
        }
        for (at, link) in linkbases.outline.links.iter().enumerate() {
            linkbases.by_role.entry(link.role).or_default().push(at);
            linkbases.kinds.insert(link.kind);
        }
        linkbases
    }

    pub fn has(&self, kind: LinkKind) -> bool {
        self.kinds.contains(&kind)
    }

    pub fn declares_roles(&self) -> bool {
        !self.outline.roles.is_empty()
    }

    pub fn is_broken(&self) -> bool {
        !self.faults.is_empty()
    }

    pub fn statements(&self) -> Vec<Role<'a>> {
        roles::statements(&self.outline)
    }

    pub fn network(&mut self, kind: LinkKind, role: &str, concepts: &mut Concepts<'a>) -> Network<'a> {
        let mut arcs = Vec::new();
        let links = self.by_role.get(role).into_iter().flatten().map(|&at| &self.outline.links[at]);
        for link in links.filter(|link| link.kind == kind) {
            note_fault(&mut self.faults, link.document, network::read_arcs(link, concepts, &mut arcs));
        }
        Network::new(arcs)
    }

    /// The default member of each of these axes that has one in the filing's own linkbases.
    pub fn defaults(&mut self, axes: &FxHashSet<Concept>, concepts: &mut Concepts<'a>) -> FxHashMap<Concept, Concept> {
        const ARCROLE: &str = "/dimension-default";
        let (mut defaults, finder) = (FxHashMap::default(), memmem::Finder::new(ARCROLE));
        for link in self.outline.links.iter().filter(|link| link.kind == LinkKind::Definition) {
            if defaults.len() == axes.len() {
                break;
            }
            let is_sought = |axis: Concept| axes.contains(&axis) && !defaults.contains_key(&axis);
            if finder.find(link.body.as_bytes()).is_some()
                && link.fragments().any(|fragment| concepts.find_fragment(fragment).is_some_and(is_sought))
            {
                let mut arcs = Vec::new();
                note_fault(&mut self.faults, link.document, network::read_arcs(link, concepts, &mut arcs));
                let found = arcs.iter().filter(|arc| arc.arcrole.ends_with(ARCROLE) && axes.contains(&arc.from));
                defaults.extend(found.map(|arc| (arc.from, arc.to)));
            }
        }
        defaults
    }

    pub fn labels(&mut self, wanted: &FxHashSet<Concept>, concepts: &Concepts<'a>) -> Labels<'a> {
        let mut labels = Labels::default();
        for link in self.outline.links.iter().filter(|link| link.kind == LinkKind::Label) {
            let wanted = |fragment| concepts.find_fragment(fragment).filter(|concept| wanted.contains(concept));
            note_fault(&mut self.faults, link.document, labels.read(link, wanted));
        }
        labels
    }

    /// For each concept, the other roles that present it, as sorted numbers.
    pub fn notes_by_concept(&self, statements: &FxHashSet<&str>, concepts: &Concepts<'a>) -> Vec<Vec<usize>> {
        let mut notes = vec![Vec::new(); concepts.len()];
        let is_note = |link: &&Link| link.kind == LinkKind::Presentation && !statements.contains(link.role);
        for link in self.outline.links.iter().filter(is_note) {
            let note = self.by_role[link.role][0];
            let presented = link.fragments().filter_map(|fragment| concepts.find_fragment(fragment));
            presented.for_each(|concept| notes[concept as usize].push(note));
        }
        for roles in &mut notes {
            roles.sort_unstable();
            roles.dedup();
        }
        notes
    }

    /// One for each broken document.
    pub fn problems(mut self) -> impl Iterator<Item = Problem> {
        self.faults.sort_by_key(|(document, _)| *document);
        self.faults.dedup_by_key(|(document, _)| *document);
        self.faults.into_iter().map(|(document, fault)| {
            let message = format!("a linkbase or schema could be read only in part: {fault}");
            Problem::error(Stage::Statements, "broken_linkbase", message).in_document(document)
        })
    }
}

fn note_fault(faults: &mut Vec<(u32, String)>, document: u32, result: Result<(), String>) {
    faults.extend(result.err().map(|fault| (document, fault)));
}
