//! glTF and GLB.

use crate::{assert_refused, assert_warns, case, colours_at, plan, png, scene};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use dimetric_bake::Result;
use dimetric_bake::internal::import::load;
use dimetric_bake::internal::scene::Scene;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

/// The middles of the quarters of [`square`]: north-west, north-east, south-west and south-east.
const QUARTERS: [[i32; 3]; 4] = [[16, 16, 0], [48, 16, 0], [16, 48, 0], [48, 48, 0]];
const RED: Option<u32> = Some(0xF80000);
const GREEN: Option<u32> = Some(0x00F800);
const BLUE: Option<u32> = Some(0x0000F8);
const WHITE: Option<u32> = Some(0xF8F8F8);

/// Four corners, each a position and then texture coordinates; six indices; four colours.
fn buffer() -> Vec<u8> {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0_f32]];
    let corners = corners
        .into_iter()
        .flat_map(|[u, v]| [4.0 * u, 0.0, 4.0 * v, u, v]);
    let rest = [
        [0, 1, 2, 2, 1, 3, 0, 0],
        [255, 55, 0, 255, 255, 55, 0, 255],
        [255, 55, 0, 255, 255, 55, 0, 255],
    ];
    corners
        .flat_map(f32::to_le_bytes)
        .chain(rest.concat())
        .collect()
}

/// Red, green, blue, and a white that is clear.
fn picture() -> Vec<u8> {
    let pixels = [
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 255, 255],
        [255, 255, 255, 0],
    ];
    png(&RgbaImage::from_fn(2, 2, |x, y| {
        Rgba(pixels[(2 * y + x) as usize])
    }))
}

/// An unlit, textured square of four cells a side.
pub fn square() -> Value {
    let data = |bytes: Vec<u8>| {
        format!(
            "data:application/octet-stream;base64,{}",
            BASE64_STANDARD.encode(bytes)
        )
    };
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "name": "floor" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "indices": 2, "material": 0 }] }],
        "materials": [{
            "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
            "extensions": { "KHR_materials_unlit": {} },
        }],
        "textures": [{ "source": 0, "sampler": 0 }],
        "samplers": [{}],
        "images": [{ "uri": data(picture()) }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [4, 0, 4] },
            { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC2" },
            { "bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR" },
            { "bufferView": 1, "byteOffset": 8, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 80, "byteStride": 20 },
            { "buffer": 0, "byteOffset": 80, "byteLength": 24 },
        ],
        "buffers": [{ "byteLength": 104, "uri": data(buffer()) }],
    })
}

/// The square with the values at some JSON pointers set, or removed if they are null.
fn changed(changes: &[(&str, Value)]) -> Result<Scene> {
    let mut document = square();
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let parent = document
            .pointer_mut(parent)
            .unwrap()
            .as_object_mut()
            .unwrap();
        match value {
            Value::Null => parent.remove(key),
            _ => parent.insert(key.into(), value.clone()),
        };
    }
    let text = document.to_string();
    scene(&[
        ("a.gltf", text.as_bytes()),
        ("my data.bin", &buffer()),
        ("é.png", &picture()),
    ])
}

fn quarters(changes: &[(&str, Value)]) -> [Option<u32>; 4] {
    colours_at(&changed(changes).unwrap(), QUARTERS)
}

#[test]
fn a_glb_is_a_map_or_a_prop() {
    let yard = load(case("gltf/yard.glb")).unwrap();
    let (edge, middle) = ("5 5 5 5 5 5", "5 5 24 24 5 5");
    assert_eq!(plan(&yard), [edge, edge, middle, middle, edge, edge]);
    assert_eq!(
        colours_at(&yard, [[8, 88, 5], [48, 48, 24]]),
        [Some(0x808080), RED]
    );

    let toml = b"grid.heights = '1 1 1'\nprop = [{ kind = 'a.GLB', at = [1, 0], scale = 0.125 }]";
    let glb = std::fs::read(case("gltf/yard.glb")).unwrap();
    assert_eq!(
        plan(&scene(&[("a.toml", toml), ("a.GLB", &glb)]).unwrap()),
        ["6 6# 6"]
    );
}

#[test]
fn buffers_and_images_may_be_inside_the_file_or_beside_it() {
    assert_eq!(quarters(&[]), [RED, GREEN, BLUE, WHITE]);
    let beside = [
        ("/buffers/0/uri", json!("my%20data.bin")),
        ("/images/0/uri", json!("%C3%A9.png")),
    ];
    assert_eq!(quarters(&beside), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(changed(&beside).unwrap().files.len(), 3);
    let lost = changed(&[("/images/0/uri", json!("lost.png"))]).unwrap();
    assert_warns(&lost.warnings, "there is no texture");
}

#[test]
fn strips_and_fans_are_triangles_too() {
    let unindexed = ("/meshes/0/primitives/0/indices", Value::Null);
    let strip = [unindexed.clone(), ("/meshes/0/primitives/0/mode", json!(5))];
    assert_eq!(plan(&changed(&strip).unwrap()), ["0 0 0 0"; 4]);
    // In the order of a strip, the corners make a fan that leaves out the square's south.
    let fan = changed(&[unindexed, ("/meshes/0/primitives/0/mode", json!(6))]).unwrap();
    assert_eq!(
        colours_at(&fan, [[24, 8, 0], [56, 24, 0], [32, 56, 0]]),
        [RED, GREEN, None]
    );
}

#[test]
fn nodes_inside_nodes_are_turned_mirrored_and_repeated() {
    let half = 0.5_f64.sqrt();
    let nested = |outer: Value| {
        [(
            "/nodes",
            json!([outer, { "mesh": 0, "translation": [9, 0, 9] }]),
        )]
    };
    // A quarter turn anticlockwise, seen from above.
    let turned = nested(json!({ "children": [1], "rotation": [0, half, 0, half] }));
    assert_eq!(quarters(&turned), [GREEN, WHITE, RED, BLUE]);
    let mirror = nested(
        json!({ "children": [1], "matrix": [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] }),
    );
    assert_eq!(quarters(&mirror), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(plan(&changed(&mirror).unwrap()), ["0 0 0 0"; 4]);
    let twice = json!([{ "mesh": 0, "children": [1] }, { "mesh": 0, "translation": [4, 0.5, 0] }]);
    let twice = changed(&[("/nodes", twice), ("/scenes", Value::Null)]).unwrap();
    assert_eq!(plan(&twice), ["0 0 0 0 10 10 10 10"; 4]);
}

#[test]
fn materials_tint_cut_shift_and_wrap_their_textures() {
    let base = "/materials/0/pbrMetallicRoughness";
    let (factor, texture) = (
        format!("{base}/baseColorFactor"),
        format!("{base}/baseColorTexture"),
    );
    let tinted = quarters(&[(&factor, json!([0.2159, 1, 0, 1]))]);
    assert_eq!(tinted, [Some(0x800000), GREEN, Some(0), Some(0x80F800)]);
    assert_eq!(
        quarters(&[("/materials/0/alphaMode", json!("MASK"))]),
        [RED, GREEN, BLUE, None]
    );
    let shifted =
        json!({ "index": 0, "extensions": { "KHR_texture_transform": { "offset": [1, 0.5] } } });
    let wrapped = |mode: u32| {
        quarters(&[
            (&texture, shifted.clone()),
            ("/samplers/0/wrapS", json!(mode)),
        ])
    };
    assert_eq!(wrapped(10497), [BLUE, WHITE, RED, GREEN]);
    assert_eq!(wrapped(33648), [WHITE, BLUE, GREEN, RED]);
    assert_eq!(wrapped(33071), [WHITE, WHITE, GREEN, GREEN]);
    let painted = [
        (&*texture, Value::Null),
        ("/meshes/0/primitives/0/attributes/COLOR_0", json!(3)),
    ];
    assert_eq!(quarters(&painted), [Some(0xF88000); 4]);
}

#[test]
fn faults_and_limits_name_their_cause() {
    for (pointer, value, message) in [
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "needs the extension KHR_draco",
        ),
        (
            "/nodes/0/mesh",
            json!(7),
            "nodes[0].mesh: index out of bounds",
        ),
        ("/nodes/0/mesh", json!("one"), "a.gltf:1:"),
        ("/nodes/0/mesh", Value::Null, "nothing to draw"),
        (
            "/nodes/0/children",
            json!([0]),
            "no node may be inside itself",
        ),
        ("/nodes/0/scale", json!([1e30, 1, 1]), "too far away"),
        (
            "/buffers/0/uri",
            json!("lost.bin"),
            "lost.bin: there is no such file",
        ),
        (
            "/buffers/0/uri",
            json!("data:;base64,*"),
            "not sound base64",
        ),
        (
            "/buffers/0/byteLength",
            json!(200),
            "it has 104 of 200 bytes",
        ),
        (
            "/images/0/uri",
            json!("data:;base64,AAAA"),
            "image 0: this is not a PNG",
        ),
        (
            "/accessors/2/byteOffset",
            json!(8),
            "mesh `floor`: there is no vertex 255",
        ),
        (
            "/accessors/2/count",
            json!(600),
            "its indices are not inside their buffer",
        ),
        (
            "/accessors/1/type",
            json!("VEC3"),
            "TEXCOORD_0 has the wrong type",
        ),
        (
            "/accessors/2/count",
            json!(786_435),
            "at most 262144 triangles",
        ),
        (
            "/accessors/0/count",
            json!(1_u64 << 40),
            "at most 4194304 vertices",
        ),
        ("/extras", json!(vec![0; 500_001]), "at most 500000 values"),
    ] {
        assert_refused(changed(&[(pointer, value)]), message);
    }
}
