//! The player: walking, leaping, swinging the lantern, and getting hurt.

use crate::sheets::{TILLY, things, tilly::animations};
use crate::visit::{Exit, Visit, spawn_figure};
use crate::{HURT, effects, most_hearts, music, tag};
use dimetric::map::Marker;
use dimetric::motion::{Fall, Walker};
use dimetric::space::{Fx, WorldPos, WorldVec};
use dimetric::{ActorId, Colour, Importance};
use dimetric_kit::{Buttons, Console, Result};

/// With these she leaps one cell and never two, and gets onto a ledge of three steps.
pub const SPEED: Fx = Fx::lit("1.125");
pub const JUMP: u8 = 18;
pub const WALKER: Walker = Walker::DEFAULT.with_drop(24).with_leaps(true);
const SWING_TICKS: u8 = 18;
/// After a blow she reels for the first of these, and is safe for the second.
const REEL_TICKS: u8 = 16;
const SAFE_TICKS: u8 = 80;

pub struct Tilly {
    pub id: ActorId,
    /// Ticks until she answers the buttons again.
    pub busy: u8,
    safe: u8,
    /// Where she last stood on firm ground.
    firm: WorldPos,
}

impl Tilly {
    pub fn spawn(
        console: &mut Console,
        arrival: Marker<'_>,
        spot: Option<WorldPos>,
    ) -> Result<Self> {
        let (id, firm) = (
            spawn_figure(console, &TILLY, arrival, tag::TILLY)?,
            spot.unwrap_or(arrival.position),
        );
        console.place(id, arrival)?;
        let mut actor = console.stage.actor(id)?;
        actor
            .set_position(firm)
            .set_speed(SPEED)
            .set_walker(WALKER)
            .set_importance(Importance::High);
        actor
            .set_silhouette_colour(Colour::rgb(88, 192, 176).into())
            .set_solid(true)?
            .watch_regions(true)?;
        console.keep_in_view = Some(id);
        console.stage.follow(id);
        console.stage.snap_camera();
        Ok(Self {
            id,
            busy: 0,
            safe: 0,
            firm,
        })
    }
}

impl Visit<'_> {
    pub fn where_she_is(&self) -> WorldPos {
        self.console
            .stage
            .position(self.tilly.id)
            .unwrap_or_default()
    }

    pub fn move_tilly(&mut self) -> Result {
        let usable = self.usable_in_front()?;
        let (Console { stage, pad, .. }, tilly) = (&mut *self.console, &mut self.tilly);
        let mut actor = stage.actor(tilly.id)?;
        tilly.safe = tilly.safe.saturating_sub(1);
        actor.set_translucent(tilly.safe > 0);
        if tilly.busy > 0 {
            tilly.busy -= 1;
            let reach = actor.read().hit_volume();
            if tilly.busy == 0 {
                actor.play_automatically();
            }
            return reach.map_or(Ok(()), |reach| self.strike(reach));
        }
        let ((x, y), is_airborne, at, level) = (
            pad.arrows(),
            actor.is_airborne(),
            actor.position(),
            actor.read().level(),
        );
        actor.steer(x, y);
        if pad.pressed(Buttons::B) && !is_airborne {
            actor.jump(JUMP);
            self.console.play(&effects::JUMP);
        } else if let Some(usable) = usable.filter(|_| pad.pressed(Buttons::A)) {
            actor.stop();
            self.hush()?;
            self.use_it(usable)?;
        } else if pad.pressed(Buttons::A) && !is_airborne {
            actor.play(animations::SWING)?;
            tilly.busy = SWING_TICKS;
            self.console.play(&effects::SWING);
        } else if self.ticks.is_multiple_of(8) && !is_airborne && actor.standing_on().is_none() {
            let is_on_the_floor = stage.terrain().floor_at(at, level) == Some(at.z);
            if is_on_the_floor && !stage.terrain().cell(at.cell()).water {
                tilly.firm = at;
            }
        }
        Ok(())
    }

    /// What A would use, with the bubble put over it. With an enemy close by, A is for the lantern.
    fn usable_in_front(&mut self) -> Result<Option<ActorId>> {
        let her = self.console.stage.actor(self.tilly.id)?;
        let (at, is_free) = (her.position(), !her.is_airborne() && self.tilly.busy == 0);
        let ahead = at + her.facing().vector(const { Fx::lit("10") });
        let stage = &mut self.console.stage;
        let found = is_free
            .then(|| {
                stage
                    .actors_near(ahead, 11)
                    .find(|it| it.tag() == tag::USABLE && it.position().z.abs_diff(at.z) < 12)
            })
            .flatten();
        let found = found.filter(|_| !stage.actors_near(at, 30).any(|it| it.tag() == tag::FOE));
        let found = found.map(|it| (it.id(), it.position()));
        let mut bubble = stage.actor(self.bubble)?;
        bubble.set_visible(found.is_some());
        if let Some((_, at)) = found {
            bubble.set_position(at + WorldVec::new(0, 0, 32));
        }
        Ok(found.map(|it| it.0))
    }

    /// Hurts her if she is within `range` of a point, and not above it in a jump.
    pub fn threaten(&mut self, from: WorldPos, range: u16) -> Result<bool> {
        let at = self.where_she_is();
        if self.tilly.safe > 0 || !at.is_within(from, range) || at.z.abs_diff(from.z) > 12 {
            return Ok(false);
        }
        self.console
            .stage
            .actor(self.tilly.id)?
            .knock_back(from, 14)
            .play(animations::HURT)?;
        self.tilly.busy = REEL_TICKS;
        self.lose_a_heart().map(|()| true)
    }

    pub fn climb_out(&mut self, fall: Fall) -> Result {
        if fall == Fall::InWater {
            self.show(things::animations::SPLASH, self.where_she_is(), tag::EFFECT)?;
            self.console.play(&effects::SPLASH);
        }
        self.console
            .stage
            .actor(self.tilly.id)?
            .stop()
            .set_position(self.tilly.firm);
        self.console.stage.follow(self.tilly.id);
        self.tilly.busy = REEL_TICKS;
        self.lose_a_heart()
    }

    fn lose_a_heart(&mut self) -> Result {
        self.tilly.safe = SAFE_TICKS;
        self.console.play(&effects::HURT);
        self.console
            .stage
            .actor(self.tilly.id)?
            .flash(Colour::rgb(248, 96, 80), 10);
        self.console.stage.shake_camera(2, 10);
        if self.console.progress.add(HURT, 1) >= most_hearts(&self.console.progress)
            && self.exit.is_none()
        {
            self.show_what_she_has();
            self.hush()?;
            self.console.play_music(&music::FAINTED);
            self.console
                .stage
                .actor(self.tilly.id)?
                .set_translucent(false)
                .play(animations::FAINT)?;
            self.console.wait(120)?;
            self.console
                .tell("The flame sinks low… but it does not go out.")?;
            self.console.progress.set_count(HURT, 0);
            self.exit = Some(Exit::BackToTheDoor);
        }
        Ok(())
    }
}
