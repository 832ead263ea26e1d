//! The worst value that a number of leaf changes can bring about.
