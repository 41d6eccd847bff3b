//! A GIF of a full turn about a map's middle, with every baked angle.

use anyhow::Result;
use dimetric::Map;
use dimetric::map::View;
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
