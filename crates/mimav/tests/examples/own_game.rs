//! The `own_game` example.
