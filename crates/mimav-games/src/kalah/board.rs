//! The seeds in the holes, and sowing them.

use mimav_core::Side;

pub(super) const MOST_PITS: u8 = 7;
/// With this many in each pit, all the seeds fit one byte.
pub(super) const MOST_SEEDS: u8 = 18;
const EACH_BYTE: u64 = u64::MAX / 0xff;
const STORE_SHIFT: u32 = 56;
const PITS: u64 = (1 << STORE_SHIFT) - 1;

/// One side's holes, a byte each: its pits in the order of sowing, and its store in the top byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Row(pub(super) [u8; 8]);

impl Row {
    #[inline(always)]
    pub(super) fn bits(self) -> u64 {
        u64::from_le_bytes(self.0)
    }

    /// The row without its store.
    #[inline(always)]
    pub(super) fn pits(self) -> u64 {
        self.bits() & PITS
    }

    #[inline(always)]
    pub(super) fn store(self) -> u8 {
        (self.bits() >> STORE_SHIFT) as u8
    }

    /// The top bit of each pit that holds seeds.
    #[inline(always)]
    pub(super) fn filled(self) -> u64 {
        nonzero(self.pits())
    }

    /// The top bit of each pit whose last seed falls into the store, within one lap.
    #[inline(always)]
    pub(super) fn extra_turns(self, pits: u8) -> u64 {
        let distances = 0x0001_0203_0405_0607 >> (8 * (MOST_PITS - pits));
        !nonzero(self.pits() ^ distances) & self.filled()
    }
}

/// The top bit of each byte that is not 0.
#[inline(always)]
fn nonzero(bytes: u64) -> u64 {
    (((bytes & (0x7f * EACH_BYTE)) + 0x7f * EACH_BYTE) | bytes) & (0x80 * EACH_BYTE)
}

/// The sum of the bytes, which must fit one.
#[inline(always)]
pub(super) fn sum(bytes: u64) -> u8 {
    (bytes.wrapping_mul(EACH_BYTE) >> 56) as u8
}

/// One seed in each of the first `count` holes, of up to seven.
#[inline(always)]
fn ones(count: u32) -> u64 {
    EACH_BYTE & ((1 << (8 * count % 64)) - 1)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Rules {
    pub(super) pits: u8,
    pub(super) margin: bool,
    pub(super) empty_capture: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Board {
    /// The rows of the player to move, and of the opponent.
    pub(super) own: Row,
    pub(super) other: Row,
    pub(super) mover: Side,
}

impl Board {
    #[inline(always)]
    pub(super) fn row(&self, side: Side) -> &Row {
        if side == self.mover { &self.own } else { &self.other }
    }

    /// The seeds that are in no store.
    #[inline(always)]
    pub(super) fn in_play(&self) -> u8 {
        sum(self.own.pits() + self.other.pits())
    }

    /// The board after the mover has sown `pit`, counted from 1.
    #[inline(always)]
    pub(super) fn after(&self, pit: u8, rules: Rules) -> Self {
        let (pits, pit) = (u32::from(rules.pits), u32::from(pit));
        let (mut own, mut other) = (self.own.bits(), self.other.bits());
        let seeds = own >> (8 * (pit - 1) % 64) & 0xff;
        own = own.wrapping_sub((seeds << (8 * (pit - 1) % 64)) + ones(pit));
        // The holes of a lap are the mover's pits, the mover's store and the opponent's pits. The
        // sowing is done as if it began at the first, and the line above takes back the surplus.
        let mut holes = pit + seeds as u32;
        while holes > 2 * pits + 1 {
            (own, other) = (own.wrapping_add(ones(pits) | 1 << STORE_SHIFT), other + ones(pits));
            holes -= 2 * pits + 1;
        }
        own = own.wrapping_add(ones(holes.min(pits)) | u64::from(holes > pits) << STORE_SHIFT);
        other += ones(holes.saturating_sub(pits + 1));

        if holes <= pits && own >> (8 * (holes - 1)) & 0xff == 1 {
            let captured = other >> (8 * (pits - holes)) & 0xff;
            if captured > 0 || rules.empty_capture {
                own += ((1 + captured) << STORE_SHIFT) - (1 << (8 * (holes - 1)));
                other -= captured << (8 * (pits - holes));
            }
        }
        if own & PITS == 0 || other & PITS == 0 {
            (own, other) =
                (u64::from(sum(own)) << STORE_SHIFT, u64::from(sum(other)) << STORE_SHIFT);
        }
        let (own, other) = (Row(own.to_le_bytes()), Row(other.to_le_bytes()));
        if holes == pits + 1 {
            Self { own, other, mover: self.mover }
        } else {
            Self { own: other, other: own, mover: self.mover.opponent() }
        }
    }
}
