//! An Aseprite file's colour profile. The editor converts from it for the screen, and so do we.

use crate::srgb;
use aseprite_loader::binary::chunks::color_profile::{ColorProfile, ColorProfileChunk};
use qcms::{DataType, Intent, Profile, Transform};

/// Changes RGBA pixels in place.
type Conversion = Box<dyn Fn(&mut [u8])>;

pub(super) fn to_srgb(chunk: Option<&ColorProfileChunk>, warnings: &mut Vec<String>) -> Conversion {
    let gamma = chunk.and_then(|chunk| chunk.fixed_gamma);
    let gamma = gamma.map(|fixed| f64::from(fixed.0) + f64::from(fixed.1) / 65536.0);
    let conversion = match (chunk.map(|chunk| &chunk.profile), gamma) {
        (Some(ColorProfile::EmbeddedICC(bytes)), _) => from_icc(bytes).or_else(|| {
            warnings.push("cannot read the colour profile, and took it for sRGB".into());
            None
        }),
        // 2.2 is the usual way to say sRGB.
        (_, Some(gamma)) if gamma > 0.0 && (gamma - 2.2).abs() > 0.01 => Some(from_gamma(gamma)),
        _ => None,
    };
    (conversion.filter(changes_colours)).unwrap_or_else(|| Box::new(|_| {}))
}

fn from_icc(bytes: &[u8]) -> Option<Conversion> {
    let transform = crate::files::without_panic(|| {
        let (from, mut to) = (Profile::new_from_slice(bytes, false)?, Profile::new_sRGB());
        to.precache_output_transform();
        Transform::new(&from, &to, DataType::RGBA8, Intent::Perceptual)
    })??;
    Some(Box::new(move |pixels| transform.apply(pixels)))
}

fn from_gamma(gamma: f64) -> Conversion {
    let table: [u8; 256] =
        std::array::from_fn(|level| srgb::encode((level as f64 / 255.0).powf(gamma)));
    Box::new(move |pixels| {
        let channels = pixels.chunks_mut(4).flat_map(|pixel| &mut pixel[..3]);
        channels.for_each(|channel| *channel = table[usize::from(*channel)]);
    })
}

/// Most profiles are sRGB again. Their rounding alone could tip a colour into the console's next level.
fn changes_colours(conversion: &Conversion) -> bool {
    let level = |n: u8| 32 + n % 4 * 64;
    let samples = (0..64).flat_map(|n| [level(n), level(n / 4), level(n / 16), 255]);
    let mut converted: Vec<u8> = samples.clone().collect();
    conversion(&mut converted);
    samples.zip(converted).any(|(a, b)| a.abs_diff(b) > 3)
}
