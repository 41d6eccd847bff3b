//! Lays a sheet's animations and palettes out as a `.dsheet`.

use super::picture::{Picture, SIZES, size_to_hold};
use crate::blob::Blob;
use dimetric::internal::format::GLOWS;
use dimetric::internal::sheet::{self as format, Header, MAX_PICTURE_SIDE, Piece, Reach, Step};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// Opaque colours in a sprite palette.
pub(super) const MAX_COLOURS: usize = 15;
pub(super) const MAX_ANIMATIONS: usize = 255;
pub(super) const MAX_STEPS: usize = 255;

/// A whole sheet, whatever it was read from.
#[derive(Debug, Default)]
pub(crate) struct Art {
    pub animations: Vec<Animation>,
    /// Palettes beside `default`: a name, and pairs of a colour and what replaces it.
    pub palettes: Vec<(String, Vec<[u16; 2]>)>,
    /// Colours that a tint spares, in whichever palette they are.
    pub glow: Vec<u16>,
    /// The size of the box that it shows, or zeros.
    pub box_size: [u8; 3],
    pub warnings: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Animation {
    pub name: String,
    /// For each facing, a pose for each of `beats`.
    pub facings: Vec<Vec<Pose>>,
    pub beats: Vec<Beat>,
    /// One for each of `beats`, or none at all.
    pub reaches: Vec<Reach>,
    pub looping: bool,
}

/// What a step has in every facing.
#[derive(Clone, Debug)]
pub(crate) struct Beat {
    pub ticks: u8,
    pub event: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Pose {
    pub picture: Rc<Picture>,
    /// From the unflipped picture's top-left corner.
    pub anchor: [i32; 2],
    /// Mirrored about the anchor.
    pub flipped: bool,
}

/// The pictures of some poses, each once, in order of first use.
fn distinct<'a>(poses: impl Iterator<Item = &'a Pose>) -> impl Iterator<Item = &'a Picture> {
    let mut seen = HashSet::new();
    let first_uses = poses.filter(move |pose| seen.insert(Rc::as_ptr(&pose.picture)));
    first_uses.map(|pose| &*pose.picture)
}

impl Art {
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        distinct(self.animations.iter().flat_map(Animation::poses))
    }

    /// Every opaque colour, in order of first use.
    pub fn colours(&self) -> Vec<u16> {
        let mut seen = vec![false; 1 << 15];
        self.pictures()
            .flat_map(|picture| picture.pixels.iter().flatten().copied())
            .filter(|&colour| !std::mem::replace(&mut seen[usize::from(colour & 0x7FFF)], true))
            .collect()
    }

    /// The blob, or why the format cannot hold this art.
    pub fn write(&self) -> Result<Blob, String> {
        let colours = self.colours();
        if !(1..=MAX_ANIMATIONS).contains(&self.animations.len()) {
            let count = self.animations.len();
            return Err(format!(
                "{count} animations; a sheet holds 1 to {MAX_ANIMATIONS}"
            ));
        }
        let mut store = Store::default();
        let mut steps = Vec::new();
        for animation in &self.animations {
            let name = &animation.name;
            let placed = store.steps(animation);
            steps.push(placed.map_err(|cause| format!("animation `{name}`: {cause}"))?);
        }

        let is_large = steps.iter().flatten().any(|it| Piece::count(it.size) > 1);
        let mut blob = Blob::with_header::<Header>();
        let offsets = store.write_pictures(&colours, &mut blob);
        let mut animations = Vec::new();
        for (animation, mut steps) in self.animations.iter().zip(steps) {
            for step in &mut steps {
                step.pixels = offsets[step.pixels as usize];
            }
            animations.push(format::Animation {
                name: blob.text(&animation.name),
                steps: blob.push(&steps),
                length: animation.beats.len() as u8,
                facings: animation.facings.len() as u8,
                looping: animation.looping.into(),
                reaches: blob.push(&animation.reaches).offset,
            });
        }
        let mut palettes = vec![palette(&mut blob, "default", &colours, &[], &self.glow)];
        for (name, swaps) in &self.palettes {
            palettes.push(palette(&mut blob, name, &colours, swaps, &self.glow));
        }
        let mut roles = [format::NO_ANIMATION; _];
        for (role, name) in roles.iter_mut().zip(format::ROLES) {
            let names = || self.animations.iter().map(|found| &found.name);
            let in_any_case = || names().position(|found| found.eq_ignore_ascii_case(name));
            if let Some(number) = names().position(|found| found == name).or_else(in_any_case) {
                *role = number as u8;
            }
        }
        let header = Header {
            magic: format::MAGIC,
            roles,
            box_size: self.box_size,
            large: is_large.into(),
            animations: blob.push(&animations),
            palettes: blob.push(&palettes),
            events: blob.texts(&store.events),
        };
        blob.set(0, &header);
        Ok(blob)
    }
}

impl Animation {
    fn poses(&self) -> impl Iterator<Item = &Pose> {
        self.facings.iter().flatten()
    }

    /// The smallest sprite that holds the opaque pixels of each pose.
    fn smallest_size(&self) -> Result<[u32; 2], String> {
        let [width, height] = distinct(self.poses()).filter_map(Picture::opaque).fold(
            [1, 1],
            |[width, height], [left, top, right, bottom]| {
                [width.max(right - left + 1), height.max(bottom - top + 1)]
            },
        );
        size_to_hold([width, height]).ok_or_else(|| {
            let most = MAX_PICTURE_SIDE;
            format!("its art is {width}×{height} px; the largest sprite is {most}×{most}. If that is several frames, give their `size`")
        })
    }
}

/// The distinct pictures and events of a sheet.
#[derive(Default)]
struct Store {
    numbers: HashMap<Picture, usize>,
    /// Each picture, and whether any step shows it flipped.
    pictures: Vec<(Picture, bool)>,
    /// What has become of a pose's picture in an animation of some size.
    trimmed: HashMap<(*const Picture, [u32; 2]), Trimmed>,
    events: Vec<String>,
}

/// A picture as it is stored.
#[derive(Clone, Copy)]
struct Trimmed {
    number: usize,
    size: [u32; 2],
    /// Where it starts in the frame; nowhere if it was trimmed to nothing.
    origin: Option<[u32; 2]>,
    opaque: [u32; 4],
}

impl Store {
    /// An animation's steps, with the numbers of pictures where their offsets will go.
    fn steps(&mut self, animation: &Animation) -> Result<Vec<Step>, String> {
        let smallest = animation.smallest_size()?;
        let beats = animation.beats.iter().cycle();
        (animation.poses().zip(beats))
            .map(|(pose, beat)| self.step(pose, beat, smallest))
            .collect()
    }

    fn trim(&mut self, frame: &Rc<Picture>, smallest: [u32; 2]) -> Trimmed {
        let known = self.trimmed.entry((Rc::as_ptr(frame), smallest));
        *known.or_insert_with(|| {
            let (origin, size) = match SIZES.contains(&frame.size) {
                true => (Some([0, 0]), frame.size),
                false => (frame.opaque().map(|[left, top, ..]| [left, top]), smallest),
            };
            let picture = frame.window(origin.unwrap_or_default(), size);
            let opaque = picture.opaque().unwrap_or_default();
            let number = *self.numbers.entry(picture).or_insert_with_key(|picture| {
                self.pictures.push((picture.clone(), false));
                self.pictures.len() - 1
            });
            Trimmed {
                number,
                size,
                origin,
                opaque,
            }
        })
    }

    fn step(&mut self, pose: &Pose, beat: &Beat, smallest: [u32; 2]) -> Result<Step, String> {
        let Trimmed {
            number,
            size,
            origin,
            mut opaque,
        } = self.trim(&pose.picture, smallest);
        let origin = origin.unwrap_or(pose.anchor.map(|at| at.max(0) as u32));
        let [mut left, top] = [0, 1].map(|n| i64::from(origin[n]) - i64::from(pose.anchor[n]));
        if pose.flipped {
            left = -left - i64::from(size[0]);
            [opaque[0], opaque[2]] = [size[0] - 1 - opaque[2], size[0] - 1 - opaque[0]];
        }
        let (Ok(left), Ok(top)) = (i8::try_from(left), i8::try_from(top)) else {
            return Err("the anchor is more than 127 px from the picture's corner".into());
        };
        let size = size.map(|side| side as u8);
        self.pictures[number].1 |= pose.flipped;
        Ok(Step {
            pixels: number as u32,
            corner: [left, top],
            size,
            opaque: opaque.map(|at| at as u8),
            ticks: beat.ticks,
            event: beat.event.as_ref().map_or(Ok(0), |name| self.event(name))?,
            flipped: pose.flipped.into(),
            shape: Step::shape_of(Piece::nth(size, 0).size).unwrap_or_default(),
        })
    }

    fn event(&mut self, name: &String) -> Result<u8, String> {
        let known = self.events.iter().position(|event| event == name);
        let index = known.unwrap_or_else(|| {
            self.events.push(name.clone());
            self.events.len() - 1
        });
        u8::try_from(index + 1).map_err(|_| "a sheet holds 255 different events".into())
    }

    /// Appends the pictures and returns their offsets.
    fn write_pictures(&self, colours: &[u16], blob: &mut Blob) -> Vec<u32> {
        let write = |(picture, flipped): &(Picture, bool)| {
            let offset = blob.push(&tiles(picture, colours)).offset;
            if *flipped {
                blob.push(&tiles(&picture.mirrored(), colours));
            }
            offset
        };
        self.pictures.iter().map(write).collect()
    }
}

/// The tiles of one piece after another.
fn tiles(picture: &Picture, colours: &[u16]) -> Vec<u32> {
    let pieces = Piece::all(picture.size.map(|side| side as u8));
    let window =
        |piece: Piece| picture.window(piece.corner.map(u32::from), piece.size.map(u32::from));
    pieces
        .flat_map(|piece| piece_tiles(&window(piece), colours))
        .collect()
}

/// 4bpp tiles row by row; a word is one row of a tile.
fn piece_tiles(picture: &Picture, colours: &[u16]) -> Vec<u32> {
    let width = picture.size[0] as usize;
    let mut words = vec![0; picture.pixels.len() / 8];
    for (n, pixel) in picture.pixels.iter().enumerate() {
        if let Some(index) = colours.iter().position(|&colour| Some(colour) == *pixel) {
            let (x, y) = (n % width, n / width);
            words[y / 8 * width + x / 8 * 8 + y % 8] |= (index as u32 + 1) << (x % 8 * 4);
        }
    }
    words
}

fn palette(
    blob: &mut Blob,
    name: &str,
    base: &[u16],
    swaps: &[[u16; 2]],
    glow: &[u16],
) -> format::Palette {
    let mut colours = [0; 16];
    for (entry, &colour) in colours[1..].iter_mut().zip(base) {
        let swap = swaps.iter().find(|[from, _]| *from == colour);
        *entry = swap.map_or(colour, |[_, to]| *to);
        // What replaces a glowing colour glows too.
        if glow.contains(&colour) || glow.contains(entry) {
            *entry |= GLOWS;
        }
    }
    format::Palette {
        name: blob.text(name),
        colours,
    }
}
