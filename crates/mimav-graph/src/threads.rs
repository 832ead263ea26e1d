//! Sharing out independent tasks.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

/// Runs `job` on every task. With one thread, or one task, no thread is started.
pub fn for_each<T>(
    threads: usize,
    tasks: impl ExactSizeIterator<Item = T> + Send,
    job: impl Fn(T) + Sync,
) {
    let helpers = threads.min(tasks.len()).saturating_sub(1);
    if helpers == 0 {
        return tasks.for_each(job);
    }
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || std::iter::from_fn(next).for_each(&job);
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(work);
        }
        work();
    });
}

/// The results of two jobs, which run side by side if there are threads for it.
pub fn join<A, B: Send>(
    threads: usize,
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if threads < 2 {
        return (first(), second());
    }
    std::thread::scope(|scope| {
        let helper = scope.spawn(second);
        (first(), helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Runs `make` on every task, and hands the results to `take` in the order of the tasks.
///
/// ```
/// let mut squares = Vec::new();
/// mimav_graph::threads::in_order(2, 1..5, |n| n * n, |square| squares.push(square));
/// assert_eq!(squares, [1, 4, 9, 16]);
/// ```
pub fn in_order<T, R: Send>(
    threads: usize,
    tasks: impl ExactSizeIterator<Item = T> + Send,
    make: impl Fn(T) -> R + Sync,
    take: impl FnMut(R) + Send,
) {
    let queue = Mutex::new((0, BTreeMap::new(), take));
    for_each(threads, tasks.enumerate(), |(index, task)| {
        let result = make(task);
        let (next, waiting, take) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.insert(index, result);
        while let Some(result) = waiting.remove(next) {
            take(result);
            *next += 1;
        }
    });
}
