//! Where walkers may go on a Tiled map.

use std::collections::HashMap;

use glam::{DVec2, DVec3, IVec2};

use super::barriers::{self, Heights, cells};
use super::bodies::Body;
use super::carve::{Carved, carve};
use super::collage::Stamp;
use super::hints::Kind;
use super::layers::Role;
use super::properties::Blocking;
use super::rect::Rect;
use super::shape::{Cuboid, Form, Shape, project, unproject};
use super::solved::Solved;
use crate::import::surfaces::{Slab, Surfaces};
use crate::scene::{CELL, Direction, Floor, Ramp, WalkGrid};

/// A prop or a wall lower than this is stepped through, in pixels.
const ANKLE: f64 = 6.0;

/// The cells that a shape stands on.
pub(super) fn footprint(shape: &Shape) -> Rect {
    let reach = if shape.form == Form::Prop {
        0.0
    } else {
        CELL / 4.0 - 0.5
    };
    let under = cells(shape.min.truncate(), shape.max.truncate(), reach);
    let middle = Rect::holding([shape.foot().truncate() / CELL].into_iter());
    if under.area() > 0 { under } else { middle }
}

impl Solved<'_> {
    pub fn walk_grid(&self, notes: &mut Vec<String>) -> WalkGrid {
        let mut grid = self.floors();
        let is_marked = |stamp: &&Stamp| {
            let blocks = self
                .blocking(stamp)
                .is_some_and(|it| it.borrowed && it.blocked);
            blocks || !self.pictures.sources[stamp.art].figures.is_empty()
        };
        let firm = |(_, body): &(&Stamp, Option<&Body>)| {
            body.is_some_and(|it| it.shape.is_firm(self.span))
        };
        let floors = || self.stamps().filter(firm).map(|it| it.0);
        // In a game with gravity the ground itself is solid, and that must not shut the whole map.
        let all_solid = floors().filter(is_marked).count() * 10 > floors().count() * 9;
        if all_solid {
            let note = "nearly every floor has a collision shape or a property such as `solid`, so \
                        these were ignored on floors; `blocked` keeps walkers off one";
            notes.push(note.to_owned());
        }
        for (stamp, body) in self.stamps().filter(|it| !(all_solid && firm(it))) {
            self.add_marks(&mut grid, stamp, body);
        }
        self.add_things(&mut grid);
        for layer in &self.layers.collision {
            let z = layer.told().z;
            for tile in &layer.tiles {
                let corner = unproject(tile.at.as_dvec2(), z.unwrap_or(0.0)) + self.shift;
                let heights = z
                    .map(|_| (corner.z, corner.z + self.span))
                    .filter(|_| !self.grid.is_flat());
                barriers::block(&mut grid, self.tile_cells(corner), heights);
            }
        }
        grid
    }

    fn stamps(&self) -> impl Iterator<Item = (&Stamp, Option<&Body>)> {
        let bodies = self
            .bodies
            .of_stamp
            .iter()
            .map(|it| it.map(|it| &self.bodies.all[it]));
        self.pictures.stamps.iter().zip(bodies)
    }

    fn blocking(&self, stamp: &Stamp) -> Option<Blocking> {
        self.pictures.hints[stamp.art]
            .blocking
            .or(self.layers.drawn[stamp.layer].setting.blocking)
    }

    fn tile_cells(&self, corner: DVec3) -> Rect {
        cells(corner.truncate(), corner.truncate() + self.span, 0.0)
    }

    /// The cells of which an image layer is the ground. It is that if the map has no other.
    pub fn painted_ground(&self, body: &Body) -> Vec<IVec2> {
        let layer = &self.layers.drawn[body.layer];
        let unsaid = || body.layer <= self.bodies.lowest && self.bodies.usual_floor().is_none();
        if layer.role != Role::Image
            || !layer.setting.blocking.map_or_else(unsaid, |it| !it.blocked)
        {
            return Vec::new();
        }
        let art = &self.pictures.arts[body.art];
        let corners = super::skin::corners(art.rect.moved(body.at));
        let area = Rect::holding(
            corners
                .iter()
                .map(|at| unproject(at.as_dvec2(), body.lift).truncate() / CELL),
        );
        let pixel = |cell: &IVec2| {
            project(((cell.as_dvec2() + 0.5) * CELL).extend(body.lift))
                .floor()
                .as_ivec2()
        };
        area.pixels()
            .filter(|cell| art.is_matter(pixel(cell) - body.at))
            .collect()
    }

    fn floors(&self) -> WalkGrid {
        let mut surfaces = Surfaces::new(self.area.size().x as usize, self.area.size().y as usize);
        for body in &self.bodies.all {
            let (shape, layer) = (
                body.placed().moved(self.shift),
                &self.layers.drawn[body.layer],
            );
            let named = layer.element.name().trim().eq_ignore_ascii_case("water");
            let water = body.hints.water.or(layer.setting.water);
            let is_firm = body.shape.is_firm(self.span);
            let own = cells(shape.min.truncate(), shape.max.truncate(), 0.0)
                .pixels()
                .filter(|_| is_firm);
            for cell in own.chain(
                self.painted_ground(body)
                    .into_iter()
                    .map(|it| it - self.area.min),
            ) {
                let blocked =
                    body.hints.blocking.or(layer.setting.blocking) == Some(Blocking::own(true));
                let slab = Slab {
                    floor: Floor {
                        blocked,
                        ..floor(&shape, cell)
                    },
                    underside: shape.min.z as u16,
                    water: water.unwrap_or(named || self.pictures.arts[body.art].watery),
                };
                surfaces.add(cell, slab);
            }
        }
        surfaces.into_grid()
    }

    /// A tile with no picture lies on what it is drawn over, unless its layer has a height.
    pub fn lift_of_unseen(&self, stamp: &Stamp) -> f64 {
        let told = self.layers.drawn[stamp.layer].told().z;
        let middle = stamp.at.as_dvec2() + DVec2::Y * self.span / 2.0;
        let seen = self.columns.hit(middle, f64::MAX).filter(|it| it.on_top);
        // On a floor that is only a thin slab, it keeps to the middle of its tile.
        let seen = seen.map(|it| if it.z < self.span / 4.0 { 0.0 } else { it.z });
        let lowest = (stamp.layer == self.bodies.lowest).then_some(0.0);
        told.or(lowest)
            .or(seen)
            .unwrap_or(self.levels[stamp.layer].z)
    }

    /// Applies a tile's collision shapes, and its properties unless its body has them.
    fn add_marks(&self, grid: &mut WalkGrid, stamp: &Stamp, body: Option<&Body>) {
        let (blocking, figures) = (
            self.blocking(stamp),
            &self.pictures.sources[stamp.art].figures,
        );
        let solid =
            body.filter(|it| it.host.is_none() && (it.shape.size().z > 0.0 || it.shape.snug));
        let lift = body.map_or_else(|| self.lift_of_unseen(stamp), |it| it.lift);
        let corner = unproject(stamp.at.as_dvec2(), lift) + self.shift;
        let shape = solid.map(|it| it.placed().moved(self.shift));
        let base = shape.map_or(corner.z, |it| it.min.z);
        let is_firm = solid.is_some_and(|it| it.shape.is_firm(self.span));
        let heights: Heights = Some(match shape {
            Some(shape) if is_firm => (shape.max.z, shape.max.z),
            Some(shape) => (shape.min.z, shape.max.z),
            None => (base, base + self.span.max(self.bodies.ground.max.z)),
        });
        let within = match shape.filter(|_| !is_firm) {
            // A shape that is drawn round a whole tree means its trunk, and not all that is behind.
            Some(shape) => footprint(&shape).union(cells(
                shape.min.truncate(),
                shape.max.truncate(),
                self.span / 2.0 - 1.0,
            )),
            None => self.tile_cells(corner),
        };
        if self.layers.drawn[stamp.layer].role == Role::Image
            || solid.is_some_and(|it| it.shape.is_wall())
        {
            return;
        }
        match blocking {
            // A bridge may say that the water under it can be crossed.
            Some(Blocking {
                blocked: false,
                borrowed,
            }) if borrowed && (is_firm || solid.is_none()) => {
                let covers = is_firm && stamp.layer > self.bodies.lowest;
                for cell in within.pixels().filter(|_| covers) {
                    barriers::change(grid, cell, heights, |floor| floor.blocked = false);
                }
            }
            Some(Blocking { blocked: false, .. }) => {}
            Some(Blocking { borrowed, .. })
                if solid.is_none() && figures.is_empty()
                    || is_firm && borrowed && figures.is_empty() =>
            {
                barriers::block(grid, within, heights);
            }
            _ => {
                let ground = |at: DVec2| {
                    (unproject(at + stamp.at.as_dvec2(), base - self.shift.z) + self.shift)
                        .truncate()
                };
                for figure in figures {
                    barriers::add_figure(grid, &figure.mapped(ground), within, heights);
                }
            }
        }
    }

    /// Puts walls, buildings and props in the way.
    fn add_things(&self, grid: &mut WalkGrid) {
        // An author who drew a collision layer has said what is in the way.
        let guess = self
            .layers
            .collision
            .iter()
            .all(|layer| layer.tiles.is_empty());
        let mut walls = HashMap::new();
        for body in self
            .bodies
            .all
            .iter()
            .filter(|it| it.host.is_none() && !it.shape.is_firm(self.span))
        {
            let (shape, stamp) = (
                body.placed().moved(self.shift),
                &self.pictures.stamps[body.stamp],
            );
            let told = body
                .hints
                .blocking
                .or(self.layers.drawn[body.layer].setting.blocking);
            let has_figures = !self.pictures.sources[stamp.art].figures.is_empty();
            let blocks = told.map_or(guess && shape.size().z >= ANKLE, |it| it.blocked);
            let is_doorway = body.hints.kind == Some(Kind::Doorway);
            if shape.size().z == 0.0 || is_doorway && told.is_none() {
                continue;
            }
            let corners = body.shape.corners();
            let carved = walls
                .entry((body.art, corners))
                .or_insert_with(|| carve(&self.pictures.arts[body.art], &body.shape, self.span));
            if let Some(Carved { barriers, .. }) = carved
                && told != Some(Blocking::own(true))
            {
                for wall in barriers
                    .iter()
                    .filter(|_| blocks || has_figures && told.is_none())
                {
                    let [min, max] = [wall.min, wall.max].map(|at| at + body.origin() + self.shift);
                    barriers::add_wall(grid, Cuboid { min, max });
                }
            } else if blocks && (!has_figures || shape.is_wall() || shape.form != Form::Prop) {
                barriers::block(grid, footprint(&shape), Some((shape.min.z, shape.max.z)));
            }
        }
    }
}

/// The walk grid has no corners of slopes. Those are level, at the height of their middle.
fn floor(shape: &Shape, cell: IVec2) -> Floor {
    let (centre, up) = ((cell.as_dvec2() + 0.5) * CELL, shape.uphill());
    let half = up.map_or(DVec3::ZERO, |up| up.vector()).truncate() * CELL / 2.0;
    let [low, high] = [centre - half, centre + half].map(|at| shape.height_at(at).round());
    let ramp = up.map(|up| Ramp {
        uphill: up,
        rise: (high - low).min(dimetric::internal::terrain::MAX_RISE.into()) as u8,
    });
    Floor {
        z: low as u16,
        ramp: ramp.filter(|ramp| ramp.rise > 0),
        ..Floor::default()
    }
}
