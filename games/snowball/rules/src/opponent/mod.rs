//! The computer's player. It weighs every spot that the unit can reach, and every action from
//! there, in small steps that can stop at any point:
//!
//! ```text
//!   begin → where can I walk → how far is each spot from a rival → where would a lob do best
//!         → for each spot: 4 throws, 4 special moves, 4 rivals' answers → the best plan
//! ```
//!
//! It remembers nothing from one command to the next, so a resumed battle goes on the same way.

mod approach;
mod skill;
mod worth;

use crate::battle::Battle;
use crate::command::Command;
use crate::field::Field;
use crate::forecast::Attack;
use crate::random::Random;
use crate::situation::Situation;
use crate::unit::{Special, Unit, UnitId};
use approach::Approach;
use dimetric::tactics::{Range, Spot};
pub use skill::Skill;

/// In a building, two who are this many pixels apart in height have a floor between them.
const FLOOR_BETWEEN: u32 = 36;

#[derive(Clone, Copy, Debug)]
enum Step {
    Begin,
    Widen,
    Spread,
    /// These four go through the rivals.
    Survey(u8),
    Visit,
    Strike(Attack, u8),
    Fear(u8),
    Judge,
}

/// An action, or none, and its worth.
type Choice = (i32, Option<Command>);

/// A decision in progress.
#[derive(Clone, Debug)]
struct Thought {
    /// What it is about.
    battle: Battle,
    situation: Situation,
    noise: Random,
    step: Step,
    /// For each rival, the best spot to lob at.
    lobs: [Spot; 4],
    /// How many spots have been judged.
    judged: usize,
    /// The worth of standing on the spot in hand, and the best action from it.
    place: i32,
    action: Choice,
    /// The best action without moving.
    at_once: Choice,
    /// The best plan so far, and its first command.
    plan: Choice,
}

/// The computer's player. It takes about 5 KB, so on the console keep it off the stack.
#[derive(Clone, Debug)]
pub struct Opponent {
    skill: Skill,
    thought: Option<Thought>,
    range: Range,
    approach: Approach,
}

impl Opponent {
    /// An opponent. It plays whichever unit is active.
    pub const fn new(skill: Skill) -> Self {
        Self {
            skill,
            thought: None,
            range: Range::new(),
            approach: Approach::new(),
        }
    }

    /// Changes how well it plays, and drops any thought in progress.
    pub fn set_skill(&mut self, skill: Skill) {
        (self.skill, self.thought) = (skill, None);
    }

    /// Starts to think of the active unit's next command, and drops any thought in progress.
    pub fn begin(&mut self, battle: &Battle, field: &Field<'_>) {
        self.thought = Some(Thought::new(battle, field));
    }

    /// Takes one short step of the thought that was begun. The last returns the command.
    pub fn step(&mut self, field: &Field<'_>) -> Option<Command> {
        let thought = self.thought.as_mut()?;
        let mut mind = Mind {
            skill: self.skill,
            field,
            range: &mut self.range,
            approach: &mut self.approach,
        };
        if let Some(next) = thought.advance(&mut mind) {
            thought.step = next;
            return None;
        }
        let end = || Command::End(worth::safest_facing(&thought.battle, self.skill));
        let command = thought.plan.1.unwrap_or_else(end);
        self.thought = None;
        Some(command)
    }

    /// Thinks to the end at once.
    pub fn decide(&mut self, battle: &Battle, field: &Field<'_>) -> Command {
        self.begin(battle, field);
        loop {
            if let Some(command) = self.step(field) {
                return command;
            }
        }
    }
}

/// What a thought works with.
struct Mind<'a> {
    skill: Skill,
    field: &'a Field<'a>,
    range: &'a mut Range,
    approach: &'a mut Approach,
}

impl Thought {
    #[inline(never)]
    fn new(battle: &Battle, field: &Field<'_>) -> Self {
        Self {
            battle: battle.clone(),
            situation: Situation::new(battle, field),
            noise: Random::new(battle.dice.0 ^ u32::from(battle.turn)),
            step: Step::Begin,
            lobs: [Spot::default(); 4],
            judged: 0,
            place: 0,
            action: (0, None),
            at_once: (0, None),
            plan: (i32::MIN, None),
        }
    }

    fn me(&self) -> &Unit {
        &self.situation.units[self.battle.active.index()]
    }

    fn rival(&self, number: u8) -> UnitId {
        UnitId((self.battle.active.0 & 4 ^ 4) + number)
    }

    /// Whether a floor is between the unit and a rival, so that no throw need be followed.
    fn is_floored_off(&self, field: &Field<'_>, rival: UnitId) -> bool {
        let own = self.situation.z(self.battle.active);
        field.has_storeys() && own.abs_diff(self.situation.z(rival)) >= FLOOR_BETWEEN
    }

    fn misjudgement(&mut self, skill: Skill) -> i32 {
        i32::from(self.noise.below(skill.blur())) - i32::from(skill.blur() >> 1)
    }

    /// Takes one step and returns the next, or `None` when the plan is made.
    fn advance(&mut self, mind: &mut Mind<'_>) -> Option<Step> {
        let (battle, field) = (&self.battle, mind.field);
        let then = |more: bool, again: Step, next: Step| if more { again } else { next };
        Some(match self.step {
            Step::Begin if battle.moved && battle.acted || battle.winner().is_some() => {
                return None;
            }
            Step::Begin => {
                let mut mobility = field.mobility(self.me().kind);
                mobility.steps *= u8::from(!battle.moved);
                mind.range.start(self.me().spot, mobility);
                mind.approach.start(battle, field);
                then(battle.moved, Step::Survey(0), Step::Widen)
            }
            Step::Widen => {
                let more = battle.widen(field, battle.active, mind.range);
                then(more, Step::Widen, Step::Spread)
            }
            Step::Spread => {
                let more = mind.approach.spread(field, self.situation.gap);
                then(more, Step::Spread, Step::Survey(0))
            }
            Step::Survey(_) if battle.acted || self.me().kind.stats().special != Special::Lob => {
                Step::Visit
            }
            Step::Survey(rival) => {
                self.lobs[usize::from(rival)] =
                    worth::best_lob(&self.situation, field, battle.active, self.rival(rival));
                then(rival < 3, Step::Survey(rival + 1), Step::Visit)
            }
            Step::Visit => {
                let spot = mind.range.spots().nth(self.judged)?;
                self.visit(mind, spot);
                then(
                    self.battle.acted,
                    Step::Fear(0),
                    Step::Strike(Attack::Throw, 0),
                )
            }
            Step::Strike(attack, rival) => {
                self.strike(mind, attack, rival);
                let next = then(
                    attack == Attack::Throw,
                    Step::Strike(Attack::Special, 0),
                    Step::Fear(0),
                );
                then(rival < 3, Step::Strike(attack, rival + 1), next)
            }
            Step::Fear(_) if battle.moved || mind.skill == Skill::Easy => Step::Judge,
            // Danger only takes away, so a spot that is behind already needs no more thought.
            Step::Fear(_) if self.place + self.action.0.max(self.at_once.0) <= self.plan.0 => {
                Step::Judge
            }
            Step::Fear(rival) => {
                self.fear(field, rival);
                then(rival < 3, Step::Fear(rival + 1), Step::Judge)
            }
            Step::Judge => {
                self.judge();
                Step::Visit
            }
        })
    }

    /// Puts the unit on `spot`, as a move there would leave it.
    #[inline(never)]
    fn visit(&mut self, mind: &Mind<'_>, spot: Spot) {
        let (battle, id) = (&self.battle, self.battle.active);
        let mut me = Unit {
            spot,
            ..*battle.unit(id)
        };
        let mut place = worth::REST;
        if self.judged > 0 {
            let found = battle.items().filter(|(_, item)| item.spot == spot);
            place = found
                .map(|(_, item)| worth::of_taking(&mut me, item.kind))
                .sum();
        }
        // Its facing matters only to the rivals' answers, by when it will have turned.
        let (nearest, apart) = worth::nearest_rival(battle, spot);
        me.facing = crate::unit::towards(spot, nearest);
        self.situation.put(mind.field, id, &me);
        let walk = mind.approach.steps_from(spot).unwrap_or(apart);
        place += worth::of_closing(battle, &me, walk);
        if mind.skill != Skill::Easy {
            place += worth::of_height(&self.situation, id);
        }
        self.action = (worth::REST, None);
        let scoop = worth::of_scooping(&me);
        if !battle.acted && scoop > self.action.0 && mind.field.has_snow(spot) {
            self.action = (scoop, Some(Command::Scoop));
        }
        self.place = place + (self.misjudgement(mind.skill) >> 1);
    }

    /// Weighs one attack on one rival from the spot in hand.
    #[inline(never)]
    fn strike(&mut self, mind: &Mind<'_>, attack: Attack, number: u8) {
        let (id, me, rival) = (self.battle.active, *self.me(), self.rival(number));
        let victim = self.battle.unit(rival);
        let forgotten =
            mind.skill == Skill::Easy && attack == Attack::Special && self.battle.turn & 7 != 0;
        if forgotten
            || !victim.is_standing()
            || me.snowballs < attack.cost(me.kind)
            || self.is_floored_off(mind.field, rival)
        {
            return;
        }
        let (mut target, mut z) = (victim.spot, self.situation.z(rival));
        let reaches = |target: Spot, z: i32| {
            me.reaches(attack, me.spot.distance(target), self.situation.z(id) - z)
        };
        if attack.special(me.kind) == Some(Special::Lob) {
            let best = self.lobs[usize::from(number)];
            let height = mind.field.height(best);
            if reaches(best, height) {
                (target, z) = (best, height);
            }
        }
        if !reaches(target, z) {
            return;
        }
        if let Ok(forecast) = self.situation.forecast(mind.field, id, attack, target) {
            let gain = worth::of_attack(&self.situation, id, &forecast);
            // No slip makes it throw at a wall or a friend.
            if gain > 0 {
                let judged = gain - worth::SNOWBALL * i32::from(attack.cost(me.kind))
                    + self.misjudgement(mind.skill);
                let judged = judged.max(worth::REST + 1);
                if judged > self.action.0 {
                    self.action = (judged, Some(Command::Attack(attack, target)));
                }
            }
        }
    }

    /// Weighs what one rival could do to the unit on the spot in hand.
    #[inline(never)]
    fn fear(&mut self, field: &Field<'_>, number: u8) {
        let (id, rival) = (self.battle.active, self.rival(number));
        let (me, threat) = (*self.me(), self.battle.unit(rival));
        let distance = me.spot.distance(threat.spot);
        let after_walking = distance
            .saturating_sub(threat.kind.stats().steps.into())
            .max(1);
        let above = self.situation.z(rival) - self.situation.z(id);
        if !threat.is_standing()
            || threat.snowballs == 0
            || self.is_floored_off(field, rival)
            || !threat.reaches(Attack::Throw, after_walking, above)
        {
            return;
        }
        let forecast = self.situation.throw(field, rival, id, false);
        self.place -= worth::of_danger(&me, id, threat, &forecast);
    }

    /// Compares the spot in hand with the best plan: to move and then act, or to act and then move.
    fn judge(&mut self) {
        let step = (self.judged > 0).then_some(Command::Move(self.me().spot));
        if step.is_none() {
            self.at_once = self.action;
        }
        let (worth, first) = match self.at_once {
            (worth, Some(action)) if worth >= self.action.0 => (worth, Some(action)),
            _ => (self.action.0, step),
        };
        if self.place + worth > self.plan.0 {
            self.plan = (self.place + worth, first);
        }
        self.judged += 1;
    }
}
