//! The Mother Moth. She circles and scatters dust, dives, and then lies open to the lantern.

use crate::sheets::{MOTHER, mother::animations, things};
use crate::visit::{BOSS_BAR, Visit, spawn_figure};
use crate::{effects, scenes, tag};
use alloc::vec::Vec;
use dimetric::map::Marker;
use dimetric::space::{Facing, Fx, WorldPos, WorldVec};
use dimetric::tactics::Hitbox;
use dimetric::{ActorId, Colour, Importance};
use dimetric_kit::ui::Ink;
use dimetric_kit::{Console, Ease, Result, Tween};

const HEALTH: i32 = 12;
/// She takes off again after so many blows.
const BLOWS_IN_A_REST: i32 = 3;
const DUST_TICKS: u8 = 110;

enum Move {
    /// With the flights that are left after this one.
    Flying(Tween<WorldPos>, u8),
    Diving(Tween<WorldPos>),
    Resting(u8),
}

pub struct Mother {
    pub id: ActorId,
    home: WorldPos,
    health: i32,
    dazed: u8,
    doing: Move,
    /// Each mote, its step, and the ticks that it has left.
    dust: Vec<(ActorId, WorldVec, u8)>,
}

impl Mother {
    pub fn spawn(console: &mut Console, marker: Marker<'_>) -> Result<Self> {
        let id = spawn_figure(console, &MOTHER, marker, tag::BOSS)?;
        console.stage.actor(id)?.set_importance(Importance::High);
        Ok(Self {
            id,
            home: marker.position,
            health: HEALTH,
            dazed: 0,
            doing: Move::Resting(0),
            dust: Vec::new(),
        })
    }
}

impl Visit<'_> {
    pub fn move_mother(&mut self) -> Result {
        let Some(mut mother) = self.mother.take() else {
            return Ok(());
        };
        self.console
            .ui
            .keep(BOSS_BAR, 76, 148, mother.health as u32, |theme| {
                let mut panel = theme.clear(88, 8);
                panel.fill(0, 0, 88, 8, Ink::FILL).bar(
                    2,
                    2,
                    84,
                    [mother.health, HEALTH],
                    Ink::EMPHASIS,
                );
                panel
            });
        if mother.health == 0 {
            mother
                .dust
                .iter()
                .for_each(|mote| self.console.stage.despawn(mote.0));
            return scenes::ending(self, mother.id);
        }
        mother.dazed = mother.dazed.saturating_sub(1);
        self.fly(&mut mother)?;
        for (id, step, ticks) in &mut mother.dust {
            let mut mote = self.console.stage.actor(*id)?;
            let at = mote.position() + *step;
            mote.set_position(at);
            *ticks = if self.threaten(at, 7)? { 0 } else { *ticks - 1 };
            if *ticks == 0 {
                self.console.stage.despawn(*id);
            }
        }
        mother.dust.retain(|mote| mote.2 > 0);
        self.mother = Some(mother);
        Ok(())
    }

    fn fly(&mut self, mother: &mut Mother) -> Result {
        let (tilly, is_angry) = (
            WorldPos {
                z: mother.home.z,
                ..self.where_she_is()
            },
            mother.health <= HEALTH / 2,
        );
        let perch =
            mother.home + Facing::ALL[self.random.u8(..8) as usize].vector(const { Fx::lit("36") });
        let mut actor = self.console.stage.actor(mother.id)?;
        let at = actor.position();
        let flight = |left| {
            Move::Flying(
                Tween::new(at, perch, if is_angry { 60 } else { 80 }, Ease::InOut),
                left,
            )
        };
        if let Move::Flying(tween, _) | Move::Diving(tween) = &mut mother.doing
            && let Some(next) = tween.next()
        {
            actor.set_position(next);
            return Ok(());
        }
        match &mut mother.doing {
            Move::Flying(_, 0) => {
                actor.play(animations::DIVE)?;
                mother.doing = Move::Diving(Tween::new(at, tilly, 44, Ease::In));
                self.console.play(&effects::ROAR);
            }
            &mut Move::Flying(_, left) => {
                mother.doing = flight(left - 1);
                let towards = Facing::along(tilly - at).unwrap_or_default();
                for &turn in if is_angry { &[-1, 0, 1][..] } else { &[0] } {
                    let mote = self.show(
                        things::animations::DUST,
                        at + WorldVec::new(0, 0, 8),
                        tag::DUST,
                    )?;
                    mother.dust.extend(mote.map(|id| {
                        (
                            id,
                            towards.rotated(turn).vector(const { Fx::lit("0.875") }),
                            DUST_TICKS,
                        )
                    }));
                }
            }
            Move::Diving(_) => {
                actor.play(animations::REST)?;
                mother.doing = Move::Resting(150);
                self.console.stage.shake_camera(3, 16);
                self.threaten(at, 18)?;
            }
            Move::Resting(0) => {
                actor.play(animations::IDLE)?;
                mother.doing = flight(3);
            }
            Move::Resting(ticks) => *ticks -= 1,
        }
        Ok(())
    }

    pub fn strike_mother(&mut self, reach: Hitbox) -> Result {
        let Some(Mother {
            id,
            health,
            dazed: dazed @ 0,
            doing: Move::Resting(ticks @ 1..),
            ..
        }) = &mut self.mother
        else {
            return Ok(());
        };
        let mut actor = self.console.stage.actor(*id)?;
        let at = actor.position();
        if Hitbox::new(at, 16, 24).overlaps(&reach) {
            actor.flash(Colour::WHITE, 10);
            (*health, *dazed) = (*health - 1, 18);
            let takes_off = *health % BLOWS_IN_A_REST == 0;
            *ticks = if takes_off { 0 } else { *ticks };
            self.console.play(&effects::HIT);
            if takes_off {
                self.drop_a_heart(at)?;
            }
        }
        Ok(())
    }
}
