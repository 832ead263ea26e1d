//! The tuned engine.
