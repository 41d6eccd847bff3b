//! From a global tile id to its pixels and properties.
//!
//! Counts and image sizes in a tileset go stale when its image changes, so only the image itself
//! says where a tile is. Images are read when a tile of theirs is first drawn.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{DVec2, UVec2};
use image::RgbaImage;

use super::layers::argb;
use super::tree::{Document, Element};
use crate::Result;
use crate::files::Files;

/// The most pixels over all the images of a map.
const MAX_IMAGE_PIXELS: u64 = 1 << 26;

/// The bits of a global id that mirror a tile left to right, top to bottom and about its diagonal.
pub(super) const FLIPS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];
const ID: u32 = (1 << 28) - 1;

/// A part of an image.
pub(super) struct Clip {
    pub image: Rc<RgbaImage>,
    pub corner: UVec2,
    pub size: UVec2,
    /// The colour that stands for transparency.
    pub key: Option<[u8; 4]>,
}

/// A tile as its tileset defines it.
pub(super) struct Tile<'a> {
    pub file: &'a Document,
    /// `tile 3 of "walls"`.
    pub name: String,
    /// Its own entries in the tileset, then the tileset, whose properties are defaults.
    pub elements: Vec<&'a Element>,
    /// Pictures, each with its milliseconds; one if it is still.
    pub frames: Vec<(Clip, u32)>,
    pub offset: DVec2,
    /// Whether it is drawn at the size of the map's grid.
    pub fits_grid: bool,
}

pub(super) struct Tilesets<'a> {
    /// Each with its first global id, in order.
    sets: Vec<(u32, &'a Document, &'a Element)>,
    images: HashMap<PathBuf, Rc<RgbaImage>>,
    pixels: u64,
}

/// The files of the map's tilesets, in order; `None` for one that is embedded.
pub(super) fn read_external(map: &Document, files: &mut Files) -> Result<Vec<Option<Document>>> {
    let mut read = |set: &Element, source: &str| {
        let path = Files::resolve(&map.text.path, source);
        Document::read(files, &path, "tileset").map_err(|error| match path.exists() {
            true => error,
            false => map.error(set, format!("there is no tileset {}", path.display())),
        })
    };
    let sets = map.root.all("tileset");
    sets.map(|set| set.get("source").map(|it| read(set, it)).transpose())
        .collect()
}

impl<'a> Tilesets<'a> {
    pub fn new(map: &'a Document, external: &'a [Option<Document>]) -> Result<Self> {
        let mut sets = Vec::new();
        for (set, file) in map.root.all("tileset").zip(external) {
            let first = map.size(set, "firstgid")?;
            sets.push(
                file.as_ref()
                    .map_or((first, map, set), |it| (first, it, &it.root)),
            );
        }
        sets.sort_by_key(|set| set.0);
        Ok(Self {
            sets,
            images: HashMap::new(),
            pixels: 0,
        })
    }

    /// The tile with a global id, unless no tileset has it.
    pub fn tile(&mut self, files: &mut Files, global: u32) -> Result<Option<Tile<'a>>> {
        let found = self.sets.iter().rfind(|set| set.0 <= global & ID);
        let Some(&(first, file, set)) = found else {
            return Ok(None);
        };
        let id = (global & ID) - first;
        let mut elements: Vec<&Element> = entries(set, id).collect();
        let mut frames = Vec::new();
        let animations = elements.iter().filter_map(|it| it.child("animation"));
        for frame in animations.flat_map(|it| it.all("frame")) {
            let clip = self.clip(files, file, set, file.or_zero(frame, "tileid")?)?;
            let duration: u32 = file.or_zero(frame, "duration")?;
            frames.extend(clip.map(|clip| (clip, duration.max(1))));
        }
        if frames.is_empty() {
            frames.extend(self.clip(files, file, set, id)?.map(|clip| (clip, 1)));
        }
        elements.push(set);
        let offset = match set.child("tileoffset") {
            Some(it) => DVec2::new(file.or_zero(it, "x")?, file.or_zero(it, "y")?),
            None => DVec2::ZERO,
        };
        Ok((!frames.is_empty()).then(|| Tile {
            file,
            name: format!("tile {id} of {:?}", set.name()),
            elements,
            frames,
            offset,
            fits_grid: set.get("tilerendersize") == Some("grid"),
        }))
    }

    fn clip(
        &mut self,
        files: &mut Files,
        file: &Document,
        set: &Element,
        id: u32,
    ) -> Result<Option<Clip>> {
        let own = entries(set, id).find_map(|tile| Some((tile, tile.child("image")?)));
        let Some(source) = own.map(|it| it.1).or(set.child("image")) else {
            return Ok(None);
        };
        let image = self.image(files, file, source)?;
        let whole = UVec2::from(image.dimensions());
        let (corner, size) = if let Some((tile, _)) = own {
            let corner = UVec2::new(file.or_zero(tile, "x")?, file.or_zero(tile, "y")?);
            let width = file.optional(tile, "width")?.unwrap_or(whole.x);
            let height = file.optional(tile, "height")?.unwrap_or(whole.y);
            (
                corner,
                UVec2::new(width, height).min(whole.saturating_sub(corner)),
            )
        } else {
            let size = UVec2::new(file.size(set, "tilewidth")?, file.size(set, "tileheight")?);
            let margin = UVec2::splat(file.or_zero::<u16>(set, "margin")?.into());
            let spacing = UVec2::splat(file.or_zero::<u16>(set, "spacing")?.into());
            let pitch = size.saturating_add(spacing);
            let count = (whole + spacing).saturating_sub(margin) / pitch;
            if id >= count.x * count.y {
                return Ok(None);
            }
            (
                margin + UVec2::new(id % count.x, id / count.x) * pitch,
                size,
            )
        };
        let key = source.get("trans").and_then(argb);
        Ok((size.min_element() > 0).then_some(Clip {
            image,
            corner,
            size,
            key,
        }))
    }

    fn image(
        &mut self,
        files: &mut Files,
        file: &Document,
        source: &Element,
    ) -> Result<Rc<RgbaImage>> {
        let Some(name) = source.get("source") else {
            return Err(file.error(source, "the image must be a file of its own"));
        };
        let path = Files::resolve(&file.text.path, name);
        if let Some(image) = self.images.get(&path) {
            return Ok(image.clone());
        }
        let image = Rc::new(files.image(&path).map_err(|error| match path.exists() {
            true => error,
            false => file.error(source, format!("there is no image {}", path.display())),
        })?);
        self.pixels += u64::from(image.width()) * u64::from(image.height());
        if self.pixels > MAX_IMAGE_PIXELS {
            let cause = format!("a map's images may have at most {MAX_IMAGE_PIXELS} pixels in all");
            return Err(file.error(source, cause));
        }
        self.images.insert(path, image.clone());
        Ok(image)
    }
}

fn entries(set: &Element, id: u32) -> impl Iterator<Item = &Element> {
    let id = id.to_string();
    set.all("tile")
        .filter(move |tile| tile.get("id") == Some(&id))
}
