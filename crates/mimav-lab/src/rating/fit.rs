//! Maximum likelihood in the logistic model of paired comparisons.

use super::{PAIR_POINTS, expected_score};

/// Newton's method needs about one step for each unit of log odds, and then a few.
const MAX_STEPS: usize = 200;

type Matrix = Vec<Vec<f64>>;

/// The games between two players.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    pub(crate) players: [usize; 2],
    pub(crate) points: [f64; 2],
    /// If the games came in pairs: how many gave the first player 0, ½, 1, 1½ and 2 points.
    pub(crate) pairs: Option<[u64; 5]>,
}

impl Meeting {
    pub(crate) fn of_pairs(players: [usize; 2], pairs: [u64; 5]) -> Self {
        let counts = pairs.map(|count| count as f64);
        let (points, all) = (dot(&counts, &PAIR_POINTS), 2.0 * counts.iter().sum::<f64>());
        Self { players, points: [points, all - points], pairs: Some(pairs) }
    }

    fn games(&self) -> f64 {
        self.points[0] + self.points[1]
    }

    fn expected(&self, strengths: &[f64]) -> f64 {
        expected_score(strengths[self.players[0]] - strengths[self.players[1]])
    }

    /// The variance of the points if each game were an independent win or loss.
    fn information(&self, strengths: &[f64]) -> f64 {
        let score = self.expected(strengths);
        self.games() * score * (1.0 - score)
    }

    /// The variance of the points as observed: draws and one-sided openings lower it.
    fn variance(&self, strengths: &[f64]) -> f64 {
        // A few imagined pairs of independent games keep a short match from looking certain.
        const IMAGINED: f64 = 2.0;
        let modelled = self.information(strengths);
        let Some(pairs) = self.pairs else { return modelled };
        let mean = 2.0 * self.expected(strengths);
        let squares = pairs.iter().zip(PAIR_POINTS);
        let observed: f64 = squares.map(|(&n, points)| n as f64 * (points - mean).powi(2)).sum();
        let count = self.games() / 2.0;
        (count * observed + IMAGINED * modelled) / (count + IMAGINED)
    }
}

/// Strengths in log odds. The first player of each group has strength 0.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fit {
    pub(super) strengths: Vec<f64>,
    pub(super) covariance: Matrix,
    /// For each player, the first one to whom a chain of meetings leads.
    pub(super) groups: Vec<usize>,
    /// Whether a player took part in a meeting that needed an imagined draw.
    pub(super) adjusted: Vec<bool>,
}

impl Fit {
    pub(super) fn new(players: usize, mut meetings: Vec<Meeting>) -> Self {
        meetings.retain(|meeting| meeting.games() > 0.0);
        let met = reachable(players, &meetings, |_| true);
        let groups: Vec<usize> =
            met.iter().map(|row| row.iter().position(|&met| met).unwrap_or_default()).collect();

        // The likelihood has a maximum exactly if points flow both ways, however indirectly.
        let scored = reachable(players, &meetings, |points| points > 0.0);
        let mut adjusted = vec![false; players];
        for meeting in &mut meetings {
            let [first, second] = meeting.players;
            if !(scored[first][second] && scored[second][first]) {
                *meeting =
                    Meeting { points: meeting.points.map(|p| p + 0.5), pairs: None, ..*meeting };
                (adjusted[first], adjusted[second]) = (true, true);
            }
        }

        let mut fit =
            Self { strengths: vec![0.0; players], covariance: Vec::new(), groups, adjusted };
        for _ in 0..MAX_STEPS {
            if fit.improve(&meetings) < 1e-10 {
                break;
            }
        }
        // The sandwich estimate, which holds whatever the spread of the results.
        let bread = fit.inverse_information(&meetings);
        let filling = laplacian(players, &meetings, |meeting| meeting.variance(&fit.strengths));
        fit.covariance = product(&product(&bread, &filling), &bread);
        fit
    }

    /// Takes one step of Newton's method, and returns the most that it wanted a gap to change.
    fn improve(&mut self, meetings: &[Meeting]) -> f64 {
        let mut surplus = vec![0.0; self.strengths.len()];
        for meeting in meetings {
            let points = meeting.points[0] - meeting.games() * meeting.expected(&self.strengths);
            surplus[meeting.players[0]] += points;
            surplus[meeting.players[1]] -= points;
        }
        let inverse = self.inverse_information(meetings);
        let step: Vec<f64> = inverse.iter().map(|row| dot(row, &surplus)).collect();
        let changes = meetings.iter().map(|m| (step[m.players[0]] - step[m.players[1]]).abs());
        let largest = changes.fold(0.0, f64::max);
        // Within one unit the curvature changes too little for a step to overshoot.
        for (strength, change) in self.strengths.iter_mut().zip(step) {
            *strength += change / largest.max(1.0);
        }
        largest
    }

    /// Gauss-Jordan elimination, with the first player of each group held still. What is left is
    /// positive definite, so it needs no pivoting.
    fn inverse_information(&self, meetings: &[Meeting]) -> Matrix {
        let players = self.strengths.len();
        let mut matrix = laplacian(players, meetings, |m| m.information(&self.strengths));
        for player in 0..players {
            let held = self.groups[player] == player;
            let scale = if held { 0.0 } else { 1.0 / matrix[player][player].max(1e-12) };
            matrix[player][player] = 1.0;
            let pivot: Vec<f64> = matrix[player].iter().map(|entry| entry * scale).collect();
            for row in &mut matrix {
                let factor = std::mem::take(&mut row[player]);
                row.iter_mut().zip(&pivot).for_each(|(entry, above)| *entry -= factor * above);
            }
            matrix[player] = pivot;
        }
        matrix
    }
}

/// Who can be reached from whom, by steps from a player whose points in a meeting pass `counts`.
fn reachable(players: usize, meetings: &[Meeting], counts: fn(f64) -> bool) -> Vec<Vec<bool>> {
    let mut reach: Vec<Vec<bool>> =
        (0..players).map(|from| (0..players).map(|to| from == to).collect()).collect();
    for &Meeting { players: [first, second], points, .. } in meetings {
        reach[first][second] |= counts(points[0]);
        reach[second][first] |= counts(points[1]);
    }
    for via in 0..players {
        let onward = reach[via].clone();
        for row in reach.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&onward).for_each(|(entry, onward)| *entry |= onward);
        }
    }
    reach
}

fn laplacian(players: usize, meetings: &[Meeting], weight: impl Fn(&Meeting) -> f64) -> Matrix {
    let mut matrix = vec![vec![0.0; players]; players];
    for meeting in meetings {
        let ([first, second], weight) = (meeting.players, weight(meeting));
        for (one, other) in [(first, second), (second, first)] {
            matrix[one][one] += weight;
            matrix[one][other] -= weight;
        }
    }
    matrix
}

pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(x, y)| x * y).sum()
}

fn product(left: &Matrix, symmetric: &Matrix) -> Matrix {
    left.iter().map(|row| symmetric.iter().map(|column| dot(row, column)).collect()).collect()
}
