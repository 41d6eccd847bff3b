//! The map that a command is given: reading it, and baking it.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use dimetric::space::Dock;
use dimetric_bake::internal::bake_scene_watched;
use dimetric_bake::internal::import::{self, Files};
use dimetric_bake::internal::scene::Scene;
use dimetric_bake::{BakedMap, Options, TurnQuality, bake_map};

use crate::output::has_extension;
use crate::terminal;

/// What every command that takes a map has in common.
#[derive(Args)]
pub struct Source {
    /// The map's file, or for `preview` a sprite sheet's; its extension tells the format
    pub map: PathBuf,
    #[command(flatten)]
    pub flags: Flags,
}

/// How to bake a map, whatever it says itself.
#[derive(Args, Default, PartialEq)]
pub struct Flags {
    /// For a Tiled map: cells along a tile's side; 2 keeps 64×32 art at full size [default: 1]
    #[arg(long, value_name = "1-8", value_parser = clap::value_parser!(u8).range(1..=8))]
    cells_per_tile: Option<u8>,
    /// Angles in a quarter turn; under 4 the view fades from dock to dock [default: 12]
    #[arg(long, value_name = "0-16", value_parser = clap::value_parser!(u8).range(0..=16))]
    turn_steps: Option<u8>,
    /// How closely the views between docks follow the scene [default: normal]
    #[arg(long, value_name = "QUALITY", ignore_case = true)]
    turn_quality: Option<Quality>,
    /// Bake one dock alone, for a camera that never turns
    #[arg(long, value_name = "0-3", value_parser = clap::value_parser!(u8).range(0..=3))]
    only_dock: Option<u8>,
    /// Cut down the walls that would hide the floor, from each angle
    #[arg(long)]
    interior: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Quality {
    Coarse,
    Normal,
    Fine,
    Exact,
}

impl From<Quality> for TurnQuality {
    fn from(quality: Quality) -> Self {
        match quality {
            Quality::Coarse => Self::Coarse,
            Quality::Normal => Self::Normal,
            Quality::Fine => Self::Fine,
            Quality::Exact => Self::Exact,
        }
    }
}

impl Source {
    pub fn is_baked(&self) -> bool {
        has_extension(&self.map, "dmap")
    }

    /// What the command line says about it.
    pub fn options(&self) -> Options {
        let (flags, mut options) = (&self.flags, Options::default());
        if let Some(cells) = flags.cells_per_tile {
            options = options.cells_per_tile(cells);
        }
        if let Some(steps) = flags.turn_steps {
            options = options.turn_steps(steps);
        }
        if let Some(quality) = flags.turn_quality {
            options = options.turn_quality(quality.into());
        }
        if let Some(dock) = flags.only_dock {
            options = options.only_dock(Dock::new(dock));
        }
        if flags.interior {
            options.interior()
        } else {
            options
        }
    }

    /// Imports it. `files` learns what was read, even if the map is broken.
    pub fn scene(&self, files: &mut Files) -> Result<Scene> {
        let shown = self.map.display();
        ensure!(
            !self.is_baked(),
            "{shown}: a baked map has no geometry\n  help: give the map's source"
        );
        let label = format!("Reading {shown}");
        Ok(terminal::with_progress(&label, || {
            import::load_with(&self.map, &self.options(), files)
        })?)
    }

    /// Bakes it, or opens it if it is baked. Also returns the scene, where there is one.
    pub fn bake(&self, options: &Options, files: &mut Files) -> Result<(BakedMap, Option<Scene>)> {
        if self.is_baked() {
            return Ok((bake_map(&self.map, options)?, None));
        }
        let scene = self.scene(files)?;
        let label = format!("Baking {}", self.map.display());
        let baked = bake_with_progress(&label, &scene, options)?;
        self.warn(baked.warnings());
        Ok((baked, Some(scene)))
    }

    pub fn bake_as_it_is(&self) -> Result<(BakedMap, Option<Scene>)> {
        self.bake(&self.options(), &mut Files::default())
    }

    pub fn warn(&self, warnings: &[String]) {
        for warning in warnings {
            terminal::note(format_args!("warning: {}: {warning}", self.map.display()));
        }
    }
}

/// Bakes a scene, and shows how far it has come if that takes long.
pub fn bake_with_progress(label: &str, scene: &Scene, options: &Options) -> Result<BakedMap> {
    Ok(terminal::with_stages(label, |show| {
        bake_scene_watched(scene, options, &|stage| show(stage.to_string()))
    })?)
}
