//! Methods of public types that are not for games. Each calls the private one of the same name, which
//! says what it does.
#![expect(missing_docs, reason = "the private methods have the documentation")]

use crate::map::format::{Header, Obstacle, Packing, Storeys};
use crate::map::{MapState, View};
use crate::motion::Body;
use crate::space::{Projection, ViewPos, WorldPos};
use crate::tactics::Obstacles;
use crate::terrain::{
    CellDetail, CellInfo, StackEntry, Surface, Terrain, TerrainError, TerrainSource,
};
use crate::{Error, Map, Sheet, Stage};

/// Defines a trait whose methods pass their arguments on to a type's own.
macro_rules! access {
    ($trait:ident $(<$life:lifetime>)? for $type:ty { $(fn $name:ident($($parameters:tt)*) -> $result:ty = ($($argument:expr),*);)* }) => {
        pub trait $trait$(<$life>)?: Sized {
            $(fn $name($($parameters)*) -> $result;)*
        }

        impl$(<$life>)? $trait$(<$life>)? for $type {
            $(
                #[inline]
                fn $name($($parameters)*) -> $result {
                    <$type>::$name($($argument),*)
                }
            )*
        }
    };
}

access!(MapAccess<'a> for Map<'a> {
    fn header(&self) -> &'a Header = (self);
    fn packing(&self) -> Option<&'a Packing> = (self);
    fn view(&self, index: usize) -> Option<View<'a>> = (self, index);
    fn first_state(&self) -> MapState = (self);
    fn storeys(&self) -> &'a Storeys = (self);
    fn cut_away_view(&self, index: usize, cutaway: Option<usize>) -> Option<View<'a>> = (self, index, cutaway);
});
access!(SheetAccess<'a> for Sheet<'a> {
    fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> = (bytes);
});
access!(StageAccess for Stage {
    fn view(&self) -> (&View<'static>, ViewPos) = (self);
    fn fix_cuts(&mut self, cuts: u8) -> () = (self, cuts);
});
access!(ProjectionAccess for Projection {
    fn at_step(step: u32, per_quarter: u32) -> Self = (step, per_quarter);
    fn coefficients(self) -> [i32; 2] = (self);
});
access!(ObstaclesAccess<'a> for Obstacles<'a> {
    fn from_parts(boxes: &'a [Obstacle], starts: &'a [u32]) -> Self = (boxes, starts);
});
access!(SurfaceAccess for Surface {
    fn flat(z: i32) -> Self = (z);
});
access!(CellAccess for CellInfo {
    fn pack(&self, step_height: u8) -> ([u8; 2], Option<CellDetail>) = (self, step_height);
    fn pack_stacked(&self, step_height: u8, stack: Option<u16>) -> ([u8; 2], Option<CellDetail>) = (self, step_height, stack);
});
access!(TerrainAccess for Terrain<'_> {
    fn z_occ(&self, position: WorldPos, radius: u8) -> i32 = (self, position, radius);
});
access!(SourceAccess for TerrainSource<'_> {
    fn validate(&self) -> Result<(), TerrainError> = (self);
});
access!(BodyAccess for Body {
    fn is_resting(&self, position: &WorldPos) -> bool = (self, position);
});

/// The fields of a [`TerrainSource`].
#[derive(Clone, Copy)]
pub struct TerrainParts<'a> {
    pub width: u16,
    pub height: u16,
    pub step_height: u8,
    pub heights: &'a [u8],
    pub details: &'a [CellDetail],
    pub stacks: &'a [StackEntry],
}

impl<'a> TerrainParts<'a> {
    pub fn source(self) -> TerrainSource<'a> {
        let Self {
            width,
            height,
            step_height,
            heights,
            details,
            stacks,
        } = self;
        TerrainSource {
            width,
            height,
            step_height,
            heights,
            details,
            stacks,
        }
    }
}
