//! Lays out a random town, lot by lot, from tiles whose solids are known.

use fastrand::Rng;

use super::solids::{Part, TILE};

/// Lots along a side of a town, and cells along a lot's side with its street.
const LOTS: i32 = 3;
const LOT: i32 = 7;
pub const SIDE: i32 = LOTS * LOT + 1;

const WAYS: [[i32; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const GRASS: [u8; 3] = [96, 168, 72];
const STONE: [u8; 3] = [168, 160, 152];
const PLASTER: [u8; 3] = [224, 208, 168];
const ROOF: [u8; 3] = [200, 88, 64];
const WOOD: [u8; 3] = [152, 104, 56];
const LEAVES: [u8; 3] = [56, 144, 72];

/// Lays out one lot.
type Builder = fn(&mut Town);

/// A tile in its place.
pub struct Placed {
    pub cell: [i32; 2],
    /// 0 for the ground, 1 for what stands on it, 2 for what stands on that.
    pub storey: i32,
    pub parts: Vec<Part>,
    pub blocks: bool,
}

pub struct Town {
    pub tiles: Vec<Placed>,
    /// Pixels from the base of the ground's tiles to their top.
    pub ground: f64,
    /// What kinds of lot it has.
    pub lots: Vec<&'static str>,
    random: Rng,
    corner: [i32; 2],
}

fn block(height: f64, color: [u8; 3]) -> Part {
    Part::cuboid([0.0; 3], [TILE, TILE, height], color)
}

/// A box that runs towards `way`: its ends along that, then across it, then its base and its top.
fn bar(way: [i32; 2], along: [f64; 2], across: [f64; 2], z: [f64; 2], color: [u8; 3]) -> Part {
    let along = if way[0] + way[1] > 0 {
        along
    } else {
        [TILE - along[1], TILE - along[0]]
    };
    let (x, y) = if way[0] != 0 {
        (along, across)
    } else {
        (across, along)
    };
    Part::cuboid([x[0], y[0], z[0]], [x[1], y[1], z[1]], color)
}

/// The cells of a rectangle, each with the ways out of it.
fn cells([width, depth]: [i32; 2]) -> impl Iterator<Item = ([i32; 2], Vec<[i32; 2]>)> {
    let all = (0..depth).flat_map(move |y| (0..width).map(move |x| [x, y]));
    all.map(move |[x, y]| {
        let leaves = |[dx, dy]: &[i32; 2]| {
            !(0..width).contains(&(x + dx)) || !(0..depth).contains(&(y + dy))
        };
        ([x, y], WAYS.into_iter().filter(leaves).collect())
    })
}

impl Town {
    pub fn new(seed: u64, ground: f64) -> Self {
        let mut town = Self {
            tiles: Vec::new(),
            ground,
            lots: Vec::new(),
            random: Rng::with_seed(seed),
            corner: [0; 2],
        };
        for (cell, _) in cells([SIDE; 2]) {
            town.put(cell, 0, vec![block(ground, GRASS)], false);
        }
        let mut kinds: [(&str, Builder); 9] = [
            ("hip roof", |it| it.house(true)),
            ("gable roof", |it| it.house(false)),
            ("walls through cells", Self::yard),
            ("walls along edges", Self::room),
            ("fence", Self::pen),
            ("hill", Self::hill),
            ("stairs", Self::platform),
            ("trees", Self::grove),
            ("great tree", Self::great_tree),
        ];
        town.random.shuffle(&mut kinds);
        for ((lot, _), (name, build)) in cells([LOTS; 2]).zip(kinds) {
            town.corner = lot.map(|it| 1 + it * LOT);
            town.lots.push(name);
            build(&mut town);
        }
        town
    }

    /// The height of the base of a storey's tiles.
    pub fn base(&self, storey: i32) -> f64 {
        if storey == 0 {
            0.0
        } else {
            self.ground + f64::from(storey - 1) * TILE
        }
    }

    fn put(&mut self, [x, y]: [i32; 2], storey: i32, parts: Vec<Part>, blocks: bool) {
        self.tiles.push(Placed {
            cell: [self.corner[0] + x, self.corner[1] + y],
            storey,
            parts,
            blocks,
        });
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.random.usize(..N)]
    }

    fn house(&mut self, hip: bool) {
        let (long, short, storeys) = (self.pick([4, 5]), self.pick([1, 2, 3]), self.pick([1, 2]));
        let (size, ridge) = self.pick([([long, short], 0), ([short, long], 1)]);
        let pitch = if short < 3 {
            self.pick([0.5, 1.0, 1.5])
        } else {
            1.0
        };
        for (cell, _) in cells(size) {
            (1..=storeys)
                .for_each(|storey| self.put(cell, storey, vec![block(TILE, PLASTER)], false));
        }
        // Eaves may reach out over the walls, and the slopes of a hip roof may be mere sheets.
        let (overhang, sheets) = self.pick([(0.0, false), (0.0, hip), (2.0, false)]);
        let roof = |ways: Vec<[i32; 2]>, overhang: f64| {
            let eaves: Vec<_> = ways
                .into_iter()
                .filter(|way| hip || way[ridge] == 0)
                .collect();
            let reach = |way: [i32; 2]| f64::from(eaves.contains(&way)) * overhang;
            let min = [-reach([-1, 0]), -reach([0, -1]), -overhang * pitch];
            let whole = Part::cuboid(
                min,
                [TILE + reach([1, 0]), TILE + reach([0, 1]), pitch * TILE],
                ROOF,
            );
            let sloped = eaves.iter().fold(whole, |it, &way| it.sloped(way, pitch));
            vec![match eaves.len() {
                0 => block(TILE, PLASTER),
                1 if sheets && (pitch <= 1.0 || eaves[0][0] + eaves[0][1] > 0) => {
                    sloped.thinned(2.0)
                }
                _ => sloped,
            }]
        };
        for (cell, ways) in cells(size) {
            self.put(cell, storeys + 1, roof(ways, overhang), false);
        }
        let mut inset = [1; 2];
        inset[ridge] = hip.into();
        for ([x, y], ways) in
            cells([size[0] - 2 * inset[0], size[1] - 2 * inset[1]]).filter(|_| short == 3)
        {
            self.put(
                [x + inset[0], y + inset[1]],
                storeys + 2,
                roof(ways, 0.0),
                false,
            );
        }
    }

    /// Two rooms, with corners, joins and a doorway, whose walls run through the middles of cells.
    fn yard(&mut self) {
        let (size, height) = (
            [self.pick([5, 6]), self.pick([4, 5])],
            self.pick([20.0, 24.0, 32.0, 40.0]),
        );
        let (half, door) = (
            self.pick([1.0, 2.0, 3.0]),
            self.pick([[1, 0], [0, 1], [1, size[1] - 1]]),
        );
        let across = [8.0 - half, 8.0 + half];
        let walls: Vec<_> = cells(size)
            .filter(|it| !it.1.is_empty() || it.0[0] == 3)
            .map(|it| it.0)
            .collect();
        for &[x, y] in &walls {
            let arms: Vec<_> = WAYS
                .into_iter()
                .filter(|way| walls.contains(&[x + way[0], y + way[1]]))
                .collect();
            let piece = |way, along, base| bar(way, along, across, [base, height], STONE);
            let parts = match [x, y] == door {
                true => arms
                    .iter()
                    .flat_map(|&way| {
                        [
                            piece(way, [13.0, TILE], 0.0),
                            piece(way, [8.0, 13.0], height - 6.0),
                        ]
                    })
                    .collect(),
                false => arms
                    .iter()
                    .map(|&way| piece(way, [across[0], TILE], 0.0))
                    .collect(),
            };
            self.put([x, y], 1, parts, [x, y] != door);
        }
    }

    /// Walls along the edges of cells, which leave those open.
    fn room(&mut self) {
        let (size, height) = (
            [self.pick([3, 5]), self.pick([3, 4])],
            self.pick([16.0, 28.0, 32.0]),
        );
        let thickness = self.pick([2.0, 3.0, 4.0]);
        for (cell, ways) in cells(size).filter(|it| !it.1.is_empty()) {
            let wall = |&way: &[i32; 2]| {
                bar(
                    way,
                    [TILE - thickness, TILE],
                    [0.0, TILE],
                    [0.0, height],
                    PLASTER,
                )
            };
            self.put(cell, 1, ways.iter().map(wall).collect(), false);
        }
    }

    /// Posts and two rails.
    fn pen(&mut self) {
        let size = [self.pick([3, 5]), self.pick([3, 4])];
        let posts: Vec<_> = cells(size)
            .filter(|it| !it.1.is_empty())
            .map(|it| it.0)
            .collect();
        for &[x, y] in &posts {
            let arms = WAYS
                .into_iter()
                .filter(|way| posts.contains(&[x + way[0], y + way[1]]));
            let rails = arms.flat_map(|way| {
                [4.0, 10.0].map(|z| bar(way, [8.0, TILE], [7.0, 9.0], [z, z + 3.0], WOOD))
            });
            let post = Part::cuboid([7.0, 7.0, 0.0], [9.0, 9.0, 14.0], WOOD);
            self.put([x, y], 1, rails.chain([post]).collect(), true);
        }
    }

    /// An L of high ground, with slopes all round: five outer corners and an inner one.
    fn hill(&mut self) {
        let (rise, notch) = (
            self.pick([8.0, 16.0]),
            [self.pick([1, 3]), self.pick([1, 3])],
        );
        let is_high =
            |[x, y]: [i32; 2]| (1..4).contains(&x) && (1..4).contains(&y) && [x, y] != notch;
        for ([x, y], _) in cells([5; 2]) {
            let slope = |ups: &[[i32; 2]]| {
                ups.iter().fold(block(rise, GRASS), |it, up| {
                    it.sloped(up.map(|it| -it), rise / TILE)
                })
            };
            let ups = WAYS
                .into_iter()
                .filter(|way| is_high([x + way[0], y + way[1]]));
            let mut parts: Vec<Part> = ups.map(|up| slope(&[up])).collect();
            let corner = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
                .into_iter()
                .find(|it| is_high([x + it[0], y + it[1]]));
            match corner {
                _ if is_high([x, y]) => parts = vec![block(rise, GRASS)],
                Some([dx, dy]) if parts.is_empty() => parts.push(slope(&[[dx, 0], [0, dy]])),
                _ => {}
            }
            if !parts.is_empty() {
                self.put([x, y], 1, parts, false);
            }
        }
    }

    /// A cliff with stairs or a ramp on each side.
    fn platform(&mut self) {
        for ([x, y], _) in cells([3; 2]) {
            self.put([x + 1, y + 1], 1, vec![block(TILE, STONE)], false);
        }
        for up in WAYS {
            let steps = self.pick([0, 4, 4, 3]);
            let step = |index: i32| {
                let [from, top] =
                    [index, index + 1].map(|it| TILE * f64::from(it) / f64::from(steps));
                bar(up, [from, TILE], [0.0, TILE], [0.0, top], STONE)
            };
            let parts = match steps {
                0 => vec![block(TILE, STONE).sloped(up.map(|it| -it), 1.0)],
                _ => (0..steps).map(step).collect(),
            };
            self.put(up.map(|it| 2 - 2 * it), 1, parts, false);
        }
    }

    fn tree(&mut self, cell: [i32; 2], radius: f64, trunk: f64) {
        let half = (radius / 8.0).max(1.0);
        let stem = Part::cuboid(
            [8.0 - half, 8.0 - half, 0.0],
            [8.0 + half, 8.0 + half, trunk + radius],
            WOOD,
        );
        let (min, max) = (8.0 - radius, 8.0 + radius);
        let crown = Part::ball([min, min, trunk], [max, max, trunk + 2.4 * radius], LEAVES);
        self.put(cell, 1, vec![stem, crown], true);
    }

    fn grove(&mut self) {
        for ([x, y], _) in cells([3; 2]) {
            let (radius, trunk) = (self.pick([5.0, 8.0, 11.0]), self.pick([4.0, 10.0]));
            let jitter = self.pick([0, 1]);
            self.tree([2 * x + jitter, 2 * y], radius, trunk);
        }
    }

    /// Too large for a tile, so that the tileset has it in slices.
    fn great_tree(&mut self) {
        let radius = self.pick([18.0, 24.0, 30.0]);
        self.tree([3, 3], radius, 14.0);
    }
}
