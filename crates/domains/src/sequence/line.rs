//! The tokens of one line of pasted terms.

use super::number::MINUSES;
use super::{Error, MAX_TERMS, Number, ParseNumberError, Place};

const COMMAS: [char; 5] = [',', ';', '，', '、', '；'];
const OPENING: [char; 3] = ['[', '(', '{'];
const CLOSING: [char; 3] = [']', ')', '}'];

fn is_gap(c: char) -> bool {
    c.is_whitespace()
        || COMMAS.contains(&c)
        || OPENING.contains(&c)
        || CLOSING.contains(&c)
        || matches!(c, '"' | '\'' | '|' | '\u{feff}' | '\u{200b}')
}

/// One line, without its comment.
#[derive(Default)]
pub(super) struct Line {
    /// An OEIS number before the terms.
    pub name: Option<String>,
    pub terms: Vec<Option<Number>>,
    /// Whether it ends in "…".
    pub trails_off: bool,
    /// Whether it ends in one comma, so that the next line goes on with it.
    pub is_open: bool,
    /// Opening brackets less closing ones.
    pub depth: isize,
}

impl Line {
    pub fn parse(text: &str, number: usize) -> Result<Self, Error> {
        let mut rest = text.split('#').next().unwrap_or_default();
        let mut line = Self::default();
        let mut grouping = Grouping::default();
        let mut previous = "";
        loop {
            let (gap, after) = rest.split_at(rest.find(|c| !is_gap(c)).unwrap_or(rest.len()));
            let (token, after) = after.split_at(after.find(is_gap).unwrap_or(after.len()));
            rest = after;
            line.depth +=
                gap.matches(OPENING).count() as isize - gap.matches(CLOSING).count() as isize;
            let commas = gap.matches(COMMAS).count();
            if token.is_empty() {
                line.is_open = commas == 1
                    && !line.trails_off
                    && !gap.contains(CLOSING)
                    && line.name.is_none();
                return grouping.doubt().map_or(Ok(line), Err);
            }
            let place = Place {
                line: number,
                item: line.terms.len() + 1,
            };
            if line.terms.is_empty() && line.name.is_none() && is_oeis_number(token) {
                line.name = Some(token.trim_end_matches(':').into());
                continue;
            }
            if commas > 1 && !line.terms.is_empty() {
                return Err(Error::Empty(place));
            }
            // A question mark after a term or after "…" only asks how the sequence goes on.
            let stripped = token.trim_end_matches('?');
            let unasked = if is_unknown(token) { token } else { stripped };
            let bare = unasked.trim_end_matches(['.', '…']);
            let asks_only = line.trails_off && is_unknown(bare);
            if !bare.is_empty() && !asks_only {
                if line.trails_off {
                    return Err(Error::AfterEllipsis(place));
                }
                // A full stop or a question mark may end the line, but "1. 5" numbers a list.
                let goes_on = token.len() == bare.len() + 1 && rest.contains(|c| !is_gap(c));
                let written = if goes_on { token } else { bare };
                line.terms.push(term(written, place)?);
                grouping.see(previous, gap, bare, place)?;
                previous = bare;
            }
            line.trails_off |= unasked.len() > bare.len() + 1 || bare.is_empty();
            if line.terms.len() > MAX_TERMS {
                return Err(Error::TooLong);
            }
        }
    }
}

fn is_oeis_number(token: &str) -> bool {
    let digits = token.trim_end_matches(':').strip_prefix('A');
    digits.is_some_and(|digits| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_digit()))
}

fn is_unknown(token: &str) -> bool {
    !token.is_empty() && token.chars().all(|c| matches!(c, '?' | '_'))
}

fn term(token: &str, place: Place) -> Result<Option<Number>, Error> {
    if is_unknown(token) {
        return Ok(None);
    }
    token.parse().map(Some).map_err(|error| match error {
        ParseNumberError::LongInteger(_) => Error::TooManyDigits(place.item),
        other => Error::Term(place, other),
    })
}

/// Watches for digits in groups of three, as in "512, 1,024" or "1 000, 2 000", and for decimal
/// commas, as in "0,5; 1; 1,5".
#[derive(Default)]
struct Grouping {
    /// For each kind of one-character gap: its first use, while all uses could group digits.
    suspects: Vec<(char, Option<Error>)>,
    /// Whether any other gap separates terms.
    mixed: bool,
    /// The first comma with no space beside it, and whether the last gap was one.
    bare_comma: Option<Error>,
    after_bare_comma: bool,
    /// Whether commas are seen to separate terms, and whether any gap has none.
    commas_separate: bool,
    others_separate: bool,
}

impl Grouping {
    fn see(&mut self, previous: &str, gap: &str, token: &str, place: Place) -> Result<(), Error> {
        if previous.is_empty() {
            return Ok(());
        }
        // A doubt is of the pair of tokens, so it names the place of the first.
        let (line, item) = (place.line, place.item - 1);
        let pair = || format!("{previous}{gap}{token}");
        self.see_comma(gap, || Error::DecimalComma(Place { line, item }, pair()));
        // In "512 1.024" the point groups digits.
        let is_three_digits =
            |part: &str| part.len() == 3 && part.bytes().all(|b| b.is_ascii_digit());
        let pointed = token.split_once('.');
        if is_three_digits(previous)
            && pointed.is_some_and(|(a, b)| a.len() == 1 && is_three_digits(b))
        {
            return Err(Error::Grouped(place, token.into()));
        }
        let Ok(mark) = gap.parse::<char>() else {
            self.mixed = true;
            return Ok(());
        };
        let lead = previous.trim_start_matches(MINUSES);
        let is_group = is_three_digits(token) && lead.len() <= 3;
        let doubt = || Error::Grouped(Place { line, item }, pair());
        if is_group && token.starts_with('0') && !(lead.len() == 3 && lead.starts_with('0')) {
            return Err(doubt());
        }
        match self.suspects.iter_mut().find(|(other, _)| *other == mark) {
            Some((_, suspect)) if !is_group => *suspect = None,
            Some(_) => {}
            None => self.suspects.push((mark, is_group.then(doubt))),
        }
        Ok(())
    }

    fn see_comma(&mut self, gap: &str, doubt: impl FnOnce() -> Error) {
        let is_bare = gap == ",";
        self.commas_separate |= gap.contains(',') && (!is_bare || self.after_bare_comma);
        self.others_separate |= !gap.contains(',');
        self.after_bare_comma = is_bare;
        if is_bare {
            self.bare_comma.get_or_insert_with(doubt);
        }
    }

    /// A line with one kind of gap is taken at its word.
    fn doubt(self) -> Option<Error> {
        let mixed = self.mixed || self.suspects.len() > 1;
        let grouped = self.suspects.into_iter().find_map(|(_, suspect)| suspect);
        let may_be_decimal = self.others_separate && !self.commas_separate;
        (grouped.filter(|_| mixed)).or(self.bare_comma.filter(|_| may_be_decimal))
    }
}
