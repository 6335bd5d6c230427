//! What a search has covered.

use frontend::diagnostics::wording::count;
use serde::Deserialize;
use std::fmt;

/// The result of a search, as the runtime writes it.
#[derive(Debug, Deserialize)]
pub struct Coverage {
    runs: u64,
    random_runs: u64,
    microseconds: u64,
    /// Every timing with at most so many delays and interrupts has been tried.
    complete_depth: u64,
    step_limit: u64,
    cut_by_steps: u64,
    cut_by_time: u64,
    cut_by_outside: u64,
    is_exhausted: bool,
    /// Whether the planned runs stand for all timings with as many decisions.
    is_exact: bool,
    has_read_clock: bool,
    ends_spinning: bool,
    pub(super) has_hung: bool,
    pub(super) has_started: bool,
    /// The decisions of the failing run.
    pub(super) plan: Option<String>,
}

impl Coverage {
    /// Such as `120 runs in 0.03 s`.
    pub fn effort(&self) -> String {
        format!("{} in {:.2} s", count(self.runs, "run"), self.microseconds as f64 / 1e6)
    }
}

/// What may be said if no run has failed.
impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "no fault found: {}", self.effort())?;
        let is_cut = self.cut_by_steps + self.cut_by_time + self.cut_by_outside > 0;
        if self.is_exhausted && self.is_exact {
            let limits = if is_cut { ", as far as the runs went" } else { "" };
            writeln!(f, "tried every order of timers, time slices and interrupts{limits}")?;
        } else {
            match self.complete_depth {
                _ if !self.is_exact => {
                    write!(f, "tried {} by plan", count(self.runs - self.random_runs, "timing"))?
                }
                0 => write!(f, "tried some of the timings with one delay")?,
                depth => write!(f, "tried every timing with up to {}", count(depth, "delay"))?,
            }
            writeln!(f, ", and {} at random; others may fail", self.random_runs)?;
        }
        if self.has_read_clock {
            writeln!(f, "the program reads the clock, so the length of each delay can matter")?;
        }
        if self.ends_spinning {
            writeln!(
                f,
                "let time pass by itself in long loops, since a task never waits; later firings were not tried"
            )?;
        }
        let cuts = [
            (self.cut_by_steps, format!("after {} steps (`--steps`)", self.step_limit)),
            (self.cut_by_time, "at the end of the simulated time (`--stop-after`)".to_owned()),
            (self.cut_by_outside, "where the program waits for the outside world".to_owned()),
        ];
        for (runs, reason) in cuts.iter().filter(|(runs, _)| *runs > 0) {
            writeln!(f, "ended {} {reason}", count(*runs, "run"))?;
        }
        Ok(())
    }
}
