//! Tests through the command line and the public library, in one binary so that it links once.

mod audit;
mod common;
mod dataset;
mod facts;
mod html;
mod inputs;
mod layout;
mod printed_financials;
mod reading;
mod reference;
mod section_trees;
mod sections;
mod statements;
