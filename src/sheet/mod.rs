//! Baked sprite sheets: pictures, animations, events and palettes.

#[doc(hidden)]
pub mod format;

use crate::map::format::Span;
use crate::{Aligned, Error};
use bytemuck::Pod;
use format::{Animation, Header, Palette};

/// A baked sprite sheet. It is only a reference to the bytes.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub(crate) blob: &'a [u8],
}

/// A sheet that `build.rs` baked, by its name: `static KID: Sheet = include_sheet!("kid");`
#[macro_export]
macro_rules! include_sheet {
    ($name:literal) => {
        $crate::Sheet::included(&$crate::Aligned(*include_bytes!(concat!(
            env!("OUT_DIR"),
            "/",
            $name,
            ".dsheet"
        ))))
    };
}

impl<'a> Sheet<'a> {
    /// For [`include_sheet!`].
    #[doc(hidden)]
    pub const fn included(blob: &'a Aligned<[u8]>) -> Self {
        Self { blob: &blob.0 }
    }

    /// Opens a sheet that the same version of the baker made. `bytes` must be aligned to 4.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let sheet = Self { blob: bytes };
        sheet.header().map(|_| sheet)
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
