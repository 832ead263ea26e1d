//! Search to variable depth: moves that count as less than a ply, or as more.

use mimav_core::{BadSetting, Game};

use super::node::{Node, PLY};
use crate::play::Parameters;

/// Nearer to the horizon, a reduction would leave too little to judge a move by.
const LEAST_REDUCED_DEPTH: i32 = 3 * PLY;
pub(super) const MOST_REDUCED_PLIES: i32 = 8;

/// Which moves count as less than a ply, so that lines with them are searched deeper.
///
/// Each setting is the part of a ply that is given back, from 0 to 1, rounded to eighths. A move
/// gets back at most one ply in all, and no line is extended past twice the nominal depth.
///
/// ```
/// use mimav_search::engine::Extensions;
///
/// // Thompson's experiment: a capture is half a ply.
/// let thompson = Extensions::new().tactical(0.5);
/// // Kaindl's remedy: only where the estimate is within two points of mattering.
/// let kaindl = thompson.near_window(2.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Extensions {
    tactical: f64,
    threat: f64,
    only_move: f64,
    near_window: Option<f64>,
}

impl Extensions {
    /// No extensions yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Extends a [tactical](Game::is_tactical) move.
    pub fn tactical(self, plies: f64) -> Self {
        Self { tactical: plies, ..self }
    }

    /// Extends a move that forces the reply: one that leaves a player
    /// [threatened](Game::is_threatened).
    pub fn threat(self, plies: f64) -> Self {
        Self { threat: plies, ..self }
    }

    /// Extends a move that is the only legal one, or the only [sensible](Game::sensible_moves) one.
    pub fn only_move(self, plies: f64) -> Self {
        Self { only_move: plies, ..self }
    }

    /// The rule of Kaindl (1988): extends only where the estimate after the move lies within
    /// `points` of the alpha-beta window, since other lines are unlikely to change the result.
    pub fn near_window(self, points: f64) -> Self {
        Self { near_window: Some(points), ..self }
    }

    pub(super) fn describe(&self, text: Parameters) -> Parameters {
        text.unless("tactical extension", self.tactical, 0.0)
            .unless("threat extension", self.threat, 0.0)
            .unless("only-move extension", self.only_move, 0.0)
            .with("near window", self.near_window)
    }

    pub(super) fn policy(&self) -> Result<ExtensionPolicy, BadSetting> {
        let eighths = |name, plies: f64| match plies {
            0.0..=1.0 => Ok((plies * f64::from(PLY)).round() as i32),
            _ => Err(BadSetting::new(name, plies, "from 0 to 1 ply")),
        };
        let policy = ExtensionPolicy {
            tactical: eighths("the tactical extension", self.tactical)?,
            threat: eighths("the threat extension", self.threat)?,
            only_move: eighths("the only-move extension", self.only_move)?,
            margin: self.near_window,
        };
        if let Some(margin) = policy.margin {
            let (name, expected) =
                ("the window's margin", "at least 0, with an extension to limit");
            BadSetting::unless(margin >= 0.0 && policy.any(), name, margin, expected)?;
        }
        Ok(policy)
    }
}

/// Valid [`Extensions`], in parts of a ply.
#[derive(Clone, Copy)]
pub(super) struct ExtensionPolicy {
    tactical: i32,
    threat: i32,
    only_move: i32,
    /// How near to the window the estimate must lie, if that matters.
    pub(super) margin: Option<f64>,
}

impl ExtensionPolicy {
    #[inline]
    pub(super) fn any(&self) -> bool {
        self.tactical | self.threat | self.only_move != 0
    }

    /// The part of a move's extension that is known before it is played. It is `None` if lines
    /// through the node may not get longer, since they reach twice the nominal depth of `plies`.
    #[inline]
    pub(super) fn before<G: Game>(
        &self,
        game: &G,
        mv: &G::Move,
        is_only: bool,
        node: Node,
        plies: u32,
    ) -> Option<i32> {
        let reach = || node.ply() as i32 * PLY + node.depth();
        (self.any() && node.depth() >= PLY && reach() < 2 * plies as i32 * PLY).then(|| {
            let tactical = self.tactical > 0 && game.is_tactical(mv);
            self.tactical * i32::from(tactical) + self.only_move * i32::from(is_only)
        })
    }

    /// The whole extension of the move that has just been played.
    pub(super) fn after<G: Game>(&self, game: &G, before: i32) -> i32 {
        let turn = game.turn();
        let threatened = self.threat > 0 && turn.side().is_some() && game.is_threatened();
        let extension = (before + self.threat * i32::from(threatened)).min(PLY);
        if turn.outcome().is_some() { 0 } else { extension }
    }
}

/// The `child` of a node for a reduced search: shallower by a ply and a quarter of its depth, but
/// at least a ply deep.
#[inline]
pub(super) fn reduced(node: Node, child: Node) -> Option<Node> {
    let reduction = (PLY + child.depth() / 4).min(MOST_REDUCED_PLIES * PLY);
    let shallow = child.off_pv().with_depth((child.depth() - reduction).max(PLY));
    (node.depth() >= LEAST_REDUCED_DEPTH).then_some(shallow)
}
