//! What happens in each frame. The test plays the same script on the host.

use dimetric::space::{Turn, WorldPos};
use dimetric::tactics::Spot;
use dimetric::{Error, Highlight, Map, Reserve, Sheet, Stage};

/// With a plain sky, so that no DMA runs while the CPU sleeps.
pub const RESERVE: Reserve = Reserve::NONE.highlights().hblank_dma();
/// Frames spent on each map.
pub const ACT: u32 = 240;

pub fn play(
    stage: &mut Stage,
    frame: u32,
    maps: &[Map<'static>],
    kid: &Sheet<'static>,
) -> Result<(), Error> {
    match frame % ACT {
        0 if frame == 0 => {
            // The host has no spare time, and must keep in step.
            stage.set_highlight_budget(Some(30_000));
            stage.spawn(kid, stage.map().marker("item-1")?)?;
        }
        0 => stage.change_map(&maps[(frame / ACT) as usize % maps.len()])?,
        20 => {
            stage.look_at(WorldPos::new(104, 104, 18));
            stage.snap_camera();
        }
        30 => light(stage, 5, |_| Highlight::Blue)?,
        70 => light(stage, 3, |far| {
            [
                Highlight::Yellow,
                Highlight::Green,
                Highlight::Red,
                Highlight::Red,
            ][far]
        })?,
        100 => stage.turn(Turn::Right),
        150 => stage.set_highlight_colours(Highlight::Green, 0x0200, 0x03E0 + frame as u16 % 31),
        160 => stage.look_at(WorldPos::new(0, 190, 0)),
        190 => stage.look_at(WorldPos::new(150, 20, 40)),
        230 => stage.clear_highlights(),
        _ => {}
    }
    stage.tick();
    Ok(())
}

/// Highlights every surface within `reach` cells of the middle.
pub(crate) fn light(
    stage: &mut Stage,
    reach: i16,
    colour: fn(usize) -> Highlight,
) -> Result<(), Error> {
    stage.clear_highlights();
    for y in 6 - reach..=6 + reach {
        let width = reach - (y - 6).abs();
        for x in 6 - width..=6 + width {
            let deck = stage.board().height(Spot::deck(x, y)).is_some();
            let spot = if deck {
                Spot::deck(x, y)
            } else {
                Spot::ground(x, y)
            };
            stage.highlight(spot, colour(spot.distance(Spot::ground(6, 6)) as usize))?;
        }
    }
    Ok(())
}
