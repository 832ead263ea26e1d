//! The `lab` example.
