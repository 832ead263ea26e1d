//! What an experiment refuses.

use std::ops::Range;

use mimav_core::BadSetting;
use mimav_games::synthetic::ModelError;

/// Any error of a search or solver that is plugged into a study, so that `?` works on all of them.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why an experiment, a fit or a chart gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LabError {
    /// A setting is out of its range.
    #[error(transparent)]
    BadSetting(#[from] BadSetting),
    /// A model's parameter is out of its range.
    #[error(transparent)]
    Model(#[from] ModelError),
    /// The positions of a game cannot all be listed.
    #[cfg(feature = "whole-game")]
    #[error(transparent)]
    WholeGame(#[from] mimav_search::whole_game::WholeGameError),
    /// A search or solver failed, or no suitable position was found. Of all trials that fail, this
    /// is the first.
    #[error("trial {trial}: {cause}")]
    #[non_exhaustive]
    Trial {
        /// The trial's index, with which it can be run again alone.
        trial: u64,
        /// What went wrong.
        cause: String,
    },
    /// No position could be drawn from a seed.
    #[error("{0}")]
    NoPosition(String),
    /// Two results share trials, which would count twice.
    #[error("both results hold the trials {trials:?}")]
    #[non_exhaustive]
    Overlap {
        /// The first trials that they share.
        trials: Range<u64>,
    },
    /// Two results come from different experiments.
    #[error("the results differ in their {setting}: {ours} against {theirs}")]
    #[non_exhaustive]
    Mismatch {
        /// The first setting that differs. If its name begins with `sampled`, the two values are
        /// digests of how some code behaves.
        setting: String,
        /// Its value in the result that was added to.
        ours: String,
        /// Its value in the other.
        theirs: String,
    },
    /// No player has this name.
    #[error("no player is called {name:?}")]
    #[non_exhaustive]
    UnknownPlayer {
        /// The name.
        name: String,
    },
    /// A game record does not fit the game that it was replayed in.
    #[error("the record does not replay after {ply} moves: {cause}")]
    #[non_exhaustive]
    Replay {
        /// How many moves did replay.
        ply: usize,
        /// What went wrong then.
        cause: String,
    },
    /// The system or a library failed to start threads or to draw.
    #[error("could not {action}: {cause}")]
    #[non_exhaustive]
    System {
        /// What was tried.
        action: &'static str,
        /// The reason given.
        cause: String,
    },
}
