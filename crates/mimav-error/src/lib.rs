//! Exact error analysis of MAX/MIN/AVG game trees.
