//! Writes a benchmark's table into a Markdown page, and compares new counts with it.
//!
//! Each table stands between `<!-- bench NAME -->` and `<!-- end -->`.

use std::ops::Range;

use crate::row::Row;

const TOLERANCE_PERCENT: u64 = 5;
const END: &str = "<!-- end -->";
const HEADINGS: [&str; 6] = [
    "cycles",
    "dimetric, mean",
    "dimetric, worst",
    "baseline, mean",
    "baseline, worst",
    "ratio of means",
];

fn with_commas(count: u32) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}

/// A Markdown table whose columns also line up in a terminal.
pub fn table(rows: &[Row]) -> String {
    let names = rows.iter().map(|row| row.name.chars().count());
    let name_width = names.fold(HEADINGS[0].len(), usize::max);
    let line = |cells: [&str; 6]| {
        let figures = cells.iter().zip(HEADINGS).skip(1);
        let figures = figures.map(|(cell, heading)| format!(" {cell:>0$} |", heading.len()));
        format!(
            "| {:name_width$} |{}\n",
            cells[0],
            String::from_iter(figures)
        )
    };
    let mut text = line(HEADINGS) + &line(["---", "--:", "--:", "--:", "--:", "--:"]);
    for row in rows {
        let [a, b, c, d] = (row.counts()).map(|count| count.map(with_commas).unwrap_or_default());
        let ratio = (row.engine.zip(row.baseline))
            .map(|(ours, theirs)| format!("{:.2}", f64::from(ours.mean) / f64::from(theirs.mean)));
        text += &line([&row.name, &a, &b, &c, &d, &ratio.unwrap_or_default()]);
    }
    text
}

fn opening(benchmark: &str) -> String {
    format!("<!-- bench {benchmark} -->")
}

fn find_table(page: &str, benchmark: &str) -> Option<Range<usize>> {
    let opening = opening(benchmark);
    let start = page.find(&opening)? + opening.len();
    Some(start..start + page[start..].find(END)?)
}

/// The page with that benchmark's table replaced, or added under a new heading.
pub fn rewrite(page: &str, benchmark: &str, rows: &[Row]) -> String {
    let table = format!("\n\n{}\n", table(rows));
    match find_table(page, benchmark) {
        Some(old) => [&page[..old.start], &table, &page[old.end..]].concat(),
        None => format!(
            "{page}\n## {benchmark}\n\n{}{table}{END}\n",
            opening(benchmark)
        ),
    }
}

fn recorded<'a>(page: &'a str, benchmark: &str) -> Vec<(&'a str, [Option<u32>; 4])> {
    let table = find_table(page, benchmark).map_or("", |place| &page[place]);
    let lines = table.lines().filter_map(|line| line.strip_prefix('|'));
    let parse = |line: &'a str| {
        let mut cells = line.split('|').map(str::trim);
        let name = cells.next().unwrap_or_default();
        let count = |_| cells.next()?.replace(',', "").parse().ok();
        (name, std::array::from_fn(count))
    };
    lines.skip(2).map(parse).collect()
}

/// How new counts differ from the record, by more than the tolerance.
#[derive(Default)]
pub struct Comparison {
    pub faults: Vec<String>,
    pub gains: Vec<String>,
}

pub fn compare(page: &str, benchmark: &str, rows: &[Row]) -> Comparison {
    let exceeds = |a: u32, b: u32| u64::from(a) * 100 > u64::from(b) * (100 + TOLERANCE_PERCENT);
    let recorded = recorded(page, benchmark);
    let Comparison {
        mut faults,
        mut gains,
    } = Comparison::default();
    for (name, _) in &recorded {
        if !rows.iter().any(|row| row.name == *name) {
            faults.push(format!("{name}: on record, but no longer measured"));
        }
    }
    for row in rows {
        let Some((name, before)) = recorded.iter().find(|(name, _)| *name == row.name) else {
            faults.push(format!("{}: not on record", row.name));
            continue;
        };
        for (column, counts) in HEADINGS[1..].iter().zip(before.iter().zip(row.counts())) {
            match counts {
                (&Some(before), Some(now)) if exceeds(now, before) => {
                    faults.push(format!("{name} ({column}): grew from {before} to {now}"));
                }
                (&Some(before), Some(now)) if exceeds(before, now) => {
                    gains.push(format!("{name} ({column}) fell from {before} to {now}"));
                }
                (Some(_), Some(_)) | (None, None) => {}
                _ => faults.push(format!("{name} ({column}): measured or recorded, not both")),
            }
        }
    }
    Comparison { faults, gains }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::row::Cost;

    fn rows(name: &str, mean: u32, worst: u32) -> [Row; 1] {
        [Row {
            name: name.into(),
            engine: Some(Cost { mean, worst }),
            ..Row::default()
        }]
    }

    #[test]
    fn growth_over_five_percent_is_a_fault() {
        let page = rewrite("# Title\n", "a", &rows("walk", 1000, 2_000_000));
        let differences = |name, mean, worst| {
            let found = compare(&page, "a", &rows(name, mean, worst));
            (found.faults.len(), found.gains.len())
        };
        assert_eq!(differences("walk", 1050, 2_100_000), (0, 0));
        assert_eq!(differences("walk", 1051, 2_000_000), (1, 0));
        assert_eq!(differences("walk", 900, 2_100_001), (1, 1));
        assert_eq!(differences("renamed", 1000, 2_000_000), (2, 0));
    }

    #[test]
    fn recording_changes_only_its_own_table() {
        let page = |first| {
            let page = rewrite("# Title\n", "a", &rows("walk", first, 9)) + "Prose.\n";
            rewrite(&page, "b", &rows("walk", 7, 9))
        };
        assert_ne!(page(1), page(2));
        assert_eq!(rewrite(&page(1), "a", &rows("walk", 2, 9)), page(2));
    }

    #[test]
    fn a_target_holds_whatever_is_recorded() {
        let [mut row] = rows("walk", 100, 500);
        row.target = Some(100);
        assert_eq!(row.missed_target(), None);
        row.target = Some(99);
        assert!(row.missed_target().is_some());
    }
}
