//! One pass over a chain, from the sinks upward: the work of one fuel level.

use std::ops::Range;

use mimav_core::Scalar;
use mimav_core::work::{Meter, SizeLimit, TooLarge};
use rustc_hash::FxHashMap;

use crate::chain::{Matrix, Segment};
use crate::component::{self, BoxedSolver};

/// Smaller components are set up anew in each pass, so that a million of them take no memory.
const WORTH_KEEPING: usize = 32;
const DIGITS: SizeLimit =
    SizeLimit::new(1 << 28, "bytes of exact values in one fuel level").instead("use f64");

/// The values and the policy for one amount of fuel.
#[derive(Clone, Debug)]
pub(crate) struct Level<S> {
    pub(crate) values: Vec<S>,
    pub(crate) spends: Vec<bool>,
}

impl<S: Scalar> Level<S> {
    /// A level that holds only the payoffs.
    pub(crate) fn blank(matrix: &Matrix<S>) -> Self {
        Self { values: matrix.boundary(), spends: vec![false; matrix.len()] }
    }
}

/// What passes over one chain share.
pub(crate) struct Backup<'a, S> {
    pub(crate) matrix: &'a Matrix<S>,
    /// The solvers of the large components, by first rank.
    solvers: FxHashMap<usize, BoxedSolver<S>>,
    /// The height of the component solved last, and the largest error at that height so far.
    last: (usize, f64),
    /// A bound on the error that linear solves have brought into the last pass, and all before.
    pub(crate) error: f64,
    digits: Meter,
}

impl<'a, S: Scalar> Backup<'a, S> {
    pub(crate) fn new(matrix: &'a Matrix<S>) -> Self {
        Self {
            matrix,
            solvers: FxHashMap::default(),
            last: (0, 0.0),
            error: 0.0,
            digits: Meter::new(DIGITS),
        }
    }

    fn begin(&mut self) -> &'a Matrix<S> {
        (self.last, self.digits) = ((0, 0.0), Meter::new(DIGITS));
        self.matrix
    }

    /// Extends the values of the sinks and the `fixed` nodes to all others, where the walk
    /// drifts. Each jump from a node adds its `running` reward, if there are any.
    pub(crate) fn evaluate(
        &mut self,
        fixed: &[bool],
        running: Option<&[S]>,
        values: &mut [S],
    ) -> Result<(), TooLarge> {
        let matrix = self.begin();
        for segment in &matrix.segments {
            match segment {
                Segment::Acyclic(ranks) => {
                    for rank in ranks.clone().filter(|&rank| !fixed[rank]) {
                        let terms = matrix.jumps.row(rank).map(|(to, p)| (p, &values[to]));
                        values[rank] = S::mean(terms);
                        if let Some(running) = running {
                            values[rank] = values[rank].plus(&running[rank]);
                        }
                        self.count_digits(&values[rank])?;
                    }
                }
                Segment::Cyclic { ranks, height } => {
                    let inflow = self.inflow(ranks, running, values);
                    self.solve(ranks, *height, &mut |solver| {
                        solver.evaluate(&inflow, &fixed[ranks.clone()], &mut values[ranks.clone()])
                    })?;
                    if running.is_none() && !fixed[ranks.clone()].contains(&true) {
                        self.clamp(ranks, values);
                    }
                    values[ranks.clone()].iter().try_for_each(|value| self.count_digits(value))?;
                }
            }
        }
        Ok(())
    }

    /// Computes the level after `previous` into `next`, whose sinks hold their payoffs. `forced`
    /// brings V* of the previous level and returns that of the new one. The result says whether
    /// yet more fuel would help anywhere.
    pub(crate) fn optimise(
        &mut self,
        previous: &Level<S>,
        forced: &mut [S],
        next: &mut Level<S>,
    ) -> Result<bool, TooLarge> {
        let matrix = self.begin();
        let mut rises = false;
        for segment in &matrix.segments {
            match segment {
                Segment::Acyclic(ranks) => rises |= self.back_up(ranks.clone(), forced, next)?,
                Segment::Cyclic { ranks, height } => {
                    let inflow = self.inflow(ranks, None, &next.values);
                    let (reward, spends) =
                        (&forced[ranks.clone()], &mut next.spends[ranks.clone()]);
                    spends.copy_from_slice(&previous.spends[ranks.clone()]);
                    let values = &mut next.values[ranks.clone()];
                    self.solve(ranks, *height, &mut |solver| {
                        solver.optimise(&inflow, reward, spends, values)
                    })?;
                    self.clamp(ranks, &mut next.values);
                    // Rounding must not make more fuel look worse.
                    for rank in ranks.clone() {
                        raise(&mut next.values[rank], &forced[rank]);
                        raise(&mut next.values[rank], &previous.values[rank]);
                        self.count_digits(&next.values[rank])?;
                    }
                    rises |= self.force(ranks.clone(), &next.values, forced);
                }
            }
        }
        Ok(rises)
    }

    /// Solves x = max(offer, running + Px) into `level`, whose flags bring a guess at where the walk
    /// takes the offer. Unlike [`optimise`](Self::optimise), it assumes nothing about the offers.
    pub(crate) fn stop(
        &mut self,
        running: &[S],
        offers: &[S],
        Level { values, spends }: &mut Level<S>,
    ) -> Result<(), TooLarge> {
        let matrix = self.begin();
        for segment in &matrix.segments {
            match segment {
                Segment::Acyclic(ranks) => {
                    for rank in ranks.clone() {
                        let terms = matrix.jumps.row(rank).map(|(to, p)| (p, &values[to]));
                        values[rank] = S::mean(terms).plus(&running[rank]);
                        spends[rank] = matrix.clearly_exceeds(&offers[rank], &values[rank]);
                        raise(&mut values[rank], &offers[rank]);
                        self.count_digits(&values[rank])?;
                    }
                }
                Segment::Cyclic { ranks, height } => {
                    let (inflow, own) =
                        (self.inflow(ranks, Some(running), values), || ranks.clone());
                    self.solve(ranks, *height, &mut |solver| {
                        solver.optimise(
                            &inflow,
                            &offers[own()],
                            &mut spends[own()],
                            &mut values[own()],
                        )
                    })?;
                    values[own()].iter().try_for_each(|value| self.count_digits(value))?;
                }
            }
        }
        Ok(())
    }

    /// Vₙ(i) = max(V*ₙ₋₁(i), Σ pᵢⱼ Vₙ(j)) on nodes without cycles. Finding V*ₙ on the way means
    /// that a level reads each successor once, as a matrix-vector product does.
    fn back_up(
        &mut self,
        ranks: Range<usize>,
        forced: &mut [S],
        Level { values, spends }: &mut Level<S>,
    ) -> Result<bool, TooLarge> {
        let (jumps, values, mut rises) = (&self.matrix.jumps, &mut values[..], false);
        let rows = forced[ranks.clone()].iter_mut().zip(&mut spends[ranks.clone()]);
        for (rank, (forced, spends)) in ranks.zip(rows) {
            // No successor's value has fallen, so the old maximum is a safe start.
            let (mut value, mut best) = (S::zero(), forced.clone());
            for (target, probability) in jumps.row(rank) {
                value.add_product(probability, &values[target]);
                raise(&mut best, &values[target]);
            }
            *spends = self.matrix.clearly_exceeds(forced, &value);
            raise(&mut value, forced);
            if !S::EXACT {
                lower(&mut value, &best);
            }
            rises |= best.exceeds(&value);
            self.count_digits(&value)?;
            (values[rank], *forced) = (value, best);
        }
        Ok(rises)
    }

    /// Sets V*, the value of the best successor, and says whether it beats V anywhere.
    pub(crate) fn force(&self, ranks: Range<usize>, values: &[S], forced: &mut [S]) -> bool {
        let mut rises = false;
        for rank in ranks {
            let mut successors = self.matrix.jumps.targets(rank).map(|target| &values[target]);
            let mut best = successors.next().unwrap_or(&values[rank]).clone();
            successors.for_each(|value| raise(&mut best, value));
            rises |= best.exceeds(&values[rank]);
            forced[rank] = best;
        }
        rises
    }

    /// What each node of a component collects in one move, other than from the component itself.
    fn inflow(&self, ranks: &Range<usize>, running: Option<&[S]>, values: &[S]) -> Vec<S> {
        let collected = |rank: usize| {
            let mut sum = running.map_or_else(S::zero, |running| running[rank].clone());
            let exits = self.matrix.jumps.row(rank).filter(|&(target, _)| target < ranks.start);
            exits.for_each(|(target, probability)| sum.add_product(probability, &values[target]));
            sum
        };
        ranks.clone().map(collected).collect()
    }

    /// Keeps rounding from taking a component's values outside those of its exits.
    fn clamp(&self, ranks: &Range<usize>, values: &mut [S]) {
        let (below, own) = values.split_at_mut(ranks.start);
        let targets = ranks.clone().flat_map(|rank| self.matrix.jumps.targets(rank));
        let mut exits = targets.filter_map(|target| below.get(target));
        if let Some(first) = exits.next().filter(|_| !S::EXACT) {
            let (mut least, mut most) = (first.clone(), first.clone());
            for exit in exits {
                lower(&mut least, exit);
                raise(&mut most, exit);
            }
            for value in &mut own[..ranks.len()] {
                raise(value, &least);
                lower(value, &most);
            }
        }
    }

    fn solve(
        &mut self,
        ranks: &Range<usize>,
        height: usize,
        job: &mut dyn FnMut(&mut BoxedSolver<S>) -> Result<f64, TooLarge>,
    ) -> Result<(), TooLarge> {
        let mut solver = match self.solvers.remove(&ranks.start) {
            Some(solver) => solver,
            None => component::solver(&self.matrix.jumps, ranks.clone())?,
        };
        let error = job(&mut solver)?;
        if ranks.len() >= WORTH_KEEPING {
            self.solvers.insert(ranks.start, solver);
        }
        // A walk meets one component of each height at most, so only the worst of them counts.
        let counted = if self.last.0 == height { self.last.1 } else { 0.0 };
        self.error += (error - counted).max(0.0);
        self.last = (height, counted.max(error));
        Ok(())
    }

    #[inline]
    fn count_digits(&self, value: &S) -> Result<(), TooLarge> {
        if S::EXACT { self.digits.spend(value.digit_bytes()) } else { Ok(()) }
    }
}

/// The first successor of greatest value, or the node itself if it is a sink.
pub(crate) fn best_target<S: Scalar>(matrix: &Matrix<S>, rank: usize, values: &[S]) -> usize {
    let better = |best: usize, target: usize| match values[target].exceeds(&values[best]) {
        true => target,
        false => best,
    };
    matrix.jumps.targets(rank).reduce(better).unwrap_or(rank)
}

#[inline]
fn raise<S: Scalar>(value: &mut S, floor: &S) {
    *value = if floor.exceeds(value) { floor.clone() } else { std::mem::replace(value, S::zero()) };
}

#[inline]
fn lower<S: Scalar>(value: &mut S, cap: &S) {
    *value = if value.exceeds(cap) { cap.clone() } else { std::mem::replace(value, S::zero()) };
}

#[cfg(test)]
mod tests {
    use mimav_core::Rational;

    use super::*;
    use crate::ChainFile;

    #[test]
    fn the_digits_of_a_level_are_counted_on_and_off_cycles() {
        let file = ChainFile::<Rational>::parse("s a 1\na b 1\nb a .5\nb top .5\ntop 1e24");
        let matrix = file.unwrap().chain().unwrap().matrix;
        let mut backup = Backup::new(&matrix);
        backup.evaluate(&[false; 4], None, &mut matrix.boundary()).unwrap();
        // Each of the three values has 80 bits.
        assert_eq!(backup.digits.spent(), 3 * 10);
    }
}
