//! Puts a sprite in one view of a baked scene, and compares the engine's cut with the rays.

use crate::rays::Rays;
use dimetric::Map;
use dimetric::internal::occlusion::{Coverage, Placement, Stencil, card_of};
use dimetric::internal::prelude::*;
use dimetric::internal::{MapState, View};
use dimetric::space::{Fx, WorldPos};
use dimetric_bake::internal::scene::{DVec2, DVec3, Face, Floor, Scene};
use dimetric_bake::internal::{bake_scene, import};
use dimetric_bake::{Options, TurnQuality};

/// How far the footprint reaches from the foot, in world units.
const RADIUS: f64 = 6.0;

/// A scene, and the map baked from it.
pub struct World {
    pub scene: Scene,
    pub map: Map<'static>,
}

impl World {
    /// With an exact turn. `path` is from the project's root.
    pub fn bake(path: &str, turn_steps: u8) -> Self {
        let options = Options::default().turn_steps(turn_steps);
        Self::bake_with(path, &options.turn_quality(TurnQuality::Exact))
    }

    pub fn bake_with(path: &str, options: &Options) -> Self {
        let scene = import::load(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let map = bake_scene(&scene, options);
        Self {
            map: map.unwrap().leak(),
            scene,
        }
    }

    pub fn views(&self) -> std::ops::Range<usize> {
        0..4 * usize::from(self.map.header().turn_steps)
    }

    /// The floor of one level at a point, and its height there.
    pub fn floor(&self, at: DVec2, on_deck: bool) -> Option<(Floor, f64)> {
        let corner = (at / 16.0).floor();
        let cell = self.scene.grid.get(corner.x as i32, corner.y as i32)?;
        let floor = if on_deck {
            cell.deck?.floor
        } else {
            cell.ground?
        };
        Some((floor, floor.z_at(at - corner * 16.0)))
    }

    /// A 16×32 sprite on its feet, if it may stand there.
    pub fn stand(&self, at: DVec2, on_deck: bool) -> Option<Sprite> {
        let (_, z) = self
            .floor(at, on_deck)
            .filter(|(floor, _)| !floor.blocked)?;
        let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
        let under = corners
            .iter()
            .filter_map(|&corner| self.floor(at + DVec2::from(corner) * RADIUS, on_deck));
        // What is more than a step up is a wall beside the foot, not a floor under it.
        let walkable = under.filter(|&(floor, height)| !floor.blocked && height <= z + 8.0);
        Some(Sprite {
            foot: (at.extend(z) * 256.0).round() / 256.0,
            floor: walkable
                .fold(z, |highest, (_, height)| highest.max(height))
                .round() as i32,
            size: [16, 32],
            corner: [-8, -32],
            opaque: [0, 0, 15, 31],
            lying: false,
        })
    }

    pub fn trial(&self, view: usize, states: &[u8]) -> Trial<'_> {
        self.trial_inside(view, states, None, &|_| false)
    }

    /// The same from inside a cutaway, in which some faces should be `gone`.
    pub fn trial_inside(
        &self,
        view: usize,
        states: &[u8],
        cutaway: Option<usize>,
        gone: &dyn Fn(&Face) -> bool,
    ) -> Trial<'_> {
        let name = format!(
            "{}, view {view}, switches {states:?}, cutaway {cutaway:?}",
            self.map.name()
        );
        let view = self.map.cut_away_view(view, cutaway).unwrap();
        let set = |scenery: MapState, (switch, &state)| scenery.with(switch, state);
        Trial {
            name,
            view,
            scenery: states.iter().enumerate().fold(self.map.first_state(), set),
            rays: Rays::new(&self.scene, view.projection().coefficients(), states, gone),
            stencil: Stencil::new(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    /// In whole 256ths, as the engine holds it.
    pub foot: DVec3,
    pub floor: i32,
    pub size: [i32; 2],
    /// From the foot.
    pub corner: [i32; 2],
    /// The first column, first row, last column and last row with pixels.
    pub opaque: [i32; 4],
    pub lying: bool,
}

impl Sprite {
    pub fn position(&self) -> WorldPos {
        let [x, y, z] = self.foot.to_array().map(Fx::from_num);
        WorldPos { x, y, z }
    }
}

/// Sums over placements.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub placements: usize,
    pub partly_hidden: usize,
    /// Placements that stage 1 spared the cut.
    pub spared: usize,
    pub pixels: usize,
    pub hidden: usize,
    /// Pixels on which the engine and a borderline ray disagree.
    pub differing: usize,
    /// Pixels that a packed view hides and the rays do not.
    pub wrongly_hidden: usize,
}

impl Tally {
    pub fn assert_agreement(&self) {
        assert!(
            self.placements > 0 && self.differing * 200 <= self.pixels,
            "{self:?}"
        );
    }
}

pub struct Trial<'a> {
    name: String,
    view: View<'static>,
    scenery: MapState,
    pub rays: Rays<'a>,
    /// Used again and again, as the stage does.
    stencil: Stencil,
}

impl Trial<'_> {
    /// Returns how many pixels the engine hid. A foot all but halfway between two pixels, where
    /// either is right, is not tried.
    pub fn place(&mut self, sprite: &Sprite, tally: &mut Tally) -> Option<usize> {
        let exact = self.rays.on_screen(sprite.foot);
        if (exact - exact.floor() - 0.5).abs().min_element() < 1.0 / 64.0 {
            return None;
        }
        let (anchor, foot_height) = (exact.round().as_ivec2(), sprite.foot.z.round());
        let (has_mask, cut) = self.engine(sprite);
        let [left, top, right, bottom] = sprite.opaque;
        let (mut pixels, mut hidden, mut removed) = (0, 0, 0);
        for (column, row) in (top..=bottom).flat_map(|y| (left..=right).map(move |x| (x, y))) {
            let (x, y) = (
                anchor.x + sprite.corner[0] + column,
                anchor.y + sprite.corner[1] + row,
            );
            let above_floor = foot_height.max(sprite.floor.into()) + 0.5;
            let on_card = foot_height + f64::from(anchor.y - y) - 0.5;
            let threshold = if sprite.lying {
                above_floor
            } else {
                above_floor.max(on_card)
            };
            let hit = self.rays.hit(x, y);
            let is_hidden = hit.is_some_and(|z| z >= threshold);
            let (word, shift) = nibble(sprite, column, row);
            let is_removed = cut[word] >> shift & 15 == 0;
            let describe = || {
                format!(
                    "{}: pixel ({x}, {y}) hits {hit:?} against {threshold}; {sprite:?}",
                    self.name
                )
            };
            assert!(
                has_mask || !is_removed,
                "stage 1 missed an occluder in {}",
                describe()
            );
            if is_removed && !is_hidden && self.view.is_packed() {
                tally.wrongly_hidden += 1;
            } else if is_hidden != is_removed {
                let is_borderline = hit.is_some_and(|z| (z - threshold).abs() <= 0.5);
                assert!(
                    is_borderline || self.rays.grazes(x, y, threshold),
                    "the cut is wrong in {}",
                    describe()
                );
                tally.differing += 1;
            }
            pixels += 1;
            hidden += usize::from(is_hidden);
            removed += usize::from(is_removed);
        }
        tally.placements += 1;
        tally.partly_hidden += usize::from(0 < hidden && hidden < pixels);
        tally.spared += usize::from(!has_mask);
        tally.pixels += pixels;
        tally.hidden += hidden;
        Some(removed)
    }

    /// What stage 1 says, and the picture that stage 2 would leave.
    fn engine(&mut self, sprite: &Sprite) -> (bool, Vec<u32>) {
        let [left, top, right, bottom] = sprite.opaque;
        let mut picture = vec![0; (sprite.size[0] * sprite.size[1] / 8) as usize];
        for (column, row) in (top..=bottom).flat_map(|y| (left..=right).map(move |x| (x, y))) {
            let (word, shift) = nibble(sprite, column, row);
            picture[word] |= (1 + (column + 4 * row) as u32 % 15) << shift;
        }
        let placement = Placement {
            foot: sprite.position(),
            corner: sprite.corner.map(|pixels| pixels as i8),
            size: sprite.size.map(|pixels| pixels as u8),
            opaque: sprite.opaque.map(|pixels| pixels as u8),
            lying: sprite.lying,
            floor: sprite.floor,
        };
        let (for_masks, body, corner) = card_of(&placement, &self.view);

        let mut cut = vec![0; picture.len()];
        match self.stencil.trace(&self.view, &self.scenery, &body, corner) {
            Coverage::Clear => cut.copy_from_slice(&picture),
            Coverage::Partial => self
                .stencil
                .cut(&picture, sprite.size[0] as usize, &mut cut),
            Coverage::Hidden => {}
        }
        for (before, after) in picture.iter().zip(&cut) {
            let is_sound = |n: u32| [0, before >> (4 * n) & 15].contains(&(after >> (4 * n) & 15));
            assert!((0..8).all(is_sound), "the cut recoloured {sprite:?}");
        }
        (for_masks.mask_in_front(&self.view), cut)
    }
}

/// The word and the bit of a pixel in 4bpp tiles.
fn nibble(sprite: &Sprite, column: i32, row: i32) -> (usize, i32) {
    let tile = row / 8 * (sprite.size[0] / 8) + column / 8;
    ((tile * 8 + row % 8) as usize, column % 8 * 4)
}
