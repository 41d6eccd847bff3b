//! What a stage keeps of its boxes, and of the actors that are near one.

use super::marks::Marks;
use super::turn::Lag;
use crate::boxes::{CAPACITY, Set, Sorter, Work};
use crate::order::Bucket;
use crate::space::WorldPos;
use crate::stage::actors::Actors;
use crate::terrain::Terrain;

/// The tables of a stage's boxes, for [`Stage::enable_boxes`](crate::Stage::enable_boxes): 21 KB.
/// [`box_memory!`](crate::box_memory!) is the short way to get them.
#[repr(C)] // The small fields come first, where short offsets reach them.
pub struct BoxMemory {
    /// Something has changed since the order was last worked out.
    pub(super) changed: bool,
    pub(super) work: Work,
    /// Only in a turn, and just after.
    pub(super) lag: Option<Lag>,
    pub(super) boxes: Set,
    /// The members that are ordinary actors.
    pub(super) actors: Set,
    /// The boxes that have been pushed and are still going.
    pub(super) sliding: Set,
    /// The members that were moving at the start of this tick.
    pub(super) movers: Set,
    /// Those of them that were in the air.
    pub(super) airborne: Set,
    pub(super) marks: Marks,
    pub(super) sorter: Sorter,
    pub(super) members: [Member; CAPACITY],
    /// For each of the stage's sprites.
    pub(super) records: [Record; 256],
    /// Where `box_memory!` put this on the heap, if it did.
    #[cfg(heap)]
    pub(super) heap_address: usize,
}

impl BoxMemory {
    /// Room for 128 boxes, with none in it.
    pub const fn new() -> Self {
        Self {
            changed: false,
            work: Work::NONE,
            lag: None,
            boxes: Set::EMPTY,
            actors: Set::EMPTY,
            sliding: Set::EMPTY,
            movers: Set::EMPTY,
            airborne: Set::EMPTY,
            marks: Marks::NONE,
            sorter: Sorter::new(),
            members: [Member::EMPTY; _],
            records: [Record::UNSEEN; _],
            #[cfg(heap)]
            heap_address: 0,
        }
    }
}

impl Default for BoxMemory {
    fn default() -> Self {
        Self::new()
    }
}

/// The boxes' tables, with the rest of what their work needs.
pub(super) struct Boxes<'a> {
    pub memory: &'a mut BoxMemory,
    pub actors: &'a mut Actors,
    pub terrain: &'a Terrain<'static>,
}

/// A sprite as it was last seen.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub position: WorldPos,
    /// Its picture's width and top.
    pub outline: [u8; 2],
    /// It changes with the sprite's bucket.
    pub first_depth: u16,
    /// Its place in the sorter, plus one.
    pub member: u8,
}

impl Record {
    pub const UNSEEN: Self = Self {
        position: WorldPos::new(0, 0, 0),
        outline: [0; 2],
        first_depth: 0,
        member: 0,
    };

    #[inline(always)]
    pub fn slot(&self) -> Option<usize> {
        usize::from(self.member).checked_sub(1)
    }
}

/// A box, or an actor near one.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct Member {
    /// The members whose `support` this is.
    pub riders: Set,
    /// The depth in its sprite's key, left alone.
    pub own: i16,
    /// The least depth that it may be given, and how much deeper than `own` it has been made.
    pub least: i16,
    pub nudge: i16,
    /// The least depth of an actor that covers it, and of a box.
    pub demands: [i16; 2],
    pub number: u8,
    pub is_box: bool,
    /// These three are a box's.
    pub size: [u8; 3],
    pub push: Push,
    pub slide: Slide,
    /// The highest box under it.
    pub support: Option<u8>,
    /// An actor's own [`Walker::drop`](crate::motion::Walker), while it has another.
    pub own_drop: Option<u8>,
}

impl Member {
    pub const EMPTY: Self = Self {
        riders: Set::EMPTY,
        own: 0,
        least: 0,
        nudge: 0,
        demands: [0; 2],
        number: 0,
        is_box: false,
        size: [0; 3],
        push: Push::Never,
        slide: Slide::NONE,
        support: None,
        own_drop: None,
    };
}

/// What a box does when an actor walks into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Push {
    /// Nothing, and it does not fall: only the game moves it. A lift, a ferry, a wall.
    Never,
    /// It slides for as long as it is pushed, at half the actor's speed.
    Freely,
    /// After a moment's leaning, it slides to the next cell.
    ByCell,
    /// After a moment's leaning, it rolls on until something stops it or it falls.
    Rolls,
}

/// A box's movement after a push.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    /// Along the axis in a tick, and the distance still to go.
    pub speed: i16,
    pub left: i16,
    pub axis: u8,
    /// How many ticks in a row it has been leant on, and the last of them.
    pub leaning: u8,
    pub leant_at: u16,
}

impl Slide {
    pub const NONE: Self = Self {
        speed: 0,
        left: 0,
        axis: 0,
        leaning: 0,
        leant_at: 0,
    };
}

/// A sprite's `first_depth`, made deeper by `nudge`.
#[inline(always)]
pub(super) const fn first_depth(bucket: Bucket, nudge: i32) -> u16 {
    (bucket.base_key(0, nudge) >> 16) as u16
}
