//! Files that could be taken for something else: they are read rightly, or refused for what they are.

use std::path::Path;

use mimav_fuel::{ChainFile, Format, ReadError};
use mimav_tree::{Rational, SeededRng};
use proptest::prelude::*;
use proptest::sample::select;

use crate::files::{DRN, PRISM};
use crate::support::{Sample, levels, seeded};

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let message = ChainFile::<f64>::parse(text).expect_err(text).to_string();
    assert!(message.contains(cause), "{text:?}: {message}");
}

fn chance(file: &ChainFile<Rational>, target: &str) -> String {
    levels(&file.chain_to_target(target).unwrap(), file.start(), 0).remove(0)
}

fn arc_list(text: &str) -> String {
    let file = ChainFile::<Rational>::parse(text).unwrap_or_else(|e| panic!("{text:?}: {e}"));
    file.chain().unwrap().to_arc_list(|node| file.name(node)).unwrap()
}

/// State 0 goes with 1/4 to a state labelled `goal`, and with 3/4 to one with another label.
fn labelled(other: &str) -> [ChainFile<Rational>; 3] {
    let word = if other.contains(' ') { format!("\"{other}\"") } else { other.to_owned() };
    let drn = format!(
        "@type: DTMC\n@nr_states\n3\n@model\nstate 0 init\naction 0\n1 : 1/4\n2 : 3/4\n\
         state 1 goal\naction 0\n1 : 1\nstate 2 [0] {word}\naction 0\n2 : 1"
    );
    let storm = format!("#DECLARATION\ngoal {word}\n#END\n1 goal\n2 {word}");
    let prism = format!("0=\"goal\" 1=\"{other}\"\n1: 0\n2: 1");
    let tra = ChainFile::parse("3 2\n0 1 1/4\n0 2 3/4").unwrap();
    let [storm, prism] = [storm, prism].map(|text| tra.clone().with_labels(&text).unwrap());
    [ChainFile::parse(&drn).unwrap(), storm, prism]
}

#[test]
fn the_known_cases_are_read_or_named() {
    for other in ["goal#2", "goal,late", "cell(1,2)"] {
        for file in labelled(other) {
            assert_eq!([chance(&file, "goal"), chance(&file, other)], ["1/4", "3/4"]);
        }
    }
    assert_refused("0,1,1\n1,3,\n3,,1", "line 2: `1,3,` may be an arc whose probability is blank");
    assert_eq!(arc_list("\"s\",\"l\",\"1\"\n\"l\",\"\",\"0\""), arc_list("s l 1\nl 0"));
    assert_refused("win 1\nfrom to p\ns win 1", "line 1: expected the column titles above");
    assert_refused("s,great hall,\ngreat hall,,1", "line 1: `s,great hall,` may be an arc");
    assert!(arc_list("s,a\u{a0}b,1\na\u{a0}b,1").contains("s \"a\u{a0}b\" 1"));
    assert_eq!(ChainFile::<f64>::parse("0.9,0.1\n0,1").unwrap().format(), Format::Matrix);
    assert_refused("s,win,1\nwin,1,200", "line 2: `win,1,200` may be a payoff with a separator");
    assert_refused("s,win,1\ns,lose,0,5", "line 2: `0,5` has a comma");
}

#[test]
fn other_forms_of_prism_and_storm_are_read_or_named() {
    let initial = ChainFile::parse("3 2\n- 2 -\n2 0 1/4\n2 1 3/4").unwrap();
    assert_eq!((initial.start(), chance(&initial, "0")), (2, "1/4".into()));
    let constants =
        DRN.replace("0.3333333333", "$0").replace("@rew", "@placeholders\n$0 : 1/3\n@rew");
    assert_eq!(chance(&ChainFile::parse(&constants).unwrap(), "goal"), "1/2");

    for (text, cause) in [
        ("3 2\n0 0.25:1 0.75:2", "row form"),
        ("3 3\n0 0.25:1 0.75:2\n1 1:1", "row form"),
        ("2 1 1\n0 1:1", "row form"),
        ("2 1\n0 1 [0.5,1] go", "interval probabilities"),
        ("# Transitions (IDTMC)\n2 1\n0 1 [1,1]", "interval probabilities"),
        (&DRN.replace("0 : 1", "0 : [0.9, 1]"), "interval probabilities"),
        (&format!("{PRISM}\n# States\n(s)\n0:(0)"), ".pexp"),
        ("# Reward structure \"r\"\n# Transition rewards\n2 1\n0 1 1", "rewards"),
        ("# State rewards\n2 1\n0 1", "rewards"),
        ("6 3\n0 2.3\n1 2.3\n4 1", "rewards"),
        ("2 1\n0 1 3.5", "rewards"),
        ("# Labels\n0=\"init\"\n0: 0", "labels"),
    ] {
        assert_refused(text, cause);
    }
    for (name, cause) in [
        ("m.trew", "rewards"),
        ("m.SREW", "rewards"),
        ("m.pexp", ".pexp"),
        ("m.umb", ".umb"),
        ("m.drn.gz", "compressed"),
    ] {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::write(&path, "2 1\n0 1 1").unwrap();
        let message = ChainFile::<f64>::open(&path).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_title_row_or_a_named_format_settles_what_looks_like_a_matrix() {
    let arcs = "0 0 1\n1 0 0\n0 1 0";
    assert_refused(arcs, "`matrix` or `arc-list`");
    assert!(ChainFile::<f64>::parse(&format!("from to p\n{arcs}")).is_ok());
    assert!(ChainFile::<f64>::reader().format(Format::ArcList).parse(arcs).is_ok());
    assert!(ChainFile::<f64>::parse("0 1 1\n1 2 1\n2 2 1").is_ok());
}

/// The rows of a random chain, with a prefix before each node's number.
fn rows(seed: u64, prefix: &str) -> Vec<Vec<String>> {
    let (chain, mut rows) = (Sample::random(seed, 6, 3).chain::<Rational>(), Vec::new());
    for node in chain.nodes() {
        let name = |index: usize| format!("{prefix}{index}");
        let from = name(node.index());
        rows.extend(
            chain.arcs(node).map(|(to, p)| vec![from.clone(), name(to.index()), p.to_string()]),
        );
        rows.extend(chain.payoff(node).map(|payoff| vec![from, payoff.to_string()]));
    }
    rows
}

fn joined(rows: &[Vec<String>], separator: &str) -> String {
    rows.iter().map(|row| row.join(separator) + "\n").collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_label_may_hold_any_mark(marks in prop::collection::vec(select(&b"#,;:=()[]/& x1"[..]), 1..6)) {
        let other = format!("goal{}", String::from_utf8(marks).unwrap());
        for file in labelled(&other) {
            prop_assert_eq!([chance(&file, "goal"), chance(&file, &other)], ["1/4", "3/4"]);
        }
    }

    #[test]
    fn a_table_reads_alike_however_it_is_saved(
        seed: u64,
        prefix in select(&["n", "Room "][..]),
        separator in select(&[",", ";", "\t", ", "][..]),
        heading in select(&["", "From|To|Probability\n", "Model 2024||\n||\nfrom|to|p\n"][..]),
        (padding, quoted, commented) in (0..3usize, any::<bool>(), any::<bool>()),
    ) {
        let mut rows = rows(seed, prefix);
        let quote = |row: &Vec<String>| row.iter().map(|cell| format!("\"{cell}\"")).collect();
        let plain = joined(&Vec::from_iter(rows.iter().map(quote)), " ");
        for row in &mut rows {
            if row.len() == 2 && padding > 0 {
                row.insert(padding, String::new());
            }
            *row = if quoted { quote(row) } else { row.clone() };
        }
        let text = heading.replace('|', separator) + &joined(&rows, separator);
        let text = if commented { text.replace('\n', " # it's \"1,5\n") } else { text };
        prop_assert_eq!(arc_list(&text), arc_list(&plain));
    }

    #[test]
    fn a_blank_probability_is_named(
        seed: u64,
        prefix in select(&["", "n"][..]),
        separator in select(&[",", ";", "\t"][..]),
    ) {
        let mut rows = rows(seed, prefix);
        let line = rows.len() - SeededRng::new(seed).index(6);
        rows[line - 1][2].clear();
        assert_refused(&joined(&rows, separator), &format!("line {line}: `{}`", rows[line - 1].join(",")));
    }

    #[test]
    fn a_separator_between_thousands_is_named(
        seed: u64,
        separator in select(&[",", ", ", ";", "\t", " "][..]),
        mark in select(&[",", " ", "\u{a0}", "\u{202f}", "'"][..]),
        (high, low, cents) in (-999..999, select(&[0, 1, 200][..]), select(&["", ".50"][..])),
    ) {
        let mut rows = rows(seed, "");
        rows[1][1] = format!("{high}{mark}{low:03}{cents}");
        let message = ChainFile::<f64>::parse(&joined(&rows, separator)).unwrap_err().to_string();
        let is_named = message.contains("thousands") || message.contains(&rows[1][1]);
        prop_assert!(message.starts_with("line 2: ") && is_named, "{}", message);
    }

    #[test]
    fn a_matrix_is_read_or_named(
        seed: u64,
        size in 2..6usize,
        separator in select(&[",", ";", "\t", " "][..]),
        (prefix, above, left) in (select(&["", "s"][..]), any::<bool>(), any::<bool>()),
    ) {
        let (mut rng, name) = (SeededRng::new(seed), |index| format!("{prefix}{index}"));
        let corner = left.then(String::new);
        let mut rows = Vec::from_iter(above.then(|| corner.into_iter().chain((0..size).map(name)).collect()));
        for index in 0..size {
            let mut row = vec![0.0; size];
            (0..4).for_each(|_| row[rng.index(size)] += 0.25);
            rows.push(left.then(|| name(index)).into_iter().chain(row.iter().map(f64::to_string)).collect());
        }
        let text = joined(&rows, separator);
        let file = match ChainFile::<f64>::parse(&text) {
            Err(ReadError::TwoFormats(Format::Matrix, _)) if size <= 3 => ChainFile::reader().format(Format::Matrix).parse(&text),
            file => file,
        };
        let file = file.unwrap_or_else(|error| panic!("{text:?}: {error}"));
        let chain = file.chain_to_target(&file.name(size - 1)).unwrap();
        let top = &rows[usize::from(above)][usize::from(left)..];
        prop_assert_eq!((file.format(), chain.nodes().len()), (Format::Matrix, size), "{}", text);
        prop_assert!(chain.arcs(0).all(|(to, p)| top[to] == p.to_string()), "{}", text);
    }
}

#[test]
fn a_short_arc_list_may_name_its_nodes_by_decimals() {
    let file = ChainFile::<f64>::parse("s 1.5 0.25\ns 2.5 0.75\n1.5 8\n2.5 4").unwrap();
    assert_eq!(file.format(), Format::ArcList);
    assert_eq!(file.chain().unwrap().solve(0).unwrap().value(0, 0), Ok(&5.0));
}
