//! Exact numbers that are long, or that would become so.

use std::fmt::Write;

use mimav_fuel::ChainFile;
use mimav_tree::num_bigint::BigInt;
use mimav_tree::{Rational, Scalar, SeededRng, Value, ratio};

use crate::support::{Sample, listed};

/// Arcs from `state` to so many sinks. They add up to nearly 1, and hardly two denominators share
/// a factor.
fn awkward_row(state: u64, sinks: u64) -> String {
    let rare = (1..=sinks).map(|k| format!("{state} {k} 1/{}\n", 1_000_000_000_000 + k));
    rare.chain([format!("{state} {} 1\n", sinks + 1)]).collect()
}

fn refusal(text: &str) -> String {
    let chain = ChainFile::<Rational>::parse(text).and_then(|file| file.chain_to_target("1"));
    chain.map(drop).unwrap_err().to_string()
}

#[test]
fn a_row_with_a_long_sum_is_scaled_exactly() {
    let text = format!("{}0 0 1e-9\n0 1 1e-9", awkward_row(0, 100));
    let chain = ChainFile::<Rational>::parse(&text).unwrap().chain_to_target("2").unwrap();
    let mut leaving = ratio(1_000_000_001, 1_000_000_000);
    (1..=100).for_each(|k| leaving.add_product(&ratio(1, 1_000_000_000_000u64 + k), &ratio(1, 1)));
    let (above, below) = leaving.into_raw();
    let expected = ratio(below, above * 1_000_000_000_002u64);
    assert_eq!(chain.harmonic_extension().unwrap()[0], expected);
}

#[test]
fn a_row_whose_sum_is_too_long_is_refused_by_name() {
    for header in ["", "dtmc\n"] {
        let text = format!("{header}{}", awkward_row(0, 5_000));
        let message = refusal(&text);
        assert!(message.contains("node 0") && message.ends_with("use f64"), "{message}");
        let chain = ChainFile::<f64>::parse(&text).unwrap().chain_to_target("5001").unwrap();
        assert!((chain.harmonic_extension().unwrap()[0] - (1.0 - 5e-9)).abs() < 1e-12);
    }
}

#[test]
fn payoffs_that_differ_in_their_last_digit_are_told_apart() {
    let (mut rng, mut digits) = (SeededRng::new(1), "0.".to_owned());
    (0..20_000).for_each(|_| write!(digits, "{}", rng.below(10)).unwrap());
    let job = move || {
        let chain = listed::<Rational>(&format!("s a .5\ns b .5\na {digits}1\nb {digits}31"));
        let solution = chain.solve(u32::MAX).unwrap();
        assert!(solution.value(0, 9).unwrap().exceeds(solution.value(0, 0).unwrap()));
        assert_eq!(solution.spend_set(9).unwrap(), [0]);
        assert!(refusal(&format!("a {digits}1\na {digits}31")).contains("another payoff"));
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(job).unwrap().join().unwrap();
}

#[test]
fn payoffs_beyond_f64_are_solved_without_its_guess() {
    let unit = ratio(BigInt::from(1) << 1_100, 1);
    for sample in (0..10).map(|seed| Sample::random(seed, 10, 3)) {
        let [plain, huge] = [sample.chain(), sample.chain_in(&unit)].map(|c| c.solve(2).unwrap());
        for node in plain.chain().nodes() {
            let mut expected = ratio(0, 1);
            expected.add_product(plain.value(node, 2).unwrap(), &unit);
            assert_eq!(huge.value(node, 2), Ok(&expected));
        }
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_solution_of_any_length_is_read_back() {
    // V₀ at the top of this ladder has a denominator of 104,001 digits.
    let rungs = (1..=26).map(|n| format!("{n} {} 1e-4000\n{n} lose 1\n", n - 1));
    let solution = listed::<Rational>(&format!("0 1\n{}", rungs.collect::<String>())).solve(0);
    let text = serde_json::to_string(solution.as_ref().unwrap()).unwrap();
    let again: mimav_fuel::Solution<usize, Rational> = serde_json::from_str(&text).unwrap();
    let value = again.value(27, 0).unwrap().clone().into_raw();
    assert!(value == (1.into(), (BigInt::from(10).pow(4_000) + 1u8).pow(26)));
}
