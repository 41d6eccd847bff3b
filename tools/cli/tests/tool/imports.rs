//! The command and the option for other programs' files.

use crate::{Desk, assert_mentions};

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
