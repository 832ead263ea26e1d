//! All of this crate's simple searchers behind one type, so that a test can try each.

use mimav_search::conspiracy::{ConspiracySearch, Target};
use mimav_search::mcts::Mcts;
use mimav_search::textbook::Searcher;
use mimav_search::{Limits, SearchError};
use mimav_tree::{Bounds, Evaluator, Game, Score, Value};

use crate::support::{Graph, estimate};

/// The evaluator of a random [`Graph`], with the tightest bounds.
pub(crate) fn bounded<V: Value>() -> impl Evaluator<Graph, Value = V> + Clone {
    estimate::<V>.within(Bounds::symmetric(Graph::RANGE))
}

/// A searcher's move, and its value with wins counted as the evaluator's bounds.
pub(crate) type Answer<M> = Result<(Option<M>, f64), SearchError>;

/// The answer of each textbook algorithm, then of conspiracy search and of Monte Carlo search.
/// The last two get the time to see a small game whole.
pub(crate) fn answers<G: Game>(
    game: &mut G,
    evaluator: impl Evaluator<G, Value = Score> + Clone,
    limits: &Limits,
) -> Vec<Answer<G::Move>> {
    let plain = |value| evaluator.bounds().clamp(value).as_f64();
    let mut results = Vec::new();
    for_each_algorithm!(|algorithm| {
        let searcher = Searcher::new(algorithm, evaluator.clone()).limits(limits.clone());
        results.push(searcher.search(game));
    });
    let conspiracy =
        ConspiracySearch::new(evaluator.clone(), Target::Value { tolerance: Score::ZERO });
    let conspiracy = conspiracy.errors(u32::MAX).limits(limits.clone());
    results.push(conspiracy.search(game).map(|answer| answer.search));
    let mcts = Mcts::new()
        .evaluator(evaluator.clone())
        .exploration(10.0)
        .playouts(1_000_000)
        .limits(limits.clone());
    let last = mcts.search(game).map(|result| (result.best_move().cloned(), result.value));
    let answers = results.into_iter().map(|r| r.map(|r| (r.best_move().cloned(), plain(r.value))));
    answers.chain([last]).collect()
}

/// Checks that every searcher gives this answer.
#[track_caller]
pub(crate) fn assert_all(answers: Vec<Answer<usize>>, expected: Answer<usize>) {
    assert_eq!(answers, vec![expected; 9]);
}
