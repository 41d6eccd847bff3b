//! A walk grid from the floors that an importer found, and a place on it to start.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2};

use crate::scene::{CELL, Deck, Direction, Floor, HEADROOM, Marker, Scene, Side, WalkGrid};

/// Pixels in a step of height, for maps that are not made of steps. Floors keep their exact height.
pub(super) const STEP: u8 = 8;

/// A floor and what carries it.
#[derive(Clone, Copy)]
pub(super) struct Slab {
    pub floor: Floor,
    /// The height of the bottom of what carries it.
    pub underside: u16,
    pub water: bool,
}

/// Any number of floors for each cell.
pub(super) struct Surfaces {
    grid: WalkGrid,
    slabs: Vec<Vec<Slab>>,
}

impl Surfaces {
    pub fn new(width: usize, depth: usize) -> Self {
        Self {
            grid: WalkGrid::new(width, depth),
            slabs: vec![Vec::new(); width * depth],
        }
    }

    /// Of two floors at one height, the later counts.
    pub fn add(&mut self, cell: IVec2, slab: Slab) {
        if let Some(index) = self.grid.index(cell.x, cell.y) {
            self.slabs[index].push(slab);
        }
    }

    /// The lowest floor with headroom is a cell's ground, and the next is its deck. Higher ones count
    /// only where steps lead to them: the crown of a tree is no storey.
    pub fn into_grid(mut self) -> WalkGrid {
        let width = self.grid.width();
        let mut higher = Vec::new();
        for (index, mut slabs) in self.slabs.into_iter().enumerate() {
            slabs.sort_by_key(|slab| slab.underside);
            let mut storeys: Vec<Slab> = Vec::new();
            for slab in slabs {
                match storeys.last_mut() {
                    Some(below) if slab.underside < below.floor.top() + HEADROOM => {
                        if slab.floor.top() >= below.floor.top() {
                            *below = Slab {
                                underside: below.underside,
                                ..slab
                            };
                        }
                    }
                    _ => storeys.push(slab),
                }
            }
            let cell = self
                .grid
                .get_mut((index % width) as i32, (index / width) as i32);
            if let (Some(cell), Some(ground)) = (cell, storeys.first()) {
                (cell.ground, cell.water) = (Some(ground.floor), ground.water);
                cell.deck = storeys.get(1).map(|it| Deck {
                    floor: it.floor,
                    underside: it.underside,
                });
            }
            let place = [(index % width) as i32, (index / width) as i32];
            higher.extend(storeys.iter().skip(2).map(|it| {
                (
                    place,
                    Deck {
                        floor: it.floor,
                        underside: it.underside,
                    },
                )
            }));
        }
        let mut all = self.grid.clone();
        higher.retain(|&(cell, deck)| all.add_deck(cell, deck, None));
        if !higher.is_empty() {
            let lower = all.places().flat_map(|cell| {
                self.grid
                    .storeys(cell)
                    .into_iter()
                    .map(move |it| (cell, it))
            });
            let grounds = lower.filter(|(_, it)| it.underside.is_none());
            let joined = all.joined_to(grounds, STEP.into());
            for (cell, deck) in higher {
                let level = all
                    .storeys(cell)
                    .into_iter()
                    .find(|it| it.floor == deck.floor)
                    .map(|it| it.level.index());
                if level.is_some_and(|level| joined.contains(&(cell, level))) {
                    self.grid.add_deck(cell, deck, None);
                }
            }
        }
        self.grid
    }
}

/// Gives a map that has no marker `start` one in the middle of its largest stretch of open ground.
pub(super) fn add_start(scene: &mut Scene) {
    if scene.markers.iter().any(|marker| marker.name == "start") {
        return;
    }
    let grid = &scene.grid;
    let open = |at: IVec2| {
        let cell = grid.get(at.x, at.y).filter(|cell| !cell.water)?;
        cell.ground.filter(|floor| !floor.blocked)
    };
    let neighbours = |at: IVec2| {
        let joined = move |to: &IVec2| {
            let near =
                |(a, b): (Floor, Floor)| a.z.max(b.z) <= a.top().min(b.top()) + u16::from(STEP) / 2;
            let fenced = |floor: Floor| {
                if to.x != at.x {
                    floor.fence_x
                } else {
                    floor.fence_y
                }
            };
            open(at).zip(open(*to)).is_some_and(near) && !open(at.min(*to)).is_some_and(fenced)
        };
        Side::ALL
            .map(|side| at + IVec2::from(side.step()))
            .into_iter()
            .filter(joined)
    };
    let mut seen = vec![false; grid.cells().len()];
    let mut is_new = |at: &IVec2| {
        grid.index(at.x, at.y)
            .is_some_and(|it| !std::mem::replace(&mut seen[it], true))
    };
    let mut largest = Vec::new();
    for index in 0..grid.cells().len() {
        let first = IVec2::new((index % grid.width()) as i32, (index / grid.width()) as i32);
        let mut stretch: Vec<IVec2> = open(first)
            .map(|_| first)
            .into_iter()
            .filter(&mut is_new)
            .collect();
        let mut next = 0;
        while let Some(&from) = stretch.get(next) {
            stretch.extend(neighbours(from).filter(&mut is_new));
            next += 1;
        }
        if stretch.len() > largest.len() {
            largest = stretch;
        }
    }
    let middle = largest.iter().sum::<IVec2>() / largest.len().max(1) as i32;
    // The first picture should show the walker, so nothing may stand between it and dock 0.
    let hidden = |at: IVec2| {
        let z = open(at).map_or(0, |floor| floor.top());
        let steps = (1..=6).flat_map(|far| [(far, far), (far - 1, far), (far, far - 1)]);
        let mut front = steps.filter_map(|(x, y)| grid.get(at.x + x, at.y + y));
        front
            .any(|cell| cell.deck.is_some() || cell.ground.is_some_and(|it| it.blocked || it.z > z))
    };
    let rank = |&at: &IVec2| {
        (
            4 - neighbours(at).count(),
            hidden(at),
            at.distance_squared(middle),
        )
    };
    let Some((at, floor)) = largest
        .into_iter()
        .min_by_key(rank)
        .and_then(|at| Some((at, open(at)?)))
    else {
        return scene.warnings.push("found no ground to walk on".to_owned());
    };
    let centre = DVec2::splat(CELL / 2.0);
    scene.markers.push(Marker {
        name: "start".to_owned(),
        position: (at.as_dvec2() * CELL + centre).extend(floor.z_at(centre)),
        properties: BTreeMap::new(),
    });
}
