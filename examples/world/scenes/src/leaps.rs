//! Leaping a cleft and a stream, a ferry to ride, and a drawbridge to pull from under your feet.

use crate::{Assets, Pad, Said, Scene};
use dimetric::motion::{Fall, Walker};
use dimetric::space::{Cell, Facing, Fx};
use dimetric::{ActorId, Error, Event, Push, Stage};

pub const SCENE: Scene = Scene {
    caption: "Leaps: hold A to jump further.\nB: the drawbridge",
    map: |assets| &assets.hamlet,
    start,
    play,
    react,
};

const FERRY: u16 = 1;
/// The ferry turns round at these lines, in world units.
const WEST_BANK: i32 = 168;
const EAST_BANK: i32 = 184;

fn start(stage: &mut Stage, assets: &Assets) -> Result<ActorId, Error> {
    let ferry = stage.spawn_box(&assets.lift, Cell::new(10, 10).centre(4), Push::Never)?;
    stage.actor(ferry)?.set_tag(FERRY).set_facing(Facing::East);
    let player = stage.spawn(&assets.kid, stage.map().marker("start")?)?;
    stage
        .actor(player)?
        .set_walker(Walker::DEFAULT.with_leaps(true));
    Ok(player)
}

fn play(stage: &mut Stage, player: ActorId, pad: Pad) -> Said {
    let mut actor = stage.actor(player)?;
    actor.steer(pad.x, pad.y);
    if pad.a {
        actor.jump(24);
    } else if !pad.holds_a {
        actor.release_jump();
    }
    if pad.b {
        let state = if stage.switch("drawbridge")? == "up" {
            "down"
        } else {
            "up"
        };
        stage.set_switch("drawbridge", state)?;
    }
    // Whoever stands on a box goes where the game puts it.
    stage.for_each_actor(|mut actor| {
        if actor.read().tag() == FERRY {
            let next = actor.position() + actor.facing().vector(const { Fx::lit("0.125") });
            actor.set_position(next);
            if next.x <= WEST_BANK || next.x >= EAST_BANK {
                actor.set_facing(actor.facing().rotated(4));
            }
        }
    });
    Ok(None)
}

fn react(stage: &mut Stage, player: ActorId, event: Event) -> Said {
    let Event::Fell(_, fall) = event else {
        return Ok(None);
    };
    let start = stage.map().marker("start")?.position;
    stage.actor(player)?.set_position(start);
    stage.follow(player);
    Ok(Some(if fall == Fall::InWater {
        "Splash!"
    } else {
        "That was a long way down."
    }))
}
