//! Makes up a game's maps: villages and rooms, each from a seed, with the textures of `maps/`.

use fastrand::Rng;
use std::fmt::Write;

const VILLAGE: usize = 20;
const ROOM: usize = 8;
/// Solids and props to each hundred cells. The schoolyard has 22.
const THINGS_TO_100_CELLS: usize = 24;

/// A map under way.
struct Plan {
    random: Rng,
    heights: Vec<Vec<u32>>,
    materials: Vec<Vec<char>>,
    is_free: Vec<Vec<bool>>,
    things: String,
}

impl Plan {
    fn new(seed: u64, side: usize, material: char) -> Self {
        Self {
            random: Rng::with_seed(seed),
            heights: vec![vec![2; side]; side],
            materials: vec![vec![material; side]; side],
            is_free: vec![vec![true; side]; side],
            things: String::new(),
        }
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Takes a free rectangle of cells and levels it. Returns its corner and its height in pixels.
    fn plot(&mut self, [width, depth]: [usize; 2]) -> Option<([usize; 2], u32)> {
        let side = self.heights.len();
        let corners =
            std::iter::repeat_with(|| [width, depth].map(|it| self.random.usize(..=side - it)));
        let cells =
            |[x, y]: [usize; 2]| (0..width * depth).map(move |n| (x + n % width, y + n / width));
        let corner = corners
            .take(500)
            .find(|&it| cells(it).all(|(x, y)| self.is_free[y][x]))?;
        let height = self.heights[corner[1]][corner[0]];
        for (x, y) in cells(corner) {
            (self.is_free[y][x], self.heights[y][x]) = (false, height);
        }
        Some((corner, 6 * height))
    }

    fn add(&mut self, table: &str, keys: String) {
        let _ = writeln!(self.things, "[[{table}]]\n{}", keys.replace("; ", "\n"));
    }

    /// Walls, a roof and a chimney, with a door and windows.
    fn house(&mut self, name: usize) {
        let size @ [width, depth] = [self.random.usize(2..=4), self.random.usize(2..=3)];
        let Some(([x, y], z)) = self.plot(size) else {
            return;
        };
        let (height, walls) = (
            self.one_of(&[26, 30, 42]),
            self.one_of(&["timber", "brick"]),
        );
        let (roof, ridge) = (
            self.one_of(&["red-roof", "blue-roof", "thatch"]),
            self.one_of(&["x", "y"]),
        );
        self.add("solid", format!("name = 'h{name}'; shape = 'box'; at = [{x}, {y}]; size = {size:?}; height = {height}; material = '{walls}'"));
        self.add("solid", format!("shape = 'gable'; on = 'h{name}'; ridge = '{ridge}'; height = 15; overhang = 0.15; thickness = 3; outline = '#483038'; material = '{roof}'"));
        self.add("solid", format!("shape = 'box'; at = [{x}.4, {y}.5]; size = [0.4, 0.4]; z = {}; height = 20; material = 'masonry'", z + height + 2));
        let (east, south) = (x + width - 1, y + depth - 1);
        self.add("solid", format!("shape = 'panel'; at = [{x}, {south}]; facing = 'south'; z = {z}; image = 'textures/door.png'"));
        for (turn, at) in [[east, south], [x, y], [x, y], [east, y]]
            .into_iter()
            .enumerate()
        {
            self.add(
                "prop",
                format!("kind = 'window'; at = {at:?}; z = {z}; turn = {turn}"),
            );
        }
    }

    fn props(&mut self, count: usize, kinds: &[&str]) {
        for _ in 0..count {
            if let Some((at, _)) = self.plot([1, 1]) {
                let kind = self.one_of(kinds);
                self.add("prop", format!("kind = '{kind}'; at = {at:?}"));
            }
        }
    }

    /// `library` defines the props and the materials.
    fn scene(mut self, library: &str) -> String {
        let sun = [
            self.one_of(&[-2, -1, 1, 2]),
            self.one_of(&[-2, -1, 1, 2]),
            3,
        ];
        let row = |row: &Vec<u32>| Vec::from_iter(row.iter().map(u32::to_string)).join(" ") + "\n";
        let heights = String::from_iter(self.heights.iter().map(row));
        let materials = self
            .materials
            .iter()
            .map(|row| String::from_iter(row) + "\n");
        format!(
            "light.sun = {sun:?}\nlegend = {{ c = 'cobbles', f = 'flowers', s = 'flags', b = 'boards' }}\n\
             [grid]\nmaterial = 'grass'\nheights = '''\n{heights}'''\nmaterials = '''\n{}'''\n{}{library}",
            String::from_iter(materials),
            self.things
        )
    }
}

/// Terraces, two streets, seven houses and trees.
pub fn village(seed: u64, library: &str) -> String {
    let mut plan = Plan::new(seed, VILLAGE, '.');
    let [a, b, c] = [(); 3].map(|()| plan.random.f64() * 6.0);
    let streets = [(); 2].map(|()| plan.random.usize(4..VILLAGE - 5));
    for (x, y) in (0..VILLAGE * VILLAGE).map(|n| (n % VILLAGE, n / VILLAGE)) {
        let hill = (x as f64 * 0.27 + a).sin() * (y as f64 * 0.21 + b).cos()
            + ((x + y) as f64 * 0.16 + c).sin();
        plan.heights[y][x] = (3.2 + hill) as u32;
        if x.wrapping_sub(streets[0]) < 2 || y.wrapping_sub(streets[1]) < 2 {
            (plan.materials[y][x], plan.is_free[y][x]) = ('c', false);
        } else if plan.random.u8(..8) == 0 {
            plan.materials[y][x] = 'f';
        }
    }
    (0..7).for_each(|name| plan.house(name));
    // A house is eight things.
    let count = VILLAGE * VILLAGE * THINGS_TO_100_CELLS / 100 - 7 * 8;
    plan.props(
        count,
        &[
            "lime", "cherry", "oak", "lamp", "bush", "bush", "barrel", "crate",
        ],
    );
    plan.scene(library)
}

/// Two walls with windows, and furniture.
pub fn room(seed: u64, library: &str) -> String {
    let mut plan = Plan::new(seed, ROOM, ['b', 's', 'c'][seed as usize % 3]);
    let (height, walls) = (
        plan.one_of(&[32, 38, 44]),
        plan.one_of(&["timber", "brick", "masonry"]),
    );
    for (size, turn) in [([ROOM, 1], 0), ([1, ROOM], 3)] {
        plan.add("solid", format!("shape = 'box'; at = [0, 0]; size = {size:?}; height = {height}; material = '{walls}'"));
        let at = size.map(|side| {
            if side == 1 {
                0
            } else {
                plan.random.usize(2..ROOM)
            }
        });
        plan.add(
            "prop",
            format!("kind = 'window'; at = {at:?}; z = 12; turn = {turn}"),
        );
    }
    for n in 0..ROOM {
        (plan.is_free[0][n], plan.is_free[n][0]) = (false, false);
    }
    let count = (ROOM * ROOM * THINGS_TO_100_CELLS).div_ceil(100) - 4;
    plan.props(
        count,
        &["lamp", "bush", "barrel", "barrel", "crate", "crate"],
    );
    plan.scene(library)
}
