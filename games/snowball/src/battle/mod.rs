//! A battle from its first frame to its last: ask for a command, apply it, show what happened.

mod animate;
mod backdrop;
mod cast;
pub mod hud;
mod lesson;
mod orders;
mod pointing;
mod result;
mod screens;
mod view;

use crate::setup::{Match, Players};
pub use backdrop::Backdrop;

use crate::assets::sfx;
use crate::chapters::Chapter;
use crate::console::{Console, Result};
use crate::saves::Saves;
use crate::telemetry::{self, Prompt};
use crate::ui::Slot;
use crate::{chapters, dialogue, menu};
use alloc::boxed::Box;
use alloc::vec;
use cast::Cast;
use dimetric::Actor;
use dimetric::space::{Dock, Turn, WorldPos};
use dimetric::tactics::Range;
use snowball_rules::{Battle, Command, Field, Opponent, Skill, Team, UNITS, UnitId};
use view::View;

/// Where the game goes after a battle.
#[derive(Clone, Copy)]
pub enum Ending {
    Play(Match),
    Title,
}

struct Fight<'a> {
    console: &'a mut Console,
    field: &'a Field<'a>,
    battle: Battle,
    cast: Cast,
    view: View,
    opponent: Opponent,
    /// Where the active unit may go, while a move is being chosen.
    range: Option<Box<Range>>,
    setup: Match,
    was_resumed: bool,
    /// A bit for each topic of the lesson that is still to come.
    untaught: u16,
    /// Of two players, the one who has the console.
    holder: Option<Team>,
}

/// Plays a new battle, or the suspended one.
#[inline(never)]
pub fn play(
    console: &mut Console,
    saves: &mut Saves,
    setup: Match,
    resume: bool,
) -> Result<Ending> {
    let chapter = &chapters::ALL[setup.chapter];
    console.ui.hide_all();
    let mut buffer = vec![0; Field::WORDS];
    let field = &Field::new(chapter.map, &mut buffer)?;
    let seed = console.clock;
    let (mut battle, dock) = match saves.suspended().filter(|_| resume) {
        Some((_, saved)) if saved.battle.fits(field) => (saved.battle.clone(), saved.dock),
        Some(_) => {
            dialogue::tell(
                console,
                "*The suspended battle is damaged:*\nit does not fit its map.",
            )?;
            return saves.finish(console, None, true).map(|()| Ending::Title);
        }
        None => (Battle::new(field, setup.lineup(), seed), Dock::default()),
    };
    telemetry::began(seed, &battle);
    if setup.players == Players::None {
        skip_opening(console, field, &mut battle, setup.skill)?;
    }
    console.enter(chapter.map)?;
    console.stage.set_dock(dock);
    console.audio.play_music(chapter.music);
    console.audio.frame();
    let is_first = setup.players == Players::One && !resume && saves.progress().beaten[0].is_none();
    let mut fight = Fight::new(console, field, battle, setup)?;
    (fight.was_resumed, fight.untaught) = (resume, if is_first { u16::MAX } else { 0 });
    fight.run(saves)
}

/// Plays a demo's first round unseen, so that it opens in the thick of the fight.
#[inline(never)]
fn skip_opening(console: &mut Console, field: &Field, battle: &mut Battle, skill: Skill) -> Result {
    let mut opponent = Box::new(Opponent::new(skill));
    while usize::from(battle.turn()) <= UNITS {
        let command = think(console, &mut opponent, field, battle)?;
        console.when_free(|| battle.apply(field, command).map(drop))??;
        telemetry::changed(battle);
    }
    Ok(())
}

fn think(
    console: &mut Console,
    opponent: &mut Opponent,
    field: &Field,
    battle: &Battle,
) -> Result<Command> {
    let (mut has_begun, mut command) = (false, None);
    console.work(|| {
        if core::mem::replace(&mut has_begun, true) {
            command = opponent.step(field);
        } else {
            opponent.begin(battle, field);
        }
        command.is_none()
    })?;
    Ok(command.ok_or(dimetric::Error::Invalid("the opponent has no command"))?)
}

impl<'a> Fight<'a> {
    /// Apart from its caller, so that the copies of a large value do not stay on the stack.
    #[inline(never)]
    fn new(
        console: &'a mut Console,
        field: &'a Field<'a>,
        battle: Battle,
        setup: Match,
    ) -> Result<Box<Self>> {
        let cast = Cast::new(&mut console.stage, field, &battle)?;
        console
            .stage
            .look_at(field.position(battle.unit(battle.active()).spot));
        console.stage.snap_camera();
        Ok(Box::new(Self {
            console,
            field,
            battle,
            cast,
            view: View::new(),
            opponent: Opponent::new(setup.skill),
            range: None,
            setup,
            was_resumed: false,
            untaught: 0,
            holder: None,
        }))
    }

    fn run(&mut self, saves: &mut Saves) -> Result<Ending> {
        self.look_at(self.position(self.battle.active()))?;
        self.reveal(None)?;
        while self.console.stage.is_fading() {
            self.console.frame()?;
        }
        if !self.was_resumed {
            self.open()?;
        }
        self.console.wants_pause = false;
        let mut announced = None;
        loop {
            if let Some(winner) = self.battle.winner() {
                return self.celebrate(saves, winner);
            }
            if self.console.wants_pause {
                if let Some(ending) = self.pause(saves)? {
                    return Ok(ending);
                }
                announced = None;
            }
            self.console.make_room()?;
            hud::order(&mut self.console.ui, &self.battle);
            let is_human = self.setup.is_human(self.battle.active().team());
            if announced.replace(self.battle.turn()) != Some(self.battle.turn()) {
                self.announce(is_human)?;
            }
            let command = if is_human {
                self.ask_player()?
            } else {
                Some(self.ask_opponent()?)
            };
            if let Some(command) = command {
                self.carry_out(command)?;
            }
        }
    }

    fn announce(&mut self, is_human: bool) -> Result {
        self.console.ui.hide(&[Slot::Target, Slot::Note]);
        self.attend_to(self.battle.active())?;
        if is_human {
            self.console.audio.play(&sfx::READY);
            self.ask_for_holder()?;
        } else {
            menu::hints(
                self.console,
                if self.console.is_demo {
                    "*Demo*\nⓈ Play"
                } else {
                    "*The Reds' turn*\nⓈ Pause"
                },
            );
        }
        self.console.wait(10)?;
        if self.console.is_demo && self.battle.turn() % 2 == 1 {
            self.console.turn_by_itself(Turn::Right);
            self.console.wait(30)?;
        }
        Ok(())
    }

    /// When the other of two players is next, waits until they have the console.
    fn ask_for_holder(&mut self) -> Result {
        let (id, team) = (self.battle.active(), self.battle.active().team());
        if self.setup.players != Players::Two || self.holder == Some(team) {
            return Ok(());
        }
        let words = match (self.holder.replace(team), team) {
            (None, Team::Blue) => "*Blue* goes first.\nBlue, press Ⓐ when you are ready.",
            (None, Team::Red) => "*Red* goes first.\nRed, press Ⓐ when you are ready.",
            (_, Team::Blue) => "*Pass the console to Blue.*\nBlue, press Ⓐ when you are ready.",
            (_, Team::Red) => "*Pass the console to Red.*\nRed, press Ⓐ when you are ready.",
        };
        let line = dialogue::Line {
            speaker: id.index(),
            words,
        };
        dialogue::speak(self.console, &self.battle, &line)?;
        self.console.ui.hide(&[Slot::Dialogue]);
        Ok(())
    }

    /// Lets the opponent think, then shows what it is about to do as a player would see it.
    fn ask_opponent(&mut self) -> Result<Command> {
        let command = telemetry::during(Prompt::Thinking, 0, || {
            think(self.console, &mut self.opponent, self.field, &self.battle)
        })?;
        match command {
            Command::Move(spot) => {
                self.console.ui.hide(&[Slot::Target]);
                let from = self.position(self.battle.active());
                self.look_between(self.field.position(spot), from)?;
                self.range = Some(self.show_movement(self.battle.active())?);
                self.console.wait(16)?;
                self.cast
                    .show_cursor(&mut self.console.stage, self.field, &self.battle, spot)?;
                self.console.wait(16)?;
            }
            Command::Attack(attack, spot) => {
                self.show_aim(attack, spot)?;
                self.console.wait(40)?;
            }
            Command::End(_) => self.console.wait(8)?,
            Command::Scoop | Command::Undo => {}
        }
        self.tidy();
        Ok(command)
    }

    #[inline(never)]
    fn carry_out(&mut self, command: Command) -> Result {
        self.cast.hide_cursor(&mut self.console.stage)?;
        if self.setup.is_human(self.battle.active().team()) {
            self.console.ui.hide(&[Slot::Hints]);
        }
        let range = self.range.take();
        // On the heap, because the events are large, and the stack is deepest while they are shown.
        let events = self.console.step(|| {
            match (command, &range) {
                (Command::Move(spot), Some(range)) => self.battle.move_within(range, spot),
                _ => self.battle.apply(self.field, command),
            }
            .map(|events| events.to_vec())
        })??;
        self.console.make_room()?;
        telemetry::changed(&self.battle);
        self.animate(&events)
    }

    fn actor(&mut self, id: UnitId) -> Result<Actor<'_>> {
        Ok(self.console.stage.actor(self.cast.unit(id))?)
    }

    fn position(&self, id: UnitId) -> WorldPos {
        self.cast.position(&self.console.stage, id)
    }

    fn chapter(&self) -> &'static Chapter {
        &chapters::ALL[self.setup.chapter]
    }
}
