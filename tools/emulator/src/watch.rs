//! Writes to the video hardware, and when in the frame they were made.
//!
//! ```text
//! scanline 160 ......... 227 | 0 .................. 159
//!          vertical blank    |   the picture is drawn
//! ```

use crate::HEIGHT;

/// A part of the hardware that a game writes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    /// Display control, backgrounds, windows and blending.
    DisplayRegisters,
    /// Sound, DMA, timers, interrupts and the rest.
    OtherRegisters,
    /// Background and sprite colours.
    Palette,
    /// Background tiles and maps.
    BackgroundMemory,
    /// Sprite tiles.
    SpriteMemory,
    /// Sprite attributes.
    Oam,
}

impl Area {
    pub(crate) fn of(address: u32) -> Self {
        match address {
            // Between them lie the display's status and the scanline, which draw nothing.
            0x0400_0000..0x0400_0004 | 0x0400_0008..0x0400_0060 => Self::DisplayRegisters,
            0x0500_0000..0x0600_0000 => Self::Palette,
            0x0600_0000..0x0601_0000 => Self::BackgroundMemory,
            0x0601_0000..0x0700_0000 => Self::SpriteMemory,
            0x0700_0000.. => Self::Oam,
            _ => Self::OtherRegisters,
        }
    }

    /// Whether it takes single bytes. Video memory doubles or drops them.
    pub(crate) fn takes_bytes(self) -> bool {
        matches!(self, Self::DisplayRegisters | Self::OtherRegisters)
    }
}

/// Consecutive bytes written during one scanline, by the CPU or by DMA.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Write {
    /// The frame, as [`Gba::frames_run`](crate::Gba::frames_run) counted before it.
    pub frame: usize,
    /// The scanline, from 0 to 227.
    pub scanline: u8,
    /// What was written to.
    pub area: Area,
    /// The first byte.
    pub address: u32,
    /// How many bytes.
    pub length: u32,
}

impl Write {
    /// Whether nothing was being drawn.
    pub fn in_vblank(&self) -> bool {
        usize::from(self.scanline) >= HEIGHT
    }

    /// Adds this to `writes`, as part of the last one if it carries straight on.
    pub(crate) fn add_to(self, writes: &mut Vec<Self>) {
        let moment = |write: &Self| (write.frame, write.scanline, write.area);
        match writes.last_mut() {
            Some(last)
                if moment(last) == moment(&self) && last.address + last.length == self.address =>
            {
                last.length += self.length;
            }
            _ => writes.push(self),
        }
    }
}
