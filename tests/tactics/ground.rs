//! Terrains for tests, and the plain description that references read.

use dimetric::internal::prelude::*;
use dimetric::tactics::Spot;
use dimetric::terrain::{CellInfo, Deck, Ramp, Side, Surface, Terrain};
use dimetric_bake::internal::heights;

pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: i32) -> i32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as i32 % bound
    }
}

pub struct Ground {
    pub width: i16,
    pub cells: Vec<CellInfo>,
}

impl Ground {
    /// Heights in steps of 6 px; 0 is a hole.
    pub fn of<const WIDTH: usize>(rows: &[[i32; WIDTH]]) -> Self {
        let cell = |&steps: &i32| {
            let mut cell = CellInfo::default();
            cell.ground = (steps > 0).then(|| Surface::flat(6 * steps));
            cell
        };
        Self {
            width: WIDTH as i16,
            cells: rows.as_flattened().iter().map(cell).collect(),
        }
    }

    /// 12×12 cells with some of everything.
    pub fn random(dice: &mut Dice) -> Self {
        let surface = |dice: &mut Dice, z| {
            let mut surface = Surface::flat(z);
            surface.blocked = dice.below(15) == 0;
            surface.fences = [(); 4].map(|()| dice.below(14) == 0);
            surface.ramp = (dice.below(6) == 0).then(|| Ramp {
                uphill: Side::ALL[dice.below(4) as usize],
                rise: 4 + 4 * dice.below(4) as u8,
            });
            surface
        };
        let mut ground = Self::of(&[[0; 12]; 12]);
        for cell in &mut ground.cells {
            let (z, deck) = (6 + 6 * dice.below(4), 30 + 6 * dice.below(4));
            cell.ground = (dice.below(20) > 0).then(|| surface(dice, z));
            cell.water = cell.ground.is_some() && dice.below(12) == 0;
            cell.deck = (dice.below(4) == 0).then(|| Deck {
                surface: surface(dice, deck),
                underside: deck - 4,
            });
        }
        // The ground's fences are stored on one side of an edge only.
        for surface in ground
            .cells
            .iter_mut()
            .filter_map(|cell| cell.ground.as_mut())
        {
            (
                surface.fences[Side::North as usize],
                surface.fences[Side::West as usize],
            ) = (false, false);
        }
        ground
    }

    pub fn at(&mut self, x: usize, y: usize) -> &mut CellInfo {
        &mut self.cells[y * self.width as usize + x]
    }

    pub fn cell(&self, x: i16, y: i16) -> CellInfo {
        let inside = (0..self.width).contains(&x) && y >= 0;
        inside
            .then(|| self.cells.get((y * self.width + x) as usize).copied())
            .flatten()
            .unwrap_or_default()
    }

    pub fn surface(&self, spot: Spot) -> Option<Surface> {
        self.cell(spot.cell.x, spot.cell.y).surface(spot.level)
    }

    pub fn terrain(&self) -> Terrain<'static> {
        let heights = Box::leak(Box::new(
            heights::encode(self.width as usize, 6, &self.cells).unwrap(),
        ));
        Terrain::new(heights.source(), vec![0; Terrain::words(32, 32)].leak()).unwrap()
    }
}

/// A surface's height at a point of its cell, given from 0 to 1 along each axis.
pub fn height(surface: &Surface, east: f64, south: f64) -> f64 {
    let climbed = surface.ramp.map_or(0.0, |ramp| {
        f64::from(ramp.rise) * [1.0 - south, east, south, 1.0 - east][ramp.uphill as usize]
    });
    f64::from(surface.z) + climbed
}
