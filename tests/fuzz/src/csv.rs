//! The input is a file of heights.

use crate::Target;
use dimetric_bake::internal::import::load_csv;

pub const TARGET: Target = Target {
    name: "csv",
    check,
    seeds,
};

fn seeds() -> Vec<Vec<u8>> {
    let texts = [
        "2,2,3#\n2,1~,\n,1,170\n",
        "\u{feff}Le pré\n\"1,0\";2\n.;3#~\n",
        "1\t2\n\t\n3\t4",
        "1 2 .\n0~ 2 3\n",
    ];
    let utf16 = "\u{feff}1,2\n".encode_utf16().flat_map(u16::to_le_bytes);
    texts
        .map(Vec::from)
        .into_iter()
        .chain([utf16.collect()])
        .collect()
}

/// The cells that a file gives, as text.
fn read(bytes: &[u8]) -> Option<String> {
    let scene = load_csv("a.csv", bytes).inspect_err(|error| {
        assert!(error.to_string().starts_with("a.csv:"), "{error}");
    });
    let grid = scene.ok()?.grid;
    let floors = Vec::from_iter(grid.cells().iter().filter_map(|cell| cell.ground));
    assert!(grid.width().max(grid.depth()) <= 128);
    assert!(
        floors
            .iter()
            .map(|floor| floor.z)
            .max()
            .is_some_and(|top| top <= 1023)
    );
    Some(format!("{} {:?}", grid.width(), grid.cells()))
}

fn check(input: &[u8]) -> bool {
    let cells = read(input);
    if let Ok(text) = str::from_utf8(input)
        && !text.contains(['\r', '\0'])
    {
        assert_eq!(read(text.replace('\n', "\r\n").as_bytes()), cells);
    }
    cells.is_some()
}
