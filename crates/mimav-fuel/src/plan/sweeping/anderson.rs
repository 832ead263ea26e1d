//! Anderson's extrapolation of a fixed-point iteration. On a linear map it is GMRES, so it ends soon
//! where only a few patterns of error die away slowly.

/// The steps that are remembered before it begins anew.
const DEPTH: usize = 16;

#[derive(Default)]
pub(super) struct Anderson {
    /// The last residual followed by the last image, and the same one step before.
    last: Vec<f64>,
    earlier: Vec<f64>,
    /// Changes of those two, laid out alike. Their residual parts are orthonormal.
    steps: Vec<f64>,
    /// The square of the last residual's length.
    size: f64,
}

impl Anderson {
    /// Moves `point`, which the map takes to `image`, to where the residual promises to be least.
    pub(super) fn extrapolate(&mut self, point: &mut [f64], image: &[f64]) {
        let length = point.len();
        let change = &mut self.earlier;
        std::mem::swap(change, &mut self.last);
        self.last.clear();
        self.last.extend(
            image.iter().zip(&*point).map(|(new, old)| new - old).chain(image.iter().copied()),
        );
        let residual = &self.last[..length];
        let size = dot(residual, residual);
        // A residual that leaps shows that the best choices have changed, and with them the map.
        let leaps = size > 100.0 * std::mem::replace(&mut self.size, size);
        if leaps || self.steps.len() == 2 * DEPTH * length {
            self.steps.clear();
        } else if !change.is_empty() {
            change.iter_mut().zip(&self.last).for_each(|(old, new)| *old = new - *old);
            for step in self.steps.chunks_exact(2 * length) {
                let share = dot(&change[..length], &step[..length]);
                change.iter_mut().zip(step).for_each(|(change, step)| *change -= share * step);
            }
            let norm = dot(&change[..length], &change[..length]);
            if norm > 1e-6 * size {
                let unit = norm.sqrt().recip();
                self.steps.extend(change.iter().map(|x| x * unit));
            } else {
                self.steps.clear();
            }
        }
        point.copy_from_slice(image);
        for step in self.steps.chunks_exact(2 * length) {
            let share = dot(residual, &step[..length]);
            point.iter_mut().zip(&step[length..]).for_each(|(x, step)| *x -= share * step);
        }
    }
}

/// Four partial sums, so that the additions need not wait for each other.
#[inline]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<4>(), b.as_chunks::<4>(), [0.0; 4]);
    for (a, b) in a.iter().zip(b) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).fold(sums.iter().sum(), |sum, (a, b)| sum + a * b)
}
