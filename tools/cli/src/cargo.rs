//! `dimetric test` and `dimetric clippy`: Cargo's own commands, with the settings that a game needs.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::game::{debug_settings, project_here, toolchain};

#[derive(clap::Args)]
pub struct Arguments {
    /// Passed on to Cargo
    #[arg(allow_hyphen_values = true, value_name = "ARG")]
    rest: Vec<String>,
    /// Passed on after Cargo's own `--`
    #[arg(last = true, value_name = "ARG")]
    last: Vec<String>,
}

pub fn test(arguments: &Arguments) -> Result<()> {
    let mut cargo = toolchain(&project_here()?)?.test();
    cargo.args(debug_settings());
    run(cargo, "test", arguments)
}

pub fn clippy(arguments: &Arguments) -> Result<()> {
    let cargo = toolchain(&project_here()?)?.cargo("clippy");
    run(cargo, "clippy", arguments)
}

fn run(mut cargo: Command, name: &str, arguments: &Arguments) -> Result<()> {
    cargo.args(&arguments.rest);
    if !arguments.last.is_empty() {
        cargo.arg("--").args(&arguments.last);
    }
    let status = cargo.status().context("cannot run cargo")?;
    ensure!(
        status.success(),
        "cargo {name} failed; its messages are above"
    );
    Ok(())
}
