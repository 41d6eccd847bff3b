//! What the tool says. Results go to stdout, and everything else to stderr.
//!
//! A reader that has gone away, as `head` does, is no reason to stop, so write errors are dropped.

use std::fmt::Display;
use std::io::{IsTerminal, Write, stderr, stdout};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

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

/// Runs `work`, and shows how far it is if it takes long. `progress` gives the steps done and the
/// steps known of.
pub fn with_progress<T>(
    label: &str,
    progress: impl Fn() -> (usize, usize) + Sync,
    work: impl FnOnce() -> T,
) -> T {
    let (working, ended) = mpsc::channel::<()>();
    let (start, progress) = (Instant::now(), &progress);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{spinner} {msg}");
            let line = ProgressBar::new_spinner().with_style(style.expect("a valid template"));
            let mut wait = PATIENCE;
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let seconds = start.elapsed().as_secs();
                let text = match progress() {
                    (_, 0) => format!("{label}, {seconds} s"),
                    (done, all) => format!("{label}: {done} of {all} views, {seconds} s"),
                };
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
