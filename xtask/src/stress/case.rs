//! What the stress run checks.

use anyhow::{Result, bail};

/// One check, run in a process of its own under the memory cap.
pub(super) struct Case {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    /// A job that is run at its usual size and at ten times that.
    Growth { usual: usize, time_power: f64, memory_power: f64, job: fn(usize) -> Result<()> },
    /// A request past a stated limit, which must fail quickly with this text in its message.
    Refusal { cause: &'static str, request: fn() -> Result<()> },
}

impl Case {
    /// A job whose time and memory may grow as these powers of its size.
    pub(super) fn growth(
        name: &'static str,
        usual: usize,
        (time_power, memory_power): (f64, f64),
        job: fn(usize) -> Result<()>,
    ) -> Self {
        Self { name, kind: Kind::Growth { usual, time_power, memory_power, job } }
    }

    /// A request that must be refused with `cause` in the message.
    pub(super) fn refusal(
        name: &'static str,
        cause: &'static str,
        request: fn() -> Result<()>,
    ) -> Self {
        Self { name, kind: Kind::Refusal { cause, request } }
    }

    /// Does the job at this size, or makes sure that the request is refused.
    pub(super) fn run(&self, size: usize) -> Result<()> {
        match self.kind {
            Kind::Growth { job, .. } => job(size),
            Kind::Refusal { cause, request } => match request() {
                Err(error) if format!("{error:#}").contains(cause) => Ok(()),
                Err(error) => bail!("refused without naming `{cause}`: {error:#}"),
                Ok(()) => bail!("not refused"),
            },
        }
    }
}
