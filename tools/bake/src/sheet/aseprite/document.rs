//! The chunks of an Aseprite file, gathered into layers and frames. Pixels stay compressed.

use crate::sheet::views;
use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunks::cel::CelChunk;
use aseprite_loader::binary::chunks::color_profile::ColorProfileChunk;
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::chunks::old_palette::OldPaletteChunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::tags::Tag;
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::header::{Header, parse_header};
use aseprite_loader::binary::scalars::{dword, word};
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_LAYERS: usize = 1024;
const MAX_NESTING: u16 = 32;
const MAX_TAGS: usize = 1024;
const MAX_CHUNKS: usize = 1 << 20;

const FRAME_MAGIC: u16 = 0xF1FA;
const PALETTE_CHUNK: u16 = 0x2019;
/// Old palettes, layers, cels, the colour profile, tags, slices and tilesets. The rest draw nothing.
const OTHER_CHUNKS: [u16; 8] = [0x4, 0x11, 0x2004, 0x2005, 0x2007, 0x2018, 0x2022, 0x2023];

/// Bits of a layer's flags.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

pub(super) type Palette = [[u8; 4]; 256];

pub(super) struct Document<'a> {
    pub header: Header,
    /// From the bottom up, each group before what it holds.
    pub layers: Vec<Layer<'a>>,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Tag<'a>>,
    pub tilesets: Vec<TilesetChunk<'a>>,
    pub profile: Option<ColorProfileChunk<'a>>,
    /// That of the first slice that has one.
    pub pivot: Option<[i32; 2]>,
    has_new_palette: bool,
    chunks: usize,
}

pub(super) struct Layer<'a> {
    pub chunk: LayerChunk<'a>,
    pub parent: Option<usize>,
    /// Whether it and all the groups around it are visible, and it is no reference.
    pub is_visible: bool,
    /// The view that it, or a group around it, is named after.
    pub view: Option<&'static str>,
    /// Whether that name is its own.
    pub names_a_view: bool,
    /// Whether it would be visible if the layer that names its view were.
    is_visible_in_view: bool,
}

impl Layer<'_> {
    pub fn is_group(&self) -> bool {
        self.chunk.layer_type == LayerType::Group
    }

    pub fn is_background(&self) -> bool {
        self.chunk.flags.bits() & BACKGROUND != 0
    }

    /// Whether it is drawn in a view, or with none in the picture that the editor shows.
    pub fn shows_in(&self, view: Option<&str>) -> bool {
        match (view, self.view) {
            (Some(wanted), Some(own)) => wanted == own && self.is_visible_in_view,
            _ => self.is_visible,
        }
    }
}

pub(super) struct Frame<'a> {
    /// In milliseconds.
    pub duration: u16,
    /// By layer.
    pub cels: BTreeMap<usize, CelChunk<'a>>,
    pub palette: Rc<Palette>,
}

/// Takes a frame or a chunk off the front. Each starts with its length, which counts itself.
fn take_sized<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (_, length) = dword(bytes).ok()?;
    bytes
        .split_off(..length as usize)
        .filter(|it| it.len() >= 6)
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        let (mut rest, header) =
            parse_header(bytes).map_err(|_| "this is not an Aseprite file, or it is cut short")?;
        let mut document = Self {
            header,
            layers: Vec::new(),
            frames: Vec::new(),
            tags: Vec::new(),
            tilesets: Vec::new(),
            profile: None,
            pivot: None,
            has_new_palette: false,
            chunks: 0,
        };
        for number in 0..header.frames {
            let damaged = || format!("frame {number} is damaged or cut short");
            let frame = take_sized(&mut rest).ok_or_else(damaged)?;
            document.add_frame(frame).ok_or_else(damaged)?;
            for (count, limit, what) in [
                (document.layers.len(), MAX_LAYERS, "layers"),
                (document.tags.len(), MAX_TAGS, "tags"),
                (document.chunks, MAX_CHUNKS, "cels and other chunks"),
            ] {
                if count > limit {
                    return Err(format!("an Aseprite file may have at most {limit} {what}"));
                }
            }
        }
        if (document.layers.iter()).any(|layer| layer.chunk.child_level > MAX_NESTING) {
            return Err(format!("groups may be nested at most {MAX_NESTING} deep"));
        }
        Ok(document)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.header.width, self.header.height].map(u32::from)
    }

    fn add_frame(&mut self, bytes: &'a [u8]) -> Option<()> {
        let (head, mut chunks) = bytes.split_at_checked(16)?;
        let field = |at: usize| Some(word(&head[at..]).ok()?.1);
        if field(4)? != FRAME_MAGIC {
            return None;
        }
        let palette = self.frames.last().map(|last| last.palette.clone());
        let mut frame = Frame {
            duration: field(8)?,
            cels: BTreeMap::new(),
            palette: palette.unwrap_or_else(|| Rc::new([[0, 0, 0, 255]; 256])),
        };
        while !chunks.is_empty() && self.chunks <= MAX_CHUNKS && self.layers.len() <= MAX_LAYERS {
            let chunk = take_sized(&mut chunks)?;
            self.chunks += 1;
            match word(&chunk[4..]).ok()? {
                (body, PALETTE_CHUNK) => {
                    self.has_new_palette = true;
                    read_palette(body, Rc::make_mut(&mut frame.palette))?;
                }
                (_, kind) if OTHER_CHUNKS.contains(&kind) => {
                    self.add_chunk(parse_chunk(chunk).ok()?.1, &mut frame)?;
                }
                _ => {}
            }
        }
        self.frames.push(frame);
        Some(())
    }

    fn add_chunk(&mut self, chunk: Chunk<'a>, frame: &mut Frame<'a>) -> Option<()> {
        match chunk {
            Chunk::Layer(layer) => self.add_layer(layer)?,
            Chunk::Cel(cel) => {
                self.layers.get(usize::from(cel.layer_index))?;
                frame.cels.insert(cel.layer_index.into(), cel);
            }
            Chunk::Palette0004(old) if !self.has_new_palette => {
                read_old_palette(&old, |eight| eight, Rc::make_mut(&mut frame.palette));
            }
            Chunk::Palette0011(old) if !self.has_new_palette => {
                let widen = |six: u8| six << 2 | six >> 4;
                read_old_palette(&old, widen, Rc::make_mut(&mut frame.palette));
            }
            Chunk::Tags(more) if self.tags.len() <= MAX_TAGS => self.tags.extend(more.tags),
            Chunk::Tileset(tileset) => self.tilesets.push(tileset),
            Chunk::ColorProfile(profile) => self.profile = Some(profile),
            Chunk::Slice(slice) if self.pivot.is_none() => {
                self.pivot = slice.slice_keys.iter().find_map(|key| {
                    let pivot = key.pivot?;
                    Some([key.x.checked_add(pivot.x)?, key.y.checked_add(pivot.y)?])
                });
            }
            _ => {}
        }
        Some(())
    }

    fn add_layer(&mut self, chunk: LayerChunk<'a>) -> Option<()> {
        let parent = match chunk.child_level.checked_sub(1) {
            Some(level) => {
                Some((self.layers.iter()).rposition(|it| it.chunk.child_level == level)?)
            }
            None => None,
        };
        let around = parent.map(|parent| &self.layers[parent]);
        let is_art = chunk.flags.bits() & REFERENCE == 0;
        let is_on = is_art && chunk.flags.bits() & VISIBLE != 0;
        let is_reachable = around.is_none_or(|group| group.is_visible);
        let inherited = around.and_then(|group| group.view);
        let own =
            views::named(chunk.name).filter(|_| is_art && is_reachable && inherited.is_none());
        let is_visible_in_view =
            own.is_some() || is_on && around.is_some_and(|group| group.is_visible_in_view);
        self.layers.push(Layer {
            chunk,
            parent,
            is_visible: is_on && is_reachable,
            view: inherited.or(own),
            names_a_view: own.is_some(),
            is_visible_in_view,
        });
        Some(())
    }
}

/// The library's own reader refuses a palette of over 256 colours, and one that changes only some.
fn read_palette(body: &[u8], palette: &mut Palette) -> Option<()> {
    let field = |at: usize| Some(dword(body.get(at..)?).ok()?.1 as usize);
    let mut entries = body.get(20..)?;
    let changed = palette.iter_mut().take(field(8)?.min(255) + 1);
    for target in changed.skip(field(4)?) {
        let (rest, entry) = parse_palette_entry(entries).ok()?;
        let colour = entry.color;
        *target = [colour.red, colour.green, colour.blue, colour.alpha];
        entries = rest;
    }
    Some(())
}

fn read_old_palette(chunk: &OldPaletteChunk, widen: fn(u8) -> u8, palette: &mut Palette) {
    let mut entries = palette.iter_mut();
    for packet in &chunk.packets {
        let targets = entries.by_ref().skip(packet.entries_to_skip.into());
        for (colour, entry) in packet.colors.iter().zip(targets) {
            *entry = [
                widen(colour.red),
                widen(colour.green),
                widen(colour.blue),
                255,
            ];
        }
    }
}
