//! How a box gives way to an actor that walks into it. Distances are the bits of an `Fx`.

use super::memory::{Boxes, Member, Push};
use super::physics::{UNIT, along};
use crate::space::WorldPos;

const CELL: i32 = 16 * UNIT;
/// Ticks of leaning that start a box, so that brushing past does not.
const LEAN: u8 = 8;
const SLIDE_SPEED: i32 = UNIT * 3 / 4;
const ROLL_SPEED: i32 = UNIT * 3 / 2;

impl Boxes<'_> {
    pub(super) fn lean(&mut self, slot: usize, pusher: WorldPos, axis: usize, effort: i32) {
        let (
            Member {
                push,
                size,
                mut slide,
                ..
            },
            now,
        ) = (*self.memory.member(slot), self.actors.clock as u16);
        let aside = along(pusher, 1 - axis).abs_diff(along(self.position(slot), 1 - axis));
        let busy = self.memory.sliding.contains(slot) || self.body(slot).is_airborne();
        if push == Push::Never || busy || aside > u32::from(size[1 - axis]) << 7 {
            return;
        }
        slide.leaning = if slide.leant_at == now.wrapping_sub(1) {
            slide.leaning + 1
        } else {
            1
        };
        (slide.leant_at, slide.axis) = (now, axis as u8);
        let (speed, left) = if push == Push::Freely {
            let speed = (effort.abs() / 2).clamp(1, 4 * UNIT);
            (speed, speed)
        } else {
            // A box that takes an odd number of cells rests with its centre on a cell's.
            let rest = i32::from(size[axis].div_ceil(16) % 2) * CELL / 2;
            let past = (along(self.position(slot), axis) - rest).wrapping_mul(effort.signum())
                & (CELL - 1);
            (
                if push == Push::Rolls {
                    ROLL_SPEED
                } else {
                    SLIDE_SPEED
                },
                CELL - past,
            )
        };
        if push == Push::Freely || slide.leaning >= LEAN {
            (slide.speed, slide.left, slide.leaning) =
                ((speed * effort.signum()) as i16, left as i16, 0);
            self.memory.sliding.insert(slot);
        }
        self.memory.member_mut(slot).slide = slide;
    }

    #[inline(never)]
    pub(super) fn slide_on(&mut self, slot: usize) {
        let Member {
            push, mut slide, ..
        } = *self.memory.member(slot);
        let step = slide.speed.clamp(-slide.left, slide.left);
        let went =
            !self.body(slot).is_airborne() && self.shove(slot, slide.axis.into(), step.into());
        slide.left -= step.abs();
        if slide.left == 0 && push == Push::Rolls {
            slide.left = CELL as i16;
        }
        if !went || slide.left == 0 {
            self.memory.sliding.remove(slot);
        }
        self.memory.member_mut(slot).slide = slide;
        self.wake(slot);
        self.box_moved(slot, 0);
    }
}
