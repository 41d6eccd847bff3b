//! `Stage`, the front that a game sees. It holds the parts, and passes on what one must know of
//! another; each part keeps its own state.

use super::actor::Actor;
use super::actors::{ActorId, Actors, Event, SlotSet};
use super::angle::Angle;
use super::bodies::BodyMemory;
use super::boxes::{self, BoxMemory, Push};
use super::camera::{Camera, CameraBounds};
use super::extensions::{Extensions, Kind};
use super::memory::{self, FastMemory, HighlightMemory, Parts, SlowMemory};
use super::pick::{Pick, pick};
use super::routes::RouteMemory;
use super::scenery::Scenery;
use super::turning::{Progress, Turning};
use crate::boxes::Work;
use crate::frame::{Change, Compositor, Display, Layout, Setting, Stats};
use crate::highlight::{Highlight, Highlights};
use crate::kernel::Held;
use crate::map::ShownMap;
use crate::map::View;
use crate::space::{Dock, Fx, ScreenPos, Turn, ViewPos, WorldPos};
use crate::sprites::sprite::{Appearance, Sprite};
use crate::tactics::{Board, Spot};
use crate::terrain::Terrain;
use crate::{Error, Map, Sheet};

/// A map, a camera and the actors on it. Make one with [`stage!`](crate::stage!).
///
/// In each frame a game changes the stage, calls [`tick`](Self::tick), and hands it to the
/// console's `Screen` or the host's `Renderer`.
///
/// ```no_run
/// use dimetric::space::Turn;
/// use dimetric::{Error, Map, Reserve, Sheet, host::Renderer};
///
/// fn play(map: &Map<'static>, kid: &Sheet<'static>) -> Result<(), Error> {
///     let mut stage = dimetric::stage!(map, sprites: 8)?;
///     let player = stage.spawn(kid, map.marker("start")?)?;
///     stage.follow(player);
///     stage.turn(Turn::Right);
///
///     let mut renderer = Renderer::new(Reserve::NONE)?;
///     while stage.is_turning() {
///         stage.actor(player)?.steer(1, 0);
///         stage.tick();
///         renderer.draw(&mut stage);
///     }
///     Ok(())
/// }
/// ```
pub struct Stage {
    pub(super) actors: Actors,
    pub(super) extensions: Extensions,
    pub(super) camera: Camera,
    turning: Turning,
    pub(super) compositor: Compositor,
    pub(super) scenery: Scenery,
}

/// # Making and running
impl Stage {
    /// Makes a stage in memory that the game owns. [`stage!`](crate::stage!) is the short way.
    ///
    /// ```
    /// use dimetric::{FastMemory, SlowMemory, Stage, terrain::Terrain};
    ///
    /// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
    /// // On the console these are usually statics, with the first in the section `.iwram`.
    /// let fast = Box::leak(Box::new(FastMemory::<8>::new()));
    /// let slow = Box::leak(Box::new(SlowMemory::<8, { Terrain::words(20, 20) }>::new()));
    /// let stage = Stage::new(&yard, fast, slow)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline(never)] // Or what it is built from stays on the stack of the game's `main`.
    pub fn new<const SPRITES: usize, const TERRAIN_WORDS: usize>(
        map: &Map<'static>,
        fast: &'static mut FastMemory<SPRITES>,
        slow: &'static mut SlowMemory<SPRITES, TERRAIN_WORDS>,
    ) -> Result<Self, Error> {
        Self::from_parts(map, memory::borrowed(fast, slow))
    }

    #[cfg(heap)]
    pub(crate) fn on_heap<const SPRITES: usize, const TERRAIN_WORDS: usize>(
        map: &Map<'static>,
    ) -> Result<Self, Error> {
        Self::from_parts(map, memory::on_heap::<SPRITES, TERRAIN_WORDS>())
    }

    #[inline(always)]
    fn from_parts(map: &Map<'static>, (actors, compositor, buffer): Parts) -> Result<Self, Error> {
        let mut stage = Self {
            scenery: Scenery::new(map, buffer)?,
            actors,
            extensions: Extensions::default(),
            camera: Camera::default(),
            turning: Turning::AT_REST,
            compositor,
        };
        stage.set_dock(Dock::default());
        stage.look_at(stage.scenery.middle());
        stage.camera.is_adrift = true;
        stage.camera.framing.set_map_size(map.size());
        stage.snap_camera();
        Ok(stage)
    }

    /// Advances everything by a sixtieth of a second.
    pub fn tick(&mut self) {
        #[cfg(gba)]
        {
            self.compositor.pace.ticked_on = crate::kernel::scanline() as u8;
        }
        self.actors.clock = self.actors.clock.wrapping_add(1);
        self.actors.animate();
        self.extensions.move_actors(
            &mut self.actors,
            &self.scenery.terrain,
            &self.scenery.shown().map,
        );
        self.scenery.animate();
        if self.is_turning() || self.scenery.is_fading() {
            self.turn_and_fade();
        }
        if self.actors.sprites.has_timed_colours {
            self.tick_colours();
        }
        self.camera
            .tick(&mut self.actors, &self.scenery.shown().view.projection);
        if self.scenery.has_rooms() {
            self.follow_into_rooms();
        }
    }

    /// The oldest event not yet taken. The stage keeps the newest 64.
    pub fn next_event(&mut self) -> Option<Event> {
        self.actors.events.pop()
    }

    /// How many events have been dropped because nobody took them in time.
    pub fn events_lost(&self) -> u32 {
        self.actors.events.lost()
    }

    /// What the last frame drew, cut and shed.
    pub fn stats(&self) -> Stats {
        self.compositor.stats
    }

    pub(crate) fn compose(
        &mut self,
        display: &mut Display,
        oam: impl Iterator<Item = [u32; 2]>,
        sprite_memory: &mut [u32],
    ) {
        if self.scenery.cutaway().is_some() {
            self.hide_upstairs();
        }
        let (shown, terrain) = (self.scenery.shown(), &self.scenery.terrain);
        if !self.actors.attached.is_empty() {
            self.actors.place_attached(terrain);
        }
        self.extensions.before_frame(
            &mut self.actors,
            terrain,
            &shown.view.projection,
            self.compositor.pace.change,
        );
        let setting = Setting {
            shown,
            terrain,
            corner: self.camera.corner(),
            brightness: self.scenery.brightness(),
            followed: self.camera.followed().map(ActorId::number),
        };
        self.compositor.compose(
            &mut self.actors.sprites,
            &setting,
            display,
            oam,
            sprite_memory,
        );
    }

    /// Lets highlights and searches go on for as long as `cycles_left` says that the frame has time.
    #[cfg(gba)]
    #[inline(always)]
    pub(crate) fn use_spare_time(&mut self, cycles_left: impl Fn() -> u32) {
        if let Some(highlights) = &mut self.compositor.highlights {
            highlights.use_spare_time(self.scenery.shown(), &self.scenery.terrain, &cycles_left);
        }
        self.extensions
            .use_spare_time(&mut self.actors, &self.scenery.terrain, cycles_left);
    }

    /// The scanline on which the last tick began.
    #[cfg(gba)]
    #[inline(always)]
    pub(crate) fn ticked_on(&self) -> u32 {
        self.compositor.pace.ticked_on.into()
    }

    /// Just before the wait for vblank.
    #[cfg(gba)]
    #[inline(always)]
    pub(crate) fn finish_early(&mut self, layout: &Layout, memory: &mut [u32]) {
        let background = &mut self.compositor.background;
        if background.can_write_early() {
            background.write_early(
                &self.scenery.shown().view,
                layout,
                memory,
                crate::frame::LAST_LINE,
            );
        }
    }

    pub(crate) fn finish(&mut self, layout: &Layout, background: &mut [u32], sprites: &mut [u32]) {
        self.compositor
            .finish(self.scenery.shown(), layout, background, sprites);
    }

    /// Gives each frame time for so many cuts, on the console and the host alike. From 160, for all.
    pub(crate) fn fix_cuts(&mut self, cuts: u8) {
        self.compositor.pace.fixed_cuts = Some(cuts);
    }

    /// An actor's sprite, and the scenery that it is cut by.
    pub(crate) fn as_composed(&self, actor: ActorId) -> Option<(&Sprite, &Appearance, &ShownMap)> {
        let (number, sprites) = (self.actors.number_of(actor)?, &self.actors.sprites);
        Some((
            &sprites[number],
            sprites.appearance(number),
            self.scenery.shown(),
        ))
    }

    #[cfg(not(gba))]
    pub(crate) fn frame(&self) -> &Compositor {
        &self.compositor
    }

    #[cfg(gba)]
    pub(crate) fn frame_mut(&mut self) -> &mut Compositor {
        &mut self.compositor
    }
}

/// # Actors
impl Stage {
    /// Adds an actor, standing and facing south, in its sheet's `idle` or first animation.
    ///
    /// It stays exactly where it is put, even in the air, until it is told to move.
    pub fn spawn(
        &mut self,
        sheet: &Sheet<'static>,
        position: impl Into<WorldPos>,
    ) -> Result<ActorId, Error> {
        self.actors.spawn(sheet, position.into())
    }

    /// Removes an actor, with its shadow and whatever is attached. It is no error if it is gone.
    pub fn despawn(&mut self, actor: ActorId) {
        if let Some(number) = self.actors.number_of(actor) {
            self.extensions
                .remove(&mut self.actors, &self.scenery.terrain, number as u8);
        }
    }

    /// Removes every actor.
    pub fn despawn_all(&mut self) {
        let live = self.actors.live;
        live.for_each(|number| {
            // An attached sprite may have gone with its owner.
            if self.actors.live.contains(number) {
                self.extensions
                    .remove(&mut self.actors, &self.scenery.terrain, number);
            }
        });
    }

    /// Borrows an actor, to change it or ask about it.
    #[inline(always)]
    pub fn actor(&mut self, actor: ActorId) -> Result<Actor<'_>, Error> {
        match self.actors.number_of(actor) {
            Some(number) => Ok(Actor {
                actors: &mut self.actors,
                extensions: &mut self.extensions,
                terrain: &self.scenery.terrain,
                number,
            }),
            None => Err(Error::NoSuchActor),
        }
    }

    /// Where an actor's foot is, or `None` if it has been despawned.
    #[inline(always)]
    pub fn position(&self, actor: ActorId) -> Option<WorldPos> {
        self.actors.position(actor)
    }

    /// An actor's foot, to move in place: the cheapest way to move a crowd by rules of your own.
    /// Unlike [`Actor::set_position`] it does not end a route or a jump, so use it on actors that
    /// are on neither.
    #[inline(always)]
    pub fn position_mut(&mut self, actor: ActorId) -> Option<&mut WorldPos> {
        self.actors.position_mut(actor)
    }

    /// As [`Actor::is_moving`], without borrowing the stage mutably.
    pub fn is_moving(&self, actor: ActorId) -> bool {
        (self.actors.number_of(actor)).is_some_and(|it| self.actors.moving.contains(it as u8))
    }

    /// Makes room for 128 boxes, less the actors that are near one.
    ///
    /// ```no_run
    /// # use dimetric::{Error, Push, Sheet, Stage, space::Cell};
    /// # fn example(stage: &mut Stage, crate_sheet: &Sheet<'static>) -> Result<(), Error> {
    /// stage.enable_boxes(dimetric::box_memory!())?;
    /// stage.spawn_box(crate_sheet, Cell::new(3, 4).centre(6), Push::ByCell)?;
    /// # Ok(()) }
    /// ```
    pub fn enable_boxes(&mut self, memory: Option<&'static mut BoxMemory>) -> Result<(), Error> {
        if self.extensions.boxes::<BoxMemory>().is_some() {
            return Err(Error::Invalid("boxes are enabled already"));
        }
        let memory = memory.ok_or(Error::Invalid(
            "each use of box_memory! gives its memory once",
        ))?;
        self.extensions
            .add(Kind::Boxes, memory.hold_as_extension())?;
        self.compositor.trace_box = Some(boxes::trace);
        Ok(())
    }

    /// Adds a box from a box sheet, with the middle of its underside at `position`. It is an actor
    /// like any other: `set_position` moves it, with whatever stands on it.
    pub fn spawn_box(
        &mut self,
        sheet: &Sheet<'static>,
        position: impl Into<WorldPos>,
        push: Push,
    ) -> Result<ActorId, Error> {
        let wanted = (sheet, position.into(), push);
        boxes::spawn(
            &mut self.extensions,
            &mut self.actors,
            &self.scenery.terrain,
            wanted,
        )
    }

    /// Makes room for actors that are solid or touchable, or that watch regions, in memory that the
    /// game owns. [`stage!`](crate::stage!) has a short way.
    pub fn enable_bodies<const BODIES: usize>(
        &mut self,
        memory: &'static mut BodyMemory<BODIES>,
    ) -> Result<(), Error> {
        self.extensions.add(Kind::Bodies, Held::Borrowed(memory))
    }

    /// Makes room for actors to [`walk_to`](Actor::walk_to) somewhere, in memory that the game owns.
    /// [`stage!`](crate::stage!) has a short way.
    pub fn enable_routes<const WALKERS: usize, const LONG: usize>(
        &mut self,
        memory: &'static mut RouteMemory<WALKERS, LONG>,
    ) -> Result<(), Error> {
        self.extensions.add(Kind::Routes, Held::Borrowed(memory))
    }

    #[cfg(heap)]
    pub(crate) fn enable_bodies_on_heap<const BODIES: usize>(&mut self) -> Result<(), Error> {
        self.extensions.add(
            Kind::Bodies,
            Held::Owned(alloc::boxed::Box::new(BodyMemory::<BODIES>::new())),
        )
    }

    #[cfg(heap)]
    pub(crate) fn enable_routes_on_heap<const WALKERS: usize, const LONG: usize>(
        &mut self,
    ) -> Result<(), Error> {
        self.extensions.add(
            Kind::Routes,
            Held::Owned(alloc::boxed::Box::new(RouteMemory::<WALKERS, LONG>::new())),
        )
    }

    /// What the box sorter did for the last frame.
    pub fn box_work(&self) -> Work {
        self.extensions.boxes().map_or(Work::NONE, BoxMemory::work)
    }
}

/// # The camera
impl Stage {
    /// Glides to an actor and stays with it. The world turns about it.
    pub fn follow(&mut self, actor: ActorId) {
        if let Some(position) = self.position(actor) {
            self.camera.glide_to(position, Some(actor));
        }
    }

    /// Glides to a point and stays there. The world turns about it.
    pub fn look_at(&mut self, point: impl Into<WorldPos>) {
        self.camera.glide_to(point.into(), None);
    }

    /// Ends a glide at once.
    pub fn snap_camera(&mut self) {
        self.camera
            .snap(&self.actors, self.scenery.shown().view.projection);
        if self.scenery.has_rooms() {
            self.follow_into_rooms();
        }
    }

    /// As [`Self::look_at`], and raises [`Event::CameraArrived`] when it is there.
    pub fn pan_to(&mut self, point: impl Into<WorldPos>) {
        self.look_at(point);
        self.camera.reports_arrival = true;
    }

    /// As [`Self::follow`], and raises [`Event::CameraArrived`] when it has caught up.
    pub fn pan_to_actor(&mut self, actor: ActorId) {
        self.follow(actor);
        self.camera.reports_arrival = true;
    }

    /// Sets how many world units a glide covers in each tick, up to 255. With `None`, as at first, it
    /// starts fast and slows as it ends.
    pub fn set_camera_speed(&mut self, speed: Option<Fx>) {
        self.camera.speed = speed.map_or(0, |speed| speed.to_bits().clamp(16, 0xFFFF) as u16);
    }

    /// Keeps the view on the map, or on a part of it such as a [`Region`](crate::map::Region), from
    /// every dock. It takes effect in the next tick, or on [`Self::snap_camera`].
    pub fn set_camera_bounds(&mut self, bounds: impl Into<CameraBounds>) {
        self.camera.framing.set_bounds(bounds.into());
    }

    /// Keeps the target so many pixels further from the screen's top and bottom than bounds and the dead zone
    /// would, and twice as many from its sides, so that the player sees what is coming. At first 0.
    pub fn set_camera_margin(&mut self, pixels: u8) {
        self.camera.framing.margin = pixels;
    }

    /// Lets the followed actor move about a rectangle of this many pixels before the view scrolls.
    pub fn set_camera_dead_zone(&mut self, width: u8, height: u8) {
        self.camera.framing.set_dead_zone([width, height]);
    }

    /// Shakes the view by up to this many pixels each way, less and less, for this many ticks.
    pub fn shake_camera(&mut self, pixels: u8, ticks: u8) {
        self.camera.framing.shake(pixels, ticks);
    }

    /// Where a point is on screen, as of the last tick.
    pub fn to_screen(&self, point: WorldPos) -> ScreenPos {
        let (view, corner) = self.view();
        let at = view.projection.project(point);
        ScreenPos::new(at.x - corner.x, at.y - corner.y)
    }

    /// The scenery seen at a pixel, at its true height, or `None` for the sky.
    pub fn pick(&self, pixel: ScreenPos) -> Option<Pick> {
        let corner = self.camera.corner();
        let pixel = ViewPos::new(
            pixel.x.wrapping_add(corner.x),
            pixel.y.wrapping_add(corner.y),
        );
        pick(self.scenery.shown(), self.terrain(), pixel)
    }

    /// The view on screen, and its pixel at the screen's top-left corner.
    pub(crate) fn view(&self) -> (&View<'static>, ViewPos) {
        (&self.scenery.shown().view, self.camera.corner())
    }

    /// Turns the camera a quarter, after any turns already asked for. Opposite turns cancel.
    ///
    /// To keep turning while a key is held, call this again whenever [`Self::is_turning`] is false.
    /// A map with [only one dock](Map::only_dock) does not turn.
    pub fn turn(&mut self, turn: Turn) {
        if self.map().only_dock().is_none() {
            self.turning.queue(turn);
        }
    }

    /// Whether a turn is under way or waiting.
    pub fn is_turning(&self) -> bool {
        self.turning.is_busy()
    }

    /// The dock nearest to the camera.
    pub fn dock(&self) -> Dock {
        self.actors.dock()
    }

    /// Puts the camera at a dock at once, ending any turn. A map with
    /// [only one dock](Map::only_dock) stays at that.
    pub fn set_dock(&mut self, dock: Dock) {
        self.turning.jump_to(self.map().only_dock().unwrap_or(dock));
        self.show_view();
    }

    #[inline(never)]
    fn turn_and_fade(&mut self) {
        let is_black = self.scenery.brightness() == 0;
        let progress = self
            .turning
            .tick(self.actors.clock, self.scenery.steps(), is_black);
        if matches!(progress, Progress::Stepped | Progress::Arrived(_)) {
            let change = self.compositor.pace.change.max(Change::Turned);
            self.show_view();
            self.compositor.pace.change = change;
        }
        if let Progress::Arrived(dock) = progress {
            self.actors.events.push(Event::Turned(dock));
        }
        let is_unseen = self.compositor.cold.colours.filter.is_opaque();
        if self
            .scenery
            .fade(progress == Progress::Darkening, is_unseen)
        {
            self.actors.halt_all();
            self.extensions.forget_map();
            self.clear_highlights();
            self.show_new_map();
            self.actors.events.push(Event::MapChanged);
        }
    }

    /// Shows the view that the turn has come to.
    #[inline(never)]
    pub(super) fn show_view(&mut self) {
        let steps = self.scenery.steps();
        let number = self.turning.view_number(steps);
        if self.scenery.show_view(number) {
            self.forget_scenery();
            self.camera.framing.forget_view();
            self.camera.aim(self.scenery.shown().view.projection);
            self.actors.see_from(Angle::of_view(number, steps));
        }
    }
}

/// # The map
impl Stage {
    /// The map on screen.
    pub fn map(&self) -> Map<'static> {
        self.scenery.shown().map
    }

    /// The map's heights and what is blocked, for finding paths.
    pub fn terrain(&self) -> &Terrain<'static> {
        &self.scenery.terrain
    }

    /// The same, for blocking and occupying cells.
    pub fn terrain_mut(&mut self) -> &mut Terrain<'static> {
        self.actors.doubt_the_way_ahead();
        &mut self.scenery.terrain
    }

    /// The terrain and the obstacles, with the switches as they stand.
    pub fn board(&self) -> Board<'_> {
        self.scenery.board()
    }

    /// Fades out, changes the map, raises [`Event::MapChanged`], and fades in again.
    ///
    /// Actors stay where they are, and stop walking; those on their way raise [`Event::Stopped`] first.
    /// After an error nothing has changed.
    #[inline(never)]
    pub fn change_map(&mut self, map: &Map<'static>) -> Result<(), Error> {
        // The stack is in IWRAM, and a game with sound cannot spare 4 KB of it.
        self.scenery.begin_change(map, self.compositor.scratch())
    }

    /// Lets a frame change about this many animated tiles, and fewer if it scrolls or turns. The lower rows
    /// of a lake then follow a frame or two later, where all at once would make the frame late: a tile takes
    /// about 800 cycles. At first there is no limit.
    pub fn set_animation_limit(&mut self, tiles: u16) {
        self.compositor.background.most_animated = tiles.max(1);
    }

    /// Shows another bake of the same scene at once, such as its white model or a night version.
    /// The terrain, the actors and the switches stay as they are.
    pub fn set_picture(&mut self, map: &Map<'static>) -> Result<(), Error> {
        self.scenery.set_picture(map)?;
        self.show_new_map();
        Ok(())
    }

    /// Puts switchable scenery, such as a door, in one of its baked states. That changes its
    /// picture, what it hides, and the floors and fences that it has. Whoever loses a floor falls,
    /// and whoever is where one appears is lifted onto it, clear of the edges of its cell.
    pub fn set_switch(&mut self, switch: &str, state: &str) -> Result<(), Error> {
        let (switch, state) = self.scenery.find_state(switch, state)?;
        self.actors.doubt_the_way_ahead();
        let unsettled = self.actors_by_floors_of(switch, state);
        self.scenery.set_switch(switch, state);
        unsettled.for_each(|number| self.actors.unsettle(number.into(), &self.scenery.terrain));
        if let Some(highlights) = &mut self.compositor.highlights {
            highlights.measure(&self.scenery.board());
        }
        self.forget_scenery();
        Ok(())
    }

    /// Those who stand or move by the floors and fences that a switch is about to change.
    #[inline(never)]
    fn actors_by_floors_of(&self, switch: usize, state: u8) -> SlotSet {
        let (terrain, actors, mut found) = (self.terrain(), &self.actors, SlotSet::default());
        let changes = terrain.stacks.has_switches && terrain.switches.get(switch) != state;
        let Some([first, last]) = changes.then(|| terrain.stacks.extent_of(switch)).flatten()
        else {
            return found;
        };
        actors.live.for_each(|slot| {
            let number = usize::from(slot);
            let cell = actors.sprites[number].position.cell();
            // No footprint or leg of a route reaches further.
            let is_near = (first.x - 2..=last.x + 2).contains(&cell.x)
                && (first.y - 2..=last.y + 2).contains(&cell.y);
            if is_near
                && actors.is_free_standing(number)
                && !self.extensions.is_fixed(number)
                && (actors.moving.contains(slot) || actors.is_on_the_floor(number, terrain))
            {
                found.insert(slot);
            }
        });
        found
    }

    /// The name of the state that a switch is in.
    pub fn switch(&self, switch: &str) -> Result<&'static str, Error> {
        self.scenery.switch(switch)
    }

    /// What was worked out from the view or the switches no longer holds.
    fn forget_scenery(&mut self) {
        self.actors.sprites.forget_cuts();
        self.compositor.forget_scenery();
    }

    fn show_new_map(&mut self) {
        if let Some(dock) = self.map().only_dock() {
            self.turning.jump_to(dock);
        }
        self.camera.framing.set_map_size(self.map().size());
        self.show_view();
        self.hide_upstairs();
        self.actors.sprites.forget_map();
        self.compositor.forget_map();
    }
}

/// # Highlights
impl Stage {
    /// Makes room for highlights in memory that the game owns, in place of any that there were.
    /// [`stage!`](crate::stage!) has a short way.
    pub fn enable_highlights<const CELLS: usize>(
        &mut self,
        memory: &'static mut HighlightMemory<CELLS>,
    ) {
        self.compositor.highlights = Some(Held::Borrowed(&mut memory.0));
    }

    #[cfg(heap)]
    pub(crate) fn enable_highlights_on_heap<const CELLS: usize>(&mut self) {
        let memory = alloc::boxed::Box::new(HighlightMemory::<CELLS>::new().0);
        self.compositor.highlights = Some(Held::Owned(memory));
    }

    /// Highlights a spot, or changes its colour. The stage needs room for
    /// [`highlights`](crate::stage!), and the screen [`Reserve::highlights`](crate::Reserve::highlights).
    ///
    /// Highlights take some frames to draw. Meanwhile, and during a turn, each is a dot in the middle
    /// of its cell; but if only a few have changed, the old ones stay. A change of map removes them.
    pub fn highlight(&mut self, spot: Spot, colour: Highlight) -> Result<(), Error> {
        if self.terrain().surface_index(spot.cell, spot.level).is_err() {
            return Err(Error::Invalid("there is no surface there to highlight"));
        }
        let highlights = self.compositor.highlights.as_deref_mut();
        highlights
            .ok_or(Error::Invalid("give stage! room for highlights"))?
            .set(spot, colour, &self.scenery.board())
    }

    /// Removes a spot's highlight, if it has one.
    pub fn unhighlight(&mut self, spot: Spot) {
        if let Some(highlights) = &mut self.compositor.highlights {
            highlights.remove(spot);
        }
    }

    /// Removes every highlight. If none is added before the next frame, they are gone in it.
    pub fn clear_highlights(&mut self) {
        if let Some(highlights) = &mut self.compositor.highlights {
            highlights.clear();
        }
    }

    /// Holds the drawing of highlights to about this many cycles a frame; a cell takes about 11,000
    /// in all. With `None`, as at first, it has whatever the console's frame has to spare, and
    /// 30,000 besides unless the whole view is new.
    pub fn set_highlight_budget(&mut self, cycles: Option<u32>) {
        if let Some(highlights) = &mut self.compositor.highlights {
            highlights.set_budget(cycles);
        }
    }

    /// Whether the screen has yet to catch up with the highlights.
    pub fn highlights_pending(&self) -> bool {
        self.compositor
            .highlights
            .as_deref()
            .is_some_and(Highlights::is_pending)
    }

    /// Changes the rim and the fill of one colour of highlight, in RGB555, from the next frame.
    /// It redraws nothing, so it suits a pulse.
    pub fn set_highlight_colours(&mut self, colour: Highlight, rim: u16, fill: u16) {
        self.compositor
            .cold
            .colours
            .set_highlight(colour as usize, [rim, fill]);
    }
}
