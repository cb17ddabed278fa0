//! Small linear models over named features, for decisions that weigh many weak signs.
//!
//! A stage declares a model with [`model!`], builds a [`Score`] for each part of a table, and adds the parts up for a
//! cell. The same code yields the training examples: [`Score::teach`] records them while a [`Lesson`] is open, and does
//! nothing otherwise. `scripts/fit_models.py` fits the weights, which are the files in `weights/`.

mod features;
mod lesson;
mod score;
mod terms;
mod trace;
mod truth;
mod weights;

pub use features::{Features, value_names};
pub use lesson::{Candidate, Examples, Lesson, is_training};
pub use score::{Choice, Model, Score, rank, teach_ranking};
pub use terms::term_names;
pub use truth::{Place, Truth};
pub use weights::{model_names, use_weights};

/// Declares a model: the name of its weights, its classes and its features.
///
/// A feature may name a `names!` enum, as in `Source(PeriodSource)`. Its values then have that enum's names.
macro_rules! model {
    (
        $(#[$meta:meta])*
        $visibility:vis static $model:ident: $name:literal, classes [$($class:literal),+ $(,)?];
        $(#[$features_meta:meta])*
        $features_visibility:vis enum $features:ident { $($(#[$feature_meta:meta])* $feature:ident $(($values:ty))?),+ $(,)? }
    ) => {
        $(#[$meta])*
        $visibility static $model: $crate::model::Model<$features, { [$($class),+].len() }> =
            $crate::model::Model::new($name, [$($class),+]);

        $(#[$features_meta])*
        #[derive(Clone, Copy)]
        $features_visibility enum $features { $($(#[$feature_meta])* $feature),+ }

        impl $crate::model::Features for $features {
            const NAMES: &'static [(&'static str, &'static [&'static str])] =
                &[$((stringify!($feature), $crate::model::value_names(&[$(<$values as $crate::rows::Value>::KIND)?]))),+];

            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }
        }
    };
}

pub(crate) use model;
