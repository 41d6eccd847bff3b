//! MagicaVoxel files, old and new.

use dimetric_bake::internal::scene::Color;

use crate::{Folder, assert_says, pixels, plan};

fn words(words: &[i32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn chunk(id: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    let content = parts.concat();
    [id.into(), words(&[content.len() as i32, 0]), content].concat()
}

fn dict(pairs: &[(&str, &str)]) -> Vec<u8> {
    let text = |text: &str| [words(&[text.len() as i32]), text.into()].concat();
    let entries = pairs
        .iter()
        .flat_map(|(key, value)| [text(key), text(value)].concat());
    words(&[pairs.len() as i32])
        .into_iter()
        .chain(entries)
        .collect()
}

/// A model whose columns have the given heights, all in colour 1.
fn model([width, depth]: [u8; 2], height: impl Fn(u8, u8) -> u8) -> Vec<u8> {
    let columns = (0..width).flat_map(|x| (0..depth).map(move |y| (x, y)));
    let voxels: Vec<u8> = columns
        .flat_map(|(x, y)| (0..height(x, y)).flat_map(move |z| [x, y, z, 1]))
        .collect();
    let size = chunk("SIZE", &[words(&[width.into(), depth.into(), 8])]);
    [
        size,
        chunk("XYZI", &[words(&[voxels.len() as i32 / 4]), voxels]),
    ]
    .concat()
}

fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let body = chunks.concat();
    [
        b"VOX ".into(),
        words(&[150]),
        b"MAIN".into(),
        words(&[0, body.len() as i32]),
        body,
    ]
    .concat()
}

fn transform(id: i32, child: i32, own: &[(&str, &str)], frame: &[(&str, &str)]) -> Vec<u8> {
    chunk(
        "nTRN",
        &[
            words(&[id]),
            dict(own),
            words(&[child, -1, -1, 1]),
            dict(frame),
        ],
    )
}

/// A strip with a step at its east end; a copy turned to point north; and a hidden copy.
pub fn scene_file() -> Vec<u8> {
    file(&[
        model([32, 8], |x, _| if x >= 24 { 3 } else { 1 }),
        transform(0, 1, &[], &[]),
        chunk("nGRP", &[words(&[1, 0, 3, 2, 3, 4])]),
        transform(2, 5, &[], &[("_t", "16 4 0")]),
        transform(3, 5, &[], &[("_t", "4 24 0"), ("_r", "17")]),
        transform(4, 5, &[("_hidden", "1")], &[("_t", "90 0 0")]),
        chunk("nSHP", &[words(&[5, 0, 1, 0, 0])]),
    ])
}

#[test]
fn an_old_file_is_a_map_with_its_y_to_the_north_and_its_own_palette() {
    let palette = chunk("RGBA", &[[[40, 200, 80, 255], [0; 4]].concat().repeat(128)]);
    let source = file(&[
        model([32, 16], |x, y| if x < 8 && y >= 8 { 4 } else { 2 }),
        palette,
    ]);
    let scene = Folder::new().load("a.vox", source);
    assert_eq!(plan(&scene), ["8 4 4 4", "4 4 4 4"]);
    let picture = pixels(&scene, 0);
    assert_eq!(picture[&(64, 40)], Color::from_rgb8([40, 200, 80]));
    // Eight diamonds, a rim of 4 px, and 4 px more over the raised cell.
    assert_eq!(picture.len(), 8 * 256 + 96 * 4 + 32 * 4);
}

#[test]
fn a_scene_shifts_turns_and_hides_its_models() {
    let scene = Folder::new().load("a.vox", scene_file());
    assert_eq!(
        plan(&scene),
        ["6 . . .", "2 . . .", "2 . . .", "2 . . .", "2 2 2 6"]
    );
}

#[test]
fn eight_voxels_of_a_prop_fill_a_cell() {
    let folder = Folder::new();
    folder.write("crate.vox", file(&[model([8, 8], |_, _| 8)]));
    let source = "grid.heights = '1 1'\nprop = [{ kind = 'crate.vox', at = [1, 0], walk = 'top' }]";
    assert_eq!(plan(&folder.load("a.toml", source)), ["6 22"]);
}

#[test]
fn faults_and_limits_name_their_cause() {
    let (folder, one) = (Folder::new(), model([1, 1], |_, _| 1));
    let faults = [
        (b"PNG".to_vec(), "byte 0: this is not a MagicaVoxel file"),
        (
            scene_file()[..100].to_vec(),
            "byte 100: the file ends too soon",
        ),
        (
            file(&[one.clone(), transform(0, 0, &[], &[])]),
            "nested 64 deep",
        ),
        (
            file(&[one.clone(), transform(0, 7, &[], &[])]),
            "there is no node 7",
        ),
        (
            file(&[one.clone(), transform(0, 0, &[], &[("_r", "15")])]),
            "damaged transform",
        ),
        (
            file(&[one, chunk("XYZI", &[words(&[i32::MAX])])]),
            "a model in it is damaged",
        ),
        (file(&[model([1, 1], |_, _| 0)]), "nothing to draw"),
    ];
    for (source, message) in faults {
        assert_says(&folder.refusal("a.vox", source), message);
    }
}
