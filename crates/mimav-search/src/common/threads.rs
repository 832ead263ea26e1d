//! Helper threads that work for as long as the main thread does.

use std::thread;

use mimav_core::{BadSetting, Game, Stop};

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
struct Dismissal(Stop);

impl Drop for Dismissal {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Runs `main`, and beside it `help` on a thread for each of the `kits`. A helper gets a flag
/// that is raised once `main` returns. One that cannot start is left out.
pub(crate) fn with_helpers<K: Send, T, R: Send>(
    kits: Vec<K>,
    help: impl Fn(K, &Stop) -> R + Sync,
    main: impl FnOnce() -> T,
) -> (T, Vec<R>) {
    thread::scope(|scope| {
        let (dismissal, help) = (Dismissal(Stop::new()), &help);
        let start = |kit| {
            let stop = dismissal.0.clone();
            thread::Builder::new().spawn_scoped(scope, move || help(kit, &stop)).ok()
        };
        let helpers: Vec<_> = kits.into_iter().filter_map(start).collect();
        let answer = main();
        drop(dismissal);
        let joined = helpers.into_iter().map(thread::ScopedJoinHandle::join);
        (
            answer,
            joined.map(|r| r.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect(),
        )
    })
}
