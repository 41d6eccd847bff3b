//! Lists the sources that the tool carries, so that it works with no checkout.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

/// Files and folders, from the top of the repository.
const CARRIED: &[&str] = &[
    "Cargo.toml",
    "LICENSE-APACHE",
    "LICENSE-MIT",
    "build.rs",
    "Cargo.lock",
    "examples/hud",
    "examples/viewer",
    "gfx",
    "kit",
    "src",
    "tools/bake",
    "tools/cli/adventure",
    "tools/cli/template",
    "tools/console/Cargo.lock",
    "tools/console/Cargo.toml",
    "tools/emulator",
    "tools/files",
    "tools/toolchain",
];

fn main() -> io::Result<()> {
    let root = Path::new(&env::var_os("CARGO_MANIFEST_DIR").expect("set by cargo")).join("../..");
    let mut names = Vec::new();
    for &name in CARRIED {
        println!("cargo::rerun-if-changed=../../{name}");
        list(&root, name.into(), &mut names)?;
    }
    names.sort();
    names.dedup();

    let mut hasher = DefaultHasher::new();
    let mut code = String::from("const FILES: &[(&str, &[u8])] = &[\n");
    for name in names {
        (&name, fs::read(root.join(&name))?).hash(&mut hasher);
        // No absolute path, which would go stale if the checkout were moved.
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/../../", {name:?})"#);
        code += &format!("    ({name:?}, include_bytes!({path})),\n");
    }
    code += &format!("];\nconst HASH: u64 = {};\n", hasher.finish());
    let out = env::var_os("OUT_DIR").expect("set by cargo");
    fs::write(Path::new(&out).join("carried.rs"), code)
}

fn list(root: &Path, name: String, names: &mut Vec<String>) -> io::Result<()> {
    let path = root.join(&name);
    if !path.is_dir() {
        names.push(name);
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let child = entry?.file_name().to_string_lossy().into_owned();
        let is_unneeded = child == "target" || (name.ends_with("/bake") && child == "tests");
        if !is_unneeded && !child.starts_with('.') {
            list(root, format!("{name}/{child}"), names)?;
        }
    }
    Ok(())
}
