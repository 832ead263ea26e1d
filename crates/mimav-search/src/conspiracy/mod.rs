//! Searching until the answer survives a number of leaf errors.
