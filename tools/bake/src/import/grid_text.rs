//! Grids written as text: heights, and one character for each cell.

use std::fmt::Display;
use std::ops::Range;

use crate::files::Text;
use crate::scene::{Floor, MAX_CELLS, MAX_Z, WalkCell, WalkGrid};
use crate::{Error, Result};

/// The text of a grid, and where it lies in its file.
pub(super) struct GridText<'a> {
    pub file: &'a Text,
    pub content: &'a str,
    /// The range of the file that holds it: the same bytes, unless TOML escapes intervene.
    pub span: Range<usize>,
}

/// A height as written: steps, blocked, water.
fn height(field: &str) -> Option<(f64, bool, bool)> {
    let number = field.trim_end_matches(['#', '~', ' ']);
    // A spreadsheet may write 3 as 3.0, or as 3,0.
    let steps = number.replace(',', ".").parse::<f64>().ok();
    let steps = steps.filter(|steps| steps.is_finite())?;
    Some((steps, field.contains('#'), field.contains('~')))
}

fn is_gap(field: &str) -> bool {
    matches!(field, "" | ".")
}

/// Splits at a separator, or at spaces, except inside double quotes.
fn split(line: &str, separator: Option<char>) -> Vec<&str> {
    let mut quoted = false;
    let fields = line.split(|c: char| {
        quoted ^= c == '"';
        !quoted && separator.map_or(c.is_whitespace(), |separator| c == separator)
    });
    let fields = fields.filter(|text| separator.is_some() || !text.is_empty());
    let bare = |text| str::trim_matches(text, |c: char| c.is_whitespace() || c == '"');
    fields.map(bare).collect()
}

impl<'a> GridText<'a> {
    /// A whole file.
    pub fn whole(file: &'a Text) -> Self {
        Self {
            file,
            content: &file.content,
            span: 0..file.content.len(),
        }
    }

    /// An error about a part of the content.
    pub fn error(&self, part: &str, cause: impl Display) -> Error {
        let within = part.as_ptr().addr() - self.content.as_ptr().addr();
        let span = match self.file.content[self.span.clone()].find(self.content) {
            Some(quotes) => {
                let start = self.span.start + quotes + within;
                start..start + part.len()
            }
            None => self.span.clone(),
        };
        self.file.error(span, cause)
    }

    /// The lines that are not blank. A line of tabs is a spreadsheet's row of empty fields.
    fn lines(&self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        let tabbed = self.content.lines().any(|line| line.trim().contains('\t'));
        let lines = self.content.lines();
        lines.filter(move |line| !line.trim().is_empty() || tabbed && line.contains('\t'))
    }

    /// The rows of a grid of heights, and how many lines of a title were above them.
    fn height_rows(&self) -> (Vec<Vec<&'a str>>, usize) {
        // The separator is the one that makes most sense of the text.
        let sense = |separator: &Option<char>| -> usize {
            let fields = self.lines().flat_map(|line| split(line, *separator));
            fields.filter(|field| height(field).is_some()).count()
        };
        let present = |c: &char| self.lines().any(|line| line.trim().contains(*c));
        let separators = [',', '|', ';', '\t'].into_iter().filter(present).map(Some);
        // Of equals the last is taken.
        let separator = [None].into_iter().chain(separators).max_by_key(sense);
        let rows = self.lines().map(|line| split(line, separator.flatten()));
        let mut rows: Vec<Vec<&str>> = rows.collect();

        let is_empty = |row: &Vec<&str>| row.iter().all(|field| field.is_empty());
        let is_word = |field: &&str| !is_gap(field) && height(field).is_none();
        let is_title = |row: &Vec<&str>| match separator.flatten() {
            Some(_) => row.iter().all(|it| it.is_empty() || is_word(it)),
            // Spaces also part the words of a title, and some of those may be numbers.
            None => {
                let long_word = |it: &&str| it.matches(char::is_alphabetic).count() > 2;
                row.iter().all(is_word) || is_word(&row[0]) && row.iter().any(long_word)
            }
        };
        // `#,#,#` is a row whose heights were left out, and an error says so.
        let is_marks = |row: &Vec<&str>| {
            let marks = row.iter().filter(|field| !is_gap(field));
            marks.clone().count() > 1 && marks.into_iter().all(|it| matches!(*it, "#" | "~"))
        };
        // Rows of empty fields are rows of gaps, unless they only set a title off.
        let head = rows
            .iter()
            .take_while(|row| is_title(row) && !is_marks(row));
        let head = Some(head.count()).filter(|&head| !rows[..head].iter().all(is_empty));
        rows.drain(..head.unwrap_or(0));
        while rows.last().is_some_and(is_empty) {
            rows.pop();
        }
        (rows, head.unwrap_or(0))
    }

    /// Says which lines [`Self::heights`] leaves out, in case they were meant as rows.
    pub fn title_warning(&self) -> Option<String> {
        // A spreadsheet's own note of its separator is no row.
        let title = self.lines().take(self.height_rows().1);
        let mut title = title.filter(|line| !line.trim_matches('"').starts_with("sep="));
        let first: String = title.next()?.trim().chars().take(40).collect();
        let more = match title.count() {
            0 => String::new(),
            1 => " and the line under it".to_owned(),
            count => format!(" and the {count} lines under it"),
        };
        Some(format!(
            "took `{first}`{more} for a title, and not for heights"
        ))
    }

    /// Reads heights in steps of `step` pixels.
    pub fn heights(&self, step: u8) -> Result<WalkGrid> {
        let (rows, _) = self.height_rows();
        let filled = |row: &Vec<&str>| row.iter().rposition(|field| !field.is_empty());
        let width = rows.iter().filter_map(filled).max().map_or(0, |x| x + 1);
        let too_deep = rows.iter().skip(MAX_CELLS).flatten().next().copied();
        let too_wide = rows
            .iter()
            .find_map(|row| row.get(MAX_CELLS..width.min(row.len()))?.first());
        if let Some(field) = too_deep.or(too_wide.copied()) {
            let depth = rows.len();
            let cause = format!("the map is {width}×{depth} cells; a side may have {MAX_CELLS}");
            return Err(self.error(field, cause));
        }
        let mut grid = WalkGrid::new(width, rows.len());
        for (row, y) in rows.iter().zip(0..) {
            for (field, x) in row.iter().zip(0..).filter(|it| !is_gap(it.0)) {
                let read = self.cell(field, step)?;
                if let Some(cell) = grid.get_mut(x, y) {
                    *cell = read;
                }
            }
        }
        if grid.cells().iter().all(|cell| cell.ground.is_none()) {
            let error = self.error(&self.content[..0], "there are no heights here");
            return Err(error.with_help("write a row of numbers for each y, such as `2,2,3`"));
        }
        Ok(grid)
    }

    fn cell(&self, field: &str, step: u8) -> Result<WalkCell> {
        let most = MAX_Z / u16::from(step);
        let Some((steps, blocked, water)) = height(field) else {
            let help = "write a number of steps, then `#` if blocked or `~` for water";
            return Err((self.error(field, format!("`{field}` is not a height"))).with_help(help));
        };
        if steps.fract() != 0.0 || !(0.0..=f64::from(most)).contains(&steps) {
            let cause = format!("a height is a whole number from 0 to {most}, not `{field}`");
            return Err(self.error(field, cause));
        }
        Ok(WalkCell {
            ground: Some(Floor {
                z: steps as u16 * u16::from(step),
                blocked,
                ..Floor::default()
            }),
            water,
            ..WalkCell::default()
        })
    }

    /// Reads one character for each cell of `grid`, in its order; `None` for a gap.
    pub fn symbols(&self, grid: &WalkGrid) -> Result<Vec<Option<&'a str>>> {
        let present = |&c: &char| self.lines().any(|line| line.trim().contains(c));
        let separator = [';', '\t', ','].into_iter().find(present);
        let mut symbols = Vec::new();
        for line in self.lines() {
            let mut row: Vec<&str> = match separator {
                Some(_) => split(line, separator),
                None => line.matches(|c: char| !c.is_whitespace()).collect(),
            };
            // Only a separated row can say that its last cells are empty by stopping short.
            while row.len() > grid.width() && row.last() == Some(&"") {
                row.pop();
            }
            if row.len() > grid.width() || row.len() < grid.width() && separator.is_none() {
                let (found, width) = (row.len(), grid.width());
                let cause = format!("this row has {found} cells, but the heights have {width}");
                return Err(self.error(line, cause));
            }
            row.resize(grid.width(), "");
            symbols.extend(row.into_iter().map(|it| (!is_gap(it)).then_some(it)));
        }
        while symbols.len() > grid.cells().len() && symbols.last() == Some(&None) {
            symbols.pop();
        }
        if symbols.len() != grid.cells().len() {
            let (found, depth) = (self.lines().count(), grid.depth());
            let cause = format!("this grid has {found} rows, but the heights have {depth}");
            return Err(self.error(self.lines().next_back().unwrap_or(self.content), cause));
        }
        Ok(symbols)
    }

    /// Reads a grid that says yes or no of each cell.
    pub fn flags(&self, grid: &WalkGrid) -> Result<Vec<bool>> {
        let flag = |symbol: Option<&str>| match symbol {
            None | Some("0") => Ok(false),
            Some("#" | "~" | "x" | "X" | "1") => Ok(true),
            Some(other) => {
                let error = self.error(other, format!("`{other}` is neither yes nor no"));
                Err(error.with_help("write `#`, `~`, `x` or `1` for yes, and `.` or `0` for no"))
            }
        };
        self.symbols(grid)?.into_iter().map(flag).collect()
    }
}
