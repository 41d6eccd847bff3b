//! The benchmarks, a file each. To add one: list it here, run `./run bench --record NAME`, and
//! write its method above its new table in `docs/performance.md`.

use crate::row::Row;

mod bodies;
mod boxes;
mod crowd;
mod paths;
mod scenery;
mod town;

type Measure = fn() -> Vec<Row>;

pub const ALL: &[(&str, Measure)] = &[
    // One a line, in the order that they are printed.
    ("crowd", crowd::measure),
    ("paths", paths::measure),
    ("town", town::measure),
    ("cut", scenery::cut),
    ("background", scenery::background),
    ("boxes", boxes::measure),
    ("bodies", bodies::measure),
];
