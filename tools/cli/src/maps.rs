//! The commands that take a map.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use dimetric::space::Dock;
use dimetric_bake::{BakedMap, Options, bake_map, write_file, write_png};
use dimetric_toolchain::Cartridge;

use crate::{Source, terminal, viewer, watch};

impl Source {
    fn bake_quietly(&self, label: &str, options: Options) -> dimetric_bake::Result<BakedMap> {
        let label = format!("{label} {}", self.map.display());
        terminal::with_progress(&label, || (0, 0), || bake_map(&self.map, &options))
    }

    fn bake(&self, options: Options) -> dimetric_bake::Result<BakedMap> {
        let baked = self.bake_quietly("Baking", options)?;
        for warning in baked.warnings() {
            terminal::note(format_args!("warning: {}: {warning}", self.map.display()));
        }
        Ok(baked)
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    (path.extension()).is_some_and(|found| found.eq_ignore_ascii_case(wanted))
}

/// A slip in `-o` must not cost anyone their map or its textures.
fn protect(inputs: &[PathBuf], output: &Path) -> Result<()> {
    let Ok(target) = fs::canonicalize(output) else {
        return Ok(());
    };
    ensure!(
        !(inputs.iter()).any(|input| fs::canonicalize(input).is_ok_and(|found| found == target)),
        "{}: the map is made from this file, so it will not be overwritten",
        output.display()
    );
    Ok(())
}

fn announce(output: &Path) {
    terminal::note(format_args!("Wrote {}", output.display()));
}

pub fn check(source: &Source) -> Result<()> {
    let report = source.bake(Options::default())?.report();
    terminal::result(format_args!("{}: {report}", source.map.display()));
    Ok(())
}

pub fn bake(source: &Source, output: &Path) -> Result<()> {
    let baked = source.bake(Options::default())?;
    protect(baked.inputs(), output)?;
    write_file(output, baked.bytes())?;
    announce(output);
    Ok(())
}

/// The viewer, then the map, then its white model if there is one and it fits.
pub fn rom(source: &Source, output: &Path) -> Result<()> {
    let baked = source.bake(Options::default())?;
    protect(baked.inputs(), output)?;
    let title = source.map.file_stem().unwrap_or_default().to_string_lossy();
    let mut cartridge = Cartridge::new(&viewer::program()?, &title)?;
    (cartridge.append(baked.bytes())).with_context(|| source.map.display().to_string())?;
    if !has_extension(&source.map, "dmap") {
        // With the same angles, the viewer can swap the two in the middle of a turn.
        let options = Options::default().white(true);
        let options = options.turn_steps(baked.report().turn_steps);
        let white = source.bake_quietly("Baking the white model of", options);
        let added = white.map_err(Into::into);
        if let Err(error) = added.and_then(|white| cartridge.append(white.bytes())) {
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

/// A picture to draw, once or on every save.
pub struct Preview {
    source: Source,
    output: PathBuf,
    /// None for a full turn.
    dock: Option<Dock>,
    white: bool,
}

impl Preview {
    pub fn new(source: Source, output: PathBuf, dock: Option<u8>, white: bool) -> Result<Self> {
        let shown = output.display();
        let dock = match (has_extension(&output, "gif"), dock) {
            (true, None) => None,
            (true, Some(_)) => bail!("{shown}: a .gif shows every dock; --dock is for a .png"),
            _ if has_extension(&output, "png") => Some(Dock::ALL[usize::from(dock.unwrap_or(0))]),
            _ => bail!("{shown}: a preview is a .png or a .gif"),
        };
        Ok(Self {
            source,
            output,
            dock,
            white,
        })
    }

    pub fn once(&self) -> Result<()> {
        self.draw(Options::default(), &mut Vec::new())
    }

    /// Leaves in `files` those that the outcome depends on.
    fn draw(&self, options: Options, files: &mut Vec<PathBuf>) -> Result<()> {
        let options = options.white(self.white);
        let baked = self.source.bake(options).inspect_err(|error| {
            if !files.iter().any(|file| file == error.file()) {
                files.push(error.file().into());
            }
        })?;
        *files = baked.inputs().into();
        protect(files, &self.output)?;
        match self.dock {
            Some(dock) => write_png(&self.output, &baked.preview(dock))?,
            None => {
                let label = format!("Drawing {}", self.output.display());
                terminal::with_progress(&label, || (0, 0), || baked.write_turntable(&self.output))?;
            }
        }
        announce(&self.output);
        Ok(())
    }

    /// Draws until it is interrupted. After a mistake, the last good picture stays.
    pub fn watch(&self) -> ! {
        let mut files = vec![self.source.map.clone()];
        // A dock comes many times sooner without the turn, though a reduced palette may differ.
        let options = match self.dock {
            Some(_) => Options::default().turn_steps(0),
            None => Options::default(),
        };
        terminal::note("Watching for changes; Ctrl-C stops");
        loop {
            let start = SystemTime::now();
            if let Err(error) = self.draw(options.clone(), &mut files) {
                terminal::error(&error);
            }
            watch::wait_for_change(&files, start);
        }
    }
}
