//! Baked sprite sheets: pictures, animations, events and palettes.

pub(crate) mod format;
mod pieces;

use crate::Error;
use crate::map::format::Span;
use bytemuck::Pod;
use format::{Animation, Header, Palette, Piece, Step};

/// A baked sprite sheet. It is only a reference to the bytes.
///
/// ```
/// # let kid = dimetric_bake::bake_sheet("gfx/kid.toml")?.leak();
/// // In a game: static KID: Sheet = dimetric::include_sheet!("kid");
/// assert!(kid.animations().any(|name| name == "walk"));
/// assert_eq!(kid.palettes().next(), Some("default"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub(crate) blob: &'a [u8],
}

/// A sheet that `build.rs` baked, by its name: `static KID: Sheet = include_sheet!("kid");`
#[macro_export]
macro_rules! include_sheet {
    ($name:literal) => {{
        static BYTES: &$crate::internal::Aligned<[u8]> = &$crate::internal::Aligned(
            *include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".dsheet")),
        );
        $crate::internal::included_sheet(&BYTES.0)
    }};
}

impl<'a> Sheet<'a> {
    /// Opens a sheet that the same version of the baker made. `bytes` must be aligned to 4.
    pub(crate) fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let sheet = Self { blob: bytes };
        sheet.open()?;
        if sheet.is_sound() {
            Ok(sheet)
        } else {
            Err(Error::BadSheet)
        }
    }

    /// The names of its animations.
    pub fn animations(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let blob = self.blob;
        self.list::<Animation>(|header| header.animations)
            .iter()
            .map(move |found| found.name.text(blob).unwrap_or(""))
    }

    /// The names of its palettes.
    pub fn palettes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let blob = self.blob;
        self.list::<Palette>(|header| header.palettes)
            .iter()
            .map(move |found| found.name.text(blob).unwrap_or(""))
    }

    /// The header, the whole sheet as words, and the default palette.
    pub(crate) fn open(&self) -> Result<(&'a Header, &'a [u32], &'a [u16; 16]), Error> {
        let words = bytemuck::try_cast_slice(&self.blob[..self.blob.len() & !3])
            .map_err(|_| Error::BadSheet)?;
        let palette = self
            .list::<Palette>(|header| header.palettes)
            .first()
            .ok_or(Error::BadSheet)?;
        Ok((self.header()?, words, &palette.colours))
    }

    pub(crate) fn from_words(words: &'a [u32]) -> Self {
        Self {
            blob: bytemuck::cast_slice(words),
        }
    }

    pub(crate) fn find_animation(&self, name: &str) -> Option<u8> {
        let animations = self.list::<Animation>(|header| header.animations);
        animations
            .iter()
            .position(|found| found.name.get(self.blob) == Some(name.as_bytes()))
            .map(|number| number as u8)
    }

    /// Whether every picture is of pieces that the hardware has, and is inside the sheet.
    fn is_sound(&self) -> bool {
        let is_large = self.header().is_ok_and(|header| header.large != 0);
        let sound = |step: &Step| {
            let [width, height] = step.size;
            let bytes = usize::from(width) * usize::from(height) / 2
                * if step.flipped == 0 { 1 } else { 2 };
            Step::shape_of(Piece::nth(step.size, 0).size) == Some(step.shape)
                && Piece::all(step.size).all(|piece| Step::shape_of(piece.size).is_some())
                && step.ticks != 0
                && (is_large || Piece::count(step.size) == 1)
                && (step.opaque[0] <= step.opaque[2] && step.opaque[2] < width)
                && (step.opaque[1] <= step.opaque[3] && step.opaque[3] < height)
                && self
                    .blob
                    .get(step.pixels as usize..)
                    .is_some_and(|rest| rest.len() >= bytes)
        };
        let animations = self.list::<Animation>(|header| header.animations);
        !animations.is_empty()
            && animations.iter().all(|animation| {
                animation
                    .steps
                    .get(self.blob)
                    .is_some_and(|steps: &[Step]| steps.iter().all(sound))
            })
    }

    pub(crate) fn header(&self) -> Result<&'a Header, Error> {
        let header = Span {
            offset: 0,
            count: 1,
        }
        .get::<Header>(self.blob)
        .and_then(<[Header]>::first);
        header
            .filter(|header| header.magic == format::MAGIC)
            .ok_or(Error::BadSheet)
    }

    pub(crate) fn list<T: Pod>(&self, field: impl Fn(&Header) -> Span) -> &'a [T] {
        self.header()
            .ok()
            .and_then(|header| field(header).get(self.blob))
            .unwrap_or(&[])
    }
}

impl core::fmt::Debug for Sheet<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_list().entries(self.animations()).finish()
    }
}
