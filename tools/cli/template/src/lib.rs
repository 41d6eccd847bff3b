//! The game's rules. Nothing here touches the hardware, so tests can play it on the host.
#![cfg_attr(target_os = "none", no_std)]

extern crate alloc;

use alloc::vec::Vec;
use dimetric::space::{Turn, WorldPos};
use dimetric::{ActorId, Bucket, Error, Stage};
use maps::{YARD, yard::markers};
use sheets::{ITEMS, KID, SHADOW, items};

// The modules `maps` and `sheets`: all that build.rs baked, and a constant for each name in it.
dimetric::include_assets!();

/// How high the kid jumps, in pixels.
const JUMP: u8 = 12;
/// How near an apple has to be, in world units. A cell is 16 wide.
const REACH: i32 = 8;

/// What the player asks for in one tick.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// Rightward and downward on screen, each from -1 to 1.
    pub walk: (i32, i32),
    pub jump: bool,
    pub turn: Option<Turn>,
}

pub struct Game {
    pub stage: Stage,
    kid: ActorId,
    apples: Vec<ActorId>,
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let mut stage = dimetric::stage!(&YARD, sprites: 32)?;
        let kid = stage.spawn(&KID, YARD.marker(markers::START)?)?;
        stage.actor(kid)?.set_shadow(Some(&SHADOW))?;
        stage.follow(kid);

        let mut apples = Vec::new();
        for marker in YARD
            .markers()
            .filter(|marker| marker.name == markers::APPLE)
        {
            let apple = stage.spawn(&ITEMS, marker)?;
            stage
                .actor(apple)?
                .set_bucket(Bucket::Item)
                .play(items::animations::APPLE)?;
            apples.push(apple);
        }
        Ok(Self { stage, kid, apples })
    }

    /// Advances by a sixtieth of a second.
    pub fn tick(&mut self, controls: Controls) -> Result<(), Error> {
        let mut kid = self.stage.actor(self.kid)?;
        kid.steer(controls.walk.0, controls.walk.1);
        // With every apple found, the kid jumps for joy.
        if controls.jump || self.apples.is_empty() {
            kid.jump(JUMP);
        }
        let feet = kid.position();
        self.apples.retain(|&apple| {
            let is_found = self.stage.position(apple).is_some_and(|at| near(at, feet));
            if is_found {
                self.stage.despawn(apple);
            }
            !is_found
        });
        if let Some(turn) = controls.turn {
            self.stage.turn(turn);
        }
        self.stage.tick();
        Ok(())
    }

    pub fn apples_left(&self) -> usize {
        self.apples.len()
    }
}

fn near(a: WorldPos, b: WorldPos) -> bool {
    let gaps = [a.x - b.x, a.y - b.y, a.z - b.z];
    gaps.iter().all(|gap| gap.abs() < REACH)
}
