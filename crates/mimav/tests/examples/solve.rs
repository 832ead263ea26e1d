//! The `solve` example.
