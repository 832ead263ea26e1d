//! Where search and error analysis meet.

use mimav_error::{AnalysisError, Safety};
use mimav_search::SearchResult;
use mimav_tree::{Evaluator, Game, Score};

/// Asks how safe the move is that a search has chosen.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use mimav::games::connect_four::{ConnectFour, Threats};
/// use mimav::prelude::*;
///
/// let mut game: ConnectFour = "4453".parse()?;
/// let found = Engine::new(Threats).limits(Limits::new().depth(8)).search(&mut game)?;
/// let mut safety = found.safety(&mut game, &Threats)?;
/// assert_eq!(safety.value()?, found.value);
/// assert!(safety.margin(30.0).survives(1)?);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait MoveSafety<M> {
    /// The [`Safety`] of the best move, at the depth that the search completed. Pass the position
    /// and the evaluator that were searched.
    ///
    /// # Errors
    /// If the search gave no move.
    fn safety<'a, G, E>(
        &self,
        game: &'a mut G,
        evaluator: &'a E,
    ) -> Result<Safety<'a, G, E>, AnalysisError>
    where
        G: Game<Move = M>,
        E: Evaluator<G, Value = Score>;
}

impl<M: Clone> MoveSafety<M> for SearchResult<M> {
    fn safety<'a, G, E>(
        &self,
        game: &'a mut G,
        evaluator: &'a E,
    ) -> Result<Safety<'a, G, E>, AnalysisError>
    where
        G: Game<Move = M>,
        E: Evaluator<G, Value = Score>,
    {
        let mv = self.best_move().ok_or(AnalysisError::NobodyToMove)?;
        Ok(Safety::of_move(game, evaluator, self.depth, mv.clone()))
    }
}
