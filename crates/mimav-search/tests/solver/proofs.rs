//! The checker, and proofs as text.

use mimav_games::qubic::Qubic;
use mimav_games::tic_tac_toe::TicTacToe;
use mimav_search::solver::{Flaw, Goal, Proof, ProofError, Prover};
use mimav_tree::{Game, GameError, Outcome, SeededRng, Side, Turn, text};

use crate::games::{SIDES, after, outcome_of};
use crate::support::{Graph, Node, cyclic};

fn written<G: Game>(game: &mut G, goal: Goal) -> Option<String> {
    Some(Prover::new().prove(game, goal).unwrap().proof()?.write(game).unwrap())
}

fn accept<G: Game>(game: &mut G, text: &str) -> Result<Goal, ProofError> {
    let proof = Proof::read(game, text)?;
    proof.check(game).map(|()| proof.goal())
}

fn flaw<G: Game>(game: &mut G, text: &str) -> (String, Flaw) {
    match accept(game, text) {
        Err(ProofError::Flawed { line, flaw, .. }) => (line.join(" "), flaw),
        other => panic!("{other:?}"),
    }
}

/// After 5 2, X threatens at 9, and then twice.
const FORK: &str = "mimav-proof 1\nMax wins\n0 1 9 7\n";

#[test]
fn the_format_is_fixed_and_forgiving() {
    let game = &mut after(TicTacToe::new(), "5 2");
    assert_eq!(accept(game, FORK), Ok(Goal::Win(Side::Max)));
    let proof = Proof::read(game, FORK).unwrap();
    assert_eq!(proof.write(game).unwrap(), FORK);
    assert!(proof.first_line().eq(&[1, 9, 7]));

    let untidy = "\u{feff}# a fork\r\nMIMAV-PROOF\t1 \r\n\r\n max  WINS\r\n0\t1 9\r2 7";
    let utf16: Vec<_> = untidy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Proof::read(game, &text::decode(&utf16).unwrap()), Ok(proof.clone()));
    assert_eq!(Proof::read(game, untidy), Ok(proof));
}

#[test]
fn a_proof_survives_writing_and_reading() {
    let game = &mut after(Qubic::new(), "111 112 222 123");
    let attempt = Prover::new().prove(game, Goal::Win(Side::Max)).unwrap();
    let text = attempt.proof().unwrap().write(game).unwrap();
    assert!(text.contains('*'));
    assert_eq!(Proof::read(game, &text).ok().as_ref(), attempt.proof());
    assert!(attempt.proof().unwrap().check(&mut Qubic::new()).is_err());
    assert!(accept(game, &text.replace('*', "")).is_err());
}

#[test]
fn unreadable_text_is_refused_by_line() {
    for (text, message) in [
        ("", "line 1: expected `mimav-proof 1`"),
        ("mimav-proof 2", "line 1: format version `2`"),
        ("mimav-proof 1\nX wins", "line 2: expected a goal"),
        ("mimav-proof 1\nMax wins\n0 1\n\n2 3", "line 5: expected a number from 0 to 1"),
        ("mimav-proof 1\nMax wins\n99999999999999999999 1", "line 3: expected a number"),
        ("mimav-proof 1\nMax wins\n0;1;2", "line 3: expected a number and moves"),
        ("mimav-proof 1\nMax wins\n0 1 1", "line 3: `1` is not a legal move"),
    ] {
        let error = Proof::read(&mut TicTacToe::new(), text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn each_flaw_is_named_with_its_place() {
    let game = &mut after(TicTacToe::new(), "5 2");
    for (rows, line, expected) in [
        ("", "", Flaw::MissingMove),
        ("0 1", "1", Flaw::MissingReply("9".to_owned())),
        ("0 1 9", "1 9", Flaw::MissingMove),
        ("0 1 9 3 7 4 8", "1 9 3 7 4 8", Flaw::WrongOutcome(Outcome::Win(Side::Min))),
    ] {
        let text = format!("mimav-proof 1\nMax wins\n{rows}");
        assert_eq!(flaw(game, &text), (line.to_owned(), expected));
        assert_eq!(*game, after(TicTacToe::new(), "5 2"));
    }
    let proof = Proof::read(game, FORK).unwrap();
    let elsewhere = &mut after(TicTacToe::new(), "5 1");
    assert!(matches!(proof.check(elsewhere), Err(ProofError::Flawed { flaw: Flaw::Rules(_), .. })));
    assert!(proof.write(elsewhere).is_err());
}

#[test]
fn going_round_in_circles_holds_a_draw_but_wins_nothing() {
    let game = &mut Graph::new(vec![Node::inner(Turn::Max, &[1]), Node::inner(Turn::Min, &[0])]);
    assert!(accept(game, "mimav-proof 1\nMax does not lose\n0 0 0").is_ok());
    assert_eq!(flaw(game, "mimav-proof 1\nMax wins\n0* 0\n1* 0\n2* 0\n3* 0").1, Flaw::MissingMove);
    // A marked position does not vouch for itself.
    assert!(accept(game, "mimav-proof 1\nMax does not lose\n0* 0").is_err());
}

/// The text with a few of its bytes or lines changed, dropped or repeated.
fn mutated(text: &str, rng: &mut SeededRng) -> String {
    let mut rows: Vec<Vec<u8>> = text.lines().map(|row| row.as_bytes().to_vec()).collect();
    for _ in 0..rng.below(3) {
        let (row, other) = (rng.index(rows.len()), rng.index(rows.len()));
        let (at, byte) = (rng.index(rows[row].len()), *rng.choose(b"0011223 *#-\r\xff").unwrap());
        match rng.below(5) {
            0 => rows[row].truncate(at),
            1 => rows.swap(row, other),
            2 => rows.insert(other, rows[row].clone()),
            3 => rows[row].insert(at, byte),
            _ => rows[row].iter_mut().skip(at).take(1).for_each(|old| *old = byte),
        }
    }
    String::from_utf8_lossy(&rows.join(&b'\n')).into_owned()
}

#[test]
fn no_tampering_proves_a_false_goal() {
    let goals = SIDES.map(|side| [Goal::Win(side), Goal::AvoidLoss(side)]).concat();
    let (mut accepted, mut rejected) = (0, 0);
    for seed in 0..300 {
        let ((mut game, values), mut rng) = (cyclic(seed, 20), SeededRng::new(seed));
        let texts: Vec<_> =
            goals.iter().filter_map(|&goal| Some((goal, written(&mut game, goal)?))).collect();
        for _ in 0..100 {
            let (goal, text) = rng.choose(&texts).unwrap();
            let text = text.replace(&goal.to_string(), &rng.choose(&goals).unwrap().to_string());
            let outcome = outcome_of(values[0]);
            let verdict = accept(&mut game, &mutated(&text, &mut rng));
            match verdict {
                Ok(Goal::Win(side)) => assert_eq!(outcome, Outcome::Win(side)),
                Ok(Goal::AvoidLoss(side)) => assert_ne!(outcome, Outcome::Win(side.opponent())),
                _ => rejected += 1,
            }
            accepted += u32::from(verdict.is_ok());
            assert_eq!(game.index(), 0);
        }
    }
    assert!(accepted > 1_000 && rejected > 1_000);
}

#[test]
fn a_very_long_line_needs_no_stack() {
    let game = &mut Graph::new(vec![Node::inner(Turn::Max, &[0])]);
    let text = format!("mimav-proof 1\nMax does not lose\n0{}", " 0".repeat(200_000));
    assert!(accept(game, &text).is_ok());
}

#[test]
fn a_payoff_that_is_no_number_proves_nothing() {
    let game = &mut Graph::new(vec![Node::inner(Turn::Max, &[1]), Node::payoff(f64::NAN)]);
    let (line, cause) = flaw(game, "mimav-proof 1\nMax does not lose\n0 0");
    assert!(line == "0" && matches!(cause, Flaw::Rules(GameError::BadPayoff(_))));
    assert_eq!(flaw(game, "mimav-proof 1\nMax does not lose").1, Flaw::MissingMove);
}
