//! How a layer's colours mix with those under it. The modes are those of SVG.

use super::art::Paint;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Blend {
    Normal,
    Add,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
}

impl Blend {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "add" => Self::Add,
            "multiply" => Self::Multiply,
            "screen" => Self::Screen,
            "overlay" => Self::Overlay,
            "darken" => Self::Darken,
            "lighten" => Self::Lighten,
            "color-dodge" => Self::ColorDodge,
            "color-burn" => Self::ColorBurn,
            "hard-light" => Self::HardLight,
            "soft-light" => Self::SoftLight,
            "difference" => Self::Difference,
            "exclusion" => Self::Exclusion,
            _ => return None,
        })
    }

    #[inline]
    pub fn mix(self, top: Paint, below: Paint) -> Paint {
        match (self, top[3]) {
            (_, 0) => below,
            (Self::Normal, 255) => top,
            (Self::Normal, alpha) => std::array::from_fn(|channel| {
                let through = (u32::from(below[channel]) * u32::from(255 - alpha) + 127) / 255;
                top[channel].saturating_add(through as u8)
            }),
            (Self::Add, _) => std::array::from_fn(|it| top[it].saturating_add(below[it])),
            _ => self.mix_by_formula(top, below),
        }
    }

    fn mix_by_formula(self, top: Paint, below: Paint) -> Paint {
        let [top, below] = [top, below].map(|paint| paint.map(|it| f64::from(it) / 255.0));
        std::array::from_fn(|channel| {
            let both = match channel {
                3 => 1.0,
                _ => self.formula(top[channel] / top[3], below[channel] / below[3].max(1e-9)),
            };
            let alone = top[channel] * (1.0 - below[3]) + below[channel] * (1.0 - top[3]);
            ((alone + top[3] * below[3] * both) * 255.0).round() as u8
        })
    }

    /// One channel, from 0 to 1, where both are opaque.
    fn formula(self, top: f64, below: f64) -> f64 {
        match self {
            Self::Normal => top,
            Self::Add => (top + below).min(1.0),
            Self::Multiply => top * below,
            Self::Screen => top + below - top * below,
            Self::Overlay => Self::HardLight.formula(below, top),
            Self::Darken => top.min(below),
            Self::Lighten => top.max(below),
            Self::ColorDodge => (below / (1.0 - top).max(1e-9)).min(1.0),
            Self::ColorBurn => 1.0 - ((1.0 - below) / top.max(1e-9)).min(1.0),
            Self::HardLight if top <= 0.5 => 2.0 * top * below,
            Self::HardLight => Self::Screen.formula(2.0 * top - 1.0, below),
            Self::SoftLight if top <= 0.5 => below - (1.0 - 2.0 * top) * below * (1.0 - below),
            Self::SoftLight => {
                let lit = match below <= 0.25 {
                    true => ((16.0 * below - 12.0) * below + 4.0) * below,
                    false => below.sqrt(),
                };
                below + (2.0 * top - 1.0) * (lit - below)
            }
            Self::Difference => (top - below).abs(),
            Self::Exclusion => top + below - 2.0 * top * below,
        }
    }
}
