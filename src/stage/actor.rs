//! The handle through which a game changes one actor.

use super::actors::{ActorId, Actors, Command, Event, Goal, Layer, Mode, traits};
use super::extensions::Extensions;
use super::queries::ActorRef;
use crate::motion::Walker;
use crate::order::Bucket;
use crate::path::{Follower, Route};
use crate::sheet::format::Palette;
use crate::space::{Facing, Fx, WorldPos, WorldVec};
use crate::sprites::Importance;
use crate::terrain::Terrain;
use crate::{Error, Sheet};

/// An actor on a stage, borrowed by [`Stage::actor`](crate::Stage::actor).
///
/// ```no_run
/// # use dimetric::{Error, Sheet, Stage, space::{Facing, WorldPos}};
/// # fn example(stage: &mut Stage, kid: &Sheet<'static>, shadow: &Sheet<'static>) -> Result<(), Error> {
/// let rival = stage.spawn(kid, WorldPos::new(40, 24, 6))?;
/// stage.actor(rival)?.set_palette("red")?.set_shadow(Some(shadow))?.set_facing(Facing::West).play("cheer")?;
/// # Ok(()) }
/// ```
pub struct Actor<'a> {
    pub(super) actors: &'a mut Actors,
    pub(super) extensions: &'a mut Extensions,
    pub(super) terrain: &'a Terrain<'static>,
    pub(super) number: usize,
}

impl Actor<'_> {
    /// Its id.
    pub fn id(&self) -> ActorId {
        self.actors.id_of(self.number)
    }

    /// All that can be asked about it.
    pub fn read(&self) -> ActorRef<'_> {
        ActorRef {
            actors: self.actors,
            terrain: self.terrain,
            number: self.number,
        }
    }

    /// Gives it a number of the game's own, such as its kind or its place in a table. At first 0.
    pub fn set_tag(&mut self, tag: u16) -> &mut Self {
        self.actors.states[self.number].tag = tag;
        self
    }

    /// Starts an animation. When one that does not loop ends, [`Event::Finished`] is raised, and
    /// the actor goes back to `idle` and `walk` if its sheet has them.
    ///
    /// [`Event::Finished`]: crate::Event::Finished
    pub fn play(&mut self, animation: &str) -> Result<&mut Self, Error> {
        let found = self
            .actors
            .sheet(self.number)
            .find_animation(animation)
            .ok_or_else(|| Error::not_found("animation", animation))?;
        self.actors.set_mode(self.number, Mode::Chosen);
        self.actors.start_animation(self.number, found);
        Ok(self)
    }

    /// Leaves the animation to the engine again: `idle`, `walk` or `jump`, as the actor moves.
    /// This also brings a corpse back to its feet.
    pub fn play_automatically(&mut self) -> &mut Self {
        self.actors.set_mode(self.number, Mode::Automatic);
        self.actors.play_automatically(self.number);
        self
    }

    /// The name of the animation that is playing.
    pub fn animation(&self) -> &'static str {
        self.read().animation()
    }

    /// Stops, plays `fall` among the living, and only then lies as `down` among the corpses.
    pub fn die(&mut self) -> &mut Self {
        if !matches!(
            self.actors.states[self.number].playing.mode,
            Mode::Dying | Mode::Dead
        ) {
            self.stop();
            self.actors.start_dying(self.number);
        }
        self
    }

    /// Becomes a corpse at once, without falling.
    pub fn lie_down(&mut self) -> &mut Self {
        self.stop();
        self.actors.lie_down(self.number);
        self
    }

    /// The direction that it faces in the world.
    pub fn facing(&self) -> Facing {
        self.actors.states[self.number].facing
    }

    /// Turns it. Walking does this too.
    pub fn set_facing(&mut self, facing: Facing) -> &mut Self {
        self.actors.face(self.number, facing);
        self
    }

    /// Changes to another of its sheet's palettes.
    pub fn set_palette(&mut self, palette: &str) -> Result<&mut Self, Error> {
        let sheet = self.actors.sheet(self.number);
        let mut palettes = sheet.list::<Palette>(|header| header.palettes).iter();
        let found = palettes.find(|found| found.name.get(sheet.blob) == Some(palette.as_bytes()));
        let found = found.ok_or_else(|| Error::not_found("palette", palette))?;
        self.actors.sprites.set_palette(self.number, &found.colours);
        Ok(self)
    }

    /// Its drawing layer.
    pub fn bucket(&self) -> Bucket {
        self.actors.states[self.number].bucket
    }

    /// Moves it to another drawing layer.
    pub fn set_bucket(&mut self, bucket: Bucket) -> &mut Self {
        self.actors.put_in_bucket(self.number, bucket);
        self
    }

    /// Says how soon it is shed when the hardware cannot show everything.
    pub fn set_importance(&mut self, importance: Importance) -> &mut Self {
        self.actors.sprites[self.number].rank = importance as u8;
        self
    }

    /// Shows or hides it, with its shadow and whatever is attached.
    pub fn set_visible(&mut self, visible: bool) -> &mut Self {
        self.actors.states[self.number].link.set_shown(visible);
        self.actors.hide(self.number, traits::HIDDEN, !visible);
        self
    }

    /// Whether the parts that scenery hides show as a silhouette: in its palette's lightest colour,
    /// outlined in its darkest.
    pub fn set_silhouette(&mut self, silhouette: bool) -> &mut Self {
        let appearance = self.actors.sprites.appearance(self.number);
        let light =
            |index: &u8| crate::sprites::brightness(appearance.palette[usize::from(*index)]);
        let entry = (1..16)
            .max_by_key(light)
            .filter(|_| silhouette)
            .unwrap_or(0);
        self.actors.sprites.set_silhouette(self.number, entry);
        self
    }

    /// Turns the silhouette on, in the colour of its present palette that is nearest to this RGB555.
    pub fn set_silhouette_colour(&mut self, colour: u16) -> &mut Self {
        let appearance = self.actors.sprites.appearance(self.number);
        let distance = |index: &u8| {
            let found = appearance.palette[usize::from(*index)];
            let apart = |at: u16| (found >> at & 31).abs_diff(colour >> at & 31);
            apart(0) + apart(5) + apart(10)
        };
        let entry = (1..16).min_by_key(distance).unwrap_or(0);
        self.actors.sprites.set_silhouette(self.number, entry);
        self
    }

    /// Where its foot is.
    #[inline(always)]
    pub fn position(&self) -> WorldPos {
        self.actors.sprites[self.number].position
    }

    /// Puts it anywhere, with no collision or gravity, and ends any walk or fall.
    #[inline(always)]
    pub fn set_position(&mut self, position: WorldPos) -> &mut Self {
        self.actors.sprites[self.number].position = position;
        if self.actors.moving.contains(self.number as u8) {
            self.actors.halt(self.number);
        }
        self
    }

    /// Walks for the next tick as the D-pad would have it: `x` is rightward on screen and `y`
    /// downward, in any dock. Only their signs matter, and zeros do nothing.
    pub fn steer(&mut self, x: i32, y: i32) -> &mut Self {
        match Facing::on_screen(x, y, self.actors.dock()) {
            Some(facing) => {
                self.walk(facing.vector(self.actors.states[self.number].motion.speed()))
            }
            None => self,
        }
    }

    /// Walks this far along the ground in the next tick, sliding along what is in the way.
    /// It gives up any route. While it is [knocked back](Self::knock_back) this does nothing.
    pub fn walk(&mut self, by: WorldVec) -> &mut Self {
        if let Some(motion) = self.actors.set_moving(self.number)
            && !motion.is_knocked_back()
        {
            motion.set_command(Command::Step([by.x, by.y]));
        }
        self
    }

    /// Walks a route that starts where it stands, then raises [`Event::Arrived`](crate::Event::Arrived). It raises
    /// [`Event::Stopped`](crate::Event::Stopped) instead if the way closes, or at the end of a partial route.
    pub fn follow(&mut self, route: Route) -> &mut Self {
        match self.actors.set_moving(self.number) {
            // It will not be where the route starts.
            Some(motion) if motion.is_knocked_back() => {
                self.actors.report(self.number, Event::Stopped)
            }
            Some(motion) => {
                motion.set_command(Command::Route(Follower::new(route, motion.speed())))
            }
            None => {}
        }
        self
    }

    /// Finds a way to a point and walks it, round boxes and whoever is in the way. It raises
    /// [`Event::Arrived`] there, or next to whoever stands there, and [`Event::Stopped`] if there is
    /// no way. The stage needs room for [`routes`](crate::stage!).
    ///
    /// The search is made in the frame's spare time, so the actor may set off a few ticks later.
    /// Asking again for the goal that it has changes nothing.
    pub fn walk_to(&mut self, point: impl Into<WorldPos>) -> Result<&mut Self, Error> {
        self.run_errand(Goal::Point(point.into()))
    }

    /// The same until it is next to another actor, wherever that goes meanwhile.
    pub fn walk_to_actor(&mut self, other: ActorId) -> Result<&mut Self, Error> {
        self.actors.number_of(other).ok_or(Error::NoSuchActor)?;
        self.run_errand(Goal::Actor(other))
    }

    fn run_errand(&mut self, goal: Goal) -> Result<&mut Self, Error> {
        self.extensions.send(self.actors, self.number, goal)?;
        Ok(self)
    }

    /// Throws it `distance` world units away from a point, fast at first, sliding along what is in
    /// the way. It goes on facing as it did, and cannot walk meanwhile. A route ends with
    /// [`Event::Stopped`], and [`Self::walk_to`] goes on afterwards.
    pub fn knock_back(&mut self, from: WorldPos, distance: u8) -> &mut Self {
        let (away, length) = (
            self.position() - from,
            self.position().distance(from).to_bits(),
        );
        let scale = |part: Fx| {
            Fx::from_bits(
                ((i64::from(part.to_bits()) * (i64::from(distance) << 8)) / i64::from(length))
                    as i32,
            )
        };
        let by = match length {
            0 => self.facing().rotated(4).vector(distance.into()),
            _ => WorldVec {
                x: scale(away.x),
                y: scale(away.y),
                z: Fx::ZERO,
            },
        };
        self.actors.knock_back(self.number, by);
        self
    }

    /// Ends the rise of a jump early. Call it whenever the button is up, and a jump's height follows
    /// how long that was held.
    pub fn release_jump(&mut self) -> &mut Self {
        self.actors.states[self.number].motion.body.release_jump();
        self
    }

    /// Sets how much faster it falls in each tick: see [`Body::set_gravity`](crate::motion::Body::set_gravity).
    pub fn set_gravity(&mut self, gravity: Fx) -> &mut Self {
        self.actors.states[self.number]
            .motion
            .body
            .set_gravity(gravity);
        self
    }

    /// Makes it solid to other solid actors, as a cylinder of its walker's radius and height. They
    /// slide round each other, give way on their routes, and raise [`Event::Touched`]. A corpse is
    /// never solid. The stage needs room for [`bodies`](crate::stage!).
    pub fn set_solid(&mut self, solid: bool) -> Result<&mut Self, Error> {
        self.set_trait(traits::SOLID, solid)
    }

    /// Has it raise [`Event::Touched`] without being solid, as a coin or a ghost does. The stage needs
    /// room for [`bodies`](crate::stage!).
    pub fn set_touchable(&mut self, touchable: bool) -> Result<&mut Self, Error> {
        self.set_trait(traits::TOUCHABLE, touchable)
    }

    /// Has it raise [`Event::Entered`] and [`Event::Left`] for the map's regions. The regions that it is
    /// in at the next tick, or at the first tick on a new map, are not entered; so it can arrive in a
    /// doorway. The stage needs room for [`bodies`](crate::stage!).
    pub fn watch_regions(&mut self, watch: bool) -> Result<&mut Self, Error> {
        self.set_trait(traits::WATCHES_REGIONS, watch)
    }

    fn set_trait(&mut self, bit: u8, on: bool) -> Result<&mut Self, Error> {
        let is_box = self.actors.boxes.contains(self.number as u8);
        if bit == traits::SOLID
            && on
            && (is_box || self.actors.attached.contains(self.number as u8))
        {
            return Err(Error::Invalid(
                "a box is solid already, and an attached sprite cannot be",
            ));
        }
        let before = self.actors.states[self.number].traits;
        self.actors.states[self.number].set(bit, on);
        if let Err(error) = self.extensions.admit(self.actors, self.number) {
            self.actors.states[self.number].traits = before;
            return Err(error);
        }
        Ok(self)
    }

    /// Jumps high enough to reach a ledge `height` pixels up, unless it is in the air already.
    pub fn jump(&mut self, height: u8) -> &mut Self {
        if let Some(motion) = self.actors.set_moving(self.number) {
            motion.body.jump(height);
        }
        self
    }

    /// Lets gravity take it down to the floor.
    pub fn let_fall(&mut self) -> &mut Self {
        self.actors.set_moving(self.number);
        self
    }

    /// Gives up its route. If it is in the air, it still lands.
    pub fn stop(&mut self) -> &mut Self {
        self.actors.states[self.number]
            .motion
            .set_command(Command::None);
        self
    }

    /// Whether it is walking, on a route or in the air.
    pub fn is_moving(&self) -> bool {
        self.actors.moving.contains(self.number as u8)
    }

    /// Whether it is jumping or falling.
    pub fn is_airborne(&self) -> bool {
        self.actors.is_airborne(self.number as u8)
    }

    /// Sets how fast it is steered and follows routes, in world units a tick; at first ¾.
    pub fn set_speed(&mut self, speed: Fx) -> &mut Self {
        self.actors.states[self.number].motion.set_speed(speed);
        self
    }

    /// Where it can go.
    pub fn walker(&self) -> Walker {
        self.actors.states[self.number].motion.body.walker()
    }

    /// Changes its radius, climb and drop.
    pub fn set_walker(&mut self, walker: Walker) -> &mut Self {
        self.actors.set_walker(self.number, walker);
        if self.actors.states[self.number].is(traits::BODY) {
            // It has its body already, so this cannot fail.
            let _ = self.extensions.admit(self.actors, self.number);
        }
        self
    }

    /// Gives it a shadow on the floor below, or takes that away. A corpse casts none.
    pub fn set_shadow(&mut self, sheet: Option<&Sheet<'static>>) -> Result<&mut Self, Error> {
        self.actors.check_owner(self.number)?;
        if let Some(sheet) = sheet {
            sheet.open()?;
        }
        if let Some(old) = self.actors.shadow_of(self.number) {
            self.extensions.remove(self.actors, self.terrain, old);
        }
        if let Some(sheet) = sheet {
            self.actors.add_shadow(self.number, sheet, self.terrain)?;
        }
        Ok(self)
    }

    /// Spawns an actor that shares this one's place and facing, drawn `offset` pixels right and
    /// down from it. It is sorted next to this one, cut like it, and despawned with it.
    pub fn attach(
        &mut self,
        sheet: &Sheet<'static>,
        offset: [i8; 2],
        layer: Layer,
    ) -> Result<ActorId, Error> {
        if offset.iter().any(|pixels| pixels.unsigned_abs() > 63) {
            return Err(Error::Invalid(
                "an attached sprite is at most 63 px from its owner",
            ));
        }
        self.actors.check_owner(self.number)?;
        self.actors.attach(self.number, sheet, offset, layer)
    }

    /// Spawns an actor that stays on this one's [attachment point](ActorRef::attachment_point), such as
    /// a sword. It is drawn only in steps that have a point, and is despawned with its owner.
    pub fn hold(&mut self, sheet: &Sheet<'static>) -> Result<ActorId, Error> {
        let held = self.attach(sheet, [0; 2], Layer::InFront)?;
        self.actors.states[held.number()].set(traits::HELD, true);
        Ok(held)
    }

    /// The box that it is on and rides with, or the solid actor on whose head it has landed.
    pub fn standing_on(&self) -> Option<ActorId> {
        let under = self.extensions.support_of(self.actors, self.number)?;
        Some(self.actors.id_of(under))
    }
}
