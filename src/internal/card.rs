//! A sprite's card by the same steps that a frame takes, for tests of the cut.

use crate::frame::place_one;
use crate::map::View;
use crate::occlusion::Card;
use crate::order::Bucket;
use crate::space::{ViewPos, WorldPos};
use crate::sprites::sprite::Sprite;

/// A picture at a place in the world.
pub struct Placement {
    /// Where its foot is.
    pub foot: WorldPos,
    /// Its top-left corner from the foot.
    pub corner: [i8; 2],
    /// Its width and height.
    pub size: [u8; 2],
    /// The first column, first row, last column and last row with pixels.
    pub opaque: [u8; 4],
    /// Whether it lies on its floor.
    pub lying: bool,
    /// The highest walkable surface under it.
    pub floor: i32,
}

/// The cards that stage 1 and stage 2 are given, and the picture's top-left pixel in the view.
pub fn card_of(placement: &Placement, view: &View) -> (Card, Card, ViewPos) {
    let mut sprite = Sprite::EMPTY;
    [sprite.corner_x, sprite.corner_y] = placement.corner;
    (sprite.position, sprite.size) = (placement.foot, placement.size);
    sprite.set_bucket(
        if placement.lying {
            Bucket::Item
        } else {
            Bucket::Standing
        },
        0,
        0,
    );
    place_one(&mut sprite, view);
    let card = sprite.card(placement.opaque);
    (card, card.on_floor(placement.floor), sprite.top_left())
}
