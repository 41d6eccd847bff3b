//! A material: its pictures as they are drawn, and as they are in a scene.

use crate::scene::Texture;

/// A material's pictures, each a list of variants.
pub(super) struct Art {
    pub top: Vec<Texture>,
    pub side: Vec<Texture>,
    pub lip: Vec<Texture>,
    pub border: bool,
}

/// A material whose textures are in the scene.
pub(super) struct Material {
    pub name: String,
    /// As drawn, for solids.
    pub top: Vec<usize>,
    pub side: Vec<usize>,
    /// The same with no holes, for the ground.
    pub ground: Vec<usize>,
    pub cliff: Vec<usize>,
    pub lip: Vec<usize>,
    pub border: bool,
    pub tags: u16,
    /// Whether the scene's author gave its pictures.
    pub own: bool,
}

/// A well-mixed number that is the same on every machine.
pub(super) fn hash(x: i32, y: i32) -> usize {
    let seed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32 + 1).wrapping_mul(0x85eb_ca6b);
    let mixed = (seed ^ seed >> 15).wrapping_mul(0x2c1b_3c6d);
    ((mixed ^ mixed >> 13).wrapping_mul(0x297a_2d39) >> 8) as usize
}

/// The variant for a cell, from a list that is not empty.
pub(super) fn variant(variants: &[usize], x: i32, y: i32) -> usize {
    variants[hash(x.abs(), y.abs()) % variants.len()]
}
