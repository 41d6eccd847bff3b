//! The registers and memory that the engine touches behind agb's back.

use crate::highlight;
use crate::kernel::{copy_words, scanline};
use agb::display::tiled::RegularBackgroundId;

pub(super) const PALETTES: *mut u32 = 0x0500_0000 as *mut u32;
pub(super) const VRAM: *mut u32 = 0x0600_0000 as *mut u32;
pub(super) const SPRITE_VRAM: *mut u32 = 0x0601_0000 as *mut u32;
const OAM: *mut [u32; 2] = 0x0700_0000 as *mut [u32; 2];
const DISPLAY_CONTROL: *mut u16 = 0x0400_0000 as *mut u16;

const BACKGROUND_CONTROL: *mut u16 = 0x0400_0008 as *mut u16;
const BACKGROUND_SCROLL: *mut u32 = 0x0400_0010 as *mut u32;
const BLEND_CONTROL: *mut u16 = 0x0400_0050 as *mut u16;
pub(super) const BLEND_WEIGHTS: *mut u16 = 0x0400_0052 as *mut u16;

/// Attribute 0 as agb leaves it in an unused entry.
const UNUSED: u32 = 0x200;

/// Background memory and sprite memory.
///
/// # Safety
///
/// The caller drops both before agb runs again, and writes only whole words, to the engine's share.
pub(super) unsafe fn video_memory<'a>() -> (&'a mut [u32], &'a mut [u32]) {
    // SAFETY: these are the two parts of video memory, and by the contract nothing else uses them.
    unsafe {
        (
            core::slice::from_raw_parts_mut(VRAM, 0x4000),
            core::slice::from_raw_parts_mut(SPRITE_VRAM, 0x2000),
        )
    }
}

/// Whole scanlines between this one and the start of the next vblank.
pub(super) fn lines_until_vblank() -> u32 {
    match scanline() {
        line @ ..160 => 159 - line,
        line => 228 + 159 - line,
    }
}

/// Writes colours, two a word, from palette entry `first`. The sprites' entries start at 256.
pub(super) fn set_colours(first: usize, words: &[u32]) {
    // SAFETY: this is palette memory, and the slice is gone before anything else can use it.
    let palettes = unsafe { core::slice::from_raw_parts_mut(PALETTES, 256) };
    copy_words(words, &mut palettes[first / 2..]);
}

/// The screenblock of layer `layer`, if that is on.
pub(super) fn screenblock_of(layer: usize) -> Option<u8> {
    // SAFETY: both are readable registers.
    let (display, control) = unsafe {
        (
            DISPLAY_CONTROL.read_volatile(),
            BACKGROUND_CONTROL.add(layer & 3).read_volatile(),
        )
    };
    (display >> (8 + layer) & 1 != 0).then_some((control >> 8) as u8 & 31)
}

/// The number of the hardware's layer.
#[inline(always)]
pub(super) fn number_of(layer: RegularBackgroundId) -> u8 {
    // SAFETY: the id is that number, and `transmute` checks that it is nothing more.
    unsafe { core::mem::transmute::<RegularBackgroundId, u8>(layer) & 3 }
}

#[inline(always)]
pub(super) fn scroll(layer: u8, [x, y]: [u16; 2]) {
    // SAFETY: the scroll registers of one of the four layers.
    unsafe {
        BACKGROUND_SCROLL
            .add(usize::from(layer & 3))
            .write_volatile(u32::from(x) | u32::from(y) << 16)
    };
}

/// Turns the layer that agb has given to the highlights into what they need, or switches it off.
pub(super) fn show_highlights(layer: u8, position: Option<[u16; 2]>) {
    /// Priority 2, 4bpp, 32×32 tiles.
    const CONTROL: u16 =
        2 | (highlight::CHARACTER_BLOCK as u16) << 2 | (highlight::SCREENBLOCK as u16) << 8;
    // SAFETY: the display's control register, and that of one of the four layers.
    unsafe {
        if let Some(position) = position {
            (BACKGROUND_CONTROL.add(usize::from(layer & 3))).write_volatile(CONTROL);
            scroll(layer, position);
        } else {
            DISPLAY_CONTROL.write_volatile(DISPLAY_CONTROL.read_volatile() & !(1 << (8 + layer)));
        }
    }
}

/// Lets translucent objects show the backdrop and the layers that have a bit in `layers`: by half,
/// unless the game has chosen weights for a blend of its own.
pub(super) fn blend_objects_with(layers: u16) {
    const BACKDROP: u16 = 1 << 5;
    const HALF_OF_EACH: u16 = 0x0808;
    // SAFETY: the two readable registers of the blend unit.
    unsafe {
        BLEND_CONTROL.write_volatile(BLEND_CONTROL.read_volatile() | (layers | BACKDROP) << 8);
        if BLEND_WEIGHTS.read_volatile() == 0 {
            BLEND_WEIGHTS.write_volatile(HALF_OF_EACH);
        }
    }
}

/// All that an empty frame changes and that can be read back.
pub(super) struct Snapshot([u16; 10 + 128]);

impl Snapshot {
    fn places() -> impl Iterator<Item = *mut u16> {
        // The display, the four layers, the windows and the blend unit.
        let registers = [0, 4, 5, 6, 7, 0x24, 0x25, 0x28, 0x29].into_iter();
        (registers.map(|index| DISPLAY_CONTROL.wrapping_add(index)))
            .chain([PALETTES.cast()])
            .chain((0..128).map(|index| OAM.wrapping_add(index).cast()))
    }

    pub fn take() -> Self {
        let mut values = [0; _];
        for (value, place) in values.iter_mut().zip(Self::places()) {
            // SAFETY: each is an aligned, readable part of the video hardware.
            *value = unsafe { place.read_volatile() };
        }
        Self(values)
    }

    pub fn restore(&self) {
        for (&value, place) in self.0.iter().zip(Self::places()) {
            // SAFETY: it is what was there.
            unsafe { place.write_volatile(value) };
        }
    }
}

/// Sets the colour behind everything.
#[inline(always)]
pub(super) fn set_backdrop(colour: u16) {
    // SAFETY: the first entry of palette memory.
    unsafe { PALETTES.cast::<u16>().write_volatile(colour) };
}

/// The entries in use, which both agb and the engine keep at the start of OAM.
pub(super) fn shown_objects() -> impl Iterator<Item = [u32; 2]> {
    // SAFETY: an aligned read within OAM.
    (0..128)
        .map(|index| unsafe { OAM.add(index).read_volatile() })
        .take_while(|entry| entry[0] & 0xFFFF != UNUSED)
}

/// Puts `entries` behind those that agb has just written, and returns how many did not fit.
pub(super) fn append_objects(entries: &mut [[u32; 2]]) -> usize {
    let theirs = shown_objects().count();
    // SAFETY: this is OAM, and the slice is gone before anything else can use it.
    let ours = unsafe { core::slice::from_raw_parts_mut(OAM.add(theirs), 128 - theirs) };
    // Each of agb's objects may have a matrix, which is spread over the spare halves of four entries.
    for (entry, held) in entries.iter_mut().zip(ours.iter()).take(3 * theirs) {
        entry[1] = entry[1] & 0xFFFF | held[1] & 0xFFFF_0000;
    }
    copy_words(entries, ours);
    entries.len().saturating_sub(ours.len())
}
