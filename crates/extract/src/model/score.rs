//! A model's score for each of its classes, built from features and added up from parts.

use std::marker::PhantomData;
use std::ops::{Add, AddAssign, Mul};
use std::sync::OnceLock;

use super::features::{Features, VALUES, index_of, name_of, position_of};
use super::terms::{VOCABULARY, term_names, with_terms};
use super::trace::{Step, Trace};
use super::truth::{Place, Truth};
use super::{lesson, weights};
use crate::english::phrase::cues::Cues;

/// A model over the features `F`, with `N` classes.
pub struct Model<F, const N: usize> {
    name: &'static str,
    classes: [&'static str; N],
    weights: OnceLock<Weights<N>>,
    features: PhantomData<F>,
}

struct Weights<const N: usize> {
    model: &'static str,
    bias: [f32; N],
    /// By feature and value.
    values: Vec<[f32; N]>,
    /// By feature, and then by term. A feature that is no text has none.
    terms: Vec<Vec<[f32; N]>>,
}

impl<const N: usize> Weights<N> {
    /// Lines for features that the model no longer has are passed over, as the next fit drops them.
    fn read<F: Features>(model: &'static str, file: &str, classes: [&str; N]) -> Self {
        let (values, terms) = (vec![[0.0; N]; F::NAMES.len() * VALUES], vec![Vec::new(); F::NAMES.len()]);
        let mut read = Self { model, bias: [0.0; N], values, terms };
        for (name, weights) in weights::read(file, classes) {
            if name == "bias" {
                read.bias = weights;
            } else if let Some((feature, term)) = weights::halves(name, b':') {
                let Some((feature, term)) = index_of::<F>(feature).zip(VOCABULARY.named(term)) else { continue };
                read.terms[feature].resize(VOCABULARY.len(), [0.0; N]);
                read.terms[feature][usize::from(term)] = weights;
            } else if let Some(at) = position_of::<F>(name) {
                read.values[at] = weights;
            }
        }
        read
    }
}

impl<F: Features, const N: usize> Model<F, N> {
    pub const fn new(name: &'static str, classes: [&'static str; N]) -> Self {
        Self { name, classes, weights: OnceLock::new(), features: PhantomData }
    }

    /// The score of no features.
    #[inline]
    pub fn score(&'static self) -> Score<F, N> {
        let weights = self.weights.get_or_init(|| {
            let (_, file) = weights::files().iter().find(|(name, _)| *name == self.name).expect("each model is listed");
            Weights::read::<F>(self.name, file, self.classes)
        });
        let trace = if lesson::is_training() { lesson::start(self.name, &self.classes) } else { None };
        Score { odds: [0.0; N], weights, trace, features: PhantomData }
    }
}

/// The log odds that some features give to each class.
#[derive(Clone, Copy)]
#[must_use]
pub struct Score<F, const N: usize> {
    odds: [f32; N],
    weights: &'static Weights<N>,
    trace: Option<Trace>,
    features: PhantomData<F>,
}

/// The best of some classes or candidates. The first wins a tie.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub best: usize,
    /// Its log odds over the next best, or infinity if it had no rival.
    pub margin: f32,
}

impl Choice {
    #[inline]
    fn among(options: impl Iterator<Item = (usize, f32)>) -> Self {
        let (mut best, mut most, mut next) = (0, f32::NEG_INFINITY, f32::NEG_INFINITY);
        for (at, odds) in options {
            if odds > most {
                (best, most, next) = (at, odds, most);
            } else if odds > next {
                next = odds;
            }
        }
        Self { best, margin: most - next }
    }
}

#[inline(always)]
fn add<const N: usize>(odds: &mut [f32; N], weights: &[f32; N]) {
    for class in 0..N {
        odds[class] += weights[class];
    }
}

impl<F: Features, const N: usize> Score<F, N> {
    #[inline(always)]
    fn weigh(&mut self, feature: F, value: usize) {
        add(&mut self.odds, &self.weights.values[feature.index() * VALUES + value]);
    }

    /// In training, notes the names of the features that were just weighed.
    #[inline(always)]
    fn noting(mut self, names: impl FnOnce() -> Vec<String>) -> Self {
        #[cold]
        #[inline(never)]
        fn note(model: &str, trace: Trace, names: impl FnOnce() -> Vec<String>) -> Trace {
            lesson::add_features(model, trace, names())
        }
        if let Some(trace) = self.trace {
            self.trace = Some(note(self.weights.model, trace, names));
        }
        self
    }

    #[inline]
    pub fn flag(mut self, feature: F, holds: bool) -> Self {
        if !holds {
            return self;
        }
        self.weigh(feature, 0);
        self.noting(move || vec![F::NAMES[feature.index()].0.into()])
    }

    /// A small number, with a weight for each value that it takes.
    #[inline]
    pub fn value(mut self, feature: F, value: usize) -> Self {
        let value = value.min(VALUES - 1);
        self.weigh(feature, value);
        self.noting(move || vec![name_of(feature, value)])
    }

    /// A count, by its number of binary digits: 0, 1, 2 to 3, 4 to 7 and so on.
    #[inline]
    pub fn size(self, feature: F, count: usize) -> Self {
        self.value(feature, (usize::BITS - count.leading_zeros()) as usize)
    }

    /// A part of a whole: 0 for none of it, 1 to 4 for its quarters, and 5 for all.
    #[inline]
    pub fn share(self, feature: F, part: usize, whole: usize) -> Self {
        match (part, whole) {
            (_, 0) => self,
            (0, _) => self.value(feature, 0),
            _ => self.value(feature, 1 + 4 * part.min(whole) / whole),
        }
    }

    #[inline]
    pub fn cues(mut self, feature: F, cues: Cues) -> Self {
        let mut bits = cues.bits();
        while bits != 0 {
            self.weigh(feature, bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
        self.noting(move || {
            cues.iter_names().map(|(cue, _)| format!("{}={cue}", F::NAMES[feature.index()].0)).collect()
        })
    }

    /// The words of a text, and their pairs.
    #[inline]
    pub fn words(mut self, feature: F, text: &str) -> Self {
        let weights = &self.weights.terms[feature.index()];
        if !weights.is_empty() {
            with_terms(text, |terms| terms.iter().for_each(|term| add(&mut self.odds, &weights[usize::from(*term)])));
        }
        let name = F::NAMES[feature.index()].0;
        self.noting(move || term_names(text).iter().map(|term| format!("{name}:{term}")).collect())
    }

    /// The log odds of a class, with its bias. Only their differences between classes mean anything.
    #[inline]
    pub fn odds(&self, class: usize) -> f32 {
        self.odds[class] + self.weights.bias[class]
    }

    #[inline]
    pub fn best(&self) -> Choice {
        self.best_of(|_| true)
    }

    #[inline]
    pub fn best_of(&self, is_allowed: impl Fn(usize) -> bool) -> Choice {
        Choice::among((0..N).filter(|class| is_allowed(*class)).map(|class| (class, self.odds(class))))
    }

    /// In training, makes the figure at `place` an example. Several classes may be right.
    #[inline]
    pub fn teach(&self, place: Place, is_right: impl Fn(&Truth, usize) -> bool) {
        self.teach_of(place, |_| true, is_right);
    }

    /// As [`Score::teach`], for a choice by [`Score::best_of`].
    #[inline]
    pub fn teach_of(&self, place: Place, is_allowed: impl Fn(usize) -> bool, is_right: impl Fn(&Truth, usize) -> bool) {
        if let Some(trace) = self.trace {
            let options: Vec<_> = (0..N).filter(|class| is_allowed(*class)).map(|class| (trace, class)).collect();
            lesson::teach(self.weights.model, place, &options, &|truth, at| is_right(truth, options[at].1));
        }
    }
}

/// The best of some candidates, each of which counts its score for one class.
#[inline]
pub fn rank<F: Features, const N: usize>(candidates: &[(Score<F, N>, usize)]) -> Choice {
    Choice::among(candidates.iter().map(|(score, class)| score.odds(*class)).enumerate())
}

/// As [`Score::teach`], for a choice by [`rank`]. `is_right` gets a candidate's index.
#[inline]
pub fn teach_ranking<F: Features, const N: usize>(
    place: Place,
    candidates: &[(Score<F, N>, usize)],
    is_right: impl Fn(&Truth, usize) -> bool,
) {
    if let Some((Score { weights, trace: Some(_), .. }, _)) = candidates.first() {
        let options: Vec<_> = candidates.iter().filter_map(|(score, class)| Some((score.trace?, *class))).collect();
        lesson::teach(weights.model, place, &options, &is_right);
    }
}

impl<F, const N: usize> AddAssign for Score<F, N> {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        add(&mut self.odds, &other.odds);
        if let (Some(a), Some(b)) = (self.trace, other.trace) {
            self.trace = Some(lesson::step(Step::Sum(a, b)));
        }
    }
}

impl<F, const N: usize> Add for Score<F, N> {
    type Output = Self;

    #[inline]
    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl<F, const N: usize> Mul<f32> for Score<F, N> {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        let trace = self.trace.map(|trace| lesson::step(Step::Times(trace, factor)));
        Self { odds: self.odds.map(|odds| odds * factor), trace, ..self }
    }
}
