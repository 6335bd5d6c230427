//! Reads the trace of a run, and draws it as a page that needs nothing but a browser.

use crate::driver::{Error, Result};
use frontend::source::{SourceMap, characters};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::fs;
use std::path::Path;

/// A larger trace would make a page that no browser can open.
const LARGEST_TRACE: u64 = 1 << 30;

/// What `--trace` has written.
pub struct Trace {
    pub events: Vec<Event>,
}

/// One event of the trace-event format. Times are in microseconds.
#[derive(Deserialize)]
pub struct Event {
    #[serde(rename = "ph")]
    pub phase: Phase,
    /// The number of the task, or 0 for interrupts.
    #[serde(rename = "tid")]
    pub lane: usize,
    pub name: String,
    #[serde(rename = "cat", default)]
    pub category: String,
    #[serde(rename = "ts", default)]
    pub time: i64,
    #[serde(rename = "dur", default)]
    pub duration: i64,
    #[serde(rename = "args")]
    pub details: Details,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
pub enum Phase {
    #[serde(rename = "M")]
    Naming,
    #[serde(rename = "X")]
    Span,
    #[serde(rename = "i")]
    Instant,
}

/// What the runtime adds to an [`Event`].
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Details {
    /// `path:line`
    pub site: String,
    name: String,
    priority: u8,
    step: u64,
    steps: u64,
    lateness: Option<i64>,
    response: Option<i64>,
    count: u64,
}

/// One task, with its row of the table.
#[derive(Default, Serialize)]
struct Lane<'a> {
    name: &'a str,
    priority: u8,
    starts: u64,
    lost: u64,
    running: i64,
    lateness: Option<i64>,
    response: Option<i64>,
    /// `[time, duration, step, steps, category, name, site]`, the last three as places in the table of texts.
    spans: Vec<[i64; 7]>,
    /// The same, without a length.
    instants: Vec<[i64; 7]>,
}

/// What the horizontal axis shows at first.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    Time,
    Steps,
}

impl Trace {
    pub fn read(path: &Path) -> Result<Trace> {
        if path.metadata().is_ok_and(|it| it.len() > LARGEST_TRACE) {
            return Err(Error::new(
                "the trace is larger than 1 GiB",
                "end the run sooner, with `--stop-after`",
            ));
        }
        let bytes = fs::read(path).map_err(Error::io("read", path))?;
        // Each event has a line. A program that is killed leaves the last one incomplete.
        let events = bytes.split(|byte| *byte == b'\n').map_while(|line| {
            let line = line.strip_prefix(b"[").unwrap_or(line);
            serde_json::from_slice(line.strip_suffix(b",").or(line.strip_suffix(b"]"))?).ok()
        });
        Ok(Trace { events: events.collect() })
    }

    /// The name of each lane.
    pub fn lane_names(&self) -> Vec<&str> {
        self.namings().map(|it| it.details.name.as_str()).collect()
    }

    fn namings(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(|it| it.phase == Phase::Naming && it.name == "thread_name")
    }

    /// The whole page.
    pub fn to_html(&self, title: &str, sources: &SourceMap, axis: Axis) -> String {
        let mut lanes = self
            .namings()
            .map(|it| Lane { name: &it.details.name, priority: it.details.priority, ..Lane::default() })
            .collect_vec();
        let mut texts = indexmap::IndexSet::new();
        for event in self.events.iter().filter(|it| it.phase != Phase::Naming) {
            let (Some(lane), details) = (lanes.get_mut(event.lane), &event.details) else { continue };
            let [category, name, site] = [&event.category, &event.name, &details.site]
                .map(|it| texts.insert_full(it.as_str()).0 as i64);
            let row =
                [event.time, event.duration, details.step as i64, details.steps as i64, category, name, site];
            if event.phase == Phase::Span { &mut lane.spans } else { &mut lane.instants }.push(row);
            lane.starts += u64::from(event.category == "start");
            lane.running += if event.category == "running" { event.duration } else { 0 };
            lane.lost += details.count;
            lane.lateness = lane.lateness.max(details.lateness);
            lane.response = lane.response.max(details.response);
        }
        let lines: FxHashMap<_, _> =
            texts.iter().filter_map(|it| Some((*it, source_line(sources, it)?))).collect();
        let texts = texts.iter().collect_vec();
        let data = json!({ "title": title, "axis": axis, "lanes": lanes, "texts": texts, "lines": lines });
        // No text of the user's can close the element that holds the data.
        let data = data.to_string().replace('<', "\\u003c");
        format!(
            "{}<script type=\"application/json\" id=\"data\">{data}</script>\n<script>\n{}</script>\n",
            include_str!("page.html"),
            include_str!("page.js")
        )
    }
}

/// The text of the line that `path:line` names.
pub fn source_line(sources: &SourceMap, site: &str) -> Option<String> {
    let (path, line) = site.rsplit_once(':')?;
    let line = line.parse().ok()?;
    let (_, file) = sources
        .files()
        .find(|(_, file)| characters(file.path().as_os_str().as_encoded_bytes()).eq(path.chars()))?;
    let exists = (1..=file.line_count()).contains(&line);
    exists.then(|| characters(file.bytes()[file.line_range(line)].trim_ascii()).collect())
}
