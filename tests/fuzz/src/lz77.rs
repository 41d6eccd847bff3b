//! The input is a stream to unpack, and also bytes to pack.

use crate::{Target, reference};
use dimetric::internal::terrain::lz77::Stream;
use dimetric_bake::internal::heights::compress;

pub const TARGET: Target = Target {
    name: "lz77",
    check,
    seeds,
};

fn seeds() -> Vec<Vec<u8>> {
    let far = (0..5000_u32).map(|n| (n % 7 * (n / 1000 % 4)) as u8);
    let texts = [
        b"no two alike".to_vec(),
        b"to and fro, to and fro, and so on".to_vec(),
        far.collect(),
    ];
    texts.iter().map(|text| compress(text)).collect()
}

fn check(input: &[u8]) -> bool {
    // Packing is slow, and would leave little time for unpacking.
    let plain = &input[..input.len().min(48)];
    let packed = reference::unpack(&compress(plain)).expect("the baker writes sound streams");
    assert!(packed.starts_with(plain) && packed.len() <= plain.len() + 1);

    let unpacked = Stream::new(input).ok().map(|stream| {
        let mut out = vec![0xAA; stream.size() + 1];
        stream.decode(&mut out).expect("a checked stream unpacks");
        assert_eq!(out.pop(), Some(0xAA), "it wrote past its size");
        out
    });
    assert!(unpacked == reference::unpack(input));
    unpacked.is_some()
}
