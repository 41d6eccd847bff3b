//! The formats of stored heights, read in the plainest way and with nothing of the engine's.

/// Unpacks a stream of the BIOS's LZ77, unless it is cut short or reaches outside its output.
pub fn unpack(stream: &[u8]) -> Option<Vec<u8>> {
    let header = u32::from_le_bytes(*stream.first_chunk()?);
    let (mut input, mut out) = (
        stream[4..].iter().map(|&byte| usize::from(byte)),
        Vec::new(),
    );
    let (size, mut flags) = (header as usize >> 8, 0);
    for item in 0.. {
        if out.len() >= size {
            break;
        }
        if item % 8 == 0 {
            flags = input.next()?;
        }
        if flags << (item % 8) & 0x80 == 0 {
            out.push(input.next()? as u8);
            continue;
        }
        let code = input.next()? * 256 + input.next()?;
        for _ in 0..code / 4096 + 3 {
            out.push(out[out.len().checked_sub(code % 4096 + 1)?]);
        }
    }
    (header & 0xFF == 0x10 && out.len() == size).then_some(out)
}

/// A stream of nothing but literals.
pub fn store(bytes: &[u8]) -> Vec<u8> {
    let header = (bytes.len() as u32 * 256 + 0x10).to_le_bytes();
    let groups = bytes.chunks(8).flat_map(|group| [&[0], group].concat());
    header.into_iter().chain(groups).collect()
}

/// Writes packed records over `grid`, unless one is odd, outside it, or cut short.
pub fn apply(mut body: &[u8], grid: &mut [u8]) -> Option<()> {
    let number = |body: &mut &[u8]| {
        let pair = body.split_off(..2)?;
        Some(usize::from(pair[0]) + 256 * usize::from(pair[1]))
    };
    let mut offset = number(&mut body)?;
    loop {
        let length = number(&mut body).filter(|length| length % 2 == 0 && offset % 2 == 0)?;
        grid.get_mut(offset..offset + length)?
            .copy_from_slice(body.split_off(..length)?);
        offset = number(&mut body)?;
        if offset == 0 {
            return Some(());
        }
    }
}
