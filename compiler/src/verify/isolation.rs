//! Keeps a crash or a hang of the compiler from stopping the other tests.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{io, thread};

type Job = Box<dyn FnOnce() + Send>;

thread_local! {
    /// The thread that does this thread's jobs. It is kept, and with it what the parser has learnt.
    static WORKER: RefCell<Option<Sender<Job>>> = const { RefCell::new(None) };
}

/// Why a job gave no result.
#[derive(Debug, PartialEq, Eq)]
pub enum Mishap {
    Crash(String),
    Hang,
}

/// Does `job` on a thread with a stack for the deepest program. A thread that hangs is left behind.
pub fn isolated<T: Send + 'static>(
    limit: Duration,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Mishap> {
    let worker =
        WORKER.take().map_or_else(start_worker, Ok).map_err(|error| Mishap::Crash(error.to_string()))?;
    let (sender, receiver) = mpsc::channel();
    let job = move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(job))));
    worker.send(Box::new(job)).expect("a worker lives as long as its channel");
    let result = receiver.recv_timeout(limit).map_err(|_| Mishap::Hang)?;
    WORKER.set(Some(worker));
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Mishap::Crash(text.unwrap_or("a panic without a message").to_owned())
    })
}

fn start_worker() -> io::Result<Sender<Job>> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let builder = thread::Builder::new().name("verify".to_owned()).stack_size(crate::driver::STACK_BYTES);
    builder.spawn(move || jobs.into_iter().for_each(|job| job()))?;
    Ok(sender)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_after_a_crash_or_a_hang_still_runs() {
        let long = Duration::from_secs(600);
        assert_eq!(isolated(long, || panic!("broken")), Err::<(), _>(Mishap::Crash("broken".to_owned())));
        let (_release, blocked) = mpsc::channel::<()>();
        assert_eq!(isolated(Duration::from_millis(10), move || blocked.recv().is_ok()), Err(Mishap::Hang));
        assert_eq!(isolated(long, || 42), Ok(42));
    }
}
