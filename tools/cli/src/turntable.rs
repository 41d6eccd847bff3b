//! A GIF of a full turn about a map's middle, with every baked angle.

use anyhow::Result;
use dimetric::Map;
use dimetric::internal::View;
use dimetric::internal::prelude::*;
use dimetric::space::{CELL_UNITS, ViewPos, WorldPos};
use dimetric_bake::internal::preview::{indices, palette};
use dimetric_bake::internal::scene::Color;

/// Hundredths of a second that a turntable takes from one dock to the next, and rests there.
const QUARTER_TIME: u16 = 72;
const REST_TIME: u16 = 60;

pub fn encode(map: Map<'_>) -> Result<Vec<u8>> {
    let [x, y] = <[u16; 2]>::from(map.size()).map(|cells| i32::from(cells) * CELL_UNITS / 2);
    let pivot = |view: &View<'_>| view.projection().project(WorldPos::new(x, y, 0));
    let views: Vec<View<'_>> = (0..).map_while(|index| map.view(index)).collect();
    // The canvas holds every view, measured from the pivot.
    let [mut left, mut top, mut right, mut bottom] = [0, 0, 1, 1];
    for view in &views {
        let (x, y) = (
            view.origin().x - pivot(view).x,
            view.origin().y - pivot(view).y,
        );
        let (width, height) = view.size();
        (left, top) = (left.min(x), top.min(y));
        (right, bottom) = (right.max(x + width as i32), bottom.max(y + height as i32));
    }
    let (width, height) = (u16::try_from(right - left)?, u16::try_from(bottom - top)?);

    let colours = palette(map).map(Color::to_rgb8);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, colours.as_flattened())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let steps = u16::from(map.header().turn_steps);
    for (step, view) in (0..).zip(&views) {
        let corner = ViewPos::new(pivot(view).x + left, pivot(view).y + top);
        encoder.write_frame(&gif::Frame {
            width,
            height,
            delay: QUARTER_TIME / steps + if step % steps == 0 { REST_TIME } else { 0 },
            dispose: gif::DisposalMethod::Background,
            transparent: Some(0),
            buffer: indices(map, view, corner, (width.into(), height.into())).into(),
            ..gif::Frame::default()
        })?;
    }
    Ok(encoder.into_inner()?)
}

#[cfg(test)]
mod tests {
    use dimetric::space::Dock;
    use dimetric_bake::internal::preview::dock_picture;
    use dimetric_bake::{Options, bake_map};

    use super::encode;

    #[test]
    fn the_turntable_has_every_angle_and_cuts_nothing_off() {
        let yard = concat!(env!("CARGO_MANIFEST_DIR"), "/../bake/tests/baked/yard.toml");
        let baked = bake_map(yard, &Options::default().turn_steps(4)).unwrap();
        let bytes = encode(baked.map()).unwrap();
        let mut gif = gif::Decoder::new(&bytes[..]).unwrap();
        let palette = gif.global_palette().unwrap().to_vec();
        let mut frames = Vec::new();
        while let Some(frame) = gif.read_next_frame().unwrap() {
            let opaque = frame.buffer.iter().filter(|&&entry| entry != 0);
            frames.push(Vec::from_iter(
                opaque.map(|&entry| &palette[usize::from(entry) * 3..][..3]),
            ));
        }
        assert_eq!(frames.len(), 16);
        for (dock, frame) in Dock::ALL.into_iter().zip(frames.iter().step_by(4)) {
            let preview = dock_picture(&baked, dock);
            let opaque = preview.pixels().filter(|pixel| pixel[3] > 0);
            assert!(
                opaque.map(|pixel| &pixel.0[..3]).eq(frame.iter().copied()),
                "{dock:?}"
            );
        }
    }
}
