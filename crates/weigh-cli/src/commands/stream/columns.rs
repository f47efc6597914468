//! A file's columns, as the stream knows them.

use weigh::logic::stream::{Event, Key, Stream};
use weigh::logic::{Cell, Kind, Meaning};
use weigh::remedy::{Message, Remedy, Value};
use weigh_io::cell::{Arranged, Intake, Named};
use weigh_io::saved::SavedStream;
use weigh_io::{Error, Reader, Role, Row, Summary, is_abbreviation};

use super::args::Args;
use super::doubts::Doubt;
use super::state::conflict;
use crate::failure::Failure;
use crate::figures::counted;
use crate::terminal::as_option;

pub struct Columns {
    target: usize,
    id: Option<usize>,
    used: Vec<Used>,
    ignored: Vec<usize>,
    intake: Intake,
    /// A label such as `NA` that was taken for a missing one, and how often one was.
    unlabelled: Option<(String, u64)>,
    /// The first label that was another spelling of a class, and that class.
    respelt: Option<(String, String)>,
}

/// A column of the file that the stream learns from, or will once it has a value.
struct Used {
    column: usize,
    /// What the stream calls it.
    name: String,
    /// How its cells are read, unless it has been empty so far. Times are read as texts.
    kind: Option<Kind>,
    meaning: Meaning,
    doubt: Doubt,
}

impl Columns {
    pub fn new(reader: &mut Reader, args: &Args, state: &mut SavedStream) -> Result<Self, Failure> {
        let (target, names) = (reader.column(&args.target)?, reader.names());
        if reader.column(state.stream.target()).ok() != Some(target) {
            return Err(conflict("--target"));
        }
        // What the state has learned from keeps its part, and so does what it has left out.
        let (mut used, mut is_free) = (Vec::new(), vec![true; names.len()]);
        for field in state.stream.fields() {
            let column = reader.column(&field.name).map_err(|error| {
                let why = weigh_io::message_of(&error).worded(as_option);
                Failure::data(format!("{why} (the state has learned from it)"))
            })?;
            if std::mem::take(&mut is_free[column]) {
                let (kind, meaning) = field.source();
                used.push(Used::new(column, &field.name, Some(kind), meaning));
            }
        }
        for column in reader.columns(&args.ignore)? {
            if !is_free[column] {
                return Err(conflict("--ignore"));
            } else if !state.ignored.contains(&names[column]) {
                state.ignored.push(names[column].clone());
            }
        }
        let id = reader.column_if(&args.id.clone().or(state.id.clone()))?;
        if let Some(id) = id {
            let before = reader.column(state.id.get_or_insert(names[id].clone()));
            if id == target {
                return Err(Failure::usage("--id and --target name the same column"));
            } else if !is_free[id] || before != Ok(id) {
                return Err(conflict("--id"));
            }
        }
        let ignored = state.ignored.iter().flat_map(|name| reader.column(name));
        let ignored: Vec<usize> = ignored.chain(id).collect();
        (ignored.iter().chain([&target])).for_each(|&column| is_free[column] = false);
        for column in (0..names.len()).filter(|&it| is_free[it] && !reader.is_index(it)) {
            let (kind, meaning) = (reader.kind(column), reader.meaning(column));
            used.push(Used::new(column, &names[column], kind, meaning));
        }

        let mut options = args.input.options();
        let declared = reader.columns(options.numeric.iter().chain(&options.categorical))?;
        for used in &mut used {
            used.doubt.is_settled = declared.contains(&used.column) || used.meaning.is_temporal();
        }
        let dated = used.iter().filter(|used| used.meaning == Meaning::Time);
        options.dates = reader.order_of_dates(&Vec::from_iter(dated.map(|used| used.column)))?;
        state.keep_case |= options.keep_case;
        (options.keep_case, options.missing) = (state.keep_case, state.missing.clone());
        Ok(Self {
            target,
            id,
            used,
            ignored,
            intake: Intake::new(&options),
            unlabelled: None,
            respelt: None,
        })
    }

    /// The id of `row`, if rows have one.
    pub fn id<'a>(&self, row: &Row<'a>) -> Result<Option<&'a str>, Error> {
        let id = |column| row.required(column, "the row has no id");
        self.id.map(id).transpose()
    }

    /// The cells of `row`. A column joins the stream at its first value, so that the result does
    /// not depend on where one run ends and the next begins.
    pub fn cells<'a>(&mut self, row: &Row<'a>, to: &mut Stream) -> Result<Arranged<'a>, Error> {
        let mut cells = Vec::with_capacity(self.used.len());
        for used in &mut self.used {
            used.kind = used.kind.or_else(|| row.kind(used.column));
            let Some(kind) = used.kind else { continue };
            let cell = row.cell(used.column, kind)?;
            used.doubt.watch(row, used.column, cell);
            cells.push(Named::new(&used.name, cell, used.meaning));
        }
        let arranged = self.intake.admit(to, &cells);
        arranged.map_err(|unsuited| {
            let used = self.used.iter().find(|used| used.name == unsuited.column);
            row.told(used.map_or(self.target, |used| used.column), unsuited.why)
        })
    }

    /// Learns from the row if it has a label, which is spelt as its class first was.
    pub fn learn<'s>(
        &mut self,
        row: &Row<'_>,
        key: Option<Key>,
        cells: &[Cell<'_>],
        stream: &'s mut Stream,
    ) -> weigh_io::Result<&'s [Event]> {
        let classes = stream.classes();
        let na_is_class =
            || !classes.is_empty() && classes.iter().all(|class| is_abbreviation(class));
        let text = row.text(self.target);
        let label = (row.label(self.target)).or_else(|| text.filter(|_| na_is_class()));
        let Some(label) = label else {
            if let Some(text) = text {
                self.unlabelled.get_or_insert_with(|| (text.into(), 0)).1 += 1;
            }
            if key.is_none() {
                stream.pass_one(cells);
            }
            return Ok(&[]);
        };
        let class = self.intake.class(stream, label);
        if class != label && self.respelt.is_none() {
            self.respelt = Some((label.into(), class.to_string()));
        }
        let events = match key {
            Some(key) => stream.answer(key, cells, &class),
            None => stream.take_one(cells, &class),
        };
        events.map_err(|error| row.error(self.target, error))
    }

    /// Adds to `summary` what became of each column.
    pub fn describe(&self, summary: &mut Summary) {
        for used in &self.used {
            let about = &mut summary.columns[used.column];
            about.time = used.meaning.is_temporal().then_some(used.meaning);
            about.kind = about.time.map(|_| Kind::Numeric).or(used.kind);
            if used.kind.is_none() {
                about.role = Role::Empty;
            }
        }
        let ignored = self.ignored.iter().map(|column| (column, Role::Ignored));
        for (&column, role) in ignored.chain([(&self.target, Role::Target)]) {
            summary.columns[column].role = role;
        }
        if let Some((label, rows)) = &self.unlabelled {
            let rows = counted(rows, "row");
            let note = format!("{label:?} was taken for no label in {rows}");
            let remedy = Remedy::new("missing", Value::Item(String::new()), "if it is a class");
            summary.notes.push(Message::new(note).with(remedy));
        }
        if let Some((label, class)) = &self.respelt {
            let note = "labels that differ only in case or spelling are one class";
            let note = Message::new(format!("{note}: {label:?} was read as {class:?}"));
            let remedy = Remedy::new("keep_case", Value::On, "to keep them apart");
            summary.notes.push(note.with(remedy));
        }
    }
}

impl Used {
    fn new(column: usize, name: &str, kind: Option<Kind>, meaning: Meaning) -> Self {
        Self {
            column,
            name: name.into(),
            kind: (meaning.is_temporal().then_some(Kind::Categorical)).or(kind),
            meaning,
            doubt: Doubt::default(),
        }
    }
}
