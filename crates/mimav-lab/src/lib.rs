//! Experiments on game-tree search: depth studies, matches, ratings and plots.
