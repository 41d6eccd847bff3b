//! Reads an Aseprite file: its frames, their durations, its tags as animations and a pivot.

use super::facings::{self, Lists};
use super::picture::Picture;
use super::timeline::Clip;
use super::timeline::Timeline;
use asefile::{AnimationDirection, AsepriteFile, Tag};
use std::cell::Cell;
use std::panic;
use std::sync::Once;

/// Pixels in all frames together. A damaged header can claim far more than memory holds.
const MAX_PIXELS: u64 = 1 << 26;

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn read(bytes: &[u8]) -> Result<Timeline, String> {
    // asefile panics on some damaged files. That becomes an error, so its text is kept off stderr.
    // The program's own hook still hears of every other panic.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_DECODING.get() {
                hook(info);
            }
        }));
    });
    IS_DECODING.set(true);
    let decoded = panic::catch_unwind(|| decode(bytes));
    IS_DECODING.set(false);
    decoded.unwrap_or_else(|_| Err("damaged Aseprite file".into()))
}

fn decode(bytes: &[u8]) -> Result<Timeline, String> {
    let file = AsepriteFile::read(bytes)
        .map_err(|cause| format!("cannot read it as an Aseprite file: {cause}"))?;
    let size = [file.width() as u32, file.height() as u32];
    let count = file.num_frames();
    if !(1..=MAX_PIXELS).contains(&(u64::from(size[0]) * u64::from(size[1]) * u64::from(count))) {
        let [width, height] = size;
        return Err(format!(
            "{count} frames of {width}×{height} px cannot be a sprite sheet"
        ));
    }
    let frames = || (0..count).map(|number| file.frame(number));
    let tags: Vec<&Tag> = (0..file.num_tags()).map(|id| file.tag(id)).collect();
    let mut keys = file.slices().iter().flat_map(|slice| &slice.keys);
    Ok(Timeline {
        frames: frames()
            .map(|frame| Picture::from_rgba(size, frame.image().as_raw()))
            .collect(),
        ticks: frames()
            .map(|frame| ((frame.duration() * 60 + 500) / 1000).clamp(1, 255) as u8)
            .collect(),
        clips: clips(&tags, count)?,
        anchor: keys.find_map(|key| {
            let (x, y) = key.pivot?;
            Some([key.origin.0.checked_add(x)?, key.origin.1.checked_add(y)?])
        }),
    })
}

/// Splits `walk_front` into `walk` and `front`.
fn split_facing(tag: &str) -> Option<(&str, &'static str)> {
    let (name, suffix) = tag.rsplit_once(['_', '-', ' '])?;
    let mut facings = facings::NAMES.into_iter();
    Some((name, facings.find(|it| it.eq_ignore_ascii_case(suffix))?))
}

fn clips(tags: &[&Tag], frame_count: u32) -> Result<Vec<Clip>, String> {
    // `get_up` is a name, unless `get_front` or `get_back` shows that `up` is a facing.
    let has_facings = |name: &str| {
        let mut parts = tags.iter().filter_map(|tag| split_facing(tag.name()));
        parts.any(|(other, facing)| other == name && matches!(facing, "front" | "back"))
    };
    let mut clips: Vec<Clip> = Vec::new();
    for tag in tags {
        let title = tag.name().trim();
        if tag.from_frame() > tag.to_frame() || tag.to_frame() >= frame_count {
            return Err(format!("tag `{title}` names frames that are not there"));
        }
        let (name, list) = split_facing(title)
            .filter(|(name, _)| has_facings(name))
            .unwrap_or((title, facings::ONLY));
        let known = clips.iter().position(|clip| clip.name == name);
        let index = known.unwrap_or_else(|| {
            clips.push(Clip {
                name: name.into(),
                lists: Lists::new(),
                looping: tag.repeat().is_none(),
            });
            clips.len() - 1
        });
        if clips[index].lists.insert(list, play(tag)).is_some() {
            return Err(format!("two tags are called `{title}`"));
        }
    }
    Ok(clips)
}

/// The frames in the order that Aseprite plays them: one cycle, or all of a limited repeat.
fn play(tag: &Tag) -> Vec<usize> {
    let mut pass: Vec<usize> = (tag.from_frame() as usize..=tag.to_frame() as usize).collect();
    // An animation holds 255 steps, so more passes than this give the same error.
    let passes = tag.repeat().map(|count| count.get().min(256) as usize);
    match tag.animation_direction() {
        AnimationDirection::Forward => pass.repeat(passes.unwrap_or(1)),
        AnimationDirection::Reverse => {
            pass.reverse();
            pass.repeat(passes.unwrap_or(1))
        }
        AnimationDirection::PingPong => {
            let mut frames = pass.clone();
            for _ in 1..passes.unwrap_or(2) {
                pass.reverse();
                frames.extend(&pass[1..]);
            }
            if passes.is_none() && frames.len() > 1 {
                frames.pop();
            }
            frames
        }
    }
}
