//! The players that the opponent is measured against.

use dimetric::space::Facing;
use dimetric::tactics::{Range, Spot};
use snowball_rules::{Attack, Battle, Command, Field, Opponent, Random, Skill};

pub const COMPASS: [Facing; 4] = [Facing::North, Facing::East, Facing::South, Facing::West];

pub enum Player {
    /// Takes any legal move, then any legal action, then any facing.
    Random(Random),
    /// Walks the shortest way until it has a clear throw, takes the likeliest, scoops when it has
    /// run out, and faces the nearest rival.
    Charger,
    Computer(Box<Opponent>),
}

impl Player {
    pub fn computer(skill: Skill) -> Self {
        Self::Computer(Box::new(Opponent::new(skill)))
    }

    pub fn choose(&mut self, battle: &Battle, field: &Field) -> Command {
        match self {
            Self::Random(dice) => at_random(battle, field, dice),
            Self::Charger => charge(battle, field),
            Self::Computer(opponent) => opponent.decide(battle, field),
        }
    }
}

pub fn moves(battle: &Battle, field: &Field) -> Vec<Spot> {
    let mut range = Range::new();
    battle.movement(field, battle.active(), &mut range);
    assert!(!range.overflowed());
    range
        .spots()
        .skip(1)
        .filter(|_| !battle.has_moved())
        .collect()
}

fn at_random(battle: &Battle, field: &Field, dice: &mut Random) -> Command {
    let mut commands: Vec<_> = moves(battle, field)
        .into_iter()
        .map(Command::Move)
        .filter(|_| !battle.has_acted())
        .collect();
    if commands.is_empty() {
        commands.extend(battle.can_scoop(field).map(|()| Command::Scoop));
        for attack in [Attack::Throw, Attack::Special] {
            // A lob at empty ground is legal, but would make this player too easy to beat.
            let hits = |spot: &Spot| {
                battle
                    .forecast(field, attack, *spot)
                    .is_ok_and(|forecast| !forecast.blows.is_empty())
            };
            commands.extend(
                battle
                    .targets(field, attack)
                    .filter(hits)
                    .map(|spot| Command::Attack(attack, spot)),
            );
        }
    }
    if commands.is_empty() {
        commands.extend(COMPASS.map(Command::End));
    }
    commands[usize::from(dice.below(commands.len() as u16))]
}

fn charge(battle: &Battle, field: &Field) -> Command {
    let me = battle.unit(battle.active());
    let rivals = battle
        .active()
        .team()
        .other()
        .members()
        .map(|id| battle.unit(id));
    let rivals: Vec<Spot> = rivals
        .iter()
        .filter(|unit| unit.is_standing())
        .map(|unit| unit.spot)
        .collect();
    let best_throw = |battle: &Battle| {
        let throws = rivals.iter().filter_map(|&spot| {
            let forecast = battle
                .forecast(field, Attack::Throw, spot)
                .ok()
                .filter(|forecast| forecast.obstruction.is_none())?;
            Some((
                forecast.blows[0].chance,
                Command::Attack(Attack::Throw, spot),
            ))
        });
        throws
            .max_by_key(|&(chance, _)| chance)
            .map(|(_, command)| command)
    };
    if let Some(throw) = best_throw(battle) {
        return throw;
    }
    if me.snowballs == 0 && battle.can_scoop(field).is_ok() {
        return Command::Scoop;
    }
    let moves = moves(battle, field);
    if !battle.has_acted() && !moves.is_empty() {
        let nearest_first = by_walking_distance(field, battle, &rivals);
        let has_throw = |spot: &&Spot| {
            let mut after = battle.clone();
            rivals.iter().any(|rival| rival.distance(**spot) <= 7)
                && after.apply(field, Command::Move(**spot)).is_ok()
                && best_throw(&after).is_some()
        };
        if let Some(&spot) = moves
            .iter()
            .find(has_throw)
            .or_else(|| nearest_first.iter().find(|spot| moves.contains(spot)))
        {
            return Command::Move(spot);
        }
    }
    let nearest = rivals
        .iter()
        .min_by_key(|rival| rival.distance(me.spot))
        .unwrap()
        .cell;
    let towards = |facing: &Facing| {
        facing.step().0 * (nearest.x - me.spot.cell.x)
            + facing.step().1 * (nearest.y - me.spot.cell.y)
    };
    Command::End(COMPASS.into_iter().max_by_key(towards).unwrap())
}

fn by_walking_distance(field: &Field, battle: &Battle, rivals: &[Spot]) -> Vec<Spot> {
    let mut backwards = field.mobility(battle.unit(battle.active()).kind);
    std::mem::swap(&mut backwards.climb, &mut backwards.drop);
    let (mut found, mut next) = (rivals.to_vec(), 0);
    let mut seen = [[[false; 32]; 32]; Field::LEVELS];
    while let Some(&from) = found.get(next) {
        field.board().neighbours(from, &backwards, |spot, _| {
            if !std::mem::replace(
                &mut seen[spot.level as usize][spot.cell.y as usize][spot.cell.x as usize],
                true,
            ) {
                found.push(spot);
            }
        });
        next += 1;
    }
    found
}
