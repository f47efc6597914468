//! The reading of one table, from its header to its typed columns.

use foldhash::HashMap;
use rayon::prelude::*;
use weigh::logic::{Categories, Column, Field, Kind, Meaning, Reading, Table, Values};
use weigh::remedy::Message;

use super::scan::{Gathered, Plan, Scan, scan};
use super::texts::{Context, Finished, Texts};
use super::{Loaded, labels, numbers};
use crate::cell::Declared;
use crate::error::quoted;
use crate::tuning::PARALLEL_ROWS;
use crate::{DateOrder, Decimal, Format, Options, Reader, Result, Role, Source, Summary};

pub(super) struct Job<'a> {
    pub reader: Reader,
    pub roles: Vec<Role>,
    /// The source once more, for a second pass over a whole table.
    again: Option<Source>,
    options: &'a Options,
    keep_empty_rows: bool,
    /// The columns that a model needs, each with its place among them and the model's name for it.
    pub needed: HashMap<usize, (usize, &'a str)>,
}

/// The cells of a column, before it is settled what they stand for.
enum Cells {
    Numbers(Vec<f64>),
    Texts(Texts),
}

impl<'a> Job<'a> {
    pub fn open(source: &Source, options: &'a Options, keep_empty_rows: bool) -> Result<Self> {
        let (first, again) = source.twice()?;
        let mut reader = Reader::at_header(&first, options, keep_empty_rows)?;
        match reader.is_typed() {
            true => {
                _ = reader
                    .schema
                    .decimal
                    .set(options.decimal.unwrap_or(Decimal::Point))
            }
            false => reader.study(options)?,
        }
        Ok(Self {
            again: Some(again),
            keep_empty_rows,
            ..Self::of(reader, options)
        })
    }

    /// A job for rows that are read only once.
    pub fn of(reader: Reader, options: &'a Options) -> Self {
        Self {
            roles: vec![Role::Used; reader.names().len()],
            reader,
            again: None,
            options,
            keep_empty_rows: false,
            needed: HashMap::default(),
        }
    }

    /// Leaves out an index, and the columns in `ignore`.
    pub fn choose(&mut self, ignore: &[String]) -> Result<()> {
        for (column, role) in self.roles.iter_mut().enumerate() {
            if self.reader.schema.is_index(column) {
                *role = Role::Index;
            }
        }
        for name in ignore {
            self.roles[self.reader.column(name)?] = Role::Ignored;
        }
        Ok(())
    }

    /// Finds the column of each of a model's `fields`, and declares it to hold what the field reads.
    pub fn need(&mut self, fields: &'a [Field]) -> Result<()> {
        let schema = &mut self.reader.schema;
        for field in fields {
            let column = schema.names.find(&field.name);
            let column =
                column.map_err(|why| schema.error(format!("{why} (the model needs it)")))?;
            let (is_new, place) = (!self.needed.contains_key(&column), self.needed.len());
            if self.needed.entry(column).or_insert((place, &field.name)).1 != field.name {
                let name = quoted(&field.name);
                let why = format!("the model needs two columns named much like {name}");
                return Err(schema.error(why));
            }
            let is_typed_number = schema.declared[column] == Some(Declared::Numbers);
            let declared = match field.source() {
                (_, meaning) if meaning.is_temporal() => Declared::Times(meaning),
                (Kind::Numeric, _) if field.reading != Reading::Code => Declared::Amounts,
                _ if is_typed_number => Declared::Codes,
                _ if field.reading == Reading::Code => Declared::Numbered,
                _ => Declared::AsTyped,
            };
            // Numbers will do where a field reads codes, but not the other way round.
            if is_new || declared == Declared::Amounts {
                schema.declare(column, declared);
            }
            self.roles[column] = Role::Used;
        }
        Ok(())
    }

    pub fn plan(&self, column: usize) -> Plan {
        let schema = &self.reader.schema;
        let census = &schema.sample[column];
        let is_numeric = match schema.declared[column] {
            Some(Declared::Times(_)) => self.reader.is_typed(),
            _ => self.reader.kind(column) == Some(Kind::Numeric) && census.affix.is_none(),
        };
        let decimal = census.decimal(schema.decimal.get().copied());
        match self.roles[column] {
            Role::Used if is_numeric => Plan::Numbers(self.options.decimal.or(decimal)),
            Role::Used | Role::Target => Plan::Texts,
            _ => Plan::Skip,
        }
    }

    fn gather(&mut self) -> Result<Scan> {
        let plans: Vec<Plan> = (0..self.roles.len())
            .map(|column| self.plan(column))
            .collect();
        let mut whole = scan(&mut self.reader, &plans, self.keep_empty_rows)?;
        let spoiled = |gathered: &Gathered| match gathered {
            Gathered::Spoiled => Plan::Texts,
            _ => Plan::Skip,
        };
        let plans: Vec<Plan> = whole.columns.iter().map(spoiled).collect();
        if plans.contains(&Plan::Texts) {
            let second = self.scan_again(&plans)?;
            if second.places != whole.places {
                return Err(self.changed());
            }
            for (gathered, texts) in whole.columns.iter_mut().zip(second.columns) {
                if matches!(gathered, Gathered::Spoiled) {
                    *gathered = texts;
                }
            }
        }
        if whole.empty_tail > 1 && whole.empty_tail < self.reader.rows {
            self.reader.rows -= whole.empty_tail;
            self.reader.empty_rows += whole.empty_tail;
            whole
                .columns
                .iter_mut()
                .for_each(|gathered| gathered.truncate(self.reader.rows));
        }
        Ok(whole)
    }

    fn scan_again(&mut self, plans: &[Plan]) -> Result<Scan> {
        let Some(again) = self.again.as_ref().filter(|_| !self.reader.is_typed()) else {
            return scan(&mut self.reader, plans, self.keep_empty_rows);
        };
        let mut reader = Reader::at_header(again, self.options, self.keep_empty_rows)?;
        reader.study(self.options)?;
        // A pipe's keys are those of its first lines, and so are those of its copy.
        if reader.names() != self.reader.names() {
            return Err(self.changed());
        }
        scan(&mut reader, plans, self.keep_empty_rows)
    }

    fn changed(&self) -> crate::Error {
        (self.reader.schema).error("it changed while it was being read")
    }

    /// The table, and if a column is the target, its classes, its amounts or both.
    pub fn run(mut self) -> Result<(Loaded, Categories, Option<Vec<f64>>)> {
        let scan = self.gather()?;
        self.finish(scan, self.reader.rows, self.options.dates)
    }

    /// The same for a `scan` of so many `rows`, whose order of `dates` may be known.
    pub fn finish(
        &self,
        scan: Scan,
        rows: usize,
        dates: Option<DateOrder>,
    ) -> Result<(Loaded, Categories, Option<Vec<f64>>)> {
        let Scan {
            columns, places, ..
        } = scan;
        let (schema, mut summary) = (
            &self.reader.schema,
            Summary {
                rows,
                ..self.reader.summary()
            },
        );
        if summary.rows == 0 && summary.layout.format != Format::Arrow {
            return Err(schema.error("there are no rows under the header"));
        }
        let mut columns = each(summary.rows, columns, |column, gathered| match gathered {
            Gathered::Skipped | Gathered::Spoiled => None,
            Gathered::Numbers(numbers) => Some(Cells::Numbers(numbers)),
            Gathered::Texts(known, codes) => Some(Cells::Texts(Texts::new(column, known, codes))),
        });
        let mut cx = Context {
            schema,
            places: &places,
            options: self.options,
            dates,
        };
        let shown = |cells: &Option<Cells>| match cells {
            Some(Cells::Texts(texts)) => texts.date_order(cx),
            _ => None,
        };
        cx.dates = cx.dates.or_else(|| columns.iter().find_map(shown));
        summary.dates = cx.dates;
        let mut amounts = None;
        if let Some(column) = self.roles.iter().position(|&role| role == Role::Target)
            && let Some(Cells::Texts(texts)) = &columns[column]
            && let Some(numbers) = labels::numbers(texts, cx)?
        {
            if numbers.are_amounts {
                summary.notes.extend(labels::without_amounts(texts, cx));
                columns[column] = None;
            }
            amounts = Some(numbers.amounts);
        }
        let (roles, needed) = (&self.roles, &self.needed);
        let finished = each(rows, columns, |column, cells| {
            let mut notes = Vec::new();
            let finished = finish(cx, column, roles[column], cells, &mut notes)?;
            let finished = finished.or_else(|| {
                // A program will look for each of its columns.
                let is_kept = roles[column] == Role::Used && schema.layout.format == Format::Arrow;
                let kind = schema.declared[column].map_or(Kind::Numeric, Declared::kind);
                is_kept.then(|| Finished::new(Values::empty(kind, rows), Meaning::Undeclared))
            });
            let is_learned_from = |it: &&Finished| !it.meaning.is_temporal() && needed.is_empty();
            if let Some(finished) = finished.as_ref().filter(is_learned_from) {
                notes.extend(numbers::doubts(
                    &schema.names.all()[column],
                    &finished.values,
                ));
            }
            Result::Ok((
                finished.map(|finished| (finished.values.missing(), finished)),
                notes,
            ))
        });
        let (mut used, mut labels) = (Vec::new(), Categories::default());
        for (column, finished) in finished.into_iter().enumerate() {
            let (finished, notes): (_, Vec<Message>) = finished?;
            summary.notes.extend(notes);
            let about = &mut summary.columns[column];
            (about.role, about.kind, about.unit) = (roles[column], None, None);
            let Some((
                missing,
                Finished {
                    values,
                    meaning,
                    unit,
                    symbol,
                },
            )) = finished
            else {
                if about.role == Role::Used {
                    about.role = Role::Empty;
                }
                continue;
            };
            (about.kind, about.missing, about.unit) = (Some(values.kind()), Some(missing), unit);
            about.symbol = symbol.or(about.symbol);
            about.time = meaning.is_temporal().then_some(meaning);
            let (place, name) = *needed.get(&column).unwrap_or(&(usize::MAX, &about.name));
            match values {
                Values::Categorical(classes) if about.role == Role::Target => labels = classes,
                values => used.push((
                    place,
                    meaning,
                    Column {
                        name: name.into(),
                        values,
                    },
                )),
            }
        }
        used.sort_by_key(|&(place, ..)| place);
        let (meanings, used): (Vec<_>, _) = used.into_iter().map(|it| (it.1, it.2)).unzip();
        let table = Table::new(rows, used).map_err(|error| schema.error(error))?;
        let meanings = meanings.into_iter().enumerate();
        let table = meanings.fold(table, |table, (column, meaning)| {
            table.with_meaning(column, meaning)
        });
        let loaded = Loaded {
            table,
            summary,
            places,
        };
        Ok((loaded, labels, amounts))
    }
}

fn finish(
    cx: Context,
    column: usize,
    role: Role,
    cells: Option<Cells>,
    notes: &mut Vec<Message>,
) -> Result<Option<Finished>> {
    Ok(match cells {
        None => None,
        Some(Cells::Numbers(cells)) => Some(numbers::finish(cx, column, cells)),
        Some(Cells::Texts(texts)) if role == Role::Target => {
            let classes = labels::classes(texts, cx, notes)?;
            Some(Finished::new(Values::Categorical(classes), Meaning::Plain))
        }
        Some(Cells::Texts(texts)) => texts.finish(cx, notes)?,
    })
}

/// `work` on each column with its position, on several threads if there are many `rows`.
fn each<T: Send, U: Send>(
    rows: usize,
    columns: Vec<T>,
    work: impl Fn(usize, T) -> U + Sync,
) -> Vec<U> {
    let work = |(column, cells)| work(column, cells);
    match rows < PARALLEL_ROWS {
        true => columns.into_iter().enumerate().map(work).collect(),
        false => columns.into_par_iter().enumerate().map(work).collect(),
    }
}
