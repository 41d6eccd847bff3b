//! The commands that take a map, apart from `check` and `preview`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dimetric_bake::internal::import::{self, Files};
use dimetric_bake::internal::{export, report, write_file};
use dimetric_toolchain::Cartridge;

use crate::output::{announce, has_extension, protect, protect_sources};
use crate::source::{Source, bake_with_progress};
use crate::{terminal, viewer};

pub fn bake(source: &Source, output: &Path) -> Result<()> {
    protect_sources(output)?;
    let (baked, _) = source.bake_as_it_is()?;
    protect(baked.inputs(), output)?;
    write_file(output, baked.bytes())?;
    announce(output);
    Ok(())
}

/// The viewer, then the map, then its white model if there is one and it fits.
pub fn rom(source: &Source, output: &Path) -> Result<()> {
    protect_sources(output)?;
    let (baked, scene) = source.bake_as_it_is()?;
    protect(baked.inputs(), output)?;
    let title = source.map.file_stem().unwrap_or_default().to_string_lossy();
    let mut cartridge = Cartridge::new(&viewer::program()?, &title)?;
    (cartridge.append(baked.bytes())).with_context(|| source.map.display().to_string())?;
    if let Some(scene) = scene {
        // With the same angles, the viewer can swap the two in the middle of a turn.
        let steps = report(&baked).turn_steps;
        let options = source.options().white(true).turn_steps(steps);
        let white = bake_with_progress("Baking the white model", &scene, &options);
        if let Err(error) = white.and_then(|white| cartridge.append(white.bytes())) {
            terminal::note(format_args!(
                "warning: the white model is left out: {error}"
            ));
        }
    }
    // The viewer looks for another map here, and must find zeros rather than the cartridge's end.
    let _ = cartridge.append(&[0; 256]);
    write_file(output, &cartridge.into_bytes())?;
    announce(output);
    Ok(())
}

/// The model, its materials and its atlas.
pub fn export(source: &Source, output: &Path) -> Result<()> {
    let shown = output.display();
    ensure!(
        has_extension(output, "obj"),
        "{shown}: an export is an .obj"
    );
    let scene = source.scene(&mut Files::default())?;
    source.warn(&scene.warnings);
    let label = format!("Exporting {}", source.map.display());
    let files = terminal::with_progress(&label, || export::files(&scene, output))?;
    for (path, _) in &files {
        protect(&scene.files, path)?;
        ensure!(!path.is_dir(), "{}: this is a folder", path.display());
    }
    // The model comes last, so that it never refers to a file that is not there.
    for (path, bytes) in files.iter().rev() {
        write_file(path, bytes)?;
        announce(path);
    }
    Ok(())
}

pub fn import_ffta(rom: PathBuf, map: usize, output: &Path) -> Result<()> {
    let heights = import::ffta_heights(&rom, map)?;
    protect(&[rom], output)?;
    write_file(output, heights.as_bytes())?;
    announce(output);
    Ok(())
}
