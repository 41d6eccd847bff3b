//! `walk_to`: two who go to and fro over a narrow bridge and give way to each other, and one who comes
//! when called.

use crate::{Assets, Pad, Said, Scene};
use dimetric::{ActorId, Error, Event, Stage};

pub const SCENE: Scene = Scene {
    caption: "Routes: get in their way.\nA: call your friend",
    map: |assets| &assets.hamlet,
    start,
    play,
    react,
};

/// The markers that the porters go between. A porter's tag is the place in this of its goal.
const STOPS: [&str; 2] = ["hearth", "meadow"];
const FRIEND: u16 = 9;

fn start(stage: &mut Stage, assets: &Assets) -> Result<ActorId, Error> {
    let map = stage.map();
    for (stop, name) in STOPS.into_iter().enumerate() {
        let porter = stage.spawn(&assets.scout, map.marker(name)?)?;
        stage.actor(porter)?.set_solid(true)?.set_tag(stop as u16);
        turn_back(stage, porter)?;
    }
    let friend = stage.spawn(&assets.kid, map.marker("orchard")?)?;
    stage
        .actor(friend)?
        .set_palette("red")?
        .set_tag(FRIEND)
        .set_solid(true)?;
    let player = stage.spawn(&assets.kid, map.marker("start")?)?;
    stage.actor(player)?.set_solid(true)?;
    Ok(player)
}

fn turn_back(stage: &mut Stage, porter: ActorId) -> Result<(), Error> {
    let next = 1 - stage.actor(porter)?.read().tag();
    let goal = stage.map().marker(STOPS[usize::from(next)])?;
    stage.actor(porter)?.set_tag(next).walk_to(goal)?;
    Ok(())
}

fn play(stage: &mut Stage, player: ActorId, pad: Pad) -> Said {
    stage.actor(player)?.steer(pad.x, pad.y);
    let friend = stage
        .actors()
        .find(|it| it.tag() == FRIEND)
        .map(|it| it.id());
    if let Some(friend) = friend.filter(|_| pad.a) {
        stage.actor(friend)?.walk_to_actor(player)?;
    }
    Ok(None)
}

fn react(stage: &mut Stage, _: ActorId, event: Event) -> Said {
    let (Event::Arrived(walker) | Event::Stopped(walker)) = event else {
        return Ok(None);
    };
    if stage.actor(walker)?.read().tag() == FRIEND {
        return Ok(Some(if event == Event::Arrived(walker) {
            "Here I am!"
        } else {
            "I cannot get to you."
        }));
    }
    turn_back(stage, walker)?;
    Ok(None)
}
