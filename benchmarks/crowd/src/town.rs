//! A town full of people who pace its streets by found paths, under a drifting camera.

use crate::assets::PEOPLE;
use alloc::{boxed::Box, vec::Vec};
use dimetric::motion::Walker;
use dimetric::path::{PathFinder, Route};
use dimetric::space::{Cell, Facing, Fx, WorldPos};
use dimetric::terrain::Level;
use dimetric::{ActorId, Error, Event, Stage};
use workload::Xorshift;

const TEAMS: [&str; 4] = ["default", "red", "green", "gold"];
/// How far from the middle of the town people walk, in world units: about half the screen's width.
const REACH: i32 = 90;

/// Each walker sets off at a random one of so many first ticks, which is as long as the longest way takes.
const STARTING_TICKS: i32 = 64;

struct Person {
    id: ActorId,
    /// The ways back and out, and which it is on.
    routes: [Route; 2],
    way: usize,
    sets_off: i32,
}

pub struct Town {
    /// An actor's tag is its place here.
    people: Vec<Person>,
    middle: WorldPos,
    ticks: i32,
    /// Where the camera is in each of its two swings.
    phases: [i32; 2],
}

impl Person {
    fn turn_back(&mut self, stage: &mut Stage) -> Result<(), Error> {
        self.way ^= 1;
        stage.actor(self.id)?.follow(self.routes[self.way & 1]);
        Ok(())
    }
}

impl Town {
    pub fn start(stage: &mut Stage, count: usize) -> Result<Self, Error> {
        // Those of the last crowd name actors that are gone.
        while stage.next_event().is_some() {}
        let middle = stage.map().marker("start")?.position;
        let (width, height) = stage.map().size();
        let cells =
            (0..height as i16).flat_map(|y| (0..width as i16).map(move |x| Cell::new(x, y)));
        let spots: Vec<WorldPos> = cells
            .filter_map(|cell| street(stage, cell, middle))
            .collect();

        let mut finder = Box::new(const { PathFinder::new() });
        let (mut people, mut random) = (Vec::with_capacity(count), Xorshift(0x1B87_3593));
        for index in 0..count {
            let walk = (0..1000).find_map(|_| {
                let home = spots[random.below(spots.len() as i32) as usize];
                let (way, cells) = (
                    Facing::ALL[2 * random.below(4) as usize],
                    2 + random.below(2),
                );
                let away = home + way.vector(Fx::from_num(16 * cells));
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
                .set_tag(index as u16);
            people.push(Person {
                id,
                routes,
                way: 0,
                sets_off: random.below(STARTING_TICKS),
            });
        }
        Ok(Self {
            people,
            middle,
            ticks: 0,
            phases: [0; 2],
        })
    }

    pub fn advance(&mut self, stage: &mut Stage) -> Result<(), Error> {
        if self.ticks < STARTING_TICKS {
            for person in self
                .people
                .iter_mut()
                .filter(|it| it.sets_off == self.ticks)
            {
                person.turn_back(stage)?;
            }
        }
        while let Some(event) = stage.next_event() {
            if let Event::Arrived(id) = event {
                let tag = stage.actor(id)?.read().tag();
                self.people[usize::from(tag)].turn_back(stage)?;
            }
        }
        // To and fro, a pixel in every frame, and more slowly up and down.
        self.ticks += 1;
        let [across, down] = [0, 1].map(|axis| {
            let (phase, period) = (&mut self.phases[axis], [64, 40][axis]);
            *phase = if *phase + 1 == period { 0 } else { *phase + 1 };
            let swing = Fx::from_bits((*phase - period / 2).abs() * 181 - period * 45);
            [Facing::NorthEast, Facing::SouthEast][axis].vector(swing)
        });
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
