//! The engine that runs a plan: sources in, a dataset out.

mod extractor;
mod filing;
mod pipeline;
mod plan;
mod repair;
mod run;
mod work;

pub use extractor::{Extracted, Extractor, Filings};
pub use plan::{Plan, Shard};
pub use repair::repair;
pub use run::{held, run};
