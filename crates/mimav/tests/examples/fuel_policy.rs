//! The `fuel_policy` example.
