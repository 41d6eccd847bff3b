//! The command and the option for other programs' files.

use std::path::Path;

use dimetric_bake::internal::import::Files;

use crate::{Desk, assert_mentions, exits_with};

#[test]
fn a_tile_covers_as_many_cells_as_asked() {
    let desk = Desk::new();
    desk.write("one.csv", "0");
    desk.succeeds("preview one.csv -o tile.png");
    let map = r#"<map orientation="isometric" tilewidth="32" tileheight="16">
        <tileset firstgid="1"><tile id="0"><image source="tile.png"/>
        <properties><property name="shape" value="floor"/></properties></tile></tileset>
        <layer width="3" height="1"><data encoding="csv">1,1,1</data></layer></map>"#;
    desk.write("a.tmx", map);
    assert_mentions(&desk.succeeds("check a.tmx"), &["3×1 cells"]);
    assert_mentions(
        &desk.succeeds("check a.tmx --cells-per-tile 2"),
        &["6×2 cells"],
    );
    assert_mentions(
        &desk.fails("check one.csv --cells-per-tile 2"),
        &["only a Tiled map"],
    );
}

/// A map of the baker's fixtures, as `map.tmx` on a desk.
fn desk_with(case: &str) -> Desk {
    let desk = Desk::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../bake/tests/fixtures/tiled")
        .join(case);
    for name in ["map.tmx", "tiles.png"] {
        desk.write(name, std::fs::read(folder.join(name)).unwrap());
    }
    desk
}

/// The colour of every opaque pixel.
fn colours(desk: &Desk, name: &str) -> Vec<[u8; 3]> {
    let image = Files::default().image(&desk.path(name)).unwrap();
    image
        .pixels()
        .filter(|it| it[3] > 0)
        .map(|it| [it[0], it[1], it[2]])
        .collect()
}

#[test]
fn the_sheet_of_tiles_shows_each_solid_and_follows_the_overrides() {
    let desk = desk_with("wall-corners");
    assert_mentions(
        &desk.succeeds("preview map.tmx --tiles -o a.png"),
        &["8 wall, 1 doorway"],
    );
    desk.write(
        "map.overrides.toml",
        "[[tile]]\nid = [1, 2, 3, 4, 5, 6, 7, 8, 9]\nshape = 'floor'",
    );
    desk.succeeds("preview map.tmx --tiles -o b.png");
    // The bare solids are a pale blue on their sides, and floors have none.
    let sides = |name| {
        colours(&desk, name)
            .iter()
            .filter(|[r, _, b]| *r > 140 && *r < 200 && *b > r + 12)
            .count()
    };
    assert!(sides("a.png") > 2000 && sides("b.png") == 0);
    assert_mentions(
        &desk.fails("preview heights.csv --tiles -o c.png"),
        &["only a Tiled map"],
    );
    assert_mentions(
        &desk.fails("preview map.tmx --tiles -o c.gif"),
        &["are for a .png"],
    );
}

#[test]
fn check_and_not_the_bake_warns_of_a_wall_that_blocks_nothing() {
    let desk = Desk::new();
    desk.write("thin.toml", "only_dock = 0\ngrid.heights = '1 1'\n[[solid]]\nshape = 'box'\nat = [0.9, 0]\nsize = [0.2, 1]\nheight = 30");
    assert_mentions(
        &desk.succeeds("check thin.toml"),
        &["line 3", "walk = \"wall\""],
    );
    assert!(
        !desk
            .succeeds("bake thin.toml -o thin.dmap")
            .contains("wall")
    );
}

#[test]
fn cells_are_tinted_and_check_warns_of_a_start_that_is_shut_in() {
    let desk = Desk::new();
    let scene = |x| {
        format!("grid.heights = '''\n0 0# 0 0 0 0~\n'''\n[[marker]]\nname = 'start'\nat = [{x}, 0]")
    };
    desk.write("shut.toml", scene(0));
    desk.write("open.toml", scene(2));
    assert_mentions(
        &desk.succeeds("check shut.toml"),
        &["reaches only 1 of 4 open cells, and not (2, 0)"],
    );
    assert!(!desk.succeeds("check open.toml").contains("reaches only"));

    desk.succeeds("preview shut.toml --cells --dock 1 -o a.png");
    let colours = colours(&desk, "a.png");
    let cells = |bright: [bool; 3]| {
        let is_tinted = |it: &&[u8; 3]| {
            it.map(|channel| channel.saturating_add(40) > *it.iter().max().unwrap()) == bright
        };
        (colours.iter().filter(is_tinted).count() + 128) / 256
    };
    let [green, yellow, red, blue] = [
        [false, true, false],
        [true, true, false],
        [true, false, false],
        [false, false, true],
    ];
    assert_eq!([green, yellow, red, blue].map(cells), [1, 3, 1, 1]);
}

#[test]
fn a_folder_of_maps_takes_up_overrides_that_are_added_later() {
    let desk = desk_with("round-tree");
    let check = || {
        exits_with(
            0,
            desk.command("check .")
                .env("XDG_CACHE_HOME", desk.path(".cache")),
        )
    };
    assert_mentions(&check(), &["2 prop"]);
    desk.write("map.overrides.toml", "[[tile]]\nid = 1\nshape = 'block'");
    assert_mentions(&check(), &["1 prop"]);
}

#[test]
fn import_ffta_writes_heights_and_never_over_the_dump() {
    let (desk, table) = (Desk::new(), 0x56_9104);
    let mut rom = vec![0; table + 0x37B0];
    for pointer in [table, table + 0x10] {
        rom[pointer..][..2].copy_from_slice(&[0xB0, 0x37]);
    }
    rom.extend([1, 255, 255, 255, 0, 0, 4, 0, 2, 0, 3, 1, 0, 0]);
    desk.write("game.gba", &rom);
    desk.succeeds("import-ffta game.gba --map 0 -o a.csv");
    assert_eq!(desk.read("a.csv"), b"2,3#\n");
    desk.fails("import-ffta game.gba --map 0 -o game.gba");
    assert_mentions(
        &desk.fails("import-ffta game.gba --map 1 -o b.csv"),
        &["game.gba: map 1"],
    );
    assert!(desk.read("game.gba") == rom && !desk.path("b.csv").exists());
}
