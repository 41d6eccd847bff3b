//! Seven scenes, each a page that shows one thing. They need nothing of the console, so the tests play
//! them on the host too. This file only takes the player from one to the next.
#![no_std]
#![allow(missing_docs, reason = "a part of one program")]

mod blows;
mod bodies;
mod camera;
mod leaps;
mod rooms;
mod routes;
mod storeys;

use dimetric::space::{Fx, Turn};
use dimetric::{ActorId, CameraBounds, Error, Event, Map, Sheet, Stage};

pub struct Assets {
    pub hamlet: Map<'static>,
    pub tower: Map<'static>,
    pub kid: Sheet<'static>,
    pub keeper: Sheet<'static>,
    pub scout: Sheet<'static>,
    pub shadow: Sheet<'static>,
    pub items: Sheet<'static>,
    pub lift: Sheet<'static>,
}

/// The buttons, in one tick. All but the arrows and `holds_a` have just been pressed.
#[derive(Clone, Copy, Default)]
pub struct Pad {
    pub x: i32,
    pub y: i32,
    pub a: bool,
    pub holds_a: bool,
    pub b: bool,
    pub next: bool,
    pub turn: Option<Turn>,
}

/// What a scene has to say, if that has changed.
type Said = Result<Option<&'static str>, Error>;

struct Scene {
    caption: &'static str,
    map: fn(&Assets) -> &Map<'static>,
    /// Spawns everyone, and returns the player.
    start: fn(&mut Stage, &Assets) -> Result<ActorId, Error>,
    /// Before each tick.
    play: fn(&mut Stage, ActorId, Pad) -> Said,
    /// For each event.
    react: fn(&mut Stage, ActorId, Event) -> Said,
}

const SCENES: [Scene; 7] = [
    rooms::SCENE,
    storeys::SCENE,
    bodies::SCENE,
    routes::SCENE,
    leaps::SCENE,
    blows::SCENE,
    camera::SCENE,
];

pub struct Tour {
    scene: usize,
    /// `None` while the next scene's map is fading in.
    pub player: Option<ActorId>,
    pub caption: &'static str,
}

impl Tour {
    /// Starts the first scene, whose map the stage must have.
    pub fn start(stage: &mut Stage, assets: &Assets) -> Result<Self, Error> {
        let mut tour = Self {
            scene: 0,
            player: None,
            caption: "",
        };
        stage.set_animation_limit(90);
        tour.set_up(stage, assets)?;
        Ok(tour)
    }

    fn set_up(&mut self, stage: &mut Stage, assets: &Assets) -> Result<(), Error> {
        stage.despawn_all();
        stage.set_camera_bounds(CameraBounds::None);
        stage.set_camera_dead_zone(0, 0);
        stage.set_camera_speed(None);
        let player = (SCENES[self.scene].start)(stage, assets)?;
        stage
            .actor(player)?
            .set_speed(Fx::ONE)
            .set_shadow(Some(&assets.shadow))?;
        stage.follow(player);
        stage.snap_camera();
        (self.player, self.caption) = (Some(player), SCENES[self.scene].caption);
        Ok(())
    }

    pub fn tick(&mut self, stage: &mut Stage, assets: &Assets, pad: Pad) -> Result<(), Error> {
        if pad.next && self.player.take().is_some() {
            self.scene = (self.scene + 1) % SCENES.len();
            stage.change_map((SCENES[self.scene].map)(assets))?;
        }
        pad.turn.into_iter().for_each(|turn| stage.turn(turn));
        let scene = &SCENES[self.scene];
        if let Some(player) = self.player {
            self.caption = (scene.play)(stage, player, pad)?.unwrap_or(self.caption);
        }
        stage.tick();
        while let Some(event) = stage.next_event() {
            match (event, self.player) {
                (Event::MapChanged, _) => self.set_up(stage, assets)?,
                (_, Some(player)) => {
                    self.caption = (scene.react)(stage, player, event)?.unwrap_or(self.caption)
                }
                _ => {}
            }
        }
        Ok(())
    }
}
