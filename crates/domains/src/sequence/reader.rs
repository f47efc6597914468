//! Lines of text to sequences.

use std::mem::take;

use num_traits::ToPrimitive;

use super::line::Line;
use super::{Error, Number, Place, Terms};

/// Reads terms as people paste them, a line at a time.
///
/// Terms are integers, fractions or decimals. They are separated by commas, semicolons or spaces,
/// and may stand in brackets or quotes. `?` or `_` is an unknown term, `…` or `...` may follow the
/// last, and `#` starts a comment. The first two lines decide the layout:
///
/// | lines | layout |
/// | --- | --- |
/// | one term each | a column: one sequence |
/// | an index and a term, the indices in order | an OEIS b-file: one sequence |
/// | anything else | rows. A row goes on after a trailing comma, or until its bracket closes |
#[derive(Default)]
pub struct Reader {
    /// Whether each row is a sequence of its own.
    by_row: bool,
    layout: Layout,
    lines: usize,
    current: Terms,
    /// The brackets that are open in the current row.
    depth: isize,
    /// Whether the current row is complete.
    closed: bool,
    trailed_off: bool,
    given_any: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Layout {
    #[default]
    Undecided,
    Column,
    Indexed,
    Rows,
}

/// `term` as the index on a line of a b-file.
fn index(term: &Option<Number>) -> Option<i64> {
    let whole = term.as_ref()?.as_integer();
    whole.filter(|index| index.bits() < 40)?.to_i64()
}

impl Reader {
    /// A reader for which all rows are one sequence.
    pub fn single() -> Self {
        Self::default()
    }

    /// A reader for which each row is a sequence.
    pub fn by_row() -> Self {
        Self {
            by_row: true,
            ..Self::default()
        }
    }

    /// Takes the next line, and gives the sequences that it completes.
    ///
    /// # Errors
    /// If a token is no integer, the line breaks the layout, or a limit is passed.
    pub fn read(&mut self, text: &str) -> Result<Vec<Terms>, Error> {
        self.lines += 1;
        let is_new_row = self.by_row && self.closed;
        let before = if is_new_row { 0 } else { self.current.count() };
        let mut line = Line::parse(text, self.lines).map_err(|error| match error {
            Error::TooManyDigits(_) if self.layout == Layout::Indexed => {
                Error::TooManyDigits(before + 1)
            }
            Error::TooManyDigits(item) => Error::TooManyDigits(before + item),
            other => other,
        })?;
        if self.layout == Layout::Undecided && !line.terms.is_empty() {
            self.decide(&line)?;
        }
        let mut complete = Vec::new();
        if self.closed || line.name.is_some() {
            complete.extend(self.end_row());
        }
        if self.trailed_off && line.terms.iter().any(Option::is_some) {
            let line = self.lines;
            return Err(Error::AfterEllipsis(Place { line, item: 1 }));
        }
        self.check_layout(&mut line)?;

        self.depth += line.depth;
        let is_remark = line.terms.is_empty() && line.depth == 0 && !line.trails_off;
        if !is_remark || text.trim().is_empty() {
            self.closed = self.depth <= 0 && !line.is_open;
        }
        self.trailed_off |=
            line.trails_off && !(line.terms.is_empty() && self.current.count() == 0);
        self.current.name = self.current.name.take().or(line.name);
        for term in line.terms {
            self.current.push(term)?;
        }
        if self.closed {
            complete.extend(self.end_row());
        }
        Ok(complete)
    }

    /// The terms of the unfinished sequence, once it is clear that they are terms and not indices.
    pub fn so_far(&self) -> Option<&Terms> {
        (self.layout != Layout::Undecided).then_some(&self.current)
    }

    /// Ends the input, and gives the sequence that was still unfinished.
    ///
    /// # Errors
    /// If the input held no term at all.
    pub fn finish(self) -> Result<Option<Terms>, Error> {
        match (self.current.count() == 0, self.given_any) {
            (true, false) => Err(Error::NoTerms),
            (empty, _) => Ok((!empty).then_some(self.current)),
        }
    }

    /// A first line of one or two terms waits in `current` for the second.
    fn decide(&mut self, line: &Line) -> Result<(), Error> {
        let waiting: Vec<Option<Number>> = self.current.values().collect();
        let follows = |first, second| index(first).is_some_and(|n| index(second) == Some(n + 1));
        self.layout = match (waiting.as_slice(), line.terms.as_slice()) {
            ([], [_] | [_, _]) if line.name.is_none() => Layout::Undecided,
            ([_], [_]) => Layout::Column,
            ([first, term], [second, _]) if follows(first, second) => {
                self.current = Terms::of_numbers([term.clone()])?;
                self.current.first_index = index(first);
                Layout::Indexed
            }
            _ => Layout::Rows,
        };
        Ok(())
    }

    /// Also takes the index off a line of a b-file.
    fn check_layout(&self, line: &mut Line) -> Result<(), Error> {
        let index = self.current.first_index.unwrap_or(0) + self.current.count() as i64;
        let expected = match (self.layout, line.terms.as_slice()) {
            (Layout::Undecided | Layout::Rows, _) | (_, []) | (Layout::Column, [_]) => {
                return Ok(());
            }
            (Layout::Indexed, [Some(given), _]) if *given == index.into() => {
                line.terms.remove(0);
                return Ok(());
            }
            (Layout::Column, _) => "one term without separators".into(),
            (Layout::Indexed, _) => format!("the index {index} and its term"),
        };
        let line = self.lines;
        Err(Error::Layout { line, expected })
    }

    fn end_row(&mut self) -> Option<Terms> {
        if !self.by_row || self.layout != Layout::Rows || self.current.count() == 0 {
            return None;
        }
        (self.depth, self.trailed_off, self.given_any) = (0, false, true);
        Some(take(&mut self.current))
    }
}
