//! Monte Carlo search: exact on small games, and strong on large ones.

use mimav_games::connect_four::ConnectFour;
use mimav_games::pig::{Move, Pig};
use mimav_search::mcts::Mcts;
use mimav_search::{Limits, RandomPlayer, play_game};
use mimav_tree::{Game, Outcome, Side, Turn};
use proptest::prelude::*;

use crate::searchers::bounded;
use crate::support::{Graph, Node, Shape, minimax, move_values, seeded};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn it_converges_to_minimax(seed: u64, depth in 1..5u32) {
        let game = &mut Graph::random(seed, Shape::FULL);
        let mcts = Mcts::new().evaluator(bounded::<f64>()).exploration(100.0).seed(seed);
        let result = mcts.playouts(1_000_000).limits(Limits::new().depth(depth)).search(game);
        let result = result.unwrap();
        assert_eq!(result.value, minimax(game, &bounded::<f64>(), depth));
        assert_eq!(result.value, move_values(game, &bounded::<f64>(), depth)[result.line[0]].1);
    }
}

#[test]
fn chance_is_sampled_by_weight() {
    // The die is thrown again half the time, so nothing is ever proven. Max wins 3 games in 4.
    let die = Node { moves: vec![(4, 0), (3, 1), (1, 2)], ..Node::inner(Turn::Chance, &[]) };
    let ends = [Side::Max, Side::Min].map(|side| Node::over(Outcome::Win(side)));
    let result = Mcts::new().search(&mut Graph::new([&[die][..], &ends].concat())).unwrap();
    assert_eq!((result.leaves, result.best_move()), (10_000, None));
    assert!((result.value - 0.5).abs() < 0.03, "{}", result.value);
}

#[test]
fn an_endless_game_counts_as_a_draw() {
    let game = &mut Graph::new(vec![Node::inner(Turn::Min, &[0, 0])]);
    let result = Mcts::new().playouts(20).search(game).unwrap();
    assert_eq!((result.value, result.leaves, result.nodes), (0.0, 20, 20 * 1_001));
}

#[test]
fn it_beats_random_play_from_both_sides() {
    for seed in 0..6 {
        let (mcts, random) = (&mut Mcts::new().playouts(300), &mut RandomPlayer::new(0));
        let first = play_game(&mut ConnectFour::new(), mcts, random, 42, seed).unwrap();
        let second = play_game(&mut ConnectFour::new(), random, mcts, 42, seed).unwrap();
        let wins = [Side::Max, Side::Min].map(|side| Some(Outcome::Win(side)));
        assert_eq!([first.outcome, second.outcome], wins);
    }
}

#[test]
fn it_banks_a_large_stake_in_pig() {
    let mut game = Pig::new();
    (0..8).flat_map(|_| [Move::Roll, Move::Die(6)]).for_each(|mv| game.play(&mv));
    let result = Mcts::new().playouts(4_000).search(&mut game).unwrap();
    assert_eq!(result.best_move(), Some(&Move::Hold));
}

#[test]
fn a_seed_fixes_the_search() {
    let search = |seed| Mcts::new().playouts(100).seed(seed).search(&mut ConnectFour::new());
    assert_eq!(search(1), search(1));
    assert_ne!(search(1), search(2));
}

#[test]
fn an_untried_move_is_preferred_to_one_that_is_seen_to_lose() {
    let ends = [Outcome::Win(Side::Min), Outcome::Draw].map(Node::over);
    let game = &mut Graph::new([&[Node::inner(Turn::Max, &[1, 2])], &ends[..]].concat());
    for seed in 0..8 {
        assert_eq!(Mcts::new().playouts(1).seed(seed).search(game).unwrap().line, [1]);
    }
}
