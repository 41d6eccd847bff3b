//! People who are in the way and can be spoken to, and apples to pick up.

use crate::{Assets, Pad, Said, Scene};
use dimetric::space::{Cell, Facing};
use dimetric::{ActorId, Error, Event, Stage};

pub const SCENE: Scene = Scene {
    caption: "Bodies: pick up the apples.\nA: talk",
    map: |assets| &assets.hamlet,
    start,
    play,
    react,
};

/// Each actor's tag says what it is.
const VILLAGER: u16 = 1;
const APPLE: u16 = 2;

fn start(stage: &mut Stage, assets: &Assets) -> Result<ActorId, Error> {
    for [x, y] in [[6, 8], [5, 10], [8, 9]] {
        let villager = stage.spawn(&assets.scout, Cell::new(x, y).centre(12))?;
        stage.actor(villager)?.set_tag(VILLAGER).set_solid(true)?;
        let apple = stage.spawn(&assets.items, Cell::new(x + 1, y).centre(16))?;
        stage
            .actor(apple)?
            .set_tag(APPLE)
            .set_touchable(true)?
            .play("apple")?;
    }
    let player = stage.spawn(&assets.kid, stage.map().marker("start")?)?;
    stage.actor(player)?.set_solid(true)?;
    Ok(player)
}

fn play(stage: &mut Stage, player: ActorId, pad: Pad) -> Said {
    let position = stage.actor(player)?.steer(pad.x, pad.y).position();
    let listener = pad.a.then(|| stage.actor_in_front(player, 8)).flatten();
    let Some(listener) = listener.filter(|it| it.tag() == VILLAGER) else {
        return Ok(None);
    };
    let (id, towards) = (listener.id(), Facing::along(position - listener.position()));
    stage.actor(id)?.set_facing(towards.unwrap_or_default());
    Ok(Some(
        match stage.actors_near(position, 40).any(|it| it.tag() == APPLE) {
            true => "There is an apple close by.",
            false => "No apples round here.",
        },
    ))
}

fn react(stage: &mut Stage, _: ActorId, event: Event) -> Said {
    if let Event::Touched(_, other) = event
        && stage.get(other).is_some_and(|it| it.tag() == APPLE)
    {
        stage.despawn(other);
        let any_left = stage.actors().any(|it| it.tag() == APPLE);
        return Ok(Some(if any_left {
            "An apple!"
        } else {
            "That was the last."
        }));
    }
    Ok(None)
}
