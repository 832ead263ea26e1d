//! The classic searches, written to be read and counted.
