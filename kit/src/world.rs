//! Maps joined by doors, actors from markers, and loading and saving.

use crate::progress::Unusable;
use crate::{Console, Found, Key, Progress, Prompt, Result, Speaker};
use dimetric::map::Marker;
use dimetric::space::Facing;
use dimetric::{ActorId, Error, Event};

/// Ticks of the fade into a map.
const FADE: u8 = 12;

/// A marker of some map.
///
/// A region is a door if it has the property `door = "MAP/MARKER"`. The build checks each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Door<'a> {
    /// The map's name.
    pub map: &'a str,
    /// The marker's.
    pub marker: &'a str,
}

impl<'a> Door<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (map, marker) = text.split_once('/')?;
        Some(Self {
            map: map.trim(),
            marker: marker.trim(),
        })
    }
}

impl Console {
    /// Where the door that an actor is in leads. Ask when it has [entered](Event::Entered) a region.
    pub fn door_at(&self, actor: ActorId) -> Option<Door<'static>> {
        let position = self.stage.position(actor)?;
        let regions = self.stage.map().regions();
        regions
            .filter(|region| region.holds(position, self.stage.terrain()))
            .find_map(|region| Door::parse(region.properties.text("door").ok()?))
    }

    /// The last door that was gone through, to go on from after loading. It is `None` in a new game, or
    /// if the game no longer has that marker.
    pub fn last_door(&self) -> Option<Door<'static>> {
        let place = self.progress.place()?;
        let map = self.maps.iter().find(|map| map.name() == place.map)?;
        Some(Door {
            map: map.name(),
            marker: map.marker(place.marker).ok()?.name,
        })
    }

    /// Fades out and changes map. It returns the door's marker while the screen is black: the stage is
    /// empty, and its switches are as they were left. The next frames fade in.
    #[inline(never)]
    pub fn enter(&mut self, door: Door<'_>) -> Result<Marker<'static>> {
        let map = self.maps.iter().find(|map| map.name() == door.map);
        let map = **map.ok_or(Error::Invalid("no map has that name"))?;
        let marker = map.marker(door.marker)?;
        self.hide_backdrop()?;
        if !self.is_stage_shown {
            self.stage.fade_to(dimetric::Colour::BLACK, 0);
        }
        self.stage.change_map(&map)?;
        self.events.clear();
        self.wait_for(|console| console.events.contains(&Event::MapChanged))?;
        self.stage.fade_in(FADE);
        self.stage.despawn_all();
        self.spawned.clear();
        self.events.clear();
        for (switch, state) in self.progress.switches_of(&map) {
            // A later version of the game may have done away with a switch that a save names.
            _ = self.stage.set_switch(switch, state);
        }
        self.progress.set_place(door);
        Ok(marker)
    }

    /// Offers each of the map's markers to `spawn`, and remembers which actor came of which. A marker's
    /// property `facing` turns its actor `north`, `east`, `south` or `west`.
    pub fn spawn_markers(
        &mut self,
        mut spawn: impl FnMut(&mut Self, Marker<'static>) -> Result<Option<ActorId>>,
    ) -> Result {
        for marker in self.stage.map().markers() {
            if let Some(actor) = spawn(self, marker)? {
                self.place(actor, marker)?;
                self.spawned.push((actor, marker));
            }
        }
        Ok(())
    }

    /// Puts an actor on a marker, and has it face as that says.
    pub fn place(&mut self, actor: ActorId, marker: Marker<'_>) -> Result {
        let ways = [
            ("north", Facing::North),
            ("east", Facing::East),
            ("south", Facing::South),
            ("west", Facing::West),
        ];
        let mut actor = self.stage.actor(actor)?;
        actor.set_position(marker.position);
        if let Ok(name) = marker.properties.text("facing") {
            let way = ways.into_iter().find(|it| it.0.eq_ignore_ascii_case(name));
            actor.set_facing(
                way.ok_or(Error::Invalid("`facing` is north, east, south or west"))?
                    .1,
            );
        }
        Ok(())
    }

    /// The marker that an actor was spawned from.
    pub fn marker_of(&self, actor: ActorId) -> Option<Marker<'static>> {
        self.spawned.iter().find(|it| it.0 == actor).map(|it| it.1)
    }

    /// The key of a marker of the map on the stage, for a flag that says that it has been dealt with.
    pub fn key_of(&self, marker: &Marker<'_>) -> Key {
        Key::of(&self.stage.map(), marker)
    }

    /// Sets a switch of the map on the stage, now and for later visits.
    pub fn set_switch(&mut self, switch: &str, state: &str) -> Result {
        self.stage.set_switch(switch, state)?;
        self.progress.set_switch(&self.stage.map(), switch, state);
        Ok(())
    }

    /// Reads the saved game, if there is one that a game of this `version` can use. It tells the player
    /// of anything that is wrong, and asks before a save of a newer version may be written over.
    #[inline(never)]
    pub fn load(&mut self, version: u16) -> Result<Option<Progress>> {
        const DAMAGED: &str = "*The saved game is damaged* and cannot be read.";
        let found = self.machine.saves.read();
        let bytes = match &found {
            Found::Save(bytes) | Found::OlderSave(bytes) => bytes,
            Found::Blank => return Ok(None),
            Found::Damaged => return self.tell(DAMAGED).map(|()| None),
            Found::NoMemory => {
                self.spares_save = true;
                return self
                    .tell(
                        "*The save memory does not work.* You can play, but nothing will be kept.",
                    )
                    .map(|()| None);
            }
        };
        match Progress::decode(bytes, version) {
            Ok(progress) => {
                if matches!(found, Found::OlderSave(_)) {
                    self.tell("*The last save is damaged.* The one before it has been loaded.")?;
                }
                return Ok(Some(progress));
            }
            Err(Unusable::Damaged) => self.tell(DAMAGED)?,
            Err(Unusable::Newer) => {
                let question = "The saved game is from a *newer version* of this game.";
                self.spares_save = self.ask(
                    Speaker::NOBODY,
                    question,
                    &["Keep it, and play without saving", "Write over it"],
                )? == 0;
            }
        }
        Ok(None)
    }

    /// Saves [`Self::progress`]. That takes more than a frame, so do it while the screen is black, just
    /// after [`Self::enter`]. If it fails, the player is told, once.
    #[inline(never)]
    pub fn save(&mut self) -> Result {
        if !self.spares_save
            && !self
                .progress
                .encode()
                .is_some_and(|bytes| self.machine.saves.write(&bytes))
        {
            self.spares_save = true;
            self.frame_for(Prompt::Wait)?;
            self.tell("*Saving failed.* The cartridge's memory may be faulty.")?;
        }
        Ok(())
    }
}
