//! Tells one run in source lines.

use super::Replay;
use crate::timeline::{Event, Phase, source_line};
use frontend::diagnostics::render::printable;
use frontend::source::SourceMap;
use itertools::Itertools;
use std::fmt;
use std::process::ExitStatus;

/// Of a longer story, only the events near a delay and near the end are told.
const WHOLE_STORY: usize = 60;
const AROUND_A_DELAY: usize = 4;
const BEFORE_THE_END: usize = 20;

/// The lines of the program's stderr that close the story.
const LAST_WORDS: usize = 40;

/// How a run has ended.
#[derive(Clone, Copy)]
pub enum Ending {
    /// A task has not handled a PEARL signal.
    Signal,
    Standstill,
    /// Tasks that never wait keep a ready one from running.
    Livelock,
    Status(i32),
    /// The system has ended the process.
    Crash(ExitStatus),
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Signal => write!(f, "an unhandled signal"),
            Ending::Standstill => write!(f, "a standstill"),
            Ending::Livelock => write!(f, "a livelock"),
            Ending::Status(status) => write!(f, "exit status {status}"),
            Ending::Crash(status) => write!(f, "a crash ({status})"),
        }
    }
}

impl Replay {
    /// How the run has ended.
    pub fn ending(&self) -> Ending {
        let has_signal = self.trace.events.iter().any(|it| it.category == "signal");
        match self.status.code() {
            _ if has_signal => Ending::Signal,
            Some(3) if self.stderr.contains("standstill: ") => Ending::Standstill,
            Some(3) if self.stderr.contains("livelock: ") => Ending::Livelock,
            Some(status) => Ending::Status(status),
            None => Ending::Crash(self.status),
        }
    }

    /// Who did what, and then what the program has said on stderr.
    pub fn story(&self, sources: &SourceMap, is_whole: bool) -> String {
        let instants =
            self.trace.events.iter().filter(|it| it.phase == Phase::Instant && it.category != "begin");
        let mut events = instants.collect_vec();
        if let Some(signal) = events.iter().position(|it| it.category == "signal") {
            events.truncate(signal + 1);
        }
        let is_turn = |event: &&Event| matches!(event.category.as_str(), "delay" | "interrupt");
        let is_told = |place: usize| {
            let near = place.saturating_sub(AROUND_A_DELAY)..events.len().min(place + AROUND_A_DELAY + 1);
            is_whole
                || events.len() <= WHOLE_STORY
                || place + BEFORE_THE_END >= events.len()
                || events[near].iter().any(is_turn)
        };
        let names = self.trace.lane_names();
        let cells = |event: &Event| {
            let subject = names.get(event.lane).filter(|_| event.lane > 0).unwrap_or(&"interrupt");
            let has_line = !matches!(event.category.as_str(), "start" | "end" | "preemption");
            let line = source_line(sources, &event.details.site).filter(|_| has_line).unwrap_or_default();
            let time = format!("{}.{:06}", event.time / 1_000_000, event.time % 1_000_000);
            [time, event.details.site.clone(), format!("{subject} {}", event.name), line]
        };
        let rows = (0..events.len()).map(|place| is_told(place).then(|| cells(events[place]))).collect_vec();
        let [time_width, site_width, deed_width] = [0, 1, 2]
            .map(|column| rows.iter().flatten().map(|it| it[column].chars().count()).max().unwrap_or(0));
        let mut lines = Vec::new();
        for (is_told, group) in &rows.iter().chunk_by(|row| row.is_some()) {
            if !is_told {
                lines.push(format!("  ... {} more; `--replay` tells them all", group.count()));
                continue;
            }
            lines.extend(group.flatten().map(|[time, site, deed, line]| {
                format!("  {time:>time_width$}  {site:site_width$}  {deed:deed_width$}  {line}")
            }));
        }
        lines.push(String::new());
        lines.extend(self.stderr.lines().tail(LAST_WORDS).map(str::to_owned));
        lines.iter().map(|line| format!("{}\n", printable(line.trim_end()))).collect()
    }
}
