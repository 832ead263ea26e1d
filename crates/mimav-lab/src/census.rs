//! All positions of a game or a list, in place of a sample.

use std::sync::Arc;

use derive_where::derive_where;
use mimav_core::{BadSetting, SeededRng};

use crate::error::BoxError;

/// The setting that holds the number of positions. Only a census has it.
pub(crate) const SIZE: &str = "all positions";

/// Positions of which each is one trial.
#[derive_where(Clone, Debug)]
pub(crate) struct Census<G> {
    /// A fixed shuffle, so that the trials of a stopped run are a random sample.
    #[derive_where(skip(Debug))]
    order: Arc<[u32]>,
    #[derive_where(skip(Debug))]
    position: Arc<dyn Fn(usize) -> Option<G> + Send + Sync>,
}

impl<G> Census<G> {
    pub(crate) fn new(
        len: usize,
        position: impl Fn(usize) -> Option<G> + Send + Sync + 'static,
    ) -> Result<Self, BadSetting> {
        let count = u32::try_from(len).ok().filter(|&count| count > 0).ok_or_else(|| {
            BadSetting::new("the number of unfinished positions", len, "from 1 to 2^32 - 1")
        })?;
        let mut order = Vec::from_iter(0..count);
        SeededRng::new(0).shuffle(&mut order);
        Ok(Self { order: order.into(), position: Arc::new(position) })
    }

    pub(crate) fn len(&self) -> u64 {
        self.order.len() as u64
    }

    /// The position of a trial.
    pub(crate) fn get(&self, trial: u64) -> Result<G, BoxError> {
        let index = self.order.get(trial as usize).ok_or("there are not so many positions")?;
        let fault =
            "the position cannot be found again: positions that play differently share a key";
        Ok((self.position)(*index as usize).ok_or(fault)?)
    }
}
