//! Gives each colour of the art an ink at each level of light that falls on it.
//!
//! The art's own colours are never changed. If its shades would take a map past [`MAX_COLORS`],
//! those that are missed least give way to their nearest neighbours.
//!
//! The palette tells the console what glows, so no shade of a glowing colour is shared with another.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Ink;
use super::lamps::{self, Lamplight, lit};
use super::light::{DARKEST, LIGHTEST, LightMap};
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
    /// Each row has [`LEVELS`] for each [`Lamplight`].
    lit: Vec<Vec<Ink>>,
    /// Every shade of the colours that glow.
    pub glowing: BTreeSet<Color>,
    /// The scene's glowing colours that its art does not have.
    pub unused_glow: Vec<Color>,
    /// For each of the scene's outlines.
    pub outlines: Vec<Ink>,
    /// For colours that are drawn as they are.
    still: HashMap<Color, Ink>,
}

fn column(level: i8, lamplight: Lamplight) -> usize {
    lamplight as usize * LEVELS + (level.clamp(DARKEST, LIGHTEST) - DARKEST) as usize
}

/// The level and the lamplight of each column in turn.
fn columns() -> impl Iterator<Item = (i8, Lamplight)> {
    (0..).flat_map(|lamplight| (DARKEST..=LIGHTEST).map(move |level| (level, lamplight)))
}

impl Inks {
    /// `light` has each face with the sunlight and the lamplight on its sides, once for each way that it can be lit.
    pub fn new<'a>(
        scene: &Scene,
        light: impl Iterator<Item = (&'a Face, [&'a [LightMap; 2]; 2])>,
    ) -> Self {
        // How much of each texture lies in each level of light.
        let width = LEVELS * lamps::kinds(&scene.light);
        let mut exposure = vec![vec![0.0; width]; scene.textures.len()];
        for (face, [sun, lamps]) in light {
            // The camera looks down at 30°, so it never sees what faces the ground.
            let underside = true_normal(face.plane().normal).z < -0.87 && !face.two_sided;
            let area = if underside {
                0.0
            } else {
                face.area_vector().length()
            };
            for side in 0..1 + usize::from(face.two_sided) {
                // The two have the same grid, unless one of them is the same all over.
                let (sun, lamps) = (sun[side].levels(), lamps[side].levels());
                let spots = sun.len().max(lamps.len());
                let both = sun.iter().cycle().zip(lamps.iter().cycle()).take(spots);
                for (&level, &lamplight) in both {
                    exposure[face.texture][column(level, lamplight)] += area / spots as f64;
                }
            }
        }

        let mut sources = Numbering::default();
        let mut usage: Vec<Vec<f64>> = Vec::new();
        let mut art = Vec::new();
        let phases = usize::from(scene.clock.phases);
        for (texture, exposure) in scene.textures.iter().zip(&exposure) {
            let number = |index: usize| {
                let first = texture.texel(index, 0)?;
                let source = sources.number(std::array::from_fn(|phase| {
                    let color = texture.texel(index, phase).filter(|_| phase < phases);
                    color.unwrap_or(first)
                }));
                usage.resize_with(sources.cycles.len(), || vec![0.0; width]);
                let relight = texture.notes.get(index).map_or(0, |note| note.relight);
                for ((level, lamplight), area) in columns().zip(exposure) {
                    usage[source][column(level + relight, lamplight)] +=
                        area / texture.area() as f64;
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
        let light = &scene.light;
        let (mut weights, mut glowing) = (BTreeMap::<Color, f64>::new(), BTreeSet::new());
        let mut unused_glow = light.glow.clone();
        let mut weigh = |color: Color, (level, lamplight), area: f64| {
            let seen = lit(color, level, lamplight, light);
            if light.glow.contains(&color) {
                unused_glow.retain(|&it| it != color);
                glowing.insert(seen);
            } else {
                let is_own = (level, lamplight) == (0, 0);
                *weights.entry(seen).or_default() += if is_own { KEPT } else { area };
            }
        };
        unlit.iter().for_each(|&color| weigh(color, (0, 0), KEPT));
        for (cycle, usage) in sources.cycles.iter().zip(&usage) {
            for (tone, &area) in columns().zip(usage).filter(|(_, area)| **area > 0.0) {
                (cycle[..phases].iter()).for_each(|&color| weigh(color, tone, area));
            }
        }
        let apart = set_apart(&glowing, &weights);
        let room = MAX_COLORS.saturating_sub(glowing.len());
        let merged = merge_shades(weights, room, width.min(3 * LEVELS));
        let seen = |color: Color, (level, lamplight)| {
            let seen = lit(color, level, lamplight, light);
            let changes = if light.glow.contains(&color) {
                &apart
            } else {
                &merged
            };
            changes.get(&seen).copied().unwrap_or(seen)
        };

        let mut inks = Numbering::default();
        // Past the last ink, which no map that fits the console reaches, colours share it.
        let mut ink = |cycle: Cycle| inks.number(cycle).min(Ink::MAX.into()) as Ink;
        let still: HashMap<Color, Ink> = (unlit.into_iter())
            .map(|color| (color, ink([seen(color, (0, 0)); MAX_PHASES])))
            .collect();
        let mut rows = vec![vec![0; width]; usage.len()];
        for ((cycle, usage), row) in sources.cycles.iter().zip(&usage).zip(&mut rows) {
            for ((tone, &area), slot) in columns().zip(usage).zip(row) {
                if area > 0.0 {
                    *slot = ink(cycle.map(|color| seen(color, tone)));
                }
            }
        }
        Self {
            cycles: inks.cycles,
            art,
            lit: rows,
            glowing: apart.into_values().collect(),
            unused_glow,
            outlines: scene.outlines.iter().map(|color| still[color]).collect(),
            still,
        }
    }

    /// The ink of a texel that is not a hole.
    #[inline]
    pub fn texel(&self, texture: usize, texel: usize, level: i8, lamplight: Lamplight) -> Ink {
        self.lit[self.art[texture][texel] as usize][column(level, lamplight)]
    }

    /// The ink of a colour of the painting.
    pub fn painted(&self, color: Color) -> Ink {
        self.still[&color]
    }
}

/// The weight of a colour that must stay.
const KEPT: f64 = f64::INFINITY;

/// For each glowing shade, the nearest colour that nothing else has: nearly always itself.
fn set_apart(glowing: &BTreeSet<Color>, others: &BTreeMap<Color, f64>) -> HashMap<Color, Color> {
    let nearest_free = |&shade: &Color| {
        let free = (0..=Color::WHITE.0).map(Color);
        let free = free.filter(|color| !others.contains_key(color));
        (
            shade,
            free.min_by_key(|&it| shade.difference(it)).unwrap_or(shade),
        )
    };
    glowing.iter().map(nearest_free).collect()
}

/// Which shades to replace, and by what, to leave `room` colours. Art that cannot fit even without
/// its shades, or has `depth` palettes of them, is left whole, for the packer to reduce and report.
fn merge_shades(weights: BTreeMap<Color, f64>, room: usize, depth: usize) -> HashMap<Color, Color> {
    let (kept, mut shades): (Vec<_>, Vec<_>) = weights.into_iter().partition(|it| it.1 == KEPT);
    // Art that is only ever seen shaded may have any number of colours; merging is quadratic.
    if kept.len() > room || shades.len() > MAX_COLORS * depth {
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
    while kept.len() + shades.len() > room {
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
