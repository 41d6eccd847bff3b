//! Between linear light, in which Blender and glTF give colours, and the sRGB of pictures.

/// The level of an amount of light from 0 to 1.
pub(crate) fn encode(light: f64) -> u8 {
    let level = match light <= 0.003_130_8 {
        true => 12.92 * light,
        false => 1.055 * light.powf(1.0 / 2.4) - 0.055,
    };
    (level * 255.0).round() as u8
}

/// The amount of light of a level.
pub(crate) fn decode(level: u8) -> f64 {
    match f64::from(level) / 255.0 {
        level if level <= 0.040_45 => level / 12.92,
        level => ((level + 0.055) / 1.055).powf(2.4),
    }
}
