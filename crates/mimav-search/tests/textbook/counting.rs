//! What the algorithms visit, and what the observer sees of it.

use mimav_games::pig::{Move, Pig, PointLead};
use mimav_games::qubic::{LineEvaluator, Qubic};
use mimav_search::Limits;
use mimav_search::textbook::{AlphaBeta, Minimax, Observer, Searcher, Star1};
use mimav_tree::{Bounds, Constant, Game, Score, Tree, Within};

#[derive(Default)]
struct Counter {
    nodes: u64,
    leaves: u64,
    cutoffs: Vec<(u32, String)>,
}

impl<G: Game, V> Observer<G, V> for Counter {
    fn visit(&mut self, _game: &G, _ply: u32) {
        self.nodes += 1;
    }

    fn leaf(&mut self, _game: &G, _ply: u32, _value: &V) {
        self.leaves += 1;
    }

    fn cutoff(&mut self, game: &G, ply: u32, mv: &G::Move) {
        self.cutoffs.push((ply, game.format_move(mv)));
    }
}

fn opening() -> Qubic {
    let mut game = Qubic::new();
    [7, 9, 27, 1, 62, 45, 24, 34].iter().for_each(|cell| game.play(cell));
    game
}

#[test]
fn the_node_counts_keep_their_signature() {
    let mut nodes = Vec::new();
    for_each_algorithm!(|algorithm| {
        let result = Searcher::new(algorithm, LineEvaluator).depth(3).search(&mut opening());
        nodes.push(result.unwrap().nodes);
    });
    assert_eq!(
        nodes,
        [1 + 56 + 56 * 55 + 56 * 55 * 54, 10_057, 3_910, 9_100, 9_100, 8_778, 10_057]
    );
}

#[test]
fn an_observer_sees_the_leaves_that_are_otherwise_scored_in_place() {
    let (searcher, mut counter) =
        (Searcher::new(AlphaBeta, LineEvaluator).depth(3), Counter::default());
    let result = searcher.observe(&mut opening(), &mut counter).unwrap();
    assert_eq!((counter.nodes, counter.leaves), (result.nodes, result.leaves));
    assert_eq!(searcher.search(&mut opening()), Ok(result));
}

#[test]
fn a_cutoff_is_reported_with_its_move_and_reaches_deep() {
    let tree: Tree = "max(5, min(max(min(4, 9), 6), 7))".parse().unwrap();
    let (game, mut counter) = (&mut tree.game().unwrap(), Counter::default());
    let result = Searcher::new(AlphaBeta, Constant(0.0)).observe(game, &mut counter).unwrap();
    let four = tree.nodes().find(|&node| tree.leaf_value(node) == Some(&4.0)).unwrap();
    assert_eq!((result.value, result.leaves, result.depth), (6.0, 4, 4));
    assert_eq!(counter.cutoffs, [(3, four.to_string())]);
}

#[test]
fn star1_leaves_a_chance_node_that_cannot_reach_the_window() {
    let evaluator = Within::new(Constant(0.0), Bounds::unit());
    for (text, leaves) in [
        ("max(0.75, avg(0, 1, 1, 1))", 2),
        ("max(0.5, avg(0, 0, 1, 1))", 3),
        ("min(0.25, avg(1, 0, 0, 0))", 2),
        ("max(0.75, avg(min(0.5, 0, 0), 1))", 2),
        ("max(0.25, avg(0, 0, 1, 1))", 5),
    ] {
        let tree: Tree = text.parse().unwrap();
        let result = Searcher::new(Star1, evaluator).search(&mut tree.game().unwrap()).unwrap();
        assert_eq!((result.value, result.leaves), (tree.value(), leaves), "{text}");
    }
}

#[test]
fn one_roll_of_lookahead_holds_at_twenty_in_pig() {
    for (last, best) in [(3, Move::Roll), (5, Move::Hold)] {
        let mut game = Pig::new();
        [6, 6, 4, last]
            .iter()
            .flat_map(|&face| [Move::Roll, Move::Die(face)])
            .for_each(|mv| game.play(&mv));
        let result = Searcher::new(Star1, PointLead).depth(2).search(&mut game).unwrap();
        assert_eq!(result.line[0], best);
    }
}

#[test]
fn deepening_ends_at_the_depth_limit_or_a_proven_win() {
    let searcher = Searcher::new(Minimax, LineEvaluator);
    let searcher = searcher.limits(Limits::new().nodes(1_000_000).depth(2));
    let mut game = Qubic::new();
    let result = searcher.search(&mut game).unwrap();
    assert_eq!((result.depth, result.nodes), (2, 65 + 65 + 64 * 63));
    [0, 16, 1, 17, 2, 40].iter().for_each(|cell| game.play(cell));
    let result = searcher.search(&mut game).unwrap();
    assert_eq!((result.depth, result.value), (1, Score::win(mimav_tree::Side::Max, 1)));
}
