//! What she picks up, opens, reads and pulls.

use crate::sheets::things::animations;
use crate::sheets::{THINGS, tilly};
use crate::visit::{Exit, Visit};
use crate::{EMBERS, FOUND, HURT, KEYS, SPARKS, VESSELS, effects, music, people, scenes, tag};
use dimetric::map::{Marker, Properties};
use dimetric::space::{WorldPos, WorldVec};
use dimetric::{ActorId, Error};
use dimetric_kit::{Console, Ease, Result, Tween};

/// What a chest of sparks holds.
pub const HANDFUL: i32 = 5;

pub fn is_open(console: &Console, properties: Properties<'_>) -> bool {
    properties
        .text("switch")
        .and_then(|switch| console.stage.switch(switch))
        == Ok("open")
}

pub fn spawn(console: &mut Console, marker: Marker<'_>) -> Result<Option<ActorId>> {
    let is_taken = || console.progress.has(console.key_of(&marker));
    let (animation, tag, is_solid) = match marker.name {
        "spark" if !is_taken() => (animations::SPARK, tag::SPARK, false),
        "lock" if !is_open(console, marker.properties) => (animations::LOCK, tag::USABLE, false),
        "chest" if is_taken() => (animations::CHEST_OPEN, 0, true),
        "chest" => (animations::CHEST, tag::USABLE, true),
        "lever" if is_open(console, marker.properties) => (animations::LEVER_PULLED, 0, true),
        "lever" => (animations::LEVER, tag::USABLE, true),
        "sign" => (animations::SIGN, tag::USABLE, true),
        "lamp" => (animations::LAMP, tag::USABLE, true),
        _ => return Ok(None),
    };
    let id = console.stage.spawn(&THINGS, marker)?;
    console
        .stage
        .actor(id)?
        .set_tag(tag)
        .set_solid(is_solid)?
        .set_touchable(tag == tag::SPARK)?
        .play(animation)?;
    Ok(Some(id))
}

impl Visit<'_> {
    pub fn drop_a_heart(&mut self, at: WorldPos) -> Result {
        if let Some(heart) = self.show(animations::HEART, at, tag::HEART)?
            && self
                .console
                .stage
                .actor(heart)?
                .set_touchable(true)
                .is_err()
        {
            self.console.stage.despawn(heart);
        }
        Ok(())
    }

    pub fn pick_up(&mut self, id: ActorId) {
        match (self.tag_of(id), self.console.marker_of(id)) {
            (tag::SPARK, Some(marker)) => {
                self.console.progress.mark(self.console.key_of(&marker));
                self.find_sparks(1);
            }
            (tag::HEART, _) => {
                let hurt = self.console.progress.count(HURT);
                self.console.progress.set_count(HURT, (hurt - 1).max(0));
                self.console.play(&effects::HEART);
            }
            _ => return,
        }
        self.console.stage.despawn(id);
    }

    fn find_sparks(&mut self, count: i32) {
        self.console.progress.add(SPARKS, count);
        self.console.progress.add(FOUND, count);
        self.console.play(&effects::SPARK);
    }

    pub fn use_it(&mut self, id: ActorId) -> Result {
        let marker = self.console.marker_of(id).ok_or(Error::NoSuchActor)?;
        self.console.face(self.tilly.id, id)?;
        match marker.name {
            "person" => people::talk(self, id, marker.properties.text("who")?),
            "sign" => self.console.tell(marker.properties.text("text")?),
            "chest" => {
                self.console.progress.mark(self.console.key_of(&marker));
                self.console
                    .stage
                    .actor(id)?
                    .set_tag(0)
                    .play(animations::CHEST_OPEN)?;
                self.console.play(&effects::CHEST);
                self.console.wait(20)?;
                self.receive(marker.properties.text("holds")?)
            }
            "lever" => {
                self.console
                    .stage
                    .actor(id)?
                    .set_tag(0)
                    .play(animations::LEVER_PULLED)?;
                self.console.play(&effects::LEVER);
                self.console.wait(20)?;
                self.open(marker.properties.text("switch")?)
            }
            "lock" if !self.console.progress.has(KEYS) => {
                self.console.play(&effects::REFUSE);
                self.console.tell("It is locked. The *key* ⚷ cannot be far: turn with Ⓛ and Ⓡ, and look behind things.")
            }
            "lock" => {
                self.console.progress.add(KEYS, -1);
                self.console.stage.despawn(id);
                self.show(animations::POOF, marker.position, tag::EFFECT)?;
                self.open(marker.properties.text("switch")?)
            }
            _ => {
                self.console.progress.set_count(HURT, 0);
                self.console.play(&effects::SAVE);
                self.console.tell("Tilly trims her wick and rests by the lamp. The game is saved here, and on every path between places.")?;
                self.exit = Some(Exit::Rested(self.where_she_is()));
                Ok(())
            }
        }
    }

    /// She holds up what she has found.
    pub fn receive(&mut self, what: &str) -> Result {
        let (picture, key, words) = match what {
            "key" => (
                animations::KEY,
                KEYS,
                "An iron *key* ⚷! It will open one lock.",
            ),
            "ember" => (
                animations::EMBER,
                EMBERS,
                "An *ember* ◆ of the Old Light! It is still warm.",
            ),
            "vessel" => (
                animations::VESSEL,
                VESSELS,
                "A flask of good oil! Her flame has *one heart more* ♥.",
            ),
            _ => (
                animations::SPARK,
                SPARKS,
                "A jar with *five sparks* ✦ in it!",
            ),
        };
        match key {
            SPARKS => self.find_sparks(HANDFUL),
            _ => _ = self.console.progress.add(key, 1),
        }
        if key == VESSELS || key == EMBERS {
            self.console.progress.set_count(HURT, 0);
        }
        self.console.play_music(&music::FOUND);
        self.console
            .stage
            .actor(self.tilly.id)?
            .play(tilly::animations::CHEER)?;
        let hands = self.where_she_is() + WorldVec::new(0, 0, 24);
        let shown = self.console.stage.spawn(&THINGS, hands)?;
        self.console.stage.actor(shown)?.play(picture)?;
        for at in Tween::new(hands, hands + WorldVec::new(0, 0, 16), 40, Ease::Out) {
            self.console.stage.actor(shown)?.set_position(at);
            self.console.wait(1)?;
        }
        self.show_what_she_has();
        self.console.tell(words)?;
        self.console.stage.despawn(shown);
        self.console
            .stage
            .actor(self.tilly.id)?
            .play_automatically();
        if key == EMBERS {
            scenes::after_an_ember(self)?;
        }
        self.set_the_mood()
    }
}
