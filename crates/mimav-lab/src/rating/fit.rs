//! Maximum likelihood in the logistic model of paired comparisons.

use nalgebra::{Cholesky, DMatrix, DVector};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::logistic::{PAIR_POINTS, expected_score};

/// Newton's method needs about one step for each unit of log odds, and then a few.
const MAX_STEPS: usize = 200;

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
        let points: f64 = pairs.iter().zip(PAIR_POINTS).map(|(&n, points)| n as f64 * points).sum();
        let all = 2.0 * pairs.iter().sum::<u64>() as f64;
        Self { players, points: [points, all - points], pairs: Some(pairs) }
    }

    fn games(&self) -> f64 {
        self.points[0] + self.points[1]
    }

    fn expected(&self, strengths: &DVector<f64>) -> f64 {
        expected_score(strengths[self.players[0]] - strengths[self.players[1]])
    }

    /// The variance of the points if each game were an independent win or loss.
    fn information(&self, strengths: &DVector<f64>) -> f64 {
        let score = self.expected(strengths);
        self.games() * score * (1.0 - score)
    }

    /// The variance of the points as observed: draws and one-sided openings lower it.
    fn variance(&self, strengths: &DVector<f64>) -> f64 {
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
    pub(super) strengths: DVector<f64>,
    pub(super) covariance: DMatrix<f64>,
    /// For each player, the first one to whom a chain of meetings leads.
    pub(super) groups: Vec<usize>,
    /// Whether a player took part in a meeting that needed an imagined draw.
    pub(super) adjusted: Vec<bool>,
}

impl Fit {
    pub(super) fn new(players: usize, mut meetings: Vec<Meeting>) -> Self {
        meetings.retain(|meeting| meeting.games() > 0.0);
        // The likelihood has a maximum exactly if points flow both ways, however indirectly.
        let circles = components(players, &meetings);
        let mut adjusted = vec![false; players];
        for Meeting { players: [first, second], points, pairs } in &mut meetings {
            if circles[*first] != circles[*second] {
                (*points, *pairs) = (points.map(|points| points + 0.5), None);
                (adjusted[*first], adjusted[*second]) = (true, true);
            }
        }
        let groups = components(players, &meetings);

        // The first player of each group is held still, so its rows and columns stay 0.
        let free = |player: usize| f64::from(groups[player] != player);
        let laplacian = |weight: &dyn Fn(&Meeting) -> f64| {
            let mut matrix = DMatrix::zeros(players, players);
            for meeting in &meetings {
                let ([first, second], weight) = (meeting.players, weight(meeting));
                for (one, other) in [(first, second), (second, first)] {
                    matrix[(one, one)] += weight * free(one);
                    matrix[(one, other)] -= weight * free(one) * free(other);
                }
            }
            matrix
        };
        let information = |strengths: &DVector<f64>| {
            let matrix = laplacian(&|meeting| meeting.information(strengths));
            // The substitute stands in for the pivots of the players who are held still.
            Cholesky::new_with_substitute(matrix, 1.0).expect("the substitute is positive")
        };

        let mut strengths = DVector::zeros(players);
        for _ in 0..MAX_STEPS {
            let mut surplus = DVector::zeros(players);
            for meeting @ &Meeting { players: [first, second], points, .. } in &meetings {
                let points = points[0] - meeting.games() * meeting.expected(&strengths);
                surplus[first] += points * free(first);
                surplus[second] -= points * free(second);
            }
            let step = information(&strengths).solve(&surplus);
            let changes = meetings.iter().map(|m| (step[m.players[0]] - step[m.players[1]]).abs());
            let largest = changes.fold(0.0, f64::max);
            // Within one unit the curvature changes too little for Newton's step to overshoot.
            strengths += step / largest.max(1.0);
            if largest < 1e-10 {
                break;
            }
        }
        // The sandwich estimate, which holds whatever the spread of the results.
        let bread = information(&strengths).inverse();
        let covariance = &bread * laplacian(&|meeting| meeting.variance(&strengths)) * &bread;
        Self { strengths, covariance, groups, adjusted }
    }
}

/// For each player, the first of its strongly connected component, in the graph that has an arc
/// from each player to those from whom it took points.
fn components(players: usize, meetings: &[Meeting]) -> Vec<usize> {
    let arcs = meetings.iter().flat_map(|&Meeting { players: [first, second], points, .. }| {
        [(first, second), (second, first)].into_iter().zip(points).filter(|arc| arc.1 > 0.0)
    });
    let mut firsts: Vec<usize> = (0..players).collect();
    for component in kosaraju_scc(&DiGraphMap::<usize, ()>::from_edges(arcs.map(|arc| arc.0))) {
        let first = component.iter().copied().min().unwrap_or_default();
        component.iter().for_each(|&player| firsts[player] = first);
    }
    firsts
}
