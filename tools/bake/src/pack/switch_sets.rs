//! The sets of switches that live tiles depend on, where those do not fit in the tiles themselves.

use crate::Error;
use crate::scene::Scene;
use dimetric::internal::format::LiveTile;
use indexmap::IndexSet;

/// Each has a bit for each switch.
#[derive(Clone, Default)]
pub(super) struct SwitchSets(IndexSet<u64>);

impl SwitchSets {
    /// The most that a live tile can name.
    const MOST: usize = u16::MAX as usize;

    /// The `depends` of a live tile with these switches, and no clock. `None` if there is no room.
    pub fn depends(&mut self, switches: u64) -> Option<u32> {
        if switches < u64::from(LiveTile::CLOCK) {
            return Some(switches as u32);
        }
        let number = u16::try_from(self.0.insert_full(switches).0 + 1).ok()?;
        Some(u32::from(number) << LiveTile::SET_SHIFT | switches as u32 & (LiveTile::CLOCK - 1))
    }

    /// Live tiles that count in `theirs`, made to count in these.
    pub fn adopt(&mut self, tiles: &[LiveTile], theirs: &Self) -> Option<Vec<LiveTile>> {
        let adopt = |&tile: &LiveTile| match (tile.depends >> LiveTile::SET_SHIFT).checked_sub(1) {
            None => Some(tile),
            Some(set) => Some(LiveTile {
                depends: self.depends(theirs.0[set as usize])? | tile.depends & LiveTile::CLOCK,
                ..tile
            }),
        };
        tiles.iter().map(adopt).collect()
    }

    pub fn words(&self) -> Vec<[u32; 2]> {
        self.0
            .iter()
            .map(|&set| [set as u32, (set >> 32) as u32])
            .collect()
    }

    pub fn too_many(scene: &Scene) -> Error {
        let cause = format!(
            "the switches overlap on screen in more than {} ways",
            Self::MOST
        );
        Error::new(&scene.source, cause).with_help("move the switches apart")
    }
}
