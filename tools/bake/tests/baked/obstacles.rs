//! The boxes that stop missiles. The ground of these scenes is 6 px high.

use crate::{YARD, bake, flat, scene};
use dimetric::Map;
use dimetric::internal::format::Obstacle;
use dimetric::internal::prelude::*;

fn in_cell(map: Map<'_>, x: usize, y: usize) -> &[Obstacle] {
    let (header, blob) = (map.header(), map.as_bytes());
    let starts: &[u32] = header.obstacle_starts.get(blob).unwrap();
    let cell = y * usize::from(header.width) + x;
    &header.obstacles.get(blob).unwrap()[starts[cell] as usize..starts[cell + 1] as usize]
}

fn stops(map: Map<'_>, x: usize, y: usize, z: u16) -> bool {
    in_cell(map, x / 16, y / 16).iter().any(|it| {
        let [west, north, east, south] = it.area.map(usize::from);
        (west..east).contains(&(x % 16))
            && (north..south).contains(&(y % 16))
            && (it.bottom..it.top).contains(&z)
    })
}

fn with(scenery: &str) -> Map<'static> {
    bake(&scene(&(flat(5) + scenery)), 0).leak()
}

#[test]
fn cliffs_ramps_and_water_are_not_obstacles() {
    let toml =
        "[grid]\nheights = '''\n9 1 0~\n3 1 .\n1 5 2#\n'''\n[[ramp]]\nat = [1, 1]\nup = 'west'";
    assert_eq!(bake(&scene(toml), 0).map().header().obstacles.count, 0);
}

#[test]
fn a_box_is_solid_and_exact() {
    let map = with("[[solid]]\nshape = 'box'\nat = [1, 1]\nsize = [3, 2.5]\nheight = 30");
    let found = |x, y| {
        Vec::from_iter(
            in_cell(map, x, y)
                .iter()
                .map(|it| (it.area, it.bottom, it.top)),
        )
    };
    assert_eq!(found(2, 2), [([0, 0, 16, 16], 6, 36)]);
    assert_eq!(found(3, 3), [([0, 0, 16, 8], 6, 36)]);
    assert_eq!(map.header().obstacles.count, 9);
}

#[test]
fn a_snowball_passes_over_a_fence_and_through_its_pen_but_not_through_it() {
    let corners = ["[0, 0]", "[1, 0]", "[1, 1]", "[0, 1]", "[0, 0]"];
    let fence = |ends: &[&str]| format!("[[fence]]\nfrom = {}\nto = {}\n", ends[0], ends[1]);
    let map = with(&String::from_iter(corners.windows(2).map(fence)));
    for along in 3..13 {
        for across in [0..2, 14..18] {
            assert!(
                across.clone().any(|x| stops(map, x, along, 12)),
                "{across:?} {along}"
            );
            assert!(
                across.clone().any(|y| stops(map, along, y, 12)),
                "{along} {across:?}"
            );
        }
        assert!(!stops(map, 8, along, 12));
        assert!((0..32).all(|x| !stops(map, x, along, 28)));
    }
}

#[test]
fn there_is_room_under_a_canopy_and_beside_its_trunk() {
    let map = with(
        "[[solid]]\nshape = 'cylinder'\ncentre = [2.5, 2.5]\nsize = [0.25, 0.25]\nheight = 30\n\
         [[solid]]\nshape = 'ball'\ncentre = [2.5, 2.5]\nsize = [2.5, 2.5]\nz = 32\nheight = 36",
    );
    assert!((6..66).all(|z| stops(map, 40, 40, z)));
    assert!(
        (24..56).all(|x| stops(map, x, 34, 50) && !stops(map, x, 34, 24) && !stops(map, x, 34, 70))
    );
}

#[test]
fn boxes_follow_a_roof() {
    let map = with(
        "[[solid]]\nname = 'a'\nshape = 'box'\nat = [0, 0]\nsize = [5, 4]\nheight = 30\n\
         [[solid]]\nshape = 'gable'\non = 'a'\nheight = 32\noverhang = 0",
    );
    for (x, y) in (0..80).flat_map(|x| (0..64).map(move |y| (x, y))) {
        let roof = 68 - (y as u16).abs_diff(32);
        assert!(
            (6..roof - 3).all(|z| stops(map, x, y, z)),
            "{x} {y}: {:?}",
            in_cell(map, x / 16, y / 16)
        );
        assert!(
            !stops(map, x, y, roof + 8),
            "{x} {y}: {:?}",
            in_cell(map, x / 16, y / 16)
        );
    }
}

#[test]
fn a_deck_has_room_under_it_and_a_switchs_boxes_know_their_state() {
    let map = bake(&scene(YARD), 0).leak();
    assert_eq!(
        [20, 37, 38, 41, 42].map(|z| stops(map, 24, 8, z)),
        [false, false, true, true, false]
    );
    let found = in_cell(map, 3, 2)
        .iter()
        .map(|it| (it.switch, it.state, it.top));
    assert_eq!(Vec::from_iter(found), [(1, 0, 26), (2, 1, 16), (2, 2, 150)]);
}
