//! The manual against the project that it describes.

use super::code;
use std::fs;
use std::path::Path;

#[test]
fn the_readme_shows_hello_as_it_is() {
    assert!(
        include_str!("../../README.md").contains(include_str!("../../examples/hello/src/main.rs"))
    );
}

#[test]
fn every_link_leads_somewhere_and_the_readme_lists_every_page() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages: Vec<_> = pages
        .filter(|path| path.extension().is_some_and(|kind| kind == "md"))
        .collect();
    for page in pages.iter().chain([&root.join("README.md")]) {
        let text = fs::read_to_string(page).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
        {
            assert!(
                link.starts_with("https:") || page.with_file_name(link).exists(),
                "{page:?}: {link}"
            );
        }
    }
    for page in pages {
        let link = format!("(docs/{})", page.file_name().unwrap().display());
        assert!(include_str!("../../README.md").contains(&link), "{link}");
    }
}

#[test]
fn every_test_that_the_manual_names_exists() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["tests", "tools/bake/tests", "tools/cli/tests", "tests/roms"];
    let tests = folders.map(|folder| code(&root.join(folder))).concat();
    let (_, table) = include_str!("../../docs/testing.md")
        .split_once("| scene | test |")
        .unwrap();
    let names = Vec::from_iter(
        table
            .split("\n\n")
            .next()
            .unwrap()
            .split('`')
            .skip(1)
            .step_by(2),
    );
    assert!(!names.is_empty());
    for name in names {
        assert!(tests.contains(&format!("#[test]fn {name}()")), "{name}");
    }
}
