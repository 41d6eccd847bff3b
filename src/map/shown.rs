//! What a frame shows of a map.

use super::{Map, MapState, View};

/// A map from one angle, as its switches stand.
pub(crate) struct ShownMap {
    pub map: Map<'static>,
    pub view: View<'static>,
    pub view_number: u8,
    pub state: MapState,
}
