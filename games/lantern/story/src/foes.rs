//! Soot, moths and beetles. Each goes through a short cycle of moves while Tilly is near.

use crate::sheets::{BEETLE, MOTH, SOOT, beetle, things};
use crate::visit::{Visit, spawn_figure};
use crate::{HURT, effects, tag};
use alloc::vec::Vec;
use dimetric::map::Marker;
use dimetric::motion::Walker;
use dimetric::space::{Facing, Fx, WorldPos};
use dimetric::tactics::Hitbox;
use dimetric::{ActorId, Colour};
use dimetric_kit::{Console, Result};

/// Ticks for which one that has been struck does nothing, and cannot be struck again.
const DAZE: u8 = 26;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Soot,
    Moth,
    Beetle,
}

pub struct Foe {
    id: ActorId,
    kind: Kind,
    health: u8,
    dazed: u8,
    /// Ticks into its cycle.
    beat: u8,
    heading: Facing,
}

impl Foe {
    pub fn spawn(
        console: &mut Console,
        marker: Marker<'_>,
        foes: &mut Vec<Self>,
    ) -> Result<Option<ActorId>> {
        let (kind, sheet, health) = match marker.name {
            "soot" => (Kind::Soot, &SOOT, 2),
            "moth" => (Kind::Moth, &MOTH, 2),
            _ => (Kind::Beetle, &BEETLE, 4),
        };
        let id = spawn_figure(console, sheet, marker, tag::FOE)?;
        // It keeps off any ledge that it could not get back up.
        console
            .stage
            .actor(id)?
            .set_walker(Walker::DEFAULT.with_drop(8));
        foes.push(Self {
            id,
            kind,
            health,
            dazed: 0,
            beat: 0,
            heading: Facing::ALL[foes.len() * 3 % 8],
        });
        Ok(Some(id))
    }

    /// Makes its move, and returns where it is if it is dangerous.
    fn act(&mut self, console: &mut Console, tilly: WorldPos) -> Result<Option<WorldPos>> {
        let mut actor = console.stage.actor(self.id)?;
        let at = actor.position();
        if self.dazed > 0 {
            self.dazed -= 1;
            if self.dazed == 0 {
                actor.play_automatically();
            }
            return Ok(None);
        } else if self.beat == 0 && (!at.is_within(tilly, 64) || at.z.abs_diff(tilly.z) > 20) {
            return Ok(None);
        }
        let towards = Facing::along(tilly - at).unwrap_or(self.heading);
        let (heading, speed, is_last) = match (self.kind, self.beat) {
            // A hop at her, and a breath.
            (Kind::Soot, 0) => (towards, Fx::ZERO, false),
            (Kind::Soot, 1..32) => (self.heading, const { Fx::lit("0.625") }, false),
            (Kind::Soot, beat) => (self.heading, Fx::ZERO, beat >= 50),
            // It circles her, hangs, and swoops.
            (Kind::Moth, beat @ ..80) => (
                if beat % 8 == 0 {
                    towards.rotated(2)
                } else {
                    self.heading
                },
                const { Fx::lit("0.625") },
                false,
            ),
            (Kind::Moth, 80..100) => (towards, Fx::ZERO, false),
            (Kind::Moth, beat) => (self.heading, const { Fx::lit("1.5") }, beat >= 132),
            // It paws the ground, charges in a line, and is winded.
            (Kind::Beetle, beat @ (0 | 36 | 76)) => {
                match beat {
                    0 => actor.set_facing(towards).play(beetle::animations::WINDUP)?,
                    36 => actor.play(beetle::animations::CHARGE)?,
                    _ => actor.play_automatically(),
                };
                (
                    if beat == 0 { towards } else { self.heading },
                    Fx::ZERO,
                    false,
                )
            }
            (Kind::Beetle, 37..76) => (self.heading, const { Fx::lit("1.875") }, false),
            (Kind::Beetle, beat) => (self.heading, Fx::ZERO, beat >= 130),
        };
        if speed > 0 {
            actor.walk(heading.vector(speed));
        }
        (self.heading, self.beat) = (heading, if is_last { 0 } else { self.beat + 1 });
        Ok(Some(at))
    }
}

impl Visit<'_> {
    pub fn move_foes(&mut self) -> Result {
        let tilly = self.where_she_is();
        for index in 0..self.foes.len() {
            if let Some(at) = self.foes[index].act(self.console, tilly)? {
                self.threaten(at, 10)?;
            }
        }
        Ok(())
    }

    /// The lantern sweeps through a volume.
    pub fn strike(&mut self, reach: Hitbox) -> Result {
        self.strike_mother(reach)?;
        let is_struck = |foe: &Foe| {
            foe.dazed == 0
                && self
                    .console
                    .stage
                    .get(foe.id)
                    .is_some_and(|it| it.hitbox().overlaps(&reach))
        };
        let Some(index) = self.foes.iter().position(is_struck) else {
            return Ok(());
        };
        let (from, foe) = (self.where_she_is(), &mut self.foes[index]);
        let mut actor = self.console.stage.actor(foe.id)?;
        (foe.health, foe.dazed, foe.beat) = (foe.health - 1, DAZE, 0);
        if foe.health > 0 {
            actor
                .knock_back(from, if foe.kind == Kind::Beetle { 10 } else { 22 })
                .flash(Colour::WHITE, 8)
                .play("hurt")?;
            self.console.play(&effects::HIT);
            return Ok(());
        }
        let at = actor.position();
        self.console.stage.despawn(self.foes.swap_remove(index).id);
        self.console.play(&effects::POOF);
        self.show(things::animations::POOF, at, tag::EFFECT)?;
        // The worse off she is, the likelier a heart.
        if self.random.i32(0..4) < self.console.progress.count(HURT) {
            self.drop_a_heart(at)?;
        }
        Ok(())
    }
}
