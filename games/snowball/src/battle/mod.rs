//! A battle from its first frame to its last: ask for a command, apply it, show what happened.

mod animate;
mod backdrop;
mod cast;
pub mod hud;
mod lesson;
mod orders;
mod pointing;
mod screens;

use crate::setup::{Match, Players};
pub use backdrop::Backdrop;

use crate::assets::sfx;
use crate::console::{Console, Result};
use crate::saves::Saves;
use crate::telemetry::{self, Prompt};
use crate::ui::Slot;
use crate::{chapters, dialogue, menu};
use alloc::boxed::Box;
use alloc::vec;
use cast::Cast;
use dimetric::space::WorldPos;
use dimetric::tactics::Spot;
use dimetric::{Actor, Highlight};
use snowball_rules::{Battle, Command, Field, Opponent, Skill, UNITS, UnitId};

/// A bit for each [`Topic`].
const EVERY_TOPIC: u8 = 0b1_1111;

/// What the slowest command takes to apply: the longest move.
const APPLY_CYCLES: u32 = 200_000;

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
    opponent: Opponent,
    setup: Match,
    was_resumed: bool,
    /// A bit for each topic of the lesson that is still to come.
    untaught: u8,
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
    let mut battle = match saves.suspended().filter(|_| resume) {
        Some((_, battle)) if battle.fits(field) => battle.clone(),
        Some(_) => {
            dialogue::tell(
                console,
                "*The suspended battle is damaged:*\nit does not fit its map.",
            )?;
            return saves.finish(console, None, true).map(|()| Ending::Title);
        }
        None => Battle::new(field, setup.lineup(), seed),
    };
    telemetry::began(seed, &battle);
    if setup.players == Players::None {
        skip_opening(console, field, &mut battle, setup.skill)?;
    }
    console.enter(chapter.map)?;
    console.audio.play_music(chapter.music);
    console.audio.frame();
    let is_first = setup.players == Players::One && !resume && saves.progress().beaten[0].is_none();
    let mut fight = Fight::new(console, field, battle, setup)?;
    (fight.was_resumed, fight.untaught) = (resume, if is_first { EVERY_TOPIC } else { 0 });
    fight.run(saves)
}

/// Plays a demo's first turns unseen: nobody is in range yet.
#[inline(never)]
fn skip_opening(console: &mut Console, field: &Field, battle: &mut Battle, skill: Skill) -> Result {
    let mut opponent = Box::new(Opponent::new(skill));
    while usize::from(battle.turn()) <= UNITS {
        let command = think(console, &mut opponent, field, battle)?;
        console.when_free(APPLY_CYCLES, || battle.apply(field, command))??;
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
    loop {
        let mut command = None;
        console.frame_with(&mut |cycles| {
            // Its count of cycles is an estimate, so it is given half of them, and asked again.
            command = opponent.think(battle, field, cycles / 2);
            command.is_none()
        })?;
        if let Some(command) = command {
            return Ok(command);
        }
    }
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
        console.stage.follow(cast.unit(battle.active()));
        console.stage.snap_camera();
        Ok(Box::new(Self {
            console,
            field,
            battle,
            cast,
            opponent: Opponent::new(setup.skill),
            setup,
            was_resumed: false,
            untaught: 0,
        }))
    }

    fn run(&mut self, saves: &mut Saves) -> Result<Ending> {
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
            self.console.make_room(40_000)?;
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
        } else {
            menu::hints(
                self.console,
                if self.console.is_demo {
                    "*Demo*   Ⓢ Play"
                } else {
                    "*The Reds' turn*   Ⓢ Pause"
                },
            );
        }
        self.console.wait(10)
    }

    /// Lets the opponent think, then shows what it is about to do as a player would see it.
    fn ask_opponent(&mut self) -> Result<Command> {
        let command = telemetry::during(Prompt::Thinking, 0, || {
            think(self.console, &mut self.opponent, self.field, &self.battle)
        })?;
        match command {
            Command::Move(spot) => {
                self.console.ui.hide(&[Slot::Target]);
                self.look_at(self.position(self.battle.active()));
                self.show_movement(self.battle.active())?;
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
            menu::hints(self.console, "Ⓢ Pause");
        }
        let events = self
            .console
            .when_free(APPLY_CYCLES, || self.battle.apply(self.field, command))??;
        self.console
            .when_free(30_000, || telemetry::changed(&self.battle))?;
        self.animate(&events)
    }

    fn actor(&mut self, id: UnitId) -> Result<Actor<'_>> {
        Ok(self.console.stage.actor(self.cast.unit(id))?)
    }

    fn position(&self, id: UnitId) -> WorldPos {
        self.cast.position(&self.console.stage, id)
    }

    /// Holds a point in the middle of what the panels leave of the screen.
    fn look_at(&mut self, point: WorldPos) {
        self.console.stage.look_at(cast::above(point, -10));
    }

    fn look_between(&mut self, one: WorldPos, other: WorldPos) {
        self.look_at(WorldPos {
            x: one.x.mean(other.x),
            y: one.y.mean(other.y),
            z: one.z.mean(other.z),
        });
    }

    /// Highlights these spots and no others.
    fn highlight(&mut self, spots: &[Spot], colour: Highlight) -> Result {
        self.console.stage.clear_highlights();
        for some in spots.chunks(12) {
            self.console.make_room(25_000)?;
            for &spot in some {
                self.console.stage.highlight(spot, colour)?;
            }
        }
        Ok(())
    }
}
