//! Game trees: search, solve, analyse errors, and learn what more lookahead is worth.

pub use mimav_error as error;
pub use mimav_explore as explore;
pub use mimav_fuel as fuel;
pub use mimav_games as games;
pub use mimav_lab as lab;
pub use mimav_search as search;
pub use mimav_tree as tree;
