//! Chess: moves, endings, notation and material.

#![cfg(feature = "chess")]

use mimav_games::chess::{Chess, Material};
use mimav_tree::{Evaluator, Game, Outcome, Score, SeededRng, Side, Turn, check_game};

/// A well-known test position, full of castling, pins and captures en passant.
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const DRAW: Turn = Turn::Over(Outcome::Draw);

fn position(fen: &str) -> Chess {
    fen.parse().unwrap()
}

fn after(mut game: Chess, moves: &str) -> Chess {
    moves.split(' ').for_each(|text| game.play(&game.parse_move(text).unwrap()));
    game
}

fn perft(game: &mut Chess, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let moves = game.moves();
    let count = |mv| {
        game.play(&mv);
        let below = perft(game, depth - 1);
        game.undo(&mv);
        below
    };
    moves.map(count).sum()
}

#[test]
fn passes_the_conformance_kit() {
    check_game(&mut Chess::new(), 1).unwrap();
    check_game(&mut position(KIWIPETE), 2).unwrap();
}

#[test]
fn perft_matches_the_known_counts() {
    assert_eq!(perft(&mut Chess::new(), 4), 197_281);
    assert_eq!(perft(&mut position(KIWIPETE), 3), 97_862);
}

#[test]
fn castling_is_written_the_standard_way() {
    let game = position(KIWIPETE);
    for (text, written) in [("O-O", "e1g1"), ("0-0-0", "e1c1"), ("E1G1", "e1g1"), ("Nxf7!", "e5f7")]
    {
        assert_eq!(game.format_move(&game.parse_move(text).unwrap()), written);
    }
    assert!(!game.is_tactical(&game.parse_move("O-O").unwrap()));
    for text in ["e1e3", "Ke3", "", "é", "O-O-O-O"] {
        assert!(game.parse_move(text).is_err(), "{text}");
    }
}

#[test]
fn every_kind_of_ending_is_seen() {
    assert_eq!(after(Chess::new(), "f3 e5 g4 Qh4#").turn(), Turn::Over(Outcome::Win(Side::Min)));
    assert_eq!(position("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1").turn(), DRAW);

    let twice = after(Chess::new(), "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1");
    assert_eq!((twice.turn(), after(twice, "Ng8").turn()), (Turn::Min, DRAW));

    let late = position("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80");
    assert_eq!(after(late.clone(), "Ra2").turn(), DRAW);
    assert_eq!(after(late, "Ra8").turn(), Turn::Over(Outcome::Win(Side::Max)));

    for (pieces, turn) in [("8", DRAW), ("N7", DRAW), ("B1b5", DRAW), ("Bb6", Turn::Max)] {
        assert_eq!(position(&format!("7k/8/8/8/{pieces}/8/8/7K w - -")).turn(), turn, "{pieces}");
    }
}

#[test]
fn captures_are_tactical_and_change_the_material() {
    let game = after(Chess::new(), "e4 a6 e5 d5");
    let tactical: Vec<_> = game.moves().filter(|mv| game.is_tactical(mv)).collect();
    assert_eq!(format!("{tactical:?}"), "[e5d6, f1a6]");
    assert_eq!(Material.evaluate(&after(game.clone(), "exd6")), Score::new(1));
    assert_eq!(Material.evaluate(&after(game, "Bxa6 Rxa6")), Score::new(-2));
}

#[test]
fn a_fen_reads_back_and_may_be_untidy() {
    assert_eq!(position(KIWIPETE).fen(), KIWIPETE);
    let untidy = format!("\u{feff} {}\r\n", KIWIPETE.replace(" 0 1", "").replace(' ', "\t "));
    assert_eq!(position(&untidy), position(KIWIPETE));
    assert_eq!(Chess::new().to_string().lines().nth(7), Some("1 R N B Q K B N R"));
}

#[test]
fn a_bad_fen_is_refused_by_field() {
    for (fen, cause) in [
        ("", "this has 0"),
        ("8/8/8/8/8/8/8/8 w - -", "pieces"),
        ("k7/7K w - -", "pieces"),
        ("kK6/8/8/8/8/8/8/R7 w - -", "pieces"),
        ("k7/8/8/8/8/8/8/R6K w - -", "pieces"),
        ("k7/8/8/8/8/8/8/7K x - -", "side to move"),
        ("k7/8/8/8/8/8/8/7K w K -", "castling"),
        ("k7/8/8/8/8/8/8/3K3R w K -", "castling"),
        ("k7/8/8/8/8/8/8/7K w - e6", "en passant"),
        ("k7/8/8/8/8/8/8/7K w - - -1 1", "clock"),
    ] {
        let message = fen.parse::<Chess>().unwrap_err().to_string();
        assert!(message.contains(cause), "{fen}: {message}");
    }
}

#[test]
fn a_mutated_fen_is_refused_or_playable() {
    let symbols: Vec<char> = "KQRBNPkqrbnp0189/ -wae36é".chars().collect();
    let mut playable = 0;
    for seed in 0..3000 {
        let (mut rng, mut fen) = (SeededRng::new(seed), KIWIPETE.chars().collect::<Vec<_>>());
        for _ in 0..=rng.below(3) {
            let place = rng.index(fen.len());
            fen[place] = symbols[rng.index(symbols.len())];
        }
        if let Ok(mut game) = String::from_iter(fen).parse::<Chess>() {
            playable += u32::from(perft(&mut game, 2) > 0);
        }
    }
    assert!(playable > 100);
}

#[test]
fn a_proof_tells_histories_apart_but_not_orders_of_pawn_moves() {
    let key = |moves| after(Chess::new(), moves).canonical_key();
    assert_eq!(key("e3 e6 d3 d6"), key("d3 d6 e3 e6"));
    assert_ne!(key("e3 e6"), key("e3 e6 Nf3 Nf6 Ng1 Ng8"));
    assert_ne!(key("Nf3 Nf6 Ng1 Ng8"), key("Nc3 Nf6 Nb1 Ng8"));
}
