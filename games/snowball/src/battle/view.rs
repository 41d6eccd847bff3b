//! Keeps the play in sight: where the camera looks, which room is open, who shows through scenery, and
//! which cells are lit.

use super::cast::above;
use super::{Fight, hud};
use crate::console::{LEAST_MARGIN, Result};
use crate::menu;
use crate::ui::Slot;
use alloc::vec::Vec;
use dimetric::Highlight;
use dimetric::space::WorldPos;
use dimetric::tactics::Spot;
use snowball_rules::UnitId;

/// A margin at which the camera takes no notice of its bounds.
const WIDEST_MARGIN: u8 = 56;
/// The margin that keeps a child's head and its number below the upper plates.
const HEADROOM: i32 = 26;
/// The rows between the plates that are above the camera's focus, and below it.
const ROWS_ABOVE: i32 = 68;
const ROWS_BELOW: i32 = 44;
/// How far a child is drawn above its feet, and below them.
const CHILD: (i32, i32) = (31, 3);
/// How far a level lob rises above the ground.
const LOB: i32 = 60;
/// How far under the open storey's floor the stairs are still seen, in pixels.
const STAIRWELL: i32 = 24;

pub struct View {
    /// What the camera looks at.
    focus: WorldPos,
    /// The point whose room is open.
    inside: WorldPos,
    /// The play needs the rows of the lower plates too.
    is_tall: bool,
    /// Those plates have been taken away, for that or for the lesson.
    pub lacks_plates: bool,
    lit: Vec<Spot>,
    colour: Highlight,
}

impl View {
    pub fn new() -> Self {
        Self {
            focus: WorldPos::default(),
            inside: WorldPos::default(),
            is_tall: false,
            lacks_plates: false,
            lit: Vec::new(),
            colour: Highlight::Blue,
        }
    }
}

impl Fight<'_> {
    /// Shows whoever stands at a point.
    pub(super) fn look_at(&mut self, point: WorldPos) -> Result {
        self.look_between(point, point)
    }

    /// Shows whoever stands at two points, between the plates and from every dock. Of two storeys, it
    /// opens the second point's.
    pub(super) fn look_between(&mut self, one: WorldPos, other: WorldPos) -> Result {
        self.frame_play(one, other, false)
    }

    /// The same for a throw. Both are shown, so the higher storey is opened.
    pub(super) fn look_at_throw(&mut self, from: WorldPos, to: WorldPos, is_lob: bool) -> Result {
        let (low, high) = if from.z < to.z {
            (from, to)
        } else {
            (to, from)
        };
        self.frame_play(low, high, is_lob)
    }

    fn frame_play(&mut self, one: WorldPos, other: WorldPos, is_lob: bool) -> Result {
        let span = other - one;
        // From any angle, they are at most this far above and below their middle on screen.
        let spread = ((span.x.abs() + span.y.abs()) / 2 + span.z.abs()).to_num::<i32>() / 2;
        let (mut top, mut margin) = (spread + CHILD.0, spread + HEADROOM);
        if is_lob {
            // Seen on a slant, an arc is highest towards its upper end.
            top = top.max(LOB + (((spread + 8) * (spread + 8) * 3) >> 9));
            margin = WIDEST_MARGIN.into();
        }
        self.console.wanted_margin = margin.clamp(LEAST_MARGIN.into(), WIDEST_MARGIN.into()) as u8;
        // What is too tall for the rows between the plates goes down, and the lower plates make way.
        let lowered = (top - ROWS_ABOVE).max(0);
        self.view.is_tall = lowered + spread + CHILD.1 > ROWS_BELOW;
        if self.view.is_tall {
            self.view.lacks_plates = true;
            self.console.ui.hide(&[Slot::Unit, Slot::Hints]);
        }
        let middle = WorldPos {
            x: one.x.mean(other.x),
            y: one.y.mean(other.y),
            z: one.z.mean(other.z),
        };
        self.view.focus = above(middle, lowered);
        self.console.stage.look_at(self.view.focus);
        self.open_room([other, one])
    }

    /// Shows the active unit's plate, unless the play needs its rows.
    pub(super) fn show_own_plate(&mut self) {
        if !self.view.is_tall {
            hud::active(&mut self.console.ui, &self.battle);
        }
    }

    /// Puts the lower plates back, if they have been taken away and there is room again.
    pub(super) fn restore_plates(&mut self, hints: &'static str) -> Result {
        if !self.view.is_tall && core::mem::take(&mut self.view.lacks_plates) {
            self.console.make_room()?;
            self.show_own_plate();
            menu::hints(self.console, hints);
        }
        Ok(())
    }

    /// Moves the view up, clear of the dialogue, or back.
    pub(super) fn make_way_for_dialogue(&mut self, is_open: bool) {
        let focus = above(self.view.focus, if is_open { -12 } else { 0 });
        self.console.stage.look_at(focus);
    }

    /// Opens the room of the first of these points that is in one; or else that in the map's middle.
    fn open_room(&mut self, points: [WorldPos; 2]) -> Result {
        if !self.chapter().has_rooms {
            return Ok(());
        }
        let stage = &self.console.stage;
        let inside = points
            .into_iter()
            .find(|&point| stage.room_at(point).is_some());
        self.view.inside = inside.unwrap_or_else(|| {
            let (width, height) = self.chapter().map.size();
            self.field
                .position(Spot::ground(width as i16 / 2, height as i16 / 2))
        });
        let is_new = stage.room_at(self.view.inside) != stage.room();
        if is_new {
            self.console.make_room()?;
        }
        self.console.stage.open_room_at(Some(self.view.inside));
        if is_new {
            // That frame draws the whole view again.
            self.console.pause_briefly()?;
            self.console.make_room()?;
            self.reveal(None)?;
            self.light()?;
        }
        Ok(())
    }

    /// Whether a point is on the storey that is open, or near it on the stairs.
    fn is_on_show(&self, point: WorldPos) -> bool {
        let stage = &self.console.stage;
        let Some(open) = stage.room() else {
            return true;
        };
        // Out of doors counts as the ground floor.
        let storey = stage.room_at(point).map_or(0, |room| room.storey);
        storey == open.storey || storey < open.storey && self.view.inside.z - point.z < STAIRWELL
    }

    /// Lets everyone who stands on the storey on show be seen through scenery, and one more.
    pub(super) fn reveal(&mut self, also: Option<UnitId>) -> Result {
        for id in UnitId::ALL {
            let shows = self.battle.unit(id).is_standing()
                && (also == Some(id)
                    || id == self.battle.active()
                    || self.is_on_show(self.position(id)));
            self.cast.reveal(&mut self.console.stage, id, shows)?;
        }
        Ok(())
    }

    /// Highlights these spots and no others.
    pub(super) fn highlight(&mut self, spots: Vec<Spot>, colour: Highlight) -> Result {
        (self.view.lit, self.view.colour) = (spots, colour);
        self.light()
    }

    pub(super) fn clear_highlights(&mut self) {
        self.view.lit.clear();
        self.console.stage.clear_highlights();
    }

    fn light(&mut self) -> Result {
        self.console.stage.clear_highlights();
        for index in 0..self.view.lit.len() {
            if index % 8 == 0 {
                self.console.make_room()?;
            }
            let spot = self.view.lit[index];
            if !self.chapter().has_rooms || self.is_on_show(self.field.position(spot)) {
                self.console.stage.highlight(spot, self.view.colour)?;
            }
        }
        Ok(())
    }
}
