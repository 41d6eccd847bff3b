//! The game. Nothing here touches the hardware, so tests can play it on the host.
#![cfg_attr(target_os = "none", no_std)]

extern crate alloc;

pub mod people;
mod rascals;

use alloc::boxed::Box;
use core::convert::Infallible;
use dimetric::{ActorId, CameraBounds, Event};
use dimetric_kit::ui::{Ink, slot};
use dimetric_kit::{Buttons, Console, Door, Key, Machine, Progress, Result};
use sheets::{ITEMS, KEEPER, SHADOW, items, keeper};

// The modules `maps` and `sheets`, and the kit's `THEME` and `MAPS`: all that build.rs made.
dimetric::include_assets!();
dimetric_kit::include_kit!();

/// What marks a save as this game's. Once people have saves, it must stay the same.
pub const NAME: &str = env!("CARGO_PKG_NAME");
/// Raise this when the meaning of a key changes.
const VERSION: u16 = 1;
pub const START: Door = Door {
    map: "village",
    marker: "start",
};

/// How often the player has been hit since the last rest.
const HURT: Key = Key::new("hurt");
const HEALTH: i32 = 5;

pub fn console(machine: Machine) -> Result<Box<Console>> {
    let mut stage =
        dimetric::stage!(&maps::VILLAGE, sprites: 32, cells: (32, 32), bodies: 16, routes: 4)?;
    stage.set_camera_bounds(CameraBounds::Map);
    Ok(Console::new(machine, stage, &THEME, MAPS))
}

pub fn run(console: &mut Console) -> Result<Infallible> {
    console.progress = console.load(VERSION)?.unwrap_or(Progress::new(VERSION));
    let mut door = console.last_door().unwrap_or(START);
    loop {
        let player = arrive(console, door)?;
        door = explore(console, player)?;
    }
}

/// Goes through a door, saves, and fills the map from its markers. Returns the player.
pub fn arrive(console: &mut Console, door: Door) -> Result<ActorId> {
    let marker = console.enter(door)?;
    console.save()?;
    console.spawn_markers(|console, marker| match marker.name {
        "person" => people::spawn(console, marker),
        "rascal" => rascals::spawn(console, marker),
        _ => Ok(None),
    })?;
    let player = console.stage.spawn(&KEEPER, marker)?;
    console.place(player, marker)?;
    let mut actor = console.stage.actor(player)?;
    actor
        .set_shadow(Some(&SHADOW))?
        .set_solid(true)?
        .watch_regions(true)?;
    let lantern = actor.hold(&ITEMS)?;
    console
        .stage
        .actor(lantern)?
        .play(items::animations::LANTERN)?;
    console.keep_in_view = Some(player);
    console.stage.follow(player);
    console.stage.snap_camera();
    Ok(player)
}

/// Plays on one map, and returns the door that leads on.
fn explore(console: &mut Console, player: ActorId) -> Result<Door<'static>> {
    loop {
        let health = HEALTH - console.progress.count(HURT);
        if health <= 0 {
            console.tell("You wake up at home.")?;
            console.progress.set_count(HURT, 0);
            return Ok(START);
        }
        console.ui.keep(slot::FREE, 4, 4, health as u32, |theme| {
            let mut panel = theme.clear(44, 8);
            panel
                .fill(0, 0, 44, 8, Ink::FILL)
                .bar(2, 2, 40, [health, HEALTH], Ink::EMPHASIS);
            panel
        });
        console.frame()?;
        while let Some(event) = console.next_event() {
            match event {
                Event::Entered(..) if let Some(door) = console.door_at(player) => return Ok(door),
                Event::Finished(id) if id == player => {
                    _ = console.stage.actor(player)?.play_automatically()
                }
                _ => {}
            }
        }
        obey_buttons(console, player)?;
        rascals::tick(console, player)?;
    }
}

fn obey_buttons(console: &mut Console, player: ActorId) -> Result {
    let person = console
        .stage
        .actor_in_front(player, 8)
        .filter(|it| it.tag() == people::TAG)
        .map(|it| it.id());
    let ((x, y), mut actor) = (console.pad.arrows(), console.stage.actor(player)?);
    if actor.animation() == keeper::animations::SWING {
        return Ok(());
    }
    match (console.pad.pressed(Buttons::A), person) {
        (true, Some(person)) => return people::talk(console, person, player),
        (true, None) => actor.play(keeper::animations::SWING)?,
        _ if console.pad.pressed(Buttons::B) => actor.steer(x, y).jump(12),
        _ => actor.steer(x, y),
    };
    Ok(())
}
