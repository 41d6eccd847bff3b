//! What the `dimetric` tool and this repository's tests need of the baker's stages.
//!
//! **None of this is covered by the compatibility promise.** It may change in any release.

pub use crate::baked::{bake_scene, bake_scene_watched, report};
pub use crate::build::{
    CARTRIDGE_FILE, HELPER_COMMAND, Outcome, PROGRESS_VARIABLE, TABLE_FILE, TOOL_VARIABLE,
    bake_for_build, remove_stale, run_build,
};
pub use crate::files::digest;
pub use crate::output::write_file;
pub use crate::progress::Stage;
pub use crate::report::{Report, Size, Usage};
pub use crate::sheet::{SheetDraft, bake_sheet_with, is_sheet};

/// A scene as OBJ.
pub mod export {
    pub use crate::export::files;
}

/// The encoder of terrains.
pub mod heights {
    pub use crate::heights::{Heights, HeightsError, Stacked, compress, encode, encode_stacked};
}

/// From files to a scene.
pub mod import {
    pub use crate::files::Files;
    pub use crate::import::{ffta_heights, ffta_heights_in, is_map, load, load_csv, load_with};
    pub use crate::import::{overrides_of, tile_sheet};
}

/// Pictures of a map.
pub mod preview {
    pub use crate::preview::{dock_picture, indices, origin_picture, palette, write_png};
    pub use crate::render::wireframe;
}

/// From a scene to pixels.
pub mod render {
    pub use crate::render::{Picture, Pixel, Renderer, Style};
}

/// A map before it is baked.
pub mod scene {
    pub use crate::scene::{
        Color, Cutaway, Face, Floor, MAX_COLORS, Origin, Property, Scene, Storey, Texture, Vertex,
        WalkCell, WalkGrid,
    };
    pub use glam::{DVec2, DVec3};
}
pub use crate::baked::advice;
