//! Chess: algebraic notation, FEN and EPD.

use mimav_games::chess::{Chess, Epd};
use mimav_tree::{Game, GameError, SeededRng, perft};

use crate::chess::{KIWIPETE, position};
use crate::{after, random_game};

/// The move that `text` names, as its squares.
fn read(game: &Chess, text: &str) -> Option<String> {
    game.parse_move(text).ok().map(|mv| game.format_move(&mv))
}

#[test]
fn the_usual_spellings_are_read() {
    let promoting = position("3r3k/4P3/8/8/8/8/8/K7 w - -");
    let passing = after(Chess::new(), "e4 a6 e5 d5");
    for (game, written, spellings) in [
        (&position(KIWIPETE), "e1g1", "O-O 0-0 o-o OO O-O+ E1G1 e1h1 e1-g1"),
        (&position(KIWIPETE), "e1c1", "O-O-O 0-0-0 e1a1"),
        (&position(KIWIPETE), "e5f7", "Nxf7! Nf7 nxf7 Nexf7 N5f7 Ne5xf7 Ne5-f7 N:f7 e5xf7 NXF7"),
        (&promoting, "e7e8q", "e8=Q e8=q e8Q e8q e8(Q) e8/Q e8=Q+ e7e8Q e7-e8=Q Pe8Q"),
        (&promoting, "e7d8b", "exd8=B ed8b e7d8b"),
        (&passing, "e5d6", "exd6 ed6 exd6e.p. exd6ep exd6+e.p."),
    ] {
        for text in spellings.split(' ') {
            assert_eq!(read(game, text).as_deref(), Some(written), "{text}");
        }
    }
    assert_eq!(read(&passing, " exd6 e.p. ").as_deref(), Some("e5d6"));
    assert_eq!([read(&promoting, "e8"), read(&promoting, "e8=K")], [None, None]);
}

#[test]
fn a_capital_b_is_a_bishop_and_a_small_one_a_file() {
    let game = position("6k1/8/8/4B3/8/8/8/KN2B3 w - - 0 1");
    for (text, written) in [("B1c3", "e1c3"), ("B5c3", "e5c3"), ("b1c3", "b1c3"), ("B1C3", "b1c3")]
    {
        assert_eq!(read(&game, text).as_deref(), Some(written), "{text}");
    }
    assert_eq!([read(&game, "B1a3"), read(&game, "bc3")], [None, None]);
    let error = game.parse_move("Bc3").unwrap_err();
    assert_eq!(error.to_string(), "`Bc3` could be any of the moves e1c3, e5c3");
}

#[test]
fn text_that_names_no_legal_move_is_refused() {
    let capture = after(Chess::new(), "e4 d5");
    for (game, texts) in [
        (&position(KIWIPETE), "Kh1 Kxh1 Kg1 Ka1 Ke1g1 e1xh1 Rh1 e1e3 Ke3 Nxd3  é Bé O-O-O-O 2a3"),
        (&capture, "d5 xd5 Pd5 exe5 dxd5 e5=Q Nf3Nf3"),
    ] {
        for text in texts.split(' ') {
            let refusal = GameError::IllegalMove { text: text.to_owned() };
            assert_eq!(game.parse_move(text), Err(refusal));
        }
    }
}

/// The letter of the piece on a square such as `e4`, from the drawn board.
fn letter_on(board: &str, square: &str) -> char {
    let [file, rank] = *square.as_bytes() else { panic!("{square} is no square") };
    let row = board.lines().nth(usize::from(b'8' - rank)).unwrap();
    row.as_bytes()[2 + 2 * usize::from(file - b'a')].to_ascii_uppercase().into()
}

#[test]
fn a_move_is_read_exactly_when_no_other_fits_its_text() {
    for game in (0..6).flat_map(|seed| random_game(position(KIWIPETE), seed).step_by(9)) {
        if game.turn().outcome().is_some() {
            continue;
        }
        let (board, mut named) = (game.to_string(), Vec::new());
        for squares in game.moves().map(|mv| mv.to_string()) {
            let (from, to, piece) =
                (&squares[..2], &squares[2..], letter_on(&board, &squares[..2]));
            let files_crossed = from.as_bytes()[0].abs_diff(to.as_bytes()[0]);
            let prefixes = match (piece, files_crossed) {
                ('K', 2) => Vec::new(),
                ('P', 0) => vec![String::new()],
                ('P', _) => vec![format!("{}x", &from[..1])],
                _ => ["", &from[..1], &from[1..], from].map(|at| format!("{piece}{at}")).into(),
            };
            named.extend(prefixes.into_iter().map(|prefix| (prefix + to, squares.clone())));
            // The other pieces' letters must never lead to this move.
            for other in "KQRBN".chars().filter(|&other| other != piece) {
                assert_ne!(
                    read(&game, &format!("{other}{}{to}", &from[1..])),
                    Some(squares.clone())
                );
            }
        }
        for (text, squares) in &named {
            let is_unique = named.iter().filter(|(other, _)| other == text).count() == 1;
            assert_eq!(read(&game, text).as_ref(), is_unique.then_some(squares), "{text}\n{game}");
        }
    }
}

#[test]
fn a_fen_reads_back_and_may_be_untidy() {
    assert_eq!(position(KIWIPETE).fen(), KIWIPETE);
    let untidy = KIWIPETE.replace(" 0 1", "").replace(" w ", " W ").replace(' ', "\t ");
    assert_eq!(position(&format!("\u{feff} {untidy}\r\n")), position(KIWIPETE));
    assert_eq!(Chess::new().to_string().lines().nth(7), Some("1 R N B Q K B N R"));
}

#[test]
fn an_epd_line_is_read_with_its_operations() {
    let start = "6k1/5ppp/8/8/8/8/8/R3K3 w Q -";
    let line = format!(r#"{start} BM Ra8#, O-O-O; am Kd1; id "a; \"b\""; noop; hmvc 7; fmvn 9"#);
    let epd: Epd = line.parse().unwrap();
    assert_eq!(format!("{:?} {:?}", epd.best_moves, epd.moves_to_avoid), "[a1a8, e1c1] [e1d1]");
    assert_eq!(epd.operations["id"], ["a; \"b\""]);
    assert!(epd.operations["noop"].is_empty());
    assert_eq!((epd.game.fen(), position(&line)), (format!("{start} 7 9"), epd.game));

    let file = format!("\u{feff}# mates\r\n\r\n{start} bm Ra8\r\n{start} 3 4 ;D1 16 ;D2 118\r\n");
    let [first, second] = &Epd::parse_lines(&file).unwrap()[..] else { panic!("not two") };
    assert_eq!((first.best_moves.len(), second.game.fen()), (1, format!("{start} 3 4")));
    assert_eq!(second.operations["d2"], ["118"]);
    let error = Epd::parse_lines(&format!("{file}{start} bm Rb8;")).unwrap_err().to_string();
    assert_eq!(error, "line 5: in the EPD operation `bm`, `Rb8` is not a legal move here");
}

#[test]
fn a_bad_line_is_refused_by_its_cause() {
    for (fen, cause) in [
        ("", "this has 0"),
        ("8/8/8/8/8/8/8/8 w - -", "pieces"),
        ("k7/7K w - -", "pieces"),
        ("kK6/8/8/8/8/8/8/R7 w - -", "not to move is in check"),
        ("k7/8/8/8/8/8/8/R6K w - -", "not to move is in check"),
        ("k7/8/8/8/8/8/8/7K x - -", "side to move"),
        ("k7/8/8/8/8/8/8/7K w K -", "castling"),
        ("k7/8/8/8/8/8/8/3K3R w K -", "castling"),
        ("k7/8/8/8/8/8/8/7K w - e6", "en passant"),
        ("k7/8/8/8/8/8/8/7K w - - -1 1", "clock"),
        ("k7/8/8/8/8/8/8/7K w - - hmvc x;", "clock"),
        ("k7/8/8/8/8/8/8/7K w - - 0 1 2", "`2` must begin with a letter"),
        ("k7/8/8/8/8/8/8/7K w - - 0 1 moves h1h2", "`moves` must end with a semicolon"),
        ("k7/8/8/8/8/8/8/7K w - - id \"a;", "open quote"),
        ("k7/8/8/8/8/8/8/7K w - - id a; id b;", "given twice"),
    ] {
        let message = fen.parse::<Chess>().unwrap_err().to_string();
        assert!(message.contains(cause), "{fen}: {message}");
    }
}

#[test]
fn a_mutated_line_is_refused_or_playable() {
    let symbols: Vec<char> = "KQRBNPkqrbnp0189/ -wae36é;\"\\".chars().collect();
    let mut playable = 0;
    for seed in 0..3000 {
        let mut line: Vec<char> = format!("{KIWIPETE} bm Bxa6; id \"a\";").chars().collect();
        let mut rng = SeededRng::new(seed);
        for _ in 0..=rng.below(3) {
            let index = rng.index(line.len());
            line[index] = symbols[rng.index(symbols.len())];
        }
        if let Ok(mut game) = String::from_iter(line).parse::<Chess>() {
            playable += u32::from(perft(&mut game, 2).unwrap() > 0);
        }
    }
    assert!(playable > 100);
}
