//! Numbers that take only the bits that they need.

/// A list of numbers of one width, packed without gaps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Column {
    /// There is always a word after the one in which a number begins.
    words: Vec<u64>,
    width: usize,
    len: usize,
}

impl Column {
    /// An empty column, with room for `len` numbers up to `largest`.
    pub(crate) fn with_room(len: usize, largest: u64) -> Self {
        let width = (u64::BITS - largest.leading_zeros()).max(1) as usize;
        Self { words: vec![0; len * width / 64 + 2], width, len: 0 }
    }

    /// The column of these numbers, of which none is above `largest`.
    pub(crate) fn of(numbers: impl ExactSizeIterator<Item = u64>, largest: u64) -> Self {
        let mut column = Self::with_room(numbers.len(), largest);
        numbers.for_each(|number| column.push(number));
        column
    }

    /// The column of what `look_up` gives for each of the `rows`, which is at most `largest`.
    #[cfg(feature = "whole-game")]
    pub(crate) fn gathered(rows: &[u32], largest: u64, look_up: impl Fn(u32) -> u64) -> Self {
        let (mut column, mut numbers) = (Self::with_room(rows.len(), largest), [0; 256]);
        for rows in rows.chunks(numbers.len()) {
            // A short loop lets the processor wait for many cache misses at once.
            numbers.iter_mut().zip(rows).for_each(|(number, &row)| *number = look_up(row));
            numbers[..rows.len()].iter().for_each(|&number| column.push(number));
        }
        column
    }

    /// Adds the lowest bits of a number.
    #[inline]
    pub(crate) fn push(&mut self, number: u64) {
        let start = self.len * self.width;
        let bits = u128::from(number & self.mask()) << (start % 64);
        self.words[start / 64] |= bits as u64;
        self.words[start / 64 + 1] = (bits >> 64) as u64;
        self.len += 1;
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> u64 {
        let start = index * self.width;
        let [low, high] = [0, 1].map(|word| u128::from(self.words[start / 64 + word]));
        ((high << 64 | low) >> (start % 64)) as u64 & self.mask()
    }

    /// The largest number that fits.
    #[inline]
    pub(crate) fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }
}
