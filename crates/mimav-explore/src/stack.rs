//! Room for the solvers' recursion, whatever the caller's stack.

use std::{panic, thread};

/// Three times what one level of a solver takes in an unoptimised build.
const BYTES_A_LEVEL: usize = 16 << 10;
/// So many levels fit any stack, and are not worth starting a thread for.
const SHALLOW: u32 = 64;

/// Runs a search that may recurse `depth` levels. A deep one gets a thread with a stack to match,
/// where there are threads.
pub(crate) fn with_room<T: Send>(depth: u32, mut search: impl FnMut() -> T + Send) -> T {
    if depth > SHALLOW {
        let builder = thread::Builder::new().stack_size(depth as usize * BYTES_A_LEVEL);
        let run = thread::scope(|scope| builder.spawn_scoped(scope, &mut search).map(|t| t.join()));
        if let Ok(result) = run {
            return result.unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    }
    search()
}
