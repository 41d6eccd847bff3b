//! Gives each colour of the art an ink at each level of light that falls on it.
//!
//! The art's own colours are never changed. If its shades would take a map past [`MAX_COLORS`],
//! those that are missed least give way to their nearest neighbours.

use std::collections::{BTreeMap, HashMap};

use super::Ink;
use super::light::{DARKEST, LIGHTEST, LightMap, shade};
use crate::scene::{Color, Face, MAX_COLORS, MAX_PHASES, Scene, true_normal};

const LEVELS: usize = (LIGHTEST - DARKEST + 1) as usize;

/// A colour in each phase of the clock. Phases past the clock's last repeat the first.
pub type Cycle = [Color; MAX_PHASES];

/// Numbers cycles in the order in which they are met.
#[derive(Default)]
struct Numbering {
    cycles: Vec<Cycle>,
    numbers: HashMap<Cycle, usize>,
}

impl Numbering {
    fn number(&mut self, cycle: Cycle) -> usize {
        *self.numbers.entry(cycle).or_insert_with(|| {
            self.cycles.push(cycle);
            self.cycles.len() - 1
        })
    }
}

pub(super) struct Inks {
    pub cycles: Vec<Cycle>,
    /// For each texel of each texture, its row of `lit`.
    art: Vec<Vec<u32>>,
    lit: Vec<[Ink; LEVELS]>,
    /// For each of the scene's outlines.
    pub outlines: Vec<Ink>,
    /// For colours that are drawn as they are.
    still: HashMap<Color, Ink>,
}

fn column(level: i8) -> usize {
    (level.clamp(DARKEST, LIGHTEST) - DARKEST) as usize
}

impl Inks {
    /// `light` has each face with the light on its sides, once for each way that it can be lit.
    pub fn new<'a>(
        scene: &Scene,
        light: impl Iterator<Item = (&'a Face, &'a [LightMap; 2])>,
    ) -> Self {
        // How much of each texture lies in each level of light.
        let mut exposure = vec![[0.0; LEVELS]; scene.textures.len()];
        for (face, sides) in light {
            // The camera looks down at 30°, so it never sees what faces the ground.
            let underside = true_normal(face.plane().normal).z < -0.87 && !face.two_sided;
            let area = if underside {
                0.0
            } else {
                face.area_vector().length()
            };
            for side in &sides[..1 + usize::from(face.two_sided)] {
                let share = area / side.levels().len() as f64;
                for &level in side.levels() {
                    exposure[face.texture][column(level)] += share;
                }
            }
        }

        let mut sources = Numbering::default();
        let mut usage: Vec<[f64; LEVELS]> = Vec::new();
        let mut art = Vec::new();
        let phases = usize::from(scene.clock.phases);
        for (texture, exposure) in scene.textures.iter().zip(&exposure) {
            let number = |index: usize| {
                let first = texture.texel(index, 0)?;
                let source = sources.number(std::array::from_fn(|phase| {
                    let color = texture.texel(index, phase).filter(|_| phase < phases);
                    color.unwrap_or(first)
                }));
                usage.resize(sources.cycles.len(), [0.0; LEVELS]);
                let relight = texture.notes.get(index).map_or(0, |note| note.relight);
                for (level, area) in (DARKEST..).zip(exposure) {
                    usage[source][column(level + relight)] += area / texture.area() as f64;
                }
                Some(source as u32)
            };
            let numbers = (0..texture.area()).map(number);
            art.push(numbers.map(Option::unwrap_or_default).collect());
        }

        let painted = scene.painting.iter().flat_map(|painting| {
            (0..painting.image.area()).filter_map(|index| painting.image.texel(index, 0))
        });
        let mut unlit: Vec<Color> = painted.chain(scene.outlines.iter().copied()).collect();
        unlit.sort_unstable();
        unlit.dedup();
        let mut weights: BTreeMap<Color, f64> = unlit.iter().map(|&it| (it, KEPT)).collect();
        for (cycle, usage) in sources.cycles.iter().zip(&usage) {
            for (level, &area) in (DARKEST..).zip(usage).filter(|(_, area)| **area > 0.0) {
                for &color in &cycle[..phases] {
                    let weight = weights.entry(shade(color, level, &scene.light));
                    *weight.or_default() += if level == 0 { KEPT } else { area };
                }
            }
        }
        let merged = merge_shades(weights);

        let mut inks = Numbering::default();
        // Past the last ink, which no map that fits the console reaches, colours share it.
        let mut ink = |cycle: Cycle| inks.number(cycle).min(Ink::MAX.into()) as Ink;
        let still: HashMap<Color, Ink> = (unlit.into_iter())
            .map(|color| (color, ink([color; MAX_PHASES])))
            .collect();
        let mut lit = vec![[0; LEVELS]; usage.len()];
        for ((cycle, usage), row) in sources.cycles.iter().zip(&usage).zip(&mut lit) {
            for level in (DARKEST..=LIGHTEST).filter(|&level| usage[column(level)] > 0.0) {
                row[column(level)] = ink(cycle.map(|color| {
                    let color = shade(color, level, &scene.light);
                    merged.get(&color).copied().unwrap_or(color)
                }));
            }
        }
        Self {
            cycles: inks.cycles,
            art,
            lit,
            outlines: scene.outlines.iter().map(|color| still[color]).collect(),
            still,
        }
    }

    /// The ink of a texel that is not a hole.
    #[inline]
    pub fn texel(&self, texture: usize, texel: usize, level: i8) -> Ink {
        self.lit[self.art[texture][texel] as usize][column(level)]
    }

    /// The ink of a colour of the painting.
    pub fn painted(&self, color: Color) -> Ink {
        self.still[&color]
    }
}

/// The weight of a colour that must stay.
const KEPT: f64 = f64::INFINITY;

/// Which shades to replace, and by what, to fit the palette. Art that cannot fit even without its
/// shades is left whole, for the packer to reduce and report.
fn merge_shades(weights: BTreeMap<Color, f64>) -> HashMap<Color, Color> {
    let (kept, mut shades): (Vec<_>, Vec<_>) = weights.into_iter().partition(|it| it.1 == KEPT);
    // Art that is only ever seen shaded may have any number of colours; merging is quadratic.
    if kept.len() > MAX_COLORS || shades.len() > MAX_COLORS * LEVELS {
        return HashMap::new();
    }
    let nearest = |color: Color, shades: &[(Color, f64)]| {
        let others = kept.iter().chain(shades).map(|it| it.0);
        let others = others.filter(|&other| other != color);
        let nearest = others.min_by_key(|&other| color.difference(other));
        nearest.unwrap_or(color)
    };
    let mut neighbours: Vec<Color> = shades.iter().map(|it| nearest(it.0, &shades)).collect();
    let mut dropped = Vec::new();
    while kept.len() + shades.len() > MAX_COLORS {
        // The root keeps small things from losing their shading to large ones.
        let cost = |i: usize| shades[i].1.sqrt() * f64::from(shades[i].0.difference(neighbours[i]));
        let Some(least) = (0..shades.len()).min_by(|&i, &j| cost(i).total_cmp(&cost(j))) else {
            break;
        };
        let ((gone, weight), heir) = (shades.remove(least), neighbours.remove(least));
        dropped.push(gone);
        for i in 0..shades.len() {
            if shades[i].0 == heir {
                shades[i].1 += weight;
            }
            if neighbours[i] == gone {
                neighbours[i] = nearest(shades[i].0, &shades);
            }
        }
    }
    let replace = |color| (color, nearest(color, &shades));
    dropped.into_iter().map(replace).collect()
}
