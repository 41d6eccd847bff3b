//! The map on a stage: its terrain, its switches and animated tiles, and the fade between maps.

use crate::frame::BRIGHT;
use crate::kernel::Held;
use crate::map::format::{MAX_SWITCHES, Switch, SwitchState};
use crate::map::{MapError, MapState, ShownMap};
use crate::space::{Cell, WorldPos};
use crate::tactics::{Board, Obstacles};
use crate::terrain::{Level, Terrain, lz77};
use crate::{Error, Map};

/// How much of [`BRIGHT`] a fade takes or gives back in a tick.
const FADE_STEP: u8 = 2;
/// No view has this number, so the next is loaded whichever it is.
const NO_VIEW: u8 = u8::MAX;

pub(super) struct Scenery {
    brightness: u8,
    /// Ticks until the animated tiles' next phase.
    phase_ticks: u8,
    /// The map's views in a quarter turn.
    steps: u8,
    /// The cutaway that the map is seen from, if any.
    cutaway: Option<u16>,
    has_rooms: bool,
    /// The game, and not the camera, has chosen the cutaway.
    pub holds_cutaway: bool,
    /// The map to change to once the screen is black.
    next_map: Option<Map<'static>>,
    pub terrain: Terrain<'static>,
    shown: ShownMap,
}

impl Scenery {
    /// Opens a map at view 0. `buffer` is for its terrain.
    pub fn new(map: &Map<'static>, buffer: Held<'static, [u16]>) -> Result<Self, Error> {
        let terrain = Terrain::in_memory(map.terrain()?, buffer)?;
        let mut scenery = Self {
            brightness: BRIGHT,
            phase_ticks: map.header().phase_ticks,
            steps: map.header().turn_steps,
            next_map: None,
            cutaway: None,
            holds_cutaway: false,
            has_rooms: !map.cutaways().is_empty(),
            terrain,
            shown: ShownMap {
                map: *map,
                view: map.view(0).ok_or(MapError::NotAMap)?,
                view_number: 0,
                state: map.first_state(),
            },
        };
        scenery.start_switches();
        Ok(scenery)
    }

    #[inline(always)]
    pub fn shown(&self) -> &ShownMap {
        &self.shown
    }

    pub fn steps(&self) -> u8 {
        self.steps
    }

    #[inline(always)]
    pub fn brightness(&self) -> u8 {
        self.brightness
    }

    /// The ground in the middle of the map.
    pub fn middle(&self) -> WorldPos {
        let (width, height) = self.shown.map.size();
        let mut middle = WorldPos::new(i32::from(width) * 8, i32::from(height) * 8, 0);
        middle.z = self
            .terrain
            .floor_at(middle, Level::Ground)
            .unwrap_or_default();
        middle
    }

    pub fn board(&self) -> Board<'_> {
        let mut obstacles = Obstacles::of(&self.shown.map);
        obstacles.switches = Some(&self.shown.state.switches);
        Board::new(&self.terrain, obstacles)
    }

    /// Returns whether that is another view than the one that was shown.
    pub fn show_view(&mut self, number: u8) -> bool {
        let is_new = number != self.shown.view_number;
        let Some(view) = is_new
            .then(|| {
                self.shown
                    .map
                    .cut_away_view(number.into(), self.cutaway.map(usize::from))
            })
            .flatten()
        else {
            return false;
        };
        (self.shown.view, self.shown.view_number) = (view, number);
        true
    }

    #[inline(always)]
    pub fn has_rooms(&self) -> bool {
        self.has_rooms
    }

    pub fn cutaway(&self) -> Option<usize> {
        self.cutaway.map(usize::from)
    }

    /// Looks from inside a cutaway, or from outside. [`Self::show_view`] must follow.
    pub fn set_cutaway(&mut self, cutaway: Option<usize>) {
        self.cutaway = cutaway.map(|index| index as u16);
        self.shown.view_number = NO_VIEW;
    }

    /// Changes to another bake of the same scene. [`Self::show_view`] must follow.
    pub fn set_picture(&mut self, map: &Map<'static>) -> Result<(), Error> {
        map.check()?;
        if map.size() != self.shown.map.size() {
            return Err(Error::Invalid(
                "another picture must be of a map of the same size",
            ));
        }
        let switches = self.shown.state.switches;
        self.show_map(*map);
        let keep = |all: MapState, switch| all.with(switch, switches.get(switch));
        self.shown.state = (0..MAX_SWITCHES).fold(self.shown.state, keep);
        Ok(())
    }

    /// The numbers of a switch and of one of its states.
    pub fn find_state(&self, switch: &str, state: &str) -> Result<(usize, u8), Error> {
        let (index, states) = self.find_switch(switch)?;
        let blob = self.shown.map.as_bytes();
        let wanted = states.iter().position(|found| found.name.is(state, blob));
        Ok((
            index,
            wanted.ok_or_else(|| Error::not_found("state", state))? as u8,
        ))
    }

    pub fn set_switch(&mut self, index: usize, state: u8) {
        let before = self.blocked_by(index);
        self.shown.state = self.shown.state.with(index, state);
        self.terrain
            .switches
            .set(index, self.shown.state.switches.get(index));
        let after = self.blocked_by(index);
        // Only the cells that change hands are touched, and two switches may share one.
        for cell in before.iter().filter(|cell| !after.contains(cell)) {
            let is_held =
                (0..self.switches().len()).any(|other| self.blocked_by(other).contains(cell));
            self.terrain.block_by_switch(cell_at(cell), is_held);
        }
        for cell in after.iter().filter(|cell| !before.contains(cell)) {
            self.terrain.block_by_switch(cell_at(cell), true);
        }
    }

    pub fn switch(&self, switch: &str) -> Result<&'static str, Error> {
        let (index, states) = self.find_switch(switch)?;
        let state = states.get(usize::from(self.shown.state.switches.get(index)));
        Ok(state
            .and_then(|state| state.name.text(self.shown.map.as_bytes()))
            .unwrap_or(""))
    }

    fn switches(&self) -> &'static [Switch] {
        self.shown.map.array(self.shown.map.header().switches)
    }

    fn find_switch(&self, name: &str) -> Result<(usize, &'static [SwitchState]), Error> {
        let (map, switches) = (self.shown.map, self.switches());
        let index = switches
            .iter()
            .position(|switch| switch.name.is(name, map.as_bytes()));
        let index = index.ok_or_else(|| Error::not_found("switch", name))?;
        Ok((index, map.array(switches[index].states)))
    }

    /// The cells whose ground a switch blocks in its present state.
    fn blocked_by(&self, switch: usize) -> &'static [[u16; 2]] {
        let map = self.shown.map;
        let states = self
            .switches()
            .get(switch)
            .map_or(&[][..], |it| map.array::<SwitchState>(it.states));
        let state = states.get(usize::from(self.shown.state.switches.get(switch)));
        state.map_or(&[], |state| map.array(state.blocks))
    }

    /// Blocks the cells of a new map that its switches do at first.
    fn start_switches(&mut self) {
        let map = self.shown.map;
        let states = self
            .switches()
            .iter()
            .flat_map(|switch| map.array::<SwitchState>(switch.states));
        for cell in states.flat_map(|state| map.array(state.blocks)) {
            self.terrain.give_to_switch(cell_at(cell));
        }
        for switch in 0..self.switches().len() {
            for cell in self.blocked_by(switch) {
                self.terrain.block_by_switch(cell_at(cell), true);
            }
        }
    }

    /// Checks a map, with `window` as scratch memory, and starts fading out to it.
    pub fn begin_change(
        &mut self,
        map: &Map<'static>,
        window: &mut lz77::Window,
    ) -> Result<(), Error> {
        self.terrain.can_load(&map.terrain()?, window)?;
        self.next_map = Some(*map);
        Ok(())
    }

    #[inline(always)]
    pub fn is_fading(&self) -> bool {
        self.brightness < BRIGHT || self.next_map.is_some()
    }

    /// Fades by a tick: out if `darken` or a map is waiting, and otherwise in. Once the screen is
    /// black it changes map and returns true, and [`Self::show_view`] must follow.
    ///
    /// A fade that `is_unseen`, behind the game's own, takes no longer than it must.
    pub fn fade(&mut self, darken: bool, is_unseen: bool) -> bool {
        let step = if is_unseen { BRIGHT } else { FADE_STEP };
        let was_black = self.brightness == 0;
        self.brightness = match darken || self.next_map.is_some() {
            true => self.brightness.saturating_sub(step),
            false => (self.brightness + step).min(BRIGHT),
        };
        let Some(map) = self.next_map.take_if(|_| was_black) else {
            return false;
        };
        // `begin_change` has found that this works.
        if map
            .terrain()
            .is_ok_and(|source| self.terrain.unpack(source).is_ok())
        {
            self.show_map(map);
            self.start_switches();
        }
        if is_unseen {
            self.brightness = BRIGHT;
        }
        true
    }

    fn show_map(&mut self, map: Map<'static>) {
        (self.shown.map, self.shown.state) = (map, map.first_state());
        (self.steps, self.phase_ticks) = (map.header().turn_steps, map.header().phase_ticks);
        (self.has_rooms, self.holds_cutaway) = (!map.cutaways().is_empty(), false);
        self.set_cutaway(None);
    }

    /// Runs the clock of the animated tiles for a tick.
    #[inline(always)]
    pub fn animate(&mut self) {
        let state = &mut self.shown.state;
        if state.phases > 1 {
            self.phase_ticks -= 1;
            if self.phase_ticks == 0 {
                self.phase_ticks = self.shown.map.header().phase_ticks;
                state.phase = if state.phase + 1 < state.phases {
                    state.phase + 1
                } else {
                    0
                };
            }
        }
    }
}

fn cell_at(&[x, y]: &[u16; 2]) -> Cell {
    Cell::new(x as i16, y as i16)
}
