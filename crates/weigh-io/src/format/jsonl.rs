//! JSON Lines: an object on each line. A key within a key becomes the column `outer.inner`.

use foldhash::HashMap;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;

use super::{Block, Blocks, Heading, Opened, block_of_lines, too_wide};
use crate::error::quoted;
use crate::limits::{NESTED_NAME_BYTES, NESTED_OBJECTS};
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
                Some(&column) => value.clone_into(&mut self.cells[column]),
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
        let note = "keys that the first lines of a pipe lack are not read";
        Some(format!("{note}, such as {} on line {line}", quoted(key)))
    }
}

type Sink<'a> = dyn FnMut(&str, &str) + 'a;

/// Gives `sink` the name and the text of each value, in the order written.
fn walk(line: &str, sink: &mut Sink) -> std::result::Result<(), String> {
    if !line.trim_start().starts_with('{') {
        let why = "not a JSON object; JSON Lines has one object on each line, and no array";
        return Err(why.into());
    }
    walk_object(&standard(line), "", 0, sink).map_err(|error| {
        let why = error.to_string().replace("line 1 column", "character");
        format!("not one whole JSON object: {why}")
    })
}

/// The same for an object that lies within so many others, whose keys make this `prefix`.
fn walk_object(json: &str, prefix: &str, depth: usize, sink: &mut Sink) -> serde_json::Result<()> {
    if prefix.len() > NESTED_NAME_BYTES || depth > NESTED_OBJECTS {
        let why = "the keys around an object are too long";
        return Err(Error::custom(why));
    }
    let mut parser = serde_json::Deserializer::from_str(json);
    let entries = parser.deserialize_map(Entries)?;
    parser.end()?;
    for (mut name, value) in entries {
        name.insert_str(0, prefix);
        let json = value.get();
        match json.as_bytes().first() {
            Some(b'{') => walk_object(json, &(name + "."), depth + 1, sink)?,
            Some(b'[') => sink(&name, &serde_json::from_str::<Value>(json)?.to_string()),
            Some(b'"') if !json.contains('\\') => sink(&name, &json[1..json.len() - 1]),
            Some(b'"') => sink(&name, &serde_json::from_str::<String>(json)?),
            Some(b'n') => sink(&name, ""),
            _ => sink(&name, json),
        }
    }
    Ok(())
}

/// Takes the keys of an object in the order written, and leaves their values unparsed.
struct Entries;

impl<'de> Visitor<'de> for Entries {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(
        self,
        mut map: A,
    ) -> std::result::Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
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
        let word = WORDS.iter().find(|it| !in_text && rest.starts_with(it.0));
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
