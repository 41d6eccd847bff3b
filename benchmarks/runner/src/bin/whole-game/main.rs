//! Builds a cartridge of 20 villages and 40 rooms, and visits every map in mGBA beside the host.

mod maps;

use anyhow::{Context, Result, ensure};
use dimetric::internal::prelude::*;
use dimetric_bake::Build;
use dimetric_bake::internal::{Outcome, Size, Stage, run_build};
use dimetric_emulator::{Gba, Keys};
use dimetric_rom_tests::Scenario;
use dimetric_toolchain::Checkout;
use scenarios::stress::{ASSETS_OFFSET, Script, VISIT_FRAMES};
use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::time::Instant;

fn main() -> Result<()> {
    let folder = Checkout::root().join("target/whole-game");
    let names = write_sources(&folder)?;
    let first = build(&folder, "the first build")?;
    println!("{}", first.table);

    let sheet = folder.join("kid.toml");
    fs::write(
        &sheet,
        fs::read_to_string(&sheet)?.replacen("ticks = [", "ticks = [1", 1),
    )?;
    let second = build(&folder, "after an edit to a sprite")?;
    ensure!(first.baked.len() == names.len() && second.baked.is_empty());

    let files = names
        .iter()
        .map(|name| format!("{name}.dmap"))
        .chain(["kid.dsheet".into()]);
    let blobs = files.map(|file| fs::read(folder.join("out").join(file)));
    let blobs = blobs.collect::<Result<Vec<_>, _>>()?;
    // The first halves would differ by their names alone.
    let different: HashSet<_> = blobs.iter().map(|blob| &blob[blob.len() / 2..]).collect();
    ensure!(different.len() == blobs.len(), "some maps are alike");
    let bytes = ASSETS_OFFSET + blobs.iter().map(Vec::len).sum::<usize>();
    println!("the cartridge: {bytes} bytes ({})", Size(bytes));
    visit(&Scenario::new(Script::Visit, &blobs), &names, &folder)
}

/// Starts `folder` afresh, and returns the maps' names.
fn write_sources(folder: &Path) -> Result<Vec<String>> {
    let _ = fs::remove_dir_all(folder);
    fs::create_dir_all(folder.join("maps/textures"))?;
    for texture in fs::read_dir(Checkout::root().join("maps/textures"))? {
        let texture = texture?;
        fs::copy(
            texture.path(),
            folder.join("maps/textures").join(texture.file_name()),
        )?;
    }
    for file in dimetric_bake::bake_sheet(Checkout::root().join("gfx/kid.toml"))?.inputs() {
        fs::copy(
            file,
            folder.join(file.file_name().context("a file has a name")?),
        )?;
    }
    let town = fs::read_to_string(Checkout::root().join("maps/town.toml"))?;
    let library = &town[town.find("[[props.").context("the town has no props")?..];
    let villages = (0..20).map(|n| (format!("village-{n:02}"), maps::village(n, library)));
    let rooms = (0..40).map(|n| (format!("room-{n:02}"), maps::room(n, library)));
    let write =
        |(name, scene)| fs::write(folder.join(format!("maps/{name}.toml")), scene).map(|()| name);
    Ok(villages.chain(rooms).map(write).collect::<Result<_, _>>()?)
}

/// Builds as a game's `build.rs` would. Nothing may have to be lowered.
fn build(folder: &Path, what: &str) -> Result<Outcome> {
    let build = Build::new()
        .cartridge_mb(32)
        .program_kb(ASSETS_OFFSET as u32 >> 10);
    let build = build
        .maps(folder.join("maps"))
        .sheet(folder.join("kid.toml"));
    let progress = |source: &Path, stage| {
        if stage == Stage::Terrain {
            eprintln!("Baking {}", source.display());
        }
    };
    let start = Instant::now();
    let outcome = run_build(
        &build,
        &folder.join("out"),
        &folder.join("cache"),
        &progress,
    );
    let seconds = start.elapsed().as_secs_f64();
    println!(
        "{what}: {} maps baked in {seconds:.1} s",
        outcome.baked.len()
    );
    ensure!(outcome.errors.is_empty(), "{}", outcome.errors.join("\n"));
    ensure!(outcome.warnings.is_empty(), "{:#?}", outcome.warnings);
    Ok(outcome)
}

/// Every picture must be the host's, and every turn on time. Leaves a picture of each map.
fn visit(scenario: &Scenario, names: &[String], folder: &Path) -> Result<()> {
    let (mut gba, mut host) = (scenario.console(), scenario.host());
    let shown = |gba: &Gba| gba.values_so_far("shown").len();
    gba.run_until(2000, |gba| shown(gba) > 0);
    let (mut frames, mut worst) = (1, 0);
    let mut expected = host.step();
    for name in names {
        let mut angles = HashSet::new();
        loop {
            gba.step(Keys::NONE);
            let is_late = shown(&gba) == frames;
            if !is_late {
                (expected, frames) = (host.step(), frames + 1);
            }
            ensure!(
                *gba.screen() == expected,
                "{name}: frame {frames} is not the host's"
            );
            if host.stage.is_turning() {
                ensure!(
                    !is_late && host.stage.map().name() == name,
                    "{name}: frame {frames} is late"
                );
                angles.insert(host.stage.view().0.projection().coefficients());
                worst = worst.max(gba.frames_since(gba.frames_run() - 1).worst());
            }
            if frames % VISIT_FRAMES as usize == 0 && !angles.is_empty() {
                break;
            }
        }
        // The last turn is over as soon as its dock shows.
        angles.insert(host.stage.view().0.projection().coefficients());
        ensure!(angles.len() == 48, "{name} has {} angles", angles.len());
        gba.screen().save_png(folder.join(format!("{name}.png")));
    }
    println!(
        "visited {} maps in {frames} frames; the worst in a turn took {worst} cycles",
        names.len()
    );
    Ok(())
}
