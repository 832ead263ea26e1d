//! The `explore` example.
