//! Pig, a dice game with repeated turns.
