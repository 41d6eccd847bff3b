//! `dimetric new`: a small game, ready to build.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use dimetric_toolchain::write_atomically;

use crate::{carried, terminal};

const TEMPLATE: &str = "tools/cli/template/";
/// Its files take the place of the first template's, but for those that are [`SHARED`].
const ADVENTURE: &str = "tools/cli/adventure/";
const SHARED: [&str; 3] = ["gitignore", "manifest.toml", "src/main.rs"];
/// Where the files are written first. An interrupted run leaves it, and the next one clears it.
const STAGING: &str = ".dimetric-new";
/// Where a game keeps its copy of the engine.
const ENGINE_FOLDER: &str = "engine";
const ENGINE_FILES: [&str; 6] = [
    "LICENSE-",
    "build.rs",
    "kit/",
    "src/",
    "tools/bake/",
    "tools/files/",
];
/// What the game's sprite sheets are made of.
const ART_FILES: [&str; 3] = ["gfx/items", "gfx/kid", "gfx/shadow"];
const ADVENTURE_ART_FILES: [&str; 2] = ["gfx/keeper", "gfx/scout"];
/// The folders of the engine, the baker, the kit and its baker.
const CRATES: [&str; 4] = ["", "/tools/bake", "/kit", "/kit/bake"];
/// Names that cargo refuses for a program, or that the game's dependencies have.
const TAKEN_NAMES: [&str; 10] = [
    "agb",
    "build",
    "deps",
    "dimetric",
    "dimetric-bake",
    "dimetric-kit",
    "dimetric-kit-bake",
    "examples",
    "incremental",
    "rules",
];

/// A game to start from.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Template {
    /// One map, with apples to collect
    #[default]
    Apples,
    /// Two maps with a door between, a conversation, an enemy and a save
    Adventure,
}

/// Creates the game in `folder`, which must be new or empty.
pub fn create(folder: &Path, engine: Option<&str>, template: Template) -> Result<()> {
    let shown = folder.display();
    let is_occupied = match fs::read_dir(folder) {
        Ok(mut entries) => entries.any(|entry| {
            !entry.is_ok_and(|it| it.file_name() == ".git" || it.file_name() == STAGING)
        }),
        Err(_) => folder.symlink_metadata().is_ok(),
    };
    ensure!(
        !is_occupied,
        "{shown}: it already exists, and is not an empty folder"
    );
    let whole_path = fs::canonicalize(folder).or_else(|_| std::path::absolute(folder))?;
    let name = package_name(&whole_path.file_name().unwrap_or_default().to_string_lossy());
    let files = files(&name, engine, template)?;
    write_all(&whole_path, &files).with_context(|| format!("cannot create {shown}"))?;
    terminal::note(format_args!(
        "Created the game `{name}` in {shown}. In that folder, `dimetric run` plays it."
    ));
    Ok(())
}

fn files(name: &str, engine: Option<&str>, template: Template) -> Result<Vec<(String, Vec<u8>)>> {
    let is_adventure = template == Template::Adventure;
    let [engine_source, baker_source, kit, kit_baker] = match engine {
        Some(place) => sources(place)?,
        None => path_sources(ENGINE_FOLDER),
    };
    let is_among = |path: &str, starts: &[&str]| starts.iter().any(|start| path.starts_with(start));
    let line = |name, source| {
        if is_adventure {
            format!("\n{name} = {{ {source} }}")
        } else {
            String::new()
        }
    };
    let mut files = Vec::new();
    for (path, bytes) in carried::files() {
        let own = path
            .strip_prefix(TEMPLATE)
            .filter(|it| !is_adventure || SHARED.contains(it));
        if let Some(path) = own.or(path.strip_prefix(ADVENTURE).filter(|_| is_adventure)) {
            files.push(match path {
                // These two have other names here, so that cargo and git leave them alone.
                "gitignore" => (".gitignore".into(), bytes.into()),
                "manifest.toml" => {
                    let values = [
                        ("name", name),
                        ("engine", &engine_source),
                        ("baker", &baker_source),
                        ("kit", &line("dimetric-kit", &kit)),
                        ("kit_baker", &line("dimetric-kit-bake", &kit_baker)),
                    ];
                    let manifest = fill(&String::from_utf8_lossy(bytes), &values);
                    ("Cargo.toml".into(), manifest.into())
                }
                _ => (path.into(), bytes.into()),
            });
        } else if path == "tools/console/Cargo.lock" {
            // The game starts with the versions that the engine was tested with.
            files.push(("Cargo.lock".into(), bytes.into()));
        } else if is_among(path, &ART_FILES) || is_adventure && is_among(path, &ADVENTURE_ART_FILES)
        {
            files.push((path.into(), bytes.into()));
        } else if engine.is_none() && is_among(path, &ENGINE_FILES) {
            files.push((format!("{ENGINE_FOLDER}/{path}"), bytes.into()));
        }
    }
    if engine.is_none() {
        let manifest = carried::manifest("Cargo.toml", &["tools/bake", "kit", "kit/bake"]);
        files.push((format!("{ENGINE_FOLDER}/Cargo.toml"), manifest.into()));
    }
    Ok(files)
}

/// Writes everything out of sight first, so that a failure leaves no half of a project.
fn write_all(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let existed = folder.exists();
    fs::create_dir_all(folder)?;
    let staging = folder.join(STAGING);
    let write = || -> Result<()> {
        if staging.exists() {
            fs::remove_dir_all(&staging)?;
        }
        for (path, bytes) in files {
            write_atomically(&staging.join(path), bytes)?;
        }
        for entry in fs::read_dir(&staging)? {
            let entry = entry?;
            fs::rename(entry.path(), folder.join(entry.file_name()))?;
        }
        Ok(fs::remove_dir(&staging)?)
    };
    write().inspect_err(|_| {
        let _ = fs::remove_dir_all(&staging);
        if !existed {
            let _ = fs::remove_dir(folder);
        }
    })
}

/// Replaces each `{{key}}`, in one pass, so that a value is never read as a template.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split("{{");
    let mut text = String::from(parts.next().unwrap_or_default());
    for (key, rest) in parts.filter_map(|part| part.split_once("}}")) {
        text.extend(values.iter().filter(|(k, _)| *k == key).map(|(_, v)| *v));
        text += rest;
    }
    text
}

/// How a manifest refers to each of the [`CRATES`] at `place`.
fn sources(place: &str) -> Result<[String; 4]> {
    if place.contains("://") {
        return Ok(CRATES.map(|_| format!("git = {}", quoted(place))));
    }
    if !Path::new(place).join("tools/bake/Cargo.toml").is_file() {
        bail!(
            "{place}: not a checkout of dimetric: it has no tools/bake/Cargo.toml\n  \
             help: a git URL needs its scheme, such as https:// or ssh://"
        );
    }
    let folder = fs::canonicalize(place).with_context(|| format!("cannot read {place}"))?;
    Ok(path_sources(&folder.to_string_lossy()))
}

fn path_sources(folder: &str) -> [String; 4] {
    CRATES.map(|path| format!("path = {}", quoted(&format!("{folder}{path}"))))
}

fn quoted(text: &str) -> toml::Value {
    toml::Value::String(text.into())
}

/// The nearest name to a folder's that cargo accepts.
fn package_name(folder: &str) -> String {
    let words = folder.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<String> = words
        .map(|word| word.replace(|c: char| !c.is_ascii(), ""))
        .filter(|word| !word.is_empty())
        .collect();
    let name = words.join("-").to_ascii_lowercase();
    if name.is_empty() {
        "game".into()
    } else if name.starts_with(|c: char| !c.is_alphabetic()) || TAKEN_NAMES.contains(&&*name) {
        format!("game-{name}")
    } else {
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_folder_gives_a_package_name() {
        let names = [
            "g", "My Game!", "2048", "雪", "build", "a\"\n[b]", "my_game",
        ];
        let expected = [
            "g",
            "my-game",
            "game-2048",
            "game",
            "game-build",
            "a-b",
            "my_game",
        ];
        assert_eq!(names.map(package_name), expected);
    }

    #[test]
    fn an_engine_url_stays_text() {
        let url = "file:///a \"b\"\\{{name}}\n[c]";
        let files = files("g", Some(url), Template::Adventure).unwrap();
        assert!(!files.iter().any(|(path, _)| path.starts_with("engine/")));
        let (_, manifest) = files.iter().find(|(path, _)| path == "Cargo.toml").unwrap();
        let manifest: toml::Table = toml::from_slice(manifest).unwrap();
        assert_eq!(
            manifest["dependencies"]["dimetric"]["git"].as_str(),
            Some(url)
        );
    }
}
