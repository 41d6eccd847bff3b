//! Who says what. Each is a marker called `person`, with a property `who`.

use crate::sheets::{SCOUT, SHADOW};
use dimetric::map::Marker;
use dimetric::space::Turn;
use dimetric::{ActorId, Error};
use dimetric_kit::{Console, Key, Result, Speaker};

pub const TAG: u16 = 1;
/// How many rascals have been chased off.
pub const CHASED: Key = Key::new("chased");

pub fn spawn(console: &mut Console, marker: Marker) -> Result<Option<ActorId>> {
    let id = console.stage.spawn(&SCOUT, marker)?;
    console
        .stage
        .actor(id)?
        .set_tag(TAG)
        .set_shadow(Some(&SHADOW))?
        .set_solid(true)?;
    Ok(Some(id))
}

pub fn talk(console: &mut Console, person: ActorId, player: ActorId) -> Result {
    let marker = console.marker_of(person).ok_or(Error::NoSuchActor)?;
    let who = marker.properties.text("who")?;
    let speaker = Speaker {
        name: who,
        portrait: None,
    };
    console.face(person, player)?;
    console.cutscene(|c| match who {
        "Ada" if c.progress.has(CHASED) => c.say(speaker, "It is quieter already. Thank you!"),
        "Ada" => {
            c.say(
                speaker,
                "There is a *rascal* in the east field. Swing your lantern at it with Ⓐ.",
            )?;
            c.turn(Turn::Right)?;
            c.say(speaker, "It likes to hide, so look round with Ⓛ and Ⓡ.")?;
            c.turn(Turn::Left)
        }
        _ => c.say(speaker, "Good day!"),
    })
}
