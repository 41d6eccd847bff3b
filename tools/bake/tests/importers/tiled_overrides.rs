//! Mending a wrong guess: the warnings that point at it, and the file beside the map.

use dimetric_bake::internal::import::load;
use dimetric_bake::internal::scene::Scene;

use crate::damage::Random;
use crate::kit::*;
use crate::tiled_cases::warnings;
use crate::{Folder, assert_says, obj, plan, view};

const ALL_KEYS: &str = r##"
[[tile]]
tileset = "kit"
id = [1, 2]
shape = "block"
height = 5
water = true

[[tile]]
id = 7
prop = "pillar"
turn = 1

[[layer]]
name = "things"
level = 0
blocked = false

[[props.pillar]]
shape = "box"
size = [0.5, 0.5]
height = 40
material = "marble"

[materials.marble]
top = "#f0f0f0"
"##;

fn source() -> String {
    let ground = layer(r#"name="ground""#, &[[FLOOR, FLOOR, BLOCK, SLAB]]);
    let draft = layer(r#"name="draft" visible="0""#, &[[BLOCK, 0, 0, 0]]);
    map(&(ground + &layer(r#"name="things""#, &[[0, TREE, 0, 0]]) + &draft))
}

fn with(folder: &Folder, overrides: &str) -> Scene {
    folder.write("a.overrides.toml", overrides);
    folder.load("a.tmx", source())
}

#[test]
fn rules_for_tiles_and_layers_win_over_the_guess() {
    let folder = Folder::new();
    let cases = [
        ("", "0 0# 16 8"),
        (
            "[[tile]]\nid = [1, 2]\nheight = 5\nwater = true",
            "0 0# 5~ 5~",
        ),
        (
            "[[tile]]\nid = 1\nshape = 'ramp'\nup = 'east'\nheight = 16",
            "0 0# 0/E16 8",
        ),
        (
            "[[tile]]\ntileset = 'kit'\nblocked = true\n[[tile]]\nid = 2\nblocked = false",
            "0# 0# 16# 8",
        ),
        ("[[layer]]\nname = 'things'\nblocked = false", "0 0 16 8"),
        ("[[layer]]\nname = 'things'\nvisible = false", "0 0 16 8"),
        (
            "[[layer]]\nname = 'draft'\nvisible = true\nlevel = 0",
            "16 0# 16 8",
        ),
        ("[[layer]]\nname = 'draft'\ncollision = true", "0# 0 16 8"),
    ];
    for (overrides, wanted) in cases {
        assert_eq!(plan(&with(&folder, overrides)), [wanted], "{overrides}");
    }
    assert!(
        with(&folder, "")
            .files
            .iter()
            .any(|it| it.ends_with("a.overrides.toml"))
    );
}

#[test]
fn a_rule_wins_over_the_tilesets_own_property() {
    let folder = Folder::new();
    folder.write("A.Overrides.toml", "[[tile]]\nid = 1\nheight = 3");
    let set = tileset(&format!(
        r#"<tile id="1">{}</tile>"#,
        property("height", "9")
    ));
    assert_eq!(
        plan(&folder.load("a.tmx", map_of(&set, &layer("", &[[FLOOR, FLOOR, BLOCK]])))),
        ["0 0 3"]
    );
}

#[test]
fn solids_or_a_model_take_a_tiles_place() {
    let folder = Folder::new();
    folder.write("crate.obj", obj::cuboid([0.0; 3], [1.0, 1.0, 10.0]));
    let highest = |scene: &Scene| view(scene, 2).pixels().map(|it| it.1.z).fold(0.0, f32::max);
    let pillar = with(&folder, ALL_KEYS);
    assert_eq!(
        (plan(&pillar), highest(&pillar)),
        (vec!["0 0# 5~ 5~".to_owned()], 40.0)
    );
    let model = with(
        &folder,
        "[[tile]]\nid = 7\nprop = 'crate.obj'\nwalk = 'top'",
    );
    assert_eq!(
        (plan(&model), highest(&model)),
        (vec!["0 10 16 8".to_owned()], 16.0)
    );
    // In the lowest layer, the usual floor goes under it.
    assert_eq!(
        plan(&with(&folder, "[[tile]]\nid = 1\nprop = 'bush'")),
        ["0 0# 0# 8"]
    );
}

#[test]
fn mistakes_are_named_with_their_line() {
    let folder = Folder::new();
    let faults = [
        (
            "[[tile]]\nid = 1\nshape = 'stares'",
            "3:9: unknown choice `stares`",
        ),
        ("[[tile]]\nid = 1\nhieght = 4", "did you mean `height`?"),
        ("[[tile]]\nid = -1", "2:6: expected a tile's number"),
        (
            "[[tile]]\nshape = 'prop'",
            "needs a `tileset`, an `id` or both",
        ),
        (
            "[[tile]]\ntileset = 'kid'",
            "2:11: the map has no tileset `kid`",
        ),
        (
            "[[tile]]\nid = 1\n[[tile]]\nid = [2, 1]",
            "3:1: an earlier `[[tile]]`",
        ),
        ("[[tile]]\nid = 1\nturn = 1", "for a tile that has a `prop`"),
        (
            "[[tile]]\nid = 1\nprop = 'tree'\nheight = 2",
            "takes no `shape`",
        ),
        (
            "[[tile]]\nid = 7\nprop = 'tre'",
            "3:8: unknown kind of prop `tre`",
        ),
        ("[[tile]]\nid = 7\nprop = 'lost.obj'", "there is no model"),
        ("[[layer]]\nname = 'thing'", "did you mean `things`?"),
        ("[[layer]]\nlevel = 1", "missing key `name`"),
        (&"#".repeat((1 << 20) + 1), "at most 1 MB"),
    ];
    for (overrides, message) in faults {
        folder.write("a.overrides.toml", overrides);
        let error = folder.refusal("a.tmx", source());
        assert_says(&error, "a.overrides.toml");
        assert_says(&error, message);
    }
    let unused = with(&folder, "\n[[tile]]\nid = 11\nshape = 'prop'");
    assert_says(&warnings(&unused), "does not draw (1), as on line 2");
}

#[test]
fn damaged_overrides_give_an_error_or_a_map() {
    let (folder, mut random, mut refused) = (Folder::new(), Random(1), 0);
    let path = folder.write("a.tmx", source());
    for _ in 0..200 {
        folder.write("a.overrides.toml", random.damage(ALL_KEYS.as_bytes()));
        match load(&path) {
            Ok(scene) => drop(view(&scene, 1)),
            Err(error) => {
                assert!(error.file().starts_with(folder.0.path()), "{error}");
                refused += 1;
            }
        }
    }
    assert!((1..200).contains(&refused), "{refused} of 200 were refused");
}

#[test]
fn a_doubtful_tile_is_named_with_its_tileset_and_a_cell() {
    let (folder, mut sheet) = (Folder::new(), sheet(1));
    let mut ruin = tile(BLOCK, 1);
    let bitten = ruin
        .enumerate_pixels_mut()
        .filter(|(x, y, _)| *y < 22 + x % 9);
    bitten.for_each(|it| it.2.0 = [0; 4]);
    image::imageops::replace(&mut sheet, &ruin, 32, 0);
    folder.image("kit.png", &sheet);
    let source =
        map(&(layer("", &[[FLOOR; 3]; 2]) + &layer(r#"name="ruins""#, &[[0; 3], [0, 0, BLOCK]])));
    let named = r#"tile 1 of "kit", at (2, 1) in the layer "ruins", fits no solid well"#;
    assert_says(&warnings(&folder.load("a.tmx", &source)), named);
    folder.write("a.overrides.toml", "[[tile]]\nid = 1\nshape = 'block'");
    assert!(!warnings(&folder.load("a.tmx", &source)).contains("fits no solid"));
}

#[test]
fn objects_images_and_shapes_have_limits() {
    let (folder, floor) = (Folder::new(), layer("", &[[FLOOR]]));
    let polygon = |corners: usize| {
        format!(
            r#"<objectgroup><object><polygon points="{}"/></object></objectgroup>"#,
            "1,1 ".repeat(corners)
        )
    };
    let faults = [
        (
            map(&(floor.clone() + &polygon((1 << 18) + 1))),
            "at most 262144 corners",
        ),
        (
            map_of(
                &tileset(&format!(r#"<tile id="0">{}</tile>"#, polygon(2049))),
                &floor,
            ),
            "at most 2048 corners",
        ),
        (
            map_of(&tileset("").repeat(1025), &floor),
            "at most 1024 tilesets",
        ),
        (
            map(&format!(
                r#"{floor}<objectgroup><object gid="1" width="9999" height="9"/></objectgroup>"#
            )),
            "more than 1024 px",
        ),
    ];
    for (source, message) in faults {
        assert_says(&folder.refusal("a.tmx", source), message);
    }
}

#[test]
fn damaged_objects_images_and_shapes_give_an_error_or_a_map() {
    let (folder, mut random, mut refused) = (Folder::new(), Random(2), 0);
    let shapes = r#"<tile id="7"><objectgroup><object x="9" y="30" width="12" height="8"><ellipse/></object></objectgroup></tile>"#;
    let more = r#"<imagelayer offsetx="1" offsety="2" opacity="1"><image source="kit.png"/></imagelayer>
        <objectgroup offsety="0"><object gid="8" x="20" y="20" width="32" height="48" rotation="5" opacity="1"/>
        <object gid="2" x="9" y="7" width="30" height="40"/><object gid="7" x="1" y="2"/></objectgroup>
        <objectgroup name="collision"><object x="3" y="4"><polyline points="0,0 9,1 2,80"/></object>
        <object x="1" y="1" width="20" height="9" rotation="3"><capsule/></object></objectgroup>"#;
    let good = map_of(&tileset(shapes), &(layer("", &[[FLOOR; 2]; 2]) + more));
    for good in [good.replace("isometric", "orthogonal"), good] {
        for _ in 0..150 {
            match load(folder.write("a.tmx", random.damage(good.as_bytes()))) {
                Ok(scene) => drop(view(&scene, 1)),
                Err(_) => refused += 1,
            }
        }
    }
    assert!((1..300).contains(&refused), "{refused} of 300 were refused");
}
