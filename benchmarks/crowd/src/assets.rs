//! The maps and the sheets.

use dimetric::{Map, Sheet, include_map, include_sheet};

pub(super) static FIELD: Map = include_map!("field");

pub(super) static TOWN: Map = include_map!("town");

pub(super) static MARCHER: Sheet = include_sheet!("marcher");

pub(super) static PEOPLE: [Sheet; 3] = [
    include_sheet!("kid"),
    include_sheet!("scout"),
    include_sheet!("bruiser"),
];
