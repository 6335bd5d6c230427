//! Keeps a crash or a hang of the compiler from stopping the other tests.

use super::failure::{Kind, Obstacle};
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

/// Does `job` on a thread with a stack for the deepest program. A thread that hangs is left behind.
///
/// `name` is what a failure calls the job.
pub fn isolated<T: Send + 'static>(
    name: &str,
    limit: Duration,
    job: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Obstacle> {
    let crash = |text: &str| (Kind::Crash, format!("the compiler crashed: {text}"));
    let worker = WORKER.take().map_or_else(start_worker, Ok).map_err(|error| crash(&error.to_string()))?;
    let (sender, receiver) = mpsc::channel();
    let job = move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(job))));
    worker.send(Box::new(job)).expect("a worker lives as long as its channel");
    let result = receiver
        .recv_timeout(limit)
        .map_err(|_| (Kind::TimeLimit, format!("the {name} did not end within {limit:?}")))?;
    WORKER.set(Some(worker));
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        crash(text.unwrap_or("a panic without a message"))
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
        let crash = (Kind::Crash, "the compiler crashed: broken".to_owned());
        assert_eq!(isolated("job", long, || panic!("broken")), Err::<(), _>(crash));
        let (_release, blocked) = mpsc::channel::<()>();
        let hang = (Kind::TimeLimit, "the job did not end within 10ms".to_owned());
        assert_eq!(isolated("job", Duration::from_millis(10), move || blocked.recv().is_ok()), Err(hang));
        assert_eq!(isolated("job", long, || 42), Ok(42));
    }
}
