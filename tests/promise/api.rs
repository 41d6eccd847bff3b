//! `./run api`: checks that all of the release's public API is still there, with the same types.
//!
//! `--record` replaces the lists in `api/` with today's, when a release is made.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use dimetric_toolchain::{Checkout, write_atomically};

/// A line for each public item, field, variant and `impl`, with its whole signature.
type Api = BTreeSet<String>;

fn main() -> Result<()> {
    let record = std::env::args().any(|argument| argument == "--record");
    let root = Checkout::root();
    let mut host = Command::new("cargo");
    host.current_dir(root).args(["doc", "--target-dir=target"]);
    document(host.args(["--package=dimetric-bake", "--package=dimetric-kit-bake"]))?;
    document(&mut Checkout::open()?.cargo("doc"))?;

    let mut faults = 0;
    for (name, json) in [
        ("dimetric", "doc/dimetric.json"),
        (
            "dimetric-console",
            "gba/thumbv4t-none-eabi/doc/dimetric.json",
        ),
        ("dimetric-bake", "doc/dimetric_bake.json"),
        ("dimetric-kit", "doc/dimetric_kit.json"),
        (
            "dimetric-kit-console",
            "gba/thumbv4t-none-eabi/doc/dimetric_kit.json",
        ),
        ("dimetric-kit-bake", "doc/dimetric_kit_bake.json"),
    ] {
        let today = read(&root.join("target").join(json))?;
        let list = root.join(format!("tests/promise/api/{name}.txt"));
        if record {
            let lines = today.iter().map(|line| format!("{line}\n"));
            write_atomically(&list, String::from_iter(lines).as_bytes())?;
        }
        let released = Api::from_iter(fs::read_to_string(list)?.lines().map(String::from));
        let found = breaks(&released, &today);
        println!(
            "{name}: {} items promised, {} broken",
            released.len(),
            found.len()
        );
        found.iter().for_each(|line| println!("  {line}"));
        faults += found.len();
    }
    ensure!(
        faults == 0,
        "a program written for the release may no longer compile"
    );
    Ok(())
}

fn document(cargo: &mut Command) -> Result<()> {
    cargo.args(["--quiet", "--no-deps", "--lib"]);
    cargo.args(["--package=dimetric", "--package=dimetric-kit"]);
    cargo.env("RUSTDOC", Checkout::root().join("scripts/rustdoc-json"));
    ensure!(cargo.status()?.success(), "cargo doc failed");
    Ok(())
}

fn read(json: &Path) -> Result<Api> {
    let builder = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
    let items = builder.build()?.into_items().map(|item| item.to_string());
    // No stable program can name these two traits.
    let is_stable =
        |line: &String| !line.contains("::Freeze for") && !line.contains("::UnsafeUnpin for");
    // That a type lacks a trait is no promise.
    Ok(items
        .filter(is_stable)
        .filter(|line| !line.contains(" !core::"))
        .collect())
}

/// What is gone or changed, and what was added to a type that a program may list in full.
fn breaks(released: &Api, today: &Api) -> Vec<String> {
    let is_kept = |line: &&String| today.contains(&line.replacen("pub fn", "pub const fn", 1));
    let gone = released.difference(today).filter(|line| !is_kept(line));
    let is_closed = |owner: &str| {
        let is_open =
            |line: &String| line.starts_with("#[non_exhaustive]") && declares(line, owner);
        released.iter().any(|line| owner_of(line) == Some(owner)) && !released.iter().any(is_open)
    };
    let added = (today.difference(released)).filter(|line| owner_of(line).is_some_and(is_closed));
    (gone.map(|line| format!("gone or changed: {line}")))
        .chain(added.map(|line| format!("added to an exhaustive type: {line}")))
        .collect()
}

/// The type that a field or a variant belongs to.
fn owner_of(line: &str) -> Option<&str> {
    let path = line.strip_prefix("pub ")?.split([' ', '(']).next()?;
    Some(path.trim_end_matches(':').rsplit_once("::")?.0)
}

fn declares(line: &str, path: &str) -> bool {
    line.split([' ', '<', '(']).any(|word| word == path)
}

#[test]
fn only_changes_that_can_break_a_program_count() {
    let released = [
        "pub fn a::f(u8)",
        "pub enum a::Shut",
        "pub a::Shut::A",
        "#[non_exhaustive] pub enum a::Open",
        "pub a::Open::A",
        "pub struct a::Point",
        "pub a::Point::x: i32",
    ];
    let api = |lines: &[&str]| Api::from_iter(lines.iter().map(|&line| line.into()));
    let count = |first, added| {
        let today = [&[first, added], &released[1..]].concat();
        breaks(&api(&released), &api(&today)).len()
    };
    assert_eq!(count("pub const fn a::f(u8)", "pub a::Open::B"), 0);
    assert_eq!(count("pub fn a::f(u16)", "pub fn a::g()"), 1);
    assert_eq!(count("pub fn a::f(u8)", "pub a::Shut::B(u8)"), 1);
    assert_eq!(count("pub fn a::f(u8)", "pub a::Point::y: i32"), 1);
}
