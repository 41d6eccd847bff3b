//! What the viewer does, apart from the hardware. The ROM tests run this same code on the host.
#![no_std]
#![allow(missing_docs, reason = "a part of one program")]

mod cursor;
mod people;

use cursor::Cursor;
use dimetric::path::PathFinder;
use dimetric::space::{Turn, WorldPos};
use dimetric::{Error, Event, Map, Reserve, Stage};
pub use people::Cast;
use people::People;

extern crate alloc;
use alloc::{boxed::Box, vec::Vec};

/// For the compass: one affine object of 16×16.
pub const RESERVE: Reserve = Reserve::NONE
    .objects(1)
    .sprite_bytes(128)
    .scanline_cycles(42)
    .palettes(1);

/// The hardware's bit for each button.
mod key {
    pub const A: u16 = 1;
    pub const B: u16 = 1 << 1;
    pub const SELECT: u16 = 1 << 2;
    pub const START: u16 = 1 << 3;
    pub const RIGHT: u16 = 1 << 4;
    pub const LEFT: u16 = 1 << 5;
    pub const UP: u16 = 1 << 6;
    pub const DOWN: u16 = 1 << 7;
    pub const R: u16 = 1 << 8;
    pub const L: u16 = 1 << 9;
}

/// A map on show.
pub struct Exhibit {
    pub map: Map<'static>,
    pub white: Option<Map<'static>>,
}

/// What SELECT has chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    None,
    White,
    Masks,
    SubGrid,
    Statistics,
}

pub struct Tour {
    pub stage: Stage,
    pub overlay: Overlay,
    pub map_name: &'static str,
    exhibits: Vec<Exhibit>,
    current: usize,
    cast: &'static Cast,
    people: People,
    finder: Box<PathFinder>,
    cursor: Option<Cursor>,
    held: u16,
}

impl Tour {
    /// Starts on the first of `exhibits`.
    pub fn new(exhibits: Vec<Exhibit>, cast: &'static Cast) -> Result<Self, Error> {
        let map = exhibits
            .first()
            .ok_or(Error::Invalid("there is no map to show"))?
            .map;
        let mut stage = dimetric::stage!(&map, sprites: 36)?;
        let people = People::arrive(&mut stage, cast)?;
        let finder = Box::new(const { PathFinder::new() });
        Ok(Self {
            stage,
            overlay: Overlay::None,
            map_name: map.name(),
            exhibits,
            current: 0,
            cast,
            people,
            finder,
            cursor: None,
            held: 0,
        })
    }

    /// Where the camera is looking: the cursor, or else the player.
    pub fn focus(&self) -> WorldPos {
        let focus = self
            .cursor
            .as_ref()
            .map_or(self.people.player, |cursor| cursor.sprite);
        self.stage.position(focus).unwrap_or_default()
    }

    /// How many people are on the move.
    pub fn moving(&self) -> usize {
        self.people.moving(&self.stage)
    }

    /// Runs one frame, with these buttons held.
    pub fn update(&mut self, held: u16) -> Result<(), Error> {
        let pressed = held & !core::mem::replace(&mut self.held, held);
        self.control_view(held, pressed)?;
        self.control_player(held, pressed)?;
        self.people.wander(&mut self.stage, &mut self.finder)?;
        self.stage.tick();
        while let Some(event) = self.stage.next_event() {
            if event == Event::MapChanged {
                self.stage.despawn_all();
                self.people = People::arrive(&mut self.stage, self.cast)?;
                (self.cursor, self.overlay, self.map_name) =
                    (None, Overlay::None, self.stage.map().name());
            }
        }
        Ok(())
    }

    fn control_view(&mut self, held: u16, pressed: u16) -> Result<(), Error> {
        for (button, turn) in [(key::L, Turn::Left), (key::R, Turn::Right)] {
            if pressed & button != 0 || held & button != 0 && !self.stage.is_turning() {
                self.stage.turn(turn);
            }
        }
        if self.stage.is_fading() {
            return Ok(());
        }
        if pressed & key::START != 0 {
            self.current = (self.current + 1) % self.exhibits.len();
            self.stage.change_map(&self.exhibits[self.current].map)?;
        } else if pressed & key::SELECT != 0 {
            let exhibit = &self.exhibits[self.current];
            self.overlay = match (self.overlay, exhibit.white) {
                (Overlay::None, Some(white)) => {
                    self.stage.set_picture(&white)?;
                    Overlay::White
                }
                (Overlay::White, _) => {
                    self.stage.set_picture(&exhibit.map)?;
                    Overlay::Masks
                }
                (Overlay::None, None) => Overlay::Masks,
                (Overlay::Masks, _) => Overlay::SubGrid,
                (Overlay::SubGrid, _) => Overlay::Statistics,
                (Overlay::Statistics, _) => Overlay::None,
            };
        }
        Ok(())
    }

    fn control_player(&mut self, held: u16, pressed: u16) -> Result<(), Error> {
        let axis = |less: u16, more: u16| i32::from(held & more != 0) - i32::from(held & less != 0);
        let (x, y, player) = (
            axis(key::LEFT, key::RIGHT),
            axis(key::UP, key::DOWN),
            self.people.player,
        );
        let Some(cursor) = &mut self.cursor else {
            let mut player = self.stage.actor(player)?;
            player.steer(x, y);
            if pressed & key::A != 0 {
                player.jump(14);
            }
            if pressed & key::B != 0 {
                let position = player.position();
                self.cursor = Some(Cursor::raise(&mut self.stage, &self.cast.cursor, position)?);
            }
            return Ok(());
        };
        cursor.steer(&mut self.stage, x, y)?;
        if pressed & (key::A | key::B) != 0 {
            let sprite = cursor.sprite;
            if pressed & key::A != 0 {
                self.people.send_player(self.focus());
            }
            self.stage.despawn(sprite);
            self.stage.follow(player);
            self.cursor = None;
        }
        Ok(())
    }
}
