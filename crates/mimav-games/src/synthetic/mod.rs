//! The synthetic games of the literature on pathology.
