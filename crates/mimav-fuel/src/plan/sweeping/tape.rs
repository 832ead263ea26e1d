//! The options of a component in one flat list, for sweeps that hardly branch.

use super::block::Block;

/// An option. Most have one or two arcs, for which a loop costs more than its body.
struct Entry<'a> {
    node: u32,
    /// Whether it is the first option of its node.
    is_first: bool,
    constant: f64,
    /// Its first two arcs. One that it lacks has no weight.
    targets: [u32; 2],
    weights: [f64; 2],
    further: &'a [(u32, f64)],
}

pub(super) struct Tape<'a>(Vec<Entry<'a>>);

impl<'a> Tape<'a> {
    /// The options of some nodes, each of which has at least one.
    pub(super) fn new(block: &'a Block<'_>, order: &[usize]) -> Self {
        let mut entries = Vec::with_capacity(block.options.len());
        for &node in order {
            let options = block.options[block.span(node)].iter().enumerate();
            entries.extend(options.map(|(index, option)| {
                let (arcs, node) = (block.arcs(option), node as u32);
                let [first, second] = [0, 1].map(|at| arcs.get(at).copied().unwrap_or((node, 0.0)));
                Entry {
                    node,
                    is_first: index == 0,
                    constant: option.constant,
                    targets: [first.0, second.0],
                    weights: [first.1, second.1],
                    further: arcs.get(2..).unwrap_or_default(),
                }
            }));
        }
        Self(entries)
    }

    /// Gives each node in turn the worth of its best option.
    #[inline(never)]
    pub(super) fn sweep(&self, values: &mut [f64]) {
        let mut best = 0.0;
        for Entry { node, is_first, constant, targets, weights, further } in &self.0 {
            let add = |sum: f64, target: u32, weight: f64| sum + weight * values[target as usize];
            let mut worth = add(add(*constant, targets[0], weights[0]), targets[1], weights[1]);
            further.iter().for_each(|&(target, weight)| worth = add(worth, target, weight));
            best = if *is_first || worth > best { worth } else { best };
            // No option reads its own node with any weight, so that can be written early.
            values[*node as usize] = best;
        }
    }
}
