//! The state of a loop's counter, which its plain and its faster versions share.

use super::code::Code;
use crate::facts::Interval;

/// The most passes of a run whose results wait in a buffer.
pub(super) const BUFFERED_PASSES: u64 = 256;

/// Passes that follow each other without a poll.
pub(super) struct Run {
    pub counter: String,
    /// The counter goes no further than this.
    pub last: String,
    pub counter_type: &'static str,
    pub by: Code,
    pub step: Interval,
    /// What follows each pass.
    pub advance: String,
}

impl Run {
    pub fn goes_on(&self) -> String {
        let Run { counter, last, by, .. } = self;
        match self.step {
            _ if last.is_empty() => String::new(),
            Interval { low: 1.., .. } => format!("{counter} <= {last}"),
            Interval { high: ..0, .. } => format!("{counter} >= {last}"),
            _ => format!("rt::within({counter}, {by:#}, {last})"),
        }
    }
}
