//! Monte Carlo search: exact on small games, and strong on large ones.

use std::sync::atomic::{AtomicU64, Ordering};
use std::{panic, thread};

use mimav_games::connect_four::ConnectFour;
use mimav_games::pig::{Move, Pig};
use mimav_search::mcts::Mcts;
use mimav_search::{Limits, RandomPlayer, Session, play_game};
use mimav_tree::{Assessment, Assessor, Bounds, Evaluator, Game, Outcome, Side, Turn};
use proptest::prelude::*;

use crate::searchers::bounded;
use crate::support::{Estimates, Graph, Node, Shape, estimate, minimax, move_values, seeded};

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

#[test]
fn priors_steer_the_visits_and_results_overrule_them() {
    // Each of two moves leads to a game without end, and the first has 20 times the prior.
    let most_visited = |second: i32| {
        let endless = |index, estimate| Node { estimate, ..Node::inner(Turn::Min, &[index; 2]) };
        let game = &mut Graph::new(vec![
            Node::inner(Turn::Max, &[1, 2]),
            endless(1, 0),
            endless(2, second),
        ]);
        let evaluator = Assessor(|game: &Graph| Assessment::new(estimate(game)).priors([20, 1]));
        let mut mcts = Mcts::new().evaluator(evaluator.within(Bounds::symmetric(9))).playouts(400);
        let report = mcts.report(game).unwrap();
        assert_eq!(report.moves[0].visits + report.moves[1].visits, 400);
        let most = report.moves.iter().max_by_key(|mv| mv.visits).unwrap();
        assert_eq!(
            (Some(&most.mv), most.value),
            (report.search.best_move(), Some(report.search.value))
        );
        (most.mv, most.visits > 250)
    };
    assert_eq!([most_visited(0), most_visited(9)], [(0, true), (1, true)]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn batches_and_threads_converge_too(seed: u64, batch in 1..9usize, has_priors: bool) {
        let game = &mut Graph::random(seed, Shape { positions: 20, ..Shape::FULL });
        let mut mcts = Mcts::new().evaluator(bounded::<f64>()).exploration(100.0).playouts(1_000_000);
        let truth = minimax(game, &bounded::<f64>(), u32::MAX);
        let shared = Mcts::new().evaluator(Estimates(Some(1.0))).exploration(100.0).playouts(1_000_000).threads(2);
        let shared = shared.search(game).unwrap();

        let mut session = mcts.start(game).unwrap();
        while let positions = session.ask(batch).unwrap() && !positions.is_empty() {
            let assess = |game: &Graph| {
                let estimate = Assessment::new(estimate(game));
                if has_priors { estimate.priors(game.moves().map(|mv| 1.0 + mv as f64)) } else { estimate }
            };
            session.tell(positions.iter().map(assess)).unwrap();
        }
        let driven = session.answer().unwrap().search;
        drop(session);
        for found in [driven, shared] {
            let worth = move_values(game, &bounded::<f64>(), u32::MAX)[found.line[0]].1;
            assert!(found.is_exact && (found.value - truth).abs() + (worth - truth).abs() < 1e-9, "{found:?}");
        }
    }
}

#[test]
fn batches_fill_up_as_the_tree_grows() {
    let (mut mcts, mut game) =
        (Mcts::new().limits(Limits::new().evaluations(200)), ConnectFour::new());
    let (mut session, mut sizes) = (mcts.start(&mut game).unwrap(), Vec::new());
    while let batch = session.ask(16).unwrap()
        && !batch.is_empty()
    {
        sizes.push(batch.len());
        session.tell(batch.iter().map(|_| 0.0)).unwrap();
    }
    assert_eq!((&sizes[..4], sizes.iter().sum::<usize>()), (&[1, 7, 16, 16][..], 200));
}

#[test]
fn a_kept_tree_brings_its_visits_along() {
    let (mut mcts, game) = (Mcts::new().playouts(2_000).keep_tree(true), &mut ConnectFour::new());
    let line = mcts.report(game).unwrap().search.line;
    line[..2].iter().for_each(|mv| game.play(mv));
    let visits = |mcts: &mut Mcts, game: &mut _| {
        mcts.report::<ConnectFour>(game).unwrap().moves.iter().map(|mv| mv.visits).sum::<u64>()
    };
    assert!(visits(&mut mcts, game) > 2_050);
    assert_eq!(visits(&mut mcts.keep_tree(false), game), 2_000);
}

#[test]
fn threads_share_the_playouts() {
    let report = Mcts::new().playouts(1_001).threads(3).report(&mut ConnectFour::new()).unwrap();
    assert_eq!(
        (report.search.leaves, report.moves.iter().map(|mv| mv.visits).sum()),
        (1_001, 1_001)
    );
    assert!(Mcts::new().threads(0).search(&mut ConnectFour::new()).is_err());
}

#[test]
fn a_panic_of_the_calling_thread_dismisses_the_others() {
    let (caller, calls) = (thread::current().id(), AtomicU64::new(0));
    let evaluator = |_: &ConnectFour| -> f64 {
        if thread::current().id() == caller {
            panic::resume_unwind(Box::new("a fault in the evaluator"));
        }
        (calls.fetch_add(1, Ordering::Relaxed) % 2) as f64
    };
    let mcts = Mcts::new().evaluator(evaluator.within(Bounds::unit())).playouts(4_000_000);
    let search = panic::AssertUnwindSafe(|| mcts.threads(2).search(&mut ConnectFour::new()));
    assert!(panic::catch_unwind(search).is_err());
    assert!(calls.into_inner() < 1_000_000);
}
