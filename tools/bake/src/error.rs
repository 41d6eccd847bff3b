//! The baker's one error: which file, where in it, and why.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The result of anything that reads a user's files.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Characters of a long line that are shown on each side of a fault.
const EXCERPT_REACH: usize = 60;

/// Where in a file a fault is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// In a text.
    Text {
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
    },
    /// In an image, counted from 0.
    Pixel {
        /// Rightward.
        x: u32,
        /// Downward.
        y: u32,
    },
    /// Anything else, in words, such as `cell (3, 4)` or `layer "roof"`.
    Named(String),
}

/// Bad input, or a file that cannot be read or written.
///
/// `Display` gives the whole message: the file, the place, the cause, and often the line at fault
/// and a hint. The wording may change in any release.
pub struct Error(Box<Details>);

struct Details {
    file: PathBuf,
    place: Option<Place>,
    cause: String,
    excerpt: Option<String>,
    help: Option<String>,
}

impl Error {
    /// A fault in `file`. The cause starts in lower case and has no full stop.
    pub(crate) fn new(file: impl AsRef<Path>, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            file: file.as_ref().to_owned(),
            place: None,
            cause: cause.to_string(),
            excerpt: None,
            help: None,
        }))
    }

    /// Says where in the file the fault is.
    #[must_use]
    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = Some(place);
        self
    }

    /// Places the fault at a range of bytes in the file's `text`, and quotes that line.
    #[must_use]
    pub(crate) fn at_span(mut self, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |at| start + at);
        let end = text.floor_char_boundary(span.end.clamp(start, line_end));
        let column = text[line_start..start].chars().count();
        let skipped = column.saturating_sub(EXCERPT_REACH);
        let quote: String = text[line_start..line_end]
            .chars()
            .map(|c| if c.is_control() { ' ' } else { c })
            .skip(skipped)
            .take(2 * EXCERPT_REACH)
            .collect();
        let indent = " ".repeat(column - skipped);
        let marks = "^".repeat(text[start..end].chars().count().clamp(1, EXCERPT_REACH));
        self.0.excerpt = Some(format!("  | {}\n  | {indent}{marks}", quote.trim_end()));
        self.at(Place::Text {
            line: text[..start].matches('\n').count() + 1,
            column: column + 1,
        })
    }

    /// Says how to put it right.
    #[must_use]
    pub(crate) fn with_help(mut self, help: impl fmt::Display) -> Self {
        self.0.help = Some(help.to_string());
        self
    }

    /// Adds a [`suggestion`] for a `wrong` name.
    #[must_use]
    pub(crate) fn suggesting<'a>(
        self,
        wrong: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match suggestion(wrong, known) {
            Some(help) => self.with_help(help),
            None => self,
        }
    }

    /// Turns the TOML parser's complaint about `text` into an error with a place, and with a
    /// suggestion where a key or a word is misspelt.
    pub(crate) fn from_toml(file: &Path, text: &str, error: &toml::de::Error) -> Self {
        let message = error.message().trim();
        // serde says "unknown field `a`, expected one of `b`, `c`".
        let mut quoted = message.split('`').skip(1).step_by(2);
        let kind = [("unknown field", "key"), ("unknown variant", "choice")]
            .into_iter()
            .find(|(start, _)| message.starts_with(start));
        let found = match (kind, quoted.next()) {
            (Some((_, kind)), Some(wrong)) => {
                Self::new(file, format!("unknown {kind} `{wrong}`")).suggesting(wrong, quoted)
            }
            _ => Self::new(file, message.replace("missing field", "missing key")),
        };
        match error.span() {
            Some(span) => found.at_span(text, span),
            None => found,
        }
    }

    /// The file at fault.
    pub fn file(&self) -> &Path {
        &self.0.file
    }

    /// Where in the file, unless the whole file is at fault.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

/// Offers the known name nearest to a `wrong` one, or lists them all if none is near.
pub(crate) fn suggestion<'a>(
    wrong: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let known: Vec<&str> = known.into_iter().collect();
    let wrong = wrong.to_lowercase();
    let distance = |name: &str| strsim::damerau_levenshtein(&wrong, &name.to_lowercase());
    let nearest = known.iter().min_by_key(|name| distance(name))?;
    Some(match distance(nearest) <= (wrong.len() / 3).max(1) {
        true => format!("did you mean `{nearest}`?"),
        false => format!("the choices are `{}`", known.join("`, `")),
    })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.file.display())?;
        match &self.0.place {
            Some(Place::Text { line, column }) => write!(f, ":{line}:{column}")?,
            Some(Place::Pixel { x, y }) => write!(f, ": pixel ({x}, {y})")?,
            Some(Place::Named(name)) => write!(f, ": {name}")?,
            None => {}
        }
        write!(f, ": {}", self.0.cause)?;
        if let Some(excerpt) = &self.0.excerpt {
            write!(f, "\n{excerpt}")?;
        }
        match &self.0.help {
            Some(help) => write!(f, "\n  help: {help}"),
            None => Ok(()),
        }
    }
}

/// The same as `Display`, so that `unwrap` and `?` in a build script print a readable message.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
