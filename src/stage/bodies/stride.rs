//! Getting past another body on open ground, where several ticks can be planned at once.
//!
//! ```text
//!          ╭─╮__               One or two strides take a follower along the other's side. Then it
//!     ──►o╯ O   ‾‾──•──►       cuts across to a node of its route, as an ordinary leg.
//! ```
//!
//! Every tick of either is still checked against the other bodies. Distances here are the bits of an `Fx`.

use super::Bodies;
use super::avoid::{UNIT, Vector, dot, flat, scaled, turned, world};
use super::contact::{clearance, squared};
use crate::motion::{Body, Stance};
use crate::space::{Fx, WorldPos, approximate_length};
use crate::stage::actors::Role;
use crate::terrain::{CELL, Terrain};

/// How far beyond the other it aims for its route.
const LEAD: i32 = 12 * UNIT;
/// After so many that have got it no further, it goes a tick at a time, and may give way.
const MOST_STRIDES: u8 = 40;
/// The furthest that it cuts across, along x or y.
const LONGEST_CUT: i32 = 48 * UNIT;

/// What has been planned.
pub(super) enum Stride {
    /// Some ticks off its route.
    Aside,
    /// A leg that ends on its route.
    BackToRoute,
}

impl Bodies<'_> {
    /// Plans the next ticks of a follower that is off its route, if the ground and the others allow.
    #[inline(always)]
    pub(super) fn stride(&mut self, slot: usize, other: Option<usize>) -> Option<Stride> {
        let own = &self.grid.members[slot];
        let (number, at) = (usize::from(own.number), own.at);
        let obstacle = other.map(|other| {
            let theirs = &self.grid.members[other];
            Obstacle {
                outward: flat(at - theirs.at),
                reach: clearance(own, theirs),
                velocity: self.actors.states[usize::from(theirs.number)].velocity(),
                gives_way: theirs.avoidance.is_giving_way(),
            }
        });

        let actor = &mut self.actors.states[number];
        let (speed, motion) = (actor.motion.speed().to_bits(), &mut actor.motion);
        if actor.gait != Role::Walk
            || motion.body.stance != Stance::Standing
            || motion.body.floor() != at.z
            || !(UNIT / 8..=2 * UNIT).contains(&speed)
        {
            return None;
        }
        // The last stride may have taken it into another cell.
        (motion.body).tick(&mut self.actors.sprites[number].position, self.terrain);
        let (follower, body) = motion.follower_and_body()?;
        let mut lead = 0;
        if let Some(obstacle) = &obstacle {
            let goal = follower.route().goal() + world(obstacle.outward);
            if obstacle.velocity == [0; 2] && squared(&goal, &at) < obstacle.reach.pow(2) {
                return None;
            } else if obstacle.gives_way {
                follower.forgive();
            }
            lead = obstacle.reach + LEAD;
        }
        if follower.stalled() >= MOST_STRIDES {
            return None;
        }
        let way = follower.look_ahead(&at, lead, body, self.terrain)?;
        if way[0].abs().max(way[1].abs()) > LONGEST_CUT {
            return None;
        }
        let (shift, ahead) = (if speed > UNIT { 2 } else { 3 }, scaled(way, speed));
        let fit = |step| along_walls(step, shift, body, &at, self.terrain);
        let step = match obstacle.filter(|it| it.is_ahead(ahead, speed)) {
            Some(obstacle) => {
                let side = &mut self.grid.members[slot].avoidance.side;
                *side = obstacle.side_to_pass(ahead, *side);
                let along = |side| scaled(obstacle.way_round(side), speed);
                // Sliding along a wall may turn it back towards the other.
                let clears =
                    |step| fit(step).filter(|&it| it == step || dot(it, obstacle.outward) >= 0);
                match clears(along(*side)) {
                    Some(step) => step,
                    None => {
                        *side = -*side;
                        clears(along(*side))?
                    }
                }
            }
            None if body.has_level_way(&at, way, self.terrain) => {
                follower.cut_across(way);
                return Some(Stride::BackToRoute);
            }
            None if approximate_length(way[0], way[1]) < speed << shift => return None,
            None => fit(ahead)?,
        };
        motion.stride(step, 1 << shift);
        Some(Stride::Aside)
    }
}

/// The body that a follower has met.
struct Obstacle {
    /// From it to the follower, and how near the two can come.
    outward: Vector,
    reach: i32,
    velocity: Vector,
    gives_way: bool,
}

impl Obstacle {
    /// Whether going straight on by `step`, of length `speed`, leads into where it is.
    #[inline(always)]
    fn is_ahead(&self, step: Vector, speed: i32) -> bool {
        dot(step, self.outward) < 0 && dot(step, turned(self.outward, 1)).abs() < self.reach * speed
    }

    /// Along its side: veering away from it when close, and towards it when not.
    #[inline(always)]
    fn way_round(&self, side: i8) -> Vector {
        let ([x, y], along) = (self.outward, turned(self.outward, side.into()));
        match approximate_length(x, y) > self.reach + 3 * UNIT {
            true => [along[0] - (x >> 1), along[1] - (y >> 1)],
            false => [along[0] + (x >> 2), along[1] + (y >> 2)],
        }
    }

    /// The way round it, given the one `chosen` so far, if any. It goes by how the two move past each
    /// other, so that both choose alike and do not walk off side by side.
    #[inline(always)]
    fn side_to_pass(&self, step: Vector, chosen: i8) -> i8 {
        let along = turned(self.outward, 1);
        let theirs = dot(self.velocity, along);
        match chosen {
            0 if dot(step, along) > theirs => 1,
            0 => -1,
            _ if theirs * i32::from(chosen) > self.reach * (UNIT / 4) => -chosen,
            _ => chosen,
        }
    }
}

/// The step for a stride of 2 to the power `shift` ticks. Along one axis it may be shortened, to keep
/// to the cells that the footprint already covers, if that leaves enough of it.
#[inline(always)]
fn along_walls(
    step: Vector,
    shift: u32,
    body: &Body,
    at: &WorldPos,
    terrain: &Terrain<'_>,
) -> Option<Vector> {
    let is_open = |[x, y]: Vector| body.has_level_way(at, [x << shift, y << shift], terrain);
    if is_open(step) {
        return Some(step);
    }
    let reach = body.walker().reach();
    let within_cells = |at: Fx, step: i32| match step {
        0.. => step.min((!(at.to_bits() + reach - 1) & (CELL - 1)) >> shift),
        _ => step.max(-(((at.to_bits() - reach) & (CELL - 1)) >> shift)),
    };
    let length = approximate_length(step[0], step[1]);
    [
        [within_cells(at.x, step[0]), step[1]],
        [step[0], within_cells(at.y, step[1])],
    ]
    .into_iter()
    .find(|&it| it != step && 3 * approximate_length(it[0], it[1]) >= length && is_open(it))
}
