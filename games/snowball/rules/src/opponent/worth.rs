//! What things are worth to the opponent, in hundredths of a point of warmth: a sure hit for 10
//! is worth 1,000.

use super::Skill;
use crate::battle::{Battle, ItemKind};
use crate::field::Field;
use crate::forecast::{Flank, Forecast};
use crate::situation::Situation;
use crate::unit::{COMPASS, Unit, UnitId, towards};
use dimetric::space::{Cell, Facing};
use dimetric::tactics::Spot;

/// The time saved by not moving, or by not acting.
pub const REST: i32 = 90;
/// A snowball in the pocket.
pub const SNOWBALL: i32 = 150;
/// A knock-out, in warmth, on top of the warmth taken.
const KNOCK_OUT: i32 = 12;
/// Each step that a unit is too far from its rivals.
const STEP: i32 = 170;

/// A hit, for each percent of its chance. The colder the victim, the sooner it pays off.
fn of_hit(victim: &Unit, damage: u8) -> i32 {
    match victim.warmth.saturating_sub(damage) {
        0 => i32::from(victim.warmth) + KNOCK_OUT,
        left => i32::from(damage) + (i32::from(24_u8.saturating_sub(left)) >> 2),
    }
}

fn for_side(attacker: UnitId, victim: UnitId, worth: i32) -> i32 {
    if attacker.team() == victim.team() {
        -2 * worth
    } else {
        worth
    }
}

pub fn of_attack(situation: &Situation, attacker: UnitId, forecast: &Forecast) -> i32 {
    let landing = forecast.push.map_or(0, |push| push.damage);
    let each = forecast.blows.iter().map(|blow| {
        let hit = of_hit(&situation.units[blow.unit.index()], blow.damage + landing);
        for_side(
            attacker,
            blow.unit,
            hit * i32::from(blow.chance) + 8 * i32::from(blow.delay),
        )
    });
    each.sum()
}

/// Of a rival's spot and the four beside it, the one where a lob does most.
#[inline(never)]
pub fn best_lob(situation: &Situation, field: &Field<'_>, thrower: UnitId, rival: UnitId) -> Spot {
    let centre = situation.units[rival.index()].spot;
    let mut best = (i32::MIN, centre);
    for (east, south) in [(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)] {
        let spot = Spot {
            cell: Cell::new(centre.cell.x + east, centre.cell.y + south),
            ..centre
        };
        let Some(z) = field
            .board()
            .open_height(spot)
            .filter(|_| !situation.gap.holds(spot))
        else {
            continue;
        };
        let each = situation.burst(thrower, spot, z).map(|(id, damage)| {
            for_side(thrower, id, of_hit(&situation.units[id.index()], damage))
        });
        let worth = each.sum();
        if worth > best.0 {
            best = (worth, spot);
        }
    }
    best.1
}

/// What a rival's throw from where it stands threatens. It may pick another target, or walk round
/// what is in the way, so the danger is discounted and never nothing.
pub fn of_danger(me: &Unit, id: UnitId, rival: &Unit, forecast: &Forecast) -> i32 {
    let (chance, damage) = match forecast.blows.first() {
        Some(blow) if blow.unit == id => (blow.chance.max(35), blow.damage),
        _ => (25, rival.power()),
    };
    (of_hit(me, damage) * i32::from(chance) * 5) >> 4
}

pub fn of_scooping(unit: &Unit) -> i32 {
    match (unit.snowballs, unit.kind.stats().pockets - unit.snowballs) {
        (0, _) => 650,
        (_, 0) => 0,
        (_, room) => SNOWBALL * i32::from(room),
    }
}

/// Gives the unit an item, and says what that was worth.
pub fn of_taking(unit: &mut Unit, item: ItemKind) -> i32 {
    let scooping = of_scooping(unit);
    let gain = unit.take(item);
    match item {
        ItemKind::Snowballs => scooping,
        ItemKind::Apple => 80 * i32::from(gain),
        ItemKind::Mitten => 700,
        ItemKind::Lantern => 500,
    }
}

/// The cost of being `walk` steps from the nearest rival. A unit that has just acted, or has no
/// snowballs, may hang back as far as it can make up in its next move.
pub fn of_closing(battle: &Battle, unit: &Unit, walk: u32) -> i32 {
    let hanging_back = battle.acted || unit.snowballs == 0;
    let near_enough = unit.reach()
        + if hanging_back {
            unit.kind.stats().steps - 1
        } else {
            0
        };
    -STEP * walk.saturating_sub(near_enough.into()) as i32 - 5 * walk as i32
}

/// Standing above the rivals, for the turns to come.
pub fn of_height(situation: &Situation, id: UnitId) -> i32 {
    let rivals = id
        .team()
        .other()
        .members()
        .into_iter()
        .filter(|rival| situation.units[rival.index()].is_standing());
    rivals
        .map(|rival| 3 * (situation.z(id) - situation.z(rival)).clamp(-24, 24))
        .sum()
}

/// The standing rival nearest to `spot`: where it is, and how many cells away.
pub fn nearest_rival(battle: &Battle, spot: Spot) -> (Spot, u32) {
    let distances = rivals(battle).map(|rival| (rival.spot, rival.spot.distance(spot)));
    distances
        .min_by_key(|&(_, distance)| distance)
        .unwrap_or((spot, 0))
}

fn rivals(battle: &Battle) -> impl Iterator<Item = &Unit> {
    let first = battle.active.index() & 4 ^ 4;
    battle.units[first..first + 4]
        .iter()
        .filter(|rival| rival.is_standing())
}

/// The facing that shows least back and side to the rivals, the near ones above all.
#[inline(never)]
pub fn safest_facing(battle: &Battle, skill: Skill) -> Facing {
    let spot = battle.unit(battle.active).spot;
    let nearest = towards(spot, nearest_rival(battle, spot).0);
    if skill == Skill::Easy {
        return nearest;
    }
    let exposure = |facing: Facing| -> u32 {
        let each = rivals(battle).map(|rival| {
            let nearness = 12_u32.saturating_sub(rival.spot.distance(spot));
            nearness * [0, 2, 5][Flank::of(spot, facing, rival.spot) as usize]
        });
        2 * each.sum::<u32>() + u32::from(facing != nearest)
    };
    COMPASS
        .into_iter()
        .min_by_key(|&facing| exposure(facing))
        .unwrap_or(nearest)
}
