//! Cuts one picture into frames, and guesses their size where nothing gives it.

use super::picture::Picture;
use super::timeline::{Clip, Timeline};
use dimetric::internal::sheet::{MAX_OBJECT_SIDE, MAX_PICTURE_SIDE};

const GIVE_SIZE: &str = "give a frame's `size` in a .toml file";

const MAX_FRAMES: u32 = 1 << 18;
/// No grid is looked for in a picture of more pixels.
const MAX_GUESSED: u32 = 1 << 22;
/// No guessed frame is smaller.
const LEAST_SIDE: u32 = 8;

/// Its frames of `size` in reading order, or why it cannot be cut so.
pub(super) fn cut(picture: &Picture, [across, down]: [u32; 2]) -> Result<Timeline, String> {
    let [width, height] = picture.size;
    if !(width.is_multiple_of(across) && height.is_multiple_of(down)) {
        return Err(format!(
            "which is not a whole number of {across}×{down} frames"
        ));
    }
    let (columns, rows) = (width / across, height / down);
    if columns * rows > MAX_FRAMES {
        return Err(format!(
            "which makes more than {MAX_FRAMES} frames of {across}×{down}"
        ));
    }
    let frame = |n| picture.window([n % columns * across, n / columns * down], [across, down]);
    Ok(Timeline {
        columns: columns as usize,
        ..Timeline::of((0..columns * rows).map(frame))
    })
}

/// The same for a picture whose frames have no given size.
pub(super) fn guess(picture: &Picture) -> Result<Timeline, String> {
    let [width, height] = picture.size;
    let [small, large] = [MAX_OBJECT_SIDE, MAX_PICTURE_SIDE].map(u32::from);
    if width * height > MAX_GUESSED {
        return Err(format!(
            "which is over the {MAX_GUESSED} px in which a grid is looked for; {GIVE_SIZE}"
        ));
    }
    let size = [0, 1].map(|axis| spacing(picture, axis));
    if height <= small && (width <= small || width.is_multiple_of(height)) {
        let mut plain = cut(
            picture,
            [if width <= small { width } else { height }, height],
        )?;
        // A small picture is taken as it is, unless it is unmistakably a walk.
        if size[0] < width && size[1] < height {
            let mut grid = cut(picture, size)?;
            grid.warnings.push(describe(picture, size));
            find_walk(&mut grid);
            if !grid.clips.is_empty() {
                return Ok(grid);
            }
            let [across, down] = size;
            plain.warnings.push(format!(
                "if this is a grid of {across}×{down} frames, give that `size` in a .toml file"
            ));
        }
        return Ok(plain);
    }
    let fits = |size: [u32; 2]| {
        let extent = |frame: &Picture| frame.opaque().map_or(0, |[l, t, r, b]| (r - l).max(b - t));
        let timeline = cut(picture, size).ok()?;
        let is_small = timeline.frames.iter().all(|frame| extent(frame) < large);
        is_small.then_some((timeline, size))
    };
    let squares = || (height <= large).then(|| fits([height; 2])).flatten();
    let (mut timeline, size) = fits(size).or_else(squares).ok_or_else(|| format!("which is neither one sprite nor a grid with clear lines between its frames; {GIVE_SIZE}"))?;
    if timeline.frames.len() > 1 {
        timeline.warnings.push(describe(picture, size));
        find_walk(&mut timeline);
    }
    Ok(timeline)
}

fn describe(picture: &Picture, [across, down]: [u32; 2]) -> String {
    let (columns, rows) = (picture.size[0] / across, picture.size[1] / down);
    format!(
        "took it for {columns}×{rows} frames of {across}×{down} px; `size` in a .toml file settles that"
    )
}

/// The least length along an axis that parts a picture into strips, each with a figure of its own.
fn spacing(picture: &Picture, axis: usize) -> u32 {
    let (side, width) = (picture.size[axis], picture.size[0] as usize);
    let apart = [1, width][axis];
    // For each column or row: whether it has art, and whether any of that touches the one before.
    let mut lines = vec![(false, false); side as usize];
    for (y, row) in picture.pixels.chunks(width).enumerate() {
        for x in (0..width).filter(|&x| row[x].is_some()) {
            let line = [x, y][axis];
            lines[line].0 = true;
            lines[line].1 |= line > 0 && picture.pixels[y * width + x - apart].is_some();
        }
    }
    let parts = |&length: &u32| {
        let is_figure = |strip: &[(bool, bool)]| !strip[0].1 && strip.iter().any(|line| line.0);
        side.is_multiple_of(length) && lines.chunks(length as usize).all(is_figure)
    };
    (LEAST_SIDE..side).find(parts).unwrap_or(side)
}

/// Four rows of which the middle two mirror each other are, by the commonest custom, a walk down,
/// left, right and up.
fn find_walk(timeline: &mut Timeline) {
    let columns = timeline.columns;
    let layout = timeline.lines(&["down", "left", "right", "up"], 0, true);
    let Some(layout) = layout.ok().filter(|_| timeline.frames.len() == 4 * columns) else {
        return;
    };
    // Only heads and shoulders count: legs may be out of step, and hands hold different things.
    let differences = |a: &Picture, b: &Picture| {
        let waist = b
            .opaque()
            .map_or(0, |[_, top, _, bottom]| (top + bottom) / 2);
        let pairs = a.pixels.iter().zip(&b.pixels);
        let upper = pairs.take((waist * b.size[0]) as usize);
        upper.filter(|(a, b)| a != b).count()
    };
    let (mut mirrored, mut plain) = (0, 0);
    for column in 0..columns {
        let [left, right] = [1, 2].map(|row| &timeline.frames[row * columns + column]);
        mirrored += differences(&left.mirrored(), right);
        plain += differences(left, right);
    }
    if 2 * mirrored >= plain {
        return;
    }
    // With three frames, the middle one stands between the two strides.
    let (idle, walk) = match columns {
        3 => (1, vec![0, 1, 2, 1]),
        _ => (0, (0..columns).collect()),
    };
    let clip = |(name, places): (&str, Vec<usize>)| Clip {
        name: name.into(),
        lists: layout.lists(&places),
        looping: true,
    };
    timeline.clips = [("idle", vec![idle]), ("walk", walk)].map(clip).into();
    let warning = "took its rows for a walk down, left, right and up; `rows` can say otherwise";
    timeline.warnings.push(warning.into());
}
