//! The typed events that a run records.
