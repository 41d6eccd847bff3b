//! The enemies: markers called `rascal`. One that has been chased off stays away.

use crate::HURT;
use crate::people::CHASED;
use crate::sheets::{SCOUT, SHADOW, scout};
use alloc::vec::Vec;
use dimetric::map::Marker;
use dimetric::space::{Facing, Fx};
use dimetric::{ActorId, Colour};
use dimetric_kit::{Console, Result};

const TAG: u16 = 2;
const SPEED: Fx = Fx::lit("0.5");
/// How far one sees and reaches, in world units. A cell is 16 wide.
const SIGHT: u16 = 56;
const REACH: u16 = 9;

pub fn spawn(console: &mut Console, marker: Marker) -> Result<Option<ActorId>> {
    if console.progress.has(console.key_of(&marker)) {
        return Ok(None);
    }
    let id = console.stage.spawn(&SCOUT, marker)?;
    console
        .stage
        .actor(id)?
        .set_tag(TAG)
        .set_shadow(Some(&SHADOW))?
        .set_palette(scout::palettes::RED)?;
    Ok(Some(id))
}

pub fn tick(console: &mut Console, player: ActorId) -> Result {
    let actor = console.stage.actor(player)?;
    let (at, blow, is_reeling) = (
        actor.position(),
        actor.read().hit_volume(),
        actor.read().is_knocked_back(),
    );
    let near = console
        .stage
        .actors_near(at, SIGHT)
        .filter(|it| it.tag() == TAG);
    for (id, body) in Vec::from_iter(near.map(|it| (it.id(), it.hitbox()))) {
        if blow.is_some_and(|blow| blow.overlaps(&body)) {
            if let Some(marker) = console.marker_of(id) {
                console.progress.mark(console.key_of(&marker));
            }
            console.progress.add(CHASED, 1);
            console.stage.despawn(id);
            console.stage.shake_camera(2, 10);
        } else if body.foot.is_within(at, REACH) && !is_reeling {
            console.progress.add(HURT, 1);
            console
                .stage
                .actor(player)?
                .knock_back(body.foot, 32)
                .flash(Colour::WHITE, 12);
        } else if let Some(way) = Facing::along(at - body.foot) {
            console.stage.actor(id)?.walk(way.vector(SPEED));
        }
    }
    Ok(())
}
