//! A lantern that is held in the hand, and knocks back whoever it is swung at. Each step's reach and
//! the place of the hand are in `gfx/keeper.toml`.

use crate::{Assets, Pad, Said, Scene};
use dimetric::space::Cell;
use dimetric::{ActorId, Error, Event, Stage};

pub const SCENE: Scene = Scene {
    caption: "Blows: they are after you.\nA: swing the lantern",
    map: |assets| &assets.hamlet,
    start,
    play,
    react,
};

const RASCAL: u16 = 1;

fn start(stage: &mut Stage, assets: &Assets) -> Result<ActorId, Error> {
    let player = stage.spawn(&assets.keeper, stage.map().marker("start")?)?;
    let lantern = stage.actor(player)?.set_solid(true)?.hold(&assets.items)?;
    stage.actor(lantern)?.play("lantern")?;
    for [x, y] in [[8, 8], [6, 11]] {
        let rascal = stage.spawn(&assets.scout, Cell::new(x, y).centre(12))?;
        stage
            .actor(rascal)?
            .set_tag(RASCAL)
            .set_solid(true)?
            .walk_to_actor(player)?;
    }
    Ok(player)
}

fn play(stage: &mut Stage, player: ActorId, pad: Pad) -> Said {
    let mut actor = stage.actor(player)?;
    if pad.a {
        actor.play("swing")?;
    } else if actor.animation() != "swing" {
        actor.steer(pad.x, pad.y);
    }
    let (from, Some(reach)) = (actor.position(), actor.read().hit_volume()) else {
        return Ok(None);
    };
    // Whoever is flying already has been hit by this swing.
    let struck = stage
        .actors_in(reach)
        .find(|it| it.tag() == RASCAL && !it.is_knocked_back());
    if let Some(rascal) = struck.map(|it| it.id()) {
        stage
            .actor(rascal)?
            .knock_back(from, 40)
            .jump(6)
            .play("hit")?;
        stage.shake_camera(2, 8);
        return Ok(Some("Take that!"));
    }
    Ok(None)
}

fn react(stage: &mut Stage, player: ActorId, event: Event) -> Said {
    if let Event::Finished(rascal) = event
        && rascal != player
    {
        stage.actor(rascal)?.walk_to_actor(player)?;
    }
    Ok(None)
}
