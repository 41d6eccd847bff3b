//! `dimetric clippy`: Cargo's own command, with the settings that the console needs.

use anyhow::{Context, Result, ensure};

use crate::game::{project_here, toolchain};

#[derive(clap::Args)]
pub struct Clippy {
    /// Passed on to Cargo
    #[arg(allow_hyphen_values = true, value_name = "ARG")]
    for_cargo: Vec<String>,
    /// Passed on to clippy, such as `-D warnings`
    #[arg(last = true, value_name = "LINT")]
    for_clippy: Vec<String>,
}

impl Clippy {
    pub fn run(&self) -> Result<()> {
        let mut cargo = toolchain(&project_here()?)?.cargo("clippy");
        cargo.args(&self.for_cargo);
        if !self.for_clippy.is_empty() {
            cargo.arg("--").args(&self.for_clippy);
        }
        let status = cargo.status().context("cannot run cargo")?;
        ensure!(status.success(), "clippy failed; its messages are above");
        Ok(())
    }
}
