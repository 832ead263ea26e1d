//! The games in which a player may move several times in a row.

mod kalah;
mod pig;
