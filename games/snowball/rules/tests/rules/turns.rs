//! Each rule, and the opponent's habits, in small scenes.

use crate::fields::{field, try_field};
use crate::saves::one_short;
use dimetric::space::Facing;
use dimetric::tactics::{Range, Spot};
use snowball_rules::{
    Attack, Battle, Blow, Command, Event, Field, FieldError, Flank, Illegal, ItemKind, Kind,
    Landing, Lineup, Obstruction, Opponent, Skill, UnitId,
};

const BLUE: UnitId = UnitId::ALL[0];
const FRIEND: UnitId = UnitId::ALL[1];
const RED: UnitId = UnitId::ALL[4];

struct Situation {
    field: Field<'static>,
    battle: Battle,
}

impl Situation {
    /// `blue-1`, of this kind, is about to play in `row`, or in several split by `/`. Markers
    /// that it lacks are put beyond a wide river. Everyone has room for a snowball.
    fn new(kind: Kind, row: &str) -> Self {
        let rest: String = "abcdABCDwxyz"
            .chars()
            .filter(|&mark| !row.contains(mark))
            .flat_map(|mark| ['2', mark])
            .collect();
        let river = "~ ".repeat(14);
        let rows = row
            .split('/')
            .chain([river.as_str(); 8])
            .chain([rest.as_str()]);
        let filled = rows.map(|row| format!("{row}{}\n", "2 ".repeat(14 - row.len() / 2)));
        let field = field(&filled.collect::<String>());
        let lineup = Lineup {
            blue: [kind; 4],
            red: [Kind::Kid; 4],
            ..Lineup::EVEN
        };
        let mut situation = Self {
            battle: one_short(Battle::new(&field, &lineup, 1)),
            field,
        };
        situation.wait_for(BLUE);
        situation
    }

    fn wait_for(&mut self, id: UnitId) {
        while self.battle.active() != id {
            self.end();
        }
    }

    fn end(&mut self) {
        self.play(Command::End(self.battle.unit(self.battle.active()).facing));
    }

    /// Turns `red-1`, and comes back to `blue-1`.
    fn red_faces(mut self, facing: Facing) -> Self {
        self.wait_for(RED);
        self.play(Command::End(facing));
        self.wait_for(BLUE);
        self
    }

    #[track_caller]
    fn play(&mut self, command: Command) -> Vec<Event> {
        self.battle.apply(&self.field, command).unwrap().to_vec()
    }

    #[track_caller]
    fn refuses(&mut self, command: Command, why: Illegal) {
        let before = self.battle.clone();
        assert_eq!(self.battle.apply(&self.field, command), Err(why));
        assert_eq!(self.battle, before);
    }

    /// Lets the opponent play one command.
    fn think(&mut self) -> Command {
        let command = Opponent::new(Skill::Hard).decide(&self.battle, &self.field);
        self.play(command);
        command
    }

    fn at_red(&self, attack: Attack) -> Command {
        Command::Attack(attack, self.battle.unit(RED).spot)
    }

    fn forecast(&self, attack: Attack) -> Result<snowball_rules::Forecast, Illegal> {
        self.battle
            .forecast(&self.field, attack, self.battle.unit(RED).spot)
    }

    fn blow(&self, attack: Attack) -> Blow {
        self.forecast(attack).unwrap().blows[0]
    }
}

fn column(x: i16) -> Spot {
    Spot::ground(x, 0)
}

#[test]
fn the_coming_order_comes_true_and_resting_brings_a_turn_forward() {
    let mut situation = Situation::new(Kind::Scout, "2a");
    let wait = |battle: &Battle| battle.coming_order().position(|id| id == BLUE).unwrap();
    let (rested, costs) = (wait(&situation.battle), [situation.battle.turn_cost()]);
    situation.play(Command::Move(column(1)));
    let moved = situation.battle.turn_cost();
    situation.play(Command::Scoop);
    assert_eq!(
        [costs[0], moved, situation.battle.turn_cost()],
        [60, 80, 100]
    );
    assert!(rested < wait(&situation.battle));

    let field = crate::fields::park();
    let mut battle = one_short(Battle::new(&field, &Lineup::EVEN, 3));
    let full_turn = |battle: &mut Battle| {
        battle.apply(&field, Command::Scoop).unwrap();
        battle
            .apply(
                &field,
                Command::Move(crate::players::moves(battle, &field)[0]),
            )
            .unwrap();
    };
    full_turn(&mut battle);
    for expected in battle.coming_order().take(7) {
        battle.apply(&field, Command::End(Facing::North)).unwrap();
        assert_eq!(battle.active(), expected);
        full_turn(&mut battle);
    }
    let turns = |kind| {
        battle
            .coming_order()
            .take(400)
            .filter(|&id| battle.unit(id).kind == kind)
            .count()
    };
    assert!(turns(Kind::Scout).abs_diff(120) <= 2 && turns(Kind::Bruiser).abs_diff(80) <= 2);
}

#[test]
fn a_move_passes_friends_but_not_rivals_or_high_ledges() {
    let reach = |kind, row| {
        let (situation, mut range) = (Situation::new(kind, row), Range::new());
        situation
            .battle
            .movement(&situation.field, BLUE, &mut range);
        range.spots().map(|spot| spot.cell.x).collect::<Vec<_>>()
    };
    assert_eq!(reach(Kind::Kid, "2a2b"), [0, 2, 3, 4]);
    assert_eq!(reach(Kind::Kid, "2a2 2A"), [0, 1]);
    assert_eq!(reach(Kind::Kid, "2a4 7 "), [0, 1]);
    assert_eq!(reach(Kind::Scout, "2a4 7 "), [0, 1, 2, 3, 4, 5]);
    assert_eq!(reach(Kind::Bruiser, "2a= ~ "), [0, 1]);
}

#[test]
fn an_undo_puts_everything_back_until_the_unit_acts() {
    let mut situation = Situation::new(Kind::Kid, "2a2y");
    let before = situation.battle.clone();
    situation.refuses(Command::Undo, Illegal::NothingToUndo);
    situation.play(Command::Move(column(1)));
    assert!(situation.battle.unit(BLUE).mitten && situation.battle.items().count() == 3);
    situation.refuses(Command::Move(column(2)), Illegal::AlreadyMoved);
    assert!(matches!(
        situation.play(Command::Undo)[..],
        [Event::Returned { .. }, Event::Dropped { slot: 2, .. }]
    ));
    assert_eq!(situation.battle, before);
    situation.play(Command::Move(column(2)));
    situation.play(Command::Scoop);
    situation.refuses(Command::Undo, Illegal::NothingToUndo);
}

#[test]
fn illegal_commands_change_nothing() {
    let mut situation = Situation::new(Kind::Kid, "2a2b= 2A");
    let nowhere = Spot::deck(i16::MIN, i16::MAX);
    for spot in [column(0), column(1), column(2), column(4), nowhere] {
        situation.refuses(Command::Move(spot), Illegal::Unreachable);
    }
    situation.refuses(Command::Attack(Attack::Throw, column(1)), Illegal::NoTarget);
    situation.refuses(
        Command::Attack(Attack::Special, column(1)),
        Illegal::OutOfRange,
    );
    situation.refuses(
        Command::Attack(Attack::Special, nowhere),
        Illegal::OutOfRange,
    );
    situation.refuses(Command::End(Facing::NorthEast), Illegal::DiagonalFacing);
    situation.play(Command::Move(Spot::deck(2, 0)));
    situation.refuses(Command::Scoop, Illegal::NoSnow);
    situation.play(situation.at_red(Attack::Throw));
    situation.refuses(situation.at_red(Attack::Throw), Illegal::AlreadyActed);
}

#[test]
fn flanks_height_and_cover_change_the_chance() {
    let chance = |row, facing| {
        Situation::new(Kind::Kid, row)
            .red_faces(facing)
            .blow(Attack::Throw)
            .chance
    };
    assert_eq!(
        [Facing::West, Facing::North, Facing::East].map(|facing| chance("2a2 2A", facing)),
        [70, 85, 100]
    );
    assert_eq!(
        ["4a2 2A", "2a2 2 2 2A", "2a2 2 4 2A"].map(|row| chance(row, Facing::West)),
        [80, 60, 35]
    );
    let side = |x, y| Flank::of(Spot::ground(5, 5), Facing::North, Spot::ground(x, y));
    assert_eq!(
        [side(3, 3), side(2, 3), side(7, 7), side(6, 7)],
        [Flank::Front, Flank::Side, Flank::Side, Flank::Back]
    );
}

#[test]
fn the_chance_shown_is_the_chance_rolled() {
    let situation = Situation::new(Kind::Kid, "2a2 2A");
    let hits = (0..4000).filter(|&seed| {
        let mut battle = Battle::new(&situation.field, &Lineup::EVEN, seed);
        while battle.active() != BLUE {
            battle
                .apply(&situation.field, Command::End(Facing::West))
                .unwrap();
        }
        battle
            .apply(&situation.field, situation.at_red(Attack::Throw))
            .unwrap();
        battle.unit(RED).warmth < Kind::Kid.stats().warmth
    });
    assert!(
        hits.count()
            .abs_diff(40 * usize::from(situation.blow(Attack::Throw).chance))
            < 100
    );
}

#[test]
fn height_adds_range_and_targets_lists_exactly_what_is_in_range() {
    for (row, farthest) in [("3a", 4), ("4a", 5), ("6a", 6), ("9a", 6)] {
        let situation = Situation::new(Kind::Kid, row);
        let listed: Vec<Spot> = situation
            .battle
            .targets(&situation.field, Attack::Throw)
            .collect();
        assert_eq!(listed, (1..=farthest).map(column).collect::<Vec<_>>());
        let beyond = |x| {
            situation
                .battle
                .forecast(&situation.field, Attack::Throw, column(x))
                == Err(Illegal::OutOfRange)
        };
        assert!(!beyond(farthest) && beyond(farthest + 1));
    }
}

#[test]
fn scenery_and_bodies_block_a_throw_but_not_a_lob() {
    let mut walled = Situation::new(Kind::Kid, "2a2 6 2A");
    assert_eq!(
        walled.forecast(Attack::Special).unwrap().blows[0].chance,
        100
    );
    assert_eq!(
        walled.forecast(Attack::Throw).unwrap().obstruction,
        Some(Obstruction::Scenery)
    );
    let events = walled.play(walled.at_red(Attack::Throw));
    assert!(
        matches!(events[..], [_, Event::Threw { .. }, Event::Burst { position }] if (31..=32).contains(&position.x.to_num::<i32>()))
    );

    let crowded = Situation::new(Kind::Kid, "2a2 2b2A");
    assert_eq!(
        crowded.forecast(Attack::Throw).unwrap().obstruction,
        Some(Obstruction::Body(FRIEND))
    );
    assert_eq!(crowded.blow(Attack::Throw).unit, FRIEND);
    let burst = crowded.forecast(Attack::Special).unwrap().blows;
    assert!(
        matches!(burst[..], [friend, red] if friend.unit == FRIEND && red.unit == RED && friend.damage < red.damage)
    );
}

#[test]
fn a_sneak_hurts_most_from_behind_and_puts_the_turn_back() {
    let front = Situation::new(Kind::Scout, "2a2A")
        .red_faces(Facing::West)
        .blow(Attack::Special);
    let mut situation = Situation::new(Kind::Scout, "2a2A").red_faces(Facing::East);
    let (back, charge) = (
        situation.blow(Attack::Special),
        situation.battle.unit(RED).charge,
    );
    assert!(back.damage > 2 * front.damage && front.chance == 100);
    assert!(
        situation
            .play(situation.at_red(Attack::Special))
            .contains(&Event::Delayed { unit: RED })
    );
    assert!(situation.battle.unit(RED).charge < charge);
    assert_eq!(
        Situation::new(Kind::Scout, "2a2 2A").forecast(Attack::Special),
        Err(Illegal::OutOfRange)
    );
}

#[test]
fn a_boulder_pushes_off_ledges_into_water_and_against_walls() {
    for (row, landing, extra, rests) in [
        ("2a2A2 ", Landing::Slide(column(2)), 0, 2),
        ("5a5A2 ", Landing::Slide(column(2)), 9, 2),
        ("2a2A~ ", Landing::Splash(column(2)), 8, 1),
        ("2a2A3 ", Landing::Bump, 3, 1),
        ("2a2A2B", Landing::Bump, 3, 1),
        ("2A2a2 ", Landing::Bump, 3, 0),
    ] {
        let mut situation = Situation::new(Kind::Bruiser, row);
        assert_eq!(
            situation
                .forecast(Attack::Special)
                .unwrap()
                .push
                .unwrap()
                .landing,
            landing
        );
        situation.play(situation.at_red(Attack::Special));
        let left = Kind::Kid.stats().warmth - Kind::Bruiser.stats().power - extra;
        assert_eq!(
            (
                situation.battle.unit(RED).spot,
                situation.battle.unit(RED).warmth
            ),
            (column(rests), left),
            "{row}"
        );
    }
}

#[test]
fn snowballs_run_out_and_a_knocked_out_unit_drops_its_own() {
    let mut situation = Situation::new(Kind::Kid, "2a2A").red_faces(Facing::East);
    let mut events = Vec::new();
    for _ in 0..3 {
        events = situation.play(situation.at_red(Attack::Throw));
        situation.end();
        situation.wait_for(BLUE);
    }
    assert!(
        matches!(events[..], [.., Event::KnockedOut { unit: RED }, Event::Dropped { item, .. }] if item.kind == ItemKind::Snowballs)
    );
    assert!(!situation.battle.coming_order().take(30).any(|id| id == RED));
    situation.refuses(
        Command::Attack(Attack::Throw, column(3)),
        Illegal::TooFewSnowballs,
    );
    situation.play(Command::Move(column(1)));
    assert_eq!(
        situation.battle.unit(BLUE).snowballs,
        Kind::Kid.stats().pockets
    );
    situation.refuses(Command::Scoop, Illegal::PocketsFull);
}

#[test]
fn the_drawbridges_change_places_each_round_unless_one_is_stood_on() {
    let mut situation = Situation::new(Kind::Kid, "2m= 2 /2a~ 2A/2n= 2 ");
    let [north, south] = [0, 2].map(|y| Spot::deck(1, y));
    let raised = |it: &Situation| it.battle.raised_bridge(&it.field).unwrap();
    let next_round = |it: &mut Situation| {
        it.end();
        while it.battle.turn() % 8 != 1 {
            it.end();
        }
        it.wait_for(BLUE);
    };
    assert_eq!(raised(&situation), 0);
    situation.refuses(Command::Move(north), Illegal::Unreachable);
    situation.refuses(Command::Attack(Attack::Special, north), Illegal::OutOfRange);
    situation.play(Command::Move(south));
    next_round(&mut situation);
    assert_eq!(raised(&situation), 0);
    situation.play(Command::Move(Spot::ground(0, 1)));
    next_round(&mut situation);
    assert_eq!(raised(&situation), 1);
    situation.refuses(Command::Move(south), Illegal::Unreachable);
    situation.play(Command::Move(north));
}

#[test]
fn a_score_counts_who_stands_their_warmth_and_the_daylight() {
    let battle = Battle::new(&crate::fields::park(), &Lineup::EVEN, 1);
    let score = battle.score(snowball_rules::Team::Red);
    assert_eq!(score.points(), [400, 5 * (30 + 26 + 42 + 30), 690]);
    assert_eq!(score.total(), 1730);
}

#[test]
fn a_map_that_cannot_be_fought_on_says_why() {
    let error = |picture: &str| try_field(picture).err();
    assert_eq!(
        error("2a2b2c2d2A2B2C2D2w2x2y"),
        Some(FieldError::Missing("item-4"))
    );
    assert_eq!(
        error("2a2b2c2d2A~B2C2D2w2x2y2z"),
        Some(FieldError::Misplaced("red-2"))
    );
    assert_eq!(error(&"2 ".repeat(33)), Some(FieldError::TooLarge));
}

#[test]
fn the_opponent_goes_round_to_the_back() {
    let mut situation = Situation::new(Kind::Scout, "2a2 2A/2 2 2 ").red_faces(Facing::West);
    assert_eq!(
        [situation.think(), situation.think()],
        [Command::Move(column(3)), situation.at_red(Attack::Special)]
    );
    assert_eq!(situation.think(), Command::End(Facing::West));
}

#[test]
fn the_opponent_climbs_before_it_throws() {
    let mut situation = Situation::new(Kind::Scout, "4 2a2 ~ 2A/~ 2 2 ~ ").red_faces(Facing::West);
    assert_eq!(
        [situation.think(), situation.think()],
        [Command::Move(column(0)), situation.at_red(Attack::Throw)]
    );
}

#[test]
fn the_opponent_throws_and_then_takes_cover() {
    let mut situation =
        Situation::new(Kind::Scout, "2 2a~ 2A/2 2 ~ 2 /2 2 9 2 /2 2 ~ 2 ").red_faces(Facing::East);
    assert_eq!(situation.think(), situation.at_red(Attack::Throw));
    let Command::Move(refuge) = situation.think() else {
        panic!("it stayed in the open")
    };
    let [from, to] = [column(3), refuge].map(|spot| spot.cell.centre(30));
    assert!(!situation.field.board().sees(from, to), "{refuge:?}");
}
