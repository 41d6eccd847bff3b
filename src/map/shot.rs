//! What a frame shows of a map.

use super::{Map, Scenery, View};
use crate::space::ViewPos;

/// The map as the camera sees it in this frame.
pub(crate) struct Shot {
    pub map: Map<'static>,
    pub view: View<'static>,
    pub view_number: u8,
    pub scenery: Scenery,
    /// The view pixel at the screen's top-left corner.
    pub corner: ViewPos,
    pub brightness: u8,
}
