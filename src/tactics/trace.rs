//! What a flight meets first. It is followed from cell to cell, and in each one tested against
//! the ground, the bridge and the obstacles' boxes. Only touching a surface is not a hit.

use super::flight::{END, FINE_BITS, Flight, Parabola, fine};
use super::{Board, Spot};
use crate::space::{Cell, WorldPos};
use crate::terrain::{Floor, Level, bits};

/// From sixteenths of a unit to cells.
const CELL_BITS: u32 = 4 + FINE_BITS;
const CELL: i32 = 1 << CELL_BITS;

/// The [`Axis::pace`] of whole numbers of cells, which most flights are: a division is slow.
static PACES: [i32; 16] = {
    let (mut paces, mut cells) = ([0; 16], 1);
    while cells < 16 {
        paces[cells] = (END << 16) / (cells as i32 * CELL);
        cells += 1;
    }
    paces
};

/// An upright box: a unit as missiles meet it, or the room that a blow reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hitbox {
    /// The middle of its underside.
    pub foot: WorldPos,
    /// Half its width, in world units.
    pub radius: u8,
    /// Its height in pixels. With 0 it stops nothing.
    pub height: u8,
}

impl Hitbox {
    /// A box that stands on `foot`.
    #[inline]
    pub const fn new(foot: WorldPos, radius: u8, height: u8) -> Self {
        Self {
            foot,
            radius,
            height,
        }
    }

    /// Whether the two share any room. Those that only touch do not.
    #[inline]
    pub const fn overlaps(&self, other: &Self) -> bool {
        let reach = (self.radius as u32 + other.radius as u32) << 8;
        self.foot.x.to_bits().abs_diff(other.foot.x.to_bits()) < reach
            && self.foot.y.to_bits().abs_diff(other.foot.y.to_bits()) < reach
            && self.is_level_with(other)
    }

    /// Whether the two share any height.
    #[inline(always)]
    pub(crate) const fn is_level_with(&self, other: &Self) -> bool {
        let above = other.foot.z.to_bits().wrapping_sub(self.foot.z.to_bits());
        above < (self.height as i32) << 8 && above > -((other.height as i32) << 8)
    }
}

/// What stopped a flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Struck {
    /// The ground or a bridge: its top, side or underside.
    Surface(Spot),
    /// Scenery in this cell.
    Obstacle(Cell),
    /// The hitbox with this index.
    Hitbox(usize),
}

/// Where a flight ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// What it met.
    pub struck: Struck,
    /// When, out of [`Flight::END`].
    pub time: u16,
    /// Where.
    pub position: WorldPos,
}

/// A flight along x or y, mirrored if need be so that it runs forward.
#[derive(Clone, Copy)]
struct Axis {
    from: i32,
    length: i32,
    /// 1 or −1.
    sign: i32,
    /// Time for each sixteenth of a unit, with 16 bits of fraction. It saves all other divisions.
    pace: i32,
}

impl Axis {
    #[inline(always)]
    fn new(from: i32, span: i32) -> Self {
        let length = span.abs();
        let pace = match PACES.get((length >> CELL_BITS) as usize) {
            Some(&pace) if length & (CELL - 1) == 0 => pace,
            _ => (END << 16) / length,
        };
        Self {
            from,
            length,
            sign: if span < 0 { -1 } else { 1 },
            pace,
        }
    }

    /// The first cell, and how far it is to the next.
    #[inline(always)]
    fn start(&self) -> (i32, i32) {
        if self.sign < 0 {
            (
                (self.from - 1) >> CELL_BITS,
                ((self.from - 1) & (CELL - 1)) + 1,
            )
        } else {
            (self.from >> CELL_BITS, CELL - (self.from & (CELL - 1)))
        }
    }

    #[inline(always)]
    fn time(&self, distance: i32) -> i32 {
        if distance >= self.length {
            END
        } else {
            (distance.max(0) * self.pace) >> 16
        }
    }

    /// When the flight comes between two coordinates, and when it leaves.
    #[inline(always)]
    fn between(&self, low: i32, high: i32) -> Option<(i32, i32)> {
        let (near, far) = if self.sign < 0 {
            (self.from - high, self.from - low)
        } else {
            (low - self.from, high - self.from)
        };
        if self.length == 0 {
            // Scenery is cut at the cells' edges, so a flight along one counts as inside.
            return (near <= 0 && far > 0).then_some((0, END));
        }
        (near < self.length && far > 0).then(|| (self.time(near), self.time(far)))
    }
}

struct Ray<'a> {
    flight: &'a Flight,
    x: Axis,
    y: Axis,
}

impl Ray<'_> {
    #[inline(never)]
    fn meets_box(&self, low: [i32; 3], high: [i32; 3]) -> Option<i32> {
        let x = self.x.between(low[0], high[0])?;
        let y = self.y.between(low[1], high[1])?;
        let (first, last) = (x.0.max(y.0), x.1.min(y.1));
        (first < last).then(|| self.flight.height.enters(first, last, low[2], high[2]))?
    }

    /// The flight's height above the plane of a cell's surface.
    #[inline(always)]
    fn above(&self, floor: &Floor, x: i32, y: i32) -> Parabola {
        let Flight { from, span, height } = *self.flight;
        let gain = |east: i32, south: i32| {
            (floor.east * east + floor.south * south) >> (CELL_BITS - FINE_BITS)
        };
        Parabola {
            start: height.start
                - (floor.z << FINE_BITS)
                - gain(from[0] - x * CELL, from[1] - y * CELL),
            rise: height.rise - gain(span[0], span[1]),
            lift: height.lift,
        }
    }
}

type Meeting = Option<(i32, Struck)>;

#[inline(always)]
fn keep_first(best: &mut Meeting, time: Option<i32>, struck: Struck) {
    if let Some(time) = time
        && best.is_none_or(|(first, _)| time < first)
    {
        *best = Some((time, struck));
    }
}

impl Board<'_> {
    /// Whether no ground or scenery lies between two points.
    pub fn sees(&self, from: WorldPos, to: WorldPos) -> bool {
        self.trace(&Flight::line(from, to), &[]).is_none()
    }

    /// The first thing that a flight meets, or `None` if it arrives. Leave the thrower out of
    /// `hitboxes`, or give it no height. A flight passes over holes and outside the map.
    pub fn trace(&self, flight: &Flight, hitboxes: &[Hitbox]) -> Option<Hit> {
        let ray = Ray {
            flight,
            x: Axis::new(flight.from[0], flight.span[0]),
            y: Axis::new(flight.from[1], flight.span[1]),
        };
        let mut best = self.meet_scenery(&ray);
        let middle = |axis: usize| (flight.from[axis] << 1) + flight.span[axis];
        let (middle_x, middle_y) = (middle(0), middle(1));
        for (index, hitbox) in hitboxes.iter().enumerate() {
            let radius = i32::from(hitbox.radius) << FINE_BITS;
            let near = |at: crate::space::Fx, middle: i32, length: i32| {
                (at.to_bits() >> (FINE_BITS - 1)).abs_diff(middle) <= (length + 2 * radius) as u32
            };
            if hitbox.height != 0
                && near(hitbox.foot.x, middle_x, ray.x.length)
                && near(hitbox.foot.y, middle_y, ray.y.length)
            {
                let [x, y, z] = fine(hitbox.foot);
                let top = z + (i32::from(hitbox.height) << FINE_BITS);
                let time =
                    ray.meets_box([x - radius, y - radius, z], [x + radius, y + radius, top]);
                keep_first(&mut best, time, Struck::Hitbox(index));
            }
        }
        best.map(|(time, struck)| Hit {
            struck,
            time: time as u16,
            position: flight.at(time as u16),
        })
    }

    fn meet_scenery(&self, ray: &Ray<'_>) -> Meeting {
        let ((mut x, mut ahead_x), (mut y, mut ahead_y)) = (ray.x.start(), ray.y.start());
        let (mut first, mut entry) = (0, ray.flight.height.start);
        loop {
            // Which edge comes first is decided exactly, so that a diagonal stays on its corners.
            let lead = match (ahead_x < ray.x.length, ahead_y < ray.y.length) {
                (true, true) => ahead_x * ray.y.length - ahead_y * ray.x.length,
                (true, false) => -1,
                (false, _) => 1,
            };
            let last = if lead < 0 {
                ray.x.time(ahead_x)
            } else {
                ray.y.time(ahead_y)
            }
            .max(first);
            let exit = ray.flight.height.at(last);
            if self.may_reach(x, y, entry.min(exit))
                && let Some(meeting) = self.meet_in_cell(ray, x, y, first, last)
            {
                return Some(meeting);
            }
            if last == END {
                return None;
            }
            // Two solids that share only a corner still make a wall.
            if lead == 0
                && let Some(struck) =
                    self.fills_corner(x + ray.x.sign, y, [-ray.x.sign, ray.y.sign], exit)
                && self
                    .fills_corner(x, y + ray.y.sign, [ray.x.sign, -ray.y.sign], exit)
                    .is_some()
            {
                return Some((last, struck));
            }
            if lead <= 0 {
                (x, ahead_x) = (x + ray.x.sign, ahead_x + CELL);
            }
            if lead >= 0 {
                (y, ahead_y) = (y + ray.y.sign, ahead_y + CELL);
            }
            (first, entry) = (last, exit);
        }
    }

    /// Whether anything in a cell could be higher than `z`.
    #[inline(always)]
    fn may_reach(&self, x: i32, y: i32, z: i32) -> bool {
        let Some(index) = self.terrain.index(x, y) else {
            return false;
        };
        let (raw, z) = (u32::from(self.terrain.buffer[index]), z >> FINE_BITS);
        raw & bits::DETAIL != 0
            || (raw & bits::HEIGHT) as i32 * self.terrain.step_height > z
            || self
                .obstacles
                .in_cell(index)
                .iter()
                .any(|obstacle| i32::from(obstacle.top) > z)
    }

    /// A cell's surfaces, each with how far below its top it stops being solid.
    #[inline(always)]
    fn each_slab(&self, x: i32, y: i32, mut visit: impl FnMut(&Floor, i32, Struck)) {
        let cell = Cell::new(x as i16, y as i16);
        let ground = self.terrain.floor_where(x, y, |deck, underside| {
            let lowest = deck.z + deck.east.min(0) + deck.south.min(0);
            visit(
                deck,
                (underside - lowest) << FINE_BITS,
                Struck::Surface(Spot {
                    cell,
                    level: deck.level,
                }),
            );
            false
        });
        if let Some(ground) = ground {
            visit(
                &ground,
                i32::MIN,
                Struck::Surface(Spot {
                    cell,
                    level: Level::Ground,
                }),
            );
        }
    }

    #[inline(never)]
    fn meet_in_cell(&self, ray: &Ray<'_>, x: i32, y: i32, first: i32, last: i32) -> Meeting {
        let mut best = None;
        self.each_slab(x, y, |floor, bottom, struck| {
            // The slack lets a flight start or end on a slope despite rounding.
            let top = if floor.is_flat() { 0 } else { -2 };
            keep_first(
                &mut best,
                ray.above(floor, x, y).enters(first, last, bottom, top),
                struck,
            );
        });
        let height = ray.flight.height;
        let ends = [height.at(first), height.at(last)];
        let lowest = ends[0].min(ends[1]) >> FINE_BITS;
        let highest = (ends[0].max(ends[1]) + height.most_bulge(first, last)) >> FINE_BITS;
        for obstacle in self.obstacles.in_cell(self.terrain.index(x, y)?) {
            if i32::from(obstacle.top) > lowest
                && i32::from(obstacle.bottom) <= highest
                && self.obstacles.is_there(obstacle)
            {
                let corner = |across: u8, down: u8, z: u16| {
                    [
                        x * CELL + (i32::from(across) << FINE_BITS),
                        y * CELL + (i32::from(down) << FINE_BITS),
                        i32::from(z) << FINE_BITS,
                    ]
                };
                let [west, north, east, south] = obstacle.area;
                let time = ray.meets_box(
                    corner(west, north, obstacle.bottom),
                    corner(east, south, obstacle.top),
                );
                keep_first(
                    &mut best,
                    time,
                    Struck::Obstacle(Cell::new(x as i16, y as i16)),
                );
            }
        }
        best
    }

    /// What is solid at height `z` in the corner of a cell that lies `towards` from its centre.
    #[inline(never)]
    fn fills_corner(&self, x: i32, y: i32, towards: [i32; 2], z: i32) -> Option<Struck> {
        if !self.may_reach(x, y, z) {
            return None;
        }
        let (east, south) = (towards[0] > 0, towards[1] > 0);
        let mut found = None;
        self.each_slab(x, y, |floor, bottom, struck| {
            let top = floor.z + floor.east * i32::from(east) + floor.south * i32::from(south);
            if (bottom + 1..0).contains(&(z - (top << FINE_BITS))) {
                found = Some(struck);
            }
        });
        let mut boxes = self.obstacles.in_cell(self.terrain.index(x, y)?).iter();
        let filled = boxes.any(|obstacle| {
            let area = obstacle.area;
            (if east { area[2] >= 16 } else { area[0] == 0 })
                && (if south { area[3] >= 16 } else { area[1] == 0 })
                && (i32::from(obstacle.bottom)..obstacle.top.into()).contains(&(z >> FINE_BITS))
                && self.obstacles.is_there(obstacle)
        });
        found.or(filled.then_some(Struck::Obstacle(Cell::new(x as i16, y as i16))))
    }
}
