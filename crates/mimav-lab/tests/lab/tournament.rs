//! Pairings, records, forfeits and ratings.

use mimav_games::pig::Pig;
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_lab::{Ending, Positions, Schedule, Sprt, SprtDecision, Tournament};
use mimav_search::textbook::{AlphaBeta, Searcher};
use mimav_search::{Clock, Limits, Player, RandomPlayer, SearchError};
use mimav_tree::{Constant, Game, Outcome, Score, Side};

use crate::{assert_refused, openings, random_players};

type Move = <TicTacToe as Game>::Move;

fn careful() -> impl Player<TicTacToe> {
    Searcher::new(AlphaBeta, Constant(Score::ZERO)).limits(Limits::new().nodes(100))
}

#[test]
fn each_opening_is_played_from_both_sides_and_replays() {
    let openings = Positions::from_start(Pig::with_goal(15)).random_plies(3);
    let field = Tournament::new(&openings).player("a", || RandomPlayer::new(0));
    let result = field.player("b", || RandomPlayer::new(1)).trials(0..20).run().unwrap();
    assert_eq!(result.games().len(), 40);
    for pair in result.games().chunks(2) {
        assert_eq!([pair[0].max, pair[0].min, pair[1].max, pair[1].min], [0, 1, 1, 0]);
        // Equal players with the same opening and dice play the same game.
        assert_eq!(pair[0].moves, pair[1].moves);
        let end = pair[0].replay(&openings).unwrap();
        assert_eq!(end.turn().outcome().map(Ending::Finished).as_ref(), Some(&pair[0].ending));
    }
    assert_ne!(result.games()[0].moves, result.games()[2].moves);
    assert_eq!(result.pairs("a", "b"), Some([0, 0, 20, 0, 0]));
    let mut misreported = result.games()[0].clone();
    misreported.ending = Ending::Finished(Outcome::Draw);
    assert_refused(misreported.replay(&openings), "it is not");
    let cause = format!("after {} moves", result.games()[0].moves.split(' ').count());
    assert_refused(result.games()[0].replay(&Positions::from_start(Pig::new())), &cause);
}

#[test]
fn schedules_choose_the_pairings() {
    let paired = |schedule| {
        let result =
            random_players(&["a", "b", "c"]).schedule(schedule).trials(0..1).run().unwrap();
        [("a", "b"), ("c", "a"), ("b", "c")].map(|(one, other)| result.pairs(one, other).is_some())
    };
    assert_eq!(paired(Schedule::RoundRobin), [true; 3]);
    assert_eq!(paired(Schedule::Ladder), [true, false, true]);
    assert_eq!(paired(Schedule::Gauntlet), [true, true, false]);
}

#[test]
fn the_cross_table_adds_up_the_games() {
    let field = random_players(&["a"]).player("b", careful);
    let field = field.player("c", || Offender(|_, _| Err(SearchError::NobodyToMove)));
    let result = field.trials(0..5).run().unwrap();
    let mut points = [[0.0; 3]; 3];
    for game in result.games() {
        let share = game.ending.winner().map_or(0.5, |side| f64::from(side == Side::Max));
        points[game.max][game.min] += share;
        points[game.min][game.max] += 1.0 - share;
    }
    for (player, row) in result.table().to_csv().lines().skip(1).enumerate() {
        let cells = row.split(',').skip(1).take(6).map(|cell| cell.parse().unwrap_or(0.0));
        let totals = [points[player].iter().sum(), 20.0, if player == 2 { 10.0 } else { 0.0 }];
        assert_eq!(cells.collect::<Vec<f64>>(), [points[player], totals].concat());
    }
    let winner = |points| Ending::Finished(Outcome::Payoff(points)).winner();
    assert_eq!([0.5, 0.0, -0.5].map(winner), [Some(Side::Max), None, Some(Side::Min)]);
}

#[test]
fn a_long_game_is_drawn() {
    let result = random_players(&["a", "b"]).max_plies(2).trials(0..3).run().unwrap();
    assert!(result.games().iter().all(|game| game.ending == Ending::TooLong));
    assert_eq!(result.games()[0].moves.split(' ').count(), 3);
}

/// Commits its offence when it plays Min.
struct Offender(fn(&mut TicTacToe, Move) -> Result<Move, SearchError>);

impl Player<TicTacToe> for Offender {
    fn choose(&mut self, game: &mut TicTacToe) -> Result<Move, SearchError> {
        let first = game.moves().next().unwrap();
        if game.turn().side() == Some(Side::Min) { self.0(game, first) } else { Ok(first) }
    }
}

#[test]
fn an_offender_forfeits_that_game_and_the_rest_is_kept() {
    let taken: fn(&mut TicTacToe, Move) -> _ = |game, _| {
        Ok(TicTacToe::new().moves().find(|mv| game.moves().all(|free| free != *mv)).unwrap())
    };
    let tamper: fn(&mut TicTacToe, Move) -> _ = |game, mv| {
        game.play(&mv);
        Ok(game.moves().next().unwrap())
    };
    for (offence, cause) in [
        (taken, "not a legal move"),
        (tamper, "left the position changed"),
        (|_, _| panic!("boom"), "it panicked: boom"),
        (|_, _| Err(SearchError::NobodyToMove), "no player"),
    ] {
        let field = random_players(&["fair"]).player("foul", move || Offender(offence));
        let result = field.trials(0..4).run().unwrap();
        assert_eq!((result.games().len(), result.forfeits().count()), (8, 4));
        for game in result.forfeits() {
            assert_eq!((game.min, game.ending.winner()), (1, Some(Side::Max)));
            assert!(game.ending.to_string().contains(cause), "{}", game.ending);
            game.replay(&openings()).unwrap();
        }
    }
    let unborn =
        random_players(&["fair"]).player("foul", || -> RandomPlayer { panic!("no model") });
    let result = unborn.trials(0..4).run().unwrap();
    assert_eq!(result.pairs("foul", "fair"), Some([4, 0, 0, 0, 0]));
    assert!(
        result.ratings().is_adjusted("foul")
            && result.ratings().rating("foul").unwrap().low.is_finite()
    );
}

#[test]
fn rating_intervals_hold_the_truth_95_times_in_100() {
    let field = random_players(&["random"]).player("first", || Offender(|_, mv| Ok(mv)));
    let lead = |seed, trials| {
        let result = field.clone().seed(seed).trials(0..trials).run().unwrap();
        result.ratings().difference("first", "random").unwrap()
    };
    let truth = lead(999, 20_000).value;
    let held = (0..400).filter(|&seed| lead(seed, 50).contains(truth)).count();
    assert!((368..=394).contains(&held), "{held} of 400");
}

#[test]
fn a_sequential_match_stops_at_its_decision_on_any_number_of_threads() {
    let sprt = Sprt::new(0.0, 50.0).unwrap();
    let field =
        Tournament::new(&openings()).player("new", careful).player("old", || RandomPlayer::new(0));
    let run = |threads| field.clone().sprt(sprt).trials(0..100_000).threads(threads).run().unwrap();
    let result = run(1);
    assert_eq!(result.decision(sprt, "new", "old"), Some(SprtDecision::Accepted));
    assert_eq!(result.decision(sprt, "old", "new"), Some(SprtDecision::Rejected));
    assert_eq!(run(3), result);
    let one_short = field.trials(0..result.trials().count() - 1).run().unwrap();
    assert_eq!(one_short.decision(sprt, "new", "old"), Some(SprtDecision::Undecided));
}

#[test]
fn a_bad_field_is_refused() {
    assert_refused(random_players(&["a"]).run(), "at least 2");
    assert_refused(random_players(&["a", "a"]).run(), "\"a\" twice");
    assert_refused(random_players(&["a", "b"]).trials(0..1 << 30).run(), "10 million");
    let sprt = Sprt::new(0.0, 5.0).unwrap();
    assert_refused(random_players(&["a", "b", "c"]).sprt(sprt).run(), "sequential");
}

/// Reports this many evaluations for each move, whatever the clock says.
struct Spender(u64);

impl Player<TicTacToe> for Spender {
    fn choose(&mut self, game: &mut TicTacToe) -> Result<Move, SearchError> {
        game.moves().next().ok_or(SearchError::NobodyToMove)
    }

    fn choose_on_clock(
        &mut self,
        game: &mut TicTacToe,
        _: &Clock,
    ) -> Result<(Move, u64), SearchError> {
        Ok((self.choose(game)?, self.0))
    }
}

#[test]
fn a_player_who_oversteps_the_clock_forfeits() {
    let field = Tournament::new(&Positions::from_start(TicTacToe::new())).trials(0..2);
    let field = field.player("thrifty", || Spender(2)).player("lavish", || Spender(6));
    let result = field.clone().clock(Clock::evaluations(10, 0)).run().unwrap();
    for game in result.games() {
        assert_eq!(game.ending.winner(), Some(if game.max == 0 { Side::Max } else { Side::Min }));
        assert!(game.ending.to_string().contains("on the clock"), "{}", game.ending);
    }
    assert_eq!(field.clock(Clock::evaluations(10, 6)).run().unwrap().forfeits().count(), 0);
}
