//! The textbook searchers, conspiracy search, Monte Carlo search and playing a game.

/// Runs a block once for each exact textbook algorithm, with `$name` bound to it.
macro_rules! for_each_algorithm {
    (|$name:ident| $body:block) => {
        for_each_algorithm!(
            $name, $body, Minimax, AlphaBeta, OrderedAlphaBeta, Scout, NegaScout, Mtdf, Star1
        )
    };
    ($name:ident, $body:block, $($algorithm:ident),*) => {{
        $({
            let $name = mimav_search::textbook::$algorithm;
            $body
        })*
    }};
}

mod agreement;
mod back_up;
mod conspiracy;
mod counting;
mod defaults;
mod errors;
mod faults;
mod guided;
mod mcts;
mod play;
mod searchers;
#[cfg(feature = "serde")]
mod stored;
#[path = "../support/mod.rs"]
mod support;
