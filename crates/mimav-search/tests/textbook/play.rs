//! Playing one game.

use std::cell::Cell;
use std::time::Duration;

use mimav_games::chess::{Chess, Material};
use mimav_games::connect_four::{ConnectFour, Threats};
use mimav_games::pig::{Pig, PointLead};
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_search::conspiracy::{ConspiracySearch, Target};
use mimav_search::engine::Engine;
use mimav_search::guided::Guided;
use mimav_search::mcts::Mcts;
use mimav_search::textbook::{AlphaBeta, OrderedAlphaBeta, Scout, Searcher, Star1};
use mimav_search::{Clock, Limits, OnClock, Player, RandomPlayer, SearchError, play_game};
use mimav_tree::{Constant, Evaluator, Game, Outcome, Score, Side, Turn};

use crate::support::{Graph, Node};

fn random() -> RandomPlayer {
    RandomPlayer::new(0)
}

#[test]
fn perfect_players_draw_tic_tac_toe() {
    let perfect = Searcher::new(AlphaBeta, Constant(Score::ZERO));
    let record = play_game(&mut TicTacToe::new(), &mut perfect.clone(), &mut { perfect }, 99, 0);
    assert_eq!(
        record.map(|record| (record.moves.len(), record.outcome)),
        Ok((9, Some(Outcome::Draw)))
    );
}

#[test]
fn a_seed_repeats_a_game_with_dice_and_the_record_replays() {
    let (max, min) = (&mut Searcher::new(Star1, PointLead).depth(2), &mut random());
    let mut play = |seed| {
        let mut game = Pig::new();
        (play_game(&mut game, max, min, u32::MAX, seed).unwrap(), game)
    };
    let (record, end) = play(1);
    assert_eq!(play(1).0, record);
    assert_ne!(play(2).0, record);
    let mut replay = Pig::new();
    record.moves.iter().for_each(|mv| replay.try_play(mv).unwrap());
    assert_eq!((replay.turn().outcome(), &replay), (record.outcome, &end));
    assert!(record.outcome.is_some());
}

#[test]
fn an_endless_game_stops_at_the_ply_limit_and_random_moves_are_even() {
    let game = &mut Graph::new(vec![Node::inner(Turn::Max, &[0, 0, 0])]);
    let record = play_game(game, &mut random(), &mut random(), 3_000, 1).unwrap();
    assert_eq!((record.moves.len(), record.outcome), (3_000, None));
    for mv in 0..3 {
        assert!((900..1_100).contains(&record.moves.iter().filter(|&&m| m == mv).count()));
    }
}

struct AlwaysTheCentre;

impl Player<TicTacToe> for AlwaysTheCentre {
    fn choose(&mut self, _game: &mut TicTacToe) -> Result<u8, SearchError> {
        Ok(5)
    }
}

#[test]
fn a_failure_names_the_side_and_keeps_the_moves() {
    let game = &mut TicTacToe::new();
    let error = play_game(game, &mut AlwaysTheCentre, &mut AlwaysTheCentre, 9, 0).unwrap_err();
    assert_eq!((error.side, &error.moves), (Some(Side::Min), &vec![5]));
    assert_eq!(error.to_string(), "Min failed at ply 2: `5` is not a legal move here");

    let game = &mut Graph::new(vec![Node::inner(Turn::Max, &[1]), Node::inner(Turn::Chance, &[])]);
    let error = play_game(game, &mut random(), &mut random(), 9, 0).unwrap_err();
    assert_eq!((error.side, error.moves), (None, vec![0]));
}

#[test]
fn no_player_moves_for_chance_or_after_the_end() {
    let blind = Constant(Score::ZERO);
    let players: [&mut dyn Player<Graph>; 4] = [
        &mut random(),
        &mut Searcher::new(AlphaBeta, blind),
        &mut ConspiracySearch::new(blind, Target::Decision),
        &mut Mcts::new(),
    ];
    for player in players {
        for root in [Node::inner(Turn::Chance, &[1]), Node::payoff(0.0)] {
            let game = &mut Graph::new(vec![root, Node::payoff(0.0)]);
            assert_eq!(player.choose(game), Err(SearchError::NobodyToMove));
        }
    }
}

/// Each kind of searcher, with an evaluator that counts its calls.
fn counting_players(calls: &Cell<u64>, limits: Limits) -> [Box<dyn Player<ConnectFour> + '_>; 6] {
    let counted = |game: &ConnectFour| {
        calls.set(calls.get() + 1);
        Threats.evaluate(game)
    };
    [
        Box::new(Engine::new(counted).limits(limits.clone())),
        Box::new(Engine::new(counted).quiescence(0).limits(limits.clone())),
        Box::new(Guided::new(counted).limits(limits.clone())),
        Box::new(Mcts::new().evaluator(counted).limits(limits.clone())),
        Box::new(Searcher::new(OrderedAlphaBeta, counted).limits(limits.clone())),
        Box::new(ConspiracySearch::new(counted, Target::Decision).errors(99).limits(limits)),
    ]
}

#[test]
fn every_searcher_keeps_to_a_limit_on_evaluations() {
    let calls = Cell::new(0);
    for most in [0, 1, 5, 200] {
        for mut player in counting_players(&calls, Limits::new().evaluations(most)) {
            player.choose(&mut ConnectFour::new()).unwrap();
            assert_eq!(calls.take(), most, "{}", player.parameters());
        }
    }
}

#[test]
fn a_test_against_a_threshold_keeps_to_a_limit_on_evaluations() {
    let calls = Cell::new(0_u32);
    let counted = |_: &ConnectFour| f64::from(calls.replace(calls.get() + 1));
    for most in [0, 3] {
        let scout = Searcher::new(Scout, counted).limits(Limits::new().evaluations(most.into()));
        scout.test(&mut ConnectFour::new(), &100.0).unwrap();
        assert_eq!(calls.take(), most);
    }
}

#[test]
fn a_clock_lasts_the_game_and_is_charged_what_was_spent() {
    let calls = Cell::new(0);
    for (left, increment, period) in [(0, 0, 0), (7, 0, 0), (2_000, 0, 0), (0, 40, 0), (300, 5, 3)]
    {
        for player in counting_players(&calls, Limits::new()) {
            let clock = Clock::evaluations(left, increment).moves_to_go(period);
            let (mut player, other) = (OnClock::new(player, clock), &mut RandomPlayer::new(0));
            let record = play_game(&mut ConnectFour::new(), &mut player, other, 42, left).unwrap();
            let moves = record.moves.len().div_ceil(2) as u64;
            let granted =
                left * (1 + moves.checked_div(period.into()).unwrap_or(0)) + increment * moves;
            assert_eq!(player.clock().left().evaluations, Some(granted - calls.get()));
            assert!(calls.take() >= granted / 10, "{}", player.parameters());
        }
    }
}

#[test]
fn a_forced_move_and_a_proved_win_cost_the_engine_next_to_nothing() {
    let cost = |moves: &str| {
        let game = &mut moves.parse::<ConnectFour>().unwrap();
        Engine::new(Threats).choose_on_clock(game, &Clock::evaluations(1_000_000, 0)).unwrap()
    };
    assert_eq!(cost("41414"), (4, 0));
    assert!(matches!(cost("4455"), (3 | 6, ..20)));
}

#[test]
fn a_player_who_oversteps_the_clock_fails() {
    let clock = Clock::time(Duration::ZERO, Duration::ZERO);
    let slow = Engine::new(|_: &ConnectFour| Score::ZERO);
    assert_eq!(
        OnClock::new(slow, clock).choose(&mut ConnectFour::new()),
        Err(SearchError::OutOfTime)
    );
}

#[test]
fn a_result_is_exact_only_if_it_owes_nothing_to_an_estimate() {
    for (depth, is_exact) in [(3, false), (9, true)] {
        let (game, limits) = (&mut TicTacToe::new(), Limits::new().depth(depth));
        ["1", "5", "9"].into_iter().for_each(|cell| game.play(&game.parse_move(cell).unwrap()));
        let blind = Constant(Score::ZERO);
        let plain = Searcher::new(AlphaBeta, blind).limits(limits.clone()).search(game).unwrap();
        let sampled = Mcts::new().limits(limits).search(game).unwrap();
        assert_eq!([plain.is_exact, sampled.is_exact], [is_exact; 2]);
    }
    let mut engine = Engine::new(Threats).limits(Limits::new().depth(4));
    let mut is_exact = |moves: &str| engine.search(&mut moves.parse().unwrap()).unwrap().is_exact;
    assert_eq!([is_exact("44"), is_exact("4455")], [false, true]);
}

#[test]
fn a_clock_saves_on_the_opening_unless_every_choice_counts() {
    fn share<G: Game>(mut game: G, moves_made: u32) -> u64 {
        let clock = Clock::evaluations(100_000, 0).moves_made(moves_made);
        clock.share(&mut game).evaluations.unwrap()
    }
    assert!(3 * share(ConnectFour::new(), 0) < share(ConnectFour::new(), 10));
    assert_eq!(share(Pig::new(), 0), share(Pig::new(), 10));
    let [first, later] = [0, 10].map(|made| share(mimav_games::othello::Othello::new(), made));
    // Each side has about thirty moves, and the last need as much as the first.
    assert!(first == later && (100_000 / 35..100_000 / 25).contains(&first), "{first}");
}

#[test]
fn a_player_counts_on_from_the_moves_that_its_clock_was_told() {
    let clock = Clock::evaluations(100, 0);
    assert_eq!(OnClock::new(random(), clock).clock(), clock.moves_made(0));
    assert_eq!(OnClock::new(random(), clock.moves_made(9)).clock(), clock.moves_made(9));
}

#[test]
fn on_a_clock_guided_search_spends_by_its_doubt() {
    let clock = Clock::evaluations(4_000, 0).moves_made(5);
    let (mut sure, mut unsure) = (Vec::new(), Vec::new());
    for seed in 0..60 {
        let (mut game, other) = (ConnectFour::new(), &mut random());
        let opening = play_game(&mut game.clone(), &mut random(), other, 10, seed).unwrap();
        opening.moves.iter().for_each(|mv| game.play(mv));
        if opening.outcome.is_some() {
            continue;
        }
        let share = clock.share(&mut game).evaluations.unwrap();
        let (_, spent) = Guided::new(Threats).choose_on_clock(&mut game, &clock).unwrap();
        let mut again = Guided::new(Threats).limits(Limits::new().evaluations(spent + 1));
        match again.search(&mut game).unwrap().confidence {
            1.0 => {}
            0.9.. => sure.push(spent as f64 / share as f64),
            ..0.8 => unsure.push(spent as f64 / share as f64),
            _ => {}
        }
    }
    assert!(!sure.is_empty() && sure.iter().all(|&part| part < 1.0), "{sure:?}");
    assert!(!unsure.is_empty() && unsure.iter().all(|&part| part > 1.5), "{unsure:?}");
}

#[test]
fn on_a_clock_the_engine_stops_sooner_where_no_rival_is_close() {
    // One clock says little, since the depths end where they happen to.
    let mean_part = |fen: &str| {
        let game = &mut fen.parse::<Chess>().unwrap();
        let parts = (1..=20).map(|size| {
            let clock = Clock::evaluations(20_000 * size, 0);
            let (_, spent) = Engine::new(Material).choose_on_clock(game, &clock).unwrap();
            spent as f64 / clock.share(game).evaluations.unwrap() as f64
        });
        parts.sum::<f64>() / 20.0
    };
    // The king takes the queen, or is mated at once.
    let free_queen = mean_part("6k1/pppp1ppp/8/8/8/8/PPPP1qPP/RNB3K1 w - - 0 1");
    let level = mean_part("r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3");
    assert!(free_queen < 0.7 * level, "{free_queen} and {level}");
}

#[test]
fn a_clock_of_time_keeps_a_reserve() {
    let most = |millis| {
        let clock = Clock::time(Duration::from_millis(millis), Duration::ZERO).moves_to_go(1);
        clock.allot(&mut Pig::new()).times(100.0).time.unwrap().as_secs_f64() * 1e3 / millis as f64
    };
    assert!(most(10_000) > 0.69 && most(30) < 0.36 && most(3) < 0.07);
}

#[test]
fn guided_search_drops_a_graph_that_it_has_no_time_to_take_over() {
    let mut search = Guided::new(PointLead).keep_graph(true);
    let mut known_moves = |limits: Limits| {
        let mut game = Pig::new();
        search.set_limits(Limits::new().evaluations(1_000));
        game.play(&game.moves().next().unwrap());
        game.play(&game.moves().last().unwrap());
        search.search(&mut game).unwrap();
        search.set_limits(limits.evaluations(0));
        search.search(&mut game).unwrap().rivals().len()
    };
    assert_eq!(known_moves(Limits::new().time(Duration::from_secs(3_600))), 1);
    assert_eq!(known_moves(Limits::new().time(Duration::from_micros(1))), 0);
}
