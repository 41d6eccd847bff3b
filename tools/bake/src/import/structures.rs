//! What is built on the grid itself: ramps, bridges and fences.

use std::ops::Range;

use dimetric::internal::terrain::MAX_RISE;
use glam::DVec3;
use indexmap::IndexMap;
use toml::Spanned;

use super::builder::{Builder, cells};
use super::document::Which;
use super::material::{Material, variant};
use super::terrain::{cell_corner, ends, wall};
use super::{builtin, schema};
use crate::Result;
use crate::paint::{Kind, Surface};
use crate::scene::{
    Deck, Direction, Edge, Face, Floor, HEADROOM, MAX_LEVELS, Ramp, Side, Storey, SwitchState,
    Texture, WalkCell,
};

/// How many cells of an area lie downhill of `cell`, and how many it has along the slope.
fn along_slope([corner, size]: [[i32; 2]; 2], cell: [i32; 2], up: Side) -> (i32, i32) {
    let axis = usize::from(matches!(up, Side::North | Side::South));
    let from_corner = cell[axis] - corner[axis];
    match up {
        Side::East | Side::South => (from_corner, size[axis]),
        Side::North | Side::West => (size[axis] - 1 - from_corner, size[axis]),
    }
}

/// Decks that are laid together: a bridge, or a room's upper floor.
pub(super) struct Span {
    pub name: &'static str,
    pub floors: IndexMap<[i32; 2], Floor>,
    pub thickness: u16,
    pub state: Option<SwitchState>,
    /// Its outer edges are drawn as drops. Otherwise its cells have borders, as the ground's do.
    pub has_brinks: bool,
}

/// A face that is there in only one state of a switch. A painting shows only the first.
fn in_state(face: Face, state: Option<SwitchState>) -> Face {
    let surface = face
        .surface
        .filter(|_| state.is_none_or(|it| it.state == 0));
    Face {
        state,
        surface,
        ..face
    }
}

impl Builder<'_> {
    /// One cell's share of a slope that climbs `rise` pixels from `z`.
    pub fn slope(
        &self,
        [z, rise]: [i32; 2],
        (index, length): (i32, i32),
        up: Side,
        span: Range<usize>,
    ) -> Result<Floor> {
        self.low_enough((z + rise).into(), span.clone())?;
        let (low, high) = (rise * index / length, rise * (index + 1) / length);
        let Ok(rise @ ..=MAX_RISE) = u8::try_from(high - low) else {
            let cause = format!("a ramp may climb {MAX_RISE} px in a cell");
            return Err(self.text.error(span, cause));
        };
        Ok(Floor {
            z: (z + low) as u16,
            ramp: (rise > 0).then_some(Ramp { uphill: up, rise }),
            ..Floor::default()
        })
    }

    fn ground(&self, [x, y]: [i32; 2]) -> Option<Floor> {
        self.scene.grid.get(x, y)?.ground
    }

    /// Changes a cell, if it is on the map.
    pub fn change(&mut self, [x, y]: [i32; 2], change: impl FnOnce(&mut WalkCell)) {
        if let Some(cell) = self.scene.grid.get_mut(x, y) {
            change(cell);
        }
    }

    pub fn add_ramp(&mut self, ramp: &Spanned<schema::Ramp>) -> Result<()> {
        let (span, ramp) = (ramp.span(), ramp.get_ref());
        let up = ramp.up.0;
        let (area, (dx, dy)) = (self.area(&ramp.at, ramp.size)?, up.step());
        let mut floors = Vec::new();
        for [x, y] in cells(area) {
            let (index, length) = along_slope(area, [x, y], up);
            let along = |by: i32| self.ground([x + dx * by, y + dy * by]);
            let (Some(here), Some(foot)) = (along(0), along(-index)) else {
                let cause = format!("the ramp has no ground under cell ({x}, {y})");
                return Err(self.text.error(ramp.at.span(), cause));
            };
            let given = ramp.rise.map(|steps| steps.0 * i32::from(self.scene.step));
            let next = along(length - index).map(|it| i32::from(it.z) - i32::from(foot.z));
            let Some(rise) = given.or(next).filter(|&rise| rise > 0) else {
                let cause = "the ground at this ramp's `up` end is no higher than its foot";
                let help = "give the ramp's cells the lower height, turn it, or give `rise`";
                return Err(self.text.error(span, cause).with_help(help));
            };
            let floor = self.slope([foot.z.into(), rise], (index, length), up, span.clone())?;
            let blocked = here.blocked;
            floors.push(([x, y], Floor { blocked, ..floor }));
        }
        for (cell, floor) in floors {
            self.change(cell, |cell| cell.ground = Some(floor));
        }
        Ok(())
    }

    /// Lays a deck over a cell. One that is always there blocks the ground if it leaves no headroom.
    pub fn lay_deck(
        &mut self,
        cell: [i32; 2],
        deck: Deck,
        state: Option<SwitchState>,
        span: Range<usize>,
    ) -> Result<()> {
        let [x, y] = cell;
        let is_instead = |other: &Storey| {
            other
                .state
                .zip(state)
                .is_some_and(|(a, b)| a.switch == b.switch && a != b)
        };
        let overlaps = |other: &Storey| {
            other.underside.is_some_and(|underside| {
                underside < deck.floor.top() && deck.underside < other.floor.top()
                    || other.floor.z == deck.floor.z
            })
        };
        if let Some(other) = self
            .scene
            .grid
            .storeys(cell)
            .iter()
            .find(|it| overlaps(it) && !is_instead(it))
        {
            let cause = format!(
                "cell ({x}, {y}) already has a deck at {} px, which this one runs into",
                other.floor.z
            );
            return Err(self.text.error(span, cause));
        }
        if !self.scene.grid.add_deck(cell, deck, state) {
            let cause = format!(
                "cell ({x}, {y}) may have {} decks over its ground, and this is one more",
                MAX_LEVELS - 1
            );
            return Err(self.text.error(span, cause));
        }
        self.change(cell, |cell| {
            if let Some(ground) = &mut cell.ground {
                ground.blocked |= state.is_none() && deck.underside < ground.top() + HEADROOM;
            }
        });
        Ok(())
    }

    pub fn add_bridge(&mut self, bridge: &Spanned<schema::Bridge>) -> Result<()> {
        let (span, bridge) = (bridge.span(), bridge.get_ref());
        let (area, step) = (
            self.area(&bridge.at, bridge.size)?,
            i32::from(self.scene.step),
        );
        let (up, rise) = match (bridge.up, bridge.rise) {
            (Some(up), Some(rise)) => (up.0, rise.0 * step),
            (None, None) => (Side::North, 0),
            _ => {
                return Err(self
                    .text
                    .error(span, "a bridge's `up` and `rise` go together"));
            }
        };
        let material = self.material_or(bridge.material.as_ref(), "wood")?;
        let thickness = bridge.thickness.map_or(4, |it| it.0 as u16);
        let z = bridge.height.get_ref().0 * step;
        let mut floors = IndexMap::new();
        for cell @ [x, y] in cells(area) {
            let mut floor = self.slope([z, rise], along_slope(area, cell, up), up, span.clone())?;
            floor.blocked = bridge.blocked;
            let sunk = |ground: Floor| ground.z > floor.z || ground.top() >= floor.top();
            if self.ground(cell).is_some_and(sunk) {
                let cause = format!("the bridge is not above the ground at cell ({x}, {y})");
                return Err(self.text.error(bridge.height.span(), cause));
            }
            floors.insert(cell, floor);
        }
        let state = self.state([&bridge.switch, &bridge.state])?;
        self.add_span(
            &Span {
                name: "bridge",
                floors,
                thickness,
                state,
                has_brinks: true,
            },
            &material,
            span,
        )
    }

    /// Lays decks, and makes a piece of their faces.
    pub fn add_span(
        &mut self,
        decks: &Span,
        material: &Material,
        span: Range<usize>,
    ) -> Result<()> {
        let (thickness, mut faces) = (f64::from(decks.thickness), Vec::new());
        for (&cell, &floor) in &decks.floors {
            let [x, y] = cell;
            let underside = floor.z.saturating_sub(decks.thickness);
            self.lay_deck(cell, Deck { floor, underside }, decks.state, span.clone())?;
            let outer = |side: Side| {
                !decks
                    .floors
                    .contains_key(&[x + side.step().0, y + side.step().1])
            };
            let edge = |side| match side {
                _ if decks.has_brinks && outer(side) => Edge::Brink,
                Side::East | Side::South if !decks.has_brinks => Edge::Border,
                _ => Edge::Plain,
            };
            let top = self.floor_face(cell, floor, material, edge);
            let mut under = top.vertices.clone();
            for vertex in &mut under {
                vertex.position.z -= thickness;
                vertex.edge = Edge::Plain;
            }
            faces.extend([Face::new(under, -DVec3::Z, top.texture), top]);
            for side in Side::ALL.into_iter().filter(|&side| outer(side)) {
                let top = ends(side).map(|end| floor.z_at(end));
                let texture = variant(&material.cliff, x, y);
                let mut face = wall(cell, side, [top.map(|z| z - thickness), top, top], texture);
                let part = || format!("{side:?} of a bridge");
                face.surface = self.ground_surface(material, texture, Kind::Cliff, part);
                faces.push(face);
            }
        }
        self.scene.add_piece(
            decks.name,
            faces.into_iter().map(|face| in_state(face, decks.state)),
        );
        Ok(())
    }

    /// The number of a texture that the scene may have already.
    pub fn shared_texture(&mut self, texture: Texture) -> usize {
        let known = self.scene.textures.iter().position(|it| *it == texture);
        known.unwrap_or_else(|| self.scene.add_texture(texture))
    }

    fn fence_texture(&mut self, fence: &schema::Fence, span: Range<usize>) -> Result<usize> {
        let texture = match (&fence.image, fence.height) {
            (Some(image), None) if fence.without.is_empty() => return self.texture(image),
            (None, None) if fence.without.is_empty() => builtin::fence(),
            // The painting gives its colours and its holes.
            (None, Some(height)) if self.scene.painting.is_some() => {
                let post = builtin::fence().get(0, 1);
                Texture::from_fn(1, height.0 as u32, |_, _| post)
            }
            _ => {
                let cause = "`height` and `without` are for a fence cut from a painting, which \
                             needs `height` and has no `image`";
                return Err(self.text.error(span, cause));
            }
        };
        Ok(self.shared_texture(texture))
    }

    pub fn add_fence(&mut self, fence: &Spanned<schema::Fence>) -> Result<()> {
        let (span, fence) = (fence.span(), fence.get_ref());
        let (from, to) = (fence.from.get_ref().get(), fence.to.get_ref().get());
        let (least, most) = (from.min(to), from.max(to));
        // A fence is kept on the south or east side of the cells north or west of it.
        let (side, area) = match (most[0] - least[0], most[1] - least[1]) {
            (length @ 1.., 0) => (Side::South, [[least[0], least[1] - 1], [length, 1]]),
            (0, length @ 1..) => (Side::East, [[least[0] - 1, least[1]], [1, length]]),
            _ => {
                let cause = "a fence runs along x or along y, for one cell or more";
                return Err(self.text.error(fence.to.span(), cause));
            }
        };
        let texture = self.fence_texture(fence, span.clone())?;
        let height = f64::from(self.scene.textures[texture].height());
        let still = self.scene.textures[texture].frames() == 1;
        let surface = self.surface(|| Surface {
            has_patch: fence.height.is_none(),
            without: fence.without.iter().map(|color| color.0).collect(),
            ..Surface::new(
                format!("fence at {}", span.start),
                "side".into(),
                Kind::Cutout,
            )
        });
        let which = self
            .which(fence.deck, &fence.level, &fence.storey)?
            .unwrap_or(Which::Level(0));
        let (state, is_visible) = (
            self.state([&fence.switch, &fence.state])?,
            fence.visible != Some(false),
        );
        let mut run: Vec<Face> = Vec::new();
        for cell @ [x, y] in cells(area) {
            let (dx, dy) = side.step();
            let floors = [(cell, side), ([x + dx, y + dy], side.reversed())]
                .map(|(cell, side)| Some((cell, side, self.floor_of(cell, which)?)));
            let feet = floors.iter().flatten().map(|(own, _, storey)| {
                let shift = cell_corner(*own) - cell_corner(cell);
                ends(side).map(|end| storey.floor.z_at(end - shift))
            });
            let Some(foot) = feet.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])]) else {
                let what = which.describe();
                let cause = format!("the fence has no {what} at corner ({}, {})", x + dx, y + dy);
                return Err(self.text.error(span, cause));
            };
            let top = foot.map(|z| z + height);
            self.low_enough(top[0].max(top[1]), span.clone())?;
            let mut face = wall(cell, side, [foot, top, top], texture);
            face.two_sided = true;
            face.surface = surface.filter(|_| fence.painted.unwrap_or(still));
            // A piece is one level stretch, so that its box stays close to it.
            let lowest = |face: &Face| face.positions().map(|at| at.z).fold(f64::MAX, f64::min);
            if run.last().is_some_and(|last| lowest(last) != lowest(&face)) {
                self.scene.add_piece("fence", run.drain(..));
            }
            run.extend(is_visible.then(|| in_state(face, state)));
            for (cell, side, storey) in floors.into_iter().flatten() {
                self.scene.grid.bar(cell, &storey, Some(side), state);
            }
        }
        self.scene.add_piece("fence", run);
        Ok(())
    }
}
