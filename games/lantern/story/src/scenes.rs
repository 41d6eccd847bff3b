//! The story's cutscenes. START skips each.

use crate::people::{MAUD, MOTHER, TILLY};
use crate::sheets::{mother, tilly};
use crate::things::HANDFUL;
use crate::visit::{Exit, SKIES, Visit};
use crate::{EMBERS, FOUND, MAPS, backdrops, effects, maps, music};
use alloc::format;
use dimetric::space::Turn;
use dimetric::{ActorId, Colour};
use dimetric_kit::{Console, Key, Result};

pub fn on_arrival(visit: &mut Visit) -> Result {
    let (map, tilly, boss) = (
        visit.console.stage.map(),
        visit.tilly.id,
        visit.mother.as_ref().map(|it| it.id),
    );
    let is_first = visit.console.progress.mark(Key::new(map.name()));
    visit.console.cutscene(|c| match (map.name(), boss) {
        (_, Some(boss)) => challenge(c, tilly, boss, is_first),
        _ if !is_first => Ok(()),
        ("square", _) => opening(c, tilly),
        ("crossroads", _) => {
            c.wait(30)?;
            c.say(TILLY, "The wood, the quarry and the marsh, in any order I like. And the moor gate will only open for *three embers*.")
        }
        ("yard", _) => {
            c.wait(30)?;
            c.say(TILLY, "The Old Light. It looks so much taller with its eye shut.")
        }
        _ => Ok(()),
    })
}

fn opening(c: &mut Console, tilly: ActorId) -> Result {
    use maps::square::markers::{LOOKOUT, PORCH};
    c.wait(40)?;
    c.say(MAUD, "Tilly! Leave the wicks, and listen. The *Old Light* has gone out, and eleven boats are still at sea.")?;
    c.say(
        TILLY,
        "Out? But it has never gone out. Not in your whole life!",
    )?;
    c.say(MAUD, "It burst like a chestnut. I saw *three embers* fly from it, and no common flame will light it again. My knees won't do for the search. Go and look at the sky.")?;
    c.walk(tilly, maps::SQUARE.marker(PORCH)?)?;
    c.walk(tilly, maps::SQUARE.marker(LOOKOUT)?)?;
    c.say(
        TILLY,
        "The sun is low already. And I can't see a single spark from here.",
    )?;
    c.turn(Turn::Right)?;
    c.wait(30)?;
    c.turn(Turn::Right)?;
    c.say(MAUD, "What do I always tell you? A lamplighter looks at a thing from *every side*. Ⓛ and Ⓡ, my girl!")?;
    c.turn(Turn::Right)?;
    c.turn(Turn::Right)?;
    c.say(MAUD, "Ⓐ to talk, or to swing that lantern. Ⓑ to jump. Ask the *baker* for the key of the lane gate, and off you go.")
}

pub fn after_an_ember(visit: &mut Visit) -> Result {
    let embers = visit.console.progress.count(EMBERS);
    visit.console.cutscene(|c| match embers {
        1 => c.say(
            TILLY,
            "One. It beats like a little heart. But the shadows are getting long.",
        ),
        2 => c.say(
            TILLY,
            "Two! And there goes the sun. Hold on, everybody out there.",
        ),
        _ => {
            use maps::crossroads::switches::{BEACON, beacon::OPEN};
            c.progress.set_switch(&maps::CROSSROADS, BEACON, OPEN);
            c.play_music(&music::NIGHT);
            c.stage.set_tint(SKIES[3], 180);
            c.wait(180)?;
            c.tell("Night falls. Far off at the *crossroads*, a gate swings open.")?;
            c.say(
                TILLY,
                "Three. Now the moor, and the tower, and all those stairs.",
            )
        }
    })
}

fn challenge(c: &mut Console, tilly: ActorId, boss: ActorId, is_first: bool) -> Result {
    c.wait(20)?;
    if is_first {
        c.pan_to_actor(boss)?;
        c.say(
            MOTHER,
            "Warm… You have brought back the *warm*. It broke when I held it. Give it to me.",
        )?;
        c.say(TILLY, "It isn't for holding! There are boats out there.")?;
        c.play(&effects::ROAR);
        c.stage.shake_camera(4, 40);
        c.wait(40)?;
        c.pan_to_actor(tilly)?;
        c.say(
            TILLY,
            "I can't reach her up there. I'll keep moving until she *lands*.",
        )?;
    }
    c.play_music(&music::BOSS);
    Ok(())
}

pub fn ending(visit: &mut Visit, boss: ActorId) -> Result {
    let tilly = visit.tilly.id;
    visit.hush()?;
    visit.exit = Some(Exit::Title);
    visit.console.ui.hide_all();
    visit.console.machine.audio.stop_music();
    visit.console.stage.actor(tilly)?.set_translucent(false);
    visit.console.cutscene(|c| {
        c.act(boss, mother::animations::HURT)?;
        c.stage.actor(boss)?.play(mother::animations::REST)?;
        c.say(MOTHER, "Enough, small flame. The summer is ending, and my children are so many, and so cold.")?;
        // The lamp stands in front of the roof from the other docks.
while c.stage.dock().index() != 0 { c.turn(Turn::Left)?; }
c.face(tilly, boss)?;
        c.say(TILLY, "Is that all? You needn't lie *on* a lamp, you know. The loft under it is the warmest place in Wickham, and nobody uses it.")?;
        c.walk(tilly, maps::SUMMIT.marker(maps::summit::markers::BEACON)?)?;
        c.act(tilly, tilly::animations::CHEER)?;
        c.play(&effects::SAVE);
        c.fade_to(Colour::rgb(248, 240, 192), 40)?;
        c.stage.set_switch(maps::summit::switches::LIGHT, "open")?;
        c.stage.set_tint(SKIES[1], 0);
        c.stage.actor(boss)?.play(mother::animations::CALM)?;
        c.play_music(&music::ENDING);
        c.fade_in(60)?;
        c.say(MOTHER, "Oh. It is warm from *every side*.")?;
        (0..4).try_for_each(|_| c.turn(Turn::Right))
    })?;
    let c = &mut *visit.console;
    c.show_backdrop(&backdrops::ENDING)?;
    c.wait(120)?;
    c.tell("One by one, eleven boats came round the point, and the *Kittiwake* last of all.\n\nThe baker stayed open until dawn. And ever since, the Old Light has had two keepers, one of them with wings.")?;
    // One map in each frame, since reading all their markers at once would take several.
    let mut sparks = 0;
    for map in MAPS {
        sparks += map
            .markers()
            .map(|it| {
                i32::from(it.name == "spark")
                    + HANDFUL * i32::from(it.properties.text("holds") == Ok("sparks"))
            })
            .sum::<i32>();
        c.wait(1)?;
    }
    c.tell(&format!(
        "*The end.*\nTilly found {} of {sparks} sparks ✦.",
        c.progress.count(FOUND)
    ))
}
