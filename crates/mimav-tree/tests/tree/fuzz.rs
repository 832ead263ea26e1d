//! Mutated files are read or refused, and whatever is read is a sound tree.

use mimav_tree::{Rational, Scalar, SeededRng, Tree};

const NOTATION: &str =
    "top = max(1, \"a \\\" b\" = min(0.25, 3/4), # note\n avg(1/3: 1e2, 2/3: -0))";
const FRAGMENTS: [&str; 16] = [
    "(", ")", ",", ":", "=", "\"", "\\", "{", "}", "/", "\r", "avg(", "e400", "-", "\u{feff}", "0",
];

fn mutate(sample: &str, rng: &mut SeededRng) -> Vec<u8> {
    let mut bytes = sample.as_bytes().to_vec();
    for _ in 0..=rng.below(3) {
        let at = rng.index(bytes.len() + 1);
        let end = (at + rng.index(12)).min(bytes.len());
        let insertion = match rng.below(4) {
            0 => Vec::new(),
            1 => vec![rng.bits() as u8],
            2 => bytes[at..end].repeat(2),
            _ => [rng.choose(&FRAGMENTS).unwrap().as_bytes(), &bytes[at..end]].concat(),
        };
        bytes.splice(at..end, insertion);
    }
    bytes
}

fn accepts<S: Scalar>(bytes: &[u8]) -> bool {
    let Ok(tree) = Tree::<S>::read(bytes) else { return false };
    assert!(tree.leaf_bounds().contains(&tree.value()));
    assert_eq!(tree.to_string().parse(), Ok(tree));
    true
}

#[test]
fn mutated_files_never_panic() {
    for sample in [NOTATION, crate::efg::SAMPLE] {
        let accepted = (0..10_000).filter(|&trial| {
            let bytes = mutate(sample, &mut SeededRng::for_trial(1, trial));
            accepts::<f64>(&bytes) | accepts::<Rational>(&bytes)
        });
        // Mutations that all failed, or all passed, would test little.
        assert!((500..9_500).contains(&accepted.count()));
    }
}
