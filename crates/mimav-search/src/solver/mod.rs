//! Exact values and proofs.
