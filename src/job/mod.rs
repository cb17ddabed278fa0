//! The job module.
