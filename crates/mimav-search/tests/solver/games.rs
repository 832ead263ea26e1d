//! Games and oracles for the solvers' tests.

use mimav_tree::{Game, Outcome, Score, SeededRng, Side, Turn};

use crate::support::{Graph, Node};

pub(crate) const SIDES: [Side; 2] = [Side::Max, Side::Min];

/// A game without any hint but its key.
pub(crate) struct Bare<G>(pub(crate) G);

impl<G: Game> Game for Bare<G> {
    type Move = G::Move;

    fn turn(&self) -> Turn {
        self.0.turn()
    }

    fn moves(&self) -> impl Iterator<Item = G::Move> + use<G> {
        self.0.moves()
    }

    fn play(&mut self, mv: &G::Move) {
        self.0.play(mv);
    }

    fn undo(&mut self, mv: &G::Move) {
        self.0.undo(mv);
    }

    fn key(&self) -> Option<u64> {
        self.0.key()
    }
}

/// The position after moves in the game's notation, with spaces between them.
pub(crate) fn after<G: Game>(mut game: G, moves: &str) -> G {
    moves.split_whitespace().for_each(|name| game.play(&game.parse_move(name).unwrap()));
    game
}

/// An unfinished position after `plies` random moves, none of which leaves a choice of one.
pub(crate) fn late_position<G: Game + Clone>(start: &G, plies: u32, seed: u64) -> G {
    let mut rng = SeededRng::new(seed);
    let is_open = |game: &G| game.turn().side().is_some() && !game.is_threatened();
    let step = |game: G, rng: &mut SeededRng| {
        let next = game.moves().map(|mv| {
            let mut next = game.clone();
            next.play(&mv);
            next
        });
        let open: Vec<_> = next.filter(|next| is_open(next) || rng.below(20) == 0).collect();
        rng.choose(&open).filter(|next| next.turn().side().is_some()).cloned()
    };
    loop {
        if let Some(game) = (0..plies).try_fold(start.clone(), |game, _| step(game, &mut rng)) {
            return game;
        }
    }
}

/// A random game in which a move may lead anywhere, and its value.
pub(crate) fn cyclic(seed: u64, positions: usize) -> (Graph, Vec<Score>) {
    let mut rng = SeededRng::new(seed);
    let mut node = |index| match rng.below(if index == 0 { 20 } else { 25 }) {
        kind @ ..20 => {
            let targets: Vec<_> = (0..=rng.below(3)).map(|_| rng.index(positions)).collect();
            Node::inner(SIDES[kind as usize % 2].into(), &targets)
        }
        kind @ ..22 => Node::over(Outcome::Win(SIDES[kind as usize % 2])),
        22 => Node::over(Outcome::Draw),
        _ => Node::payoff(rng.below(7) as f64 - 3.0),
    };
    let nodes: Vec<_> = (0..positions).map(&mut node).collect();
    let values = values_by_iteration(&nodes);
    (Graph::new(nodes), values)
}

/// Every node's value if the game were cut off as a draw, ever later.
fn values_by_iteration(nodes: &[Node]) -> Vec<Score> {
    let later = |score: Score| match score.winner() {
        Some(side) => Score::win(side, score.plies_to_win().unwrap() + 1),
        None => score,
    };
    (0..=nodes.len()).fold(vec![Score::ZERO; nodes.len()], |values, _| {
        let value = |node: &Node| {
            let children = node.moves.iter().map(|&(_, target)| later(values[target]));
            match node.turn {
                Turn::Over(Outcome::Win(side)) => Score::win(side, 0),
                Turn::Over(Outcome::Payoff(points)) => Score::new(points as i32),
                Turn::Over(Outcome::Draw) | Turn::Chance => Score::ZERO,
                Turn::Max => children.max().unwrap(),
                Turn::Min => children.min().unwrap(),
            }
        };
        nodes.iter().map(value).collect()
    })
}

/// A corridor of `length` forced moves, at whose end Max wins.
pub(crate) fn corridor(length: usize) -> Graph {
    let steps = (0..length).map(|index| Node::inner(SIDES[index % 2].into(), &[index + 1; 2]));
    Graph::new(steps.chain([Node::over(Outcome::Win(Side::Max))]).collect())
}

/// Who wins, by the sign of the value.
pub(crate) fn outcome_of(value: Score) -> Outcome {
    let winner = SIDES.into_iter().find(|side| side.prefers(&value, &Score::ZERO));
    winner.map_or(Outcome::Draw, Outcome::Win)
}
