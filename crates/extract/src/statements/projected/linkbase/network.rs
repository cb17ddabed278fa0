//! The arcs of one role, and a walk through them that survives cycles.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Link, fragment};
use crate::statements::projected::concepts::{Concept, Concepts};
use crate::xbrl::xml::{Element, local};

#[derive(Clone, Copy, Default)]
pub struct Arc<'a> {
    pub from: Concept,
    pub to: Concept,
    pub arcrole: &'a str,
    pub preferred_label: &'a str,
    pub weight: f64,
    order: f64,
    priority: i32,
    is_prohibited: bool,
}

/// Arcs grouped by their source, each group in order.
#[derive(Default)]
pub struct Network<'a> {
    arcs: Vec<Arc<'a>>,
    /// The sources, as the linkbase first names them.
    sources: Vec<Concept>,
}

/// A concept at one place in a walk.
pub struct Step<'a> {
    pub concept: Concept,
    pub depth: u32,
    pub preferred_label: &'a str,
}

/// Appends a link's arcs. On an error, those before it have been appended.
pub fn read_arcs<'a>(link: &Link<'a>, concepts: &mut Concepts<'a>, arcs: &mut Vec<Arc<'a>>) -> Result<(), String> {
    let (mut located, mut elements) = (FxHashMap::default(), Vec::new());
    let mut result = link.each_element(|element| match element.local_name() {
        "loc" => located.extend(element.attribute("label").zip(fragment(&element).map(|id| concepts.add_fragment(id)))),
        name if name.ends_with("Arc") => elements.push(element),
        _ => {}
    });
    for element in elements {
        match Arc::new(&element, &located) {
            Some(arc) => arcs.push(arc),
            None => result = result.and_then(|()| Err("an arc names a locator that is not there".into())),
        }
    }
    result
}

impl<'a> Arc<'a> {
    fn new(element: &Element<'a>, located: &FxHashMap<&str, Concept>) -> Option<Self> {
        let (mut from, mut to, mut arc) = (None, None, Self { order: 1.0, weight: 1.0, ..Self::default() });
        for (name, value) in element.attributes() {
            match local(name) {
                "from" => from = located.get(value),
                "to" => to = located.get(value),
                "arcrole" => arc.arcrole = value,
                "preferredLabel" => arc.preferred_label = value,
                "order" => arc.order = value.trim().parse().unwrap_or(arc.order),
                "weight" => arc.weight = value.trim().parse().unwrap_or(arc.weight),
                "priority" => arc.priority = value.trim().parse().unwrap_or(arc.priority),
                "use" => arc.is_prohibited = value == "prohibited",
                _ => {}
            }
        }
        Some(Self { from: *from?, to: *to?, ..arc })
    }

    /// Equivalent arcs have the same identity.
    fn identity(&self) -> (Concept, Concept, u64, u64, &'a str) {
        (self.from, self.to, self.order.to_bits(), self.weight.to_bits(), self.preferred_label)
    }
}

impl<'a> Network<'a> {
    /// Of equivalent arcs the highest priority wins, and a prohibition wins a tie.
    pub fn new(mut arcs: Vec<Arc<'a>>) -> Self {
        let mut seen = FxHashSet::default();
        let sources = arcs.iter().map(|arc| arc.from).filter(|&from| seen.insert(from)).collect();
        arcs.sort_by_key(|arc| Reverse((arc.priority, arc.is_prohibited)));
        let mut seen = FxHashSet::default();
        arcs.retain(|arc| seen.insert(arc.identity()) && !arc.is_prohibited);
        arcs.sort_by(|a, b| a.from.cmp(&b.from).then(a.order.total_cmp(&b.order)));
        Self { arcs, sources }
    }

    pub fn arcs_from(&self, concept: Concept) -> &[Arc<'a>] {
        let start = self.arcs.partition_point(|arc| arc.from < concept);
        &self.arcs[start..self.arcs.partition_point(|arc| arc.from <= concept)]
    }

    pub fn targets(&self) -> FxHashSet<Concept> {
        self.arcs.iter().map(|arc| arc.to).collect()
    }

    /// Walks depth first, and follows each arc once. Also returns a concept that is its own ancestor, if any is.
    pub fn walk(&self) -> (Vec<Step<'a>>, Option<Concept>) {
        let targets = self.targets();
        // Sources that no root leads to lie on a cycle.
        let (inner, roots): (Vec<Concept>, Vec<Concept>) = self.sources.iter().partition(|&c| targets.contains(c));
        let (mut steps, mut cycle) = (Vec::new(), None);
        let mut is_open: FxHashMap<Concept, bool> = FxHashMap::default();
        for root in roots.into_iter().chain(inner) {
            if is_open.contains_key(&root) || self.arcs_from(root).is_empty() {
                continue;
            }
            steps.push(Step { concept: root, depth: 0, preferred_label: "" });
            is_open.insert(root, true);
            let mut stack = vec![(root, self.arcs_from(root).iter())];
            while let Some((parent, arcs)) = stack.last_mut() {
                let Some(arc) = arcs.next() else {
                    is_open.insert(*parent, false);
                    stack.pop();
                    continue;
                };
                let visited = is_open.get(&arc.to).copied();
                if visited == Some(true) {
                    cycle = cycle.or(Some(arc.to));
                    continue;
                }
                steps.push(Step { concept: arc.to, depth: stack.len() as u32, preferred_label: arc.preferred_label });
                if visited.is_none() {
                    is_open.insert(arc.to, true);
                    stack.push((arc.to, self.arcs_from(arc.to).iter()));
                }
            }
        }
        (steps, cycle)
    }
}
