//! Baking as a build script does, and writing files.

use crate::{bake, flat, run, scene};
use dimetric_bake::internal::{remove_stale, report, write_file};
use dimetric_bake::{BakedMap, Build, Options, bake_map};
use std::path::Path;

fn names(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_build_writes_each_name_and_watches_every_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    write_file(path("h.csv"), b"1,2\n3,4\n").unwrap();
    write_file(path("yard.toml"), b"[grid]\nheights = 'h.csv'").unwrap();
    let gfx = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../gfx");
    let build = Build::new()
        .map_as("yard", path("yard.toml"), Options::default().turn_steps(5))
        .map_as(
            "yard-white",
            path("yard.toml"),
            Options::default().white(true),
        )
        .map(path("h.csv"))
        .sheet(gfx.join("shadow.toml"));
    let lines = run(&build, &path("out")).instructions();
    assert_eq!(
        names(&path("out")),
        ["h.dmap", "shadow.dsheet", "yard-white.dmap", "yard.dmap"]
    );
    let watched = [
        path("yard.toml"),
        path("h.csv"),
        gfx.join("shadow.toml"),
        gfx.join("shadow.png"),
    ];
    assert_eq!(
        lines,
        watched.map(|it| format!("cargo::rerun-if-changed={}", it.display()))
    );
    let white = BakedMap::open(path("out/yard-white.dmap")).unwrap();
    assert_eq!(report(&white).turn_steps, 5);
}

#[test]
fn a_build_reports_every_fault_and_keeps_what_was_there() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    write_file(path("a.toml"), format!("stepp = 3\n{}", flat(1)).as_bytes()).unwrap();
    write_file(path("a.csv"), b"1").unwrap();
    write_file(path("out/a.dmap"), b"earlier").unwrap();
    let build = Build::new()
        .map(path("a.toml"))
        .map(path("a.csv"))
        .sheet(path("none.png"));
    let lines = run(&build, &path("out")).instructions();
    for message in [
        "a.toml:1:1: unknown key `stepp`",
        "did you mean",
        "the name `a` is taken",
        "none.png: there is no such file",
    ] {
        assert!(
            lines
                .iter()
                .any(|it| it.starts_with("cargo::error=") && it.contains(message)),
            "{lines:?}"
        );
    }
    assert_eq!(names(&path("out")), ["a.dmap"]);
    assert_eq!(std::fs::read(path("out/a.dmap")).unwrap(), b"earlier");
}

#[test]
fn a_map_that_a_build_no_longer_names_is_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let (source, out) = (folder.path().join("a.csv"), folder.path().join("out"));
    write_file(&source, b"1").unwrap();
    write_file(out.join("mine.dmap"), b"the script's own").unwrap();
    for name in ["old", "new"] {
        let build = Build::new().map_as(name, &source, Options::default().turn_steps(0));
        remove_stale(&out, &run(&build, &out).written.into_iter().collect()).unwrap();
    }
    assert_eq!(names(&out), ["dimetric-baked.txt", "mine.dmap", "new.dmap"]);
}

#[test]
fn a_baked_map_takes_no_options() {
    let folder = tempfile::tempdir().unwrap();
    let (path, baked) = (folder.path().join("a.dmap"), bake(&scene(&flat(1)), 0));
    write_file(&path, baked.bytes()).unwrap();
    let plain = Options::default;
    assert!(bake_map(&path, &plain()).unwrap().bytes() == baked.bytes());
    for (options, cause) in [
        (plain().white(true), "white model"),
        (plain().turn_steps(4), "turn"),
        (plain().cells_per_tile(2), "tiles"),
    ] {
        let error = bake_map(&path, &options).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
fn a_write_that_fails_names_the_file_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let too_long = folder.path().join("n".repeat(300));
    assert_eq!(write_file(&too_long, b"map").unwrap_err().file(), too_long);
    assert!(names(folder.path()).is_empty());
}
