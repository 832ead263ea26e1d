//! Counting lines of play, to check a game's rules against published counts.

use super::error::GameError;
use super::error::MAX_MOVES;
use super::moves::check_move_count;
use super::rules::Game;

/// The number of lines of play that are exactly `depth` plies long. A line that ends the game
/// sooner does not count, and each outcome of chance counts once, whatever its weight. The
/// position is left as it was.
///
/// ```
/// use mimav_core::perft;
/// use mimav_tree::Tree;
///
/// let tree: Tree = "max(1, min(2, 3), min(4, 5, 6))".parse()?;
/// assert_eq!(perft(&mut tree.game()?, 2)?, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If an unfinished position has no moves, or more than [`MAX_MOVES`].
pub fn perft<G: Game>(game: &mut G, depth: u32) -> Result<u64, GameError> {
    if depth == 0 {
        return Ok(1);
    }
    // The moves from the root, each with the moves of its position that are still to be tried.
    let mut line = Vec::new();
    let mut count = 0;
    loop {
        let mut untried = None;
        if game.turn().outcome().is_none() {
            let width = game.moves().take(MAX_MOVES + 1).count();
            if let Err(fault) = check_move_count(width) {
                line.iter().rev().for_each(|(mv, _)| game.undo(mv));
                return Err(fault);
            } else if line.len() + 1 == depth as usize {
                count += width as u64;
            } else {
                untried = Some(game.moves());
            }
        }
        // Go back until a position has a move left, and play it.
        loop {
            if let Some(mut moves) = untried.take()
                && let Some(mv) = moves.next()
            {
                game.play(&mv);
                line.push((mv, moves));
                break;
            }
            let Some((mv, moves)) = line.pop() else { return Ok(count) };
            game.undo(&mv);
            untried = Some(moves);
        }
    }
}
