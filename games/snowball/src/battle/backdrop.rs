//! What is behind the title and the list of battles.

use super::cast::{CHEST, Cast, above};
use crate::console::{Console, Result};
use crate::setup::Match;
use crate::{assets, chapters};
use alloc::vec;
use dimetric::space::{Facing, WorldPos};
use dimetric::tactics::{Flight, Spot};
use dimetric::{ActorId, Bucket, Stage};
use snowball_rules::{Battle, Field, Team, UnitId};

/// Where blue stands behind the title, in cells from the map's middle. Red mirrors them on screen.
const PLACES: [(i16, i16); 4] = [(-2, 2), (-1, 4), (0, 3), (-2, 0)];
/// The order in which the units throw, and at whom.
const THROWS: [(usize, usize); 8] = [
    (0, 5),
    (6, 1),
    (3, 4),
    (5, 2),
    (1, 6),
    (4, 0),
    (2, 7),
    (7, 3),
];
/// Frames into a throw.
const RELEASE: u32 = 18;
const IMPACT: u32 = RELEASE + 32;
const SETTLED: u32 = IMPACT + 21;

/// A map with both teams in the middle of it, pelting each other to no effect.
pub struct Backdrop {
    cast: Cast,
    ball: ActorId,
    throw: usize,
    age: u32,
}

impl Backdrop {
    #[inline(never)]
    pub fn enter(console: &mut Console, setup: Match) -> Result<Self> {
        let map = chapters::ALL[setup.chapter].map;
        console.enter(map)?;
        let mut buffer = vec![0; Field::WORDS];
        let field = Field::new(map, &mut buffer)?;
        let battle = Battle::new(&field, setup.lineup(), 0);
        console.audio.frame();
        let stage = &mut console.stage;
        let cast = Cast::new(stage, &field, &battle)?;
        let (x, y) = (map.size().0 as i16 / 2, map.size().1 as i16 / 2 + 1);
        let middle = field.position(Spot::ground(x, y));
        stage.look_at(middle);
        // Where they start indoors, it shows the top of the building, from outside.
        let first = cast.position(stage, UnitId::ALL[0]);
        if stage.room_at(first).is_some() {
            stage.open_room_at(Some(WorldPos::default()));
            stage.look_at(above(middle, 84));
        }
        stage.snap_camera();
        // Only the schoolyard has an open middle. Elsewhere they stay where they will start.
        for id in UnitId::ALL.into_iter().filter(|_| setup.chapter == 0) {
            let (east, south) = PLACES[id.index() % 4];
            let (spot, facing) = match id.team() {
                Team::Blue => (Spot::ground(x + east, y + south), Facing::East),
                Team::Red => (Spot::ground(x + south, y + east), Facing::South),
            };
            if field.is_open(spot) {
                stage
                    .actor(cast.unit(id))?
                    .set_position(field.position(spot))
                    .set_facing(facing);
            }
        }
        let ball = stage.spawn(&assets::EFFECTS, middle)?;
        stage
            .actor(ball)?
            .set_bucket(Bucket::Effect)
            .set_visible(false);
        Ok(Self {
            cast,
            ball,
            throw: 0,
            age: 0,
        })
    }

    /// Moves the fight on by a frame.
    pub fn tick(&mut self, stage: &mut Stage) -> Result {
        let (thrower, victim) = THROWS[self.throw];
        let (thrower, victim) = (UnitId::ALL[thrower], UnitId::ALL[victim]);
        self.age += 1;
        match self.age {
            1 => _ = stage.actor(self.cast.unit(thrower))?.play("throw")?,
            RELEASE..IMPACT => {
                let [from, to] =
                    [thrower, victim].map(|id| above(self.cast.position(stage, id), CHEST));
                let time = (self.age - RELEASE + 1) * u32::from(Flight::END) / (IMPACT - RELEASE);
                let mut ball = stage.actor(self.ball)?;
                ball.set_position(Flight::arc(from, to, 22).at(time as u16));
                if self.age == RELEASE {
                    ball.play("snowball")?.set_visible(true);
                }
            }
            IMPACT => {
                stage.actor(self.ball)?.play("puff")?;
                stage.actor(self.cast.unit(victim))?.play("hit")?;
            }
            SETTLED => self.rest(stage)?,
            _ => {}
        }
        Ok(())
    }

    /// Ends the throw under way, so that no snowball hangs in the air while it is not ticked.
    pub fn rest(&mut self, stage: &mut Stage) -> Result {
        stage.actor(self.ball)?.set_visible(false);
        (self.throw, self.age) = ((self.throw + 1) % THROWS.len(), 0);
        Ok(())
    }
}
