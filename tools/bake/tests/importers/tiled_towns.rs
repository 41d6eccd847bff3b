//! Tilesets are drawn from known solids, random towns are laid with them, and what the importer
//! makes of each is compared with the true town from the docks that Tiled never showed.

#[path = "towns/artist.rs"]
mod artist;
#[path = "towns/plan.rs"]
mod plan;
#[path = "towns/solids.rs"]
mod solids;

use std::collections::{HashMap, HashSet};

use dimetric::space::{Dock, Projection, WorldPos};
use dimetric_bake::internal::import::load;
use dimetric_bake::internal::scene::{DVec2, DVec3, Scene};

use crate::{Folder, view};
use artist::{Outline, Style};
use plan::{SIDE, Town};
use solids::{Eye, TILE};

/// The pixels that show something over the ground. The ground is left out,
/// because it would be most of any silhouette and is never wrong.
type Raised = HashSet<[i32; 2]>;

/// A line that is drawn round things, `line` px wide, is part of their silhouettes.
fn true_view(town: &Town, line: f64, dock: usize) -> Raised {
    let eye = Eye([(16, 0), (0, 16)].map(|(x, y)| {
        let at = Projection::dock(Dock::ALL[dock]).project(WorldPos::new(x, y, 0));
        DVec2::new(at.x.into(), at.y.into()) / 16.0
    }));
    let mut raised = Raised::new();
    for tile in town.tiles.iter().filter(|it| it.storey > 0) {
        let [x, y] = tile.cell.map(|it| f64::from(it) * TILE);
        for part in tile
            .parts
            .iter()
            .map(|it| it.moved(DVec3::new(x, y, town.base(tile.storey))))
        {
            let (min, max) = part.extent(eye);
            let (min, max) = (min - line, max + line);
            for y in min.y.floor() as i32..max.y.ceil() as i32 {
                for x in min.x.floor() as i32..max.x.ceil() as i32 {
                    let centre = DVec2::new(x.into(), y.into()) + 0.5;
                    let steps = [DVec2::ZERO, DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y];
                    let hit = steps
                        .iter()
                        .find_map(|&step| part.hit(eye, centre + step * line));
                    raised.extend(hit.filter(|it| it.0 > town.ground + 0.1).map(|_| [x, y]));
                }
            }
        }
    }
    raised
}

/// The part of the two silhouettes' union that both have.
fn overlap(town: &Town, style: &Style, scene: &Scene, dock: usize) -> f64 {
    let line = f64::from(style.outline == Outline::Outside) * 2.0 * TILE / f64::from(style.width);
    let (wanted, picture) = (true_view(town, line, dock), view(scene, dock));
    let found = picture
        .pixels()
        .filter(|it| f64::from(it.1.z) > town.ground + 0.1);
    let found: Vec<[i32; 2]> = found.map(|(at, _)| [at.x, at.y]).collect();
    let both = found.iter().filter(|&at| wanted.contains(at)).count();
    both as f64 / (wanted.len() + found.len() - both) as f64
}

/// The part of the cells with something on them that are blocked if, and only if, they should be.
/// An empty cell counts only if it is wrongly blocked.
fn agreement(town: &Town, scene: &Scene) -> f64 {
    let mut wanted: HashMap<[i32; 2], bool> = HashMap::new();
    for tile in town.tiles.iter().filter(|it| it.storey > 0) {
        *wanted.entry(tile.cell).or_default() |= tile.blocks;
    }
    let cells = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| [x, y]));
    let blocked = |[x, y]: [i32; 2]| scene.grid.get(x, y).unwrap().ground.unwrap().blocked;
    let wrong = cells.filter(|&it| blocked(it) != wanted.get(&it).is_some_and(|&it| it));
    1.0 - wrong.count() as f64 / wanted.len() as f64
}

fn check(seeds: std::ops::Range<u64>) {
    let (mut least, mut failures) = ([1.0f64; 2], Vec::new());
    for seed in seeds {
        let pick = |step: u64, count: u64| ((seed + seed / step) % count) as usize;
        let style = Style {
            width: [32, 64, 48, 128][seed as usize % 4],
            outline: [Outline::None, Outline::Inside, Outline::Outside][seed as usize % 3],
            sun: [[-1.0, 2.0, 4.0], [2.0, -0.5, 3.0]][pick(4, 2)],
            grain: [0.0, 0.1, 0.25][pick(3, 3)],
            offsets: pick(2, 2) == 0,
        };
        let (town, folder) = (Town::new(seed, [0.0, TILE][pick(5, 2)]), Folder::new());
        let scene = load(style.write(&town, &folder)).unwrap();
        if [scene.grid.width(), scene.grid.depth()] != [SIDE as usize; 2] {
            failures.push(format!("town {seed} has grown"));
            continue;
        }
        let (overlaps, agreement) = (
            [1, 2, 3].map(|dock| overlap(&town, &style, &scene, dock)),
            agreement(&town, &scene),
        );
        let worst = overlaps.into_iter().fold(1.0, f64::min);
        least = [least[0].min(worst), least[1].min(agreement)];
        let report =
            format!("town {seed}: overlaps {overlaps:.3?}, cells {agreement:.3}, {style:?}");
        println!("{report}");
        if worst < 0.95 || agreement < 0.98 {
            failures.push(format!("{report}\n  its lots, row by row: {:?}", town.lots));
        }
    }
    println!(
        "least overlap {:.3}, least agreement {:.3}",
        least[0], least[1]
    );
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn towns_of_known_solids_come_back_from_their_pictures() {
    check(0..24);
}

#[test]
#[ignore = "a soak of some minutes"]
fn many_more_towns_come_back() {
    check(24..300);
}
