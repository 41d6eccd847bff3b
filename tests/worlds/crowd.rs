//! Steered, routed, jumping and riding actors on random worlds, while switches are flipped. After every
//! tick, nobody is in a wall, a floor, a box or another body, or hangs in the air.

use crate::model::{Floor, Model, SIDE, SWITCHES, WAYS, flip};
use crate::{CRATE, LIFT, World};
use dimetric::motion::{Fall, Walker};
use dimetric::path::PathFinder;
use dimetric::space::{Facing, Fx, WorldPos, WorldVec};
use dimetric::{ActorId, Event, Push};
use fastrand::Rng;
use std::collections::{BTreeMap, HashSet};

const RADIUS: f64 = 6.0;
const HEIGHT: f64 = 24.0;
/// Feet ease over a step, so they may be that far from their floor for a moment.
const EASE: f64 = 8.01;

fn floats(position: WorldPos) -> [f64; 3] {
    [position.x, position.y, position.z].map(Fx::to_num)
}

fn cell_at([x, y, _]: [f64; 3]) -> [i32; 2] {
    [x, y].map(|at| (at / 16.0).floor() as i32)
}

/// The height of a cell's floor at the point of it that is nearest to a foot.
fn height_near(floor: &Floor, cell: [i32; 2], foot: [f64; 3]) -> f64 {
    floor.height([0, 1].map(|axis| (foot[axis] / 16.0 - f64::from(cell[axis])).clamp(0.0, 1.0)))
}

fn cells_under([x, y, z]: [f64; 3]) -> HashSet<[i32; 2]> {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
    corners
        .map(|[dx, dy]| cell_at([x + dx * (RADIUS - 0.001), y + dy * (RADIUS - 0.001), z]))
        .into()
}

struct Person {
    id: ActorId,
    heading: Facing,
    last: [f64; 3],
    /// Where it has been, for the report of a fault.
    trail: Vec<[f64; 3]>,
    ticks_in_the_air: u32,
    was_adrift: bool,
    /// Those that the game or a switch has put it inside, until it has left them.
    put_in: HashSet<ActorId>,
}

struct Trial {
    seed: u64,
    random: Rng,
    model: Model,
    world: World,
    people: Vec<Person>,
    /// Each box, and its height.
    boxes: Vec<(ActorId, f64)>,
    tally: BTreeMap<&'static str, usize>,
}

impl Trial {
    /// The middle of a plain floor with room over it, and no box.
    fn open_spot(&mut self) -> WorldPos {
        loop {
            let cell = [(); 2].map(|()| self.random.i32(0..SIDE));
            let floors = self.model.floors(cell);
            // Mostly low down, where they meet.
            let index = self.random.usize(..4).saturating_sub(1);
            let is_plain = |it: &&&Floor| {
                !it.blocked
                    && !it.water
                    && it.up.is_none()
                    && it.when.is_none()
                    && it.z + 24 <= self.model.ceiling(cell, index)
            };
            if let Some(floor) = floors.get(index).filter(is_plain) {
                let spot = WorldPos::new(cell[0] * 16 + 8, cell[1] * 16 + 8, floor.z);
                if self.world.stage.actors_near(spot, 20).next().is_none() {
                    return spot;
                }
            }
        }
    }

    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut model = Model::seeded(&mut random);
        model.clear_row(0);
        let world = World::on(&model.bake());
        let mut trial = Self {
            seed,
            random,
            model,
            world,
            people: Vec::new(),
            boxes: Vec::new(),
            tally: BTreeMap::new(),
        };
        // A ferry runs along the first row, which is all hole and water.
        let ferry = trial
            .world
            .stage
            .spawn_box(&LIFT, WorldPos::new(8, 8, -2), Push::Never);
        trial.boxes.push((ferry.unwrap(), 8.0));
        for push in [Push::ByCell, Push::Freely, Push::Never] {
            let spot = trial.open_spot();
            trial.boxes.push((
                trial.world.stage.spawn_box(&CRATE, spot, push).unwrap(),
                16.0,
            ));
        }
        for index in 0..14 {
            let spot = if index == 0 {
                WorldPos::new(8, 8, 6)
            } else {
                trial.open_spot()
            };
            let (id, speed) = (trial.world.solid(spot), [0.75, 0.75, 1.5, 3.0][index % 4]);
            trial
                .world
                .actor(id)
                .set_speed(Fx::from_num(speed))
                .set_walker(Walker::DEFAULT.with_leaps(index % 3 == 1));
            trial.people.push(Person {
                id,
                heading: Facing::South,
                last: floats(spot),
                trail: Vec::new(),
                ticks_in_the_air: 0,
                was_adrift: false,
                put_in: HashSet::new(),
            });
        }
        trial
    }

    fn count(&mut self, what: &'static str) {
        *self.tally.entry(what).or_default() += 1;
    }

    fn play(&mut self, tick: i32, finder: &mut PathFinder) {
        let x = ((tick / 2) % (2 * 16 * (SIDE - 1)) - 16 * (SIDE - 1)).abs();
        *self.world.stage.position_mut(self.boxes[0].0).unwrap() =
            WorldPos::new(16 * SIDE - 8 - x, 8, -2);
        // A box that the game moves pushes nobody, so it runs through whoever has fallen in its way.
        for person in &mut self.people {
            person
                .put_in
                .extend((person.last[2] < 6.0).then_some(self.boxes[0].0));
        }
        for index in 0..self.people.len() {
            let (id, roll) = (self.people[index].id, self.random.u32(..400));
            let (position, is_moving) = (self.world.position(id), self.world.stage.is_moving(id));
            if index < 7 {
                if roll < 12 {
                    self.people[index].heading = Facing::ALL[self.random.usize(..8)];
                }
                let step = self.people[index]
                    .heading
                    .vector(Fx::from_num([0.75, 0.75, 1.5, 5.0][index % 4]));
                if index > 0 || tick > 200 {
                    self.world.actor(id).walk(step);
                }
            } else if !is_moving && index % 2 == 0 {
                let goal = self.open_spot();
                self.world.actor(id).walk_to(goal).unwrap();
            } else if !is_moving && roll < 80 {
                let goal = self.open_spot();
                if let Ok(route) =
                    finder.find(self.world.stage.terrain(), Walker::DEFAULT, position, goal)
                {
                    self.world.actor(id).follow(route);
                }
            }
            match roll {
                _ if index == 0 && tick <= 200 => {}
                396.. => _ = self.world.actor(id).jump(self.random.u8(4..48)),
                395 => _ = self.world.actor(id).release_jump(),
                394 => {
                    _ = self.world.actor(id).knock_back(
                        position + WorldVec::new(self.random.i32(-9..9), self.random.i32(-9..9), 0),
                        24,
                    )
                }
                _ => {}
            }
        }
        if tick % 97 == 96 {
            let before = Vec::from_iter(self.people.iter().map(|it| self.world.position(it.id)));
            flip(
                &mut self.model,
                &mut self.world.stage,
                self.random.usize(..SWITCHES),
            );
            for (index, before) in before.into_iter().enumerate() {
                if self.world.position(self.people[index].id) != before {
                    self.was_put(index);
                    self.count("lifted by a switch");
                }
            }
        }
        self.world.run(1);
    }

    fn was_put(&mut self, index: usize) {
        let position = self.world.position(self.people[index].id);
        self.people[index]
            .put_in
            .extend(self.world.stage.actors_near(position, 20).map(|it| it.id()));
        self.people[index].last = floats(position);
    }

    fn take_events(&mut self) {
        for event in std::mem::take(&mut self.world.events) {
            self.count(match event {
                Event::Arrived(_) => "arrived",
                Event::Touched(..) => "touched",
                Event::Landed(_) => "landed",
                Event::Fell(_, Fall::InWater) => "fell in",
                Event::Fell(..) => "fell out",
                _ => "other",
            });
            if let Event::Fell(id, _) = event {
                let spot = self.open_spot();
                self.world.actor(id).set_position(spot);
                if let Some(index) = self.people.iter().position(|it| it.id == id) {
                    self.was_put(index);
                }
            }
        }
    }

    /// Returns what is wrong with where a person is.
    fn check(&mut self, index: usize) -> Result<(), String> {
        let (person, stage) = (&self.people[index], &self.world.stage);
        let actor = stage.get(person.id).unwrap();
        let (foot @ [x, y, z], model) = (floats(actor.position()), &self.model);
        // It is out of the world, and about to be put back.
        let mut is_held = z == -64.0;
        for cell in cells_under(foot) {
            if !cell.iter().all(|at| (0..SIDE).contains(at)) {
                return Err("off the map".into());
            }
            let is_own = cell == cell_at(foot);
            for floor in model.floors(cell) {
                let top = height_near(floor, cell, foot);
                // A ramp beside the foot rises three quarters of a pixel for each unit.
                let ease = if is_own { EASE } else { EASE + 0.75 * RADIUS };
                is_held |= (z - top).abs() <= ease;
                // A switch moves only those in its own cells, so its floor may appear beside the foot.
                if (is_own || floor.when.is_none())
                    && z < top - ease
                    && z + HEIGHT > f64::from(floor.underside()) + ease
                {
                    return Err(format!("in {floor:?} of {cell:?}"));
                }
            }
        }
        let (from, to) = (cell_at(person.last), cell_at(foot));
        if let Some(way) = WAYS
            .iter()
            .position(|&way| way == [to[0] - from[0], to[1] - from[1]])
        {
            let under = |cell, foot: [f64; 3]| {
                model
                    .floors(cell)
                    .into_iter()
                    .rfind(|it| f64::from(it.underside()) < foot[2] + HEIGHT - EASE)
            };
            let is_fenced = |floor: Option<&Floor>, way| {
                floor.is_some_and(|it| {
                    it.fences.contains(&(way, None)) && z < f64::from(it.top() + 48)
                })
            };
            if is_fenced(under(from, person.last), way) || is_fenced(under(to, foot), (way + 2) % 4)
            {
                return Err("through a fence".into());
            } else if under(to, foot).is_some_and(|it| it.blocked)
                && under(from, person.last).is_some_and(|it| !it.blocked && !it.is_deck)
            {
                return Err("into a blocked cell".into());
            }
        }
        let people = self
            .people
            .iter()
            .map(|it| (it.id, HEIGHT, it.put_in.contains(&person.id)));
        let mut left = Vec::new();
        for (other, height, was_put) in
            people.chain(self.boxes.iter().map(|&(id, height)| (id, height, false)))
        {
            let [ox, oy, oz] = floats(self.world.position(other));
            let gap = match height == HEIGHT {
                true => (x - ox).hypot(y - oy) - 2.0 * RADIUS,
                false => (x - ox).abs().max((y - oy).abs()) - 8.0 - RADIUS,
            };
            let ease = if height == HEIGHT { 0.0 } else { EASE };
            let overlaps = other != person.id
                && gap < -0.01
                && z < oz + height - ease
                && oz < z + HEIGHT - ease;
            if overlaps && !was_put && !person.put_in.contains(&other) {
                return Err(format!(
                    "in {other:?}, which is {height} high, at {:?}",
                    [ox, oy, oz]
                ));
            }
            left.extend((!overlaps).then_some(other));
            // What it stands on may have moved a step from under it in this tick.
            is_held |= other != person.id && gap < 5.01 && (z - oz - height).abs() <= EASE;
        }
        let (is_airborne, level) = (actor.is_airborne(), actor.level().index());
        let person = &mut self.people[index];
        person.put_in.retain(|other| !left.contains(other));
        person.ticks_in_the_air = if is_held {
            0
        } else {
            person.ticks_in_the_air + 1
        };
        // It may take a tick to find that it has no floor. The longest jump and fall take under 100.
        let is_adrift = !is_held && !is_airborne;
        let was_adrift = std::mem::replace(&mut person.was_adrift, is_adrift);
        if person.ticks_in_the_air > 120 || is_adrift && (was_adrift || !stage.is_moving(person.id))
        {
            return Err("hanging in the air".into());
        }
        person.trail.extend((person.last != foot).then_some(foot));
        person.last = foot;
        let id = person.id;
        match self.world.actor(id).standing_on() {
            Some(under) if under == self.boxes[0].0 => self.count("ticks on the ferry"),
            Some(under) if self.people.iter().any(|it| it.id == under) => {
                self.count("ticks on a head")
            }
            _ if level >= 2 => self.count("ticks above level 1"),
            _ => {}
        }
        Ok(())
    }
}

/// Set `WORLDS` to try more than the usual number.
#[test]
fn nobody_ends_up_in_anything_or_hangs_in_the_air() {
    let worlds = std::env::var("WORLDS").map_or(30, |count| count.parse().unwrap());
    let (mut finder, mut tally, mut faults) =
        (Box::new(PathFinder::new()), BTreeMap::new(), Vec::new());
    // In these a body once sank into a deck beside stairs, and into two steps taken diagonally.
    for seed in (0..worlds).chain([102, 658]) {
        let mut trial = Trial::new(seed);
        'ticks: for tick in 0..1200 {
            trial.play(tick, &mut finder);
            for index in 0..trial.people.len() {
                if let Err(fault) = trial.check(index) {
                    let (Person { id, trail, .. }, seed) = (&trial.people[index], trial.seed);
                    let actor = trial.world.stage.get(*id).unwrap();
                    faults.push(format!("seed {seed}, tick {tick}: person {index} went by {:.1?} to {:?}, airborne {}: {fault}", &trail[trail.len().saturating_sub(24)..], floats(actor.position()), actor.is_airborne()));
                    break 'ticks;
                }
            }
            trial.take_events();
        }
        trial
            .tally
            .into_iter()
            .for_each(|(what, count)| *tally.entry(what).or_default() += count);
    }
    println!("{tally:?}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let least = [
        ("arrived", 100),
        ("touched", 500),
        ("landed", 2000),
        ("fell in", 20),
        ("fell out", 10),
        ("lifted by a switch", 1),
        ("ticks on the ferry", 3000),
        ("ticks on a head", 100),
        ("ticks above level 1", 10_000),
    ];
    for (what, least) in least {
        assert!(
            tally.get(what).is_some_and(|&count: &usize| count >= least),
            "{what}: {tally:?}"
        );
    }
}
