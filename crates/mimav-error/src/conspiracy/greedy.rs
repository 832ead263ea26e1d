//! A quick attack without chance, which is the cheapest if no leaf is shared.

use mimav_tree::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::count::IMPOSSIBLE;
use crate::graph::{Change, Demand, Explorer, Goal, Id, Reading, Step, UNSEEN, seen_by};

/// Changes for one move can help the other too, and then more must follow.
const ROUNDS: usize = 4;

/// Some changes that reach the goal, if they are easy to find.
pub(super) fn attack(explorer: &mut Explorer<'_>, goal: &Goal) -> Step<Option<Vec<Change>>> {
    let mut attacks = Vec::new();
    for way in 0..2 {
        let mut changes = Vec::new();
        for _ in 0..ROUNDS {
            explorer.change(&changes);
            let Some(demand) = next_demand(explorer, goal, way)? else {
                attacks.push(changes);
                break;
            };
            let taken = changes.iter().map(|change: &Change| change.0).collect();
            let mut costs = Costs { demand, taken, known: FxHashMap::default() };
            if costs.of(explorer, demand.node)? == IMPOSSIBLE {
                break;
            }
            costs.collect(explorer, demand.node, &mut changes);
        }
    }
    Ok(attacks.into_iter().min_by_key(Vec::len))
}

/// What the present changes still miss, on one of two ways to the goal; `None` if they reach it.
fn next_demand(explorer: &mut Explorer<'_>, goal: &Goal, way: usize) -> Step<Option<Demand>> {
    let demands = match goal {
        Goal::Any(_) | Goal::All(_) => goal.ways().into_iter().cycle().nth(way).unwrap_or_default(),
        Goal::Contest(contest) => {
            let chosen = seen_by(contest.mover, explorer.value(contest.chosen, Reading::Changed)?);
            let rise = contest.demands(chosen, chosen)[1];
            if way == 0 || explorer.meets(rise, Reading::Changed)? {
                vec![rise]
            } else {
                let rivals =
                    seen_by(contest.mover, explorer.value(contest.rivals, Reading::Changed)?);
                let low_enough = (chosen - (rise.level - rivals)).min(chosen.next_down());
                vec![contest.demands(chosen, low_enough)[0]]
            }
        }
    };
    for demand in demands {
        if !explorer.meets(demand, Reading::Changed)? {
            return Ok(Some(demand));
        }
    }
    Ok(None)
}

/// The changes that meet a demand, counted as if every line had leaves of its own.
struct Costs {
    demand: Demand,
    /// The leaves that are changed already.
    taken: FxHashSet<Id>,
    known: FxHashMap<Id, u32>,
}

impl Costs {
    fn of(&mut self, explorer: &mut Explorer<'_>, node: Id) -> Step<u32> {
        if let Some(&cost) = self.known.get(&node) {
            return Ok(cost);
        }
        explorer.work.spend(8)?;
        let (demand, mut cost) = (self.demand, IMPOSSIBLE);
        if explorer.meets(demand.at(node), Reading::Changed)? {
            cost = 0;
        } else if explorer.graph.kind(node) == Kind::Leaf {
            let helps = demand.can_be_met_at(explorer.graph, node);
            cost = if helps && !self.taken.contains(&node) { 1 } else { IMPOSSIBLE };
        } else if demand.chooses_at(explorer.graph, node) {
            // Trying every move would unfold all of a deep search. Past the best few, only those
            // that were looked at before are tried.
            for edge in explorer.edges(node) {
                let child = explorer.graph.target(edge);
                if cost == IMPOSSIBLE || cost > 1 && child != UNSEEN && is_explored(explorer, child)
                {
                    let child = explorer.child(node, edge)?;
                    cost = cost.min(self.of(explorer, child)?);
                }
            }
        } else {
            cost = 0;
            for edge in explorer.edges(node) {
                let child = explorer.child(node, edge)?;
                let below = self.of(explorer, child)?;
                if below == IMPOSSIBLE {
                    cost = IMPOSSIBLE;
                    break;
                }
                cost = cost.saturating_add(below).min(IMPOSSIBLE - 1);
            }
        }
        self.known.insert(node, cost);
        Ok(cost)
    }

    /// Adds the changes behind a finite cost, each once.
    fn collect(&mut self, explorer: &Explorer<'_>, top: Id, changes: &mut Vec<Change>) {
        let (graph, mut open) = (&*explorer.graph, vec![top]);
        while let Some(node) = open.pop() {
            let children = graph.children(node).iter().copied();
            // A node that is dealt with costs nothing more.
            match (self.known.insert(node, 0), graph.kind(node)) {
                (None | Some(0), _) => {}
                (_, Kind::Leaf) => changes
                    .extend(graph.best_error(node, self.demand.side).map(|level| (node, level))),
                _ if self.demand.chooses_at(graph, node) => {
                    let cost = |child: &Id| self.known.get(child).unwrap_or(&IMPOSSIBLE);
                    open.extend(children.min_by_key(cost));
                }
                _ => open.extend(children),
            }
        }
    }
}

fn is_explored(explorer: &Explorer<'_>, node: Id) -> bool {
    !explorer.graph.children(node).contains(&UNSEEN)
}
