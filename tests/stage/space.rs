//! Coordinates, picking and diamonds, with the cases that the usual formulas get wrong.

use super::{Set, grid, support};
use dimetric::internal::DiamondSide;
use dimetric::internal::format::Mask;
use dimetric::space::{Cell, Dock, Facing, Fx, Projection, ScreenPos, ViewPos, WorldPos};

fn cell_at(x: i32, y: i32) -> Cell {
    Projection::dock(Dock::new(0))
        .unproject(ViewPos::new(x, y), Fx::ZERO)
        .cell()
}

#[test]
fn pixels_beside_a_vertex_belong_to_the_right_cell() {
    assert_eq!(cell_at(1, 15), Cell::new(1, 0));
    assert_eq!(cell_at(0, -1), Cell::new(-1, -1));
}

#[test]
fn every_pixel_is_in_the_one_diamond_that_holds_it() {
    for (x, y) in (-48..48).flat_map(|x| (-24..24).map(move |y| (x, y))) {
        let holds = |cell: &Cell| {
            let (dx, dy) = (
                x - i32::from(cell.x - cell.y) * 16,
                y - i32::from(cell.x + cell.y + 1) * 8,
            );
            (2 * dx + 1).abs() + 2 * (2 * dy + 1).abs() < 32
        };
        let cells = (-5..5).flat_map(|x| (-5..5).map(move |y| Cell::new(x, y)));
        assert_eq!(
            cells.filter(holds).collect::<Vec<_>>(),
            [cell_at(x, y)],
            "pixel {x}, {y}"
        );
    }
}

#[test]
fn each_dock_is_the_last_with_its_axes_turned() {
    let (point, turned) = (WorldPos::new(37, 11, 5), WorldPos::new(11, -37, 5));
    for dock in 0..4 {
        let project = |dock, point| Projection::dock(Dock::new(dock)).project(point);
        assert_eq!(project(dock + 1, point), project(dock, turned));
    }
}

#[test]
fn the_pad_points_the_same_way_on_screen_in_every_dock() {
    for dock in Dock::ALL {
        for (x, y) in [
            (1, 0),
            (1, 1),
            (0, 1),
            (-1, 1),
            (-1, 0),
            (-1, -1),
            (0, -1),
            (1, -1),
        ] {
            let way = Facing::on_screen(x, y, dock)
                .unwrap()
                .vector(Fx::from_num(32));
            let seen = Projection::dock(dock).project(WorldPos::default() + way);
            assert_eq!((seen.x.signum(), seen.y.signum()), (x, y), "{dock:?}");
        }
    }
}

/// A mask from its diamond's left, front and right vertices.
fn diamond(left: (i32, i32), front: (i32, i32), right: (i32, i32)) -> Mask {
    let sides = [
        front.0 - left.0,
        front.1 - left.1,
        right.0 - front.0,
        front.1 - right.1,
    ];
    Mask {
        front: [front.0 as i16, front.1 as i16],
        sides: sides.map(|side| side as u8),
        ..Mask::default()
    }
}

#[test]
fn points_in_the_wedges_beside_a_diamond_are_classified() {
    let cell = diamond((-16, 8), (0, 16), (16, 8));
    assert_eq!(cell.side(-20, 9), DiamondSide::Front);
    assert_eq!(cell.side(20, 7), DiamondSide::Behind);
    assert_eq!(cell.side(0, 8), DiamondSide::Inside);
    assert_eq!(cell.side(-10, 2), DiamondSide::Behind);
    assert_eq!(cell.side(10, 14), DiamondSide::Front);
}

#[test]
fn a_long_diamond_agrees_with_its_footprint() {
    // A wall from x = 0 to 128 and y = 0 to 32: a bounding rectangle would say nothing of this.
    let wall = diamond((-32, 16), (96, 80), (128, 64));
    for (sx, depth) in (-31..128).flat_map(|sx| (-20..100).map(move |depth| (sx, depth))) {
        let (x, y) = (2 * depth + sx, 2 * depth - sx);
        let expected = if x >= 256 || y >= 64 {
            DiamondSide::Front
        } else if x < 0 || y < 0 {
            DiamondSide::Behind
        } else {
            DiamondSide::Inside
        };
        assert_eq!(wall.side(sx, depth), expected, "{sx}, {depth}");
    }
}

#[test]
fn every_pixel_picks_the_cell_that_drew_it() {
    // A pillar of height 4 in front of a pit, from each side.
    let height = |x: usize, y: usize| match (x, y) {
        (5 | 8, 5 | 8) => 7,
        (6 | 7, 6 | 7) => 1,
        _ => 3,
    };
    let mut set = Set::new(&support::map_from_toml(&format!(
        "turn_steps = 0\n{}",
        grid(14, height)
    )));
    for dock in Dock::ALL {
        set.look(dock, WorldPos::new(150, 130, 18));
        let origin = set.stage.to_screen(WorldPos::default());
        let mut sky = 0;
        for (x, y) in (0..240).flat_map(|x| (0..160).map(move |y| (x, y))) {
            // March down the ray, between the quarters at which it crosses cells' edges.
            let (sx, sy) = (f64::from(x - origin.x) + 0.5, f64::from(y - origin.y) + 0.5);
            let expected = (0..200)
                .rev()
                .map(|n| f64::from(n) / 4.0 + 0.124)
                .find_map(|z| {
                    let (u, v) = (sy + z + sx / 2.0, sy + z - sx / 2.0);
                    let (wx, wy) = [(u, v), (-v, u), (-u, -v), (v, -u)][usize::from(dock.index())];
                    let (column, row) = ((wx / 16.0).floor(), (wy / 16.0).floor());
                    let inside = (0.0..14.0).contains(&column) && (0.0..14.0).contains(&row);
                    (inside && z < (height(column as usize, row as usize) * 6) as f64 + 0.2)
                        .then_some(Cell::new(column as i16, row as i16))
                });
            sky += usize::from(expected.is_none());
            assert_eq!(
                set.stage.pick(ScreenPos::new(x, y)).map(|pick| pick.cell),
                expected,
                "{dock:?}, pixel {x}, {y}"
            );
        }
        assert!(sky < 10_000);
    }
}
