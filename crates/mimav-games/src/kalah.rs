//! Kalah, in which a move can earn another.
