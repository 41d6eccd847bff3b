//! Questions that are answered with the cursor: where to move, whom to hit, and looking round.

use super::lesson::Topic;
use super::{Fight, hud};
use crate::assets::sfx;
use crate::console::Result;
use crate::menu;
use crate::overlay::Pin;
use crate::telemetry::{self, Prompt};
use crate::ui::Slot;
use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use dimetric::Highlight;
use dimetric::tactics::{Cursor, Flight, Range, Spot};
use dimetric_kit::Buttons;
use snowball_rules::{Attack, Special, UnitId};

/// Dots along the longest arc.
const MOST_DOTS: u32 = 9;
/// In cells.
const LONGEST_MOVE: u32 = 5;
/// In pixels.
const STOREY: u32 = 42;

/// What the player did with the cursor.
enum Pointed {
    Moved,
    Chose,
    Back,
}

/// What an attack on a spot would come to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Illegal,
    Blocked,
    Wasted,
    Hits,
}

impl Fight<'_> {
    /// Waits for the player to do something. With a `list`, the D-pad steps through it.
    fn point(
        &mut self,
        prompt: Prompt,
        cursor: &mut Cursor,
        list: Option<&[Spot]>,
    ) -> Result<Pointed> {
        loop {
            telemetry::asking(self.console, prompt, telemetry::spot(cursor.spot()))?;
            if self.console.pad.pressed(Buttons::A) {
                return Ok(Pointed::Chose);
            } else if self.backed_out() {
                return Ok(Pointed::Back);
            }
            let (pad, board, before) =
                (self.console.pad.step(), self.console.stage.board(), *cursor);
            match list {
                None if self.console.pad.pressed(Buttons::SELECT) => {
                    _ = cursor.switch_level(&board)
                }
                _ if pad == (0, 0) => {}
                None => _ = cursor.step(&board, pad, self.console.stage.dock()),
                Some(list) => {
                    if let Some(index) = list.iter().position(|&spot| spot == cursor.spot()) {
                        let step = if pad.0 + pad.1 < 0 { list.len() - 1 } else { 1 };
                        *cursor = Cursor::new(list[(index + step) % list.len()]);
                    }
                }
            }
            if *cursor != before {
                self.console.audio.play(&sfx::TICK);
                return Ok(Pointed::Moved);
            }
        }
    }

    /// Ends a question: takes away its highlights, dots and notes.
    pub(super) fn tidy(&mut self) {
        self.clear_highlights();
        self.console.overlay.pins.clear();
        self.console.ui.hide(&[Slot::Note]);
    }

    /// Puts the cursor and the camera on a spot, and says what is there. While it is near,
    /// the active unit stays in view too.
    fn inspect(&mut self, spot: Spot) -> Result {
        self.console.overlay.dismiss_numbers();
        self.console.make_room()?;
        let (home, at) = (
            self.battle.unit(self.battle.active()).spot,
            self.field.position(spot),
        );
        let is_near = home.distance(spot) <= LONGEST_MOVE
            && self.field.height(home).abs_diff(self.field.height(spot)) <= STOREY;
        self.look_between(
            if is_near {
                self.field.position(home)
            } else {
                at
            },
            at,
        )?;
        self.reveal(None)?;
        self.console.make_room()?;
        let (stage, ui, battle) = (&mut self.console.stage, &mut self.console.ui, &self.battle);

        self.cast.show_cursor(stage, self.field, battle, spot)?;
        let other = battle.standing_on(spot).filter(|&id| id != battle.active());
        match other {
            Some(id) => hud::target(ui, battle, id, battle.unit(id).warmth, 0),
            None => ui.hide(&[Slot::Target]),
        }
        if let Some(id) = other {
            let unit = battle.unit(id);
            let stats = unit.kind.stats();
            hud::note(
                ui,
                format!(
                    "Move *{}*   Range *{}*\nPower *{}*   {}",
                    stats.steps,
                    unit.reach(),
                    unit.power(),
                    stats.special.name()
                ),
            );
        } else if let Some((_, item)) = battle.items().find(|(_, item)| item.spot == spot) {
            hud::note(ui, hud::about(item.kind));
        } else {
            let height = self.field.height(spot) / i32::from(stage.terrain().step_height());
            let ground = match (self.field.is_open(spot), self.field.has_snow(spot)) {
                (false, _) => "Blocked, height",
                (true, false) => "Bridge, height",
                (true, true) => "Height",
            };
            hud::tag(ui, format!("{ground} *{height}*"));
        }
        Ok(())
    }

    /// Finds where a unit could walk, and highlights it.
    pub(super) fn show_movement(&mut self, id: UnitId) -> Result<Box<Range>> {
        let (battle, field, mut range) = (&self.battle, self.field, Box::new(Range::new()));
        let unit = battle.unit(id);
        range.start(unit.spot, field.mobility(unit.kind));
        self.console.work(|| battle.widen(field, id, &mut range))?;
        self.console.make_room()?;
        let spots: Vec<_> = range.spots().collect();
        let is_active = id == self.battle.active();
        self.highlight(
            spots,
            if is_active {
                Highlight::Blue
            } else {
                Highlight::Yellow
            },
        )?;
        Ok(range)
    }

    pub(super) fn look_round(&mut self) -> Result {
        const HINTS: &str = "✚ Look  Ⓐ Show moves\nⒷ Back";
        menu::hints(self.console, HINTS);
        let mut cursor = Cursor::new(self.battle.unit(self.battle.active()).spot);
        loop {
            self.inspect(cursor.spot())?;
            self.restore_plates(HINTS)?;
            match self.point(Prompt::Look, &mut cursor, None)? {
                Pointed::Moved => {}
                Pointed::Chose => match self.battle.standing_on(cursor.spot()) {
                    Some(id) => {
                        self.console.audio.play(&sfx::CONFIRM);
                        self.show_movement(id)?;
                    }
                    None => self.clear_highlights(),
                },
                Pointed::Back => break,
            }
        }
        self.tidy();
        Ok(())
    }

    pub(super) fn ask_destination(&mut self) -> Result<Option<Spot>> {
        const HINTS: &str = "✚ Cursor  Ⓐ Move\nⒷ Back";
        let id = self.battle.active();
        let range = self.show_movement(id)?;
        menu::hints(self.console, HINTS);
        let mut cursor = Cursor::new(self.battle.unit(id).spot);
        let chosen = loop {
            self.inspect(cursor.spot())?;
            self.console.make_room()?;
            let way = range.way_to(cursor.spot()).unwrap_or_default();
            let is_reachable = way.len() > 0;
            self.console.overlay.pins.clear();
            self.console
                .overlay
                .pins
                .extend(way.map(|spot| (Pin::Dot, self.field.position(spot))));
            let is_item = is_reachable
                && self
                    .battle
                    .items()
                    .any(|(_, item)| item.spot == cursor.spot());
            self.teach(Topic::Move)?;
            if is_item {
                self.teach(Topic::Item)?;
            }
            self.restore_plates(HINTS)?;
            match self.point(Prompt::Move, &mut cursor, None)? {
                Pointed::Moved => {}
                Pointed::Chose if is_reachable => {
                    self.console.audio.play(&sfx::CONFIRM);
                    break Some(cursor.spot());
                }
                Pointed::Chose => self.console.audio.play(&sfx::REFUSE),
                Pointed::Back => break None,
            }
        };
        self.range = chosen.map(|_| range);
        self.tidy();
        Ok(chosen)
    }

    fn spots_in_range(&mut self, attack: Attack) -> Result<Vec<Spot>> {
        let (mut targets, mut spots) = (
            self.battle.targets(self.field, attack),
            Vec::with_capacity(96),
        );
        self.console
            .work(|| targets.next().map(|spot| spots.push(spot)).is_some())?;
        Ok(spots)
    }

    /// Where the rivals among `spots` stand, nearest first.
    fn rivals_among(&self, spots: &[Spot]) -> Vec<Spot> {
        let (battle, id) = (&self.battle, self.battle.active());
        let rivals = id.team().other().members().map(|rival| battle.unit(rival));
        let mut found: Vec<_> = rivals
            .iter()
            .filter(|rival| rival.is_standing() && spots.contains(&rival.spot))
            .map(|rival| rival.spot)
            .collect();
        // Those on other storeys come last.
        let own = battle.unit(id).spot;
        found.sort_unstable_by_key(|&spot| {
            spot.distance(own) + self.field.height(spot).abs_diff(self.field.height(own)) / 6
        });
        found
    }

    pub(super) fn rivals_in_range(&mut self, attack: Attack) -> Result<Vec<Spot>> {
        let spots = self.spots_in_range(attack)?;
        self.console.make_room()?;
        Ok(self.rivals_among(&spots))
    }

    pub(super) fn ask_target(&mut self, attack: Attack) -> Result<Option<Spot>> {
        let (id, spots) = (self.battle.active(), self.spots_in_range(attack)?);
        self.console.make_room()?;
        let (unit, rivals) = (*self.battle.unit(id), self.rivals_among(&spots));
        self.highlight(spots, Highlight::Red)?;
        // A lob may be aimed at bare ground.
        let list = (attack.special(unit.kind) != Some(Special::Lob)).then_some(&rivals[..]);
        let hints = match list {
            None => "✚ Aim  Ⓐ Throw\nⒷ Back",
            Some([]) => "Ⓑ Back",
            Some([_]) => "Ⓐ Throw\nⒷ Back",
            Some(_) => "✚ Rival  Ⓐ Throw\nⒷ Back",
        };
        menu::hints(self.console, hints);
        let mut cursor = Cursor::new(rivals.first().copied().unwrap_or(unit.spot));
        let chosen = loop {
            let aim = self.show_aim(attack, cursor.spot())?;
            let topic = match aim {
                Aim::Hits => Some(Topic::Aim),
                Aim::Blocked => Some(Topic::Blocked),
                Aim::Wasted | Aim::Illegal => None,
            };
            if let Some(topic) = topic {
                self.teach(topic)?;
            }
            self.restore_plates(hints)?;
            if matches!(list, Some([])) {
                hud::note(&mut self.console.ui, "No rival is on a\nred cell.");
            }
            match self.point(Prompt::Aim, &mut cursor, list)? {
                Pointed::Moved => {}
                Pointed::Chose if aim != Aim::Illegal => {
                    self.console.audio.play(&sfx::CONFIRM);
                    break Some(cursor.spot());
                }
                Pointed::Chose => self.console.audio.play(&sfx::REFUSE),
                Pointed::Back => break None,
            }
        };
        self.tidy();
        Ok(chosen)
    }

    /// Shows the arc and the chance of an attack on a spot.
    pub(super) fn show_aim(&mut self, attack: Attack, spot: Spot) -> Result<Aim> {
        self.console.overlay.dismiss_numbers();
        let forecast = self
            .console
            .step(|| self.battle.forecast(self.field, attack, spot))?;
        self.console.make_room()?;
        let id = self.battle.active();
        let is_lob = attack.special(self.battle.unit(id).kind) == Some(Special::Lob);
        self.look_at_throw(self.position(id), self.field.position(spot), is_lob)?;
        self.cast
            .show_cursor(&mut self.console.stage, self.field, &self.battle, spot)?;
        self.reveal(self.battle.standing_on(spot))?;
        self.console.make_room()?;
        let (pins, ui) = (&mut self.console.overlay.pins, &mut self.console.ui);
        pins.clear();
        let forecast = match forecast {
            Ok(forecast) => forecast,
            Err(illegal) => {
                ui.hide(&[Slot::Target]);
                hud::note(ui, illegal.message());
                return Ok(Aim::Illegal);
            }
        };
        let blocked = forecast.obstruction.is_some();
        if blocked {
            pins.push((Pin::Cross, forecast.flight.at(forecast.until)));
        }
        let dots = (2 * self.battle.unit(id).spot.distance(spot)).min(MOST_DOTS) as u16;
        let gap = Flight::END / (dots + 1);
        let times = (1..=dots)
            .map(|dot| dot * gap)
            .filter(|&time| time < forecast.until);
        pins.extend(times.map(|time| {
            (
                if blocked { Pin::BlockedDot } else { Pin::Dot },
                forecast.flight.at(time),
            )
        }));
        hud::forecast(ui, &self.battle, &forecast);
        Ok(match forecast.blows.is_empty() {
            _ if blocked => Aim::Blocked,
            true => Aim::Wasted,
            false => Aim::Hits,
        })
    }
}
