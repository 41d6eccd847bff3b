//! The battle's actors on the stage: the children, the items and the cursor.

use crate::assets;
use crate::console::Result;
use dimetric::space::{WorldPos, WorldVec};
use dimetric::tactics::Spot;
use dimetric::{ActorId, Bucket, Importance, Stage};
use snowball_rules::{Battle, Field, ITEMS, Item, ItemKind, Kind, Team, UNITS, UnitId};

/// Heights on a child, in pixels.
pub const CHEST: i32 = 14;
pub const HEAD: i32 = 31;

/// For silhouettes, in RGB555. The engine's usual one is too pale to see against snow.
const TEAM_COLOURS: [u16; 2] = [0x71E8, 0x253C];
const CURSOR_COLOUR: u16 = 0x1E5B;

/// The lock's switches, in the order of the rules' drawbridges.
pub const BRIDGES: [&str; 2] = ["north", "south"];

/// A team has two kids, and its last unit is the one with no hat.
pub const fn wears_earmuffs(id: UnitId) -> bool {
    id.index() % 4 == 3
}

pub fn above(position: WorldPos, pixels: i32) -> WorldPos {
    position + WorldVec::new(0, 0, pixels)
}

pub struct Cast {
    units: [ActorId; UNITS],
    items: [Option<ActorId>; ITEMS],
    /// Who has a silhouette.
    revealed: [bool; UNITS],
    diamond: ActorId,
    arrow: ActorId,
    /// Puffs and sparkles, each with the frames that it has left.
    effects: [Option<(ActorId, u32)>; 6],
}

impl Cast {
    pub fn new(stage: &mut Stage, field: &Field, battle: &Battle) -> Result<Self> {
        let [diamond, arrow] = [("cell", Bucket::Corpse), ("arrow", Bucket::Effect)].map(
            |(animation, bucket)| -> Result<_> {
                let id = stage.spawn(&assets::CURSOR, WorldPos::default())?;
                stage
                    .actor(id)?
                    .play(animation)?
                    .set_bucket(bucket)
                    .set_importance(Importance::High)
                    .set_silhouette_colour(CURSOR_COLOUR)
                    .set_visible(false);
                Ok(id)
            },
        );
        let (diamond, arrow) = (diamond?, arrow?);
        let mut cast = Self {
            units: [diamond; _],
            items: [None; _],
            revealed: [false; _],
            diamond,
            arrow,
            effects: [None; _],
        };
        for id in UnitId::ALL {
            let unit = battle.unit(id);
            let sheet = match unit.kind {
                Kind::Kid if wears_earmuffs(id) => &assets::MUFFS,
                Kind::Kid => &assets::KID,
                Kind::Scout => &assets::SCOUT,
                Kind::Bruiser => &assets::BRUISER,
            };
            cast.units[id.index()] = stage.spawn(sheet, field.position(unit.spot))?;
            let mut actor = stage.actor(cast.unit(id))?;
            actor
                .set_shadow(Some(&assets::SHADOW))?
                .set_facing(unit.facing)
                .set_importance(Importance::High);
            if id.team() == Team::Red {
                actor.set_palette("red")?;
            }
            if !unit.is_standing() {
                actor.lie_down();
            }
        }
        for (slot, item) in battle.items() {
            cast.add_item(stage, field, slot, item)?;
        }
        if let Some(raised) = battle.raised_bridge(field) {
            stage.set_switch(BRIDGES[raised], "up")?;
        }
        Ok(cast)
    }

    pub const fn unit(&self, id: UnitId) -> ActorId {
        self.units[id.index()]
    }

    /// Where a unit is seen, which during an animation is not yet where the rules have it.
    pub fn position(&self, stage: &Stage, id: UnitId) -> WorldPos {
        stage.position(self.unit(id)).unwrap_or_default()
    }

    /// Lets a unit show through scenery, or not.
    pub fn reveal(&mut self, stage: &mut Stage, id: UnitId, shows: bool) -> Result {
        if core::mem::replace(&mut self.revealed[id.index()], shows) != shows {
            let mut actor = stage.actor(self.unit(id))?;
            match shows {
                true => actor.set_silhouette_colour(TEAM_COLOURS[id.team() as usize]),
                false => actor.set_silhouette(false),
            };
        }
        Ok(())
    }

    pub fn add_item(&mut self, stage: &mut Stage, field: &Field, slot: u8, item: Item) -> Result {
        self.remove_item(stage, slot);
        // What a unit drops lies beside it, and not on its face.
        let aside = if usize::from(slot) < ITEMS - UNITS {
            0
        } else {
            6
        };
        let id = stage.spawn(
            &assets::ITEMS,
            field.position(item.spot) + WorldVec::new(aside, aside, 0),
        )?;
        stage
            .actor(id)?
            .set_bucket(Bucket::Item)
            .play(match item.kind {
                ItemKind::Snowballs => "snowballs",
                ItemKind::Apple => "apple",
                ItemKind::Mitten => "mitten",
                ItemKind::Lantern => "lantern",
            })?;
        self.items[usize::from(slot)] = Some(id);
        Ok(())
    }

    pub fn remove_item(&mut self, stage: &mut Stage, slot: u8) {
        if let Some(id) = self.items[usize::from(slot)].take() {
            stage.despawn(id);
        }
    }

    pub fn show_cursor(
        &self,
        stage: &mut Stage,
        field: &Field,
        battle: &Battle,
        spot: Spot,
    ) -> Result {
        let ground = field.position(spot);
        let height = if battle.standing_on(spot).is_some() {
            HEAD
        } else {
            8
        };
        stage
            .actor(self.diamond)?
            .set_position(ground)
            .set_visible(true);
        stage
            .actor(self.arrow)?
            .set_position(above(ground, height))
            .set_visible(true);
        Ok(())
    }

    pub fn hide_cursor(&self, stage: &mut Stage) -> Result {
        for id in [self.diamond, self.arrow] {
            stage.actor(id)?.set_visible(false);
        }
        Ok(())
    }

    /// Plays one of the effects sheet's animations once. With no room, it is left out.
    pub fn effect(&mut self, stage: &mut Stage, animation: &str, at: WorldPos) -> Result {
        if let Some(free) = self.effects.iter_mut().find(|effect| effect.is_none()) {
            let id = stage.spawn(&assets::EFFECTS, at)?;
            stage
                .actor(id)?
                .set_bucket(Bucket::Effect)
                .set_importance(Importance::Low)
                .play(animation)?;
            *free = Some((id, 21));
        }
        Ok(())
    }

    /// Ages the effects by a frame. Returns whether any is left.
    pub fn tick(&mut self, stage: &mut Stage) -> bool {
        for effect in &mut self.effects {
            match effect {
                Some((id, 0)) => {
                    stage.despawn(*id);
                    *effect = None;
                }
                Some((_, left)) => *left -= 1,
                None => {}
            }
        }
        self.effects.iter().any(Option::is_some)
    }
}
