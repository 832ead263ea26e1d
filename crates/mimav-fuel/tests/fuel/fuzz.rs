//! Each reader on seeded mutations of a good file: it fails cleanly, or its chain can be solved.

use mimav_fuel::{ChainFile, Format, ReadError};
use mimav_tree::{Rational, Scalar, SeededRng};

use crate::files::{ARC_LIST, DRN, PRISM, PRISM_LABELS, STORM, STORM_LABELS};
use crate::plans::RETENTION;
use crate::tables::{EDGES, MARKET, MATRIX, MDP, MDP_DRN};

const PIECES: [&str; 24] = [
    "0",
    "1",
    "3",
    "-",
    ".",
    "/",
    "e",
    " ",
    "\n",
    "\r",
    ",",
    ":",
    "\"",
    "#",
    "@",
    "[",
    "=",
    "é",
    "\u{feff}",
    "99999999999",
    "e-320",
    "e999999999",
    "state ",
    "action\n",
];

fn mutate(text: &str, rng: &mut SeededRng) -> String {
    let mut chars: Vec<_> = text.chars().collect();
    for _ in 0..=rng.below(3) {
        let start = rng.index(chars.len() + 1);
        let end = (start + rng.index(3).pow(3)).min(chars.len());
        let piece: Vec<_> = match rng.below(4) {
            0 => Vec::new(),
            1 => chars[rng.index(chars.len())..].iter().take(12).copied().collect(),
            _ => PIECES[rng.index(PIECES.len())].chars().collect(),
        };
        chars.splice(start..end, piece);
    }
    chars.into_iter().collect()
}

/// Whether the file gave a chain.
fn survives<S: Scalar>(file: Result<ChainFile<S>, ReadError>) -> bool {
    match file.and_then(|file| Ok((file.chain_to_target("state:3")?, file.start()))) {
        Ok((chain, start)) => {
            let value = chain.solve(2).unwrap().value(start, 2).unwrap().as_f64();
            assert!((0.0..=1.0).contains(&value));
            true
        }
        Err(error) => {
            assert_eq!(error.to_string().lines().count(), 1);
            false
        }
    }
}

fn fuzz(text: &str, read: impl Fn(&str) -> [bool; 2]) {
    let outcomes = (0..500).map(|trial| read(&mutate(text, &mut SeededRng::for_trial(5, trial))));
    let accepted = outcomes.filter(|outcome| outcome[0]).count();
    assert!((8..470).contains(&accepted), "{accepted} of the mutations were accepted");
}

#[test]
fn transition_files_survive_mutation() {
    for (text, format) in [
        (ARC_LIST, Format::ArcList),
        (PRISM, Format::Tra),
        (STORM, Format::Tra),
        (DRN, Format::Drn),
    ] {
        fuzz(text, |text| {
            [
                survives::<Rational>(ChainFile::reader().format(format).parse(text)),
                survives::<f64>(ChainFile::parse(text)),
            ]
        });
    }
}

#[test]
fn label_files_survive_mutation() {
    let file = ChainFile::<f64>::parse(STORM).unwrap();
    for labels in [PRISM_LABELS, STORM_LABELS] {
        fuzz(labels, |labels| [survives(file.clone().with_labels(labels)); 2]);
    }
}

#[test]
fn tables_matrices_and_decision_processes_survive_mutation() {
    for text in [RETENTION, EDGES, MATRIX, MARKET, MDP, MDP_DRN] {
        fuzz(text, |text| {
            let reader = ChainFile::<f64>::reader();
            [reader.clone(), reader.reward("cost").normalise()].map(|reader| {
                let builder =
                    reader.parse(text).and_then(|file| file.process_to_target(&file.name(1)));
                let plan = builder.ok().and_then(|builder| builder.build().ok()?.solve(2).ok());
                plan.inspect(|plan| assert!(!plan.value(0, 2).unwrap().as_f64().is_nan())).is_some()
            })
        });
    }
}

#[test]
fn reward_files_survive_mutation() {
    let file = ChainFile::<f64>::parse(MDP).unwrap();
    fuzz("3 2\n0 1\n1 9", |text| [file.clone().with_state_rewards(text).is_ok(); 2]);
    fuzz("3 3 2\n0 0 1 5\n0 1 2 1", |text| [file.clone().with_transition_rewards(text).is_ok(); 2]);
}
