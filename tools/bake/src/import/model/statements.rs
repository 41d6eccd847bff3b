//! The lines of an OBJ or an MTL file.

use std::ops::Range;

/// Programs that follow the user's language write a decimal comma.
pub(super) fn numbers(text: &str) -> Option<Vec<f64>> {
    let number = |word: &str| {
        word.parse()
            .or_else(|_| word.replace(',', ".").parse())
            .ok()
    };
    words(text)
        .map(|word| number(word).filter(|it: &f64| it.abs() < 1e9))
        .collect()
}

/// Each line that says something: where it is, its first word, and the rest. A backslash at the
/// end of a line carries it on.
pub(super) fn statements(text: &str) -> impl Iterator<Item = (Range<usize>, &str, &str)> {
    let (mut start, mut end) = (0, 0);
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        if line.ends_with("\\\n") && !text[start..].starts_with('#') {
            return None;
        }
        let span = std::mem::replace(&mut start, end)..end;
        let line = text[span.clone()].trim();
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        (!keyword.is_empty()).then(|| (span, keyword, rest.trim()))
    })
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split_ascii_whitespace().filter(|&word| word != "\\");
    words.take_while(|word| !word.starts_with('#'))
}
