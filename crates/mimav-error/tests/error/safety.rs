//! Analysis straight from a game, against that of its unfolding and against the engine.

use mimav_error::{Analysis, AnalysisError, Event, Order, Safety};
use mimav_games::connect_four::{ConnectFour, Threats};
use mimav_games::einstein::{EinStein, Race};
use mimav_games::kalah::{Kalah, StoreLead};
use mimav_games::pig::{Pig, PointLead};
use mimav_search::Limits;
use mimav_search::engine::Engine;
use mimav_tree::{
    Bounds, Evaluator, Extent, Game, NodeId, Score, SeededRng, Turn, Unfolding, Value, random_move,
    unfold,
};

/// Plays so many random moves, and then on until a player is to move.
fn after_random_moves<G: Game>(mut game: G, moves: u64, seed: u64) -> G {
    let rng = &mut SeededRng::new(seed);
    for played in 0.. {
        match random_move(&game, rng).unwrap() {
            Some(mv) if played < moves || game.turn().side().is_none() => game.play(&mv),
            _ => break,
        }
    }
    game
}

/// Compares every move. Wins must be out of reach, since an unfolding takes them as numbers.
fn assert_like_unfolding<G: Game>(
    mut game: G,
    evaluator: &impl Evaluator<G, Value = Score>,
    depth: u32,
    margin: f64,
) {
    let top: Unfolding<_> = unfold(&mut game, evaluator, Extent::Depth(depth)).unwrap();
    assert!(top.tree().leaves().all(|leaf| !top.is_finished(leaf)));
    let (analysis, key, values) = (Analysis::stability(&top), game.key(), top.tree().values());
    for mv in game.moves() {
        let child = top.after(&mv).unwrap();
        let kappa = analysis.kappa(&Event::MoveWithin(child, margin)).unwrap();
        let mut safety =
            Safety::of_move(&mut game, evaluator, depth, mv).quiescence(0).margin(margin);
        let found = safety.assess().unwrap();
        assert_eq!(
            (found.kappa.exact(), found.attack.len() as u32),
            (Some(&kappa), kappa.finite().unwrap_or(0))
        );
        assert!((0..4).all(|errors| safety.survives(errors) == Ok(kappa > Order::Finite(errors))));
        assert!((safety.value().unwrap().as_f64() - values[child]).abs() < 1e-9);
    }
    let near = Event::Between(values[NodeId::ROOT] - margin, values[NodeId::ROOT] + margin);
    let found = Safety::of_value(&mut game, evaluator, depth)
        .quiescence(0)
        .margin(margin)
        .assess()
        .unwrap();
    assert_eq!((found.kappa, game.key()), (analysis.kappa_bounds(&near).unwrap(), key));
}

#[test]
fn a_game_gives_the_orders_of_its_unfolding() {
    for (seed, margin) in (0..6).zip([0.0, 2.0, 9.0].into_iter().cycle()) {
        let kalah = StoreLead.within(Bounds::symmetric(48));
        assert_like_unfolding(after_random_moves(Kalah::new(), 3, seed), &kalah, 4, margin);
        assert_like_unfolding(after_random_moves(ConnectFour::new(), 2, seed), &Threats, 4, margin);
        assert_like_unfolding(after_random_moves(Pig::new(), 6, seed), &PointLead, 5, margin);
        assert_like_unfolding(after_random_moves(EinStein::new(), 3, seed), &Race, 3, margin);
    }
}

#[test]
fn a_game_gives_the_probability_and_the_influences_of_its_unfolding() {
    let mut game: ConnectFour = "45".parse().unwrap();
    let top: Unfolding<_> = unfold(&mut game, &Threats, Extent::Depth(2)).unwrap();
    let (analysis, best) = (Analysis::stability(&top), top.tree().best_line()[1]);
    let exact = analysis.at_error_rate(0.01).unwrap();
    let truths = exact.influences(&Event::Move(best)).unwrap();
    let error = exact.probability(&Event::Move(best)).unwrap().error().estimate();
    assert_eq!(error.low, error.high);

    let mut safety =
        Safety::of_move(&mut game, &Threats, 2, *top.move_to(best).unwrap()).quiescence(0);
    assert!(safety.probability(0.01).unwrap().error().estimate().agrees_with(error.value, 4.0));
    let ranked = safety.influences(0.01, 3).unwrap();
    assert_eq!(ranked.len(), 3);
    for (line, influence) in ranked {
        let leaf = top
            .tree()
            .leaves()
            .find(|&leaf| top.line_to(leaf).into_iter().eq(&line.moves))
            .unwrap();
        assert!(influence.estimate().agrees_with(truths.of(leaf).unwrap().as_f64(), 4.0), "{line}");
    }
}

/// Searches, attacks the move, and searches again with the estimates changed.
fn assert_overturned<G: Game>(
    mut game: G,
    evaluator: impl Evaluator<G, Value = Score>,
    depth: u32,
    quiescence: u32,
) -> usize {
    let search = |game: &mut G, changes: &[(Option<u64>, Score)]| {
        let estimate = |game: &G| {
            changes
                .iter()
                .find(|change| change.0 == game.key())
                .map_or_else(|| evaluator.evaluate(game), |change| change.1)
        };
        let engine = Engine::new(estimate.within(evaluator.bounds())).quiescence(quiescence);
        engine.limits(Limits::new().depth(depth)).search(game).unwrap()
    };
    let found = search(&mut game, &[]);
    let Some(mv) = found.best_move() else { return 0 };
    let mut safety =
        Safety::of_move(&mut game, &evaluator, depth, mv.clone()).quiescence(quiescence);
    assert!(safety.value().unwrap().is_within_rounding(&found.value));
    let attack = safety.assess().unwrap().attack;
    let changes: Vec<_> = attack.iter().map(|change| (change.line.key, change.value)).collect();
    assert_eq!(search(&mut game, &changes).best_move() == Some(mv), attack.is_empty());
    attack.len()
}

#[test]
fn an_attack_makes_the_engine_play_another_move() {
    let mut changes = 0;
    for (seed, quiescence) in (0..12).zip([0, 12].into_iter().cycle()) {
        changes += assert_overturned(
            after_random_moves(ConnectFour::new(), 6, seed),
            Threats,
            6,
            quiescence,
        );
        changes +=
            assert_overturned(after_random_moves(Kalah::new(), 8, seed), StoreLead, 5, quiescence);
        changes +=
            assert_overturned(after_random_moves(Pig::new(), 20, seed), PointLead, 5, quiescence);
    }
    assert!(changes > 36, "{changes}");
}

/// Max and Min move a token between two squares, or leave them for a square with an estimate.
struct Shuttle(Vec<u8>);

impl Game for Shuttle {
    type Move = u8;

    fn turn(&self) -> Turn {
        if self.0.len() % 2 == 1 { Turn::Max } else { Turn::Min }
    }
    fn moves(&self) -> impl Iterator<Item = u8> + use<> {
        let here = self.0[self.0.len() - 1];
        if here < 2 { vec![1 - here, here + 2] } else { vec![here + 2] }.into_iter()
    }
    fn play(&mut self, square: &u8) {
        self.0.push(*square);
    }
    fn undo(&mut self, _: &u8) {
        self.0.pop();
    }
    fn key(&self) -> Option<u64> {
        self.0.last().map(|&square| square.into())
    }
}

#[test]
fn a_position_that_comes_back_is_a_draw_as_in_the_engine() {
    // Whoever leaves first is worse off, so both would rather repeat.
    let estimate =
        |game: &Shuttle| Score::new(if game.key().unwrap_or(0).is_multiple_of(2) { -5 } else { 5 });
    let game = &mut Shuttle(vec![0]);
    let mut safety = Safety::of_move(game, &estimate, 4, 1);
    assert_eq!((safety.value(), safety.assess().unwrap().attack.len()), (Ok(Score::ZERO), 1));
}

#[test]
fn bad_questions_are_refused_and_leave_the_position_alone() {
    let mut game: ConnectFour = "444444".parse().unwrap();
    let before = game;
    let mut refusal = |depth, mv, margin, rate| {
        Safety::of_move(&mut game, &Threats, depth, mv)
            .margin(margin)
            .probability(rate)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(2, 4, 0.0, 0.1).contains("legal"));
    assert!(refusal(0, 3, 0.0, 0.1).contains("the depth is 0"));
    assert!(refusal(5_000, 3, 0.0, 0.1).contains("plies"));
    assert!(refusal(2, 3, f64::NAN, 0.1).contains("the margin is NaN"));
    assert!(refusal(2, 3, 0.0, 1.5).contains("the error rate is 1.5"));

    let mut cramped = Safety::of_value(&mut game, &Threats, 12).work_limit(100);
    assert!(matches!(cramped.survives(1), Err(AnalysisError::TooLarge { .. })));
    assert_eq!(cramped.assess().unwrap().kappa.to_string(), "0..inf");
    assert_eq!(game, before);

    let unbounded = |game: &Pig| PointLead.evaluate(game);
    let refusal = Safety::of_value(&mut Pig::new(), &unbounded, 4).assess();
    assert!(matches!(refusal, Err(AnalysisError::NeedsBounds(_))));
}
