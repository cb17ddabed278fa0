//! How a score was built, kept during training so that its features can be listed afterwards.

use std::num::NonZeroU32;

/// A score's last step.
pub(super) type Trace = NonZeroU32;

#[derive(Clone, Copy)]
pub(super) enum Step {
    Empty,
    /// One more feature, by its number.
    With(Trace, u32),
    Sum(Trace, Trace),
    Times(Trace, f32),
}

/// Features that were added together, each with the bits of the `f32` that it counts for.
pub(super) type Part = Vec<(u32, u32)>;

#[derive(Default)]
pub(super) struct Steps(Vec<Step>);

impl Steps {
    pub fn push(&mut self, step: Step) -> Trace {
        self.0.push(step);
        Trace::new(self.0.len() as u32).expect("a filing has fewer than 2^32 steps")
    }

    fn get(&self, trace: Trace) -> Step {
        self.0[trace.get() as usize - 1]
    }

    /// The last step of each part that a score is the sum of. Cells share most of their parts.
    pub fn parts(&self, trace: Trace) -> Vec<Trace> {
        let (mut parts, mut open) = (Vec::new(), vec![trace]);
        while let Some(trace) = open.pop() {
            match self.get(trace) {
                Step::Empty => {}
                Step::Sum(a, b) => open.extend([a, b]),
                Step::Times(..) => parts.push(trace),
                Step::With(mut before, _) => {
                    while let Step::With(earlier, _) = self.get(before) {
                        before = earlier;
                    }
                    parts.push(trace);
                    open.push(before);
                }
            }
        }
        parts
    }

    /// The features of one of the [`parts`](Self::parts), in order.
    pub fn features(&self, part: Trace) -> Part {
        let is_multiple = matches!(self.get(part), Step::Times(..));
        let (mut features, mut open) = (Part::new(), vec![(part, 1f32)]);
        while let Some((trace, factor)) = open.pop() {
            match self.get(trace) {
                Step::With(before, feature) => {
                    features.push((feature, factor.to_bits()));
                    open.push((before, factor));
                }
                Step::Sum(a, b) if is_multiple => open.extend([(a, factor), (b, factor)]),
                Step::Times(before, times) if is_multiple => open.push((before, factor * times)),
                _ => {}
            }
        }
        features.sort_unstable();
        features
    }
}
