//! Whole battles. `cargo test -p snowball-rules battles -- --nocapture` prints the figures.

use crate::fields::battlefields;
use crate::players::Player;
use dimetric::space::{Dock, Facing};
use dimetric::tactics::Spot;
use snowball_rules::{
    Attack, Battle, Command, DUSK_TURN, Event, ITEMS, Item, Lineup, Opponent, Random, Save, Skill,
    Suspended, Team, UNITS, UnitId,
};

/// What a screen would show, kept up from the events alone.
#[derive(Debug, PartialEq)]
struct Shown {
    /// Each unit's spot, warmth, and whether it is standing.
    units: [(Spot, u8, bool); 8],
    items: [Option<Item>; ITEMS],
    active: UnitId,
    winner: Option<Team>,
}

impl Shown {
    fn of(battle: &Battle) -> Self {
        let mut items = [None; ITEMS];
        battle
            .items()
            .for_each(|(slot, item)| items[usize::from(slot)] = Some(item));
        let units = UnitId::ALL
            .map(|id| battle.unit(id))
            .map(|unit| (unit.spot, unit.warmth, unit.is_standing()));
        Self {
            units,
            items,
            active: battle.active(),
            winner: battle.winner(),
        }
    }

    fn play(&mut self, event: Event) {
        match event {
            Event::Walked { unit, way } => {
                for spot in way {
                    assert_eq!(self.units[unit.index()].0.distance(spot), 1);
                    let rivals = unit
                        .team()
                        .other()
                        .members()
                        .map(|id| self.units[id.index()]);
                    assert!(
                        !rivals
                            .iter()
                            .any(|&(taken, _, standing)| standing && taken == spot)
                    );
                    self.units[unit.index()].0 = spot;
                }
            }
            Event::PickedUp {
                unit,
                slot,
                item,
                gain,
            } => {
                assert_eq!(self.items[usize::from(slot)].take(), Some(item));
                self.units[unit.index()].1 +=
                    gain * u8::from(item.kind == snowball_rules::ItemKind::Apple);
            }
            Event::Dropped { slot, item } => {
                assert_eq!(self.items[usize::from(slot)].replace(item), None)
            }
            Event::Hurt {
                unit,
                damage,
                warmth,
                ..
            } => {
                assert_eq!(self.units[unit.index()].1.saturating_sub(damage), warmth);
                self.units[unit.index()].1 = warmth;
            }
            Event::Pushed { unit, push } => {
                self.units[unit.index()].0 = push.rests_on(self.units[unit.index()].0)
            }
            Event::KnockedOut { unit } => assert!(std::mem::take(&mut self.units[unit.index()].2)),
            Event::BridgeRose { bank } => {
                let items = self.items.iter_mut().flatten().map(|item| &mut item.spot);
                for spot in self.units.iter_mut().map(|unit| &mut unit.0).chain(items) {
                    if *spot == Spot::deck(spot.cell.x, bank.cell.y) {
                        *spot = bank;
                    }
                }
            }
            Event::TurnBegan { unit } => self.active = unit,
            Event::Won { team } => self.winner = Some(team),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Tally {
    battles: u32,
    wins: u32,
    blue_wins: u32,
    turns: Vec<u16>,
    /// Throws, lobs, sneaks and boulders.
    attacks: [u32; 4],
}

impl Tally {
    fn percent(&self) -> u32 {
        100 * self.wins / self.battles
    }

    fn median_turns(&self) -> u16 {
        self.turns[self.turns.len() / 2]
    }
}

/// Plays seeded battles, changing field and sides as it goes, and checks every command.
fn series(
    name: &str,
    battles: u32,
    ours: impl Fn(u32) -> Player,
    theirs: impl Fn(u32) -> Player,
) -> Tally {
    let fields = battlefields();
    let mut tally = Tally {
        battles,
        ..Tally::default()
    };
    let mut by_field = vec![[0; 3]; fields.len()];
    for seed in 0..battles {
        let (number, our_team) = (
            seed as usize / 2 % fields.len(),
            [Team::Blue, Team::Red][seed as usize % 2],
        );
        let (field, mut players) = (&fields[number].1, [theirs(seed), ours(seed)]);
        let mut battle = Battle::new(field, &Lineup::EVEN, seed);
        let mut shown = Shown::of(&battle);
        while battle.winner().is_none() {
            let command =
                players[usize::from(battle.active().team() == our_team)].choose(&battle, field);
            if let Command::Attack(attack, _) = command {
                tally.attacks[usize::from(attack == Attack::Special)
                    * (1 + battle.unit(battle.active()).kind as usize)] += 1;
            }
            let events = battle
                .apply(field, command)
                .unwrap_or_else(|why| panic!("seed {seed}: {command:?}: {why}"));
            events.into_iter().for_each(|event| shown.play(event));
            assert_eq!(shown, Shown::of(&battle), "seed {seed}: {command:?}");
            assert!(
                battle.fits(field) && battle.turn() < 2 * DUSK_TURN,
                "seed {seed}"
            );
            for id in UnitId::ALL
                .into_iter()
                .filter(|&id| battle.unit(id).is_standing())
            {
                assert_eq!(
                    battle.standing_on(battle.unit(id).spot),
                    Some(id),
                    "seed {seed}"
                );
            }
        }
        let blue_won = u32::from(battle.winner() == Some(Team::Blue));
        tally.wins += u32::from(battle.winner() == Some(our_team));
        tally.blue_wins += blue_won;
        tally.turns.push(battle.turn());
        by_field[number] = std::array::from_fn(|index| {
            by_field[number][index] + [1, blue_won, battle.turn().into()][index]
        });
    }
    tally.turns.sort_unstable();
    println!(
        "{name}: won {}% of {battles}; turns {} to {}, median {}; throws, lobs, sneaks, boulders {:?}",
        tally.percent(),
        tally.turns[0],
        tally.turns[tally.turns.len() - 1],
        tally.median_turns(),
        tally.attacks
    );
    for ((field, _), [count, blue, turns]) in fields.iter().zip(by_field) {
        println!(
            "    {field}: blue won {}%, {} turns on average",
            100 * blue / count,
            turns / count
        );
    }
    tally
}

fn computer(skill: Skill) -> impl Fn(u32) -> Player {
    move |_| Player::computer(skill)
}

#[test]
fn the_opponent_beats_a_random_player() {
    let tally = series("normal v random", 1000, computer(Skill::Normal), |seed| {
        Player::Random(Random::new(!seed))
    });
    assert!(tally.percent() >= 90);
}

#[test]
fn the_opponent_beats_one_that_approaches_and_throws() {
    let tally = series("normal v charger", 1000, computer(Skill::Normal), |_| {
        Player::Charger
    });
    assert!(tally.percent() >= 65);
}

#[test]
fn each_skill_beats_the_one_below() {
    assert!(
        series(
            "normal v easy",
            300,
            computer(Skill::Normal),
            computer(Skill::Easy)
        )
        .percent()
            >= 65
    );
    assert!(
        series(
            "hard v normal",
            300,
            computer(Skill::Hard),
            computer(Skill::Normal)
        )
        .percent()
            >= 55
    );
    assert!(
        series(
            "charger v easy",
            300,
            |_| Player::Charger,
            computer(Skill::Easy)
        )
        .percent()
            >= 40
    );
}

#[test]
fn equals_finish_before_dusk_and_use_every_move() {
    let tally = series(
        "hard v hard",
        300,
        computer(Skill::Hard),
        computer(Skill::Hard),
    );
    assert!((25..DUSK_TURN - 10).contains(&tally.median_turns()));
    assert!(tally.attacks.iter().all(|&count| count >= tally.battles));
    assert!((90..=210).contains(&tally.blue_wins));
}

/// Every map is open to two players. A round is as many turns as there are units.
#[test]
fn every_map_is_even_and_begins_with_throwing() {
    let skills = |map| Skill::ALL.map(|skill| (map, skill));
    for ((name, field), skill) in battlefields().iter().flat_map(skills) {
        let (mut blue_wins, mut quick, mut scoops) = (0, 0, 0);
        for seed in 0..200 {
            let mut battle = Battle::new(field, &Lineup::EVEN, seed);
            let (mut opponent, mut threw) = (Opponent::new(skill), false);
            while battle.winner().is_none() {
                let command = opponent.decide(&battle, field);
                if usize::from(battle.turn()) <= UNITS {
                    threw |= matches!(command, Command::Attack(..));
                    scoops += u32::from(command == Command::Scoop);
                }
                battle.apply(field, command).unwrap();
            }
            blue_wins += u32::from(battle.winner() == Some(Team::Blue));
            quick += u32::from(threw);
        }
        println!(
            "{name}, {skill:?}: of 200, blue won {blue_wins}, and {quick} had a throw in the first round; {scoops} scoops in it"
        );
        assert!((80..=120).contains(&blue_wins), "{name}, {skill:?}");
        assert!(quick > 150 && scoops < 50, "{name}, {skill:?}");
    }
}

#[test]
fn nobody_starts_behind_anybody_from_any_dock() {
    for (name, field) in battlefields() {
        let battle = Battle::new(field, &Lineup::EVEN, 0);
        let spots = UnitId::ALL.map(|id| battle.unit(id).spot);
        for (index, one) in spots.iter().enumerate() {
            // Of a building, one storey is shown at a time.
            for other in spots[..index].iter().filter(|it| it.level == one.level) {
                let (x, y) = (
                    i32::from(one.cell.x - other.cell.x),
                    i32::from(one.cell.y - other.cell.y),
                );
                let rise = field.height(*one) - field.height(*other);
                for (x, y) in [(x, y), (y, -x), (-x, -y), (-y, x)] {
                    let overlaps = x == y && (8 * (x + y) - rise).abs() < 32;
                    assert!(!overlaps, "{name}: {one:?} and {other:?}");
                }
            }
        }
    }
}

#[test]
fn a_battle_in_which_nobody_throws_ends() {
    let (_, field) = &battlefields()[0];
    let mut battle = Battle::new(field, &Lineup::EVEN, 1);
    let mut dusks = Vec::new();
    while battle.winner().is_none() {
        let events = battle.apply(field, Command::End(Facing::North)).unwrap();
        dusks.extend(events.contains(&Event::DuskFell).then_some(battle.turn()));
        assert!(battle.turn() < 2 * DUSK_TURN);
    }
    assert_eq!(dusks, [DUSK_TURN]);
}

#[test]
fn a_decision_does_not_depend_on_earlier_thoughts() {
    for (seed, (_, field)) in (0..).zip(battlefields()) {
        for skill in Skill::ALL {
            let mut battle = Battle::new(field, &Lineup::EVEN, seed);
            let (mut earlier, mut opponent) =
                (Battle::new(field, &Lineup::EVEN, 99), Opponent::new(skill));
            while battle.winner().is_none() {
                let expected = Opponent::new(skill).decide(&battle, field);
                for steps in [0, 5, 90] {
                    opponent.begin(&earlier, field);
                    (0..steps).for_each(|_| _ = opponent.step(field));
                    assert_eq!(opponent.decide(&battle, field), expected);
                }
                earlier = battle.clone();
                battle.apply(field, expected).unwrap();
            }
        }
    }
}

#[test]
fn a_battle_saved_after_any_command_is_the_same_battle() {
    for (seed, (_, field)) in (0..).zip(battlefields()) {
        let mut battle = Battle::new(field, &Lineup::EVEN, seed);
        let mut hashes = std::collections::HashSet::new();
        while battle.winner().is_none() {
            battle
                .apply(field, Opponent::new(Skill::Normal).decide(&battle, field))
                .unwrap();
            let suspended = Suspended {
                map: seed as u8,
                players: [snowball_rules::Player::Human; 2],
                dock: Dock::new(battle.turn() as u8),
                battle: battle.clone(),
            };
            let save = Save {
                suspended: Some(suspended),
                ..Save::default()
            };
            assert_eq!(Save::decode(&save.encode()), Ok(save));
            assert!(hashes.insert(battle.hash()), "two states share a hash");
        }
    }
}
