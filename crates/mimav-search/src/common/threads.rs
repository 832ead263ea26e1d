//! Helper threads that work for as long as the main thread does.

use std::panic::resume_unwind;
use std::thread;

use mimav_core::{BadSetting, Game, Stop};

/// A search this small is over before a thread has started, so it gets no helpers.
pub(crate) const SOLO_NODES: u64 = 2_000;
/// Threads pass their results through the table, so they get at least this much of one.
const LEAST_SHARED_BYTES: usize = 4 << 10;

/// Marks a searcher that works on the calling thread alone, and so takes any game.
#[derive(Clone, Copy, Debug)]
pub struct OneThread;

/// Marks a searcher that was given `threads`. Its game must be `Clone` and `Send`.
#[derive(Clone, Copy, Debug)]
pub struct ManyThreads;

pub(crate) fn check_threads(threads: usize) -> Result<(), BadSetting> {
    let holds = (1..=256).contains(&threads);
    BadSetting::unless(holds, "the number of threads", threads, "from 1 to 256")
}

/// The memory of a table that so many threads share, if the caller allows `bytes`.
pub(crate) fn shared_table_bytes<G: Game>(
    game: &G,
    threads: usize,
    bytes: usize,
) -> Result<usize, BadSetting> {
    check_threads(threads)?;
    let (has_keys, expected) = (game.key().is_some(), "1 in a game without keys");
    BadSetting::unless(threads == 1 || has_keys, "the number of threads", threads, expected)?;
    let least = if threads > 1 { LEAST_SHARED_BYTES } else { 0 };
    Ok(if has_keys { bytes.max(least) } else { 0 })
}

/// Stops the helpers when the main thread is done, even if that is by a panic in the game's code.
pub(crate) struct StopOnDrop<'a>(pub(crate) &'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Runs `main`, and beside it `help` on a thread for each of the `inputs`. A helper gets a flag
/// that is raised once `main` returns. One that cannot start is left out, and `main` is told how
/// many did start.
pub(crate) fn with_helpers<I: Send, T, R: Send>(
    inputs: Vec<I>,
    help: impl Fn(I, &Stop) -> R + Sync,
    main: impl FnOnce(usize) -> T,
) -> (T, Vec<R>) {
    let (stop, help) = (&Stop::new(), &help);
    thread::scope(|scope| {
        let guard = StopOnDrop(stop);
        let start = |input| thread::Builder::new().spawn_scoped(scope, move || help(input, stop));
        let helpers: Vec<_> = inputs.into_iter().flat_map(start).collect();
        let answer = main(helpers.len());
        drop(guard);
        let results = helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        (answer, results.collect())
    })
}
