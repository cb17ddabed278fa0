//! Invented filings go in and rows come out, in one binary so that it links once.

mod cell_ratings;
mod common;
mod facts;
mod html;
mod items;
mod layout;
mod outlines;
mod periods;
mod printed_financials;
mod samples;
mod saved_files;
mod scales;
mod section_trees;
mod sections;
mod snapshots;
mod statements;
mod table_shapes;
mod topic_reference;
mod topics;
mod typed_tables;
mod versions;
