//! A tower of four storeys, from `maps/tower.toml`. Paths, markers and regions know its levels, and those
//! who are upstairs are not drawn.

use crate::{Assets, Pad, Said, Scene};
use dimetric::{ActorId, Error, Event, Stage};

pub const SCENE: Scene = Scene {
    caption: "Storeys: climb to the attic.\nA: let the engine find the way",
    map: |assets| &assets.tower,
    start,
    play,
    react,
};

fn start(stage: &mut Stage, assets: &Assets) -> Result<ActorId, Error> {
    let map = stage.map();
    // The marker `top` has `storey = 3`, and so its height.
    let watchman = stage.spawn(&assets.scout, map.marker("top")?)?;
    stage.actor(watchman)?.set_solid(true)?;
    let player = stage.spawn(&assets.kid, map.marker("start")?)?;
    stage.actor(player)?.set_solid(true)?.watch_regions(true)?;
    Ok(player)
}

fn play(stage: &mut Stage, player: ActorId, pad: Pad) -> Said {
    // With no arrow held this does nothing, so a walk to the top goes on.
    stage.actor(player)?.steer(pad.x, pad.y);
    if pad.a {
        let is_at_the_top = stage.room().is_some_and(|room| room.storey == 3);
        let goal = stage
            .map()
            .marker(if is_at_the_top { "start" } else { "top" })?;
        stage.actor(player)?.walk_to(goal)?;
    }
    Ok(None)
}

fn react(_: &mut Stage, _: ActorId, event: Event) -> Said {
    Ok(match event {
        Event::Entered(_, "attic") => Some("The attic!\nA: all the way down"),
        Event::Left(_, "attic") => Some(SCENE.caption),
        _ => None,
    })
}
