//! JSON Lines: an object on each line. A key within a key becomes the column `outer.inner`.

use std::borrow::Cow;
use std::fmt::{self, Display, Write};

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::{Block, Blocks, Heading, Opened, block_of_lines, too_wide};
use crate::error::quoted;
use crate::limits::NESTED_NAME_BYTES;
use crate::text::{Lines, Passage, Text};
use crate::{Format, Options, Result, Source, limits};

struct JsonLines {
    lines: Lines,
    columns: HashMap<String, usize>,
    cells: Vec<String>,
    /// The first key that a pipe brought after the columns were fixed.
    late: Option<(String, u64)>,
}

pub(super) fn opens_with(line: &str) -> bool {
    let object = line.trim_start_matches(['[', ' ']).strip_prefix('{');
    line == "[" || object.is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with('"'))
}

/// The columns are all the keys of a file, or those in the first lines of a pipe.
pub(super) fn open(mut text: Text, source: &Source, options: &Options) -> Result<Opened> {
    let mut columns = HashMap::default();
    let opening = text.opening(|opening| !opening.text.trim().is_empty())?;
    if let Some((number, line)) = opening.numbered().find(|(_, line)| !line.trim().is_empty()) {
        walk(line, &mut |_, _| ()).map_err(|why| text.error(number, why))?;
    }
    add_keys(&opening, &mut columns);
    text.unread(opening);
    if source.reopens() {
        let mut again = Text::new(source.open()?, options);
        // A fault is reported when the rows get there.
        while let Ok(Some(passage)) = again.next() {
            add_keys(&passage, &mut columns);
        }
    }
    if columns.len() > limits::COLUMNS {
        return Err(too_wide(text.name()));
    }
    let mut heading = Heading::default();
    heading.names.resize(columns.len(), String::new());
    for (name, &column) in &columns {
        heading.names[column].clone_from(name);
    }
    let rest = JsonLines {
        lines: Lines::new(text),
        cells: vec![String::new(); columns.len()],
        columns,
        late: None,
    };
    Ok(Opened::new(Format::Jsonl, heading, rest))
}

fn add_keys(passage: &Passage, columns: &mut HashMap<String, usize>) {
    for line in passage.text.lines() {
        _ = walk(line, &mut |name, _| {
            if !columns.contains_key(name) && columns.len() <= limits::COLUMNS {
                columns.insert(name.into(), columns.len());
            }
        });
    }
}

impl Blocks for JsonLines {
    fn next(&mut self) -> Result<Option<Block>> {
        block_of_lines(&mut self.lines, |number, line, batch| {
            self.cells.iter_mut().for_each(String::clear);
            walk(line, &mut |name, value| match self.columns.get(name) {
                Some(&column) => {
                    self.cells[column].clear();
                    _ = write!(self.cells[column], "{value}");
                }
                None => _ = self.late.get_or_insert_with(|| (name.into(), number)),
            })?;
            self.cells.iter().for_each(|cell| batch.push(cell));
            batch.end_row(number);
            Ok(())
        })
    }

    fn encoding(&self) -> Option<&'static str> {
        Some(self.lines.text.encoding())
    }

    fn note(&self) -> Option<String> {
        let (key, line) = self.late.as_ref()?;
        Some(format!(
            "keys that the first lines of a pipe lack are not read, such as {} on line {line}",
            quoted(key)
        ))
    }
}

type Sink<'a> = dyn FnMut(&str, &dyn Display) + 'a;

/// Gives `sink` the name and the text of each value, in the order written.
fn walk(line: &str, sink: &mut Sink) -> std::result::Result<(), String> {
    if !line.trim_start().starts_with('{') {
        return Err(
            "not a JSON object; JSON Lines has one object on each line, and no array".into(),
        );
    }
    let line = standard(line);
    let mut parser = serde_json::Deserializer::from_str(&line);
    let name = &mut String::new();
    let walked = Walk { name, sink }.deserialize(&mut parser);
    walked.and_then(|()| parser.end()).map_err(|error| {
        let why = error.to_string().replace("line 1 column", "character");
        format!("not one whole JSON object: {why}")
    })
}

/// The line with Python's `NaN` and `Infinity`, which JSON lacks, as a null and as texts.
fn standard(line: &str) -> Cow<'_, str> {
    const WORDS: [(&str, &str); 3] = [
        ("NaN", "null"),
        ("Infinity", "\"inf\""),
        ("-Infinity", "\"-inf\""),
    ];
    if !line.contains("NaN") && !line.contains("Infinity") {
        return line.into();
    }
    let (mut mended, mut rest, mut in_text) = (String::new(), line, false);
    while let Some(letter) = rest.chars().next() {
        let word = WORDS
            .iter()
            .find(|word| !in_text && rest.starts_with(word.0));
        let length = match word {
            Some((word, _)) => word.len(),
            None if rest.starts_with("\\\"") || rest.starts_with("\\\\") => 2,
            None => letter.len_utf8(),
        };
        mended += word.map_or(&rest[..length], |word| word.1);
        in_text ^= letter == '"';
        rest = &rest[length..];
    }
    mended.into()
}

struct Walk<'a, 'b> {
    name: &'a mut String,
    sink: &'a mut Sink<'b>,
}

impl Walk<'_, '_> {
    fn give<E>(self, value: impl Display) -> std::result::Result<(), E> {
        (self.sink)(self.name, &value);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> std::result::Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> std::result::Result<(), E> {
        self.give("")
    }

    fn visit_bool<E>(self, value: bool) -> std::result::Result<(), E> {
        self.give(value)
    }

    fn visit_i64<E>(self, value: i64) -> std::result::Result<(), E> {
        self.give(value)
    }

    fn visit_u64<E>(self, value: u64) -> std::result::Result<(), E> {
        self.give(value)
    }

    fn visit_f64<E>(self, value: f64) -> std::result::Result<(), E> {
        self.give(format_args!("{value:?}"))
    }

    fn visit_str<E>(self, value: &str) -> std::result::Result<(), E> {
        self.give(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> std::result::Result<(), A::Error> {
        self.give(Value::deserialize(SeqAccessDeserializer::new(items))?)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> std::result::Result<(), A::Error> {
        let Self { name, sink } = self;
        if name.len() > NESTED_NAME_BYTES {
            return Err(serde::de::Error::custom(
                "the keys around an object are too long",
            ));
        } else if !name.is_empty() {
            name.push('.');
        }
        let outer = name.len();
        while let Some(key) = entries.next_key::<String>()? {
            name.truncate(outer);
            name.push_str(&key);
            entries.next_value_seed(Walk { name, sink })?;
        }
        Ok(())
    }
}
