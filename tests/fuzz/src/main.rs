//! The libFuzzer program of `./run fuzz`.
#![no_main]

use dimetric_fuzz::{TARGETS, Target};
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, process};

/// The target that `FUZZ_TARGET` names.
static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    let found = TARGETS.iter().find(|target| target.name == name);
    found.unwrap_or_else(|| {
        let names = TARGETS.map(|target| target.name).join(", ");
        eprintln!("error: `{name}` is not a fuzz target; they are {names}");
        process::exit(2)
    })
});

/// Puts the target's sound inputs in the folder `FUZZ_CORPUS`, for libFuzzer to start from.
fn sow() {
    let (seeds, folder) = ((TARGET.seeds)(), env::var_os("FUZZ_CORPUS"));
    let Some(folder) = folder.as_ref().map(Path::new) else {
        return;
    };
    fs::create_dir_all(folder).expect("a writable corpus");
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(folder.join(format!("seed-{number}")), seed).expect("a writable corpus");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    (TARGET.check)(input);
});
