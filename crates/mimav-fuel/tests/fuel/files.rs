//! Arc lists and the chains of model checkers, as they are really written.

use std::path::Path;

use mimav_fuel::{ChainError, ChainFile, Format, ReadError};
use mimav_tree::{Rational, Scalar};

use crate::support::{Sample, levels, listed};

/// One chain in every format. From state 1, states 0, 2 and 3 are equally likely, and 2 returns.
pub(crate) const ARC_LIST: &str = "# a comment\n1 0 1/3\n1,2,1/3\n\"1\"\t3\t1/3\n2 1 1\n0 0\n3 1\n";
pub(crate) const PRISM: &str =
    "# Transitions (DTMC)\n4 5\n0 0 1\n1 0 0.333333 go\n1 2 0.333333 go\n1 3 0.333333 go\n2 1 1\n";
pub(crate) const PRISM_LABELS: &str = "# Labels\n0=\"init\" 1=\"goal\" 2=\"never\"\n1: 0\n3: 1\n";
pub(crate) const STORM: &str = "dtmc\n0 0 1\n1 0 1/3\n1 2 1/3\n1 3 1/3\n2 1 1\n3 0 1\n";
pub(crate) const STORM_LABELS: &str = "#DECLARATION\ninit goal never\n#END\n1 init\n3 goal\n";
pub(crate) const DRN: &str = "// a comment\n@type: DTMC\n@parameters\n\n@reward_models\ntime cost\n\
    @nr_states\n4\n@nr_choices\n4\n@model\nstate 0 [0, 1]\n\taction 0 [0, 0]\n\t\t0 : 1\n\
    state 1 [1, 1] init \"two words\"\n//[x=1]\n\taction 0\n\t\t0 : 0.3333333333\n\
    \t\t2 : 0.3333333333\n\t\t3 : 0.3333333333\nstate 2\n\taction 0\n\t\t1 : 1\n\
    state 3 goal\n\taction 0\n\t\t3 : 1\n";

fn reach(file: &ChainFile<Rational>, target: &str) -> Vec<String> {
    levels(&file.chain_to_target(target).unwrap(), file.start(), 1)
}

fn refusal(text: &str, format: Format) -> String {
    ChainFile::<Rational>::reader().format(format).parse(text).unwrap_err().to_string()
}

#[test]
fn each_dialect_is_detected_and_read_however_it_is_saved() {
    let savings: [fn(&str) -> String; 5] = [
        str::to_owned,
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
        |text| text.replace('\n', "\r"),
        |text| format!("\n{}", text.replace('\n', "  \n\n")),
        |text| text.trim_end().replace(' ', "\t"),
    ];
    let dialects = [
        (PRISM, PRISM_LABELS, Format::Tra),
        (PRISM.split_once('\n').unwrap().1, PRISM_LABELS, Format::Tra),
        (STORM, STORM_LABELS, Format::Tra),
        (DRN, "", Format::Drn),
    ];
    for save in savings {
        for (text, labels, format) in dialects {
            let file = ChainFile::parse(&save(text)).unwrap().with_labels(&save(labels)).unwrap();
            assert_eq!((file.format(), file.start()), (format, 1));
            assert_eq!(reach(&file, "goal"), ["1/2", "1"]);
            assert_eq!(reach(&file, "state:2"), ["1/3", "1"]);
        }
        let file = ChainFile::<Rational>::parse(&save(ARC_LIST)).unwrap();
        assert_eq!((file.format(), file.name(file.start())), (Format::ArcList, "1".into()));
        assert_eq!(levels(&file.chain().unwrap(), 0, 1), ["1/2", "1"]);
    }
}

#[test]
fn targets_are_labels_or_states() {
    let file = ChainFile::parse(STORM).unwrap().with_labels(STORM_LABELS).unwrap();
    assert_eq!(reach(&file, "never"), ["0", "0"]);
    assert_eq!(reach(&ChainFile::parse(DRN).unwrap(), "two words"), ["1", "1"]);
    assert!(matches!(file.chain(), Err(ReadError::NoPayoffs { .. })));
    let unknown = file.chain_to_target("state:4").unwrap_err().to_string();
    assert!(unknown.contains("`state:4`") && unknown.contains("goal, init, never"), "{unknown}");
}

#[test]
fn a_file_brings_its_label_file_and_may_be_utf16() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("with-labels.TRA");
    let utf16: Vec<_> =
        format!("\u{feff}{PRISM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(&path, utf16).unwrap();
    std::fs::write(path.with_extension("lab"), PRISM_LABELS).unwrap();
    assert_eq!(reach(&ChainFile::open(&path).unwrap(), "goal"), ["1/2", "1"]);

    std::fs::write(path.with_extension("lab"), "0=\"init\"\n9: 0").unwrap();
    let message = ChainFile::<f64>::open(&path).unwrap_err().to_string();
    assert!(message.contains("with-labels.lab: line 2: there is no state 9"), "{message}");
}

#[test]
fn spreadsheets_write_arc_lists_too() {
    let text = "sep=;\nFrom;To;Probability\n\"New York\";win;0.25\n\"New York\";lose;.75;\n;;\nwin;;1\nlose;0;";
    assert_eq!(levels(&ChainFile::<f64>::parse(text).unwrap().chain().unwrap(), 0, 0), ["0.25"]);
    let spaced = "Room 1, Room 2 ,0.25\nRoom 1,Exit,0.75\nRoom 2,4\nExit,0";
    let file = ChainFile::<f64>::parse(spaced).unwrap();
    assert_eq!(levels(&file.chain().unwrap(), file.find("Room 1").unwrap(), 1), ["1", "4"]);
    assert_eq!(levels(&listed::<f64>("s win,0.5\ns, lose 0.5"), 0, 0), ["0.5"]);
    // A first line of two whole numbers is a sink here, not a header.
    assert_eq!(ChainFile::<f64>::parse("2 1\n0 2 1\n").unwrap().format(), Format::ArcList);
    assert_eq!(levels(&listed::<f64>("0,1,1\n1,win,1"), 0, 0), ["1"]);
}

#[test]
fn other_models_are_refused_by_name() {
    for (text, model) in [
        ("# Transitions (CTMC)\n2 1\n0 1 1", "(CTMC)"),
        ("2 1\n0 1 200", "(CTMC)"),
        ("ctmc\n0 1 1", "(CTMC)"),
        ("pomdp\n0 0 1 1", "pomdp"),
        ("@type: Markov Automaton\n", "Markov Automaton"),
        ("@type: DTMC\n@parameters\np q\n", "parametric"),
        (
            &DRN.replace("\t\t1 : 1\n", "1 : 1\naction 1\n0 : 1\n"),
            "line 24: expected one action for each state",
        ),
    ] {
        let message = refusal(text, if text.contains('@') { Format::Drn } else { Format::Tra });
        assert!(message.contains(model), "{message}");
    }
}

#[test]
fn faults_name_their_line() {
    for (text, format, cause) in [
        (" \n# nothing\n", Format::ArcList, "empty"),
        ("a b 1\n\nb", Format::ArcList, "line 3: expected `FROM TO"),
        ("\"a\nb\" c 1\nc half", Format::ArcList, "line 3: `half` is not a number"),
        ("a \"b 1", Format::ArcList, "line 1: expected a closing quote"),
        ("a;b;0,5", Format::ArcList, "line 1: `0,5` has a comma"),
        ("win 2,1", Format::ArcList, "line 1: `2,1` has a comma"),
        ("win 1\nwin 2", Format::ArcList, "line 2: node win has a payoff"),
        ("a b 1\na 2", Format::ArcList, "line 2: node a has a payoff"),
        ("win 1e999999999", Format::ArcList, "line 1: `1e999999999` is past the limit"),
        ("1000000000 1\n0 1 1", Format::Tra, "line 1: 1000000000 states in a file of this size"),
        ("dtmc\n0 999999999 1", Format::Tra, "line 2: 1000000000 states in a file of this size"),
        (
            "2 1000000000000\n0 1 1",
            Format::Tra,
            "promises 1000000000000 transitions, but the file has 1",
        ),
        ("2 1\n0 2 1", Format::Tra, "line 2: there is no state 2"),
        ("2 2\n0 1 -1\n0 0 2", Format::Tra, "line 2: expected a probability that is not negative"),
        ("0 1 1\n1 1 1", Format::Tra, "line 1: expected a first line"),
        ("dtmc\n0 0 1 1", Format::Tra, "line 2: expected `FROM TO"),
        ("dtmc\n0 0 0.33\n0 1 0.66", Format::Tra, "state 0 add up to 0.99,"),
        ("@type: DTMC\n@nr_states\n1000000000\n", Format::Drn, "line 3: 1000000000 states"),
        (
            DRN.split("state 3").next().unwrap(),
            Format::Drn,
            "promises 4 states, but the file has 3",
        ),
        (DRN.trim_end_matches("3 : 1\n"), Format::Drn, "line 25: expected transitions"),
        (&DRN.replace("state 2", "state 3"), Format::Drn, "line 21: expected the states in order"),
        (&DRN.replace("\taction 0\n\t\t1 : 1\n", ""), Format::Drn, "line 22: expected an action"),
    ] {
        assert!(refusal(text, format).contains(cause), "{}", refusal(text, format));
    }
    let labelled =
        |labels| ChainFile::<f64>::parse(STORM).unwrap().with_labels(labels).unwrap_err();
    assert!(labelled("0=\"init\"\n1: 5").to_string().starts_with("line 2: expected a label"));
    assert!(labelled("#DECLARATION\ninit\n1 init").to_string().contains("#END"));
}

const AWKWARD: [&str; 12] =
    ["", "a b", "a,b", "\"", "\\N", "<b>", "=1+1", "#", "x\r\ny", "dtmc", "0,5", "@type"];

fn assert_reads_back<S: Scalar>(sample: &Sample) {
    let chain = sample.chain::<S>();
    let name = |index: usize| AWKWARD.get(index).map_or(index.to_string(), |&name| name.to_owned());
    let file =
        ChainFile::<S>::parse(&chain.to_arc_list(|node| name(node.index())).unwrap()).unwrap();
    let (again, find) = (file.chain().unwrap(), |index| file.find(&name(index)).unwrap());
    assert_eq!((again.nodes().len(), file.start()), (chain.nodes().len(), find(0)));
    for node in chain.nodes() {
        assert_eq!(again.payoff(find(node.index())), chain.payoff(node));
        let arcs = chain.arcs(node).map(|(to, probability)| (find(to.index()), probability));
        assert!(again.arcs(find(node.index())).eq(arcs));
    }
}

#[test]
fn a_written_arc_list_reads_back_to_the_last_bit() {
    for seed in 0..50 {
        let sample = Sample::random(seed, 14, 6).with_rare_arcs(seed);
        assert_reads_back::<f64>(&sample);
        assert_reads_back::<Rational>(&sample);
    }
    let alike = listed::<f64>("s win 1").to_arc_list(|_| "x".into());
    assert!(matches!(alike, Err(ChainError::DuplicateName { node, .. }) if node == "x"));
}

#[test]
fn a_drawing_shows_the_policy_and_keeps_names_as_text() {
    let solution = listed::<f64>("s win 1/3\ns lose 2/3").solve(1).unwrap();
    let dot = solution.to_dot(1, |node| ["say \"hi\"\\", "<b>", "a\nb"][node].to_owned()).unwrap();
    let expected = r#"digraph policy {
  label="fuel 1";
  n2 [label="say \"hi\"\\\n1", style=filled, fillcolor=gold];
  n2 -> n0 [label="≈0.333333", color=darkorange, penwidth=3];
  n2 -> n1 [label="≈0.666667"];
  n0 [label="<b>\n1", shape=box];
  n1 [label="a\nb\n0", shape=box];
}
"#;
    assert_eq!(dot, expected);
}

#[test]
fn a_decimal_comma_is_refused_beside_quoted_names() {
    for (text, number) in [
        ("\"big win\";0,1", "0,1"),
        ("\"New York\";win;0,5", "0,5"),
        ("\"a,b\" \"say \"\"1,5\"\"\" 0,25", "0,25"),
        ("5\";0,1", "0,1"),
        ("say \"hi;0,1\nNew York;win;1", "0,1"),
    ] {
        let message = refusal(text, Format::ArcList);
        assert!(message.starts_with(&format!("line 1: `{number}` has a comma")), "{message}");
    }
    for (text, target) in [("a;\"b 0,5 c\";1", "b 0,5 c"), ("\"a\",0,1", "0"), ("a \"7\",1", "7")] {
        assert_eq!(ChainFile::<f64>::parse(text).unwrap().name(1), target);
    }
}

#[test]
fn a_decision_process_is_told_by_its_rows() {
    for text in ["2 1 1\n0 0 1 1", "2 2 3\n0 0 1 0.5 go\n0 0 0 0.5 go\n1 0 1 1"] {
        assert_eq!(ChainFile::<f64>::parse(text).unwrap().format(), Format::Tra);
    }
    for text in ["1 2 1\n2 2 1", "1 2 1\n2 3 1 go", "1;2;1\n2;3;0,5", "1,2,1\n2,New York,1"] {
        assert!(!ChainFile::<f64>::parse(text).is_ok_and(|file| file.format() == Format::Tra));
        assert!(refusal(text, Format::Tra).starts_with("line 1: expected a first line"), "{text}");
    }
}

#[test]
fn a_comment_among_labels_may_hold_anything() {
    for labels in [
        "0=\"init\" 1=\"x=5\" # two\n1: 0\n3: 1 # x=5",
        "#DECLARATION\ninit x=5 # two\n#END\n1 init # y=0\n3 x=5",
    ] {
        let file = ChainFile::parse(STORM).unwrap().with_labels(labels).unwrap();
        assert!(file.labels().eq(["init", "x=5"]));
        assert_eq!(reach(&file, "x=5"), ["1/2", "1"]);
    }
}

#[test]
fn further_labels_add_to_the_first() {
    let file = ChainFile::parse(STORM).unwrap().with_labels(PRISM_LABELS).unwrap();
    assert_eq!(reach(&file.with_labels("0=\"goal\"\n2: 0").unwrap(), "goal"), ["2/3", "1"]);
}

#[test]
fn a_table_may_quote_its_empty_cells() {
    let text = "\"s\",\"win\",\"1\"\n\"\",\"\",\"\"\n\"win\",\"0.5\",\"\"\n";
    let [quoted, plain] = [text, "s win 1\nwin 0.5\n"].map(|text| {
        let chain = ChainFile::<f64>::parse(text).unwrap().chain().unwrap();
        chain.to_arc_list(|node| node.to_string()).unwrap()
    });
    assert_eq!(quoted, plain);
}

#[test]
fn an_arc_list_refuses_columns_in_another_order() {
    for titles in ["To,From,Probability", "probability,to,from", "from,to,p,remarks"] {
        let message = refusal(&format!("{titles}\n1,0,1\n1,1\n"), Format::ArcList);
        assert!(message.starts_with("line 1: expected columns titled"), "{message}");
    }
}
