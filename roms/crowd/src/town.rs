//! A town full of people who pace its streets by found paths, under a drifting camera.

use crate::PEOPLE;
use alloc::{boxed::Box, vec::Vec};
use dimetric::motion::Walker;
use dimetric::path::{PathFinder, Route};
use dimetric::space::{Cell, Facing, Fx, WorldPos};
use dimetric::terrain::Level;
use dimetric::{ActorId, Error, Event, Stage};

const TEAMS: [&str; 4] = ["default", "red", "green", "gold"];
/// How far from the middle of the town people walk, in world units: about half the screen's width.
const REACH: i32 = 84;

pub struct Town {
    /// Each walker's way back, and the way that it is on.
    walkers: Vec<(ActorId, [Route; 2])>,
    middle: WorldPos,
    ticks: i32,
}

impl Town {
    pub fn start(stage: &mut Stage, count: usize) -> Result<Self, Error> {
        let middle = stage.map().marker("start")?.position;
        let (width, height) = stage.map().size();
        let cells =
            (0..height as i16).flat_map(|y| (0..width as i16).map(move |x| Cell::new(x, y)));
        let spots: Vec<WorldPos> = cells
            .filter_map(|cell| street(stage, cell, middle))
            .collect();

        let mut finder = Box::new(const { PathFinder::new() });
        let mut walkers = Vec::with_capacity(count);
        for attempt in 0..count * 8 {
            // Two strides through the list of spots, which spread the walks over the town.
            let (home, away) = (
                spots[attempt * 37 % spots.len()],
                spots[(attempt * 41 + attempt / 7 + 17) % spots.len()],
            );
            let (apart, index) = (away - home, walkers.len());
            if index == count
                || !(32..=96).contains(&(apart.x.abs() + apart.y.abs()).to_num::<i32>())
            {
                continue;
            }
            let mut find = |from, to| {
                finder
                    .find(stage.terrain(), Walker::DEFAULT, from, to)
                    .ok()
                    .filter(|route| route.cost() < 36)
            };
            let Some(routes) = find(home, away).and_then(|out| Some([find(away, home)?, out]))
            else {
                continue;
            };
            let id = stage.spawn(&PEOPLE[index % 3], home)?;
            stage
                .actor(id)?
                .set_palette(TEAMS[index % 4])?
                .set_speed(Fx::from_bits(112 + (index as i32 * 29) % 64))
                .follow(routes[1]);
            walkers.push((id, routes));
            // Start them out of step.
            if index % 12 == 11 {
                stage.tick();
            }
        }
        Ok(Self {
            walkers,
            middle,
            ticks: 0,
        })
    }

    pub fn advance(&mut self, stage: &mut Stage) -> Result<(), Error> {
        while let Some(event) = stage.next_event() {
            if let Event::Arrived(arrived) = event
                && let Some((_, routes)) = self.walkers.iter_mut().find(|(id, _)| *id == arrived)
            {
                routes.swap(0, 1);
                stage.actor(arrived)?.follow(routes[1]);
            }
        }
        // To and fro, a pixel in every frame, and more slowly up and down.
        self.ticks += 1;
        let swing = |period: i32| {
            Fx::from_bits(((self.ticks % period) - period / 2).abs() * 181 - period * 45)
        };
        let (across, down) = (
            Facing::NorthEast.vector(swing(64)),
            Facing::SouthEast.vector(swing(40)),
        );
        stage.look_at(self.middle + across + down);
        stage.snap_camera();
        Ok(())
    }
}

/// The middle of a cell, if it is open ground within reach of the town's middle.
fn street(stage: &Stage, cell: Cell, middle: WorldPos) -> Option<WorldPos> {
    let (terrain, centre) = (stage.terrain(), cell.centre(0));
    let (info, from_middle) = (terrain.cell(cell), centre - middle);
    let near = from_middle.x * from_middle.x + from_middle.y * from_middle.y <= REACH * REACH;
    let z = terrain
        .floor_at(centre, Level::Ground)
        .filter(|_| near && !info.water)?;
    (!info.ground?.blocked).then_some(WorldPos { z, ..centre })
}
