//! What the arcs of a component show without arithmetic.

use super::block::{Block, Move};

/// The passes over a component after which a search is left to the graph layer.
const MOST_PASSES: usize = 48;

/// Closes the `open` nodes that pass a test, until none does. Returns whether some remain open.
pub(super) fn close(
    open: &mut [bool],
    mut closes: impl FnMut(usize, &[bool]) -> bool,
) -> Option<bool> {
    let mut waiting: Vec<_> = (0..open.len() as u32).filter(|&node| open[node as usize]).collect();
    let mut allowance = MOST_PASSES * (open.len() + 32);
    loop {
        let before = waiting.len();
        allowance = allowance.checked_sub(before)?;
        waiting.retain(|&node| {
            open[node as usize] = !closes(node as usize, open);
            open[node as usize]
        });
        if waiting.is_empty() || waiting.len() == before {
            return Some(!waiting.is_empty());
        }
        waiting.reverse();
    }
}

impl Block<'_> {
    /// Whether an option has no arc to a node that is not `open`.
    #[inline]
    fn keeps_to(&self, option: &Move, open: &[bool]) -> bool {
        self.arcs(option).iter().all(|arc| open[arc.0 as usize])
    }

    /// Whether an option may leave the `open` nodes.
    #[inline]
    pub(super) fn escapes(&self, option: &Move, open: &[bool]) -> bool {
        option.worst_exit < f64::INFINITY || !self.keeps_to(option, open)
    }

    /// Whether `allowed` options can keep a walk among the `open` nodes for ever.
    fn has_trap(&self, open: &[bool], allowed: impl Fn(&Move) -> bool) -> Option<bool> {
        close(&mut open.to_vec(), |node, open| {
            self.options[self.span(node)]
                .iter()
                .all(|option| !allowed(option) || self.escapes(option, open))
        })
    }

    /// Solves a component with cycles, none of whose options leads to +∞. `values` brings a guess,
    /// and `picks` gets indices of options. Returns the error.
    pub(super) fn solve_cyclic(
        &mut self,
        values: &mut [f64],
        picks: &mut [u32],
        share: f64,
        scale: f64,
    ) -> Option<f64> {
        let mut open = vec![true; values.len()];
        if self.endless < 0.0 && (0..values.len()).any(|node| self.span(node).is_empty()) {
            self.drop_doomed(&mut open, values)?;
        }
        let mut has_trap = self.has_trap(&open, |_| true)?;
        if has_trap && self.endless > 0.0 {
            values.fill(f64::INFINITY);
            return Some(0.0);
        }
        let pays = self.options.iter().any(|option| option.reward != 0.0);
        if !pays && self.endless == 0.0 {
            self.settle_sure(has_trap, &mut open, values, picks)?;
            has_trap = has_trap && self.has_trap(&open, |_| true)?;
        }
        // From here on only policies that leave are compared, so staying must be no better.
        if has_trap {
            let leaving_pays = !pays && self.options.iter().all(|option| option.worst_exit >= 0.0);
            let staying_costs = self.options.iter().all(|option| option.reward <= 0.0)
                && (self.endless < 0.0
                    || pays && !self.has_trap(&open, |option| option.reward == 0.0)?);
            if !(leaving_pays || staying_costs) {
                return None;
            }
        }
        match open.contains(&true) {
            true => self.solve_open(&open, has_trap, values, picks, (share, scale)),
            false => Some(0.0),
        }
    }

    /// Closes the nodes at which every option risks −∞, and drops the options that lead to them.
    fn drop_doomed(&mut self, open: &mut [bool], values: &mut [f64]) -> Option<()> {
        close(open, |node, open| {
            !self.options[self.span(node)].iter().any(|o| self.keeps_to(o, open))
        })?;
        let (mut starts, mut options) = (vec![0], Vec::new());
        for (node, value) in values.iter_mut().enumerate() {
            options.extend(
                self.options[self.span(node)].iter().filter(|o| self.keeps_to(o, open)).cloned(),
            );
            starts.push(options.len() as u32);
            *value = if open[node] { *value } else { f64::NEG_INFINITY };
        }
        (self.starts, self.options) = (starts, options);
        Some(())
    }

    /// Without rewards, closes the nodes that can be sure of the best end that there is.
    fn settle_sure(
        &self,
        has_trap: bool,
        open: &mut [bool],
        values: &mut [f64],
        picks: &mut [u32],
    ) -> Option<()> {
        let top = if has_trap { self.best_exit.max(0.0) } else { self.best_exit };
        let is_safe = |at: &usize, sure: &[bool]| {
            self.options[*at].worst_exit >= top && self.keeps_to(&self.options[*at], sure)
        };
        let mut sure = open.to_vec();
        for _ in 0..MOST_PASSES {
            let mut pick = |node: usize, found: Option<usize>| {
                found.inspect(|&at| picks[node] = at as u32).is_some()
            };
            let any = close(&mut sure, |node, sure| {
                !pick(node, self.span(node).find(|at| is_safe(at, sure)))
            })?;
            // Where staying is worth less, the walk must also make progress.
            let mut stuck = sure.clone();
            let leads_on = |at: &usize, stuck: &[bool]| {
                is_safe(at, &sure) && self.escapes(&self.options[*at], stuck)
            };
            if any
                && has_trap
                && top > 0.0
                && close(&mut stuck, |node, stuck| {
                    pick(node, self.span(node).find(|at| leads_on(at, stuck)))
                })?
            {
                sure.iter_mut().zip(stuck).for_each(|(sure, stuck)| *sure &= !stuck);
                continue;
            }
            (0..sure.len())
                .filter(|&node| sure[node])
                .for_each(|node| (open[node], values[node]) = (false, top));
            return Some(());
        }
        None
    }
}
