//! The reading of one table, from its header to its typed columns.

use foldhash::HashMap;
use rayon::prelude::*;
use weigh::logic::{Column, Field, Kind, Meaning, Reading, Table, Values};
use weigh::remedy::Message;

use super::labels::{self, Target};
use super::plan::{Gathered, Plan};
use super::scan::{Scan, scan};
use super::texts::{Context, Finished, Texts};
use super::{Loaded, numbers};
use crate::cell::Declared;
use crate::cell::order::Evidence;
use crate::error::quoted;
use crate::tuning::PARALLEL_ROWS;
use crate::{DateOrder, Decimal, Format, Options, Reader, Result, Role, Source};

pub(super) struct Job<'a> {
    pub reader: Reader,
    pub roles: Vec<Role>,
    options: &'a Options,
    /// The columns that a model needs, each with its place among them and the model's name for it.
    pub needed: HashMap<usize, (usize, &'a str)>,
}

/// A reader that has studied its first rows, unless its columns have types.
fn open(source: &Source, options: &Options, keep_empty_rows: bool) -> Result<Reader> {
    let mut reader = Reader::at_header(source, options, keep_empty_rows)?;
    match reader.is_typed() {
        true => reader.schema.decimal = options.decimal.unwrap_or(Decimal::Point).into(),
        false => reader.study(options)?,
    }
    Ok(reader)
}

impl<'a> Job<'a> {
    /// A job in which no column has a part yet.
    pub fn new(reader: Reader, options: &'a Options) -> Self {
        Self {
            roles: vec![Role::Unneeded; reader.names().len()],
            reader,
            options,
            needed: HashMap::default(),
        }
    }

    /// Reads a whole table, once `choose` has given its columns their parts.
    pub fn run(
        source: &Source,
        options: &'a Options,
        keep_empty_rows: bool,
        choose: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<(Loaded, Target)> {
        let (first, again) = source.twice()?;
        let mut job = Self::new(open(&first, options, keep_empty_rows)?, options);
        choose(&mut job)?;
        let plans = job.plans();
        let mut whole = scan(&mut job.reader, &plans)?;
        job.mend(&mut whole, &plans, &again)?;
        if (2..whole.places.rows).contains(&whole.empty_tail) {
            whole.places.rows -= whole.empty_tail;
            job.reader.empty_rows += whole.empty_tail;
        }
        job.finish(whole, &plans, options.dates)
    }

    /// Uses every column but an index and those in `ignore`.
    pub fn use_all(&mut self, ignore: &[String]) -> Result<()> {
        for (column, role) in self.roles.iter_mut().enumerate() {
            let is_index = self.reader.schema.is_index(column);
            *role = if is_index { Role::Index } else { Role::Used };
        }
        for column in self.reader.columns(ignore)? {
            self.roles[column] = Role::Ignored;
        }
        Ok(())
    }

    /// Finds the column of each of a model's `fields`, and declares it to hold what the field reads.
    pub fn need(&mut self, fields: &'a [Field]) -> Result<()> {
        let schema = &mut self.reader.schema;
        for field in fields {
            let column = (schema.names.find(&field.name))
                .map_err(|why| schema.error(format!("{why} (the model needs it)")))?;
            let (is_new, place) = (!self.needed.contains_key(&column), self.needed.len());
            if self.needed.entry(column).or_insert((place, &field.name)).1 != field.name {
                let why = "the model needs two columns named much like";
                return Err(schema.error(format!("{why} {}", quoted(&field.name))));
            }
            let declared = match field.source() {
                (_, meaning) if meaning.is_temporal() => Declared::Times(meaning),
                (Kind::Numeric, _) if field.reading != Reading::Code => Declared::Amounts,
                _ if schema.declared[column] == Some(Declared::Numbers) => Declared::Codes,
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

    /// How each column is to be read, as its declaration and its first rows suggest.
    pub fn plans(&self) -> Vec<Plan> {
        let (reader, schema) = (&self.reader, &self.reader.schema);
        let plan = |(column, &role): (usize, &Role)| {
            let census = &schema.sample[column];
            let is_numeric = match schema.declared[column] {
                Some(Declared::Times(_)) => reader.is_typed(),
                _ => reader.kind(column) == Some(Kind::Numeric) && census.affix.is_none(),
            };
            let decimal = census.decimal(schema.decimal.get().copied());
            let numbers = Plan::Numbers(self.options.decimal.or(decimal));
            let are_amounts = census.only != [0; 2] && census.has_many_numbers();
            match role {
                Role::Used if is_numeric => numbers,
                Role::Used => self.moments(column).unwrap_or(Plan::Texts),
                Role::Target if is_numeric && are_amounts => numbers,
                Role::Target => Plan::Texts,
                _ => Plan::Skip,
            }
        };
        self.roles.iter().enumerate().map(plan).collect()
    }

    /// The plan for a column that opens with timestamps, if those settle the order of its dates.
    fn moments(&self, column: usize) -> Option<Plan> {
        let mut cells = self.reader.first_values(column).peekable();
        let has_times = !self.reader.is_typed() && cells.peek()?.contains(':');
        (has_times && self.reader.meaning(column) == Meaning::Time).then_some(())?;
        let evidence = Evidence::of(cells);
        match self.options.dates {
            None if evidence.is_settled() => evidence.order(None).ok().map(Plan::Moments),
            stated => Some(Plan::Moments(Some(stated?))),
        }
    }

    /// Reads the columns whose `plans` were spoiled once more, as texts, from the source `again`.
    fn mend(&mut self, whole: &mut Scan, plans: &[Plan], again: &Source) -> Result<()> {
        let missing = &self.reader.schema.missing;
        let replan = |column: usize| match (&whole.columns[column], self.roles[column]) {
            (Gathered::Nothing, _) if plans[column] != Plan::Skip => Plan::Texts,
            (Gathered::Numbers(all), Role::Target) if !labels::are_plain(all, missing) => {
                Plan::Texts
            }
            _ => Plan::Skip,
        };
        let plans: Vec<Plan> = (0..plans.len()).map(replan).collect();
        if !plans.contains(&Plan::Texts) {
            return Ok(());
        }
        let second = match self.reader.is_typed() {
            true => Some(scan(&mut self.reader, &plans)?),
            false => {
                let mut reader = open(again, self.options, self.reader.keep_empty_rows)?;
                let is_same = reader.names() == self.reader.names();
                is_same.then(|| scan(&mut reader, &plans)).transpose()?
            }
        };
        let Some(second) = second.filter(|second| second.places == whole.places) else {
            return Err(self.reader.error("it changed while it was being read"));
        };
        for (gathered, texts) in whole.columns.iter_mut().zip(second.columns) {
            if matches!(texts, Gathered::Texts(_)) {
                *gathered = texts;
            }
        }
        Ok(())
    }

    /// The table of a `scan` that followed these `plans`, and its target if it has one. The order
    /// of its `dates` may be known.
    pub fn finish(
        &self,
        scan: Scan,
        plans: &[Plan],
        dates: Option<DateOrder>,
    ) -> Result<(Loaded, Target)> {
        let (schema, mut summary) = (&self.reader.schema, self.reader.summary());
        let (rows, places) = (scan.places.rows, scan.places);
        if rows == 0 && schema.layout.format != Format::Arrow {
            return Err(schema.error("there are no rows under the header"));
        }
        let mut columns = each(rows, scan.columns, |_, cells| cells.into_values(rows));
        let mut cx = Context {
            schema,
            places: &places,
            options: self.options,
            dates,
        };
        let shown = |(column, cells): (usize, &Option<Values>)| match (cells, plans[column]) {
            (Some(Values::Categorical(texts)), _) => numbers::date_order(cx, column, &texts.levels),
            (_, Plan::Moments(order)) => order,
            _ => None,
        };
        cx.dates = dates.or_else(|| columns.iter().enumerate().find_map(shown));
        (summary.rows, summary.dates) = (rows, cx.dates);
        let target = self.roles.iter().position(|&role| role == Role::Target);
        let target = target.and_then(|column| Some((column, columns[column].take()?)));

        let is_to_learn_from = self.needed.is_empty();
        let finished = each(rows, columns, |column, cells| {
            let mut notes = Vec::new();
            let finished = finish_column(cx, column, plans[column], cells, &mut notes)?;
            if let Some(it) = finished.as_ref().filter(|it| !it.meaning.is_temporal())
                && is_to_learn_from
            {
                notes.extend(numbers::doubts(&schema.names.all[column], &it.values));
            }
            Result::Ok((finished, notes))
        });
        let mut used = Vec::new();
        for (column, finished) in finished.into_iter().enumerate() {
            let ((finished, notes), about) = (finished?, &mut summary.columns[column]);
            summary.notes.extend(notes);
            (about.role, about.kind, about.unit) = (self.roles[column], None, None);
            if let Some(it) = finished {
                (about.kind, about.missing) = (Some(it.values.kind()), Some(it.missing));
                (about.unit, about.symbol) = (it.unit, it.symbol.or(about.symbol));
                about.time = it.meaning.is_temporal().then_some(it.meaning);
                let &(place, name) = self
                    .needed
                    .get(&column)
                    .unwrap_or(&(usize::MAX, &about.name));
                let (name, values) = (name.into(), it.values);
                used.push((place, it.meaning, Column { name, values }));
            } else if about.role == Role::Used {
                about.role = Role::Empty;
            }
        }
        let target = target.map(|(column, cells)| labels::finish(cx, column, cells, &mut summary));
        let target = target.transpose()?.unwrap_or_default();

        used.sort_by_key(|&(place, ..)| place);
        let (meanings, used): (Vec<_>, _) = used.into_iter().map(|it| (it.1, it.2)).unzip();
        let mut table = Table::new(rows, used).map_err(|error| schema.error(error))?;
        for (column, meaning) in meanings.into_iter().enumerate() {
            table = table.with_meaning(column, meaning);
        }
        let loaded = Loaded {
            table,
            summary,
            places,
        };
        Ok((loaded, target))
    }
}

/// What the `cells` of a column stand for, unless it was skipped or a file has no values in it.
fn finish_column(
    cx: Context,
    column: usize,
    plan: Plan,
    cells: Option<Values>,
    notes: &mut Vec<Message>,
) -> Result<Option<Finished>> {
    let finished = match (cells, plan) {
        (None, _) => return Ok(None),
        (Some(Values::Categorical(texts)), _) => Texts::new(cx, column, texts).finish(notes)?,
        (Some(times), Plan::Moments(_)) => Some(Finished::new(times, Meaning::Time)),
        (Some(Values::Numeric(cells)), _) => Some(numbers::finish(cx, column, cells)),
    };
    // A program will look for each of its columns, even for one without values.
    let kind = cx.schema.declared[column].map_or(Kind::Numeric, Declared::kind);
    let empty = || Finished::new(Values::empty(kind, cx.places.rows), Meaning::Undeclared);
    Ok(finished.or_else(|| (cx.schema.layout.format == Format::Arrow).then(empty)))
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
