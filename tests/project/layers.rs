//! Imports point one way, as the table in docs/architecture.md says.

use super::code;
use std::fs;
use std::path::Path;

/// What the crate's root re-exports, by the module that it comes from. All may use `Error`.
const EXPORTS: [(&str, &str); 6] = [
    ("Map", "map"),
    ("Sheet", "sheet"),
    ("Reserve", "frame"),
    ("Stats", "frame"),
    ("Stage", "stage"),
    ("Event", "stage"),
];

/// The modules in the table's order.
fn layers() -> Vec<&'static str> {
    let (_, section) = include_str!("../../docs/architecture.md")
        .split_once("| module | job |")
        .unwrap();
    let rows = section
        .lines()
        .skip(2)
        .map_while(|row| row.split('|').nth(1));
    rows.flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .collect()
}

#[test]
fn each_module_uses_only_those_before_it() {
    let (layers, source) = (layers(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let folders = fs::read_dir(&source).unwrap().map(|entry| entry.unwrap());
    for folder in folders.filter(|entry| entry.path().is_dir()) {
        let module = folder.file_name().into_string().unwrap();
        let place = layers.iter().position(|&layer| layer == module);
        let later = &layers[place.unwrap_or_else(|| panic!("the table lacks `{module}`")) + 1..];
        // A public macro's paths are those of the game that it expands in.
        let code = code(&folder.path()).replace("$crate::", "");
        for path in code.split("crate::").skip(1) {
            let names = match path.strip_prefix('{') {
                Some(list) => list.split('}').next().unwrap().split(',').collect(),
                None => vec![path],
            };
            for name in names {
                let name = name
                    .trim()
                    .split(|c: char| !c.is_alphanumeric())
                    .next()
                    .unwrap();
                let used = EXPORTS
                    .iter()
                    .find(|it| it.0 == name)
                    .map_or(name, |it| it.1);
                assert!(!later.contains(&used), "`{module}` uses `{name}`");
            }
        }
    }
}
