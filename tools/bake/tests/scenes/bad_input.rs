//! Broken maps: each error names the file, the place and the cause.

use dimetric_bake::Place;
use dimetric_bake::internal::import::{load, load_csv};
use dimetric_bake::internal::render::Renderer;
use dimetric_bake::internal::scene::Color;

use crate::{Folder, level, view};

fn folder() -> Folder {
    let folder = Folder::new();
    folder.image("a.png", [30, 8], |_, _| Some(Color(9)));
    folder.write("text.png", "hello");
    let whole = std::fs::read(folder.0.path().join("a.png")).unwrap();
    folder.write("short.png", &whole[..whole.len() / 2]);
    folder
}

#[test]
fn a_broken_csv_names_its_line_and_column() {
    let (wide, deep) = ("1,".repeat(129), "1\n".repeat(129));
    let deep_with_a_gap = "1 2\t3\n".repeat(128) + "\t\n4";
    let cases = [
        ("1,2\n3,x4\n", (2, 3), "`x4` is not a height"),
        ("1,o\n3,4\n", (1, 3), "`o` is not a height"),
        ("1,2\r\n-3,4\r\n", (2, 1), "from 0 to 170"),
        ("171", (1, 1), "from 0 to 170"),
        ("1,2.5", (1, 3), "whole number"),
        ("1,NaN", (1, 3), "not a height"),
        ("", (1, 1), "no heights"),
        ("only a title", (1, 1), "no heights"),
        (&wide, (1, 257), "129×1"),
        (&deep, (129, 1), "1×129"),
        (&deep_with_a_gap, (130, 1), "3×130"),
    ];
    for (text, (line, column), cause) in cases {
        let error = load_csv("a.csv", text.as_bytes()).unwrap_err();
        assert!(error.file().ends_with("a.csv"));
        assert_eq!(
            error.place(),
            Some(&Place::Text { line, column }),
            "{error}"
        );
        assert!(error.cause().contains(cause), "{error}");
    }
}

/// Each is added to a good map. `§` marks the line at fault, and after `→` comes part of the message.
const BROKEN: &str = r##"
§watr = ""                                              → did you mean `water`?
§blocked = "#.\n..\n.."                                 → 2 cells, but the heights have 3
§blocked = "..."                                        → 1 rows, but the heights have 3
blocked = """|...|§.?.|..."""                           → `?` is neither
materials = """|...|...|§..q"""                         → `q` is not in the `[legend]`
§materials = "nowhere.csv"                              → no such file
§material = "gras"                                      → did you mean `grass`?
[materials.grass]|§top = "none.png"                     → none.png: there is no such file
[materials.grass]|§top = "text.png"                     → not a PNG
[materials.grass]|§top = "short.png"                    → short.png: cannot read it
[materials.grass]|§top = []                             → at least one
[materials.grass]|§top = "#12"                          → not a colour
[materials.grass]|§top = { image = "a.png", rect = [20, 0, 16, 8] } → 30×8
[materials.grass]|§top = { image = "a.png", frames = 4 } → do not divide
[materials.grass]|§top = { image = "a.png", frame = 2 } → did you mean `frames`?
[materials.grass]|top = { image = "a.png", frames = 5 }|§side = { image = "a.png", frames = 3 } → one clock
[light]|§sun = [1, 1, 0]                                → too low
[light]|§sun = [1, nan, 1]                              → expected a number
[[ramp]]|§at = [3, 0]|up = "east"                       → outside the map
[[ramp]]|§at = [0, 0, 1]|up = "east"                    → expected 2 values
§[[ramp]]|at = [0, 0]|up = "east"                       → no higher
§[[ramp]]|at = [0, 0]|up = "east"|rise = 22             → may climb 127 px
[[ramp]]|at = [0, 0]|§up = "est"                        → did you mean `east`?
§[[ramp]]|at = [0, 0]                                   → missing key `up`
[[bridge]]|at = [0, 0]|§height = 1                      → not above the ground
[[bridge]]|at = [0, 0]|height = 9|§[[bridge]]|at = [0, 0]|height = 9 → already has a deck
[[fence]]|from = [0, 0]|§to = [1, 1]                    → along x or along y
§[[fence]]|from = [0, 1]|to = [2, 1]|deck = true        → no bridge
§[[solid]]|shape = "box"|at = [0, 0]                    → needs a `height`
§[[solid]]|shape = "box"|at = [0, 0]|height = 1020      → nothing may pass 1023
§[[solid]]|shape = "box"|at = [90, 0]|height = 9        → outside the map
§[[solid]]|shape = "box"|at = [0, 0]|height = 9|taper = 1 → a box has no `taper`
[[solid]]|shape = "box"|at = [0, 0]|height = 9|§size = [0, 1] → more than 0
[[solid]]|shape = "box"|at = [0, 0]|height = 9|§faces.tpo = {} → did you mean `top`?
[[solid]]|shape = "box"|§on = "house"                   → unknown earlier solid
[[solid]]|shape = "polygon"|§points = []                → no area
[[solid]]|shape = "polygon"|§points = [[0,0,9], [1,0,9], [1,1,30], [0,1,9]] → one plane
[[solid]]|shape = "polygon"|§points = [[0,0,9], [2,2,9], [2,0,9], [0,1,9]] → crosses itself
[[solid]]|shape = "cross"|at = [0, 0]|§trace = [[0,0], [1,0], [1,1]] → needs a `[painting]`
§[[solid]]|shape = "panel"|at = [0, 0]|without = ["#ff00ff"] → `without` needs a `[painting]`
[[prop]]|§kind = "trea"|at = [0, 0]                     → did you mean `tree`?
[[prop]]|kind = "tree"|§at = [[0, 0], [0, 7]]           → outside the map
[[prop]]|kind = "tree"|at = [0, 0]|§switch = "door"|state = "a" → unknown switch
[[switch]]|name = "door"|§states = ["a"]                → 2 to 4 states
[[marker]]|name = "a"|at = [0, 0]|§properties.speed = nan → a property is
[painting]|image = "a.png"|§origin = [900, 900]         → no face lies on the painting
§[[marker]                                              → unclosed
"##;

#[test]
fn a_broken_scene_names_its_line_and_the_cause() {
    let (folder, mut wrong) = (folder(), Vec::new());
    for case in BROKEN.trim().lines() {
        let (addition, message) = case.split_once(" → ").unwrap();
        let text = level(3, 3, 2) + &addition.replace('|', "\n");
        let line = 1 + text.lines().position(|line| line.contains('§')).unwrap();
        let error = load(folder.write("map.toml", text.replace('§', ""))).err();
        let said = error.map(|it| it.to_string()).unwrap_or_default();
        if !said.contains(&format!("map.toml:{line}:")) || !said.contains(message) {
            wrong.push(format!("{case}\n{said}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_file_that_is_no_map_is_named() {
    let folder = folder();
    let binary = folder.write("binary.csv", [1, 0, 2]);
    let [missing, image] = ["none.toml", "a.png"].map(|name| folder.0.path().join(name));
    for (path, cause) in [
        (binary, "not a text"),
        (missing, "no such"),
        (image, "kind of map"),
    ] {
        let error = load(&path).unwrap_err();
        assert!(
            error.file() == path && error.cause().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn no_odd_number_in_a_scene_causes_a_panic() {
    let text = level(3, 3, 2)
        + r#"
        [painting]
        image = "a.png"
        origin = [ 15 , 0 ]
        details = [[ 1 , 1 , 4 , 4 ]]
        [[ramp]]
        at = [ 0 , 1 ]
        up = "east"
        rise = 2
        [[bridge]]
        at = [ 2 , 2 ]
        height = 8
        thickness = 3
        [[fence]]
        from = [ 0 , 1 ]
        to = [ 3 , 1 ]
        [[solid]]
        shape = "gable"
        at = [ 1 , 0 ]
        size = [ 2 , 1 ]
        height = 9
        thickness = 2
        overhang = 0.2
        walk = "top"
        [[solid]]
        shape = "dome"
        at = [0, 0]
        z = 12
        height = 5
        taper = 0.5
        outline = '#000'
        [[solid]]
        shape = "cross"
        at = [ 0 , 0 ]
        trace = [[ 9 , 8 ], [ 15 , 0 ], [ 21 , 8 ]]
        z = 0
        [[prop]]
        kind = "crate"
        at = [ 1 , 2 ]
        turn = 1
        "#;
    let (folder, words): (_, Vec<&str>) = (folder(), text.split(' ').collect());
    folder.scene(&text);
    let (mut loaded, mut refused) = (0, 0);
    for index in (9..words.len()).filter(|&i| words[i].trim().parse::<f64>().is_ok()) {
        for odd in ["0", "-1", "0.011", "1", "9", "255", "1023", "1e30"] {
            let (mut words, odd) = (
                words.clone(),
                words[index].replace(words[index].trim(), odd),
            );
            words[index] = &odd;
            match load(folder.write("map.toml", words.join(" "))) {
                Ok(scene) => loaded += usize::from(view(&Renderer::new(&scene), 5).width > 0),
                Err(error) => refused += usize::from(error.place().is_some()),
            }
        }
    }
    assert!(loaded > 80 && refused > 80, "{loaded}, {refused}");
}
