//! Tiles for the sprites of a sheet that has pictures of several [`Piece`]s.
//!
//! Such a sprite is placed and sorted as one, and has one block of tiles, so it is never shown in
//! part. Only the cut goes piece by piece, since a stencil holds 64×64 px.

use super::Work;
use super::update::{Tools, floor_under};
use crate::kernel::{clear_words, part, part_mut};
use crate::occlusion::{Coverage, Stencil};
use crate::sheet::format::Piece;
use crate::space::ViewPos;

impl Work<'_, '_> {
    /// Gives it what scenery leaves of its picture.
    #[inline(never)]
    pub(super) fn cut_pieces(&mut self, number: usize, tools: &mut Tools) -> Option<()> {
        let (sprite, appearance) = (
            self.pass.sprites[number],
            &mut self.pass.appearances[number],
        );
        let floor = floor_under(&sprite, appearance, self.pass.terrain);
        let (step, colour) = (appearance.step, appearance.silhouette);
        let (picture, view, state) = (appearance.picture(true)?, self.pass.view, self.pass.state);
        // `None` for a piece with nothing in it.
        let trace = |stencil: &mut Stencil, piece: Piece| {
            let ([x, y], [width, height]) = (piece.corner, piece.size);
            let [left, top, right, bottom] = step.opaque;
            let (left, right) = (left.max(x), right.min(x + (width - 1)));
            let (top, bottom) = (top.max(y), bottom.min(y + (height - 1)));
            if left > right || top > bottom {
                return None;
            }
            let card = sprite.card([left, top, right, bottom]).on_floor(floor);
            let at = sprite.top_left();
            let corner = ViewPos::new(at.x + i32::from(x), at.y + i32::from(y));
            Some(match stencil.trace(view, state, &card, corner) {
                Coverage::Hidden if colour != 0 => Coverage::Partial,
                coverage => coverage,
            })
        };

        // Memory is taken only once it is sure that a cut copy is needed. The feet usually settle
        // that, so the last piece is traced first.
        let (mut found, mut untraced) = ([None; 4], Piece::count(step.size));
        let (mut any_shown, mut any_hidden) = (false, false);
        while untraced > 0 && !(any_shown && any_hidden) {
            untraced -= 1;
            found[untraced] = trace(tools.stencil, Piece::nth(step.size, untraced));
            any_shown |= matches!(found[untraced], Some(Coverage::Clear | Coverage::Partial));
            any_hidden |= matches!(found[untraced], Some(Coverage::Hidden | Coverage::Partial));
        }
        if !any_hidden {
            return self.upload(number);
        } else if !any_shown {
            self.pass.sprites[number].set_wholly_hidden();
            return Some(());
        }

        self.claim_bank(number)?;
        let (tile, out) = self.allocate(number, (picture.len() >> 3) as u32)?;
        // In the same order, so that the stencil still holds the piece that was traced last.
        for (index, piece) in Piece::all(step.size).enumerate().rev() {
            let (first, words) = (piece.first_tile as usize * 8, piece.tiles() as usize * 8);
            let (source, target) = (part(picture, first, words)?, part_mut(out, first, words)?);
            if index < untraced {
                found[index] = trace(tools.stencil, piece);
            }
            match found[index] {
                Some(Coverage::Hidden) | None => clear_words(target),
                Some(coverage) => tools.cut(coverage, source, piece.size[0], colour, target),
            }
        }
        self.show_copy(number, step.attributes(), tile);
        Some(())
    }
}
