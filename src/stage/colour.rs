//! Fades, the tint, and actors that flash or are translucent.

use super::actor::Actor;
use super::actors::Link;
use super::front::Stage;
use crate::Colour;
use crate::frame::Filter;

/// # Colour
impl Stage {
    /// Fades the stage to a colour in so many ticks, or with 0 at once, and leaves it there until
    /// [`Self::fade_in`]. A change of map behind it takes two ticks.
    ///
    /// ```no_run
    /// # use dimetric::{Colour, Stage};
    /// # fn example(stage: &mut Stage) {
    /// // Lightning.
    /// stage.fade_to(Colour::WHITE, 0);
    /// stage.fade_in(20);
    /// # }
    /// ```
    pub fn fade_to(&mut self, colour: Colour, ticks: u8) {
        self.change_filter().fade_to(Some(colour), ticks);
    }

    /// Brings the picture back from [`Self::fade_to`], from as far as that has got.
    pub fn fade_in(&mut self, ticks: u8) {
        self.change_filter().fade_to(None, ticks);
    }

    /// Whether a fade is under way: the game's own, or one between maps or docks.
    /// It is false once [`Self::fade_to`] has reached its colour.
    pub fn is_fading(&self) -> bool {
        self.scenery.is_fading() || self.compositor.cold.colours.filter.is_fading()
    }

    /// Sets what [`Self::change_map`] fades through, as does the turn of a map that has only its
    /// docks. At first it is black.
    pub fn set_fade_colour(&mut self, colour: Colour) {
        self.change_filter().fade_colour = colour;
    }

    /// Multiplies the map, the sky and the sprites by a colour, gliding there in so many ticks.
    /// [`Colour::WHITE`] is no tint. It lasts across a change of map.
    ///
    /// Highlights, flashes, and the colours that a scene or a sheet lists under `glow` are spared.
    pub fn set_tint(&mut self, colour: Colour, ticks: u8) {
        self.change_filter().tint_to(colour, ticks);
    }

    fn change_filter(&mut self) -> &mut Filter {
        self.actors.sprites.has_timed_colours = true;
        self.compositor.cold.colours.forget();
        &mut self.compositor.cold.colours.filter
    }

    #[inline(never)]
    pub(super) fn tick_colours(&mut self) {
        let colours = &mut self.compositor.cold.colours;
        if colours.filter.tick() {
            colours.forget();
        }
        let sprites = &mut self.actors.sprites;
        sprites.has_timed_colours = sprites.tick_flashes() || colours.filter.is_gliding();
    }
}

impl Actor<'_> {
    /// Draws it, and what is attached to it, all in one colour for so many ticks. 0 ends a flash.
    ///
    /// Each colour on screen borrows a sprite palette; see [`Stats::flashes_dropped`].
    ///
    /// [`Stats::flashes_dropped`]: crate::Stats::flashes_dropped
    pub fn flash(&mut self, colour: Colour, ticks: u8) -> &mut Self {
        self.actors.sprites.flash(self.number, colour, ticks);
        self.share_look()
    }

    /// Whether the map shows through it, and through what is attached to it.
    /// Other sprites do not: the hardware blends a sprite only with layers.
    pub fn set_translucent(&mut self, translucent: bool) -> &mut Self {
        self.actors
            .sprites
            .set_translucent(self.number, translucent);
        self.share_look()
    }

    fn share_look(&mut self) -> &mut Self {
        let owner = self.number;
        self.actors.for_each_attached(owner as u8, |actors, other| {
            if let Link::Attached(..) = actors.states[usize::from(other)].link {
                actors.sprites.copy_look(owner, other.into());
            }
        });
        self
    }
}
