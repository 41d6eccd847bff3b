//! Aseprite's blend modes, which are those of the W3C's "Compositing and Blending" and three more.

use aseprite_loader::binary::blend_mode::BlendMode;
use glam::DVec3;

/// Red, green, blue and alpha, not premultiplied.
pub(super) type Pixel = [u8; 4];

/// The product of two fractions of 255.
#[inline]
pub(super) fn scale(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

/// `over`, at an opacity, drawn on `under`.
#[inline]
pub(super) fn blend(under: Pixel, mut over: Pixel, opacity: u8, mode: BlendMode) -> Pixel {
    over[3] = scale(over[3], opacity);
    if under[3] == 0 || over[3] == 255 && mode == BlendMode::Normal {
        return over;
    }
    see_through(under, over, mode)
}

fn see_through(under: Pixel, over: Pixel, mode: BlendMode) -> Pixel {
    let plain = source_over(under, over);
    if mode == BlendMode::Normal {
        return plain;
    }
    let fractions = |[r, g, b, _]: Pixel| DVec3::from([r, g, b].map(f64::from)) / 255.0;
    let mixed = mix(fractions(under), fractions(over), mode) * 255.0;
    let [r, g, b] = mixed.round().to_array().map(|channel| channel as u8);
    let blended = source_over(under, [r, g, b, over[3]]);
    // The mode counts only so far as there is something under it. The editor weighs that twice.
    let partly = towards(plain, blended, under[3].into(), 255);
    towards(partly, blended, scale(under[3], over[3]).into(), 255)
}

fn source_over(under: Pixel, over: Pixel) -> Pixel {
    let alpha = over[3] + (under[3] - scale(under[3], over[3]));
    let [r, g, b, _] = towards(under, over, over[3].into(), alpha.into());
    [r, g, b, alpha]
}

/// `part` in `whole` of the way from one pixel to another.
fn towards(from: Pixel, to: Pixel, part: i32, whole: i32) -> Pixel {
    std::array::from_fn(|channel| {
        let (from, to) = (i32::from(from[channel]), i32::from(to[channel]));
        (from + (to - from) * part / whole) as u8
    })
}

fn mix(under: DVec3, over: DVec3, mode: BlendMode) -> DVec3 {
    let saturation = |colour: DVec3| colour.max_element() - colour.min_element();
    let saturated = |colour: DVec3, wanted: f64| {
        (colour - colour.min_element()) * wanted / saturation(colour).max(1e-9)
    };
    match mode {
        BlendMode::Hue => lit_like(saturated(over, saturation(under)), under),
        BlendMode::Saturation => lit_like(saturated(under, saturation(over)), under),
        BlendMode::Color => lit_like(over, under),
        BlendMode::Luminosity => lit_like(under, over),
        _ => DVec3::from([0, 1, 2].map(|at| mix_channel(under[at], over[at], mode))),
    }
}

/// `colour` with the luminosity of `model`, made greyer if that takes a channel out of range.
fn lit_like(colour: DVec3, model: DVec3) -> DVec3 {
    let luminosity = |colour: DVec3| colour.dot(DVec3::new(0.3, 0.59, 0.11));
    let (grey, tint) = (luminosity(model), colour - luminosity(colour));
    let room_below = grey / (-tint.min_element()).max(1e-9);
    let room_above = (1.0 - grey) / tint.max_element().max(1e-9);
    grey + tint * room_below.min(room_above).min(1.0)
}

fn mix_channel(under: f64, over: f64, mode: BlendMode) -> f64 {
    let screen = |a: f64, b: f64| a + b - a * b;
    let hard_light = |a: f64, b: f64| match b < 0.5 {
        true => 2.0 * a * b,
        false => screen(a, 2.0 * b - 1.0),
    };
    let ratio = |a: f64, b: f64| (a / b.max(1e-9)).min(1.0);
    match mode {
        BlendMode::Multiply => under * over,
        BlendMode::Screen => screen(under, over),
        BlendMode::Overlay => hard_light(over, under),
        BlendMode::Darken => under.min(over),
        BlendMode::Lighten => under.max(over),
        BlendMode::ColorDodge => ratio(under, 1.0 - over),
        BlendMode::ColorBurn => 1.0 - ratio(1.0 - under, over),
        BlendMode::HardLight => hard_light(under, over),
        BlendMode::SoftLight => {
            let reach = match (over <= 0.5, under <= 0.25) {
                (true, _) => under * (1.0 - under),
                (false, true) => ((16.0 * under - 12.0) * under + 3.0) * under,
                (false, false) => under.sqrt() - under,
            };
            under + (2.0 * over - 1.0) * reach
        }
        BlendMode::Difference => (under - over).abs(),
        BlendMode::Exclusion => under + over - 2.0 * under * over,
        BlendMode::Addition => (under + over).min(1.0),
        BlendMode::Subtract => (under - over).max(0.0),
        BlendMode::Divide => ratio(under, over),
        _ => over,
    }
}
