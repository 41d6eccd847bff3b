//! Reads the frames of a GIF, and how long each lasts.

use super::backdrop::{self, Key};
use super::picture::Picture;
use super::timeline::Timeline;
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageError, io::Limits};

/// Pixels in all frames together.
const MAX_PIXELS: u64 = 1 << 24;
const MAX_FRAMES: u64 = 4096;

pub(super) fn read(bytes: &[u8], key: Key) -> Result<Timeline, String> {
    let too_much =
        || format!("a GIF may have at most {MAX_FRAMES} frames, and {MAX_PIXELS} px in all");
    let fault = |error| match error {
        ImageError::Limits(_) => too_much(),
        _ => format!("cannot read it: {error}"),
    };
    let mut decoder = GifDecoder::new(bytes).map_err(fault)?;
    let (width, height) = decoder.dimensions();
    let area = u64::from(width) * u64::from(height);
    if area == 0 {
        return Err("the GIF has no pixels".into());
    } else if area > MAX_PIXELS {
        return Err(too_much());
    }
    let mut limits = Limits::default();
    // The canvas, a frame as it is stored, and the two together. A frame may overhang a little.
    limits.max_alloc = Some(4 * 4 * area);
    decoder.set_limits(limits).map_err(fault)?;
    let (mut images, mut durations) = (Vec::new(), Vec::new());
    for (count, frame) in (1..).zip(decoder.into_frames()) {
        if count > MAX_FRAMES || count * area > MAX_PIXELS {
            return Err(too_much());
        }
        let frame = frame.map_err(fault)?;
        let (milliseconds, per) = frame.delay().numer_denom_ms();
        // Browsers show a frame of under 20 ms for 100, and GIFs are made for browsers.
        durations.push(
            Some(milliseconds / per)
                .filter(|&it| it >= 20)
                .unwrap_or(100),
        );
        images.push(frame.into_buffer());
    }
    if images.is_empty() {
        return Err("the GIF has no frames".into());
    }
    let warning = backdrop::clear(&mut images, key, |_| true);
    let pictures = images
        .iter()
        .map(|it| Picture::from_rgba([width, height], it));
    let mut timeline = Timeline::of(pictures);
    timeline.warnings.extend(warning);
    if images.len() > 1 {
        timeline.set_durations(durations.into_iter());
    }
    Ok(timeline)
}
