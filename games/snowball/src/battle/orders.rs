//! A player's turn: the menu of orders, and the choice of a facing.

use super::cast::above;
use super::lesson::Topic;
use super::{Fight, hud};
use crate::assets::sfx;
use crate::console::Result;
use crate::menu::{self, Answer, Entry, Menu, Place};
use crate::overlay::Pin;
use crate::telemetry::{self, Prompt};
use crate::ui::{PLATE_HEIGHT, Slot};
use dimetric::space::{Facing, Fx};
use dimetric::tactics::Cursor;
use dimetric_kit::Buttons;
use snowball_rules::{Attack, Command, Illegal, Special, UnitId};

/// The menu's rows.
const MOVE: usize = 0;
const THROW: usize = 1;
const SPECIAL: usize = 2;
const SCOOP: usize = 3;
const END: usize = 4;

/// At the right, where the camera's margin keeps the active unit from being.
const UNDER_THE_NOTE: Place = Place::Corner {
    right: 240,
    bottom: PLATE_HEIGHT + 67,
};

impl Fight<'_> {
    /// Asks the player for the next command. `None` means that START has been pressed.
    pub(super) fn ask_player(&mut self) -> Result<Option<Command>> {
        self.teach_the_goal()?;
        if self.battle.has_moved()
            && self.battle.has_acted()
            && let Some(facing) = self.ask_facing()?
        {
            return Ok(Some(Command::End(facing)));
        }
        let mut row = self.likeliest_row()?;
        while !self.console.wants_pause {
            let command = match self.ask_row(&mut row)? {
                None => None,
                Some(Answer::Back) => self.look_round().map(|()| None)?,
                Some(_) => match row {
                    MOVE if self.battle.can_undo() => Some(Command::Undo),
                    MOVE => self.ask_destination()?.map(Command::Move),
                    THROW | SPECIAL => {
                        let attack = if row == THROW {
                            Attack::Throw
                        } else {
                            Attack::Special
                        };
                        self.ask_target(attack)?
                            .map(|spot| Command::Attack(attack, spot))
                    }
                    SCOOP => Some(Command::Scoop),
                    _ => self.ask_facing()?.map(Command::End),
                },
            };
            if command.is_some() {
                return Ok(command);
            }
        }
        Ok(None)
    }

    /// The row that the pointer starts on.
    fn likeliest_row(&mut self) -> Result<usize> {
        Ok(if !self.battle.has_moved() {
            MOVE
        } else if self.battle.can_attack(Attack::Throw).is_ok()
            && !self.rivals_in_range(Attack::Throw)?.is_empty()
        {
            THROW
        } else if self.battle.can_scoop(self.field).is_ok() {
            SCOOP
        } else {
            END
        })
    }

    /// Shows the menu until A or B is pressed, or START; or for a lesson about it.
    fn ask_row(&mut self, row: &mut usize) -> Result<Option<Answer>> {
        self.console.make_room()?;
        let (battle, id) = (&self.battle, self.battle.active());
        let (unit, undo) = (battle.unit(id), battle.can_undo());
        let must_scoop = unit.snowballs == 0 && !battle.has_acted();
        let special = unit.kind.stats().special;
        let special_help = match special {
            Special::Lob => "Over cover, bursting\non five cells.",
            Special::Sneak => "Delays a neighbour.\nBest from behind.",
            Special::Boulder => "Knocks a near rival\nback a cell.",
        };
        let can_move = if battle.has_moved() && !undo {
            Err(Illegal::AlreadyMoved)
        } else {
            Ok(())
        };
        let rows = [
            match undo {
                true => ("Undo move", "", can_move, "Go back to where\nyou stood."),
                false => ("Move", "", can_move, "Walk, climb and\npick things up."),
            },
            (
                "Throw",
                "●",
                battle.can_attack(Attack::Throw),
                "One snowball at\none rival.",
            ),
            (
                special.name(),
                if special.cost() == 1 { "●" } else { "●●" },
                battle.can_attack(Attack::Special),
                special_help,
            ),
            (
                "Scoop",
                "",
                battle.can_scoop(self.field),
                "Fill your pockets\nwith snowballs.",
            ),
            (
                "End turn",
                "",
                Ok(()),
                "Do less, and your next\nturn comes sooner.",
            ),
        ];
        let entries = rows.map(|(label, detail, allowed, _)| Entry {
            label: label.into(),
            detail,
            enabled: allowed.is_ok(),
        });
        self.console.ui.hide(&[Slot::Target]);
        let mut menu = Menu::open(self.console, Prompt::Orders, UNDER_THE_NOTE, &entries, *row);
        self.attend_to(id)?;
        if self.teach(Topic::Orders)?
            || (undo && self.teach(Topic::Undo)?)
            || (must_scoop && self.teach(Topic::Scoop)?)
        {
            return Ok(None);
        }
        menu::hints(self.console, "Ⓐ Choose  Ⓑ Look\nⓈ Pause");

        let mut answer = Some(Answer::Moved);
        while matches!(answer, None | Some(Answer::Moved)) && !self.console.wants_pause {
            if answer.is_some() {
                let (_, _, allowed, help) = rows[menu.selected()];
                hud::note(
                    &mut self.console.ui,
                    allowed.map_or_else(Illegal::message, |()| help),
                );
            }
            answer = menu.poll(self.console)?;
        }
        *row = menu.selected();
        menu.close(self.console);
        self.console.ui.hide(&[Slot::Note]);
        Ok(answer.filter(|_| !self.console.wants_pause))
    }

    /// Puts the camera and the cursor on the active unit, and shows its panel.
    pub(super) fn attend_to(&mut self, id: UnitId) -> Result {
        self.console.overlay.dismiss_numbers();
        self.console.make_room()?;
        self.look_at(self.position(id))?;
        self.cast.show_cursor(
            &mut self.console.stage,
            self.field,
            &self.battle,
            self.battle.unit(id).spot,
        )?;
        self.reveal(None)?;
        self.show_own_plate();
        self.view.lacks_plates = false;
        Ok(())
    }

    fn ask_facing(&mut self) -> Result<Option<Facing>> {
        const HINTS: &str = "✚ Face  Ⓐ End turn\nⒷ Back";
        let id = self.battle.active();
        self.console.ui.hide(&[Slot::Target]);
        self.attend_to(id)?;
        self.cast.hide_cursor(&mut self.console.stage)?;
        hud::tag(&mut self.console.ui, "Face which way?");
        menu::hints(self.console, HINTS);
        let before = self.battle.unit(id).facing;
        let mut facing = before;
        let chosen = loop {
            let centre = above(self.position(id), 2);
            self.console.overlay.pins.clear();
            for way in [Facing::North, Facing::East, Facing::South, Facing::West] {
                let pin = Pin::Arrow(way, way == facing);
                self.console
                    .overlay
                    .pins
                    .push((pin, centre + way.vector(Fx::from_num(19))));
            }
            self.teach(Topic::Facing)?;
            self.restore_plates(HINTS)?;
            telemetry::asking(self.console, Prompt::Facing, facing as u32)?;
            if self.console.pad.pressed(Buttons::A) {
                self.console.audio.play(&sfx::CONFIRM);
                break Some(facing);
            } else if self.backed_out() {
                self.actor(id)?.set_facing(before);
                break None;
            }
            let wanted = Cursor::direction(self.console.pad.step(), self.console.stage.dock());
            if let Some(way) = wanted.filter(|&way| way != facing && (way as u8).is_multiple_of(2))
            {
                facing = way;
                self.actor(id)?.set_facing(facing);
                self.console.audio.play(&sfx::TICK);
            }
        };
        self.console.overlay.pins.clear();
        Ok(chosen)
    }

    /// Whether B or START has ended the present question.
    pub(super) fn backed_out(&mut self) -> bool {
        if self.console.pad.pressed(Buttons::B) {
            self.console.audio.play(&sfx::CANCEL);
        }
        self.console.pad.pressed(Buttons::B) || self.console.wants_pause
    }
}
