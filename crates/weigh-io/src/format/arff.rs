//! Weka's ARFF, dense or sparse.

use std::borrow::Cow;

use super::{Block, Blocks, Heading, Opened, block_of_lines, too_wide};
use crate::batch::Batch;
use crate::cell::Declared;
use crate::error::quoted;
use crate::text::{Lines, Text};
use crate::{Error, Format, Result, limits};

type Parsed<T> = std::result::Result<T, String>;

struct Arff {
    lines: Lines,
    /// What a sparse row means by leaving a column out.
    defaults: Vec<String>,
}

pub(super) fn opens_with(line: &str) -> bool {
    keyword(line, "@relation").is_some()
}

/// What follows `word`, in any case, at the start of `line`.
fn keyword<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(word.len())?;
    let whole = !rest.starts_with(|c: char| c.is_alphanumeric());
    (whole && start.eq_ignore_ascii_case(word)).then(|| rest.trim_start())
}

pub(super) fn open(text: Text) -> Result<Opened> {
    let refuse = |lines: &Lines, why| Err(Error::new(lines.text.name(), why));
    let (mut lines, mut heading, mut defaults) = (Lines::new(text), Heading::default(), Vec::new());
    loop {
        let Some(line) = lines.next_line()?.map(str::trim) else {
            return refuse(&lines, "there is no @data line, so no rows");
        };
        let parsed = match (keyword(line, "@attribute"), keyword(line, "@data")) {
            (Some(rest), _) => attribute(rest),
            _ if is_blank(line) || opens_with(line) => continue,
            (_, None) => Err(format!(
                "expected @attribute or @data, not {}",
                quoted(line)
            )),
            _ if defaults.is_empty() => Err("there is no @attribute before @data".into()),
            _ => break,
        };
        let (name, kind, default) = parsed.map_err(|why| lines.text.error(lines.line(), why))?;
        heading.names.push(name);
        heading.declared.push(kind);
        defaults.push(default);
        if defaults.len() > limits::COLUMNS {
            return Err(too_wide(lines.text.name()));
        }
    }
    if defaults.iter().map(String::len).sum::<usize>() > limits::ROW_BYTES {
        return refuse(&lines, "the values are longer than the limit for a row");
    }
    Ok(Opened::new(Format::Arff, heading, Arff { lines, defaults }))
}

fn is_blank(line: &str) -> bool {
    line.is_empty() || line.starts_with('%')
}

/// The name, the kind, and the value that a sparse row leaves out.
fn attribute(mut line: &str) -> Parsed<(String, Option<Declared>, String)> {
    let name = token(&mut line, |c| c.is_whitespace() || c == '{')?.into_owned();
    let is = |words: &[&str]| words.iter().any(|word| keyword(line, word).is_some());
    let (kind, default) = if let Some(mut values) = line.strip_prefix('{') {
        (Some(Declared::Nominal), value(&mut values)?.into_owned())
    } else if is(&["numeric", "real", "integer"]) {
        (Some(Declared::Amounts), "0".into())
    } else if is(&["string"]) {
        (Some(Declared::Strings), String::new())
    } else if is(&["date"]) {
        (None, String::new())
    } else {
        let (name, found) = (quoted(&name), quoted(line));
        return Err(format!(
            "the type of {name} is {found}, not numeric, string, date or {{…}}"
        ));
    };
    Ok((name, kind, default))
}

/// Takes a quoted text, or a bare one up to a character that `ends` it, and the spaces after it.
fn token<'a>(line: &mut &'a str, ends: impl Fn(char) -> bool) -> Parsed<Cow<'a, str>> {
    let rest = line.trim_start();
    let mut chars = rest.chars();
    let Some(quote @ ('\'' | '"')) = chars.next() else {
        let (token, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        *line = after.trim_start();
        return Ok(token.trim_end().into());
    };
    let mut token = String::new();
    loop {
        token.push(match chars.next() {
            Some(c) if c == quote => break,
            Some('\\') => match chars.next() {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                escaped => escaped.unwrap_or('\\'),
            },
            Some(c) => c,
            None => return Err(format!("a quote ({quote}) is never closed")),
        });
    }
    *line = chars.as_str().trim_start();
    Ok(token.into())
}

/// Takes a value and the comma after it. Weka also takes spaces for a comma.
fn value<'a>(line: &mut &'a str) -> Parsed<Cow<'a, str>> {
    let value = token(line, |c| c.is_whitespace() || ",{}%".contains(c))?;
    *line = line.strip_prefix(',').unwrap_or(line).trim_start();
    Ok(value)
}

fn row(mut line: &str, defaults: &[String], batch: &mut Batch) -> Parsed<()> {
    if let Some(sparse) = line.strip_prefix('{') {
        line = sparse.trim_start();
        let mut filled = 0;
        while !line.starts_with('}') {
            let index = token(&mut line, char::is_whitespace)?;
            let is_ahead = |column: &usize| (filled..defaults.len()).contains(column);
            let Some(column) = index.parse().ok().filter(is_ahead) else {
                let wanted = "the rising index of an attribute, or }";
                return Err(format!("expected {wanted}, not {}", quoted(&index)));
            };
            (filled..column).for_each(|left_out| batch.push(&defaults[left_out]));
            batch.push(&value(&mut line)?);
            filled = column + 1;
        }
        defaults[filled..].iter().for_each(|cell| batch.push(cell));
        line = line[1..].trim_start_matches([',', ' ', '\t']);
    } else {
        while !is_blank(line) && !line.starts_with(['{', '}']) {
            batch.push(&value(&mut line)?);
        }
    }
    let why = "follows the row; weights in braces are not read";
    (is_blank(line).then_some(())).ok_or_else(|| format!("{} {why}", quoted(line)))
}

impl Blocks for Arff {
    fn next(&mut self) -> Result<Option<Block>> {
        block_of_lines(&mut self.lines, |number, line, batch| {
            if !is_blank(line) {
                row(line, &self.defaults, batch)?;
                batch.end_row(number);
            }
            Ok(())
        })
    }

    fn encoding(&self) -> Option<&'static str> {
        Some(self.lines.text.encoding())
    }
}
