//! The stage: a map, a camera and actors, advanced one tick at a time.

mod actor;
mod animation;
mod attachment;
mod boxes;
mod camera;
mod events;
mod memory;
mod movement;
mod scenery;
mod slots;
mod tactics;
mod turn;

pub use actor::Actor;
pub use attachment::Layer;
pub use boxes::{BoxMemory, Push};
pub use camera::Pick;
pub use events::Event;
pub use memory::{FastMemory, SlowMemory};
pub use slots::ActorId;

use crate::frame::{BRIGHT, Compositor, Display, Layout, Stats};
use crate::map::{MapError, Shot};
use crate::space::{ViewPos, WorldPos};
use crate::terrain::Terrain;
use crate::{Error, Map};
use actor::ActorState;
use camera::Camera;
use events::Events;
use slots::Numbers;
use turn::Turning;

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
    frame: Compositor,
    shot: Shot,
    terrain: Terrain<'static>,
    actors: &'static mut [ActorState],
    generations: &'static mut [u16],
    /// For each sprite, a byte: the tick at which its animation's next step is due.
    due: &'static mut [u32],
    events: &'static mut Events,
    clock: u32,
    live: Numbers,
    /// The actors that are walking or in the air.
    moving: Numbers,
    /// Shadows and attached sprites.
    attached: Numbers,
    /// The sprites that have a picture for every angle.
    boxes: Numbers,
    lent: Option<boxes::Lent>,
    camera: Camera,
    turning: Turning,
    /// The map's views in a quarter turn.
    steps: u8,
    /// Ticks until the animated tiles' next phase.
    phase_ticks: u8,
}

impl Stage {
    /// For [`stage!`](crate::stage!).
    #[doc(hidden)]
    pub fn in_memory<const SPRITES: usize, const DUE: usize, const TERRAIN: usize>(
        map: &Map<'static>,
        memory: Option<(
            &'static mut FastMemory<SPRITES, DUE>,
            &'static mut SlowMemory<SPRITES, TERRAIN>,
        )>,
    ) -> Result<Self, Error> {
        let (fast, slow) =
            memory.ok_or(Error::Invalid("each use of stage! gives one stage, once"))?;
        let terrain = Terrain::new(map.terrain()?, &mut slow.terrain)?;
        let (header, view) = (map.header(), map.view(0).ok_or(MapError::NotAMap)?);
        let mut stage = Self {
            frame: Compositor::new(
                &mut fast.sprites,
                &mut slow.looks,
                &mut fast.keys,
                &mut fast.tables,
                &mut slow.tables,
            ),
            shot: Shot {
                map: *map,
                view,
                view_number: 0,
                scenery: map.scenery(),
                corner: ViewPos::default(),
                brightness: BRIGHT,
            },
            terrain,
            actors: &mut slow.actors,
            generations: &mut fast.generations,
            due: &mut fast.due,
            events: &mut slow.events,
            clock: 0,
            live: Numbers::default(),
            moving: Numbers::default(),
            attached: Numbers::default(),
            boxes: Numbers::default(),
            lent: None,
            camera: Camera::default(),
            turning: Turning::new(),
            steps: header.turn_steps,
            phase_ticks: header.phase_ticks,
        };
        stage.block_switched_cells(true);
        stage.set_dock(stage.dock());
        let mut middle =
            WorldPos::new(i32::from(header.width) * 8, i32::from(header.height) * 8, 0);
        middle.z = stage
            .terrain
            .floor_at(middle, crate::terrain::Level::Ground)
            .unwrap_or_default();
        stage.look_at(middle);
        stage.snap_camera();
        Ok(stage)
    }

    /// Advances everything by a sixtieth of a second.
    pub fn tick(&mut self) {
        self.clock = self.clock.wrapping_add(1);
        self.animate();
        if !self.call_boxes(boxes::Call::Move) {
            self.tick_movement();
        }
        self.tick_scenery();
        self.tick_turn();
        self.tick_camera();
    }

    /// The map's heights and what is blocked, for finding paths.
    pub fn terrain(&self) -> &Terrain<'static> {
        &self.terrain
    }

    /// The same, for blocking and occupying cells.
    pub fn terrain_mut(&mut self) -> &mut Terrain<'static> {
        &mut self.terrain
    }

    /// What the last frame drew, cut and shed.
    pub fn stats(&self) -> Stats {
        self.frame.stats
    }

    pub(crate) fn compose(
        &mut self,
        display: &mut Display,
        oam: impl Iterator<Item = [u32; 2]>,
        sprite_memory: &mut [u32],
    ) {
        if !self.attached.is_empty() {
            self.place_attached();
        }
        self.call_boxes(boxes::Call::Order);
        self.frame
            .compose(&self.shot, &self.terrain, display, oam, sprite_memory);
    }

    pub(crate) fn finish(
        &mut self,
        layout: &Layout,
        background_memory: &mut [u32],
        sprite_memory: &mut [u32],
    ) {
        self.frame
            .finish(&self.shot, layout, background_memory, sprite_memory);
    }

    #[cfg(not(gba))]
    pub(crate) fn frame(&self) -> &Compositor {
        &self.frame
    }

    #[cfg(gba)]
    pub(crate) fn frame_mut(&mut self) -> &mut Compositor {
        &mut self.frame
    }
}
