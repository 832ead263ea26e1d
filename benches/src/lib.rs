//! Timing and reporting for the comparisons in `src/bin`, which `cargo xtask bench` runs.
//!
//! Machines differ and drift, so every figure is a ratio of two times from the same run.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use serde::de::DeserializeOwned;

/// The result of `job`, and the seconds of processor time that it took.
pub fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = ProcessTime::now();
    let result = black_box(job());
    (result, start.elapsed().as_secs_f64())
}

/// The last result of `job`, and its least processor time over `runs` runs. Noise only ever adds
/// time, so the least is the best estimate.
pub fn best_of<T>(runs: u32, mut job: impl FnMut() -> T) -> (T, f64) {
    (1..runs).fold(timed(&mut job), |(earlier, best), _| {
        drop(earlier);
        let (result, seconds) = timed(&mut job);
        (result, seconds.min(best))
    })
}

/// The mean processor times of a short job and of a long one, which take turns. In each round the
/// short one runs `repeats` times, which should take about as long. The best of several runs would
/// favour it, since only a short job fits into a quiet moment of the machine.
///
/// # Errors
/// If a job fails.
pub fn means_in_turns(
    rounds: u32,
    repeats: u32,
    mut short: impl FnMut() -> Result<()>,
    mut long: impl FnMut() -> Result<()>,
) -> Result<[f64; 2]> {
    let seconds = |(result, seconds): (Result<()>, f64)| result.map(|()| seconds);
    own_means_in_turns(rounds, repeats, || seconds(timed(&mut short)), || seconds(timed(&mut long)))
}

/// [`means_in_turns`] for jobs that return their own seconds, such as those of another process.
///
/// # Errors
/// If a job fails.
pub fn own_means_in_turns(
    rounds: u32,
    repeats: u32,
    mut short: impl FnMut() -> Result<f64>,
    mut long: impl FnMut() -> Result<f64>,
) -> Result<[f64; 2]> {
    let (mut shorts, mut longs) = (0.0, 0.0);
    for _ in 0..rounds {
        shorts += (0..repeats).map(|_| short()).sum::<Result<f64>>()?;
        longs += long()?;
    }
    Ok([shorts / f64::from(rounds * repeats), longs / f64::from(rounds)])
}

/// What a figure should be.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// No more than this.
    AtMost(f64),
    /// No less than this.
    AtLeast(f64),
}

/// Prints a figure against its target, with the measurements that it comes from.
pub fn report(what: &str, figure: f64, target: Target, basis: &str) {
    let (sign, bound, met) = match target {
        Target::AtMost(bound) => ('≤', bound, figure <= bound),
        Target::AtLeast(bound) => ('≥', bound, figure >= bound),
    };
    let verdict = if met { "met" } else { "MISSED" };
    println!("{what}: {figure:.2} (target {sign} {bound}, {verdict}; {basis})");
}

/// Prints the ratio of two times against its target.
pub fn report_ratio(what: &str, seconds: f64, over_seconds: f64, target: Target) {
    report(what, seconds / over_seconds, target, &format!("{seconds:.4} s / {over_seconds:.4} s"));
}

/// Runs a driver from `peers/` and reads the JSON that it prints. The interpreter is
/// `$MIMAV_PYTHON`, or else `python3`.
///
/// # Errors
/// If the driver fails, most likely because `peers/requirements.txt` is not installed.
pub fn python_peer<T: DeserializeOwned>(script: &str, args: &[&str]) -> Result<T> {
    let python = std::env::var_os("MIMAV_PYTHON").unwrap_or_else(|| "python3".into());
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(script);
    let output = Command::new(python).arg(path).args(args).output().context("starting Python")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{script} failed ({}): is benches/peers/requirements.txt installed?",
        complaint.lines().last().unwrap_or_default()
    );
    // A peer may log before the answer.
    let text = String::from_utf8_lossy(&output.stdout);
    serde_json::from_str(text.lines().last().unwrap_or_default())
        .context("reading the peer's answer")
}

/// The result of `job`, and the seconds that passed on the wall.
pub fn elapsed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (job(), start.elapsed().as_secs_f64())
}

/// Prints how much sooner `job(2)`, on two threads, ends than `job(1)`. Cores that share caches or
/// a host give less than twice one, so it also prints what two unrelated runs of `job(1)` gain.
///
/// # Errors
/// If the job fails, or its result depends on the threads.
pub fn report_speed_up<T: PartialEq + Send>(
    what: &str,
    target: f64,
    job: impl Fn(usize) -> Result<T> + Sync,
) -> Result<()> {
    // A job is repeated until a busy spell of the machine is unlikely to cover every run.
    const SECONDS: u64 = 20;
    const RUNS: u32 = 2;
    let side_by_side = || {
        std::thread::scope(|scope| {
            scope.spawn(|| job(1));
            job(1)
        })
    };
    let mut least = [f64::INFINITY; 3];
    // The runs take turns, so that a drift of the machine reaches all.
    let start = Instant::now();
    for _ in (0..).take_while(|&runs| runs < RUNS || start.elapsed().as_secs() < SECONDS) {
        let (alone, together) = (elapsed(|| job(1)), elapsed(|| job(2)));
        ensure!(alone.0? == together.0?, "{what}: the result depends on the threads");
        let times = [alone.1, together.1, elapsed(side_by_side).1];
        least.iter_mut().zip(times).for_each(|(least, time)| *least = time.min(*least));
    }
    let [alone, together, both] = least;
    let basis =
        format!("{alone:.3} s / {together:.3} s; unrelated runs gain {:.2}", 2.0 * alone / both);
    report(
        &format!("{what}, two threads over one"),
        alone / together,
        Target::AtLeast(target),
        &basis,
    );
    Ok(())
}

/// The most bytes that the process has held, where the system tells.
pub fn peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? * 1024.0)
}
