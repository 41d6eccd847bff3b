//! Encodings, and the first row of a CSV.

use crate::{assert_refused, case, plan, scene};
use dimetric_bake::internal::import::load;

fn marker(bytes: &[u8]) -> String {
    scene(&[("a.toml", bytes)]).unwrap().markers.remove(0).name
}

#[test]
fn a_stray_byte_spoils_nothing_else() {
    let markers = load(case("text-mixed-encoding/map.toml")).unwrap().markers;
    assert!(markers.iter().map(|it| &it.name).eq(["entrée", "宝箱"]));
    let mixed = b"grid.heights = '1'\nmarker = [{ at = [0, 0], name = '\xC3\xA9\xE9\xC3\xA9' }]";
    assert_eq!(marker(mixed), "ééé");
}

#[test]
fn utf_8_utf_16_and_latin_1_mean_the_same() {
    let text = "grid.heights = '1'\r\nmarker = [{ at = [0, 0], name = 'Höhle à ÿ' }]";
    let marked = format!("\u{feff}{text}");
    for bytes in [
        text.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
    ] {
        assert_eq!(marker(&bytes), "Höhle à ÿ");
    }
}

#[test]
fn a_first_row_of_marks_gets_the_error_that_it_gets_further_down() {
    assert_refused(
        load(case("csv-blocked-first-row/map.csv")),
        "map.csv:1:1: `#` is not a height",
    );
    for first in ["~;~;~", "# # #", "Level\n#,#,#", "#,.,#"] {
        let separator = first.chars().rev().nth(1).unwrap();
        let text = format!("{first}\n{}", "1,1,1".replace(',', &separator.to_string()));
        assert_refused(scene(&[("a.csv", text.as_bytes())]), "is not a height");
    }
}

#[test]
fn whatever_is_taken_for_a_title_is_reported() {
    for (head, warning) in [
        ("x,x,x\n", Some("took `x,x,x` for a title")),
        (
            "Level one\n-----\n",
            Some("took `Level one` and the line under it for a title"),
        ),
        ("sep=,\n", None),
        ("\n\n", None),
    ] {
        let scene = scene(&[("a.csv", format!("{head}1,1,1\n1,2,1").as_bytes())]).unwrap();
        assert_eq!(plan(&scene), ["6 6 6", "6 12 6"]);
        let wanted = warning.map(|it| format!("{it}, and not for heights"));
        assert_eq!(scene.warnings, wanted.as_slice());
    }
}

#[test]
fn a_scene_reports_the_title_of_its_heights_too() {
    let scene = scene(&[
        ("a.toml", b"grid.heights = 'a.csv'"),
        ("a.csv", b"x,x\n1,1"),
    ]);
    crate::assert_warns(&scene.unwrap().warnings, "took `x,x` for a title");
}
