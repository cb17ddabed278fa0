//! Collects training examples while tables are read.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::trace::{Part, Step, Steps, Trace};
use super::truth::{Place, Truth};

thread_local! {
    static IS_TRAINING: Cell<bool> = const { Cell::new(false) };
    static OPEN: RefCell<Lesson> = RefCell::default();
}

/// Whether a lesson is open on this thread.
#[inline]
pub fn is_training() -> bool {
    IS_TRAINING.get()
}

/// Examples for some of the models, from any number of filings.
#[derive(Default)]
pub struct Lesson {
    /// By the model's name.
    pub examples: BTreeMap<String, Examples>,
    filer: u32,
    truths: FxHashMap<Place, Truth>,
    steps: Steps,
    /// The number of each part, by its last step.
    parts: FxHashMap<Trace, u32>,
}

/// One model's examples. Whatever recurs is kept once, with its number.
#[derive(Default)]
pub struct Examples {
    pub classes: Vec<&'static str>,
    pub features: FxHashMap<String, u32>,
    pub parts: FxHashMap<Part, u32>,
    /// Each is the sum of its parts.
    pub scores: FxHashMap<Vec<u32>, u32>,
    /// How often a filer's figures had these options.
    pub counts: BTreeMap<(u32, Vec<Candidate>), u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    pub score: u32,
    pub class: u32,
    pub is_right: bool,
}

fn number<T: Hash + Eq>(numbers: &mut FxHashMap<T, u32>, item: T) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(item).or_insert(next)
}

impl Lesson {
    pub fn new(models: impl IntoIterator<Item = String>) -> Self {
        Self { examples: models.into_iter().map(|name| (name, Examples::default())).collect(), ..Self::default() }
    }

    /// Keeps what the models are taught while `read` reads one of a filer's filings.
    pub fn learn<R>(&mut self, filer: u32, truths: FxHashMap<Place, Truth>, read: impl FnOnce() -> R) -> R {
        OPEN.set(Self { examples: std::mem::take(&mut self.examples), filer, truths, ..Self::default() });
        IS_TRAINING.set(true);
        let result = read();
        IS_TRAINING.set(false);
        self.examples = OPEN.take().examples;
        result
    }

    fn examples_of(&mut self, model: &str) -> &mut Examples {
        self.examples.get_mut(model).expect("only the lesson's models are traced")
    }

    fn number_score(&mut self, model: &str, trace: Trace) -> u32 {
        let examples = self.examples.get_mut(model).expect("only the lesson's models are traced");
        let mut parts: Vec<u32> = Vec::new();
        for part in self.steps.parts(trace) {
            parts.push(
                *self.parts.entry(part).or_insert_with(|| number(&mut examples.parts, self.steps.features(part))),
            );
        }
        parts.sort_unstable();
        number(&mut examples.scores, parts)
    }
}

/// The trace of an empty score, if the open lesson is for its model.
#[cold]
pub(super) fn start(model: &str, classes: &[&'static str]) -> Option<Trace> {
    OPEN.with_borrow_mut(|lesson| {
        classes.clone_into(&mut lesson.examples.get_mut(model)?.classes);
        Some(lesson.steps.push(Step::Empty))
    })
}

#[cold]
pub(super) fn step(step: Step) -> Trace {
    OPEN.with_borrow_mut(|lesson| lesson.steps.push(step))
}

#[cold]
pub(super) fn add_features(model: &str, trace: Trace, names: Vec<String>) -> Trace {
    OPEN.with_borrow_mut(|lesson| {
        names.into_iter().fold(trace, |trace, name| {
            let feature = number(&mut lesson.examples_of(model).features, name);
            lesson.steps.push(Step::With(trace, feature))
        })
    })
}

/// Keeps a choice among options, each a score and a class, unless all are right or none is.
#[cold]
pub(super) fn teach(model: &str, place: Place, options: &[(Trace, usize)], is_right: &dyn Fn(&Truth, usize) -> bool) {
    let Some(truth) = OPEN.with_borrow(|lesson| lesson.truths.get(&place).cloned()) else { return };
    let rights: Vec<bool> = (0..options.len()).map(|at| is_right(&truth, at)).collect();
    if !(rights.contains(&true) && rights.contains(&false)) {
        return;
    }
    OPEN.with_borrow_mut(|lesson| {
        let candidate = |(&(trace, class), is_right)| Candidate {
            score: lesson.number_score(model, trace),
            class: class as u32,
            is_right,
        };
        let key = (options.iter().zip(rights).map(candidate).collect(), lesson.filer);
        *lesson.examples_of(model).counts.entry((key.1, key.0)).or_default() += 1;
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::model;
    use crate::period::Period;

    // It borrows a shipped model's name, and none of its features.
    model! {
        static TRIAL: "confidence", classes ["a", "b"];
        enum Feature { Text, Marked, Count }
    }

    #[test]
    fn an_example_lists_the_features_of_all_its_parts_and_is_kept_once() {
        let place = |row| Place { table: 0, row, cell: 1 };
        let truth = Truth { value: 5.0, exponent: 0, unit: None, period: Period::instant(Default::default()) };
        let mut lesson = Lesson::new(["confidence".into()]);
        lesson.learn(7, [(place(0), truth.clone()), (place(1), truth)].into_iter().collect(), || {
            let (mean, column) =
                (TRIAL.score().words(Feature::Text, "Cash") * 0.5, TRIAL.score().size(Feature::Count, 5));
            // The third row has no truth.
            (0..3).for_each(|row| (mean + column).flag(Feature::Marked, true).teach(place(row), |_, class| class == 1));
        });
        let Examples { features, parts, scores, counts, .. } = &lesson.examples["confidence"];
        let options = [(0, false), (1, true)].map(|(class, is_right)| Candidate { score: 0, class, is_right });
        assert_eq!(counts, &BTreeMap::from([((7, options.to_vec()), 2)]));
        assert_eq!(scores.keys().collect::<Vec<_>>(), [&[0, 1, 2]]);
        let name = |feature: u32| features.iter().find(|(_, number)| **number == feature).unwrap().0;
        let weighed =
            parts.keys().flatten().map(|&(feature, times)| format!("{} {}", name(feature), f32::from_bits(times)));
        let mut weighed: Vec<String> = weighed.collect();
        weighed.sort();
        assert_eq!(weighed, ["Count=3 1", "Marked 1", "Text:^ cash 0.5", "Text:cash $end 0.5", "Text:cash 0.5"]);
    }
}
