//! What works by itself: ferries, plates that feel a crate, and seals that wait for a fight to end.

use crate::sheets::{CRATE, RAFT};
use crate::visit::Visit;
use crate::{effects, tag};
use alloc::vec::Vec;
use dimetric::map::{Marker, Properties};
use dimetric::space::{Cell, WorldPos, WorldVec};
use dimetric::{ActorId, Push};
use dimetric_kit::{Console, Ease, Result, Tween};

const MOORED_TICKS: u16 = 90;
const TICKS_A_CELL: u16 = 30;

struct Ferry {
    id: ActorId,
    /// Where it is going, and where it has come from.
    ends: [WorldPos; 2],
    crossing: Tween<WorldPos>,
    moored: u16,
}

#[derive(Default)]
pub struct Machines {
    ferries: Vec<Ferry>,
    crates: Vec<ActorId>,
    /// Those whose switch is still shut.
    plates: Vec<(Cell, &'static str)>,
    seal: Option<Properties<'static>>,
}

impl Machines {
    pub fn spawn(
        &mut self,
        console: &mut Console,
        marker: Marker<'static>,
    ) -> Result<Option<ActorId>> {
        let (stage, at) = (&mut console.stage, marker.position);
        let (id, tag) = match marker.name {
            "crate" => {
                let id = stage.spawn_box(&CRATE, at, Push::ByCell)?;
                self.crates.push(id);
                (id, tag::CRATE)
            }
            "ferry" => {
                let [x, y] =
                    ["x", "y"].map(|axis| marker.properties.integer(axis).unwrap_or(0) * 16);
                let (id, crossing) = (
                    stage.spawn_box(&RAFT, at, Push::Never)?,
                    Tween::new(at, at, 1, Ease::Linear),
                );
                self.ferries.push(Ferry {
                    id,
                    ends: [at, at + WorldVec::new(x, y, 0)],
                    crossing,
                    moored: 0,
                });
                (id, tag::FERRY)
            }
            _ => {
                self.seal = Some(marker.properties);
                return Ok(None);
            }
        };
        stage.actor(id)?.set_tag(tag);
        Ok(Some(id))
    }
}

impl Visit<'_> {
    pub fn find_plates(&mut self) -> Result {
        for plate in self
            .console
            .stage
            .map()
            .regions()
            .filter(|it| it.name == "plate")
        {
            if !self.is_open(plate.properties) {
                self.machines
                    .plates
                    .push((plate.first, plate.properties.text("switch")?));
            }
        }
        Ok(())
    }

    /// Whether the switch that a marker or a region works has been opened.
    pub fn is_open(&self, properties: Properties<'_>) -> bool {
        crate::things::is_open(self.console, properties)
    }

    pub fn open(&mut self, switch: &str) -> Result {
        if self.console.stage.switch(switch)? != "open" {
            self.console.set_switch(switch, "open")?;
            self.console.play(&effects::GATE);
            self.console.stage.shake_camera(2, 24);
        }
        Ok(())
    }

    pub fn work_machines(&mut self) -> Result {
        for ferry in &mut self.machines.ferries {
            if let Some(at) = ferry.crossing.next() {
                self.console.stage.actor(ferry.id)?.set_position(at);
            } else if ferry.moored < MOORED_TICKS {
                ferry.moored += 1;
            } else {
                let [from, to] = ferry.ends;
                let ticks = from.distance(to).to_num::<u16>() / 16 * TICKS_A_CELL;
                (ferry.ends, ferry.crossing, ferry.moored) =
                    ([to, from], Tween::new(from, to, ticks, Ease::InOut), 0);
            }
        }
        if let Some(seal) = self.machines.seal.take_if(|_| self.foes.is_empty()) {
            self.open(seal.text("switch")?)?;
        }
        // One plate is looked at in each tick.
        let (Machines { crates, plates, .. }, stage) = (&mut self.machines, &self.console.stage);
        let Some(&(_, switch)) = plates.get(self.ticks as usize % 8) else {
            return Ok(());
        };
        let has_a_crate = |cell: Cell| {
            crates
                .iter()
                .filter_map(|&id| stage.position(id))
                .any(|at| at.is_within(cell.centre(0), 2))
        };
        if plates
            .iter()
            .all(|&(cell, own)| own != switch || has_a_crate(cell))
        {
            plates.retain(|plate| plate.1 != switch);
            self.open(switch)?;
        }
        Ok(())
    }
}
