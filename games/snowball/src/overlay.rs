//! Parts of the interface that are pinned to the world: dots along arcs and paths, and numbers.
//! Unlike the stage's actors, scenery never hides them.

use crate::assets::art;
use crate::ui::{Panel, Picture, Slot, Ui};
use agb::display::object::{DynamicSprite16, Object, PaletteVramSingle, Size};
use agb::display::{GraphicsFrame, Priority};
use alloc::vec::Vec;
use dimetric::Stage;
use dimetric::space::{Facing, WorldPos};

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
    /// An arrow along the ground, large if it is the chosen one.
    Arrow(Facing, bool),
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
    pub fn new(palette: &PaletteVramSingle) -> Self {
        let objects = PINS.map(|picture| {
            let mut sprite = DynamicSprite16::new(Size::S16x16);
            sprite.clear(0);
            let tiles: &mut [[[u32; 8]; 2]] = bytemuck::cast_slice_mut(sprite.data_mut());
            for (column, strip) in picture.strips.chunks(picture.height as usize).enumerate() {
                for (y, &row) in strip.iter().enumerate() {
                    tiles[y / 8][column][y % 8] = row;
                }
            }
            let mut object = Object::new(sprite.to_vram(palette.clone()));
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
    pub fn pop(&mut self, ui: &mut Ui, at: WorldPos, panel: Panel) {
        self.newest = (self.newest + 1) % NUMBER_SLOTS.len();
        self.numbers[self.newest] = Some(Number {
            at,
            width: panel.width,
            age: 0,
        });
        ui.hide(&[NUMBER_SLOTS[self.newest]]);
        ui.put(NUMBER_SLOTS[self.newest], 0, 160, panel);
    }

    /// Takes the numbers and words away in the next frame.
    pub fn dismiss_numbers(&mut self) {
        self.numbers
            .iter_mut()
            .flatten()
            .for_each(|number| number.age = NUMBER_FRAMES);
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
            // The arrows are drawn pointing east: down and to the right.
            let (index, seen) = match pin {
                Pin::Dot => (0, Facing::East),
                Pin::BlockedDot => (1, Facing::East),
                Pin::Cross => (2, Facing::East),
                Pin::Arrow(way, chosen) => (4 - usize::from(chosen), way.seen_from(stage.dock())),
            };
            let (at, picture) = (stage.to_screen(position), PINS[index]);
            if (-8..248).contains(&at.x) && (-8..168).contains(&at.y) {
                self.objects[index]
                    .set_hflip(matches!(seen, Facing::South | Facing::West))
                    .set_vflip(matches!(seen, Facing::North | Facing::West))
                    .set_pos((at.x - picture.width / 2, at.y - picture.height / 2))
                    .show(frame);
            }
        }
    }
}
