//! A camera that keeps to the map, lets the player move a little before it scrolls, and can be sent to
//! look at something.

use crate::{Assets, Pad, Said, Scene};
use dimetric::space::Fx;
use dimetric::{ActorId, CameraBounds, Error, Event, Stage};

pub const SCENE: Scene = Scene {
    caption: "Camera: walk to a corner.\nA: look at the meadow  B: shake",
    map: |assets| &assets.hamlet,
    start,
    play,
    react,
};

fn start(stage: &mut Stage, assets: &Assets) -> Result<ActorId, Error> {
    stage.set_camera_bounds(CameraBounds::Map);
    stage.set_camera_dead_zone(32, 16);
    stage.set_camera_speed(Some(Fx::from_num(3)));
    stage.spawn(&assets.kid, stage.map().marker("start")?)
}

fn play(stage: &mut Stage, player: ActorId, pad: Pad) -> Said {
    stage.actor(player)?.steer(pad.x, pad.y);
    if pad.a {
        stage.pan_to(stage.map().marker("meadow")?);
    } else if pad.b {
        stage.shake_camera(4, 30);
    }
    Ok(None)
}

fn react(stage: &mut Stage, player: ActorId, event: Event) -> Said {
    if event != Event::CameraArrived {
        return Ok(None);
    }
    // `follow` glides back without a word; `pan_to_actor` would report that too.
    stage.follow(player);
    Ok(Some("That was the meadow."))
}
