//! Runs the `dimetric` tool as a user does.

mod imports;
mod installed;
mod maps;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const HEIGHTS: &str = "0,0,0,0,1,2\n0,0,0,0,1,4#\n0,0,0,0,0,0\n0~,0~,0,0,0,\n";

/// A folder to work in, which starts with `heights.csv`.
struct Desk {
    folder: TempDir,
    tool: PathBuf,
}

impl Desk {
    fn new() -> Self {
        let desk = Self {
            folder: tempfile::Builder::new()
                .prefix("my désk ")
                .tempdir()
                .unwrap(),
            tool: env!("CARGO_BIN_EXE_dimetric").into(),
        };
        desk.write("heights.csv", HEIGHTS);
        desk
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.tool);
        command
            .args(arguments.split(' '))
            .current_dir(self.folder.path())
            .env("CARGO_TARGET_DIR", self.path("target"));
        command
    }

    /// What the tool prints when it succeeds.
    #[track_caller]
    fn succeeds(&self, arguments: &str) -> String {
        exits_with(0, &mut self.command(arguments))
    }

    /// What the tool prints when it refuses.
    #[track_caller]
    fn fails(&self, arguments: &str) -> String {
        exits_with(1, &mut self.command(arguments))
    }
}

/// Its stdout, then its stderr.
#[track_caller]
fn exits_with(status: i32, command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}\n{text}");
    text
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
