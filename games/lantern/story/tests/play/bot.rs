//! A player who knows the order of the maps, and on each does whatever is nearest until nothing is left.
//! It has only the buttons.

use crate::moves::{How, Move, Moves, Node, centre, node_at};
use dimetric::space::{Facing, Fx, WorldPos};
use dimetric::{ActorRef, Stage};
use dimetric_kit::host::Sight;
use dimetric_kit::{Buttons, Key, Prompt};
use lantern_story::{KEYS, MAPS, tag};
use std::collections::{BTreeSet, VecDeque};

/// The ends of the branches, in an order that finishes the game.
pub const ITINERARY: [&str; 8] = [
    "square", "cellar", "orchard", "hollow", "deeps", "chapel", "tower", "summit",
];
/// The answers that it gives; to any other question, the first.
const ANSWERS: [&str; 1] = ["It is cold"];
/// It turns the camera this often, as anyone would.
const TURN_EVERY: u32 = 500;

#[derive(Clone, Copy, Debug)]
enum Doing {
    Nothing,
    /// To the middle of its own cell, and then the move.
    Starting(Node, Move),
    Moving(Move),
    Riding(Move, WorldPos),
    /// It faces a point, and presses A.
    Using(WorldPos),
    Pushing(Node),
}

pub struct Bot {
    /// Its place in the itinerary.
    pub leg: usize,
    map: &'static str,
    moves: Moves,
    switches: Vec<&'static str>,
    /// The signs, people and lamps that it has been to.
    met: BTreeSet<Key>,
    doing: Doing,
    since: u32,
    ticks: u32,
}

/// The arrows that come nearest to a way in the world.
fn arrows(stage: &Stage, way: Option<Facing>) -> Buttons {
    let (across, down) = (
        [Buttons::LEFT, Buttons::NONE, Buttons::RIGHT],
        [Buttons::UP, Buttons::NONE, Buttons::DOWN],
    );
    let mut all = (0..9).map(|it| (it % 3, it / 3));
    let found =
        all.find(|&(x, y)| Facing::on_screen(x as i32 - 1, y as i32 - 1, stage.dock()) == way);
    found.map_or(Buttons::NONE, |(x, y)| across[x] | down[y])
}

fn tagged(stage: &Stage, tag: u16) -> impl Iterator<Item = ActorRef<'_>> {
    stage.actors().filter(move |it| it.tag() == tag)
}

/// The next map on the way from one to another.
fn next_map(from: &'static str, to: &str) -> &'static str {
    let (mut waiting, mut seen) = (VecDeque::from([(from, None)]), BTreeSet::new());
    loop {
        let (name, first) = waiting.pop_front().expect("doors that join all maps");
        if name == to {
            return first.unwrap_or(from);
        }
        let doors = MAPS
            .iter()
            .filter(|it| it.name() == name)
            .flat_map(|it| it.regions());
        let targets = doors.filter_map(|it| it.properties.text("door").ok()?.split('/').next());
        waiting.extend(
            targets
                .filter(|it| seen.insert(*it))
                .map(|it| (it, first.or(Some(it)))),
        );
    }
}

impl Bot {
    pub fn new(leg: usize) -> Self {
        Self {
            leg,
            map: "",
            moves: Moves::default(),
            switches: Vec::new(),
            met: BTreeSet::new(),
            doing: Doing::Nothing,
            since: 0,
            ticks: 0,
        }
    }

    pub fn press(&mut self, sight: &mut Sight) -> Buttons {
        match sight.prompt {
            Prompt::Play => self.play(sight),
            Prompt::Menu(labels, at) if labels[at + 1..].iter().any(|it| ANSWERS.contains(it)) => {
                sight.tap(Buttons::DOWN)
            }
            Prompt::Wait | Prompt::Typing => {
                self.doing = Doing::Nothing;
                Buttons::NONE
            }
            _ => sight.read_on(),
        }
    }

    fn start(&mut self, doing: Doing) {
        (self.doing, self.since) = (doing, self.ticks);
    }

    fn play(&mut self, sight: &mut Sight) -> Buttons {
        self.ticks += 1;
        let id = tagged(sight.stage, tag::TILLY).next().expect("Tilly").id();
        let is_on_a_box = sight.stage.actor(id).unwrap().standing_on().is_some();
        let (stage, map) = (&*sight.stage, sight.stage.map());
        let her = stage.get(id).unwrap();
        let (at, towards) = (her.position(), |to: WorldPos| {
            arrows(stage, Facing::along(to - her.position()))
        });
        let worked = map
            .markers()
            .map(|it| it.properties)
            .chain(map.regions().map(|it| it.properties));
        let switches =
            Vec::from_iter(worked.filter_map(|it| stage.switch(it.text("switch").ok()?).ok()));
        if (map.name(), &switches) != (self.map, &self.switches) {
            (self.map, self.switches, self.moves, self.doing) =
                (map.name(), switches, Moves::default(), Doing::Nothing);
        }
        if her.is_knocked_back() || her.animation() == "hurt" {
            self.doing = Doing::Nothing;
        }
        if matches!(her.animation(), "swing" | "hurt") {
            self.since += 1;
            return Buttons::NONE;
        }
        let is_level = |other: WorldPos| other.z.abs_diff(at.z) <= 12;
        let is_in_reach = |it: &ActorRef| {
            is_level(it.position())
                && it
                    .position()
                    .is_within(at, if it.tag() == tag::BOSS { 34 } else { 27 })
        };
        let open = tagged(stage, tag::FOE)
            .chain(tagged(stage, tag::BOSS).filter(|it| it.animation() == "rest"));
        if let Some(foe) = open
            .filter(is_in_reach)
            .min_by_key(|it| it.position().distance(at))
            .filter(|_| !her.is_airborne() && !is_on_a_box)
        {
            self.doing = Doing::Nothing;
            return towards(foe.position()) | sight.tap(Buttons::A);
        }
        let patience = if matches!(
            self.doing,
            Doing::Riding(..)
                | Doing::Starting(
                    _,
                    Move {
                        how: How::Ferry(..),
                        ..
                    }
                )
        ) {
            1200
        } else {
            90
        };
        if matches!(self.doing, Doing::Nothing) && !her.is_airborne()
            || self.ticks > self.since + patience
        {
            let doing = self.plan(sight, at);
            self.start(doing);
        }
        let ferry = |at: WorldPos| tagged(stage, tag::FERRY).any(|it| it.position() == at);
        let turn = if self.ticks.is_multiple_of(TURN_EVERY) {
            Buttons::R
        } else {
            Buttons::NONE
        };
        turn | match self.doing {
            Doing::Nothing => Buttons::NONE,
            Doing::Starting(from, next)
                if next.how != How::Walk && !at.is_within(centre(from), 1) =>
            {
                towards(centre(from))
            }
            Doing::Starting(
                _,
                next @ Move {
                    how: How::Ferry(near, far),
                    ..
                },
            ) => {
                // It boards a ferry only as that comes in.
                if tagged(stage, tag::FERRY)
                    .any(|it| it.position().is_within(near, 1) && it.position() != near)
                    || ferry(near) && self.ticks < 40
                {
                    self.start(Doing::Riding(next, far));
                }
                Buttons::NONE
            }
            Doing::Starting(_, next)
                if next.how == How::Jump && (stage.is_turning() || sight.held.any(Buttons::B)) =>
            {
                Buttons::NONE
            }
            Doing::Starting(_, next) => {
                self.start(Doing::Moving(next));
                return towards(centre(next.to))
                    | if next.how == How::Jump {
                        Buttons::B
                    } else {
                        Buttons::NONE
                    };
            }
            Doing::Moving(next) if at.is_within(centre(next.to), 1) => {
                self.doing = Doing::Nothing;
                return if her.is_airborne() {
                    Buttons::NONE
                } else {
                    self.play(sight)
                };
            }
            Doing::Moving(next) if next.how != How::Walk => return towards(centre(next.to)),
            Doing::Moving(next) => towards(centre(next.to)),
            Doing::Riding(next, far) if ferry(far) => {
                if is_on_a_box {
                    self.start(Doing::Moving(next));
                } else {
                    self.doing = Doing::Nothing;
                }
                Buttons::NONE
            }
            Doing::Riding(..) => {
                let raft = tagged(stage, tag::FERRY)
                    .map(|it| it.position())
                    .min_by_key(|it| it.distance(at))
                    .unwrap();
                if at.is_within(raft, 3) || !at.is_within(raft, 20) {
                    Buttons::NONE
                } else {
                    towards(raft)
                }
            }
            Doing::Using(point) if self.ticks < self.since + 2 => towards(point),
            Doing::Using(_) => {
                self.doing = Doing::Nothing;
                sight.tap(Buttons::A)
            }
            Doing::Pushing(node)
                if tagged(stage, tag::CRATE).any(|it| it.position() == centre(node)) =>
            {
                towards(centre(node))
            }
            Doing::Pushing(_) => {
                if tagged(stage, tag::CRATE).all(|it| {
                    it.position() == it.position().cell().centre(it.position().z.to_num())
                }) {
                    self.doing = Doing::Nothing;
                }
                Buttons::NONE
            }
        }
    }

    fn plan(&mut self, sight: &Sight, at: WorldPos) -> Doing {
        let (stage, map) = (&*sight.stage, sight.stage.map());
        let node = |at: WorldPos| node_at(stage.terrain(), at);
        let is_open = |name: Result<&str, _>| name.and_then(|it| stage.switch(it)) == Ok("open");
        let crates = Vec::from_iter(tagged(stage, tag::CRATE).filter_map(|it| node(it.position())));
        let solids = stage
            .actors()
            .filter(|it| it.is_solid() && ![tag::TILLY, tag::HEN].contains(&it.tag()));
        let walls = BTreeSet::from_iter(solids.filter_map(|it| node(it.position())));
        let closed = &walls | &BTreeSet::from_iter(crates.iter().copied());
        // With only a toe on a floor, or on top of something, it makes for the nearest that is open.
        let around = Facing::ALL
            .into_iter()
            .filter_map(|way| node(at + way.vector(Fx::from_num(12))));
        let is_dry = |it: &Node| {
            !closed.contains(it)
                && !self.moves.from(stage, *it).is_empty()
                && !stage.terrain().cell(centre(*it).cell()).water
        };
        let Some(here) = node(at).filter(|it| {
            !stage.terrain().cell(centre(*it).cell()).water
                || it.2 > 0 && stage.terrain().cell(centre(*it).cell()).deck.is_some()
        }) else {
            let way = Facing::ALL[self.ticks as usize / 90 % 8].vector(Fx::from_num(16));
            let to =
                { around }
                    .find(is_dry)
                    .unwrap_or(((at + way).cell().x, (at + way).cell().y, 0));
            return Doing::Moving(Move { to, how: How::Walk });
        };
        let door_of = |it: Node| {
            map.regions()
                .filter(|door| door.holds(centre(it), stage.terrain()))
                .find_map(|door| door.properties.text("door").ok()?.split('/').next())
        };
        let all = self.moves.flood(stage, here, &closed, &BTreeSet::new());
        let doors = BTreeSet::from_iter(
            all.iter()
                .map(|it| it.0)
                .filter(|&it| door_of(it).is_some()),
        );
        let reached = self.moves.flood(stage, here, &closed, &doors);
        let go = |first: Option<Move>| {
            Doing::Starting(
                here,
                first.unwrap_or(Move {
                    to: here,
                    how: How::Walk,
                }),
            )
        };

        if let Some(boss) =
            tagged(stage, tag::BOSS).find(|_| tagged(stage, tag::SPARK).next().is_none())
        {
            // It goes round the middle of the roof until she lands.
            let middle = map.marker("boss").unwrap().position;
            let ahead = Facing::along(at - middle)
                .unwrap_or_default()
                .rotated(1)
                .vector(Fx::from_num(44));
            let heart = tagged(stage, tag::HEART).next().map(|it| it.position());
            let goal = if boss.animation() == "rest" {
                boss.position()
            } else {
                heart.unwrap_or(middle + ahead)
            };
            let (_, first) = *reached
                .iter()
                .filter(|it| !doors.contains(&it.0))
                .min_by_key(|it| centre(it.0).distance(goal))
                .unwrap();
            return first.map_or(Doing::Using(goal), |it| go(Some(it)));
        }
        let is_sealed = map
            .marker("seal")
            .is_ok_and(|it| !is_open(it.properties.text("switch")));
        let wanted = stage
            .actors()
            .filter(|it| it.tag() == tag::SPARK || is_sealed && it.tag() == tag::FOE);
        let wanted = BTreeSet::from_iter(wanted.filter_map(|it| node(it.position())));
        let usable = Vec::from_iter(map.markers().filter(|it| match it.name {
            "chest" => !sight.progress.has(Key::of(&map, it)),
            "lever" => !is_open(it.properties.text("switch")),
            "lock" => !is_open(it.properties.text("switch")) && sight.progress.has(KEYS),
            "sign" | "lamp" | "person" => {
                !self.met.contains(&Key::of(&map, it)) && it.properties.text("who") != Ok("hen")
            }
            _ => false,
        }));
        for &(spot, first) in reached.iter().filter(|it| !doors.contains(&it.0)) {
            let is_beside = |point: WorldPos| {
                point.is_within(centre(spot), 17)
                    && point.cell() != centre(spot).cell()
                    && point.z.abs_diff(centre(spot).z) < 12
            };
            match usable.iter().find(|it| is_beside(it.position)) {
                Some(thing) if spot == here && at.is_within(centre(here), 2) => {
                    self.met.insert(Key::of(&map, thing));
                    return Doing::Using(thing.position);
                }
                None if !wanted.contains(&spot) => {}
                _ => return go(first),
            }
        }
        let plates = Vec::from_iter(
            map.regions()
                .filter(|it| it.name == "plate" && !is_open(it.properties.text("switch"))),
        );
        for switch in BTreeSet::from_iter(
            plates
                .iter()
                .map(|it| it.properties.text("switch").unwrap()),
        ) {
            let own = plates
                .iter()
                .filter(|it| it.properties.text("switch") == Ok(switch));
            let own = Vec::from_iter(own.filter_map(|plate| {
                all.iter()
                    .map(|it| it.0)
                    .chain(crates.iter().copied())
                    .find(|&it| plate.holds(centre(it), stage.terrain()))
            }));
            let push = self
                .moves
                .next_push(stage, here, &crates, &own, &(&walls | &doors));
            match push {
                _ if own.is_empty() => {}
                Some(Some((stand, pushed))) if stand == here && at.is_within(centre(here), 1) => {
                    return Doing::Pushing(pushed);
                }
                Some(Some((stand, _))) => {
                    return go(reached.iter().find(|it| it.0 == stand).and_then(|it| it.1));
                }
                // The gate is about to open.
                Some(None) => return Doing::Nothing,
                None => {}
            }
        }
        if self.map == ITINERARY[self.leg] {
            self.leg = (self.leg + 1) % ITINERARY.len();
        }
        // If its way is shut, it goes out by any door and comes back, which puts the crates back.
        let next = next_map(self.map, ITINERARY[self.leg]);
        let exits = reached
            .iter()
            .filter(|it| doors.contains(&it.0) && it.0 != here);
        match exits.min_by_key(|it| door_of(it.0) != Some(next)) {
            Some(&(_, first)) => go(first),
            None => panic!("there is no way out of {} from {here:?}", self.map),
        }
    }
}
