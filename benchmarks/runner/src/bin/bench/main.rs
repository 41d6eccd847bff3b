//! Measures the engine in emulated cycles, and compares the counts with those on record.
//!
//! The record is the tables of `docs/performance.md`, so the manual cannot fall behind.

mod benchmarks;
mod record;
mod row;

use std::fs;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use dimetric_toolchain::{Checkout, write_atomically};

const RECORD: &str = "docs/performance.md";

fn main() -> ExitCode {
    if let Err(error) = run(std::env::args().skip(1).collect()) {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(mut names: Vec<String>) -> Result<()> {
    let recording = names.extract_if(.., |name| name == "--record").count() > 0;
    let known: Vec<_> = benchmarks::ALL.iter().map(|(name, _)| *name).collect();
    if !names.iter().all(|name| known.contains(&name.as_str())) {
        bail!("usage: ./run bench [--record] [{}]...", known.join(" | "));
    }
    let path = Checkout::root().join(RECORD);
    let mut page = fs::read_to_string(&path).with_context(|| format!("cannot read {RECORD}"))?;
    let mut faults = Vec::new();
    for (name, measure) in benchmarks::ALL {
        if !names.is_empty() && !names.iter().any(|wanted| wanted == name) {
            continue;
        }
        let rows = measure();
        println!("\n{name}\n{}", record::table(&rows));
        if recording {
            page = record::rewrite(&page, name, &rows);
        }
        let comparison = record::compare(&page, name, &rows);
        for gain in comparison.gains {
            println!("Faster than recorded: {gain}. Keep it with `./run bench --record {name}`.");
        }
        faults.extend(comparison.faults);
        faults.extend(rows.iter().filter_map(row::Row::missed_target));
    }
    if recording {
        write_atomically(&path, page.as_bytes())?;
    }
    ensure!(
        faults.is_empty(),
        "{}\nIf a change from {RECORD} is meant, run `./run bench --record`.",
        faults.join("\n       ")
    );
    Ok(())
}
