//! Markov chains and optimal control with limited fuel on petgraph graphs.
