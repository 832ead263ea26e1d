//! Sparse Gaussian elimination without subtraction (Grassmann, Taksar and Heyman), front by front.
//!
//! Eliminating a node sends the walks that enter it straight on to where they would leave it. The
//! pivot, the chance of leaving, is the sum of the row's other entries and never 1 minus the
//! chance of staying. Every number is thus built from positive ones, and keeps its relative
//! accuracy however rare the exits are.

use super::block::Block;
use super::entry::{Entry, Product};
use super::plan::{Front, Plan};

/// Pivots that are applied to the rest of a front in one matrix product.
const PANEL: usize = 16;
/// The multiplications from which a call to the matrix kernel pays.
const KERNEL_WORK: usize = 600;

/// The factors of I − P, where the walk ends at the fixed nodes.
#[derive(Debug)]
pub(super) struct Factors<T> {
    /// For each front, its pivots' rows, then the pivots' columns of each other row.
    entries: Vec<T>,
    /// The nodes that were fixed, or nothing before the first factorisation.
    fixed: Vec<bool>,
}

impl<T: Entry> Factors<T> {
    pub(super) fn new() -> Self {
        Self { entries: Vec::new(), fixed: Vec::new() }
    }

    /// Factorises for these fixed nodes, unless that was the last thing done.
    pub(super) fn update(&mut self, plan: &Plan, block: &Block<T>, fixed: &[bool]) {
        if self.fixed == fixed {
            return;
        }
        self.fixed = fixed.to_vec();
        self.entries.clear();
        self.entries.reserve_exact(plan.entries as usize);
        let mut remainders: Vec<Vec<T>> = Vec::with_capacity(plan.fronts.len());
        let (mut positions, mut dense, mut panel) = (vec![0; block.len()], Vec::new(), Vec::new());
        let mut columns = Vec::new();
        for front in &plan.fronts {
            let (size, pivots) = (front.members.len(), front.pivots);
            front
                .members
                .iter()
                .zip(0..)
                .for_each(|(&node, position)| positions[node as usize] = position);
            assemble(front, block, fixed, &positions, &mut dense);
            for &child in &front.children {
                let (child, remainder) =
                    (&plan.fronts[child], std::mem::take(&mut remainders[child]));
                let members = child.members[child.pivots..].iter();
                columns.clear();
                columns.extend(members.map(|&node| positions[node as usize]));
                columns.push(size);
                add_remainder(&remainder, &columns, size, &mut dense);
            }
            eliminate(&mut dense, size, pivots, &mut panel);

            let mut remainder = Vec::with_capacity((size - pivots) * (size + 1 - pivots));
            for (index, row) in dense.chunks_exact(size + 1).enumerate() {
                if index < pivots {
                    self.entries.extend_from_slice(&row[..size]);
                } else {
                    self.entries.extend_from_slice(&row[..pivots]);
                    remainder.extend_from_slice(&row[pivots..]);
                }
            }
            remainders.push(remainder);
        }
    }

    /// Turns the right-hand side `values` into the solution.
    pub(super) fn solve(&self, plan: &Plan, values: &mut [T]) {
        let (mut local, mut rest) = (Vec::new(), &self.entries[..]);
        let gather = |front: &Front, values: &[T], local: &mut Vec<T>| {
            local.clear();
            local.extend(front.members.iter().map(|&node| values[node as usize].clone()));
        };
        for front in &plan.fronts {
            gather(front, values, &mut local);
            for (index, &node) in front.members.iter().enumerate() {
                let is_pivot = index < front.pivots;
                let row;
                (row, rest) = rest.split_at(if is_pivot { local.len() } else { front.pivots });
                let known = index.min(front.pivots);
                let gained = dot(&row[..known], &local[..known]);
                local[index].increase(&gained);
                if is_pivot {
                    local[index].divide(&row[index]);
                }
                values[node as usize] = local[index].clone();
            }
        }
        let mut end = self.entries.len();
        for front in plan.fronts.iter().rev() {
            let size = front.members.len();
            end -= front.pivots * (2 * size - front.pivots);
            gather(front, values, &mut local);
            for index in (0..front.pivots).rev() {
                let row = &self.entries[end + index * size..][..size];
                let gained = dot(&row[index + 1..], &local[index + 1..]);
                local[index].increase(&gained);
                values[front.members[index] as usize] = local[index].clone();
            }
        }
    }

    /// The same for the transposed system: turns the walks that arrive at each node into its visits.
    pub(super) fn solve_transposed(&self, plan: &Plan, values: &mut [T]) {
        let mut pass_on = |from: u32, shares: &[T], targets: &[u32], pivot: Option<&T>| {
            pivot.inspect(|pivot| values[from as usize].divide(pivot));
            let mass = values[from as usize].clone();
            for (share, &target) in shares.iter().zip(targets) {
                values[target as usize].accumulate(share, &mass);
            }
        };
        let mut end = 0;
        for Front { members, pivots, .. } in &plan.fronts {
            let rows = self.entries[end..].chunks_exact(members.len()).take(*pivots);
            for (index, row) in rows.enumerate() {
                pass_on(members[index], &row[index + 1..], &members[index + 1..], None);
            }
            end += pivots * (2 * members.len() - pivots);
        }
        for Front { members, pivots, .. } in plan.fronts.iter().rev() {
            for (index, &node) in members.iter().enumerate().rev() {
                let is_pivot = index < *pivots;
                end -= if is_pivot { members.len() } else { *pivots };
                let row = &self.entries[end..];
                pass_on(node, &row[..index.min(*pivots)], members, is_pivot.then(|| &row[index]));
            }
        }
    }
}

/// Fills a front with its own arcs. Each row ends with the chance of leaving the component.
fn assemble<T: Entry>(
    front: &Front,
    block: &Block<T>,
    fixed: &[bool],
    positions: &[usize],
    dense: &mut Vec<T>,
) {
    let size = front.members.len();
    dense.clear();
    dense.resize(size * (size + 1), T::ZERO);
    for (row, &node) in dense.chunks_exact_mut(size + 1).zip(&front.members[..front.pivots]) {
        row[size] = if fixed[node as usize] { T::ONE } else { block.exits[node as usize].clone() };
    }
    for [from, to, arc] in front.arcs.iter().map(|arc| arc.map(|index| index as usize)) {
        if !fixed[from] {
            dense[positions[from] * (size + 1) + positions[to]] = block.arcs.weights[arc].clone();
        }
    }
}

/// Adds what a child left over to a front, in which the child's columns are `columns`.
fn add_remainder<T: Entry>(remainder: &[T], columns: &[usize], size: usize, dense: &mut [T]) {
    for (terms, &row) in remainder.chunks_exact(columns.len()).zip(columns) {
        let row = &mut dense[row * (size + 1)..][..=size];
        terms.iter().zip(columns).for_each(|(term, &column)| row[column].increase(term));
    }
}

/// Eliminates the first `pivots` nodes of a front. A pivot's row ends up with the chance of
/// leaving on the diagonal, and the chances of where to on its right.
fn eliminate<T: Entry>(dense: &mut [T], size: usize, pivots: usize, panel: &mut Vec<T>) {
    let width = size + 1;
    for start in (0..pivots).step_by(PANEL) {
        let end = pivots.min(start + PANEL);
        for pivot in start..end {
            let (done, rest) = dense.split_at_mut(pivot * width);
            let row = &mut rest[..width];
            redirect(row, &done[start * width..], start, width);
            let mut leaving = T::ZERO;
            row[pivot + 1..].iter().for_each(|chance| leaving.increase(chance));
            row[pivot + 1..].iter_mut().for_each(|chance| chance.divide(&leaving));
            row[pivot] = leaving;
        }
        let (done, rest) = dense.split_at_mut(end * width);
        let (done, inner, columns) = (&done[start * width..], end - start, width - end);
        match T::KERNEL.filter(|_| (size - end) * columns * inner >= KERNEL_WORK) {
            None => rest.chunks_exact_mut(width).for_each(|row| redirect(row, done, start, width)),
            Some(kernel) => {
                panel.clear();
                for row in rest.chunks_exact_mut(width) {
                    redirect(&mut row[..end], done, start, width);
                    panel.extend_from_slice(&row[start..end]);
                }
                let (sum, right) = (&mut rest[end..], &done[end..]);
                kernel(Product { sum, left: panel, right, inner, columns, stride: width });
            }
        }
    }
}

/// Passes what `row` sends to finished pivots on to their successors. `done` holds the rows of
/// those pivots, the first of which is number `start`.
#[inline]
fn redirect<T: Entry>(row: &mut [T], done: &[T], start: usize, width: usize) {
    for (pivot, onward) in (start..).zip(done.chunks_exact(width)) {
        let (before, after) = row.split_at_mut(pivot + 1);
        let share = before[pivot].clone();
        if !share.vanishes() {
            after.iter_mut().zip(&onward[pivot + 1..]).for_each(|(to, p)| to.accumulate(&share, p));
        }
    }
}

/// Four partial sums, so that floats need not wait for each other.
#[inline]
fn dot<T: Entry>(a: &[T], b: &[T]) -> T {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    let mut sums = [T::ZERO; 4];
    for (a, b) in a.iter().zip(b) {
        (0..4).for_each(|lane| sums[lane].accumulate(&a[lane], &b[lane]));
    }
    let [mut sum, others @ ..] = sums;
    others.iter().for_each(|other| sum.increase(other));
    a_rest.iter().zip(b_rest).for_each(|(a, b)| sum.accumulate(a, b));
    sum
}
