//! One visit to a map: setting it up from its markers, and a tick of everything on it.

use crate::boss::Mother;
use crate::foes::Foe;
use crate::machines::Machines;
use crate::people::Wanderer;
use crate::sheets::{SHADOW, THINGS, things::animations};
use crate::tilly::Tilly;
use crate::{EMBERS, HURT, KEYS, SPARKS, effects, most_hearts, music, scenes, tag};
use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use dimetric::map::Marker;
use dimetric::space::WorldPos;
use dimetric::{ActorId, Colour, Event, Sheet};
use dimetric_kit::ui::{Ink, Place, slot};
use dimetric_kit::{Buttons, Console, Door, Result};
use fastrand::Rng;

const HEARTS: usize = slot::FREE;
const POCKET: usize = slot::FREE + 1;
const BANNER: usize = slot::FREE + 2;
pub const BOSS_BAR: usize = slot::FREE + 3;
/// The evening draws on with each ember.
pub const SKIES: [Colour; 4] = [
    Colour::WHITE,
    Colour::rgb(255, 240, 216),
    Colour::rgb(255, 208, 184),
    Colour::rgb(168, 176, 248),
];
const UNDERGROUND: Colour = Colour::rgb(184, 176, 224);

pub enum Exit {
    Through(Door<'static>),
    BackToTheDoor,
    /// She has rested at a lamp, and is still here.
    Rested(WorldPos),
    Title,
}

pub struct Visit<'a> {
    pub console: &'a mut Console,
    pub tilly: Tilly,
    pub foes: Vec<Foe>,
    pub mother: Option<Mother>,
    pub wanderers: Vec<Wanderer>,
    pub machines: Machines,
    pub random: Rng,
    pub ticks: u32,
    pub exit: Option<Exit>,
    /// The speech bubble over whatever A would use.
    pub bubble: ActorId,
}

impl<'a> Visit<'a> {
    #[inline(never)]
    pub fn begin(
        console: &'a mut Console,
        arrival: Marker<'static>,
        spot: Option<WorldPos>,
    ) -> Result<Box<Self>> {
        let tilly = Tilly::spawn(console, arrival, spot)?;
        let bubble = console.stage.spawn(&THINGS, arrival)?;
        console
            .stage
            .actor(bubble)?
            .set_visible(false)
            .play(animations::TALK)?;
        let (machines, random) = (
            Machines::default(),
            Rng::with_seed(console.progress.count(SPARKS) as u64),
        );
        let mut visit = Box::new(Self {
            console,
            tilly,
            foes: Vec::new(),
            mother: None,
            wanderers: Vec::new(),
            machines,
            random,
            ticks: 0,
            exit: None,
            bubble,
        });
        visit.set_the_mood()?;
        // The enemies that a seal waited for stay away.
        let map = visit.console.stage.map();
        let is_cleared = map
            .marker("seal")
            .is_ok_and(|seal| visit.is_open(seal.properties));
        let Self {
            console,
            foes,
            mother,
            wanderers,
            machines,
            ..
        } = &mut *visit;
        console.spawn_markers(|console, marker| match marker.name {
            "soot" | "moth" | "beetle" if !is_cleared => Foe::spawn(console, marker, foes),
            "boss" => Ok(Some(mother.insert(Mother::spawn(console, marker)?).id)),
            "person" => crate::people::spawn(console, marker, wanderers),
            "crate" | "ferry" | "seal" => machines.spawn(console, marker),
            _ => crate::things::spawn(console, marker),
        })?;
        visit.find_plates()?;
        Ok(visit)
    }

    pub fn set_the_mood(&mut self) -> Result {
        let place = self.console.stage.map().marker("start")?.properties;
        let (embers, is_dark) = (
            self.console.progress.count(EMBERS).clamp(0, 3) as usize,
            place.boolean("dark").unwrap_or(false),
        );
        self.console
            .stage
            .set_tint(if is_dark { UNDERGROUND } else { SKIES[embers] }, 0);
        self.console.play_music(match place.text("music")? {
            "cave" => &music::CAVE,
            _ if embers == 3 => &music::NIGHT,
            "village" => &music::VILLAGE,
            _ => &music::COUNTRY,
        });
        Ok(())
    }

    pub fn run(&mut self) -> Result<Exit> {
        scenes::on_arrival(self)?;
        let title = self
            .console
            .stage
            .map()
            .marker("start")?
            .properties
            .text("title")?;
        self.console
            .ui
            .centre(BANNER, 142, self.console.ui.theme().label(Ink::TEXT, title));
        loop {
            self.show_what_she_has();
            self.console.frame()?;
            self.ticks += 1;
            if self.ticks == 120 {
                self.console.ui.hide(&[BANNER]);
            }
            while let Some(event) = self.console.next_event() {
                self.react(event)?;
            }
            for step in [
                Self::move_foes,
                Self::move_mother,
                Self::move_wanderers,
                Self::work_machines,
                Self::move_tilly,
                Self::pause,
            ] {
                if let Some(exit) = self.exit.take() {
                    return Ok(exit);
                }
                step(self)?;
            }
            if let Some(exit) = self.exit.take() {
                return Ok(exit);
            }
        }
    }

    #[inline(never)]
    fn react(&mut self, event: Event) -> Result {
        let tilly = self.tilly.id;
        match event {
            Event::Entered(..) => {
                self.exit = self
                    .console
                    .door_at(tilly)
                    .map(Exit::Through)
                    .or(self.exit.take())
            }
            Event::Touched(one, other) if one == tilly => self.pick_up(other),
            Event::Touched(other, one) if one == tilly => self.pick_up(other),
            Event::Fell(id, fall) if id == tilly => self.climb_out(fall)?,
            Event::Animation(id, "step") if id == tilly => self.console.play(&effects::STEP),
            Event::Finished(id) if self.tag_of(id) == tag::EFFECT => self.console.stage.despawn(id),
            _ => {}
        }
        Ok(())
    }

    fn pause(&mut self) -> Result {
        if self.console.pad.pressed(Buttons::START)
            && !self.console.stage.actor(self.tilly.id)?.is_airborne()
        {
            self.exit = match self.console.choose(
                Place::Centre { top: 54 },
                &["Go on", "Back to the way in", "Leave the game"],
            )? {
                Some(1) => Some(Exit::BackToTheDoor),
                Some(2) => Some(Exit::Title),
                _ => None,
            };
        }
        Ok(())
    }

    #[inline(never)]
    pub fn show_what_she_has(&mut self) {
        let Console { ui, progress, .. } = &mut *self.console;
        let most = most_hearts(progress) as usize;
        let [hurt, keys, sparks, embers] =
            [HURT, KEYS, SPARKS, EMBERS].map(|key| progress.count(key).max(0) as usize);
        let row = |full: &str, empty: &str, count: usize, of: usize| {
            full.repeat(count.min(of)) + &empty.repeat(of.saturating_sub(count))
        };
        ui.keep(HEARTS, 2, 2, (most << 8 | hurt) as u32, |theme| {
            theme.label(Ink::TEXT, row("♥", "♡", most.saturating_sub(hurt), most))
        });
        ui.keep(
            POCKET,
            -2,
            2,
            (sparks << 16 | keys << 8 | embers) as u32,
            |theme| {
                theme.label(
                    Ink::TEXT,
                    format!(
                        "{}✦{sparks} {}",
                        "⚷ ".repeat(keys),
                        row("◆", "◇", embers, 3)
                    ),
                )
            },
        );
    }

    /// Clears the screen for a conversation.
    pub fn hush(&mut self) -> Result {
        self.console.ui.hide(&[BANNER]);
        self.console.stage.actor(self.bubble)?.set_visible(false);
        self.console
            .stage
            .actor(self.tilly.id)?
            .set_visible(true)
            .play_automatically();
        self.tilly.busy = 0;
        Ok(())
    }

    pub fn tag_of(&self, id: ActorId) -> u16 {
        self.console.stage.get(id).map_or(0, |actor| actor.tag())
    }

    /// Shows one of the things' animations. With the stage full it does without.
    pub fn show(&mut self, animation: &str, at: WorldPos, tag: u16) -> Result<Option<ActorId>> {
        let Ok(id) = self.console.stage.spawn(&THINGS, at) else {
            return Ok(None);
        };
        self.console.stage.actor(id)?.set_tag(tag).play(animation)?;
        Ok(Some(id))
    }
}

/// Spawns someone who casts a shadow.
pub fn spawn_figure(
    console: &mut Console,
    sheet: &Sheet<'static>,
    at: Marker<'_>,
    tag: u16,
) -> Result<ActorId> {
    let id = console.stage.spawn(sheet, at)?;
    console
        .stage
        .actor(id)?
        .set_tag(tag)
        .set_shadow(Some(&SHADOW))?;
    Ok(id)
}
