//! Finding letters that the font lacks, in the strings of a game's source.

use anyhow::{Context, Result, anyhow};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeSet;
use std::path::Path;

/// What is wrong with a text, if anything.
pub fn fault(text: &str, letters: &BTreeSet<char>) -> Option<String> {
    let lacked = BTreeSet::from_iter(
        text.chars()
            .filter(|it| !letters.contains(it) && !"\n*".contains(*it)),
    );
    let lacked = Vec::from_iter(
        lacked
            .into_iter()
            .map(|it| format!("{it:?} (U+{:04X})", u32::from(it))),
    );
    (!lacked.is_empty()).then(|| format!("the font lacks {}, in {text:?}", lacked.join(", ")))
}

pub fn check_sources(
    path: &Path,
    letters: &BTreeSet<char>,
    faults: &mut Vec<String>,
) -> Result<()> {
    let shown = path.display();
    if path.is_dir() {
        let children = std::fs::read_dir(path)?
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<BTreeSet<_>>>()?;
        let mut children = children
            .iter()
            .filter(|it| it.is_dir() || it.extension().is_some_and(|end| end == "rs"));
        return children.try_for_each(|child| check_sources(child, letters, faults));
    }
    let source = std::fs::read_to_string(path).with_context(|| format!("cannot read {shown}"))?;
    // The compiler says better what is wrong with a file that is not Rust.
    for (written, text) in source.parse().map(strings).unwrap_or_default() {
        if let Some(fault) = fault(&text, letters) {
            let line = source
                .split(&written)
                .next()
                .unwrap_or_default()
                .matches('\n')
                .count()
                + 1;
            faults.push(format!("{shown}:{line}: {fault}"));
        }
    }
    Ok(())
}

/// The text of a Rust string.
pub fn unquoted(literal: &str) -> Result<String> {
    syn::parse_str::<syn::LitStr>(literal)
        .map(|it| it.value())
        .map_err(|error| anyhow!("{error}"))
}

/// Each string as it is written and as it reads, but for those of attributes and doc comments.
fn strings(tokens: TokenStream) -> Vec<(String, String)> {
    let (mut found, mut is_after_hash) = (Vec::new(), false);
    for token in tokens {
        match &token {
            TokenTree::Group(group) if is_after_hash && group.delimiter() == Delimiter::Bracket => {
            }
            TokenTree::Group(group) => found.extend(strings(group.stream())),
            TokenTree::Literal(literal) => {
                found.extend(unquoted(&literal.to_string()).map(|text| (literal.to_string(), text)))
            }
            _ => {}
        }
        is_after_hash = matches!(&token, TokenTree::Punct(it) if it.as_char() == '#' || is_after_hash && it.as_char() == '!');
    }
    found
}
