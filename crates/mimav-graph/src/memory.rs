//! Zeroed memory that costs nothing until it is touched.

use std::ops::{Deref, DerefMut};

use zerocopy::{FromBytes, Immutable, IntoBytes};

#[cfg(not(target_family = "wasm"))]
type Block = memmap2::MmapMut;
#[cfg(target_family = "wasm")]
type Block = Vec<u64>;

/// A block for a large table that is read at random. It has huge pages where the system gives them.
#[derive(Debug, Default)]
pub struct Memory {
    block: Option<Block>,
    wanted: usize,
}

impl Memory {
    /// That many bytes, or as large a part of them as the system will promise.
    pub fn zeroed(wanted: usize) -> Self {
        let sizes = std::iter::successors(Some(wanted), |bytes| Some(bytes / 2));
        Self { block: sizes.take_while(|&bytes| bytes > 0).find_map(reserve), wanted }
    }

    /// The bytes that were asked for.
    pub fn wanted(&self) -> usize {
        self.wanted
    }

    /// The bytes that were given.
    #[inline]
    pub fn bytes(&mut self) -> &mut [u8] {
        self.block.as_mut().map_or(&mut [], |block| block[..].as_mut_bytes())
    }
}

/// An array that is read at random. A large one lies in [`Memory`], since without huge pages its
/// reader would wait mostly for page translations.
///
/// ```
/// let mut marks = mimav_graph::Array::<u32>::zeroed(1 << 20);
/// marks[7] = 1;
/// assert_eq!((marks.len(), marks.iter().sum()), (1 << 20, 1));
/// ```
#[derive(Debug, Default)]
pub struct Array<T> {
    small: Vec<T>,
    large: Option<Block>,
}

impl<T: FromBytes + IntoBytes + Immutable + Copy> Array<T> {
    /// So many zeros.
    pub fn zeroed(len: usize) -> Self {
        const LARGE: usize = 1 << 22;
        let bytes = len.saturating_mul(size_of::<T>());
        let is_large = bytes >= LARGE && cfg!(not(target_family = "wasm"));
        let large = is_large.then(|| reserve(bytes)).flatten();
        Self { small: vec![T::new_zeroed(); if large.is_some() { 0 } else { len }], large }
    }

    /// A copy of the items.
    pub fn copy_of(items: &[T]) -> Self {
        let mut copy = Self::zeroed(items.len());
        copy.copy_from_slice(items);
        copy
    }
}

impl<T: FromBytes + Immutable> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        let Some(block) = &self.large else { return &self.small };
        <[T]>::ref_from_bytes(block[..].as_bytes()).unwrap_or_default()
    }
}

impl<T: FromBytes + IntoBytes + Immutable> DerefMut for Array<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        let Some(block) = &mut self.large else { return &mut self.small };
        <[T]>::mut_from_bytes(block[..].as_mut_bytes()).unwrap_or_default()
    }
}

#[cfg(not(target_family = "wasm"))]
fn reserve(bytes: usize) -> Option<Block> {
    let block = Block::map_anon(bytes).ok()?;
    // Random access to a large table waits mostly for page translations. A small table keeps small
    // pages, so that it touches little memory.
    #[cfg(target_os = "linux")]
    if let Some(rest) = bytes.checked_sub(1 << 18) {
        let _ = block.advise_range(memmap2::Advice::HugePage, 1 << 18, rest);
    }
    Some(block)
}

#[cfg(target_family = "wasm")]
fn reserve(bytes: usize) -> Option<Block> {
    <u64 as zerocopy::FromZeros>::new_vec_zeroed(bytes / 8).ok()
}
