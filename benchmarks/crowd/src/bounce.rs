//! The benchmark's workload: a crowd that bounces about a flat field, moved by the game itself.

use crate::assets::MARCHER;
use dimetric::space::{Fx, WorldPos};
use dimetric::{ActorId, Error, Stage};
use workload::{CELLS, MOST, Mover, TICKS_A_FRAME, bounce};

/// The height of the field, in the bits of an `Fx`.
const GROUND: i32 = 6 << 8;
const TEAMS: [&str; 4] = ["default", "red", "green", "gold"];

/// Keep it on the stack, which is in IWRAM, as the baseline keeps its own crowd there.
pub struct Bouncers {
    /// Each actor's speed along x and y.
    crowd: heapless::Vec<([i32; 2], ActorId), MOST>,
}

impl Bouncers {
    pub const fn new() -> Self {
        Self {
            crowd: heapless::Vec::new(),
        }
    }

    pub fn start(&mut self, stage: &mut Stage, count: usize) -> Result<(), Error> {
        self.crowd.clear();
        for (index, mut mover) in workload::movers().take(count).enumerate() {
            mover.z += GROUND;
            let id = stage.spawn(&MARCHER, position(&mover))?;
            stage.actor(id)?.set_palette(TEAMS[index % 4])?;
            self.crowd
                .push(([mover.dx, mover.dy], id))
                .map_err(|_| Error::Full {
                    what: "bouncers",
                    capacity: MOST,
                })?;
            // Start them out of step, as the baseline does.
            if (index + 1) % (count / TICKS_A_FRAME) == 0 {
                stage.tick();
            }
        }
        stage.look_at(WorldPos::new(CELLS * 8 + 12, CELLS * 8 + 12, 6));
        stage.snap_camera();
        Ok(())
    }

    /// ARM code in IWRAM: the engine's call is inlined, which agb's are not.
    #[inline(never)]
    #[instruction_set(arm::a32)]
    #[unsafe(link_section = ".iwram.crowd.advance")]
    fn advance_all(crowd: &mut [([i32; 2], ActorId)], stage: &mut Stage) {
        let mut rest = crowd;
        while let [([dx, dy], id), others @ ..] = rest {
            if let Some(foot) = stage.position_mut(*id) {
                let (mut x, mut y) = (foot.x.to_bits(), foot.y.to_bits());
                bounce(&mut x, dx);
                bounce(&mut y, dy);
                (foot.x, foot.y) = (Fx::from_bits(x), Fx::from_bits(y));
            }
            rest = others;
        }
    }

    pub fn advance(&mut self, stage: &mut Stage) {
        Self::advance_all(&mut self.crowd, stage);
    }
}

fn position(mover: &Mover) -> WorldPos {
    WorldPos {
        x: Fx::from_bits(mover.x),
        y: Fx::from_bits(mover.y),
        z: Fx::from_bits(mover.z),
    }
}
