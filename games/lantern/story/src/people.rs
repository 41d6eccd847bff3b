//! The people of Wickham and the country round it, and what they say.

use crate::sheets::{BAKER, CHILD, FERRYMAN, GRAN, HEN, HERMIT, MINER, child};
use crate::visit::{Visit, spawn_figure};
use crate::{EMBERS, HURT, SPARKS, art, effects, tag};
use alloc::vec::Vec;
use dimetric::ActorId;
use dimetric::map::Marker;
use dimetric::motion::Walker;
use dimetric::space::{Facing, Fx, WorldPos};
use dimetric_kit::ui::Picture;
use dimetric_kit::{Console, Key, Result, Speaker};

const fn speaker(name: &'static str, face: &'static Picture) -> Speaker {
    Speaker {
        name,
        portrait: Some(face),
    }
}

pub const TILLY: Speaker = speaker("Tilly", &art::FACE_TILLY);
pub const MAUD: Speaker = speaker("Gran", &art::FACE_GRAN);
pub const MOTHER: Speaker = speaker("Mother Moth", &art::FACE_MOTHER);
const BRIOCHE: Speaker = speaker("The baker", &art::FACE_BAKER);
const OSWIN: Speaker = speaker("Oswin", &art::FACE_FERRYMAN);
const PIM: Speaker = speaker("Pim", &art::FACE_CHILD);
const ZOE: Speaker = Speaker {
    name: "Zoë",
    portrait: None,
};
const DELVE: Speaker = speaker("Old Delve", &art::FACE_MINER);
const ANSEL: Speaker = speaker("Brother Ansel", &art::FACE_HERMIT);

const PRICE: i32 = 20;
const BOUGHT_OIL: Key = Key::new("bought oil");
const RIDDLE_ANSWERED: Key = Key::new("riddle answered");

/// One who potters about near home.
pub struct Wanderer {
    id: ActorId,
    home: WorldPos,
    heading: Option<Facing>,
}

pub fn spawn(
    console: &mut Console,
    marker: Marker<'_>,
    wanderers: &mut Vec<Wanderer>,
) -> Result<Option<ActorId>> {
    let who = marker.properties.text("who")?;
    let sheet = match who {
        "gran" => &GRAN,
        "baker" => &BAKER,
        "ferryman" => &FERRYMAN,
        "child" | "sister" => &CHILD,
        "miner" => &MINER,
        "hermit" => &HERMIT,
        _ => &HEN,
    };
    let id = spawn_figure(
        console,
        sheet,
        marker,
        if who == "hen" { tag::HEN } else { tag::USABLE },
    )?;
    let mut actor = console.stage.actor(id)?;
    actor
        .set_walker(Walker::DEFAULT.with_drop(8))
        .set_solid(true)?;
    match who {
        "sister" => _ = actor.set_palette(child::palettes::OTHER)?,
        "hen" => wanderers.push(Wanderer {
            id,
            home: marker.position,
            heading: None,
        }),
        _ => {}
    }
    Ok(Some(id))
}

impl Visit<'_> {
    pub fn move_wanderers(&mut self) -> Result {
        for wanderer in &mut self.wanderers {
            let mut actor = self.console.stage.actor(wanderer.id)?;
            if self.random.u8(..40) == 0 {
                let at = actor.position();
                wanderer.heading = match at.is_within(wanderer.home, 14) {
                    true => Facing::ALL.get(usize::from(self.random.u8(..16))).copied(),
                    false => Facing::along(wanderer.home - at),
                };
            }
            if let Some(heading) = wanderer.heading {
                actor.walk(heading.vector(const { Fx::lit("0.3125") }));
            }
        }
        Ok(())
    }
}

pub fn talk(visit: &mut Visit, id: ActorId, who: &str) -> Result {
    let c = &mut *visit.console;
    c.face(id, visit.tilly.id)?;
    let (is_first, is_night) = (
        c.progress.mark(Key::new(who)),
        c.progress.count(EMBERS) == 3,
    );
    match who {
        "gran" => {
            c.say(MAUD, match c.progress.count(EMBERS) {
                0 => "The baker has the key of the lane gate, somewhere in that cellar. From the crossroads, try the wood, the quarry and the marsh.",
                3 => "All three! Then it is the moor road from the crossroads, and up the tower. I am so proud of you.",
                _ => "Already an ember! Sit a moment and have some soup. The others are no further off than that one was.",
            })?;
            c.progress.set_count(HURT, 0);
            c.play(&effects::HEART);
            Ok(())
        }
        "baker" => bakery(visit, is_first),
        "child" if is_night => c.say(PIM, "I am allowed to stay up until Da's boat is in. So don't hurry. …Well, hurry a bit."),
        "child" => {
            c.say(PIM, "My da is out on the *Kittiwake*. He always steers for the Old Light. What will he steer for now?")?;
            c.say(TILLY, "The same as ever, Pim. I'll have it lit before the stars are out.")
        }
        "sister" => {
            c.say(ZOE, "The soot has got out of the chimneys, and it *hops*. It hates a lantern, though. Wait for it to land, and swing with Ⓐ!")?;
            c.say(ZOE, "And I never lose at hide-and-seek. I just walk round and look from the other side.")
        }
        "ferryman" if is_first => {
            c.say(OSWIN, "Maud's girl, is it? I saw a red star come down beyond the marsh, right on the old chapel.")?;
            let answer = c.ask(OSWIN, "The raft goes over by itself, on the rope. Can you swim?", &["Like a stone", "Not with a lantern"])?;
            c.say(OSWIN, ["Honest, at least. Stand in the middle, and wait for the bump.", "Then keep it dry. Step on when she's moored, and not before."][answer])
        }
        "ferryman" => c.say(OSWIN, "In the marsh, trust the tussocks and nothing between them."),
        "miner" if is_first => {
            c.say(DELVE, "Something bright went down my shaft like a dropped coal, and the *beetles* came boiling up. Not me, I said, and here I stand.")?;
            c.say(TILLY, "How do I get past a beetle?")?;
            c.say(DELVE, "It paws the ground, then it runs dead straight. Step aside, and thump it while it gets its breath.")
        }
        "miner" => c.say(DELVE, "If a crate ends up in a corner, go out and come in again. They find their own way home. I don't ask how."),
        _ => riddle(visit),
    }
}

fn bakery(visit: &mut Visit, is_first: bool) -> Result {
    let c = &mut *visit.console;
    if is_first {
        c.say(BRIOCHE, "The key of the lane gate? In the *cellar*, dear, behind my flour door. That opens when there is weight on every plate. Lean on a crate and it will slide.")?;
    }
    if c.progress.has(BOUGHT_OIL) {
        c.say(
            BRIOCHE,
            "Hear that oven roar! There will be buns for every boat that comes in.",
        )
    } else if c.progress.count(SPARKS) < PRICE {
        c.say(BRIOCHE, "My oven went out with the Light. Bring me *twenty sparks* ✦ for it, and you shall have my best oil.")
    } else if c.ask(
        BRIOCHE,
        "Twenty sparks ✦ for my oven, and my best oil for your lantern?",
        &["Here they are", "Not yet"],
    )? == 0
    {
        c.progress.add(SPARKS, -PRICE);
        c.progress.mark(BOUGHT_OIL);
        visit.receive("vessel")
    } else {
        c.say(BRIOCHE, "The dough can wait. It is good at that.")
    }
}

fn riddle(visit: &mut Visit) -> Result {
    let c = &mut *visit.console;
    if c.progress.has(RIDDLE_ANSWERED) {
        return c.say(
            ANSEL,
            "Be gentle with what you find up there. Nothing climbs so high except from need.",
        );
    }
    c.say(ANSEL, "I have watched that tower for thirty years. No wind put it out, child. Something with wings lay down on it.")?;
    match c.ask(
        ANSEL,
        "Tell me: why does a moth fly to a lamp?",
        &["To put it out", "It is cold", "It is lost"],
    )? {
        1 => {
            c.say(
                ANSEL,
                "So I think, too. Remember it. And take this: I sit in the dark quite happily.",
            )?;
            c.progress.mark(RIDDLE_ANSWERED);
            visit.receive("vessel")
        }
        _ => c.say(
            ANSEL,
            "Is that why you come in to the fire of an evening? Think, and ask me again.",
        ),
    }
}
