//! Plays the rules' events on the stage. The battle has already changed; this only shows how.

use super::cast::{BRIDGES, CHEST, HEAD, above};
use super::{Fight, hud};
use crate::assets::{self, sfx};
use crate::console::Result;
use crate::dialogue;
use crate::overlay::Pin;
use crate::ui::{Ink, Panel, Slot, THEME, Text, ink};
use alloc::format;
use dimetric::Bucket;
use dimetric::space::{Facing, Fx, WorldPos, WorldVec};
use dimetric::tactics::{Flight, Spot, Way};
use snowball_rules::{Attack, Event, Harm, ItemKind, Landing, Push, Special, UnitId};

const FRAMES_A_CELL: u32 = 12;
/// A change of height, in pixels, above which a child hops.
const STRIDE: i32 = 4;
/// Dots behind a snowball.
const TRAIL: usize = 5;

impl Fight<'_> {
    pub(super) fn animate(&mut self, events: &[Event]) -> Result {
        for (index, event) in events.iter().enumerate() {
            self.console.make_room()?;
            self.show_event(event)?;
            // The victims of one lob are all hit at once.
            let more_victims = matches!(
                events.get(index + 1),
                Some(Event::Hurt { .. } | Event::Pushed { .. })
            );
            if matches!(event, Event::Hurt { .. }) && !more_victims {
                self.rest(34)?;
            }
        }
        while self.cast.tick(&mut self.console.stage) {
            self.console.frame()?;
        }
        Ok(())
    }

    fn show_event(&mut self, event: &Event) -> Result {
        match *event {
            Event::Walked { unit, ref way } => self.walk(unit, way.clone())?,
            Event::Returned { unit, spot, facing } => {
                let position = self.field.position(spot);
                self.actor(unit)?.set_position(position).set_facing(facing);
            }
            Event::Faced { unit, facing } => _ = self.actor(unit)?.set_facing(facing),
            Event::PickedUp {
                unit,
                slot,
                item,
                gain,
            } => {
                self.cast.remove_item(&mut self.console.stage, slot);
                self.effect("sparkle", above(self.position(unit), CHEST))?;
                self.gain(
                    unit,
                    match item.kind {
                        ItemKind::Snowballs if gain == 0 => "Pockets full".into(),
                        ItemKind::Apple if gain == 0 => "Warm already".into(),
                        ItemKind::Snowballs => format!("+{gain} ●").into(),
                        ItemKind::Apple => format!("+{gain} ♥").into(),
                        ItemKind::Mitten => "Power up!".into(),
                        ItemKind::Lantern => "Range up!".into(),
                    },
                )?;
            }
            Event::Dropped { slot, item } => {
                self.cast
                    .add_item(&mut self.console.stage, self.field, slot, item)?
            }
            Event::Scooped { unit, gain } => {
                self.actor(unit)?.play("scoop")?;
                self.console.audio.play(&sfx::SCOOP);
                self.rest(30)?;
                self.gain(unit, format!("+{gain} ●").into())?;
            }
            Event::Threw {
                unit,
                attack,
                flight,
                until,
            } => self.throw(unit, attack, flight, until)?,
            Event::Burst { position } => {
                self.console.audio.play(&sfx::SPLAT);
                self.splash(position)?;
                self.rest(6)?;
            }
            Event::Dodged { unit } => self.dodge(unit)?,
            Event::Hurt {
                unit,
                damage,
                warmth,
                harm,
            } => {
                self.actor(unit)?.play("hit")?;
                self.console.audio.play(if harm == Harm::Cold {
                    &sfx::SWISH
                } else {
                    &sfx::HIT
                });
                self.effect("puff", above(self.position(unit), CHEST))?;
                self.pop_panel(unit, crate::ui::number(damage));
                hud::target(&mut self.console.ui, &self.battle, unit, warmth, 0);
            }
            Event::Delayed { unit } => {
                self.rest(16)?;
                self.pop(unit, ink::SKY, "Delayed!");
                self.rest(30)?;
            }
            Event::Pushed { unit, push } => self.push(unit, push)?,
            Event::KnockedOut { unit } => {
                self.cast.reveal(&mut self.console.stage, unit, false)?;
                self.actor(unit)?.die();
                self.console.audio.play(&sfx::FALL);
                self.rest(52)?;
            }
            Event::BridgeRose { bank } => self.work_bridges(bank)?,
            Event::DuskFell => {
                const DUSK: &str = "*Dusk is falling!*\nFrom now on, every turn costs ♥.";
                if self.console.is_demo {
                    self.console
                        .ui
                        .centre(Slot::Dialogue, 60, THEME.message(DUSK));
                    self.rest(120)?;
                    self.console.ui.hide(&[Slot::Dialogue]);
                } else {
                    dialogue::tell(self.console, DUSK)?;
                }
            }
            Event::TurnBegan { .. } | Event::Won { .. } => {}
        }
        Ok(())
    }

    /// Lets frames pass, while puffs play out.
    pub(super) fn rest(&mut self, frames: u32) -> Result {
        for _ in 0..frames {
            self.cast.tick(&mut self.console.stage);
            self.console.frame()?;
        }
        Ok(())
    }

    fn hop(&mut self, unit: UnitId, to: WorldPos, lift: u8, frames: u32) -> Result {
        let flight = Flight::arc(self.position(unit), to, lift);
        let pace = u32::from(Flight::END).div_ceil(frames) as u16;
        let mut time = 0;
        while time < Flight::END {
            time = (time + pace).min(Flight::END);
            self.actor(unit)?.set_position(flight.at(time));
            self.rest(1)?;
        }
        Ok(())
    }

    fn walk(&mut self, unit: UnitId, way: Way) -> Result {
        for spot in way {
            let (from, to) = (self.position(unit), self.field.position(spot));
            self.look_at(to)?;
            let rise = (to.z - from.z).abs().to_num::<i32>();
            let mut actor = self.actor(unit)?;
            actor.set_facing(Facing::along(to - from).unwrap_or_default());
            if rise > STRIDE {
                actor.play("jump")?;
                self.console.audio.play(&sfx::HOP);
                self.hop(unit, to, (4 + rise / 2) as u8, FRAMES_A_CELL + 4)?;
            } else {
                if actor.animation() != "walk" {
                    actor.play("walk")?;
                }
                self.hop(unit, to, 0, FRAMES_A_CELL)?;
            }
        }
        self.actor(unit)?.play_automatically();
        Ok(())
    }

    fn throw(&mut self, unit: UnitId, attack: Attack, flight: Flight, until: u16) -> Result {
        let special = attack.special(self.battle.unit(unit).kind);
        let target = above(
            flight.at(Flight::END),
            if special == Some(Special::Lob) {
                0
            } else {
                -CHEST + 2
            },
        );
        self.look_at_throw(self.position(unit), target, special == Some(Special::Lob))?;
        if let Some(special) = special {
            self.pop(unit, Ink::TEXT, format!("{}!", special.name()));
            self.rest(14)?;
        }
        self.actor(unit)?.play("throw")?;
        while !self.console.released && self.actor(unit)?.animation() == "throw" {
            self.rest(1)?;
        }
        self.console.audio.play(&sfx::THROW);
        self.show_own_plate();

        let span = flight.at(Flight::END) - flight.at(0);
        let cells = (span.x.abs() + span.y.abs()).to_num::<u32>() / 16;
        let (sheet, frames) = match special {
            None => (&assets::EFFECTS, 8 + 3 * cells),
            Some(Special::Lob) => (&assets::EFFECTS, 42),
            Some(Special::Sneak) => (&assets::EFFECTS, 6),
            Some(Special::Boulder) => (&assets::BOULDER, 14 + 4 * cells),
        };
        let stage = &mut self.console.stage;
        let ball = stage.spawn(sheet, flight.at(0))?;
        stage
            .actor(ball)?
            .set_bucket(Bucket::Effect)
            .set_shadow(Some(&assets::SHADOW))?
            .play("snowball")?;
        // A trail of dots, because snow is hard to see against snow.
        let (pace, mut time) = (u32::from(Flight::END).div_ceil(frames) as u16, 0_u16);
        for frame in 0..u32::from(until.div_ceil(pace)) {
            if frame % (2 + frames / 24) == 1 {
                let pins = &mut self.console.overlay.pins;
                if pins.len() == TRAIL {
                    pins.remove(0);
                }
                pins.push((Pin::Dot, flight.at(time.saturating_sub(pace))));
            }
            time = (time + pace).min(until);
            self.console
                .stage
                .actor(ball)?
                .set_position(flight.at(time));
            self.rest(1)?;
        }
        self.console.overlay.pins.clear();
        self.console.stage.despawn(ball);
        self.console.overlay.dismiss_numbers();
        Ok(())
    }

    /// Shows one drawbridge going up, and then the other coming down.
    fn work_bridges(&mut self, bank: Spot) -> Result {
        let (raised, ground) = (
            self.battle.raised_bridge(self.field).unwrap_or(0),
            self.field.position(bank),
        );
        self.console.ui.hide(&[Slot::Target]);
        hud::tag(&mut self.console.ui, "The bridges change!");
        for (bridge, state) in [(raised, "up"), (1 - raised, "down")] {
            let marker = self
                .chapter()
                .map
                .marker(["bridge-1", "bridge-2"][bridge])?;
            self.look_at(marker.position)?;
            self.rest(24)?;
            if bridge == raised {
                self.tip_onto(bank, ground)?;
            }
            for state in ["moving", state] {
                self.console.make_room()?;
                self.console.stage.set_switch(BRIDGES[bridge], state)?;
                self.console.audio.play(&sfx::STEP);
                self.console.pause_briefly()?;
                self.rest(10)?;
            }
        }
        self.console.ui.hide(&[Slot::Note]);
        Ok(())
    }

    /// Moves whoever and whatever the rules have tipped off a drawbridge.
    fn tip_onto(&mut self, bank: Spot, ground: WorldPos) -> Result {
        for id in UnitId::ALL {
            if self.battle.unit(id).spot == bank && self.position(id) != ground {
                self.hop(id, ground, 6, 12)?;
            }
        }
        for (slot, item) in self.battle.items().filter(|(_, item)| item.spot == bank) {
            self.cast
                .add_item(&mut self.console.stage, self.field, slot, item)?;
        }
        Ok(())
    }

    fn dodge(&mut self, unit: UnitId) -> Result {
        let home = self.position(unit);
        let facing = self.actor(unit)?.play("jump")?.facing();
        self.console.audio.play(&sfx::HOP);
        self.pop(unit, Ink::TEXT, "Miss!");
        self.effect("puff", home)?;
        self.hop(
            unit,
            home + facing.rotated(2).vector(Fx::from_num(6)),
            6,
            10,
        )?;
        self.rest(14)?;
        self.hop(unit, home, 2, 8)?;
        self.rest(8)
    }

    fn push(&mut self, unit: UnitId, push: Push) -> Result {
        let home = self.position(unit);
        match push.landing {
            Landing::Slide(spot) => self.hop(unit, self.field.position(spot), 6, 14)?,
            Landing::Splash(spot) => {
                let water = self.field.position(spot);
                self.hop(unit, water, 8, 14)?;
                self.console.audio.play(&sfx::SPLAT);
                self.splash(water)?;
                self.pop(unit, ink::SKY, "Splash!");
                self.rest(30)?;
                self.actor(unit)?.play("jump")?;
                self.hop(unit, home, 14, 20)?;
            }
            Landing::Bump => {
                self.hop(unit, home + push.direction.vector(Fx::from_num(4)), 2, 6)?;
                self.hop(unit, home, 3, 10)?;
            }
        }
        // The first number has to be read before the second covers it.
        self.rest(if push.damage > 0 { 24 } else { 16 })
    }

    fn gain(&mut self, unit: UnitId, text: Text) -> Result {
        self.console.audio.play(&sfx::GAIN);
        self.pop(unit, Ink::TEXT, text);
        self.show_own_plate();
        self.rest(28)
    }

    fn pop(&mut self, unit: UnitId, ink: Ink, text: impl Into<Text>) {
        self.pop_panel(unit, THEME.label(ink, text));
    }

    fn pop_panel(&mut self, unit: UnitId, panel: Panel) {
        let at = above(self.position(unit), HEAD + 3);
        self.console.overlay.pop(&mut self.console.ui, at, panel);
    }

    pub(super) fn effect(&mut self, animation: &str, at: WorldPos) -> Result {
        self.cast.effect(&mut self.console.stage, animation, at)
    }

    /// A ring of puffs, one in each frame.
    fn splash(&mut self, at: WorldPos) -> Result {
        for (x, y) in [(-6, 6), (6, -6), (5, 5)] {
            self.effect("puff", at + WorldVec::new(x, y, 4))?;
            self.rest(1)?;
        }
        Ok(())
    }
}
