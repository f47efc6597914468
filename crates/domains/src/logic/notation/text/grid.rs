//! A sheet laid out in lines of text.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};

use super::sheet::{Sheet, SheetPart, SheetRow, THROUGH};
use super::wrap::{self, hang, width};

/// A title that is longer than this stands on a line of its own.
const LONGEST_TITLE: usize = 28;
/// A grid is drawn only if it leaves this much room for the labels of its rows.
const LEAST_LABEL: usize = 18;
/// What stands between two entries on one line.
const GAP: &str = "   ";

/// How a sheet's parts become lines, at most `room` wide.
pub(super) struct Layout<'a> {
    sheet: &'a Sheet,
    room: usize,
    /// Where the labels start.
    indent: usize,
    /// Where the points start, if the parts make a grid.
    left: Option<usize>,
    /// The room that each class has in a grid.
    widths: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn new(sheet: &'a Sheet, room: usize) -> Self {
        let (titled, others): (Vec<_>, Vec<_>) = sheet.parts.iter().partition(|it| has_column(it));
        let titles = titled.iter().map(|part| width(&part.title));
        let indent = 2 + titles.filter(|&it| it <= LONGEST_TITLE).max().unwrap_or(0);
        let mut widths: Vec<usize> = sheet.classes.iter().map(|class| width(class) + 2).collect();
        let rows = sheet.parts.iter().flat_map(|part| &part.rows);
        for (class, cell) in rows.flat_map(|row| &row.cells) {
            widths[*class] = widths[*class].max(cell.len() + 2);
        }
        let spare = room.saturating_sub(widths.iter().sum());
        let labels = (titled.iter().flat_map(|it| &it.rows)).map(|row| indent + width(&row.label));
        let longest = labels.chain(others.iter().map(|it| width(&it.title))).max();
        // Labels that are far longer than the others are wrapped, to keep the numbers near them.
        let left = spare
            .min(indent + 3 * LEAST_LABEL)
            .min(longest.unwrap_or(0));
        Self {
            sheet,
            room,
            indent,
            left: (sheet.classes.len() > 1 && spare >= indent + LEAST_LABEL).then_some(left),
            widths,
        }
    }

    /// The line with the names of the classes, if the parts make a grid.
    pub fn header(&self) -> Vec<String> {
        let names = self.sheet.classes.iter().cloned().enumerate().collect();
        Vec::from_iter(self.left.map(|left| self.beside("", left, &names)))
    }

    pub fn lines(&self, part: &SheetPart) -> Vec<String> {
        let lines = match self.left {
            Some(left) => self.in_grid(part, left),
            None => self.flowing(part),
        };
        if !has_column(part) {
            lines
        } else if width(&part.title) + 2 <= self.indent {
            hang(&format!("{:1$}", part.title, self.indent), lines)
        } else {
            let title = wrap::formula(&part.title, self.left.unwrap_or(self.room));
            [title, hang(&" ".repeat(self.indent), lines)].concat()
        }
    }

    /// Entries that follow one another. With many classes, each starts a line.
    fn flowing(&self, part: &SheetPart) -> Vec<String> {
        let wrapped = |text: String, room: usize| {
            let mut lines = wrap::formula(&text, room.saturating_sub(2));
            (lines.iter_mut().skip(1)).for_each(|line| line.insert_str(0, "  "));
            lines
        };
        if !has_column(part) {
            return wrapped(sentence(self.sheet, part), self.room);
        }
        let (beside, mut lines) = (self.room.saturating_sub(self.indent), Vec::<String>::new());
        for row in &part.rows {
            let own = wrapped(entry(self.sheet, row), beside);
            let fits = |line: &str| width(line) + GAP.len() + width(&own[0]) <= beside;
            match lines.last_mut() {
                Some(line) if self.widths.len() == 1 && own.len() == 1 && fits(line) => {
                    *line = format!("{line}{GAP}{}", own[0]);
                }
                _ => lines.extend(own),
            }
        }
        lines
    }

    /// Entries whose points stand under their classes, from the column `left` on.
    fn in_grid(&self, part: &SheetPart, left: usize) -> Vec<String> {
        let (has_column, mut lines) = (has_column(part), Vec::new());
        let room = left - if has_column { self.indent } else { 0 };
        // A class that has points in one row shows its 0 in the others.
        let cells = part.rows.iter().flat_map(|row| &row.cells);
        let zeros = cells.map(|(class, _)| (*class, "0".to_owned()));
        let zeros = BTreeMap::from_iter(zeros);
        for row in &part.rows {
            let mut own = wrap::formula(if has_column { &row.label } else { &part.title }, room);
            let last = own.pop_if(|last| width(last) <= room).unwrap_or_default();
            let cells = chain!(zeros.clone(), row.cells.clone()).collect();
            lines.extend(chain!(own, [self.beside(&last, room, &cells)]));
        }
        lines
    }

    /// The text in its `room`, and then each of the cells in the column of its class.
    fn beside(&self, text: &str, room: usize, cells: &BTreeMap<usize, String>) -> String {
        let mut line = format!("{text:room$}");
        for (class, &width) in self.widths.iter().enumerate() {
            line += &format!("{:>width$}", cells.get(&class).map_or("", String::as_str));
        }
        line.trim_end().into()
    }
}

fn has_column(part: &SheetPart) -> bool {
    part.rows.iter().any(|row| !row.label.is_empty())
}

/// A row's points in words: `+24`, or `bus +3, van -2`.
fn points(sheet: &Sheet, row: &SheetRow) -> String {
    let cells = row.cells.iter().filter(|(_, cell)| cell != THROUGH);
    let mut named = cells.map(|(class, cell)| match sheet.classes.len() {
        1 => cell.clone(),
        _ => format!("{} {cell}", sheet.classes[*class]),
    });
    (Some(named.join(", ")).filter(|points| !points.is_empty())).unwrap_or("0".into())
}

/// A part on one line, however long.
pub(super) fn sentence(sheet: &Sheet, part: &SheetPart) -> String {
    match &part.rows[..] {
        [row] if row.label.is_empty() && sheet.classes.len() == 1 => {
            format!("{} {}", points(sheet, row), part.title)
        }
        [row] if row.label.is_empty() => format!("{}: {}", part.title, points(sheet, row)),
        rows => {
            let entries = rows.iter().map(|row| entry(sheet, row));
            chain!([part.title.clone()], entries).join(GAP)
        }
    }
}

fn entry(sheet: &Sheet, row: &SheetRow) -> String {
    format!("{}: {}", row.label, points(sheet, row))
}
