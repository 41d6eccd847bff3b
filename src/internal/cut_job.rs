//! One actor's cut by itself, for the benchmark that times it.

use crate::map::{MapState, View};
use crate::occlusion::{Card, Coverage, Stencil};
use crate::space::ViewPos;
use crate::sprites::sprite::flag;
use crate::{ActorId, Stage};

/// All that a frame's pass has at hand when it comes to cut a sprite.
pub struct CutJob<'a> {
    view: &'a View<'static>,
    state: &'a MapState,
    card: Card,
    corner: ViewPos,
    picture: &'static [u32],
    width: usize,
}

impl<'a> CutJob<'a> {
    /// The job for an actor, if it is on screen with a mask in front of it.
    pub fn of(stage: &'a Stage, actor: ActorId) -> Option<Self> {
        let (sprite, appearance, shown) = stage.as_composed(actor)?;
        if sprite.flags() & flag::MASKED == 0
            || !sprite
                .card(appearance.step.opaque)
                .mask_in_front(&shown.view)
        {
            return None;
        }
        let floor = stage.terrain().z_occ(sprite.position, appearance.radius);
        Some(Self {
            view: &shown.view,
            state: &shown.state,
            card: sprite.card(appearance.step.opaque).on_floor(floor),
            corner: sprite.top_left(),
            picture: appearance.picture(true)?,
            width: appearance.step.size[0].into(),
        })
    }

    /// Traces, and writes a copy if scenery hides a part. Returns whether it did.
    #[inline(always)]
    pub fn run(&self, stencil: &mut Stencil, out: &mut [u32]) -> bool {
        let coverage = stencil.trace(self.view, self.state, &self.card, self.corner);
        if coverage == Coverage::Partial {
            stencil.cut(self.picture, self.width, out);
        }
        coverage == Coverage::Partial
    }
}
