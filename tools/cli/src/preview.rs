//! `dimetric preview`: a picture of a map, drawn once or on every save.

mod cells;

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use clap::Args;
use dimetric::space::Dock;
use dimetric_bake::Options;
use dimetric_bake::internal::import::{Files, overrides_of, tile_sheet};
use dimetric_bake::internal::preview::{dock_picture, origin_picture, wireframe, write_png};
use dimetric_bake::internal::write_file;

use crate::output::{announce, has_extension, protect};
use crate::source::Source;
use crate::{terminal, turntable, watch};

#[derive(Args)]
pub struct Preview {
    #[command(flatten)]
    source: Source,
    /// A .png for one dock, or a .gif for a full turn
    #[arg(short, long, value_name = "OUT.png")]
    output: PathBuf,
    /// Which of the four sides a .png is seen from [default: 0]
    #[arg(long, value_name = "0-3", value_parser = clap::value_parser!(u8).range(0..=3))]
    dock: Option<u8>,
    /// Draw the bare geometry, with no textures
    #[arg(long, group = "style")]
    white: bool,
    /// For a painted scene: draw the edges of the faces over the painting
    #[arg(long, group = "style", conflicts_with = "dock")]
    wireframe: bool,
    /// For a painted scene: colour each pixel by where it came from
    #[arg(long, group = "style")]
    origin: bool,
    /// For a Tiled map: draw each tile beside the solid that it is taken for
    #[arg(long, group = "style", conflicts_with = "dock")]
    tiles: bool,
    /// Tint each cell: reached from the start, open but not reached, blocked, or water
    #[arg(long, group = "style")]
    cells: bool,
    /// Draw again whenever one of the map's files is saved
    #[arg(long)]
    watch: bool,
}

impl Preview {
    pub fn run(&self) -> Result<()> {
        let shown = self.output.display();
        ensure!(
            self.is_turn() || has_extension(&self.output, "png"),
            "{shown}: a preview is a .png or a .gif"
        );
        ensure!(
            !self.is_turn() || !(self.dock.is_some() || self.wireframe || self.origin),
            "{shown}: a .gif shows every dock; --dock, --wireframe and --origin are for a .png"
        );
        ensure!(
            !self.is_turn() || !(self.tiles || self.cells),
            "{shown}: --tiles and --cells are for a .png"
        );
        if !self.watch {
            return self.draw(&mut Files::default());
        }
        terminal::note("Watching for changes; Ctrl-C stops");
        loop {
            let (start, mut files) = (SystemTime::now(), Files::default());
            // After a mistake, the last good picture stays.
            if let Err(error) = self.draw(&mut files) {
                terminal::error(&error);
            }
            watch::wait_for_change(&self.inputs(&files), start);
        }
    }

    fn is_turn(&self) -> bool {
        has_extension(&self.output, "gif")
    }

    fn inputs(&self, files: &Files) -> Vec<PathBuf> {
        // A Tiled map's overrides count even before they are first saved.
        let map = &self.source.map;
        [&[map.clone(), overrides_of(map)], files.paths()].concat()
    }

    fn draw(&self, files: &mut Files) -> Result<()> {
        let (dock, output) = (Dock::new(self.dock.unwrap_or(0)), &self.output);
        if self.tiles {
            let (sheet, warnings) = tile_sheet(&self.source.map, &self.source.options(), files)?;
            self.source.warn(&warnings);
            protect(&self.inputs(files), output)?;
            write_png(output, &sheet)?;
        } else if self.cells {
            let (baked, scene) = self.source.bake(&self.options(), files)?;
            let shown = self.source.map.display();
            let scene =
                scene.with_context(|| format!("{shown}: --cells needs the map's source"))?;
            protect(&self.inputs(files), output)?;
            cells::write(&scene, baked.map(), dock, output)?;
            terminal::note(cells::LEGEND);
        } else if self.wireframe || self.origin {
            let scene = self.source.scene(files)?;
            self.source.warn(&scene.warnings);
            protect(&self.inputs(files), output)?;
            let picture = match self.wireframe {
                true => wireframe(&scene),
                false => origin_picture(&scene, dock),
            };
            write_png(output, &picture)?;
        } else {
            let (baked, _) = self.source.bake(&self.options(), files)?;
            protect(&self.inputs(files), output)?;
            if self.is_turn() {
                let label = format!("Drawing {}", output.display());
                let gif = terminal::with_progress(&label, || turntable::encode(baked.map()));
                let gif = gif.with_context(|| format!("{}: cannot encode it", output.display()))?;
                write_file(output, &gif)?;
            } else {
                let only = baked.map().only_dock().unwrap_or(dock);
                ensure!(
                    only == dock || self.dock.is_none(),
                    "{}: the map has only dock {}",
                    self.source.map.display(),
                    only.index()
                );
                write_png(output, &dock_picture(&baked, only))?;
            }
        }
        announce(output);
        Ok(())
    }

    fn options(&self) -> Options {
        let options = self.source.options().white(self.white);
        // A dock comes many times sooner without the turn.
        match !self.is_turn() && !self.source.is_baked() {
            true => options.turn_steps(0),
            false => options,
        }
    }
}
