//! Reads an Aseprite file: its frames as the editor shows them, their durations, its tags and a pivot.

mod blend;
mod compose;
mod document;
mod profile;

use super::picture::Picture;
use super::tags::{self, Tag};
use super::timeline::{Layout, Timeline};
use super::views::{self, Lists, ONLY};
use aseprite_loader::binary::chunks::tags::{self as stored, AnimationDirection};
use compose::Composer;
use document::Document;

/// With `flatten`, layers are never taken for views.
pub(super) fn read(bytes: &[u8], flatten: bool) -> Result<Timeline, String> {
    let document = Document::parse(bytes)?;
    let (count, mut warnings) = (document.frames.len(), Vec::new());
    let tags = document.tags.iter().map(|tag| play(tag, count));
    let clips = tags::clips(&tags.collect::<Result<Vec<_>, _>>()?, &mut warnings)?;
    let views = match flatten || clips.iter().any(|clip| !clip.lists.contains_key(ONLY)) {
        true => Vec::new(),
        false => views_in_layers(&document, &mut warnings),
    };
    let (width, height) = (document.header.pixel_width, document.header.pixel_height);
    if width != height && width.min(height) > 0 {
        warnings.push(format!("ignored the pixels' ratio of {width}:{height}"));
    }

    // First every frame as it is seen in the editor, then every frame of each view.
    let runs: Vec<_> = [None]
        .into_iter()
        .chain(views.iter().copied().map(Some))
        .collect();
    let composer = Composer::new(&document, &runs)?;
    let to_srgb = profile::to_srgb(document.profile.as_ref(), &mut warnings);
    let mut frames = Vec::new();
    for &view in &runs {
        for frame in 0..count {
            let mut pixels = composer.frame(frame, view)?;
            to_srgb(pixels.as_flattened_mut());
            frames.push(Picture::from_rgba(document.size(), pixels.as_flattened()));
        }
    }
    let mut timeline = Timeline {
        clips,
        layout: (!views.is_empty()).then(|| Layout {
            views: views.into_iter().zip((count..).step_by(count)).collect(),
            stride: 1,
            length: count,
        }),
        anchor: document.pivot,
        warnings,
        ..Timeline::of(frames)
    };
    let durations = document.frames.iter().map(|frame| frame.duration.into());
    timeline.set_durations(durations.cycle().take(timeline.frames.len()));
    Ok(timeline)
}

/// The views that layers or groups are named after, if they are enough to be meant so: a `front`
/// and a `back`, or a `left` and a `right`, are more often parts of one picture.
fn views_in_layers(document: &Document, warnings: &mut Vec<String>) -> Vec<&'static str> {
    let layers = || document.layers.iter().filter(|layer| layer.names_a_view);
    let views = Lists::from_iter(layers().filter_map(|it| Some((it.view?, Vec::new()))));
    let are_diagonal = views.len() == 2 && views.keys().all(|view| view.contains('_'));
    let is_any_shown = layers().any(|layer| layer.is_visible);
    if !(views.len() > 2 || are_diagonal) || !is_any_shown || views::headings(&views).is_err() {
        return Vec::new();
    }
    for hidden in layers().filter(|layer| !layer.is_visible) {
        warnings.push(format!(
            "took the hidden layer `{}` for a view; rename it to leave it out",
            hidden.chunk.name
        ));
    }
    views.into_keys().collect()
}

/// A tag with its frames in the order that Aseprite plays them: one cycle, or all of a limited repeat.
fn play(tag: &stored::Tag, frame_count: usize) -> Result<Tag, String> {
    let name = tag.name.trim();
    let span = usize::from(*tag.frames.start())..=usize::from(*tag.frames.end());
    if *span.end() >= frame_count {
        return Err(format!("tag `{name}` names frames that are not there"));
    }
    let (is_reversed, bounces) = match tag.animation_direction {
        AnimationDirection::Forward => (false, false),
        AnimationDirection::Reverse => (true, false),
        AnimationDirection::PingPong => (false, true),
        AnimationDirection::PingPongReverse => (true, true),
        AnimationDirection::Unknown(_) => {
            return Err(format!("tag `{name}` has a direction that is not known"));
        }
    };
    let mut pass: Vec<usize> = span.clone().collect();
    if is_reversed {
        pass.reverse();
    }
    let looping = tag.animation_repeat == 0;
    let passes = if looping {
        1 + u16::from(bounces)
    } else {
        tag.animation_repeat
    };
    let mut frames = pass.clone();
    // An animation holds 255 steps, so any more passes would give the same error.
    for _ in 1..passes.min(256) {
        if frames.len() > 256 {
            break;
        } else if bounces {
            pass.reverse();
        }
        frames.extend(&pass[usize::from(bounces)..]);
    }
    if bounces && looping && frames.len() > 1 {
        frames.pop();
    }
    Ok(Tag {
        name: name.to_owned(),
        span,
        frames,
        looping,
    })
}
