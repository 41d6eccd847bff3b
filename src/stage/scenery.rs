//! The map on a stage: entering it, its animated tiles, and its switches.

use super::Stage;
use crate::map::format::{MAX_SWITCHES, Switch, SwitchState};
use crate::space::Cell;
use crate::terrain::Level;
use crate::{Error, Map};

impl Stage {
    /// The map on screen.
    pub fn map(&self) -> Map<'static> {
        self.shot.map
    }

    /// Shows another bake of the same scene at once, such as its white model or a night version.
    /// The terrain, the actors and the switches stay as they are.
    pub fn set_picture(&mut self, map: &Map<'static>) -> Result<(), Error> {
        map.check()?;
        if map.size() != self.shot.map.size() {
            return Err(Error::Invalid(
                "another picture must be of a map of the same size",
            ));
        }
        let states = self.shot.scenery.states;
        self.show_map(*map);
        self.shot.scenery = states
            .into_iter()
            .enumerate()
            .fold(map.scenery(), |scenery, (index, state)| {
                scenery.with(index, state)
            });
        Ok(())
    }

    /// Puts switchable scenery, such as a door, in one of its baked states. That changes its
    /// picture, what it hides and the cells that it blocks.
    pub fn set_switch(&mut self, switch: &str, state: &str) -> Result<(), Error> {
        let (index, states) = self.find_switch(switch)?;
        let blob = self.shot.map.as_bytes();
        let wanted = states
            .iter()
            .position(|found| found.name.text(blob) == Some(state));
        let wanted = wanted.ok_or_else(|| Error::not_found("state", state))?;
        self.block_switched_cells(false);
        self.shot.scenery = self.shot.scenery.with(index, wanted as u8);
        self.block_switched_cells(true);
        self.frame.scenery_changed();
        Ok(())
    }

    /// The name of the state that a switch is in.
    pub fn switch(&self, switch: &str) -> Result<&'static str, Error> {
        let (index, states) = self.find_switch(switch)?;
        let state = states.get(usize::from(self.shot.scenery.states[index]));
        Ok(state
            .and_then(|state| state.name.text(self.shot.map.as_bytes()))
            .unwrap_or(""))
    }

    fn find_switch(&self, name: &str) -> Result<(usize, &'static [SwitchState]), Error> {
        let map = self.shot.map;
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
    pub(super) fn block_switched_cells(&mut self, blocked: bool) {
        let map = self.shot.map;
        for (switch, state) in map
            .array::<Switch>(map.header().switches)
            .iter()
            .zip(self.shot.scenery.states)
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

    /// Changes to a map that [`Stage::change_map`] has checked.
    pub(super) fn enter(&mut self, map: Map<'static>) {
        if map
            .terrain()
            .is_ok_and(|source| self.terrain.unpack(source).is_ok())
        {
            let moving = self.moving;
            moving.for_each(|number| self.halt(number.into()));
            self.clear_highlights();
            self.show_map(map);
            self.block_switched_cells(true);
        }
    }

    fn show_map(&mut self, map: Map<'static>) {
        (self.shot.map, self.shot.scenery, self.steps) =
            (map, map.scenery(), map.header().turn_steps);
        self.phase_ticks = map.header().phase_ticks;
        self.show_new_map();
        self.frame.map_changed();
    }

    pub(super) fn tick_scenery(&mut self) {
        let scenery = &mut self.shot.scenery;
        if scenery.counts[MAX_SWITCHES] > 1 {
            self.phase_ticks -= 1;
            if self.phase_ticks == 0 {
                self.phase_ticks = self.shot.map.header().phase_ticks;
                let next = scenery.states[MAX_SWITCHES] + 1;
                scenery.states[MAX_SWITCHES] = if next < scenery.counts[MAX_SWITCHES] {
                    next
                } else {
                    0
                };
            }
        }
    }
}
