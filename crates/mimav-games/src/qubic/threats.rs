//! What solvers can know of a position without search.

use mimav_tree::{Score, Side};

use super::{LINES, Qubic};

/// The lines in 13 bundles of parallel ones: the step between a line's cells, and the first cells.
const BUNDLES: [(u32, u64); 13] = {
    let (mut bundles, mut line) = ([(0, 0); 13], 0);
    while line < LINES.len() {
        let first = LINES[line].trailing_zeros();
        let step = (LINES[line] ^ 1 << first).trailing_zeros() - first;
        let mut bundle = 0;
        while bundles[bundle].0 != step && bundles[bundle].0 != 0 {
            bundle += 1;
        }
        bundles[bundle] = (step, bundles[bundle].1 | 1 << first);
        line += 1;
    }
    bundles
};

/// Visits each bundle with the cells of its lines that hold one, two and three of `own` and none
/// of `other`. The lines of a bundle are counted all at once, by a bitwise adder.
#[inline(always)]
fn for_open_lines(own: u64, other: u64, mut visit: impl FnMut([u64; 3])) {
    for (step, firsts) in BUNDLES {
        let blocked = other | other >> step;
        let open = firsts & !(blocked | blocked >> (2 * step));
        let (odd, both) = (own ^ own >> step, own & own >> step);
        let (far_odd, far_both) = (odd >> (2 * step), both >> (2 * step));
        let (units, twos) = (odd ^ far_odd, both ^ far_both ^ (odd & far_odd));
        let line = 1 | 1 << step | 1 << (2 * step) | 1 << (3 * step);
        visit([units & !twos, twos & !units, twos & units].map(|held| (open & held) * line));
    }
}

impl Qubic {
    /// The cells that would complete a line of `side`.
    #[inline]
    fn winning_cells(&self, side: Side) -> u64 {
        let mut cells = 0;
        for_open_lines(self.stones(side), self.stones(side.opponent()), |[_, _, threes]| {
            cells |= threes;
        });
        cells & self.free()
    }

    /// One win, or else one block, or else every free cell.
    #[inline]
    pub(super) fn sensible_cells(&self) -> u64 {
        let sides = [self.mover(), self.mover().opponent()];
        let Some(side) = sides.into_iter().find(|&side| self.tally().threes(side) > 0) else {
            return self.free();
        };
        let cells = self.winning_cells(side);
        cells & cells.wrapping_neg()
    }

    /// The cells that make two threes, and those that make one three and a new two. A three that
    /// prepares no further threat is hardly ever part of a win.
    #[inline]
    pub(super) fn forcing_cells(&self) -> [u64; 2] {
        let (own, other) = (self.stones(self.mover()), self.stones(self.mover().opponent()));
        let (mut prepares, mut once, mut twice) = (0, 0, 0);
        for_open_lines(own, other, |[ones, twos, _]| {
            prepares |= ones;
            twice |= once & twos;
            once |= twos;
        });
        [twice, once & prepares & !twice].map(|cells| cells & self.free())
    }

    /// The best value that `side` can hope for.
    ///
    /// By Erdős and Selfridge's theorem, a blocker who moves first stops every line if the sum of
    /// 2^-(free cells) over the open lines is below 1; moving second, if it is below 1/2.
    pub(super) fn best_hope(&self, side: Side) -> Score {
        let (own, other) = (self.stones(side), self.stones(side.opponent()));
        let open = LINES.iter().filter(|&line| line & other == 0);
        let held = open.map(|line| (line & own).count_ones());
        let (sixteenths, most) =
            held.fold((0, 0), |(sum, most), held| (sum + (1 << held), held.max(most)));
        let moves_first = side == self.mover();
        if sixteenths < if moves_first { 8 } else { 16 } {
            return Score::ZERO;
        }
        Score::win(side, (2 * (4 - most)).saturating_sub(moves_first.into()))
    }
}
