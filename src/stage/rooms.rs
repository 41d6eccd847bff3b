//! Rooms: showing the inside of the one that the camera is in, and not who is above it.

use super::actors::traits;
use super::front::Stage;
use crate::map::format::Cutaway;
use crate::space::{WorldPos, round};

/// One storey of one of a scene's rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Room {
    /// Its name in the scene, or nothing if it has none.
    pub name: &'static str,
    /// Counted from 0.
    pub storey: u8,
}

/// Whether a point is over a cutaway's floor, or within `margin` world units of that.
#[inline(always)]
fn is_over(cutaway: &Cutaway, point: WorldPos, margin: i32) -> bool {
    let within = |axis: usize, at: i32| {
        (i32::from(cutaway.min[axis]) - margin..i32::from(cutaway.max[axis]) + margin).contains(&at)
    };
    within(0, point.x.to_bits() >> 8) && within(1, point.y.to_bits() >> 8)
}

fn holds(cutaway: &Cutaway, point: WorldPos) -> bool {
    is_over(cutaway, point, 0)
        && (i32::from(cutaway.min[2])..i32::from(cutaway.max[2])).contains(&round(point.z))
}

/// # Rooms
impl Stage {
    /// The room whose inside is shown: the one that holds the actor that the camera follows, or the
    /// point that it looks at, unless the game has [chosen](Self::open_room_at).
    pub fn room(&self) -> Option<Room> {
        self.room_of(self.scenery.cutaway()?)
    }

    /// The room that holds a point.
    pub fn room_at(&self, point: WorldPos) -> Option<Room> {
        self.room_of(
            self.map()
                .cutaways()
                .iter()
                .position(|it| holds(it, point))?,
        )
    }

    fn room_of(&self, cutaway: usize) -> Option<Room> {
        let (map, cutaway) = (self.map(), self.map().cutaways().get(cutaway)?);
        Some(Room {
            name: cutaway.name.text(map.as_bytes())?,
            storey: cutaway.storey as u8,
        })
    }

    /// Shows the inside of the room that holds a point, or of none if it is out of doors, wherever
    /// the camera looks. `None`, or another map or picture, leaves it to the camera again.
    pub fn open_room_at(&mut self, point: Option<WorldPos>) {
        self.scenery.holds_cutaway = point.is_some();
        match point {
            Some(_) => self.cut_away_at(point),
            None => self.follow_into_rooms(),
        }
    }

    /// Cuts away the room that the camera's target has gone into, or closes the one that it has left.
    #[inline(never)]
    pub(super) fn follow_into_rooms(&mut self) {
        if !self.scenery.holds_cutaway {
            self.cut_away_at((!self.camera.is_adrift).then_some(self.camera.target().0));
        }
    }

    #[inline(always)]
    fn cut_away_at(&mut self, point: Option<WorldPos>) {
        let found = point
            .and_then(|point| self.map().cutaways().iter().find(|it| holds(it, point)))
            .map(|it| usize::from(it.first));
        if found != self.scenery.cutaway() {
            self.scenery.set_cutaway(found);
            self.compositor.background.forget();
            self.show_view();
            self.hide_upstairs();
        }
    }

    /// Hides whoever is on a storey that is cut away, and shows again whoever no longer is.
    #[inline(never)]
    pub(super) fn hide_upstairs(&mut self) {
        let all = self.map().cutaways();
        let rooms = self
            .scenery
            .cutaway()
            .and_then(|first| all.get(first..))
            .unwrap_or(&[]);
        let rooms = &rooms[..rooms
            .iter()
            .take_while(|it| it.first == rooms[0].first)
            .count()];
        let followed = self
            .camera
            .target()
            .1
            .and_then(|actor| self.actors.number_of(actor));
        let lowest = rooms
            .iter()
            .map(|room| i32::from(room.max[2]))
            .min()
            .unwrap_or(i32::MAX);
        let live = self.actors.live;
        live.for_each(|number| {
            let number = usize::from(number);
            let at = self.actors.sprites[number].position;
            let is_above =
                |room: &Cutaway| round(at.z) >= i32::from(room.max[2]) && is_over(room, at, 2);
            let hidden = round(at.z) >= lowest
                && rooms.iter().any(is_above)
                && Some(number) != followed
                && self.actors.is_free_standing(number);
            if hidden != self.actors.states[number].is(traits::UPSTAIRS) {
                self.actors.hide(number, traits::UPSTAIRS, hidden);
            }
        });
    }
}
