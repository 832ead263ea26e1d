//! What a job costs in a process of its own, under a cap on memory. Linux only.

use std::fmt;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};

/// 2 GB of address space, and two minutes of processor time.
const CAPS: &str = "ulimit -v 2000000 && ulimit -t 120";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Cost {
    pub(super) seconds: f64,
    pub(super) megabytes: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} s, {:.0} MB", self.seconds, self.megabytes)
    }
}

pub(super) fn measure_in_child(name: &str, size: usize) -> Result<Cost> {
    let output = Command::new("sh")
        .args(["-c", &format!("{CAPS} && exec \"$@\""), "sh"])
        .arg(std::env::current_exe()?)
        .args(["stress", name, "--child", &size.to_string()])
        .output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}: {}", output.status, complaint.trim());
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The child's side: does the job, and prints its cost.
pub(super) fn measure_here(job: impl FnOnce() -> Result<()>) -> Result<()> {
    let start = ProcessTime::now();
    job()?;
    let seconds = start.elapsed().as_secs_f64();
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    let megabytes = peak.context("no peak memory")?.trim().parse::<f64>()? / 1_000.0;
    println!("{}", serde_json::to_string(&Cost { seconds, megabytes })?);
    Ok(())
}
