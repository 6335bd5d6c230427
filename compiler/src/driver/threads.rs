//! The threads on which the compiler works.

use super::Error;
use super::error::reason;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

/// The stack that the passes need for the deepest program within the limits. Only what is used takes memory.
pub const STACK_BYTES: usize = 512 << 20;

/// Runs `work` on a thread with a stack of [`STACK_BYTES`]. Ends the process if the system refuses that.
pub fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| match thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
        Err(error) => {
            let text =
                format!("cannot start a thread with {} MiB of stack: {}", STACK_BYTES >> 20, reason(&error));
            let error = Error::new(
                text,
                "raise the limits on address space (`ulimit -v`) and processes (`ulimit -u`)",
            );
            eprintln!("error: {error}");
            std::process::exit(error.status().into())
        }
    })
}

/// Applies `work` to at most `jobs` items at a time, and starts none after a failure. The results keep their order.
pub fn side_by_side<I: Sync, T: Send, E: Send>(
    items: &[I],
    jobs: usize,
    work: impl Fn(&I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let worker = || {
        let mut results = Vec::new();
        while !has_failed.load(Relaxed) {
            let place = next.fetch_add(1, Relaxed);
            let Some(result) = items.get(place).map(&work) else { break };
            has_failed.fetch_or(result.is_err(), Relaxed);
            results.push((place, result));
        }
        results
    };
    let mut results = thread::scope(|scope| {
        let others: Vec<_> = (1..jobs.min(items.len())).map(|_| scope.spawn(worker)).collect();
        let mut results = worker();
        results
            .extend(others.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic))));
        results
    });
    results.sort_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}
