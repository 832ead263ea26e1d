//! Tables, edge lists, matrices and decision processes, as their writers really write them.

use std::path::Path;

use mimav_fuel::{ChainFile, Format, ReadError};
use mimav_tree::Rational;

use crate::plans::{RETENTION, values};

/// From state 0, `safe` costs 5 and reaches the goal. `risky` costs 1, and may have to be repeated
/// or end in the trap, state 2. Leaving state 0 costs 1 more.
pub(crate) const MDP: &str = "# Transitions (MDP)\n3 3 5\n0 0 1 1 safe\n0 1 0 0.25 risky\n\
    0 1 1 0.5 risky\n0 1 2 0.25 risky\n2 0 2 1\n";
pub(crate) const MDP_DRN: &str = "@type: MDP\n@reward_models\n cost \n@nr_states\n3\n@model\n\
    state 0 [7, 1] init\naction safe [0, 5]\n1 : 1\naction risky [0, 1]\n0 : 0.25\n1 : 0.5\n2 : 0.25\n\
    state 1 [0, 9] goal\naction __NOLABEL__ [0, 0]\n1 : 1\nstate 2 [0, 0]\naction __NOLABEL__\n2 : 1\n";
pub(crate) const EDGES: &str =
    "1 2 {'weight': 0.25}\n1 3 {'weight': np.float64(0.75), 'note': 'a, b: }'}\n2 3 {}";
pub(crate) const MATRIX: &str = ",1,2,3\n1,0.0,0.25,0.75\n2,0.0,0.0,1.0\n3,0.0,0.0,0.0";
pub(crate) const MARKET: &str =
    "%%MatrixMarket matrix coordinate real general\n%\n3 3 3\n1 2 2.5E-1\n1 3 7.5E-1\n2 3 1";

fn parse(text: &str) -> ChainFile<Rational> {
    ChainFile::parse(text).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn refusal(text: &str) -> String {
    let process = ChainFile::<f64>::parse(text).and_then(|file| Ok(file.process()?.build()?));
    process.expect_err(text).to_string()
}

#[test]
fn a_table_reads_alike_however_it_is_saved() {
    let each_row = |change: &dyn Fn(usize, Vec<&str>) -> String| -> String {
        RETENTION
            .lines()
            .enumerate()
            .map(|(at, row)| change(at, row.split(',').collect()) + "\n")
            .collect()
    };
    let titled =
        |titles| RETENTION.replace("from,to,probability,action,price,reward,payoff", titles);
    let quoted = |cell: &str| if cell.is_empty() { "NA".to_owned() } else { format!("\"{cell}\"") };
    let numbered =
        RETENTION.replace("\nunsure", "\n1").replace("\nstays", "\n2").replace("\nleaves", "\n3");
    for text in [
        titled("Source,TARGET, Weight ,Action,Price (units),Reward,Payoff"),
        titled("Moves from one state to the next,,\n,,\nfrom,to,p,action,price,reward,payoff"),
        format!(
            "\u{feff}sep=;\r\n{}",
            RETENTION.replace(',', ";").replace('.', ",").replace('\n', "\r\n")
        ),
        RETENTION.replace(',', "\t").replace("0.5", "50%").replace("unsure", "#1; or, so"),
        RETENTION.replace(',', " ").replace('\n', "\r"),
        RETENTION.replace(',', ", ").replace("\nstays", "\n# the sinks\n\nstays"),
        RETENTION.replace("0.5,call,1", "0.5,call,").replace("call,1", "call,1.0"),
        numbered.replace("unsure", "1.0").replace("stays", "2.0").replace("leaves", "3.0"),
        each_row(&|at, row| {
            format!(
                "{},{},note",
                if at == 0 { String::new() } else { at.to_string() },
                row.join(",")
            )
        }),
        each_row(&|_, row| Vec::from_iter(row.into_iter().rev()).join(",")),
        each_row(&|_, row| Vec::from_iter(row.into_iter().map(quoted)).join(",")),
        each_row(&|_, row| row.join(",").trim_end_matches(',').to_owned()),
    ] {
        let (file, expected) = (parse(&text), ["30", "55", "90"]);
        assert_eq!(
            values(&file.process().unwrap().build().unwrap(), file.start(), 2),
            expected,
            "{text}"
        );
        assert!(matches!(file.chain(), Err(ReadError::NotAChain)));
    }
}

#[test]
fn a_faulty_table_names_the_line_and_the_cause() {
    for (good, bad, cause) in [
        ("leaves,0.7", "leaves,", "line 3: expected a probability"),
        ("unsure,leaves,0.7", ",leaves,0.7", "line 3: expected a node under `from`"),
        ("unsure,leaves,0.7", "unsure,,0.7", "line 3: expected a node under `to`"),
        ("0.7,,,,", "0.7,,,,5", "line 3: expected a payoff only in a row without"),
        ("0.7,,,,", "0.7,,2,,", "line 3: expected a price only in a row with an action"),
        ("0.5,call,1", "0.5,call,2", "line 5: expected the price that the action's earlier"),
        ("discount,2", "discount,1.5", "line 7: expected a price in whole units"),
        (",100", ",\"1,200\"", "line 8: `1,200` has a comma"),
        (",100", ",1,200", "line 8: expected no more cells than titles"),
        ("leaves,,,,,,0", "\n\nunsure,,,,,,0", "line 11: node unsure has a payoff"),
        ("leaves,,,,,,0", "\"leaves,,,,,,0\nx", "line 9: expected a closing quote"),
        ("leaves,,,,,,0", "", "node leaves has neither arcs nor a payoff"),
        ("reward", "To", "line 1: `To` is the title of two columns"),
        ("price", "cost", "line 1: the column `cost` could be money or fuel"),
        ("probability", "odds", "line 2: `odds` holds numbers, but nothing is titled"),
        ("0.4,call", "0.3,call", "the action `call` at node unsure add up to 0.9,"),
    ] {
        let message = refusal(&RETENTION.replace(good, bad));
        assert!(message.contains(cause), "{bad}: {message}");
    }
}

#[test]
fn costs_count_against_the_walk_either_way() {
    let builder = parse("from,to,p,cost\ns,end,1/2,2\ns,end,1/2,4").process().unwrap();
    assert_eq!(values(&builder.clone().build().unwrap(), 0, 1), ["-3", "-2"]);
    assert_eq!(values(&builder.minimise().build().unwrap(), 0, 1), ["3", "2"]);
}

#[test]
fn a_payoff_out_of_range_does_not_make_an_edge_list() {
    for text in ["win 1e999999999", "win 1\nlose -inf"] {
        assert!(refusal(text).starts_with("line "), "{}", refusal(text));
    }
}

#[test]
fn edge_lists_and_matrices_give_the_same_chain() {
    let array = "%%MatrixMarket matrix array real general\n3 3\n0\n0\n0\n.25\n0\n0\n.75\n1\n0";
    for (text, format, target) in [
        (EDGES, Format::EdgeList, "2"),
        ("New York,b,{'weight': 0.25}\nNew York,c,{'weight': 0.75}", Format::EdgeList, "b"),
        ("(0, 0) (0, 1) 0.25\n(0, 0) (1, 0) 0.75", Format::EdgeList, "(0, 1)"),
        ("a b\na c\na d\na e", Format::EdgeList, "b"),
        ("day,from,to\nmon,a,b\ntue,a,c\ntue,a,c\nfri,a,c", Format::Table, "b"),
        (MATRIX, Format::Matrix, "2"),
        ("0,.25,.75\n0,0,1\n0,0,1", Format::Matrix, "1"),
        ("[[0.   0.25 0.75]\n [0.   0.   1.  ]\n [0.   0.   1.  ]]", Format::Matrix, "1"),
        ("Title;;;\n;c;b;a\na;0,75;0,25;\nb;1;;\nc;1;;", Format::Matrix, "b"),
        ("from,b,c,All\na,25%,75%,100%\nb,0,1,1\nAll,.25,1.75,2", Format::Matrix, "b"),
        ("\"a\" \"b\" \"c\"\n\"a\" 0 .25 .75\n\"b\" 0 0 1\n\"c\" 0 0 1", Format::Matrix, "b"),
        (
            ",source,mid,target,,\nsource,0,.25,.75,,\nmid,,,1,,\ntarget,,,1,,",
            Format::Matrix,
            "mid",
        ),
        (",a,b,c\n0,0,.25,.75\n1,0,0,1\n2,0,0,1", Format::Matrix, "b"),
        (",B,C\na,.25,.75\nb,0,1", Format::Matrix, "b"),
        (",0,1,2\na,0,.25,.75\nb,0,0,1\nc,0,0,1", Format::Matrix, "b"),
        (",source,target,0\n0,0,1,.25\n1,0,2,.75", Format::Table, "1"),
        (MARKET, Format::MatrixMarket, "2"),
        (array, Format::MatrixMarket, "2"),
    ] {
        let file = parse(text);
        let process = file.process_to_target(target).unwrap().build().unwrap();
        assert_eq!(
            (file.format(), values(&process, file.start(), 1)),
            (format, vec!["1/4".into(), "1".into()])
        );
    }
    let symmetric = parse("%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2");
    let chain = symmetric.chain_to_target("3").unwrap();
    assert_eq!(chain.expected_steps().unwrap()[0].to_string(), "4");

    let paying = parse(",a,b,c,Payoff,Notes\na,0,.25,.75,,start\nb,0,1,0,8,\nc,0,0,1,0,");
    assert_eq!(values(&paying.process().unwrap().build().unwrap(), 0, 1), ["2", "8"]);

    let counts =
        ChainFile::<Rational>::reader().normalise().parse(",a,b,c\na,0,10,30\nb,0,0,7").unwrap();
    assert_eq!(
        counts.chain_to_target("b").unwrap().harmonic_extension().unwrap()[0].to_string(),
        "1/4"
    );
    for (text, cause) in [
        (".5,.25\n.5,.75", "transpose it"),
        ("0 1\n0 2\n1 2\n2 3", "`edge-list` or `arc-list`"),
        (&MARKET.replace("3 3 3", "3 4 3"), "line 3: expected a square matrix"),
        (&MARKET.replace("3 3 3", "3 3 4"), "promises 4 entries"),
        (&MARKET.replace("2 3 1", "0 3 1"), "line 6: expected a row and a column within"),
        (&MARKET.replace("real", "complex"), "line 1: expected the banner"),
        (&MATRIX.replace("0.25", "0.2.5"), "line 2: `0.2.5` is not a number"),
        ("a b {'odds': 0.3}\na c {'odds': 0.7}", "line 1: `odds` holds numbers, but nothing"),
        (",a,b,payoff\na,.5,.5,3\nb,0,1,7", "line 2: node a has a payoff"),
        ("a b c {'weight': 1}", "names with spaces"),
        ("(0, 0);(0, 1);3\n(0, 0);(1, 0);1,200", "line 2: `1,200` has a comma"),
        ("[]\n0.5,0.5", "line 1: expected"),
    ] {
        assert!(refusal(text).contains(cause), "{}", refusal(text));
    }
}

#[test]
fn an_edge_may_lack_the_rewards_that_others_have() {
    let text = "a b {'weight': 1, 'time': 8}\na c {'reward': 5, 'cost': 1, 'weight': 3}\nc b {}";
    let file = ChainFile::<Rational>::reader().normalise().reward("time").parse(text).unwrap();
    assert_eq!(values(&file.process_to_target("b").unwrap().build().unwrap(), 0, 0), ["2"]);
}

#[test]
fn a_row_of_totals_may_add_up_the_payoffs() {
    let file = parse(",a,b,c,payoff\na,0,.25,.75,\nb,0,1,0,8\nc,0,0,1,4\nTotal,0,1.25,1.75,12");
    assert_eq!(values(&file.process().unwrap().build().unwrap(), 0, 0), ["5"]);
}

#[test]
fn a_model_checkers_actions_are_free_and_its_rewards_count_until_the_target() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let storm = MDP.replace("# Transitions (MDP)\n3 3 5", "mdp");
    for (name, text) in [
        ("prism.tra", MDP),
        ("prism.lab", "0=\"init\" 1=\"goal\"\n0: 0\n1: 1"),
        ("prism1.srew", "# Reward structure \"other\"\n3 1\n0 7"),
        ("prism2.srew", "# Reward structure: \"cost\"\n# State rewards\n3 2\n0 1\n1 9"),
        ("prism2.trew", "# Reward structure \"cost\"\n3 3 4\n0 0 1 5\n0 1 2 1\n0 1 0 1\n0 1 1 1"),
        ("storm.tra", &storm),
        ("storm.lab", "#DECLARATION\ninit goal\n#END\n0 init\n1 goal"),
        ("storm.trans.rew", "0 0 1 6\n0 1 0 2\n0 1 1 2\n0 1 2 2"),
        ("storm.drn", MDP_DRN),
    ] {
        std::fs::write(folder.join(name), text).unwrap();
    }
    for path in ["prism.tra", "storm.tra", "storm.drn"].map(|name| folder.join(name)) {
        let chance = ChainFile::<Rational>::open(&path).unwrap().process_to_target("goal").unwrap();
        assert_eq!(values(&chance.minimise().build().unwrap(), 0, 1), ["2/3", "0"]);
        let file = ChainFile::<Rational>::reader().reward("cost").open(&path).unwrap();
        let cost = file.process_to_target("goal").unwrap();
        assert_eq!(values(&cost.clone().build().unwrap(), 0, 1), ["inf", "inf"]);
        assert_eq!(values(&cost.minimise().build().unwrap(), 0, 1), ["6", "2"]);
    }
    let read = |name| ChainFile::<Rational>::reader().reward(name).parse(MDP_DRN);
    let unnamed = read("(unnamed)").unwrap().process_to_target("goal").unwrap().minimise();
    assert_eq!(values(&unnamed.build().unwrap(), 0, 0), ["7"]);
    assert!(read("time").unwrap_err().to_string().ends_with("the model has (unnamed), cost"));
    let stray = parse(MDP).with_transition_rewards("0 0 2 1").unwrap_err();
    assert!(stray.to_string().starts_with("line 1: expected a transition that the model has"));
}

#[test]
fn parallel_arcs_share_their_reward_and_none_is_given_twice() {
    let file = parse("3 3\n0 2 0.25 a\n0 1 0.25 a\n0 2 0.5 b");
    let paid = file.clone().with_labels("0=\"end\"\n1: 0\n2: 0").unwrap();
    let paid = paid.with_transition_rewards("0 2 8\n0 1 4").unwrap();
    assert_eq!(values(&paid.process_to_target("end").unwrap().build().unwrap(), 0, 0), ["7"]);
    for twice in
        [file.clone().with_transition_rewards("0 2 8\n0 2 4"), file.with_state_rewards("0 8\n0 4")]
    {
        assert!(twice.unwrap_err().to_string().starts_with("line 2: expected one reward for each"));
    }
}

#[test]
fn a_name_that_ends_in_a_zero_is_a_node_of_its_own_if_the_file_shows_it() {
    for mark in [".", ","] {
        let file = |rows: &str| parse(&format!("from;to;p;payoff\n{rows}").replace('_', mark));
        let value =
            |file: &ChainFile<Rational>| values(&file.process().unwrap().build().unwrap(), 0, 0);

        let both_under_from = file("s;1;1/4\ns;1_0;3/4\n1;;;8\n1_0;;;4");
        assert_eq!(value(&both_under_from), ["5"]);

        let histories = file("1;1_0;1/4\n1;1_1;3/4\n1_1;1_1;1");
        let chain = histories.chain_to_target(&format!("1{mark}0")).unwrap();
        assert_eq!(chain.solve(0).unwrap().value(0, 0).unwrap().to_string(), "1/4");

        let either = refusal(&"from;to;p\n1;2_5;1/4\n1;2_0;3/4\n2;1_0;1".replace('_', mark));
        assert!(either.contains("line 3") && either.contains("spelt as under `from`"), "{either}");

        let from_pandas = file("1;2_0;1/4\n1;3_0;3/4\n2;;;8\n3;;;4");
        assert_eq!((value(&from_pandas), from_pandas.name(1)), (vec!["5".into()], "2".into()));
    }
}

#[test]
fn a_loop_gives_a_payoff_however_its_ends_are_spelt() {
    for (payoff, value) in [("8", "5"), ("0", "3")] {
        let text = format!("from,to,p,payoff\n1,2.0,1/4,\n1,3.0,3/4,\n2,2.0,1,{payoff}\n3,,,4");
        assert_eq!(values(&parse(&text).process().unwrap().build().unwrap(), 0, 0), [value]);
    }
    let two_nodes = |payoff| format!("from,to,p,payoff\n2,2.0,1,{payoff}\n2.0,,,4");
    assert_eq!(values(&parse(&two_nodes(0)).process().unwrap().build().unwrap(), 0, 0), ["4"]);
    assert!(refusal(&two_nodes(8)).starts_with("line 2: expected a payoff only in a row without"));
}
