//! Highlights on the host's screen, against polygons in floating point.

use crate::ground::{Dice, height};
use crate::support::{map_from_csv, map_from_toml, plain_sheet};
use dimetric::host::{Pixels, Renderer};
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Turn, ViewPos, WorldPos, WorldVec};
use dimetric::tactics::Spot;
use dimetric::{Error, Highlight, Map, Reserve, Stage};
use dimetric_bake::{Options, bake_map};

const COLOURS: [Highlight; 4] = [
    Highlight::Blue,
    Highlight::Red,
    Highlight::Green,
    Highlight::Yellow,
];

/// The rim and the fill that the tests give a colour.
fn inks(colour: Highlight) -> [u16; 2] {
    [0x7C01 + colour as u16, 0x7C11 + colour as u16]
}

struct Rig {
    stage: Stage,
    renderer: Box<Renderer>,
    /// The same map, with no highlights.
    bare: (Stage, Box<Renderer>),
    marks: Vec<(Spot, Highlight)>,
}

impl Rig {
    fn new(map: &Map<'static>) -> Self {
        let mut stage = dimetric::stage!(map, sprites: 2, highlights: 128).unwrap();
        for colour in COLOURS {
            stage.set_highlight_colours(colour, inks(colour)[0], inks(colour)[1]);
        }
        let renderer = |reserve| Box::new(Renderer::new(reserve).unwrap());
        let bare = (
            dimetric::stage!(map, sprites: 2).unwrap(),
            renderer(Reserve::NONE),
        );
        Self {
            stage,
            renderer: renderer(Reserve::NONE.highlights()),
            bare,
            marks: Vec::new(),
        }
    }

    /// Highlights the `count` spots nearest to a cell, and looks at it.
    fn light(&mut self, (x, y): (i16, i16), count: usize, colour: impl Fn(Spot) -> Highlight) {
        let (width, rows) = self.stage.map().size();
        let cells = (0..width as i16).flat_map(|x| (0..rows as i16).map(move |y| (x, y)));
        let mut spots: Vec<Spot> = cells
            .flat_map(|(x, y)| [Spot::ground(x, y), Spot::deck(x, y)])
            .collect();
        spots.retain(|&spot| self.stage.board().height(spot).is_some());
        spots.sort_by_key(|spot| spot.distance(Spot::ground(x, y)));
        self.marks = spots
            .iter()
            .take(count)
            .map(|&spot| (spot, colour(spot)))
            .collect();
        self.stage.clear_highlights();
        for &(spot, colour) in &self.marks {
            self.stage.highlight(spot, colour).unwrap();
        }
        self.look(
            self.stage.dock(),
            self.stage.board().position(spots[0]).unwrap(),
        );
    }

    fn look(&mut self, dock: Dock, at: WorldPos) {
        for stage in [&mut self.stage, &mut self.bare.0] {
            stage.set_dock(dock);
            stage.look_at(at);
            stage.snap_camera();
        }
    }

    fn settle(&mut self) {
        let frames = (1..100).find(|_| {
            self.renderer.commit(&mut self.stage);
            !self.stage.highlights_pending()
        });
        assert!(frames.is_some(), "the highlights were never finished");
    }

    fn draw(&mut self) -> Pixels {
        *self.renderer.draw(&mut self.stage)
    }

    fn expected(&mut self) -> Pixels {
        let mut nearest = vec![f64::MIN; 240 * 160];
        let mut pixels = *self.bare.1.draw(&mut self.bare.0);
        let ((view, corner), scenery) = (self.stage.view(), self.stage.map().first_state());
        for &(spot, colour) in &self.marks {
            let surface = self
                .stage
                .terrain()
                .cell(spot.cell)
                .surface(spot.level)
                .unwrap();
            let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(east, south)| {
                let (mut x, mut y) = (
                    16.0 * (f64::from(spot.cell.x) + east),
                    16.0 * (f64::from(spot.cell.y) + south),
                );
                for _ in 0..self.stage.dock().index() {
                    (x, y) = (y, -x);
                }
                let z = height(&surface, east, south);
                [
                    x - y - f64::from(corner.x),
                    (x + y) / 2.0 - z - f64::from(corner.y),
                    z,
                ]
            });
            let near = |axis: usize, size: i32| {
                (corners[0][axis] as i32 - 48).max(0)..(corners[0][axis] as i32 + 48).min(size)
            };
            for (x, y) in near(0, 240).flat_map(|x| near(1, 160).map(move |y| (x, y))) {
                // How far the pixel's centre is inside each edge, straight up or down.
                let inside = [0, 1, 2, 3].map(|edge| {
                    let (from, to) = (corners[edge], corners[(edge + 1) % 4]);
                    let line = from[1]
                        + (to[1] - from[1]) * (f64::from(x) + 0.5 - from[0]) / (to[0] - from[0]);
                    (f64::from(y) + 0.5 - line) * (to[0] - from[0]).signum()
                });
                let depth = inside.into_iter().fold(f64::MAX, f64::min);
                let z = height(
                    &surface,
                    inside[3] / (inside[3] + inside[1]),
                    inside[0] / (inside[0] + inside[2]),
                );
                if depth >= 0.5
                    && z > nearest[(y * 240 + x) as usize]
                    && f64::from(view.height_at(ViewPos::new(corner.x + x, corner.y + y), &scenery))
                        < z + 1.0 - 1e-9
                {
                    nearest[(y * 240 + x) as usize] = z;
                    pixels[(y * 240 + x) as usize] = inks(colour)[usize::from(depth >= 1.5)];
                }
            }
        }
        pixels
    }

    /// Returns how many pixels are highlighted.
    #[track_caller]
    fn check(&mut self) -> usize {
        let (drawn, expected) = (self.draw(), self.expected());
        assert_eq!(self.stage.stats().highlight_tiles_dropped, 0);
        let wrong: Vec<_> = (0..drawn.len())
            .filter(|&n| drawn[n] != expected[n])
            .map(|n| (n % 240, n / 240))
            .collect();
        assert!(
            wrong.is_empty(),
            "{:?}: {} wrong pixels, from {:?}",
            self.stage.map(),
            wrong.len(),
            wrong[0]
        );
        lit(&drawn)
    }

    /// Requires a dot on each cell's middle, and nothing elsewhere, from this many degrees round.
    #[track_caller]
    fn check_dots(&mut self, degrees: f64) {
        let (drawn, corner) = (self.draw(), self.stage.view().1);
        assert_eq!(self.stage.stats().highlight_tiles_dropped, 0);
        let (sin, cos) = degrees.to_radians().sin_cos();
        let middles = Vec::from_iter(self.marks.iter().map(|&(spot, colour)| {
            let cell = self.stage.terrain().cell(spot.cell);
            let z = height(&cell.surface(spot.level).unwrap(), 0.5, 0.5);
            let [x, y] = [spot.cell.x, spot.cell.y].map(|at| 16.0 * f64::from(at) + 8.0);
            let (x, y) = (x * cos + y * sin, y * cos - x * sin);
            let (across, down) = (x - y, (x + y) / 2.0 - z);
            (
                across - f64::from(corner.x),
                down - f64::from(corner.y),
                colour,
            )
        }));
        for (index, pixel) in drawn.iter().enumerate() {
            let (x, y) = ((index % 240) as f64 + 0.5, (index / 240) as f64 + 0.5);
            // A dot is 10×6 px, and may be a pixel and a half to the right.
            let within = |across: f64, down: f64| {
                let is_near = move |it: &&(f64, f64, _)| {
                    (x - 0.5 - it.0).abs() < across && (y - it.1).abs() < down
                };
                middles.iter().filter(is_near)
            };
            if COLOURS.map(inks).as_flattened().contains(pixel) {
                let mut owners = within(6.0, 3.5);
                assert!(
                    owners.any(|it| inks(it.2).contains(pixel)),
                    "{x}, {y} at {degrees}°"
                );
            } else {
                assert_eq!(within(3.0, 1.4).count(), 0, "{x}, {y} at {degrees}°");
            }
        }
    }

    #[track_caller]
    fn check_every_dock(
        &mut self,
        at: (i16, i16),
        count: usize,
        colour: impl Fn(Spot) -> Highlight + Copy,
    ) {
        for dock in Dock::ALL {
            self.look(dock, WorldPos::default());
            self.light(at, count, colour);
            self.settle();
            assert!(self.check() > 20 * self.marks.len());
        }
    }
}

fn lit(pixels: &Pixels) -> usize {
    pixels
        .iter()
        .filter(|pixel| COLOURS.map(inks).as_flattened().contains(pixel))
        .count()
}

fn csv(side: usize, mut steps: impl FnMut() -> i32) -> String {
    let mut row = || {
        (0..side)
            .map(|_| steps().to_string())
            .collect::<Vec<_>>()
            .join(",")
            + "\n"
    };
    (0..side).map(|_| row()).collect()
}

/// 12×12 cells of random heights.
fn noise(dice: &mut Dice, spread: i32, step: u8) -> Map<'static> {
    let heights = csv(12, || 1 + dice.below(spread)).replace(',', " ");
    map_from_toml(&format!(
        "turn_steps = 0\nstep = {step}\n[grid]\nheights = \'\'\'\n{heights}\'\'\'"
    ))
}

#[test]
fn sixty_cells_equal_the_reference_all_over_the_projects_maps() {
    for name in ["schoolyard", "millpond", "hilltop", "glen"] {
        let path = format!("{}/maps/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let mut rig = Rig::new(
            &bake_map(path, &Options::default().turn_steps(0))
                .unwrap()
                .leak(),
        );
        for (x, y) in [2, 6, 10]
            .into_iter()
            .flat_map(|x| [(x, 2), (x, 6), (x, 10)])
        {
            rig.check_every_dock((x, y), 60, |spot| {
                COLOURS[usize::from(spot.distance(Spot::ground(x, y)) < 2)]
            });
        }
    }
}

#[test]
fn sixty_cells_fit_on_maps_of_noise() {
    let mut dice = Dice(4);
    for (spread, step) in [2, 3, 4, 6, 9]
        .into_iter()
        .flat_map(|spread| [3, 5, 6, 8].map(|step| (spread, step)))
    {
        Rig::new(&noise(&mut dice, spread, step)).check_every_dock((6, 6), 60, |_| Highlight::Blue);
    }
}

#[test]
fn ramps_bridges_and_towers_in_four_colours() {
    let map = map_from_toml(include_str!("slopes.toml"));
    Rig::new(&map).check_every_dock((2, 2), 26, |spot| {
        COLOURS[(spot.cell.x + spot.cell.y) as usize % 4]
    });
}

#[test]
fn tiles_that_do_not_fit_are_counted_and_left_blank() {
    let mut dice = Dice(5);
    let mut rig = Rig::new(&noise(&mut dice, 4, 3));
    rig.light((6, 6), 128, |spot| {
        COLOURS[(spot.cell.x + 2 * spot.cell.y) as usize % 4]
    });
    rig.settle();
    let (drawn, expected, bare) = (
        rig.draw(),
        rig.expected(),
        *rig.bare.1.draw(&mut rig.bare.0),
    );
    let wrong: Vec<usize> = (0..drawn.len())
        .filter(|&n| drawn[n] != expected[n])
        .collect();
    assert!(wrong.iter().all(|&n| drawn[n] == bare[n]));
    assert!(
        (1..=64 * usize::from(rig.stage.stats().highlight_tiles_dropped)).contains(&wrong.len())
    );
}

#[test]
fn they_keep_up_with_a_camera_at_two_pixels_a_frame_across_a_large_map() {
    let mut rig = Rig::new(&map_from_csv(&csv(40, || 1), 0));
    rig.marks = (0..40)
        .flat_map(|n| {
            [
                (Spot::ground(n, 39 - n), Highlight::Red),
                (Spot::ground(n, n), Highlight::Blue),
            ]
        })
        .collect();
    rig.marks
        .iter()
        .for_each(|&(spot, colour)| rig.stage.highlight(spot, colour).unwrap());
    for (start, east) in [
        (WorldPos::new(40, 600, 6), [1, -1]),
        (WorldPos::new(600, 600, 6), [-1, -1]),
    ] {
        rig.look(Dock::new(0), start);
        rig.renderer.commit(&mut rig.stage);
        rig.settle();
        for step in 0..560 {
            rig.look(
                Dock::new(0),
                start + WorldVec::new(step * east[0], step * east[1], 0),
            );
            assert!(rig.check() > 0);
        }
    }
}

#[test]
fn a_large_change_shows_dots_at_once_and_a_small_one_leaves_the_rest_whole() {
    let mut rig = Rig::new(&map_from_csv(&csv(10, || 1), 0));
    rig.light((5, 5), 60, |_| Highlight::Blue);
    rig.check_dots(0.0);
    rig.settle();
    rig.light((5, 5), 41, |_| Highlight::Red);
    rig.check_dots(0.0);
    let (dots, new) = (rig.draw(), rig.expected());
    assert!(rig.stage.highlights_pending());
    while rig.stage.highlights_pending() {
        assert!([dots, new].contains(&rig.draw()));
    }
    let old = rig.draw();
    assert!(old == new);

    rig.stage.unhighlight(rig.marks.remove(3).0);
    rig.marks[7].1 = Highlight::Green;
    rig.stage
        .highlight(rig.marks[7].0, Highlight::Green)
        .unwrap();
    let new = rig.expected();
    while rig.stage.highlights_pending() {
        assert!([old, new].contains(&rig.draw()));
    }
    rig.check();
    rig.stage.clear_highlights();
    assert_eq!(lit(&rig.draw()), 0);
}

#[test]
fn every_cell_has_its_dot_in_every_frame_of_a_turn() {
    let mut dice = Dice(6);
    let rough = csv(12, || 1 + dice.below(5));
    let mut rig = Rig::new(&map_from_csv(&rough, 12));
    rig.light((6, 6), 61, |spot| COLOURS[spot.cell.x as usize % 4]);
    rig.settle();
    (0..4).for_each(|_| rig.stage.turn(Turn::Right));
    // Off to one side, so that dots cross the screen's edges.
    rig.stage.look_at(WorldPos::new(30, 170, 0));
    let (mut steps, mut last) = (0, rig.stage.view().0.projection());
    while rig.stage.is_turning() {
        rig.stage.tick();
        let projection = rig.stage.view().0.projection();
        steps += u32::from(std::mem::replace(&mut last, projection) != projection);
        rig.check_dots(f64::from(steps) * 7.5);
    }
    assert_eq!(steps, 48);
    rig.look(Dock::new(0), WorldPos::new(80, 80, 6));
    rig.settle();
    assert!(rig.check() > 0);
}

#[test]
fn a_floor_that_a_switch_takes_away_has_no_dot() {
    let mut rig = Rig::new(&map_from_toml(
        "turn_steps = 0\n[grid]\nheights = '1 1 1'\n\
         [[switch]]\nname = 'plank'\nstates = ['laid', 'gone']\n\
         [[bridge]]\nat = [1, 0]\nheight = 8\nswitch = 'plank'\nstate = 'laid'",
    ));
    rig.light((1, 0), 4, |_| Highlight::Blue);
    let all = rig.marks.clone();
    rig.stage.set_switch("plank", "gone").unwrap();
    rig.marks.retain(|&(spot, _)| spot != Spot::deck(1, 0));
    rig.stage.set_highlight_budget(Some(0));
    rig.check_dots(0.0);
    rig.stage.set_switch("plank", "laid").unwrap();
    rig.marks = all;
    assert_eq!(rig.marks.len(), 4);
    rig.check_dots(0.0);
}

#[test]
fn marks_that_change_in_every_frame_still_appear() {
    let mut rig = Rig::new(&map_from_csv(&csv(10, || 1), 0));
    let appeared = (0..40).any(|frame| {
        rig.light((5, 5), 40 + frame % 2, |_| Highlight::Blue);
        // More than their dots.
        lit(&rig.draw()) > 40 * 100
    });
    assert!(appeared);
}

#[test]
fn actors_cover_them_and_another_stage_does_not_spoil_them() {
    let map = map_from_csv(&csv(6, || 1), 0);
    let mut rig = Rig::new(&map);
    rig.light((3, 3), 36, |_| Highlight::Blue);
    rig.settle();
    let mut other = Rig::new(&map);
    other.light((1, 1), 5, |_| Highlight::Red);
    (0..20).for_each(|_| rig.renderer.commit(&mut other.stage));
    rig.settle();
    rig.check();
    rig.stage
        .spawn(&plain_sheet([16, 32], 0x1234), WorldPos::new(56, 56, 6))
        .unwrap();
    assert_eq!(
        rig.draw().iter().filter(|&&pixel| pixel == 0x1234).count(),
        16 * 32
    );
}

#[test]
fn bad_requests_are_refused_and_a_new_map_starts_clear() {
    let map = map_from_csv(&csv(3, || 1), 0);
    let mut none = dimetric::stage!(&map, sprites: 1).unwrap();
    assert!(matches!(
        none.highlight(Spot::ground(0, 0), Highlight::Red),
        Err(Error::Invalid(_))
    ));
    let mut one = dimetric::stage!(&map, sprites: 1, cells: (3, 3), highlights: 1).unwrap();
    let mut light = |spot| one.highlight(spot, Highlight::Red);
    assert!(light(Spot::deck(0, 0)).is_err() && light(Spot::ground(-1, 0)).is_err());
    assert_eq!(
        [light(Spot::ground(0, 0)), light(Spot::ground(0, 0))],
        [Ok(()), Ok(())]
    );
    assert_eq!(
        light(Spot::ground(1, 0)),
        Err(Error::Full {
            what: "highlights",
            capacity: 1
        })
    );
    one.change_map(&map).unwrap();
    (0..30).for_each(|_| one.tick());
    assert_eq!(one.highlight(Spot::ground(1, 0), Highlight::Red), Ok(()));
}
