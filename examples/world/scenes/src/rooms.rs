//! A house to walk into. The `[[room]]` in `maps/hamlet.toml` does the cutting away by itself; the code
//! here only works its door.

use crate::{Assets, Pad, Said, Scene};
use dimetric::{ActorId, Error, Event, Stage};

pub const SCENE: Scene = Scene {
    caption: "Rooms: walk into the house.\nL R: turn  SELECT: next",
    map: |assets| &assets.hamlet,
    start,
    play,
    react,
};

fn start(stage: &mut Stage, assets: &Assets) -> Result<ActorId, Error> {
    let map = stage.map();
    stage.spawn(&assets.scout, map.marker("hearth")?)?;
    let player = stage.spawn(&assets.kid, map.marker("start")?)?;
    stage.actor(player)?.watch_regions(true)?;
    Ok(player)
}

fn play(stage: &mut Stage, player: ActorId, pad: Pad) -> Said {
    stage.actor(player)?.steer(pad.x, pad.y);
    let (door, position) = (
        stage.map().region("doorstep")?,
        stage.actor(player)?.position(),
    );
    if pad.a && position.is_within(door.first.centre(0), 28) {
        let state = if stage.switch("door")? == "open" {
            "shut"
        } else {
            "open"
        };
        stage.set_switch("door", state)?;
    }
    Ok(None)
}

fn react(stage: &mut Stage, _: ActorId, event: Event) -> Said {
    Ok(match event {
        Event::Entered(_, "doorstep") => Some("A opens and shuts the door."),
        Event::Left(_, "doorstep") if stage.room().is_some() => Some("Inside. Turn with L and R."),
        Event::Left(_, "doorstep") => Some(SCENE.caption),
        _ => None,
    })
}
