//! The fewest changes that meet one or two demands, as a MaxSAT problem on the live nodes.
//!
//! A variable says that a node meets a demand, and another that a leaf is changed. The optimum is
//! found by OLL (Andres, Kaufmann, Matheis and Schaub, 2012): assume that no leaf changes, and let
//! each unsatisfiable core raise the lower bound by one and allow one change among its members.

use std::cell::Cell;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use mimav_tree::Kind;
use rustc_hash::FxHashMap;

use super::floors::Floors;
use crate::graph::{Change, Demand, Explorer, Halt, Id, Reading, Step, Work};

const TICKS_PER_CLAUSE: usize = 48;
const TICKS_PER_PROPAGATION: u64 = 16;
/// The solver is interrupted after this many conflicts, so that its work can be counted.
const CONFLICTS_AT_ONCE: u32 = 2_000;

pub(super) enum Answer {
    /// Changes that meet the demands.
    Met(Vec<Change>),
    /// No fewer changes meet the demands, and this is more than the cap.
    AtLeast(u32),
}

/// The fewest changes that meet all the demands, if there are at most `cap`; or any that do, if
/// they are easy to find and no more than `enough`. `floor` is raised as the lower bound rises, so
/// that it counts even if the work runs out.
pub(super) fn meet(
    explorer: &mut Explorer<'_>,
    demands: &[Demand],
    (cap, enough): (u32, u32),
    floor: &mut u32,
) -> Step<Answer> {
    // Two demands pull opposite ways, so no change serves both, and their floors add up.
    let (mut sides, mut least) = (Vec::new(), 0_u32);
    for &demand in demands.iter().filter(|demand| demand.level > f64::NEG_INFINITY) {
        let side = sides.push_mut(Floors::new(demand, cap - least));
        least = least.saturating_add(side.of(explorer, demand.node)?);
        *floor = least.max(*floor);
        if least > cap {
            return Ok(Answer::AtLeast(least));
        }
    }
    let mut changes: Vec<_> =
        sides.iter().flat_map(|side| side.suggestion(explorer.graph)).collect();
    changes.sort_by_key(|change| change.0);
    changes.dedup_by_key(|change| change.0);
    explorer.change(&changes);
    if changes.len() as u32 <= enough.max(*floor) && (least == 0 || are_met(explorer, &sides)?) {
        return Ok(Answer::Met(changes));
    }
    let mut formula = Formula::new(sides, explorer.work);
    for side in 0..formula.sides.len() {
        let top = formula.literal(explorer, side, formula.sides[side].demand.node)?;
        formula.oll.clause(top)?;
    }
    loop {
        formula.define_waiting(explorer)?;
        if !formula.oll.minimise(cap, floor)? {
            return Ok(Answer::AtLeast(cap + 1));
        }
        let changes = formula.changes(explorer);
        explorer.change(&changes);
        if !formula.define_spoilt(explorer)? {
            return Ok(Answer::Met(changes));
        }
    }
}

/// Whether the changes last made meet the demands of all sides.
fn are_met(explorer: &mut Explorer<'_>, sides: &[Floors]) -> Step<bool> {
    sides
        .iter()
        .try_fold(true, |all, side| Ok(all && explorer.meets(side.demand, Reading::Changed)?))
}

/// The variable of a node under the demand of one side.
type Variable = (usize, Id, Lit);

struct Formula<'w> {
    oll: Oll<'w>,
    sides: Vec<Floors>,
    literals: FxHashMap<(usize, Id), Lit>,
    /// The leaves that may change, in the order in which they were met.
    leaves: Vec<Id>,
    /// Variables whose clauses are still to be written.
    waiting: Vec<Variable>,
    /// Inner nodes that are met without changes. They get clauses only once changes for the other
    /// side are seen to spoil them.
    trusted: Vec<Variable>,
}

impl<'w> Formula<'w> {
    fn new(sides: Vec<Floors>, work: &'w Work) -> Self {
        let (literals, leaves, waiting, trusted) = Default::default();
        Self { oll: Oll::new(work), sides, literals, leaves, waiting, trusted }
    }

    /// The literal of a node; `None` if the node is dead.
    fn literal(&mut self, explorer: &mut Explorer<'_>, side: usize, node: Id) -> Step<Option<Lit>> {
        let floor = self.sides[side].of(explorer, node)?;
        if self.sides[side].is_dead(floor) {
            return Ok(None);
        } else if floor == 0 && self.sides.len() == 1 {
            return Ok(Some(self.oll.truth));
        } else if let Some(&known) = self.literals.get(&(side, node)) {
            return Ok(Some(known));
        }
        let literal = self.oll.variable();
        self.literals.insert((side, node), literal);
        match (explorer.graph.kind(node), floor) {
            (Kind::Leaf, _) => self.define_leaf(explorer, (side, node, literal), floor > 0)?,
            (_, 0) => self.trusted.push((side, node, literal)),
            _ => self.waiting.push((side, node, literal)),
        }
        Ok(Some(literal))
    }

    fn define_leaf(
        &mut self,
        explorer: &Explorer<'_>,
        (side, leaf, literal): Variable,
        must_change: bool,
    ) -> Step<()> {
        if must_change {
            self.oll.penalise(literal);
            self.leaves.push(leaf);
        }
        let Some(&other) = self.literals.get(&(1 - side, leaf)) else { return Ok(()) };
        let suits_both = |level| self.sides.iter().all(|side| side.demand.is_met_by(level));
        let graph = &*explorer.graph;
        if suits_both(graph.level(leaf))
            || graph.wrong_levels(leaf).any(|wrong| suits_both(wrong.0))
        {
            return Ok(());
        }
        self.oll.clause([!literal, !other])
    }

    fn define_waiting(&mut self, explorer: &mut Explorer<'_>) -> Step<()> {
        while let Some((side, node, literal)) = self.waiting.pop() {
            let mut children = Vec::new();
            for edge in explorer.graph.edges(node) {
                let child = explorer.child(node, edge)?;
                children.push(self.literal(explorer, side, child)?);
            }
            if self.sides[side].demand.chooses_at(explorer.graph, node) {
                self.oll.clause(children.into_iter().flatten().chain([!literal]))?;
            } else {
                let truth = Some(self.oll.truth);
                for child in children.into_iter().filter(|child| *child != truth) {
                    self.oll.clause(child.into_iter().chain([!literal]))?;
                }
            }
        }
        Ok(())
    }

    /// The changes of the solver's model.
    fn changes(&self, explorer: &Explorer<'_>) -> Vec<Change> {
        let graph = &*explorer.graph;
        let change = |&leaf: &Id| {
            let is_asked = |side: &usize| {
                self.literals.get(&(*side, leaf)).is_some_and(|&l| self.oll.holds(l))
            };
            let asked =
                || (0..self.sides.len()).filter(is_asked).map(|side| self.sides[side].demand);
            let side = asked().find(|demand| !demand.is_met_by(graph.level(leaf)))?.side;
            let suits = |level: &f64| asked().all(|demand| demand.is_met_by(*level));
            let furthest = graph.best_error(leaf, side).filter(suits);
            let any = || graph.wrong_levels(leaf).map(|wrong| wrong.0).find(suits);
            Some((leaf, furthest.or_else(any)?))
        };
        let mut changes: Vec<_> = self.leaves.iter().filter_map(change).collect();
        changes.sort_by_key(|change| change.0);
        changes.dedup();
        changes
    }

    /// Whether the changes miss a demand. If so, the trusted nodes that they spoil get clauses.
    fn define_spoilt(&mut self, explorer: &mut Explorer<'_>) -> Step<bool> {
        let is_missed = !are_met(explorer, &self.sides)?;
        let mut next = 0;
        while is_missed && let Some(&(side, node, _)) = self.trusted.get(next) {
            if explorer.meets(self.sides[side].demand.at(node), Reading::Changed)? {
                next += 1;
            } else {
                self.waiting.push(self.trusted.swap_remove(next));
                self.define_waiting(explorer)?;
            }
        }
        Ok(is_missed)
    }
}

/// Interrupts the solver after some conflicts.
struct ConflictLimit(Cell<u32>);

impl Callbacks for ConflictLimit {
    fn on_start(&mut self) {
        self.0.set(CONFLICTS_AT_ONCE);
    }

    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.0.set(self.0.get().saturating_sub(u32::from(matches!(kind, ClauseKind::Learnt))));
    }

    fn stop(&self) -> bool {
        self.0.get() == 0
    }
}

/// Minimises the number of penalised literals that are true. Clauses may be added between calls.
struct Oll<'w> {
    solver: Solver<ConflictLimit>,
    work: &'w Work,
    /// A literal that always holds.
    truth: Lit,
    /// The literals that are assumed to be false.
    penalised: Vec<Lit>,
    /// For a literal that says "k members of a core are true", the one for k + 1.
    successors: FxHashMap<Lit, Lit>,
    /// The number of cores so far, which is a lower bound.
    cost: u32,
}

impl<'w> Oll<'w> {
    fn new(work: &'w Work) -> Self {
        let mut solver =
            Solver::new(SolverOpts::default(), ConflictLimit(Cell::new(CONFLICTS_AT_ONCE)));
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self {
            solver,
            work,
            truth,
            penalised: Vec::new(),
            successors: FxHashMap::default(),
            cost: 0,
        }
    }

    fn variable(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn clause(&mut self, literals: impl IntoIterator<Item = Lit>) -> Step<()> {
        self.solver.add_clause_reuse(&mut literals.into_iter().collect());
        self.work.spend(TICKS_PER_CLAUSE)
    }

    fn penalise(&mut self, literal: Lit) {
        self.penalised.push(literal);
    }

    fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    /// Finds an optimal model, unless it would cost more than `cap`.
    fn minimise(&mut self, cap: u32, floor: &mut u32) -> Step<bool> {
        // Cores are relaxed only when no disjoint one is left, which keeps them small.
        let mut cores: Vec<Vec<Lit>> = Vec::new();
        loop {
            let assumed: Vec<_> = self.penalised.iter().map(|&literal| !literal).collect();
            if let Some(core) = self.core(&assumed)? {
                self.cost = if core.is_empty() { cap + 1 } else { self.cost + 1 };
                *floor = self.cost.max(*floor);
                if self.cost > cap {
                    return Ok(false);
                }
                let core = cores.push_mut(self.trimmed(core)?);
                core.sort_unstable();
                self.penalised.retain(|literal| core.binary_search(literal).is_err());
            } else if cores.is_empty() {
                return Ok(true);
            } else {
                for core in cores.drain(..) {
                    self.relax(&core, (cap - self.cost) as usize + 2)?;
                }
            }
        }
    }

    /// The negations of some assumptions that cannot all hold; `None` if all can.
    fn core(&mut self, assumed: &[Lit]) -> Step<Option<Vec<Lit>>> {
        loop {
            let before = self.solver.num_propagations();
            let verdict = self.solver.solve_limited(assumed);
            let ticks = (self.solver.num_propagations() - before) * TICKS_PER_PROPAGATION;
            self.work.spend(usize::try_from(ticks).map_err(|_| Halt::Spent)?)?;
            if verdict != lbool::UNDEF {
                return Ok((verdict == lbool::FALSE).then(|| self.solver.unsat_core().to_vec()));
            }
        }
    }

    /// Asks again with the core alone, which often drops members.
    fn trimmed(&mut self, core: Vec<Lit>) -> Step<Vec<Lit>> {
        let assumed: Vec<_> = core.iter().map(|&literal| !literal).collect();
        Ok(self.core(&assumed)?.filter(|smaller| !smaller.is_empty()).unwrap_or(core))
    }

    /// One member of the core is paid for. A second is penalised in its place.
    fn relax(&mut self, core: &[Lit], most: usize) -> Step<()> {
        self.penalised.extend(core.iter().filter_map(|literal| self.successors.get(literal)));
        let counts = self.totalizer(core, most)?;
        self.penalised.extend(counts.get(1));
        self.successors.extend(counts.windows(2).map(|pair| (pair[0], pair[1])));
        Ok(())
    }

    /// Literals that must hold if 1, 2, … `most` of the inputs do (Bailleux and Boufkhad, 2003).
    fn totalizer(&mut self, inputs: &[Lit], most: usize) -> Step<Vec<Lit>> {
        if inputs.len() < 2 {
            return Ok(inputs.to_vec());
        }
        let (left, right) = inputs.split_at(inputs.len() / 2);
        let (left, right) = (self.totalizer(left, most)?, self.totalizer(right, most)?);
        let counts: Vec<_> = (0..most.min(inputs.len())).map(|_| self.variable()).collect();
        for here in 0..=left.len() {
            for there in usize::from(here == 0)..=right.len().min(counts.len() - here) {
                let reasons = [left[..here].last(), right[..there].last()];
                let reasons = reasons.into_iter().flatten().map(|&literal| !literal);
                self.clause(reasons.chain([counts[here + there - 1]]))?;
            }
        }
        Ok(counts)
    }
}
