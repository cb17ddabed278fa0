//! Statements projected through linkbases, and the metrics read from them.

mod confidence;
mod corpus;
mod metrics;
mod projection;
mod report;
