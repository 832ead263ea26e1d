//! The generic solver against `connect-four-ai` with no opening book.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use mimav::games::connect_four::ConnectFour;
use mimav::search::solver::Solver;
use mimav::tree::{Game, SeededRng, text};
use mimav_benches::{Target, report_ratio, timed};

/// Pascal Pons's test sets: how many positions are taken, and whether the peer is timed on them.
const SETS: [(&str, usize, bool); 6] = [
    ("L3_R1", 1000, false),
    ("L2_R1", 1000, false),
    ("L2_R2", 1000, true),
    ("L1_R1", 1000, true),
    ("L1_R2", 50, true),
    ("L1_R3", 5, false),
];

/// A position's moves, and its score if that is published.
type Case = (String, Option<i32>);

pub(crate) fn compare_sets(data: Option<&Path>) -> Result<()> {
    let Some(folder) = data else {
        return compare("300 random positions", &random_cases(300), true);
    };
    SETS.into_iter().try_for_each(|(set, count, with_peer)| {
        let cases = read_cases(&folder.join("connect4").join(format!("Test_{set}")), count)?;
        compare(&format!("{} of {set}", cases.len()), &cases, with_peer)
    })
}

pub(crate) fn solve_empty_board() -> Result<()> {
    compare("the empty board", &[(String::new(), Some(1))], false)
}

fn read_cases(path: &Path, count: usize) -> Result<Vec<Case>> {
    let bytes = std::fs::read(path).with_context(|| format!("reading {}", path.display()))?;
    let text = text::decode(&bytes)?;
    let rows = text.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
    rows.take(count).map(|(moves, score)| Ok((moves.into(), Some(score.trim().parse()?)))).collect()
}

/// Positions of 14 to 19 stones, in which nobody is about to win.
fn random_cases(count: usize) -> Vec<Case> {
    let draw = |seed| {
        let (mut game, mut rng) = (ConnectFour::new(), SeededRng::new(seed));
        let mut moves = String::new();
        for _ in 0..14 + seed % 6 {
            let column = *rng.choose(&game.sensible_moves().collect::<Vec<_>>())?;
            moves += &column.to_string();
            game.play(&column);
            game.turn().side()?;
        }
        game.sensible_moves().nth(1).map(|_| (moves, None))
    };
    (0..).filter_map(draw).take(count).collect()
}

/// Each solver starts every position with an empty table.
fn compare(what: &str, cases: &[Case], with_peer: bool) -> Result<()> {
    let (mut ours, mut peer) = (Solver::new(), connect_four_ai::Solver::empty());
    let (mut our_seconds, mut peer_seconds) = (0.0, 0.0);
    for (moves, published) in cases {
        let mut game: ConnectFour = moves.parse()?;
        let (value, seconds) = timed(|| ours.value(&mut game));
        our_seconds += seconds;
        let value = value?.context("unsolved")?;
        let sign = if value.winner() == game.turn().side() { 1 } else { -1 };
        let spare = |plies: u32| 22 - (game.stones() + plies).div_ceil(2) as i32;
        let score = sign * value.plies_to_win().map_or(0, spare);
        ensure!(published.is_none_or(|right| score == right), "{moves} scores {score}");
        if with_peer {
            let position = connect_four_ai::Position::from_moves(moves);
            let position = position.map_err(|error| anyhow!("{moves}: {error}"))?;
            peer.reset();
            let (theirs, seconds) = timed(|| peer.solve(&position));
            peer_seconds += seconds;
            ensure!(i32::from(theirs) == score, "{moves} scores {score}, and {theirs} by the peer");
        }
    }
    if with_peer {
        let what = format!("Connect Four, {what}, times faster than connect-four-ai");
        report_ratio(&what, peer_seconds, our_seconds, Target::AtLeast(4.0));
    } else {
        println!("Connect Four, {what}: every score is right ({our_seconds:.4} s)");
    }
    Ok(())
}
