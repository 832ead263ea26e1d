//! Zeroed memory that costs nothing until it is touched.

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
        self.block
            .as_mut()
            .map_or(&mut [], |block| zerocopy::IntoBytes::as_mut_bytes(&mut block[..]))
    }
}

/// Runs `job` on a copy of the values, for one that reads them at random. A large copy gets huge
/// pages, without which the job would wait mostly for page translations.
#[cfg(feature = "chance")]
pub fn with_copy<R>(values: &[f64], job: impl FnOnce(&mut [f64]) -> R) -> R {
    const LARGE: usize = 1 << 22;
    let bytes = size_of_val(values);
    let mut memory = Memory::zeroed(if bytes >= LARGE { bytes } else { 0 });
    match <[f64] as zerocopy::FromBytes>::mut_from_bytes_with_elems(memory.bytes(), values.len()) {
        Ok(copy) => {
            copy.copy_from_slice(values);
            job(copy)
        }
        Err(_) => job(&mut values.to_vec()),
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
