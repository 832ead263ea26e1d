//! Products of integer polynomials.
//!
//! Long ones go by Kronecker substitution: a polynomial's value at a large power of two holds its
//! coefficients side by side, so one product of integers does all the work.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

/// With no more terms than this in a factor, multiplying term by term is quicker.
const TERM_BY_TERM: usize = 6;

/// The first `terms` coefficients of the product, from the constant up.
pub(super) fn product(a: &[IBig], b: &[IBig], terms: usize) -> Vec<IBig> {
    let lowest = |factor: &[IBig]| factor.iter().position(|c| !c.is_zero());
    let Some((a_low, b_low)) = lowest(a).zip(lowest(b)) else { return Vec::new() };
    let Some(wanted) = terms.checked_sub(a_low + b_low).filter(|wanted| *wanted > 0) else {
        return Vec::new();
    };
    let [a, b] = [&a[a_low..], &b[b_low..]].map(|factor| &factor[..factor.len().min(wanted)]);
    let mut product = vec![IBig::ZERO; a_low + b_low + wanted.min(a.len() + b.len() - 1)];
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    if short.len() <= TERM_BY_TERM {
        term_by_term(short, long, &mut product[a_low + b_low..]);
    } else {
        by_substitution(short, long, &mut product[a_low + b_low..]);
    }
    product
}

fn term_by_term(short: &[IBig], long: &[IBig], product: &mut [IBig]) {
    for (power, factor) in short.iter().enumerate() {
        product[power..].iter_mut().zip(long).for_each(|(sum, term)| *sum += factor * term);
    }
}

fn by_substitution(short: &[IBig], long: &[IBig], product: &mut [IBig]) {
    let bits = |factor: &[IBig]| factor.iter().map(BitTest::bit_len).max().unwrap_or(0);
    // Room for a sum of products, and for its sign.
    let slot = bits(short) + bits(long) + short.len().bit_len() + 1;
    let (sign, size) = (pack(short, slot) * pack(long, slot)).into_parts();
    let (wrap, mut borrowed) = (IBig::ONE << slot, false);
    let chunks = size.to_chunks(slot).into_iter().chain(std::iter::repeat(UBig::ZERO));
    for (coefficient, chunk) in product.iter_mut().zip(chunks) {
        // A negative coefficient has borrowed 1 from the next.
        let chunk = chunk + u8::from(borrowed);
        borrowed = chunk.bit_len() >= slot;
        *coefficient = sign * if borrowed { chunk - &wrap } else { chunk.into() };
    }
}

/// The value at 2^`slot`.
fn pack(coefficients: &[IBig], slot: usize) -> IBig {
    let [positive, negative] = [Sign::Positive, Sign::Negative].map(|sign| {
        let size = |c: &IBig| if c.sign() == sign { c.unsigned_abs() } else { UBig::ZERO };
        UBig::from_chunks(coefficients.iter().map(size).collect::<Vec<_>>().iter(), slot)
    });
    IBig::from(positive) - negative
}

#[cfg(test)]
mod tests {
    use mimav_tree::SeededRng;

    use super::*;

    #[test]
    fn substitution_agrees_with_the_term_by_term_product() {
        let rng = &mut SeededRng::new(1);
        for trial in 0..300 {
            let [a, b] = [0, 1].map(|_| {
                let (terms, bits) = (1 + rng.below(60), rng.below(300) as usize);
                // Powers of two and their neighbours fill a slot to its edge.
                let coefficient = |_| match trial % 3 {
                    0 => -(IBig::ONE << bits),
                    _ => (IBig::from(rng.below(3) as i8 - 1) << bits) + (rng.below(3) as i8 - 1),
                };
                (0..terms).map(coefficient).collect::<Vec<_>>()
            });
            let mut expected = vec![IBig::ZERO; a.len() + b.len()];
            term_by_term(&a, &b, &mut expected);
            for terms in [1, 17, expected.len()] {
                let mut found = product(&a, &b, terms);
                assert!(found.len() <= terms);
                found.resize(terms.min(expected.len()), IBig::ZERO);
                assert_eq!(found, expected[..found.len()]);
            }
        }
    }
}
