//! What the passes need of a mass.

use dashu_int::IBig;

/// Answers by key, each of which is its mass over the total.
pub(crate) struct Ratios<K, M> {
    pub(crate) entries: Vec<(K, M)>,
    pub(crate) total: M,
}

/// How a leaf is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Read {
    Rightly,
    Wrongly,
}

/// A way to measure how likely a set of error patterns is. The masses of disjoint sets add, and
/// those of independent ones multiply.
pub(crate) trait Semiring {
    type Mass: Clone;

    fn zero(&self) -> Self::Mass;

    fn one(&self) -> Self::Mass;

    /// The part `share / whole` of the chance that the leaf with this index is so `read`.
    /// A semiring may scale all masses of a leaf by a factor that depends on the leaf and `whole`.
    fn leaf(&self, leaf: usize, read: Read, share: &IBig, whole: &IBig) -> Self::Mass;

    /// The fraction `share / whole`, on the scale of that leaf's masses.
    fn fraction(&self, leaf: usize, share: &IBig, whole: &IBig) -> Self::Mass {
        self.sum(&[Read::Rightly, Read::Wrongly].map(|read| self.leaf(leaf, read, share, whole)))
    }

    /// Whether all leaves have the same error rate.
    fn is_uniform(&self) -> bool {
        true
    }

    fn add(&self, sum: &mut Self::Mass, term: &Self::Mass);

    fn mul(&self, a: &Self::Mass, b: &Self::Mass) -> Self::Mass;

    #[inline]
    fn add_product(&self, sum: &mut Self::Mass, a: &Self::Mass, b: &Self::Mass) {
        self.add(sum, &self.mul(a, b));
    }

    /// The mass of the outcomes in which the better of two inputs is the next value, at
    /// which they have the masses `a` and `b`. Nothing is subtracted, so floats keep their digits.
    #[inline]
    fn both_at(
        &self,
        cumulative: &mut Cumulative<Self::Mass>,
        a: &Self::Mass,
        b: &Self::Mass,
    ) -> Self::Mass {
        self.add(&mut cumulative.b, b);
        let mut mass = self.mul(a, &cumulative.b);
        self.add_product(&mut mass, &cumulative.a, b);
        self.add(&mut cumulative.a, a);
        mass
    }

    fn sum<'a>(&self, terms: impl IntoIterator<Item = &'a Self::Mass>) -> Self::Mass
    where
        Self::Mass: 'a,
    {
        let mut sum = self.zero();
        terms.into_iter().for_each(|term| self.add(&mut sum, term));
        sum
    }
}

/// A semiring with integers and subtraction.
pub(crate) trait Ring: Semiring {
    fn integer(&self, number: &IBig) -> Self::Mass;

    /// `a` − `b`.
    fn minus(&self, a: Self::Mass, b: &Self::Mass) -> Self::Mass;

    /// [`Semiring::both_at`] with one product instead of two, where subtraction is exact. At the
    /// last value the factors are the totals, which for polynomials are constants.
    fn both_at_by_difference(
        &self,
        cumulative: &mut Cumulative<Self::Mass>,
        a: &Self::Mass,
        b: &Self::Mass,
    ) -> Self::Mass {
        self.add(&mut cumulative.a, a);
        self.add(&mut cumulative.b, b);
        self.minus(self.mul(&cumulative.a, &cumulative.b), &cumulative.both)
    }
}

/// The distribution of the better of two independent inputs, built from the mover's worst value up
/// (Lemma 1). It holds the mass of the values passed so far, for each input and for both at once.
pub(crate) struct Cumulative<M> {
    a: M,
    b: M,
    both: M,
}

impl<M: Clone> Cumulative<M> {
    /// Starts at a value with these masses, and gives the mass of the result there.
    #[inline]
    pub(crate) fn start<A: Semiring<Mass = M>>(semiring: &A, a: M, b: M) -> (Self, M) {
        let both = semiring.mul(&a, &b);
        (Self { a, b, both: both.clone() }, both)
    }

    /// Moves on to a value at which an input, or each, has mass, and gives that of the result.
    #[inline]
    pub(crate) fn step<A: Semiring<Mass = M>>(
        &mut self,
        semiring: &A,
        masses: [Option<&M>; 2],
    ) -> M {
        let mass = match masses {
            [Some(a), Some(b)] => semiring.both_at(self, a, b),
            [Some(a), None] => {
                semiring.add(&mut self.a, a);
                semiring.mul(a, &self.b)
            }
            [None, Some(b)] => {
                semiring.add(&mut self.b, b);
                semiring.mul(&self.a, b)
            }
            [None, None] => semiring.zero(),
        };
        semiring.add(&mut self.both, &mass);
        mass
    }
}
