//! What a test can ask of the ROM `beside`, and what its stage does meanwhile.

use dimetric::space::{Dock, WorldPos};
use dimetric::tactics::Spot;
use dimetric::{ActorId, Colour, Error, Highlight, Layer, Map, Reserve, Sheet, Stage};

pub const RESERVE: Reserve = Reserve::NONE.objects(2).sprite_bytes(512).palettes(1);
/// The rows of tiles that the text box fills.
pub const BOX_ROWS: core::ops::Range<i32> = 13..20;
/// The frames of [`Script::Colours`].
pub const COLOUR_FRAMES: u32 = 200;

macro_rules! orders {
    ($($(#[$meta:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Order {
            $($(#[$meta])* $name,)*
        }

        impl Order {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

orders! {
    Nothing,
    Open,
    OpenWithHighlights,
    PutAside,
    /// A full screen of 256 colours, on two layers.
    ShowTitle,
    /// An object of agb's.
    ShowBadge,
    /// Objects that fill sprite memory and every sprite palette.
    FillSpriteMemory,
    /// A layer with no tiles.
    AddLayer,
    OpenBox,
    /// Drops every layer and object, once it is off the screen.
    DropAll,
    SetUsualPalettes,
    SetOneOfTheMapsBanks,
    /// Paints bank 15 green through `Graphics`, or red through the frame.
    SetLastBank,
    SetLastBankInFrame,
    DrawPanel,
    DrawPortrait,
    DrawOpaque,
    /// Asks `Art` for too much.
    DrawTooMuch,
    MissAFrame,
    FadeEverything,
    FadeToBlue,
    FadeIn,
    PlayColours,
    PlaySound,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    /// The camera drifts, and shows a whole new view in every other frame.
    Restless,
    /// Every effect of colour.
    Colours,
}

pub struct Play {
    pub script: Script,
    frame: u32,
    actors: [ActorId; 4],
}

impl Play {
    /// One actor stays on the screen's first lines.
    pub fn new(stage: &mut Stage, kid: &Sheet<'static>) -> Result<Self, Error> {
        let mut spawn = |x, y, z| stage.spawn(kid, WorldPos::new(x, y, z));
        let actors = [
            spawn(88, 104, 12)?,
            spawn(84, 96, 12)?,
            spawn(104, 72, 12)?,
            spawn(80, 80, 80)?,
        ];
        stage.actor(actors[2])?.attach(kid, [9, 0], Layer::Behind)?;
        Ok(Self {
            script: Script::Restless,
            frame: 0,
            actors,
        })
    }

    pub fn step(&mut self, stage: &mut Stage, map: &Map<'static>) -> Result<(), Error> {
        match self.script {
            Script::Restless => {
                stage.set_dock(Dock::new((self.frame / 2 % 4) as u8));
                stage.look_at(WorldPos::new(77 + (self.frame % 7) as i32, 80, 12));
                stage.snap_camera();
            }
            Script::Colours => self.colours(stage, map)?,
        }
        self.frame += 1;
        stage.tick();
        Ok(())
    }

    fn colours(&self, stage: &mut Stage, map: &Map<'static>) -> Result<(), Error> {
        let ([near, behind, laden, aloft], red) = (self.actors, Colour::rgb(255, 32, 0));
        match self.frame {
            1 => stage.highlight(Spot::ground(5, 6), Highlight::Blue)?,
            10 => stage.set_tint(Colour::rgb(96, 128, 255), 20),
            25 => {
                stage.actor(near)?.set_translucent(true);
                stage.actor(aloft)?.set_translucent(true);
            }
            35 => _ = stage.actor(laden)?.flash(Colour::WHITE, 30),
            40 => _ = stage.actor(behind)?.flash(red, 4),
            50 => _ = stage.actor(near)?.flash(red, 12),
            55 => stage.fade_to(Colour::rgb(255, 240, 160), 20),
            70 => stage.fade_to(red, 10),
            85 => stage.fade_in(15),
            105 => {
                stage.set_fade_colour(Colour::WHITE);
                stage.change_map(map)?;
            }
            135 => _ = stage.actor(near)?.set_translucent(false),
            140 => stage.despawn(aloft),
            150 => stage.set_tint(Colour::WHITE, 40),
            _ => {}
        }
        Ok(())
    }
}
