//! What the tool says. Results go to stdout, and everything else to stderr.
//!
//! A reader that has gone away, as `head` does, is no reason to stop, so write errors are dropped.

use std::fmt::Display;
use std::fs::File;
use std::io::{IsTerminal, Read, Write, stderr, stdout};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Work that ends sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_secs(1);
/// How often a log, which cannot be redrawn, gets another line.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// A line that wrapped could not be drawn over.
const LINE_WIDTH: usize = 79;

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
    with_stages(label, |_| work())
}

/// The same for work that says what it is busy with.
pub fn with_stages<T>(label: &str, work: impl FnOnce(&(dyn Fn(String) + Sync)) -> T) -> T {
    let (working, ended) = mpsc::channel::<()>();
    let (start, shared) = (Instant::now(), Mutex::new(label.to_owned()));
    let status = || shared.lock().expect("nothing panics while it is held");
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut wait = PATIENCE;
            while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                let text = format!("{}, {} s", status(), start.elapsed().as_secs());
                if stderr().is_terminal() {
                    redraw(&text);
                    wait = REDRAW_INTERVAL;
                } else {
                    note(text);
                    wait = LOG_INTERVAL;
                }
            }
            if wait == REDRAW_INTERVAL {
                redraw("");
            }
        });
        let _working = working;
        work(&|stage| *status() = format!("{label}: {stage}"))
    })
}

/// Runs `work`, and meanwhile shows whatever is added to `log`.
pub fn following<T>(mut log: &File, work: impl FnOnce() -> T) -> T {
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut is_working = true;
            while is_working {
                is_working = ended.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout);
                let mut added = String::new();
                let _ = log.read_to_string(&mut added);
                for line in added.lines() {
                    // Cargo's bar of progress may be on the terminal's last line.
                    let wipe = if stderr().is_terminal() {
                        "\r\x1b[K"
                    } else {
                        ""
                    };
                    note(format_args!("{wipe}      {line}"));
                }
            }
        });
        let _working = working;
        work()
    })
}

/// Replaces the terminal's last line with as much of the end of `text` as fits.
fn redraw(text: &str) {
    let excess = text.chars().count().saturating_sub(LINE_WIDTH);
    let end: String = text.chars().skip(excess).collect();
    // Stderr has no buffer, and would take the padding a space at a time.
    let _ = stderr().write_all(format!("\r{end:LINE_WIDTH$}\r").as_bytes());
}
