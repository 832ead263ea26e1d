//! Turning the region solver's choices, which hold up to symmetry, into steps on real nodes.

use dashu_int::UBig;
use mimav_tree::{Kind, NodeId};

use super::plan::{Step, write_out};
use super::regions::{RegionId, Solver};
use crate::counting::Draw;
use crate::error::Result;
use crate::general::{ExplorationGame, Pmf};

/// A region where it lies in the tree: under `top`, and under no deeper explored node.
#[derive(Clone)]
struct Located {
    top: NodeId,
    counts: Vec<u32>,
    id: RegionId,
}

/// The least loss, and a plan that has it.
pub(super) fn solve(
    game: &ExplorationGame,
    shortfalls: &[UBig],
    budget: u32,
) -> Result<(UBig, Vec<Step>)> {
    let (meters, top) = (game.limits.start(), NodeId::ROOT);
    let mut solver = Solver::new(game, shortfalls, &meters);
    let shape = solver.shapes.layout(top, &[])?.shape(top);
    let root =
        Located { top, counts: game.counts.clone(), id: solver.region(shape, &game.counts)? };
    let loss = solver.choose(&[root.id], budget)?.loss;
    let steps =
        write_out(vec![(game.pmf_of([(&game.classes[0], &root.counts)]), vec![root])], |belief| {
            let budget_left = budget + 1 - belief.len() as u32;
            expand(game, &mut solver, &belief, budget_left)
        })?;
    Ok((loss, steps))
}

type Outcomes = Vec<(Pmf, Vec<Located>)>;

fn expand(
    game: &ExplorationGame,
    solver: &mut Solver,
    belief: &[Located],
    budget: u32,
) -> Result<(NodeId, Outcomes)> {
    let mut ids = belief.iter().map(|region| region.id).collect();
    solver.normalise(&mut ids);
    let mut tops: Vec<_> = belief.iter().map(|region| region.top).collect();
    tops.sort_unstable();
    let Some((id, cut)) = solver.choose(&ids, budget)?.explore else {
        let best = belief.iter().min_by(|a, b| solver.compare(a.id, b.id));
        return Ok((first_leaf(game, best.expect("a belief has a region").top, &tops), Vec::new()));
    };
    let index = belief.iter().position(|region| region.id == id).expect("it is in the belief");
    let layout = solver.shapes.layout(belief[index].top, &tops)?;
    let node = solver.shapes.locate(&layout, cut)?;

    let mut draw = Draw::new(&belief[index].counts, solver.shapes.size(cut.inside));
    let mut outcomes = Vec::new();
    while draw.advance() {
        solver.meters.work(game.pmf_steps + 2 * belief.len() as u64)?;
        solver.meters.store((belief.len() + 8) * (64 + size_of_val(&draw.taken[..])))?;
        let ([inside, outside], mut next) = (solver.sides(cut, &draw)?, belief.to_vec());
        next[index] = Located { top: next[index].top, counts: draw.left.clone(), id: outside };
        next.push(Located { top: node, counts: draw.taken.clone(), id: inside });
        let within = next.iter().filter(|region| game.is_within(region.top, node));
        outcomes.push((game.pmf_of(within.map(|region| (&game.classes[0], &region.counts))), next));
    }
    Ok((node, outcomes))
}

/// The first leaf under `top` that is under no other of the sorted `tops`.
fn first_leaf(game: &ExplorationGame, top: NodeId, tops: &[NodeId]) -> NodeId {
    let (tree, mut index) = (game.shape(), top.index());
    loop {
        let node = tree.node(index).expect("no region is empty");
        if node != top && tops.binary_search(&node).is_ok() {
            index = game.span(node).end;
        } else if tree.kind(node) == Kind::Leaf {
            return node;
        } else {
            index += 1;
        }
    }
}
