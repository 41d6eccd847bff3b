//! Random worlds of storeys, stairs, gaps, fences and switches. The baker gets each as a scene, and the
//! tests keep it as plain lists, so that what they expect owes nothing to the engine.

use dimetric::Map;
use dimetric::space::Dock;
use fastrand::Rng;
use std::fmt::Write;

pub const SIDE: i32 = 12;
pub const SWITCHES: usize = 3;
const STEP: i32 = 6;
const STOREY: i32 = 36;
/// North, east, south and west.
pub const WAYS: [[i32; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const NAMES: [&str; 4] = ["north", "east", "south", "west"];

/// A switch, and whether it must be on, for what is there only then.
pub type When = Option<(usize, bool)>;

#[derive(Clone, Debug, Default)]
pub struct Floor {
    /// Of its low side.
    pub z: i32,
    /// The way that it rises by two steps.
    pub up: Option<usize>,
    pub is_deck: bool,
    pub water: bool,
    pub blocked: bool,
    pub when: When,
    pub fences: Vec<(usize, When)>,
}

impl Floor {
    /// Its height at a point of its cell, each part from 0 to 1.
    pub fn height(&self, at: [f64; 2]) -> f64 {
        let along = |way: usize| {
            (0..2)
                .map(|axis| (at[axis] - 0.5) * f64::from(WAYS[way][axis]))
                .sum::<f64>()
                + 0.5
        };
        f64::from(self.z) + self.up.map_or(0.0, |way| along(way) * f64::from(2 * STEP))
    }

    pub fn top(&self) -> i32 {
        self.z + self.up.map_or(0, |_| 2 * STEP)
    }

    pub fn underside(&self) -> i32 {
        if self.is_deck { self.z - 4 } else { -1000 }
    }
}

pub struct Model {
    /// Each cell's floors, from the lowest.
    cells: Vec<Vec<Floor>>,
    pub on: [bool; SWITCHES],
    fences: String,
}

fn keys(when: When) -> String {
    when.map_or(String::new(), |(switch, on)| {
        format!(
            "switch = 's{switch}'\nstate = '{}'\n",
            if on { "on" } else { "off" }
        )
    })
}

fn sometimes(random: &mut Rng, one_in: u8) -> When {
    (random.u8(..one_in) == 0).then(|| (random.usize(..SWITCHES), random.bool()))
}

fn rectangle(random: &mut Rng, sides: std::ops::Range<i32>) -> Vec<[i32; 2]> {
    let [width, depth] = [(); 2].map(|()| random.i32(sides.clone()));
    let (left, top) = (random.i32(0..=SIDE - width), random.i32(0..=SIDE - depth));
    (0..width * depth)
        .map(|n| [left + n % width, top + n / width])
        .collect()
}

impl Model {
    pub fn seeded(random: &mut Rng) -> Self {
        let ground = Floor {
            z: STEP,
            ..Floor::default()
        };
        let mut model = Self {
            cells: vec![vec![ground]; (SIDE * SIDE) as usize],
            on: [false; _],
            fences: String::new(),
        };
        for kind in 0..9 {
            for cell in rectangle(random, 1..3 + kind % 2) {
                let floors = model.cell_mut(cell);
                match (kind % 5, floors.first_mut()) {
                    (0, _) => floors.clear(),
                    (1, Some(ground)) => (ground.z, ground.water) = (0, true),
                    (2, Some(ground)) => ground.blocked = !ground.water,
                    (_, Some(ground)) => (ground.z, ground.water) = (STEP * (kind % 2 + 2), false),
                    _ => {}
                }
            }
        }
        // Switched bridges over the gaps.
        for cell in Self::places() {
            if model.cell_mut(cell).first().is_none_or(|it| it.water) && random.u8(..3) == 0 {
                model.lay(cell, STEP, None, sometimes(random, 1));
            }
        }
        for storey in 1..=random.i32(2..=6) {
            let z = STEP + storey * STOREY;
            for _ in 0..2 {
                // A lower part, to drop onto, and some floor that comes and goes.
                let (dip, when) = (random.i32(0..4) / 3 * 2 * STEP, sometimes(random, 4));
                rectangle(random, 4..10)
                    .into_iter()
                    .for_each(|cell| model.lay(cell, z - dip, None, when));
            }
            (0..2).for_each(|_| model.add_stairs(random, z - STOREY));
        }
        (0..30).for_each(|_| model.add_fence(random));
        model
    }

    /// Makes a row half hole and half water, with nothing over it.
    pub fn clear_row(&mut self, y: i32) {
        for x in 0..SIDE {
            let water = Floor {
                water: true,
                ..Floor::default()
            };
            *self.cell_mut([x, y]) = Vec::from_iter((x >= SIDE / 2).then_some(water));
        }
    }

    pub fn places() -> impl Iterator<Item = [i32; 2]> {
        (0..SIDE * SIDE).map(|n| [n % SIDE, n / SIDE])
    }

    fn cell_mut(&mut self, [x, y]: [i32; 2]) -> &mut Vec<Floor> {
        &mut self.cells[(y * SIDE + x) as usize]
    }

    /// Lays a deck, unless the cell has a floor within 16 px of it or no level left.
    fn lay(&mut self, cell: [i32; 2], z: i32, up: Option<usize>, when: When) {
        let (floors, deck) = (
            self.cell_mut(cell),
            Floor {
                z,
                up,
                is_deck: true,
                when,
                ..Floor::default()
            },
        );
        let fits = |it: &Floor| match it.is_deck {
            true => deck.z - it.top() > 16 || it.z - deck.top() > 16,
            false => it.z <= deck.z && it.top() < deck.top(),
        };
        if floors.iter().all(fits) && floors.iter().filter(|it| it.is_deck).count() < 7 {
            floors.push(deck);
            floors.sort_by_key(|it| (it.is_deck, it.z));
        }
    }

    /// A flight of three cells up from `z`, with its well and a landing at each end.
    fn add_stairs(&mut self, random: &mut Rng, z: i32) {
        let (way, middle) = (random.usize(..4), [(); 2].map(|()| random.i32(2..SIDE - 2)));
        for index in -2..=2 {
            let cell = [0, 1].map(|axis| middle[axis] + WAYS[way][axis] * index);
            if index.abs() == 2 {
                self.lay(cell, z + STOREY * (index + 2) / 4, None, None);
            } else {
                self.cell_mut(cell)
                    .retain(|it| !it.is_deck || it.z < z || it.z > z + STOREY);
                self.lay(cell, z + (index + 1) * 2 * STEP, Some(way), None);
            }
        }
    }

    fn add_fence(&mut self, random: &mut Rng) {
        let ([x, y], way) = (
            [0, 1].map(|first| random.i32(first..SIDE - 1)),
            random.usize(1..3),
        );
        let (level, when) = (random.usize(..4), sometimes(random, 3));
        let mut is_there = false;
        for (cell, way) in [
            ([x, y], way),
            ([x + WAYS[way][0], y + WAYS[way][1]], (way + 2) % 4),
        ] {
            let floors = self.cell_mut(cell);
            let first = usize::from(floors.first().is_some_and(|it| it.is_deck));
            if let Some(floor) = level
                .checked_sub(first)
                .and_then(|index| floors.get_mut(index))
            {
                floor.fences.push((way, when));
                is_there = true;
            }
        }
        let from = if way == 1 { [x + 1, y] } else { [x, y + 1] };
        if is_there {
            writeln!(
                self.fences,
                "[[fence]]\nfrom = {from:?}\nto = {:?}\nlevel = {level}\nvisible = false\n{}",
                [x + 1, y + 1],
                keys(when)
            )
            .unwrap();
        }
    }

    pub fn is_there(&self, when: When) -> bool {
        when.is_none_or(|(switch, on)| self.on[switch] == on)
    }

    /// The floors that a cell has as the switches stand, from the lowest.
    pub fn floors(&self, [x, y]: [i32; 2]) -> Vec<&Floor> {
        let inside = (0..SIDE).contains(&x) && (0..SIDE).contains(&y);
        let all = if inside {
            &self.cells[(y * SIDE + x) as usize][..]
        } else {
            &[]
        };
        all.iter().filter(|it| self.is_there(it.when)).collect()
    }

    /// The underside of what is above a floor.
    pub fn ceiling(&self, cell: [i32; 2], index: usize) -> i32 {
        self.floors(cell)
            .get(index + 1)
            .map_or(9999, |it| it.underside())
    }

    pub fn is_fenced(&self, floor: &Floor, way: usize) -> bool {
        floor
            .fences
            .iter()
            .any(|&(side, when)| side == way && self.is_there(when))
    }

    pub fn bake(&self) -> Map<'static> {
        let mut text =
            String::from("light.shadows = false\n[grid]\nmaterial = '#888'\nheights = \"\"\"\n");
        for row in self.cells.chunks(SIDE as usize) {
            let cell = |floors: &Vec<Floor>| match floors.first().filter(|it| !it.is_deck) {
                Some(it) => format!(
                    "{}{}",
                    it.z / STEP,
                    if it.water {
                        "~"
                    } else if it.blocked {
                        "#"
                    } else {
                        ""
                    }
                ),
                None => ".".to_owned(),
            };
            writeln!(text, "{}", Vec::from_iter(row.iter().map(cell)).join(",")).unwrap();
        }
        text += "\"\"\"\n";
        for switch in 0..SWITCHES {
            writeln!(
                text,
                "[[switch]]\nname = 's{switch}'\nstates = ['off', 'on']"
            )
            .unwrap();
        }
        for (cell, floors) in Self::places().zip(&self.cells) {
            for deck in floors.iter().filter(|it| it.is_deck) {
                let slope = deck.up.map_or(String::new(), |way| {
                    format!("up = '{}'\nrise = 2\n", NAMES[way])
                });
                writeln!(
                    text,
                    "[[bridge]]\nat = {cell:?}\nheight = {}\nmaterial = '#aaa'\n{slope}{}",
                    deck.z / STEP,
                    keys(deck.when)
                )
                .unwrap();
            }
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.toml");
        std::fs::write(&path, text + &self.fences).unwrap();
        let options = dimetric_bake::Options::default().only_dock(Dock::new(0));
        dimetric_bake::bake_map(path, &options).unwrap().leak()
    }
}

/// Flips a switch in a model and on its stage.
pub fn flip(model: &mut Model, stage: &mut dimetric::Stage, switch: usize) {
    model.on[switch] ^= true;
    stage
        .set_switch(
            &format!("s{switch}"),
            if model.on[switch] { "on" } else { "off" },
        )
        .unwrap();
}
