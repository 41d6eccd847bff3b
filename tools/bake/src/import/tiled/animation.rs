//! Fits the tiles' animations, each with its own timing, to the map's one clock.

use super::tilesets::{Clip, Tile};
use crate::scene::{Clock, MAX_PHASES};

/// Ticks in a millisecond.
const TICK_RATE: f64 = 0.06;

fn milliseconds(tile: &Tile) -> u64 {
    tile.frames.iter().map(|it| u64::from(it.1)).sum()
}

/// The one clock that comes nearest to all of a map's animations, and whether it is exact.
pub(super) fn clock<'a>(tiles: impl Iterator<Item = &'a Tile<'a>> + Clone) -> (Clock, bool) {
    let animated = tiles.filter(|tile| tile.frames.len() > 1);
    let Some(longest) = animated.clone().map(milliseconds).max() else {
        return (Clock::STILL, true);
    };
    // Every frame must last a whole number of phases, and every loop must divide the clock's.
    let suits = |period: u64, phases: u64| {
        animated.clone().all(|tile| {
            let whole = |frame: &(Clip, u32)| (u64::from(frame.1) * phases).is_multiple_of(period);
            period.is_multiple_of(milliseconds(tile)) && tile.frames.iter().all(whole)
        })
    };
    let most = MAX_PHASES as u64;
    let mut choices = (2..=most).flat_map(|phases| (1..=4).map(move |n| (longest * n, phases)));
    let exact = choices.find(|&(period, phases)| suits(period, phases));
    let (period, phases) = exact.unwrap_or((longest, most));
    let ticks = (period as f64 * TICK_RATE / phases as f64)
        .round()
        .clamp(1.0, 255.0) as u8;
    (
        Clock {
            phases: phases as u8,
            ticks,
        },
        exact.is_some(),
    )
}

/// What a tile shows in each phase; one picture if it is still.
pub(super) fn frames_by_phase<'a>(tile: &'a Tile, clock: Clock) -> impl Iterator<Item = &'a Clip> {
    let phases = if tile.frames.len() > 1 {
        u64::from(clock.phases)
    } else {
        1
    };
    let (length, period) = (
        milliseconds(tile),
        phases as f64 * f64::from(clock.ticks) / TICK_RATE,
    );
    let loops = ((period / length as f64).round() as u64).clamp(1, (phases / 2).max(1));
    (0..phases).filter_map(move |phase| {
        let (time, mut end) = (phase * loops * length / phases % length, 0);
        let showing = tile.frames.iter().find(|frame| {
            end += u64::from(frame.1);
            time < end
        });
        showing.map(|frame| &frame.0)
    })
}
