//! Parts of the interface that are pinned to the world: dots along arcs and paths, and numbers.
//! Unlike the stage's actors, scenery never hides them.

use crate::assets::art;
use crate::ui::{self, Ink, Panel, Picture, Slot, Text, Ui};
use agb::display::object::{DynamicSprite16, Object, Size};
use agb::display::{GraphicsFrame, Priority};
use alloc::vec::Vec;
use dimetric::Stage;
use dimetric::space::WorldPos;

const NUMBER_SLOTS: [Slot; 5] = [
    Slot::Number1,
    Slot::Number2,
    Slot::Number3,
    Slot::Number4,
    Slot::Number5,
];
/// How far a number is above its point in each frame: it pops up, bounces and rests.
const BOUNCE: [u8; 16] = [0, 4, 7, 10, 12, 13, 14, 14, 13, 12, 10, 8, 9, 10, 10, 9];
const NUMBER_FRAMES: usize = 52;

#[derive(Clone, Copy)]
pub enum Pin {
    Dot,
    BlockedDot,
    Cross,
    Facing,
    OtherFacing,
}

static PINS: [&Picture; 5] = [
    &art::DOT,
    &art::DOT_BLOCKED,
    &art::CROSS,
    &art::FACING,
    &art::FACING_OFF,
];

#[derive(Clone, Copy)]
struct Number {
    at: WorldPos,
    width: i32,
    age: usize,
}

pub struct Overlay {
    pub pins: Vec<(Pin, WorldPos)>,
    objects: [Object; 5],
    numbers: [Option<Number>; 5],
    newest: usize,
}

impl Overlay {
    pub fn new() -> Self {
        let objects = PINS.map(|picture| {
            let mut sprite = DynamicSprite16::new(Size::S16x8);
            sprite.clear(0);
            let tiles: &mut [[u32; 8]] = bytemuck::cast_slice_mut(sprite.data_mut());
            for (tile, strip) in tiles
                .iter_mut()
                .zip(picture.strips.chunks(picture.height as usize))
            {
                tile[..strip.len()].copy_from_slice(strip);
            }
            let mut object = Object::new(sprite.to_vram(&ui::PALETTE));
            object.set_priority(Priority::P1);
            object
        });
        Self {
            pins: Vec::with_capacity(16),
            objects,
            numbers: [None; _],
            newest: 0,
        }
    }

    pub fn clear(&mut self) {
        self.pins.clear();
        self.numbers = [None; _];
    }

    /// Pops up a number or a word over a point, for most of a second.
    pub fn pop(&mut self, ui: &mut Ui, at: WorldPos, ink: Ink, text: impl Into<Text>) {
        let panel = Panel::label(ink, text);
        self.newest = (self.newest + 1) % NUMBER_SLOTS.len();
        self.numbers[self.newest] = Some(Number {
            at,
            width: panel.width,
            age: 0,
        });
        ui.hide(&[NUMBER_SLOTS[self.newest]]);
        ui.put(NUMBER_SLOTS[self.newest], 0, 160, panel);
    }

    pub fn place_numbers(&mut self, stage: &Stage, ui: &mut Ui) {
        for (entry, slot) in self.numbers.iter_mut().zip(NUMBER_SLOTS) {
            let Some(number) = entry.as_mut().filter(|_| !ui.is_painting(slot)) else {
                continue;
            };
            let at = stage.to_screen(number.at);
            ui.move_to(
                slot,
                at.x - number.width / 2,
                at.y - i32::from(BOUNCE[number.age.min(BOUNCE.len() - 1)]),
            );
            number.age += 1;
            if number.age > NUMBER_FRAMES {
                *entry = None;
                ui.hide(&[slot]);
            }
        }
    }

    pub fn show(&mut self, stage: &Stage, frame: &mut GraphicsFrame) {
        for &(pin, position) in &self.pins {
            let (at, picture) = (stage.to_screen(position), PINS[pin as usize]);
            if (-8..248).contains(&at.x) && (-8..168).contains(&at.y) {
                self.objects[pin as usize]
                    .set_pos((at.x - picture.width / 2, at.y - picture.height / 2))
                    .show(frame);
            }
        }
    }
}
