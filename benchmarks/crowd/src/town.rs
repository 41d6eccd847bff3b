//! A town full of people who pace its streets by found paths, under a drifting camera.

use crate::assets::PEOPLE;
use alloc::{boxed::Box, vec::Vec};
use dimetric::motion::Walker;
use dimetric::path::{PathFinder, Route};
use dimetric::space::{Cell, Facing, Fx, WorldPos};
use dimetric::terrain::Level;
use dimetric::{ActorId, Error, Stage};

const TEAMS: [&str; 4] = ["default", "red", "green", "gold"];
/// How far from the middle of the town people walk, in world units: about half the screen's width.
const REACH: i32 = 90;

const SPEED: Fx = Fx::lit("0.375");
/// At that speed, the frames in which a walker reaches a new pixel repeat after this many. Each
/// walker sets off in its own frame of these, so that every frame has about as many cuts.
const RHYTHM: usize = 16;

pub struct Town {
    /// Each walker's ways back and out, and which it is on.
    walkers: Vec<(ActorId, [Route; 2], usize)>,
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
        let (mut walkers, mut attempts) = (Vec::with_capacity(count), 0..count * 32);
        for index in 0..count {
            let walk = attempts.find_map(|attempt| {
                // A stride through the spots spreads the walks over the town.
                let (home, cells) = (
                    spots[attempt * 43 % spots.len()],
                    2 + attempt as i32 / 4 % 2,
                );
                let away = home + Facing::ALL[attempt % 4 * 2].vector(Fx::from_num(16 * cells));
                let mut straight = |from, to| {
                    let route = finder
                        .find(stage.terrain(), Walker::DEFAULT, from, to)
                        .ok()?;
                    (i32::from(route.cost()) == 4 * cells).then_some(route)
                };
                spots
                    .contains(&away)
                    .then(|| Some((home, [straight(away, home)?, straight(home, away)?])))?
            });
            let (home, routes) = walk.ok_or(Error::Invalid("the town has too few streets"))?;
            let id = stage.spawn(&PEOPLE[index % 3], home)?;
            stage
                .actor(id)?
                .set_palette(TEAMS[index / 3 % 4])?
                .set_speed(SPEED);
            walkers.push((id, routes, 0));
        }
        Ok(Self {
            walkers,
            middle,
            ticks: 0,
        })
    }

    pub fn advance(&mut self, stage: &mut Stage) -> Result<(), Error> {
        // At first they set off one by one, so that they do not all turn back together.
        let started = self.walkers.iter_mut().take(self.ticks as usize + 1);
        for (id, routes, way) in started.skip(self.ticks as usize % RHYTHM).step_by(RHYTHM) {
            let mut walker = stage.actor(*id)?;
            if !walker.is_moving() {
                *way ^= 1;
                walker.follow(routes[*way & 1]);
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
