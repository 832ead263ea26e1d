//! The `tree_report` example.
