//! What the tool says. Results go to stdout, and everything else to stderr.
//!
//! A reader that has gone away, as `head` does, is no reason to stop, so write errors are dropped.

use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr, stdout};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

/// Work that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
/// How often a log, which cannot be redrawn, gets another line.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

pub fn result(text: impl Display) {
    let _ = writeln!(stdout(), "{text}");
}

pub fn note(text: impl Display) {
    let _ = writeln!(stderr(), "{text}");
}

pub fn error(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

/// Runs `work`, and shows how long it has been going if that is long.
pub fn with_progress<T>(label: &str, work: impl FnOnce() -> T) -> T {
    let (working, ended) = mpsc::channel::<()>();
    let start = Instant::now();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let line = ProgressBar::new_spinner();
            let mut wait = PATIENCE;
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let text = format!("{label}, {} s", start.elapsed().as_secs());
                if stderr().is_terminal() {
                    line.set_message(text);
                    line.tick();
                    wait = REDRAW_INTERVAL;
                } else {
                    note(text);
                    wait = LOG_INTERVAL;
                }
            }
            line.finish_and_clear();
        });
        let _working = working;
        work()
    })
}
