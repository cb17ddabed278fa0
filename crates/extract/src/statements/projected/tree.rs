//! A role's presentation tree, as lines and axes, and the facts that it admits.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::concepts::{Concept, Concepts};
use super::linkbase::{Network, Step};
use crate::rows::Fact;

/// A place in the tree. One concept may have several, as an opening and a closing balance do.
pub struct TreeLine<'a> {
    pub concept: Concept,
    pub label_role: &'a str,
    /// The nearest line above it in the tree.
    pub parent: Option<usize>,
    pub edge: Option<Edge>,
    pub is_negated: bool,
    pub is_labelled_total: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Opening,
    Closing,
}

/// One of a fact's members. Lists of them sort in tree order, with the consolidated fact first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member<'a> {
    axis_place: Reverse<usize>,
    place: usize,
    pub axis: Concept,
    pub concept: Concept,
    pub label_role: &'a str,
}

pub type Block<'a> = SmallVec<[Member<'a>; 1]>;

#[derive(Default)]
pub struct Tree<'a> {
    pub lines: Vec<TreeLine<'a>>,
    /// Each axis, and its place in the tree.
    axes: FxHashMap<Concept, usize>,
    /// Each axis with each of its members, and that member's place and label role.
    members: FxHashMap<(Concept, Concept), (usize, &'a str)>,
    /// Axes whose default member the tree leaves out, so that a fact must name one of the others.
    required_axes: Vec<Concept>,
}

impl<'a> Tree<'a> {
    pub fn new(steps: &[Step<'a>], concepts: &Concepts) -> Self {
        let mut tree = Self::default();
        let mut open_axis: Option<&Step> = None;
        let mut open_lines: Vec<(u32, usize)> = Vec::new();
        for (place, step) in steps.iter().enumerate() {
            open_axis = open_axis.filter(|axis| step.depth > axis.depth);
            if concepts.is_axis(step.concept) {
                tree.axes.entry(step.concept).or_insert(place);
                open_axis = Some(step);
            } else if let Some(axis) = open_axis.filter(|_| concepts.facts_of(step.concept).len() == 0) {
                tree.members.entry((axis.concept, step.concept)).or_insert((place, step.preferred_label));
            } else {
                open_lines.truncate(open_lines.partition_point(|&(depth, _)| depth < step.depth));
                tree.lines.push(TreeLine::new(step, open_lines.last().map(|&(_, line)| line)));
                open_lines.push((step.depth, tree.lines.len() - 1));
            }
        }
        tree
    }

    pub fn axes(&self) -> impl Iterator<Item = Concept> {
        self.axes.keys().copied()
    }

    /// Every concept that may need a label.
    pub fn concepts(&self) -> impl Iterator<Item = Concept> {
        self.lines.iter().map(|line| line.concept).chain(self.members.keys().map(|&(_, member)| member))
    }

    /// An axis with no known default is taken to list it, as nearly all do.
    pub fn apply_defaults(&mut self, defaults: &FxHashMap<Concept, Concept>) {
        let omits_default =
            |&axis: &Concept| defaults.get(&axis).is_some_and(|&d| !self.members.contains_key(&(axis, d)));
        self.required_axes = self.axes().filter(omits_default).collect();
    }

    /// A fact's members, if the tree lists them all.
    pub fn admit(&self, fact: &Fact, concepts: &Concepts) -> Option<Block<'a>> {
        let named = concepts.members_of(fact);
        if !self.required_axes.iter().all(|required| named.iter().any(|(axis, _)| axis == required)) {
            return None;
        }
        let member = |&(axis, concept): &(Concept, Concept)| {
            let axis_place = Reverse(*self.axes.get(&axis)?);
            let listed = self.members.get(&(axis, concept)).copied();
            let (place, label_role) = listed.or(concepts.is_typed_value(concept).then_some((0, "")))?;
            Some(Member { axis_place, place, axis, concept, label_role })
        };
        let mut block: Block = named.iter().map(member).collect::<Option<_>>()?;
        block.sort_by_key(|member| member.axis_place.0);
        Some(block)
    }
}

impl<'a> TreeLine<'a> {
    pub fn is_sum(&self, calculation: &Network) -> bool {
        self.is_labelled_total || !calculation.arcs_from(self.concept).is_empty()
    }

    fn new(step: &Step<'a>, parent: Option<usize>) -> Self {
        let role = step.preferred_label.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        let edge = [("periodstart", Edge::Opening), ("periodend", Edge::Closing)];
        Self {
            concept: step.concept,
            label_role: step.preferred_label,
            parent,
            edge: edge.into_iter().find(|(word, _)| role.contains(word)).map(|(_, edge)| edge),
            is_negated: role.contains("negated"),
            is_labelled_total: role.contains("total"),
        }
    }
}
