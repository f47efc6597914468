//! A sheet laid out in lines of text.

use std::collections::BTreeMap;

use super::sheet::{Sheet, SheetPart, SheetRow, THROUGH};
use super::wrap::{self, hang, width};

/// A title that is longer than this stands on a line of its own.
const LONGEST_TITLE: usize = 28;
/// A grid is drawn only if it leaves this much room for the labels of its rows.
const LEAST_LABEL: usize = 18;
/// What stands between two entries on one line.
const GAP: &str = "   ";

/// A sheet's parts as lines, at most `room` wide.
pub(super) struct Layout {
    /// The names of the classes, if the parts make a grid.
    pub header: Option<String>,
    pub parts: Vec<Vec<String>>,
}

impl Layout {
    pub fn new(sheet: &Sheet, room: usize) -> Self {
        let titled = sheet.parts.iter().filter(|part| has_column(part));
        let titles = titled.map(|part| width(&part.title));
        let indent = titles
            .filter(|&title| title <= LONGEST_TITLE)
            .max()
            .unwrap_or(0)
            + 2;
        let rows = || sheet.parts.iter().flat_map(|part| &part.rows);
        let mut widths: Vec<usize> = sheet.classes.iter().map(|class| width(class) + 2).collect();
        for (class, cell) in rows().flat_map(|row| &row.cells) {
            widths[*class] = widths[*class].max(cell.len() + 2);
        }
        let spare = room.saturating_sub(widths.iter().sum());
        if sheet.classes.len() == 1 || spare < indent + LEAST_LABEL {
            let parts = sheet
                .parts
                .iter()
                .map(|part| flowing(sheet, part, indent, room));
            return Self {
                header: None,
                parts: parts.collect(),
            };
        }
        let longest = sheet.parts.iter().map(|part| match has_column(part) {
            true => {
                indent
                    + part
                        .rows
                        .iter()
                        .map(|row| width(&row.label))
                        .max()
                        .unwrap_or(0)
            }
            false => width(&part.title),
        });
        // Labels that are far longer than the others are wrapped, to keep the numbers near them.
        let left = longest
            .max()
            .unwrap_or(0)
            .min(spare)
            .min(indent + 3 * LEAST_LABEL);
        let grid = Grid {
            indent,
            left,
            widths,
        };
        let names: Vec<_> = sheet.classes.iter().cloned().enumerate().collect();
        Self {
            header: Some(grid.beside("", &names)),
            parts: sheet.parts.iter().map(|part| grid.part(part)).collect(),
        }
    }
}

fn has_column(part: &SheetPart) -> bool {
    part.rows.iter().any(|row| !row.label.is_empty())
}

/// The lines beside a title, which is given `indent` columns, or else below it.
fn titled(title: &str, indent: usize, room: usize, lines: Vec<String>) -> Vec<String> {
    if width(title) + 2 <= indent {
        return hang(&format!("{title:indent$}"), lines);
    }
    [wrap::formula(title, room), hang(&" ".repeat(indent), lines)].concat()
}

/// A row's points in words: `+24`, or `bus +3, van -2`.
fn points(sheet: &Sheet, row: &SheetRow) -> String {
    let cells = row.cells.iter().filter(|(_, cell)| cell != THROUGH);
    let named = cells.map(|(class, cell)| match sheet.classes.len() {
        1 => cell.clone(),
        _ => format!("{} {cell}", sheet.classes[*class]),
    });
    let points = named.collect::<Vec<_>>().join(", ");
    if points.is_empty() {
        "0".into()
    } else {
        points
    }
}

/// A part on one line, however long.
pub(super) fn sentence(sheet: &Sheet, part: &SheetPart) -> String {
    match &part.rows[..] {
        [row] if row.label.is_empty() && sheet.classes.len() == 1 => {
            format!("{} {}", points(sheet, row), part.title)
        }
        [row] if row.label.is_empty() => format!("{}: {}", part.title, points(sheet, row)),
        rows => {
            let entries: Vec<_> = rows.iter().map(|row| entry(sheet, row)).collect();
            format!("{}{GAP}{}", part.title, entries.join(GAP))
        }
    }
}

fn entry(sheet: &Sheet, row: &SheetRow) -> String {
    format!("{}: {}", row.label, points(sheet, row))
}

/// A part whose entries follow one another. With many classes, each starts a line.
fn flowing(sheet: &Sheet, part: &SheetPart, indent: usize, room: usize) -> Vec<String> {
    if !has_column(part) {
        let mut lines = wrap::formula(&sentence(sheet, part), room.saturating_sub(2));
        lines
            .iter_mut()
            .skip(1)
            .for_each(|line| line.insert_str(0, "  "));
        return lines;
    }
    let beside = room.saturating_sub(indent);
    let mut lines: Vec<String> = Vec::new();
    for row in &part.rows {
        let mut own = wrap::formula(&entry(sheet, row), beside.saturating_sub(2));
        own.iter_mut()
            .skip(1)
            .for_each(|line| line.insert_str(0, "  "));
        match (lines.last_mut(), &own[..]) {
            (Some(line), [only])
                if sheet.classes.len() == 1 && width(line) + GAP.len() + width(only) <= beside =>
            {
                *line = format!("{line}{GAP}{only}");
            }
            _ => lines.extend(own),
        }
    }
    titled(&part.title, indent, room, lines)
}

struct Grid {
    /// Where the labels start.
    indent: usize,
    /// Where the points start.
    left: usize,
    widths: Vec<usize>,
}

impl Grid {
    fn part(&self, part: &SheetPart) -> Vec<String> {
        let indent = if has_column(part) { self.indent } else { 0 };
        // A class that has points in one row shows its 0 in the others.
        let cells = part.rows.iter().flat_map(|row| &row.cells);
        let zeros: BTreeMap<_, _> = cells.map(|(class, _)| (*class, "0".to_owned())).collect();
        let mut lines = Vec::new();
        for row in &part.rows {
            let label = if has_column(part) {
                &row.label
            } else {
                &part.title
            };
            let mut own = wrap::formula(label, self.left - indent);
            let mut last = own.pop().unwrap_or_default();
            if width(&last) > self.left - indent {
                own.push(std::mem::take(&mut last));
            }
            let mut cells = zeros.clone();
            cells.extend(row.cells.iter().cloned());
            let padded = self.beside(&format!("{:indent$}{last}", ""), &Vec::from_iter(cells));
            own.push(padded.get(indent..).unwrap_or_default().into());
            lines.extend(own);
        }
        if has_column(part) {
            titled(&part.title, indent, self.left, lines)
        } else {
            lines
        }
    }

    /// The text, and each of the cells in the column of its class.
    fn beside(&self, text: &str, cells: &[(usize, String)]) -> String {
        let mut line = format!("{text:0$}", self.left);
        let mut cells = cells.iter().peekable();
        for (class, &width) in self.widths.iter().enumerate() {
            let cell = cells.next_if(|(own, _)| *own == class);
            line += &format!("{:>width$}", cell.map_or("", |(_, cell)| cell));
        }
        line.trim_end().into()
    }
}
