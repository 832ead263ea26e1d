//! The `play` example.
