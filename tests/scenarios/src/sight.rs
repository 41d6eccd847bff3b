//! Highlights through a whole circle, and then eight actors behind the school with and without
//! silhouettes. The test plays the same script on the host.

use alloc::vec::Vec;
use dimetric::space::{Dock, Turn, WorldPos};
use dimetric::{ActorId, Error, Highlight, Sheet, Stage};

pub use crate::highlights::RESERVE;

/// The frame at which 61 cells are lit.
pub const LIT: u32 = 10;
/// The frames of four turns in a row, while the camera glides.
pub const TURNS: core::ops::Range<u32> = 30..130;
/// Where the actors walk: how far south they are, and how high. They are wholly behind the school,
/// and then show more and more of themselves over its roof.
pub const LANES: [(i32, i32); 4] = [(8, 18), (8, 26), (8, 34), (8, 42)];
/// Each lane is walked for this many frames without silhouettes, and then the same way with them.
pub const WALK: u32 = 24;
pub const FIRST_WALK: u32 = 140;
pub const FRAMES: u32 = FIRST_WALK + 2 * WALK * LANES.len() as u32;

pub fn play(
    stage: &mut Stage,
    frame: u32,
    kid: &Sheet<'static>,
    actors: &mut Vec<ActorId>,
) -> Result<(), Error> {
    if frame == 0 {
        stage.look_at(WorldPos::new(104, 120, 18));
        stage.snap_camera();
    } else if frame == LIT {
        crate::highlights::light(stage, 5, |_| Highlight::Blue)?;
    } else if frame == TURNS.start {
        (0..4).for_each(|_| stage.turn(Turn::Right));
    } else if frame == TURNS.start + 30 {
        stage.look_at(WorldPos::new(140, 70, 18));
    } else if frame == TURNS.end {
        stage.clear_highlights();
        stage.set_dock(Dock::new(0));
        stage.look_at(WorldPos::new(80, 8, 30));
        stage.snap_camera();
        for _ in 0..8 {
            actors.push(stage.spawn(kid, WorldPos::default())?);
        }
    } else if let Some(time) = frame.checked_sub(FIRST_WALK) {
        let (walk, step) = (time / WALK, (time % WALK) as i32);
        let (y, z) = LANES[walk as usize / 2];
        for (place, &id) in (0..).zip(&*actors) {
            let mut actor = stage.actor(id)?;
            actor.set_position(WorldPos::new(50 + 7 * place + step, y, z));
            if step == 0 {
                actor.set_silhouette(walk % 2 == 1).play("walk")?;
            }
        }
    }
    stage.tick();
    Ok(())
}
