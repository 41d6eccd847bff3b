//! From a global tile id to its pixels and properties.
//!
//! Counts and image sizes in a tileset go stale when its image changes, so only the image itself
//! says where a tile is. Images are read when a tile of theirs is first drawn.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::{DVec2, UVec2};
use image::RgbaImage;

use super::layers::argb;
use super::tree::{Document, Element};
use crate::Result;
use crate::files::Files;

/// The most tilesets in a map.
const MAX_TILESETS: usize = 1024;
/// The most pixels over all the images of a map.
const MAX_IMAGE_PIXELS: u64 = 1 << 26;

/// The bits of a global id that mirror a tile left to right, top to bottom and about its diagonal.
pub(super) const FLIPS: [u32; 3] = [1 << 31, 1 << 30, 1 << 29];
pub(super) const ID: u32 = (1 << 28) - 1;

/// A part of an image.
pub(super) struct Clip {
    pub image: Rc<RgbaImage>,
    pub corner: UVec2,
    pub size: UVec2,
    /// The colour that stands for transparency.
    pub key: Option<[u8; 4]>,
}

/// A tile as its tileset defines it, or the image of an image layer.
pub(super) struct Tile<'a> {
    pub file: &'a Document,
    /// `tile 3 of "walls"`.
    pub name: String,
    /// Its number in its tileset.
    pub id: u32,
    /// Its own entries in the tileset, then the tileset, whose properties are defaults.
    pub elements: Vec<&'a Element>,
    /// Pictures, each with its milliseconds; one if it is still.
    pub frames: Vec<(Clip, u32)>,
    pub offset: DVec2,
}

impl<'a> Tile<'a> {
    pub fn tileset(&self) -> &'a Element {
        self.elements[self.elements.len() - 1]
    }

    /// What the tileset says about this tile alone.
    pub fn entries(&self) -> &[&'a Element] {
        &self.elements[..self.elements.len() - 1]
    }

    pub fn class(&self) -> &'a str {
        self.entries().first().map_or("", |it| it.class())
    }

    /// The size at which a layer draws a picture of `own` size, on a grid of `cell` size.
    pub fn drawn_size(&self, own: DVec2, cell: DVec2) -> DVec2 {
        match self.tileset().get("tilerendersize") {
            Some("grid") => cell,
            _ => own,
        }
    }
}

/// A tileset's file, as the map names it.
pub(super) struct External {
    path: PathBuf,
    /// Nothing if it is missing, which matters only if a tile of it is used.
    document: Option<Document>,
}

struct Set<'a> {
    first: u32,
    /// Where the map names it.
    mention: &'a Element,
    external: Option<&'a External>,
}

pub(super) struct Tilesets<'a> {
    map: &'a Document,
    /// In the order of their first global ids.
    sets: Vec<Set<'a>>,
    images: HashMap<PathBuf, Rc<RgbaImage>>,
    pixels: u64,
}

/// The files of the map's tilesets, in order; `None` for one that is embedded.
pub(super) fn read_external(map: &Document, files: &mut Files) -> Result<Vec<Option<External>>> {
    if let Some(set) = map.root.all("tileset").nth(MAX_TILESETS) {
        return Err(map.error(
            set,
            format!("a map may have at most {MAX_TILESETS} tilesets"),
        ));
    }
    let mut read = |source: &str| {
        let path = Files::resolve(&map.text.path, source);
        let document = path
            .exists()
            .then(|| Document::read(files, &path, "tileset"));
        Ok(External {
            document: document.transpose()?,
            path,
        })
    };
    let sets = map.root.all("tileset");
    sets.map(|set| set.get("source").map(&mut read).transpose())
        .collect()
}

impl<'a> Tilesets<'a> {
    pub fn new(map: &'a Document, external: &'a [Option<External>]) -> Result<Self> {
        let mut sets = Vec::new();
        for (mention, external) in map.root.all("tileset").zip(external) {
            sets.push(Set {
                first: map.size(mention, "firstgid")?,
                mention,
                external: external.as_ref(),
            });
        }
        sets.sort_by_key(|set| set.first);
        Ok(Self {
            map,
            sets,
            images: HashMap::new(),
            pixels: 0,
        })
    }

    /// A tileset's file and its element there, unless it is missing.
    fn content(&self, set: &Set<'a>) -> Option<(&'a Document, &'a Element)> {
        match set.external {
            None => Some((self.map, set.mention)),
            Some(external) => external.document.as_ref().map(|it| (it, &it.root)),
        }
    }

    pub fn names(&self) -> Vec<&'a str> {
        let found = self.sets.iter().filter_map(|it| self.content(it));
        found.map(|it| it.1.name()).collect()
    }

    pub fn missing(&self) -> impl Iterator<Item = &Path> {
        let files = self.sets.iter().filter_map(|it| it.external);
        files.filter(|it| it.document.is_none()).map(|it| &*it.path)
    }

    /// The map's global id for one of a template, which numbers the tiles of its tileset itself.
    pub fn renumber(&self, template: &Document, global: u32) -> Option<u32> {
        let own = template.root.child("tileset")?;
        let real = |path: &Path| path.canonicalize().ok();
        let path = real(&Files::resolve(&template.text.path, own.get("source")?))?;
        let same = |set: &&Set| {
            set.external
                .is_some_and(|it| real(&it.path).as_ref() == Some(&path))
        };
        let id = (global & ID).checked_sub(own.get("firstgid")?.parse().ok()?)?;
        Some(self.sets.iter().find(same)?.first.checked_add(id)? & ID | global & !ID)
    }

    /// The tile with a global id, unless no tileset has it.
    pub fn tile(&mut self, files: &mut Files, global: u32) -> Result<Option<Tile<'a>>> {
        let Some(found) = self.sets.iter().rfind(|set| set.first <= global & ID) else {
            return Ok(None);
        };
        let Some((file, set)) = self.content(found) else {
            let path = found.external.map_or(Path::new(""), |it| &it.path);
            return Err(self.map.error(
                found.mention,
                format!("there is no tileset {}", path.display()),
            ));
        };
        let id = (global & ID) - found.first;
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
            id,
            elements,
            frames,
            offset,
        }))
    }

    /// The image of an image layer, as one large tile.
    pub fn layer_image(
        &mut self,
        files: &mut Files,
        layer: &'a Element,
        source: &Element,
    ) -> Result<Tile<'a>> {
        let image = self.image(files, self.map, source)?;
        let clip = Clip {
            corner: UVec2::ZERO,
            size: image.dimensions().into(),
            key: source.get("trans").and_then(argb),
            image,
        };
        Ok(Tile {
            file: self.map,
            name: format!("the image layer {:?}", layer.name()),
            id: 0,
            elements: vec![layer],
            frames: vec![(clip, 1)],
            offset: DVec2::ZERO,
        })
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
