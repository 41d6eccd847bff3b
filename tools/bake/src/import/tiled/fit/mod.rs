//! Finds the solids that a picture may show.
//!
//! One picture often fits several: a floor and the far corner of a roof have the same outline. So
//! each family of solids offers its candidates at a cost, from how far the silhouette is from
//! theirs, how well their faces explain its shading, and how rare they are. `agree` then chooses.
//! Keeping the picture whole, as a prop, is always on offer.

mod shading;
mod silhouette;
mod slopes;
mod things;
mod walls;

use super::art::Art;
use super::hints::{Hints, Kind};
use super::shape::{Form, Shape};
use super::tunnel::Tunnel;
pub(super) use silhouette::Silhouette;

/// What it costs to keep a picture as a prop or in a loose box. A solid that costs more is refused.
const FALLBACK: f64 = 1.7;
/// A solid that costs less than this is beyond doubt.
const SURE: f64 = 1.2;
/// The most that neighbours can change a cost by.
const SWAY: f64 = 1.0;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub shape: Shape,
    /// In grains: about the mean distance between its outline and the picture's, top plus bottom.
    pub cost: f64,
}

impl Candidate {
    fn new(shape: Shape, cost: f64) -> Self {
        Self { shape, cost }
    }

    pub fn is_sure(&self) -> bool {
        self.shape.snug && self.cost < SURE
    }

    /// Whether the author should look at it: it is a loose box, a solid that fits badly, or a prop
    /// that stands on its tile as a solid would.
    pub fn is_doubtful(&self, outline: &Silhouette) -> bool {
        match self.shape.form {
            Form::Prop => self.cost >= FALLBACK && outline.as_ground().is_some(),
            Form::Block if self.shape.size().z == 0.0 => false,
            Form::Block => !self.shape.snug,
            Form::Roof { .. } => false,
            _ => self.cost > SURE,
        }
    }
}

/// What is known about a picture before it is fitted.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub art: &'a Art,
    pub outline: &'a Silhouette,
    pub hints: Hints,
    /// The usual tile of the lowest layer, on which walls are likely to stand.
    pub ground: Shape,
}

/// The block on the whole tile, if the picture is plainly one.
pub(super) fn plain_block(outline: &Silhouette) -> Option<Shape> {
    let tile = outline.tile_block();
    let fits = outline.spans_tile() && tile.above < 0.9 && tile.below < 0.9;
    let round = outline.roundness().iter().sum::<f64>() + 0.3 < tile.error();
    (fits && !round).then_some(tile.shape)
}

/// A loose box for a gate or the mouth of a cave, which has to stay in line with its wall. Nothing
/// for what is plainly no part of one.
pub(super) fn gateway(outline: &Silhouette) -> Option<Candidate> {
    let is_sturdy = outline.density > 0.9 && !outline.is_tree();
    is_sturdy.then(|| Candidate::new(things::loose_box(outline), FALLBACK))
}

/// A plane for pieces that go on from tile to tile as a fence does, however broken it is.
pub(super) fn railing(outline: &Silhouette) -> Option<Candidate> {
    things::railing(outline).map(|it| Candidate::new(it, FALLBACK))
}

impl Subject<'_> {
    /// One or more, the cheapest first. An outline that is plainly a block's is tried as a slope
    /// only if it lies `beside_slopes`.
    pub fn candidates(&self, beside_slopes: bool) -> Vec<Candidate> {
        let mut found = match self.hints.kind {
            None => self.guesses(beside_slopes),
            Some(kind) => self.told(kind),
        };
        found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let cheapest = found[0].cost;
        found.retain(|it| it.cost <= cheapest + SWAY);
        if let Some(height) = self.hints.height {
            for Candidate { shape, .. } in found.iter_mut().filter(|it| it.shape.form != Form::Prop)
            {
                shape.max.z = shape.min.z + height.round();
                if let Form::Slope { low, .. } | Form::Roof { eaves: low, .. } = &mut shape.form {
                    *low = if *low < height.round() { *low } else { 0.0 };
                }
            }
        }
        found
    }

    fn guesses(&self, beside_slopes: bool) -> Vec<Candidate> {
        let (outline, tile) = (self.outline, self.outline.tile_block());
        if let Some(block) = plain_block(outline) {
            if Tunnel::find(self.art, block.boxes()[0], outline.span).is_some() {
                return vec![Candidate::new(block.loose(), SURE)];
            }
            let mut found = vec![Candidate::new(block, tile.error())];
            if beside_slopes || tile.above > 0.5 {
                let slopes = slopes::closed(outline, tile, self.hints.up).into_iter();
                let slopes = slopes.chain(slopes::with_eaves(outline, self.hints.up));
                // Paths and rugs shade a floor too, so that alone must not raise it.
                // Nor must a shore that dips by a few pixels make a ramp of the ground.
                let is_gentle =
                    |it: &Shape| it.uphill().is_some() && it.size().z < outline.span / 2.0;
                let slopes = slopes.filter(|it| !is_gentle(&it.shape));
                found.extend(slopes.map(|it| Candidate::new(it.shape, it.cost + 0.3)));
                shading::weigh(self.art, &mut found);
            }
            return found;
        }
        if outline.is_tree() {
            return vec![Candidate::new(things::prop(outline), SURE)];
        }
        let mut found = slopes::with_eaves(outline, self.hints.up);
        shading::weigh(self.art, &mut found);
        if outline.width() > 2.0 * outline.span + 4.0 * outline.grain() {
            let building = things::panel(outline).or_else(|| things::building(outline, false));
            found.push(Candidate::new(
                building.unwrap_or(things::prop(outline)),
                FALLBACK,
            ));
            return found;
        }
        if outline.spans_tile() {
            let mut on_tile = slopes::open_stairs(outline, self.hints.up);
            on_tile.extend(slopes::sheets(outline, self.hints.up));
            if tile.below < 1.2 {
                let closed = slopes::closed(outline, tile, self.hints.up).into_iter();
                on_tile.extend(closed.filter(|it| slopes::is_likely(outline, tile, &it.shape)));
                on_tile.extend(slopes::between_banisters(outline, tile, self.hints.up));
            }
            // Eaves are like a base that is a little lower, but tiles stand on the levels of the grid.
            let levels = [self.ground.min.z, self.ground.max.z];
            for it in on_tile.iter_mut().filter(|_| !found.is_empty()) {
                let base = it.shape.min.z;
                it.cost += if levels.contains(&base) || base % (outline.span / 2.0) == 0.0 {
                    0.0
                } else {
                    0.5
                };
            }
            shading::weigh(self.art, &mut on_tile);
            found.extend(on_tile);
        }
        if outline.lies_flat() {
            found.push(Candidate::new(
                Shape::tile(outline.span, 0.0, 0.0).loose(),
                SURE,
            ));
            return found;
        }
        found.extend(walls::plans(outline, &self.ground, false));
        found.extend(things::crate_box(outline));
        let round = outline.roundness().iter().sum::<f64>() + 0.2;
        let masonry = things::masonry(outline)
            .filter(|_| round > SURE || outline.height() > 2.0 * outline.span);
        found.extend(masonry.map(|it| Candidate::new(it, round.min(FALLBACK) + 0.1)));
        found.push(match things::panel(outline) {
            Some(panel) => Candidate::new(panel, FALLBACK),
            None if round < FALLBACK => Candidate::new(things::prop(outline), round),
            None => Candidate::new(things::fallback(outline), FALLBACK),
        });
        found
    }

    /// The candidates of the kind that the author named.
    fn told(&self, kind: Kind) -> Vec<Candidate> {
        let (outline, tile) = (self.outline, self.outline.tile_block());
        let mut found = Vec::new();
        let last_resort = match kind {
            Kind::Floor => {
                let flat = outline.spans_tile() && tile.below < 1.0;
                let z = if flat { tile.shape.min.z.max(0.0) } else { 0.0 };
                Shape::tile(outline.span, z, z)
            }
            Kind::Slab | Kind::Block => tile.shape,
            Kind::Ramp | Kind::Stairs | Kind::Slope | Kind::Roof => {
                found = slopes::of_kind(outline, tile, kind, self.hints.up);
                shading::weigh(self.art, &mut found);
                tile.shape
            }
            Kind::Wall | Kind::Doorway => {
                found = walls::plans(outline, &self.ground, true);
                things::loose_box(outline)
            }
            Kind::Building => things::building(outline, true).unwrap_or(tile.shape),
            Kind::Prop | Kind::Decal => things::prop(outline),
            Kind::Sheet => things::sheet(outline),
        };
        if found.is_empty() {
            found.push(Candidate::new(last_resort, 0.0));
        }
        found
    }
}
