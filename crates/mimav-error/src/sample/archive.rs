//! The likeliest minimal attacks that sampling has come across.

use std::collections::BTreeMap;

use mimav_core::SeededRng;

use super::batch::{Batch, LANES};
use super::noise::Noise;

/// How many attacks are kept.
pub(super) const MOST_ATTACKS: usize = 8_192;

/// Sets of errors, by their indices in the noise, that reach the goal and need each of their errors.
#[derive(Default)]
pub(super) struct Archive {
    /// Each attack in rising order, with the logarithm of the chance that all its errors happen.
    attacks: BTreeMap<Vec<usize>, f64>,
    /// The same attacks in order, each with the sum of the chances so far, over the greatest.
    listed: Vec<(Vec<usize>, f64)>,
    greatest: f64,
}

impl Archive {
    pub(super) fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// Drops errors from each hit in a random order, as long as it stays a hit.
    pub(super) fn cut_down(
        hits: &mut [Vec<usize>],
        noise: &Noise,
        batch: &mut Batch<'_, '_>,
        rng: &mut SeededRng,
    ) {
        hits.sort_by_key(Vec::len);
        for hits in hits.chunks_mut(LANES) {
            hits.iter_mut().for_each(|hit| rng.shuffle(hit));
            for dropped in (0..hits[hits.len() - 1].len()).rev() {
                let without = |hit: &Vec<usize>| {
                    let kept = hit.iter().enumerate().filter(|entry| entry.0 != dropped);
                    kept.map(|(_, &error)| noise.errors[error]).collect()
                };
                let scores = batch.scores(&hits.iter().map(without).collect::<Vec<_>>());
                for (hit, score) in hits.iter_mut().zip(scores) {
                    batch.ticks += hit.len();
                    if score > 0.0 && dropped < hit.len() {
                        hit.remove(dropped);
                    }
                }
            }
        }
    }

    /// Adds attacks, and keeps the likeliest.
    pub(super) fn add(&mut self, attacks: Vec<Vec<usize>>, noise: &Noise) {
        for mut attack in attacks {
            attack.sort_unstable();
            let logarithm = attack.iter().map(|&error| libm::log(noise.chances[error])).sum();
            self.attacks.insert(attack, logarithm);
        }
        let mut ranked: Vec<_> = std::mem::take(&mut self.attacks).into_iter().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.greatest = ranked.first().map_or(0.0, |attack| attack.1);
        self.attacks = ranked.into_iter().take(MOST_ATTACKS).collect();
        let running = |sum: &mut f64, (attack, logarithm): (&Vec<usize>, &f64)| {
            *sum += libm::exp(logarithm - self.greatest);
            Some((attack.clone(), *sum))
        };
        self.listed = self.attacks.iter().scan(0.0, running).collect();
    }

    /// An attack, drawn in proportion to its chance.
    pub(super) fn draw(&self, rng: &mut SeededRng) -> &[usize] {
        let ticket = rng.unit() * self.total();
        &self.listed
            [self.listed.partition_point(|attack| attack.1 <= ticket).min(self.listed.len() - 1)]
        .0
    }

    /// The logarithm of how much likelier these errors are if an attack is drawn first, and all
    /// other leaves err as they would (Karp and Luby). The errors are in rising order.
    pub(super) fn likelihood_ratio(&self, errors: &[usize]) -> f64 {
        match count_within(&self.listed, 0, errors) {
            0 => f64::NEG_INFINITY,
            count => libm::log(count as f64 / self.total()) - self.greatest,
        }
    }

    /// For each error, its share of the attacks, which count by their chances to this power.
    pub(super) fn shares(&self, errors: usize, power: f64) -> Vec<f64> {
        let (mut shares, mut total) = (vec![0.0; errors], 0.0);
        for (attack, logarithm) in &self.attacks {
            let weight = libm::exp((logarithm - self.greatest) * power);
            attack.iter().for_each(|&error| shares[error] += weight);
            total += weight;
        }
        shares.into_iter().map(|share| share / total).collect()
    }

    fn total(&self) -> f64 {
        self.listed.last().map_or(0.0, |attack| attack.1)
    }
}

/// How many of the sorted attacks, which agree in their first `depth` errors, have all their
/// further errors among these.
fn count_within(mut attacks: &[(Vec<usize>, f64)], depth: usize, errors: &[usize]) -> usize {
    let mut count = usize::from(attacks.first().is_some_and(|attack| attack.0.len() == depth));
    attacks = &attacks[count..];
    for (index, error) in errors.iter().enumerate() {
        attacks = &attacks[attacks.partition_point(|attack| attack.0[depth] < *error)..];
        let alike = attacks.partition_point(|attack| attack.0[depth] == *error);
        if alike > 0 {
            count += count_within(&attacks[..alike], depth + 1, &errors[index + 1..]);
        }
    }
    count
}
