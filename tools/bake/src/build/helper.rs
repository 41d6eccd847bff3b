//! Has the `dimetric` tool bake for an unoptimised baker.
//!
//! Optimising the baker is the dearest part of a game's first build, and the tool already has an
//! optimised one. If the two are of the same source, the tool puts the map in the build's cache.
//! Whatever goes wrong, the map is then just not there, and the build bakes it and reports any fault.

use crate::Options;
use crate::turn::TurnChoice;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The tool sets this to its own path. Under plain Cargo it is looked for on `PATH`.
pub const TOOL_VARIABLE: &str = "DIMETRIC_TOOL";
/// The tool's hidden command, which takes a `Request` as JSON.
pub const HELPER_COMMAND: &str = "bake-for-build";

#[derive(Deserialize, Serialize)]
pub(super) struct Request {
    baker: String,
    pub cache: PathBuf,
    pub source: PathBuf,
    options: (bool, bool, TurnChoice, Option<u8>),
}

impl Request {
    pub fn new(cache: &Path, source: &Path, options: &Options) -> Self {
        let Options {
            white,
            interior,
            turn,
            cells_per_tile,
        } = *options;
        Self {
            baker: env!("BAKER_FINGERPRINT").into(),
            cache: cache.into(),
            source: source.into(),
            options: (white, interior, turn, cells_per_tile),
        }
    }

    /// Refuses a request from another version of the baker.
    pub fn read(text: &str) -> Option<Self> {
        let request = serde_json::from_str::<Self>(text).ok();
        request.filter(|it| it.baker == env!("BAKER_FINGERPRINT"))
    }

    pub fn options(&self) -> Options {
        let (white, interior, turn, cells_per_tile) = self.options;
        Options {
            white,
            interior,
            turn,
            cells_per_tile,
        }
    }

    /// Runs the tool, and returns whether it baked the map.
    pub fn send(&self) -> bool {
        let tool = std::env::var_os(TOOL_VARIABLE).unwrap_or("dimetric".into());
        serde_json::to_string(self).is_ok_and(|request| {
            let output = Command::new(tool).args([HELPER_COMMAND, &request]).output();
            output.is_ok_and(|it| it.status.success())
        })
    }
}
