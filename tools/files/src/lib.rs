//! Writes files so that nobody ever sees half of one.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

/// How the name of a file that is still being written starts and ends.
const DRAFT: [&str; 2] = [".dimetric-", ".part"];

/// Replaces the file at `path`, making its folder if need be. After an error, what was there is
/// still there.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&path).ok();
    // A pipe or a device cannot be replaced, and a folder gives the system's own error.
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return fs::write(&path, bytes);
    }
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    remove_abandoned_drafts(folder);
    loop {
        static DRAFTS: AtomicUsize = AtomicUsize::new(0);
        let ([start, end], number) = (DRAFT, DRAFTS.fetch_add(1, Ordering::Relaxed));
        let draft = folder.join(format!("{start}{}-{number}{end}", std::process::id()));
        let mut file = File::create(&draft)?;
        // Where files cannot be locked, drafts are never taken for abandoned either.
        let _ = file.lock();
        let permissions = existing.iter().map(fs::Metadata::permissions);
        let written = (permissions
            .into_iter()
            .try_for_each(|it| file.set_permissions(it)))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| fs::rename(&draft, &path));
        match written {
            // Another writer removed the draft in the moment before it was locked.
            Err(error) if error.kind() == ErrorKind::NotFound && !draft.exists() => {}
            // The first error is the one to report.
            written => return written.inspect_err(|_| drop(fs::remove_file(&draft))),
        }
    }
}

/// A draft that nobody has locked was left by a writer that was killed.
fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_draft =
            (name.to_str()).is_some_and(|it| it.starts_with(DRAFT[0]) && it.ends_with(DRAFT[1]));
        if is_draft
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_killed_writers_draft_is_removed_and_a_living_ones_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let names = [".dimetric-1-0.part", ".dimetric-2-0.part", "mine.part"];
        let files = names.map(|name| File::create(folder.path().join(name)).unwrap());
        files[1].lock().unwrap();
        replace(&folder.path().join("a"), b"a").unwrap();
        assert_eq!(
            names.map(|name| folder.path().join(name).exists()),
            [false, true, true]
        );
    }

    #[test]
    fn many_writers_at_once_all_succeed_and_leave_one_whole_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        std::thread::scope(|scope| {
            for byte in 0..4 {
                let path = &path;
                scope.spawn(move || (0..200).for_each(|_| replace(path, &[byte; 999]).unwrap()));
            }
        });
        let bytes = fs::read(&path).unwrap();
        assert!(bytes == [bytes[0]; 999] && fs::read_dir(folder.path()).unwrap().count() == 1);
    }
}
