//! Othello against published counts and a plain grid.

use mimav_games::othello::{Mobility, Othello, PASS};
use mimav_tree::{Evaluator, Game, Outcome, Score, Side, Turn, check_game, perft};

use crate::{after, children, random_game};

/// The discs that `side` would turn from `square`, by walking in each direction.
fn turned(game: &Othello, side: Side, square: i32) -> u64 {
    let (own, other) = (game.discs(side), game.discs(side.opponent()));
    let along = |(dx, dy): (i32, i32)| {
        let steps = (1..).map(|n| (square % 8 + n * dx, square / 8 + n * dy));
        let on_board = steps.take_while(|(x, y)| (0..8).contains(x) && (0..8).contains(y));
        let ray: Vec<u64> = on_board.map(|(x, y)| 1 << (8 * y + x)).collect();
        let run = ray.iter().take_while(|&bit| bit & other != 0).count();
        if ray.get(run).is_some_and(|bit| bit & own != 0) { ray[..run].iter().sum() } else { 0 }
    };
    let directions = (0..9).filter(|&n| n != 4).map(|n| (n % 3 - 1, n / 3 - 1));
    if (own | other) >> square & 1 == 1 { 0 } else { directions.map(along).sum() }
}

#[test]
fn it_passes_the_conformance_kit() {
    check_game(&mut Othello::new(), 1).unwrap();
}

#[test]
fn perft_matches_the_known_counts() {
    let counts = [1, 4, 6, 8].map(|depth| perft(&mut Othello::new(), depth).unwrap());
    assert_eq!(counts, [4, 244, 8_200, 390_216]);
}

#[test]
fn random_games_agree_with_a_grid() {
    let mut passes = 0;
    for game in (0..30).flat_map(|seed| random_game(Othello::new(), seed)) {
        let legal = |side| (0..64).filter(|&at| turned(&game, side, at.into()) != 0).collect();
        let (mover, [max, min]) = (game.mover(), [Side::Max, Side::Min].map(|s| game.discs(s)));
        let (own, other): (Vec<u8>, Vec<u8>) = (legal(mover), legal(mover.opponent()));
        assert_eq!(game.obf().parse::<Othello>().unwrap().key(), game.key());
        if own.is_empty() && other.is_empty() {
            let lead = max.count_ones() as i32 - min.count_ones() as i32;
            let margin = lead + lead.signum() * (max | min).count_zeros() as i32;
            assert_eq!(game.turn(), Turn::Over(Outcome::Payoff(margin.into())));
        } else if own.is_empty() {
            assert!(game.moves().eq([PASS]));
            passes += 1;
        } else {
            assert!(game.moves().eq(own));
            for (square, child) in game.moves().zip(children(&game)) {
                let gained = turned(&game, mover, square.into()) | 1 << square;
                assert_eq!(child.discs(mover), game.discs(mover) | gained);
            }
        }
    }
    assert!(passes > 0);
}

#[test]
fn images_share_their_canonical_key_and_their_estimate() {
    for game in random_game(Othello::new(), 1) {
        let text = game.obf();
        for symmetry in 1..8 {
            let source = |at: usize| {
                let at = if symmetry & 4 == 0 { at } else { at % 8 * 8 + at / 8 };
                at ^ [0, 7, 56, 63][symmetry % 4]
            };
            let squares: String = (0..64).map(|at| &text[source(at)..=source(at)]).collect();
            let image: Othello = (squares + &text[64..]).parse().unwrap();
            assert_eq!(image.canonical_key(), game.canonical_key());
            assert_eq!(Mobility.evaluate(&image), Mobility.evaluate(&game));
        }
    }
}

#[test]
fn no_end_of_a_game_falls_outside_an_earlier_known_value() {
    for seed in 0..300 {
        let line: Vec<_> = random_game(Othello::new(), seed).collect();
        let (end, earlier) = line.split_last().unwrap();
        let Turn::Over(Outcome::Payoff(margin)) = end.turn() else { panic!("{end}") };
        let margin = Score::from_f64(margin).unwrap();
        assert!(earlier.iter().all(|game| game.known_value().contains(&margin)), "seed {seed}");
    }
}

#[test]
fn a_board_is_read_as_people_write_it() {
    let game = after(Othello::new(), "F5");
    let text = game.obf();
    let rows: Vec<_> = (0..8).map(|row| &text[8 * row..][..8]).collect();
    for written in [
        format!("\u{feff}{text}; D6:+0;"),
        format!("{}\tw", text[..64].replace('-', ".").replace('X', "*")),
        text.replace(' ', "").to_lowercase(),
        format!("{}\nO", rows.join("\n")),
    ] {
        assert_eq!(written.parse::<Othello>().unwrap().key(), game.key(), "{written}");
    }
    for (written, cause) in [
        (text[1..].to_owned(), "63 squares"),
        (format!("-{text}"), "65 squares"),
        (text[..64].to_owned(), "the side to move"),
        (text.replacen('-', "é", 1), "square a1: `é`"),
    ] {
        let message = written.parse::<Othello>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(game.to_string().contains("\n5 . . . X X X . .\n"));
}
