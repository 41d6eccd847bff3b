//! Files as people and their tools really save them.

use dimetric_bake::internal::import::{Files, load, load_with};
use dimetric_bake::internal::scene::{Color, DVec3, Property};
use image::{DynamicImage, ImageBuffer, Luma, LumaA, Rgb};

use crate::{Folder, level, scene};

#[test]
fn a_csv_means_the_same_however_it_was_saved() {
    let utf16 = "\u{feff}2\t3#\t\r\n\t1~\t4\r\n".encode_utf16();
    let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
    let forms: [(&str, &[u8]); 13] = [
        ("a.csv", b"2,3#,\n,1~,4\n"),
        ("A.CSV", b"2,3#\n,1~,4"),
        ("a.csv", b"\xef\xbb\xbf2,3#,\r\n,1~,4\r\n"),
        ("a.csv", b"2,3#,\r,1~,4\r"),
        ("a.csv", b"2;3#;\n;1~;4\n"),
        ("a.csv", b"2,0;3#;\n;1~;4,0\n"),
        ("a.tsv", &utf16),
        ("a.csv", b"2 3# .\n. 1~ 4\n"),
        ("a.csv", b"\"2\", \"3#\", \"\"\n\"\", \"1~\", \"4.0\"\n"),
        ("a.csv", b"\n\n2,3#,,,\n\n,1~,4,,\n,,,,\n\n"),
        ("a.csv", b"H\xf6hen, level 2,\n,,\n2,3#,\n,1~,4\n"),
        ("a.csv", b"sep=;\n2;3#;\n;1~;4\n"),
        ("a.csv", b"Level 2 heights\n2 3# .\n. 1~ 4\n"),
    ];
    let folder = Folder::new();
    for (name, bytes) in forms {
        let grid = load(folder.write(name, bytes)).unwrap().grid;
        let cells = grid.cells().iter();
        let cells = cells.map(|cell| cell.ground.map(|it| (it.z, it.blocked, cell.water)));
        let (low, blocked) = (Some((12, false, false)), Some((18, true, false)));
        let (water, high) = (Some((6, false, true)), Some((24, false, false)));
        let form = String::from_utf8_lossy(bytes);
        assert_eq!(grid.width(), 3, "{form:?}");
        let expected = [low, blocked, None, None, water, high];
        assert_eq!(cells.collect::<Vec<_>>(), expected, "{form:?}");
    }
}

#[test]
fn a_row_of_empty_fields_is_a_row_of_gaps() {
    let grid = load(Folder::new().write("a.csv", ",\n1,1\n,\n2,2\n"))
        .unwrap()
        .grid;
    let column = (0..4).map(|y| grid.get(0, y).unwrap().ground.map(|it| it.z));
    assert_eq!(column.collect::<Vec<_>>(), [None, Some(6), None, Some(12)]);
}

#[test]
fn grey_and_deep_images_give_the_same_colour() {
    let images: [DynamicImage; 4] = [
        ImageBuffer::from_pixel(2, 2, Luma([0x84_u8])).into(),
        ImageBuffer::from_pixel(2, 2, LumaA([0x84_u8, 0xc0])).into(),
        ImageBuffer::from_pixel(2, 2, Luma([0x8484_u16])).into(),
        ImageBuffer::from_pixel(2, 2, Rgb([0x8484_u16; 3])).into(),
    ];
    for image in images {
        let folder = Folder::new();
        image.save(folder.write("a.png", [])).unwrap();
        let scene = folder.scene(&(level(1, 1, 1) + "[materials.grass]\ntop = 'a.png'"));
        let top = &scene.textures[scene.faces[0].texture];
        assert_eq!(top.get(1, 1), Some(Color::from_rgb8([0x84; 3])));
    }
}

#[test]
fn an_indexed_image_keeps_its_clear_colour() {
    let path = Folder::new();
    let image = Files::default().image(&path.write("a.png", include_bytes!("indexed.png")));
    let image = image.unwrap();
    assert_eq!(image.get_pixel(0, 0).0[3], 0);
    assert_eq!(image.get_pixel(1, 0).0, [200, 40, 80, 255]);
}

#[test]
fn windows_paths_are_found_and_every_file_is_recorded() {
    let folder = Folder::new();
    folder.image("Art/Top.png", [1, 1], |_, _| Some(Color(7)));
    let heights = folder.write("heights.csv", "1,2");
    let toml =
        "\u{feff}[grid]\r\nheights = 'Heights.CSV'\r\n[materials.grass]\r\ntop = 'art\\top.PNG'";
    let map = folder.write("MAP.TOML", toml);
    let image = folder.0.path().join("Art/Top.png");
    let files = load(&map).unwrap().files;
    let lower = |path: &std::path::PathBuf| path.to_string_lossy().to_lowercase();
    assert!(files.iter().all(|path| path.exists()));
    assert!(
        files
            .iter()
            .map(lower)
            .eq([&map, &heights, &image].map(lower))
    );

    std::fs::remove_file(&image).unwrap();
    let mut files = Files::default();
    assert!(load_with(&map, &Default::default(), &mut files).is_err());
    assert_eq!(
        files.paths().len(),
        3,
        "a watcher must wait for the missing file too"
    );
}

#[test]
fn grids_tags_markers_and_regions_reach_the_scene() {
    let scene = scene(
        r#"
        step = 8
        turn_steps = 6
        rom_budget_kb = 2
        legend = { i = "ice" }
        materials.ice = { top = '#cef', tags = ["slippery"] }
        marker = [{ name = "chest", at = [1.25, 0], properties = { gold = 5, open = false, key = "red" } }]
        region = [{ name = "exit", at = [1, 0], size = [2, 2] }]
        [grid]
        heights = """
            1 2 3
            4 5 6
        """
        materials = "..i\n.i."
        blocked = ". . .\n# . ."
        water = "0,0,0\n0,0,1"
        tags.trap = "x.x\n..."
        "#,
    );
    assert_eq!(scene.tags, ["trap", "slippery"]);
    assert_eq!((scene.turn.steps, scene.rom_budget), (Some(6), Some(2048)));
    let cells = scene.grid.cells();
    assert!(cells.iter().map(|it| it.tags).eq([1, 0, 3, 0, 2, 0]));
    assert!(
        cells
            .iter()
            .map(|it| it.ground.unwrap().z)
            .eq([8, 16, 24, 32, 40, 48])
    );
    assert!((0..6).all(|i| cells[i].ground.unwrap().blocked == (i == 3)));
    assert!((0..6).all(|i| cells[i].water == (i == 5)));
    let chest = &scene.markers[0];
    assert_eq!(chest.position, DVec3::new(28.0, 8.0, 16.0));
    assert_eq!(chest.properties["gold"], Property::Int(5));
    assert_eq!(chest.properties["open"], Property::Bool(false));
    assert_eq!(chest.properties["key"], Property::Text("red".into()));
    assert_eq!(
        (scene.regions[0].corner.x, scene.regions[0].size),
        (1, [2, 2])
    );
}

#[test]
fn the_scene_in_the_manual_loads() {
    let manual = include_str!("../../../../docs/scene-format.md");
    let blocks = manual.split("```toml").skip(1);
    let blocks = blocks.map(|rest| rest.split("```").next().unwrap());
    // The others name pictures that are not here.
    let whole: String = blocks.filter(|it| !it.contains(".png")).collect();
    let scene = scene(&whole.replace("[6, 3]", "[4, 1]"));
    for name in ["tree", "house", "gable", "lamp"] {
        assert!(
            scene.pieces.iter().any(|piece| piece.name == name),
            "{name}"
        );
    }
}
