//! The map on a stage: its terrain, its switches and animated tiles, and the fade between maps.

use crate::frame::BRIGHT;
use crate::kernel::Held;
use crate::map::format::{MAX_SWITCHES, Switch, SwitchState};
use crate::map::{MapError, ShownMap};
use crate::space::{Cell, WorldPos};
use crate::tactics::{Board, Obstacles};
use crate::terrain::{Level, Terrain, lz77};
use crate::{Error, Map};

/// How much of [`BRIGHT`] a fade takes or gives back in a tick.
const FADE_STEP: u8 = 2;

pub(super) struct Scenery {
    brightness: u8,
    /// Ticks until the animated tiles' next phase.
    phase_ticks: u8,
    /// The map's views in a quarter turn.
    steps: u8,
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
            terrain,
            shown: ShownMap {
                map: *map,
                view: map.view(0).ok_or(MapError::NotAMap)?,
                view_number: 0,
                state: map.first_state(),
            },
        };
        scenery.block_switched_cells(true);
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
        obstacles.states = &self.shown.state.states;
        Board::new(&self.terrain, obstacles)
    }

    /// Returns whether that is another view than the one that was shown.
    pub fn show_view(&mut self, number: u8) -> bool {
        let is_new = number != self.shown.view_number;
        let Some(view) = is_new.then(|| self.shown.map.view(number.into())).flatten() else {
            return false;
        };
        (self.shown.view, self.shown.view_number) = (view, number);
        true
    }

    /// Changes to another bake of the same scene. [`Self::show_view`] must follow.
    pub fn set_picture(&mut self, map: &Map<'static>) -> Result<(), Error> {
        map.check()?;
        if map.size() != self.shown.map.size() {
            return Err(Error::Invalid(
                "another picture must be of a map of the same size",
            ));
        }
        let states = self.shown.state.states;
        self.show_map(*map);
        self.shown.state = states
            .into_iter()
            .enumerate()
            .fold(map.first_state(), |all, (index, state)| {
                all.with(index, state)
            });
        Ok(())
    }

    pub fn set_switch(&mut self, switch: &str, state: &str) -> Result<(), Error> {
        let (index, states) = self.find_switch(switch)?;
        let blob = self.shown.map.as_bytes();
        let wanted = states
            .iter()
            .position(|found| found.name.text(blob) == Some(state));
        let wanted = wanted.ok_or_else(|| Error::not_found("state", state))?;
        self.block_switched_cells(false);
        self.shown.state = self.shown.state.with(index, wanted as u8);
        self.block_switched_cells(true);
        Ok(())
    }

    pub fn switch(&self, switch: &str) -> Result<&'static str, Error> {
        let (index, states) = self.find_switch(switch)?;
        let state = states.get(usize::from(self.shown.state.states[index]));
        Ok(state
            .and_then(|state| state.name.text(self.shown.map.as_bytes()))
            .unwrap_or(""))
    }

    fn find_switch(&self, name: &str) -> Result<(usize, &'static [SwitchState]), Error> {
        let map = self.shown.map;
        let mut switches = map
            .array::<Switch>(map.header().switches)
            .iter()
            .enumerate();
        let found = switches.find(|(_, switch)| switch.name.text(map.as_bytes()) == Some(name));
        found
            .map(|(index, switch)| (index, map.array(switch.states)))
            .ok_or_else(|| Error::not_found("switch", name))
    }

    /// Closes, or opens, the cells that the switches' present states block. Two may share one.
    fn block_switched_cells(&mut self, blocked: bool) {
        let map = self.shown.map;
        for (switch, state) in map
            .array::<Switch>(map.header().switches)
            .iter()
            .zip(self.shown.state.states)
        {
            let Some(state) = map
                .array::<SwitchState>(switch.states)
                .get(usize::from(state))
            else {
                continue;
            };
            for &[x, y] in map.array::<[u16; 2]>(state.blocks) {
                // A cell with no ground is closed already.
                let _ =
                    self.terrain
                        .set_blocked(Cell::new(x as i16, y as i16), Level::Ground, blocked);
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
    pub fn fade(&mut self, darken: bool) -> bool {
        let was_black = self.brightness == 0;
        self.brightness = match darken || self.next_map.is_some() {
            true => self.brightness.saturating_sub(FADE_STEP),
            false => (self.brightness + FADE_STEP).min(BRIGHT),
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
            self.block_switched_cells(true);
        }
        true
    }

    fn show_map(&mut self, map: Map<'static>) {
        (self.shown.map, self.shown.state) = (map, map.first_state());
        (self.steps, self.phase_ticks) = (map.header().turn_steps, map.header().phase_ticks);
        // No view has this number, so the next is loaded whichever it is.
        self.shown.view_number = u8::MAX;
    }

    /// Runs the clock of the animated tiles for a tick.
    #[inline(always)]
    pub fn animate(&mut self) {
        let state = &mut self.shown.state;
        if state.counts[MAX_SWITCHES] > 1 {
            self.phase_ticks -= 1;
            if self.phase_ticks == 0 {
                self.phase_ticks = self.shown.map.header().phase_ticks;
                let next = state.states[MAX_SWITCHES] + 1;
                state.states[MAX_SWITCHES] = if next < state.counts[MAX_SWITCHES] {
                    next
                } else {
                    0
                };
            }
        }
    }
}
