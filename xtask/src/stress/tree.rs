//! Trees and their formats.

use anyhow::{Result, ensure};
use mimav::games::qubic::{LineEvaluator, Qubic};
use mimav::search::solver::Solver;
use mimav::tree::{
    Copying, Extent, Outcome, Rational, Scalar, Side, State, Tree, Turn, Unfolding, check_game,
    unfold,
};

use super::Case;

const LINEAR: (f64, f64) = (1.0, 1.0);

pub(super) fn cases() -> Vec<Case> {
    [growth(), refusals(), file_refusals(), game_refusals()].into_iter().flatten().collect()
}

fn growth() -> Vec<Case> {
    vec![
        Case::growth("tree/bushy", 1_000_000, LINEAR, |leaves| {
            round_trip::<f64>(10, leaves.ilog10())
        }),
        Case::growth("tree/deep", 1_000_000, LINEAR, |depth| round_trip::<f64>(1, depth as u32)),
        Case::growth("tree/wide", 1_000_000, LINEAR, |width| round_trip::<f64>(width as u32, 1)),
        Case::growth("tree/exact", 100_000, LINEAR, |leaves| {
            round_trip::<Rational>(10, leaves.ilog10())
        }),
        Case::growth("tree/efg", 100_000, LINEAR, |leaves| {
            let tree = sample::<f64>(10, leaves.ilog10())?;
            ensure!(Tree::from_efg(&tree.to_efg().to_string())? == tree);
            Ok(())
        }),
        Case::growth("tree/unfold", 1_000_000, LINEAR, |nodes| {
            let chain = sample::<f64>(1, nodes as u32)?;
            let top: Unfolding<_> =
                unfold(&mut chain.game()?, &|_: &_| 0.0, Extent::Depth(u32::MAX))?;
            ensure!(*top.tree() == chain);
            Ok(())
        }),
        Case::growth("tree/efg-many-players", 100_000, LINEAR, |count| {
            let [names, payoffs, leaves] = [r#""" "#, "1 ", r#"t "" 1 "#].map(|x| x.repeat(count));
            let head = format!(r#"EFG 2 R "" {{ {names}}} p "" 1 1 {{ {names}}} 1 {{ {payoffs}}}"#);
            let refusal = read(format!("{head} {leaves}").as_bytes()).err();
            ensure!(refusal.is_some_and(|why| why.to_string().contains("not two players")));
            Ok(())
        }),
        Case::growth("tree/serde", 100_000, LINEAR, |leaves| {
            let tree = sample::<Rational>(10, leaves.ilog10())?;
            ensure!(
                serde_json::from_str::<Tree<Rational>>(&serde_json::to_string(&tree)?)? == tree
            );
            Ok(())
        }),
        Case::growth("tree/dot", 100_000, LINEAR, |leaves| {
            let tree = sample::<f64>(10, leaves.ilog10())?;
            let dot =
                tree.to_dot().strategy(&tree.optimal_strategy(Side::Max)).attack(tree.leaves());
            ensure!(dot.to_string().lines().count() > 2 * tree.node_count());
            Ok(())
        }),
    ]
}

fn refusals() -> Vec<Case> {
    vec![
        Case::refusal("tree/too-many-nodes", "more than", || sample::<f64>(2, 28).map(drop)),
        Case::refusal("tree/unfold-too-deep", "more than", || {
            unfold::<f64, _, _>(&mut Qubic::new(), &LineEvaluator, Extent::Depth(9))?;
            Ok(())
        }),
        Case::refusal("tree/huge-exponent", "past the limit", || read(b"max(1e999999999)")),
        Case::refusal("tree/endless-digits", "past the limit", || read(&vec![b'7'; 50_000_000])),
        Case::refusal("tree/exact-value-too-long", "use f64", || {
            read(format!("{}1{}", "avg(0,".repeat(1_000_000), ")".repeat(1_000_000)).as_bytes())
        }),
    ]
}

fn file_refusals() -> Vec<Case> {
    vec![
        Case::refusal("tree/many-exponents", "written out", || {
            read(format!("max({})", "1e4000,".repeat(2_000_000)).as_bytes())
        }),
        Case::refusal("tree/not-a-tree", "line 1, column 1", || {
            ",".repeat(100_000_000).parse::<Tree>()?;
            Ok(())
        }),
        Case::refusal("tree/efg-long-probabilities", "use f64", || {
            let actions: String = unlike_fractions().map(|p| format!(r#""" {p} "#)).collect();
            let leaves = r#"t "" 0 "#.repeat(unlike_fractions().count() + 1);
            read_efg(&format!(r#"c "" 1 {{ "" 1 {actions}}} 0 {leaves}"#))
        }),
        Case::refusal("tree/efg-long-payoffs", "write them as decimals", || {
            let node = |(k, fee)| format!(r#"p "" 1 {k} {{ "" }} {k} {{ {fee} -{fee} }} "#);
            read_efg(&(1..).zip(unlike_fractions()).map(node).collect::<String>())
        }),
        Case::refusal("tree/efg-repeated-payoff", "written out", || {
            let [long, actions, leaves] = ["7", r#""" "#, r#"t "" 1 "#].map(|x| x.repeat(99_999));
            read_efg(&format!(r#"p "" 1 1 {{ {actions}}} 1 {{ {long} 0 }} {leaves}"#))
        }),
    ]
}

fn game_refusals() -> Vec<Case> {
    vec![
        Case::refusal("tree/chance-weights", "more than 2^64", || {
            Ok(check_game(&mut Copying::new(Throw { faces: 2, weight: u64::MAX, done: false }), 1)?)
        }),
        Case::refusal("tree/endless-moves", "more than 65536 moves", || {
            Ok(check_game(&mut Copying::new(Throw { faces: u64::MAX, weight: 1, done: false }), 1)?)
        }),
        Case::refusal("tree/weights-do-not-fit", "no common denominator", || {
            let tree: Tree<Rational> = "avg(1e-20: 0, 0.99999999999999999999: 1)".parse()?;
            Ok(tree.game().map(drop)?)
        }),
        Case::refusal("tree/payoff-beyond-a-score", "the payoff 1000000000", || {
            let tree: Tree = "max(0, 1e305)".parse()?;
            Solver::new().solve(&mut tree.game()?)?;
            Ok(())
        }),
    ]
}

/// A game of one throw of a die.
#[derive(Clone, Copy)]
struct Throw {
    faces: u64,
    weight: u64,
    done: bool,
}

impl State for Throw {
    type Move = u64;

    fn turn(&self) -> Turn {
        if self.done { Turn::Over(Outcome::Draw) } else { Turn::Chance }
    }

    fn moves(&self) -> impl Iterator<Item = u64> + use<> {
        0..self.faces
    }

    fn after(&self, _: &u64) -> Self {
        Self { done: true, ..*self }
    }

    fn weight(&self, _: &u64) -> u64 {
        self.weight
    }
}

/// Small fractions whose sum has a long denominator.
fn unlike_fractions() -> impl Iterator<Item = String> {
    (1..=20_000).map(|k| format!("1/1{k:012}"))
}

fn read_efg(nodes: &str) -> Result<()> {
    read(format!(r#"EFG 2 R "" {{ "A" "B" }} {nodes}"#).as_bytes())
}

fn sample<S: Scalar>(branching: u32, height: u32) -> Result<Tree<S>> {
    Ok(Tree::alternating(Side::Max, branching, height, |leaf| S::from_ratio(leaf as u64 % 9, 8))?)
}

/// Builds, evaluates, prints, parses and drops.
fn round_trip<S: Scalar>(branching: u32, height: u32) -> Result<()> {
    let (value, text) =
        sample::<S>(branching, height).map(|tree| (tree.value(), tree.to_string()))?;
    ensure!(text.parse::<Tree<S>>()?.value() == value);
    Ok(())
}

fn read(bytes: &[u8]) -> Result<()> {
    Tree::<Rational>::read(bytes)?;
    Ok(())
}
