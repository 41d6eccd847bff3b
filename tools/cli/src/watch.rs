//! Waits for files to be saved.
//!
//! A map has few files, and polling them works with every editor and on every file system, even
//! where saving replaces the file.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(100);

/// Returns once one of `files` has changed since `start`, and has stopped changing.
pub fn wait_for_change(files: &[PathBuf], start: SystemTime) {
    let look = || -> Vec<_> {
        let stamp = |file| {
            let found = fs::metadata(file).ok()?;
            Some((found.modified().ok()?, found.len()))
        };
        files.iter().map(stamp).collect()
    };
    let mut seen = look();
    let during_work = start..SystemTime::now();
    let mut changed = (seen.iter().flatten()).any(|(time, _)| during_work.contains(time));
    loop {
        std::thread::sleep(INTERVAL);
        let now = look();
        if changed && now == seen {
            return;
        }
        changed |= now != seen;
        seen = now;
    }
}
