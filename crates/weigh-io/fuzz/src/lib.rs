//! What the targets share: a mutator for saved files, and rows to use what was loaded on.

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::DateTime;
use serde_json::{Value, json};
use weigh::logic::learn::{Settings, learn};
use weigh::logic::{Categories, Column, Field, Kind, Model, Notation, SqlOptions, Table, Values};
use weigh_io::{Format, Options, Reader, Source, Task, read_dataset};

/// Changes a value of a JSON text, or now and then its bytes. Bytes changed at random seldom leave
/// JSON, and so seldom reach the checks behind the syntax.
pub fn mutate_json(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    if let Ok(mut root) = serde_json::from_slice::<Value>(&data[..size])
        && rng.u8(..8) > 0
    {
        let donor = pick(&mut root, &mut rng).clone();
        change(pick(&mut root, &mut rng), donor, &mut rng);
        let text = root.to_string();
        if text.len() <= max_size {
            data[..text.len()].copy_from_slice(text.as_bytes());
            return text.len();
        }
    }
    libfuzzer_sys::fuzzer_mutate(data, size, max_size)
}

fn pick<'a>(value: &'a mut Value, rng: &mut Rng) -> &'a mut Value {
    let children = match &*value {
        Value::Array(items) => items.len(),
        Value::Object(entries) => entries.len(),
        _ => 0,
    };
    if children == 0 || rng.u8(..10) == 0 {
        return value;
    }
    let child = match value {
        // The envelope is not worth three tries in four.
        Value::Object(entries) => match entries.contains_key("content") {
            true => entries.get_mut("content"),
            false => entries.values_mut().nth(rng.usize(..children)),
        },
        items => items.get_mut(rng.usize(..children)),
    };
    pick(child.expect("it was counted"), rng)
}

fn change(value: &mut Value, donor: Value, rng: &mut Rng) {
    let one_of = |values: Value, rng: &mut Rng| {
        let values = values.as_array().expect("an array");
        values[rng.usize(..values.len())].clone()
    };
    match (&mut *value, rng.u8(..8)) {
        (_, 0) => *value = donor,
        (_, 1) => *value = one_of(json!([null, [], {}, "", true, false, 0]), rng),
        (Value::Array(items), 2..5) if !items.is_empty() => {
            _ = items.remove(rng.usize(..items.len()))
        }
        (Value::Array(items), _) if !items.is_empty() => {
            let item = items[rng.usize(..items.len())].clone();
            items.insert(rng.usize(..=items.len()), item);
        }
        (Value::Bool(truth), _) => *truth ^= true,
        (Value::Number(number), 2..4) => {
            *value = match number.as_i64() {
                Some(whole) => json!(whole.wrapping_add(rng.i64(-3..4))),
                None => json!(number.as_f64().map(|x| x * (4.0 * rng.f64() - 1.0))),
            }
        }
        (Value::Number(_), 4..6) => {
            let bits = [1, 7, 8, 15, 16, 31, 32, 53, 63, 64][rng.usize(..10)];
            *value = json!(u64::MAX >> (64 - bits));
        }
        (Value::Number(_), _) => {
            let sizes = json!([
                0, -1, 0.5, 5e-324, 1e-300, 1e18, 1e38, 1e99, 1.7e308, -1.7e308
            ]);
            *value = one_of(sizes, rng);
        }
        (Value::String(_), _) => {
            let texts = json!([
                "-009999-01-01",
                "9999-12-31",
                "2025-03-09",
                "\"'\\\n\0é",
                "numeric"
            ]);
            *value = one_of(texts, rng);
        }
        _ => *value = donor,
    }
}

/// Seventy rows of ordinary, extreme and empty cells, in the columns that these fields read.
pub fn rows(fields: &[Field]) -> Table {
    const ROWS: usize = 70;
    let numbers = [0.0, 0.4, 1.0, 3.0, 5e4, f64::MAX, f64::MIN, f64::NAN];
    let texts = [Some("a"), Some("b"), Some("rent"), Some("own"), None];
    let mut rng = Rng::with_seed(0);
    let mut table = Table::new(ROWS, Vec::new()).expect("it has no columns");
    for field in fields {
        let (kind, meaning) = field.source();
        let values = match kind {
            Kind::Numeric => Values::Numeric((0..ROWS).map(|_| numbers[rng.usize(..8)]).collect()),
            Kind::Categorical => Values::Categorical(Categories::from_texts(
                (0..ROWS).map(|_| texts[rng.usize(..5)]),
            )),
        };
        if table.position(&field.name).is_none() {
            let name = field.name.clone();
            table
                .push(Column { name, values }, meaning)
                .expect("the name is new");
        }
    }
    table
}

/// Prints, exports and applies a model. Its ways to predict must agree, and so must its rules.
pub fn use_model(model: &Model) {
    let notation = Notation::default();
    _ = (
        model.to_string(),
        model.to_sql(&SqlOptions::new("data"), &notation),
        model.to_python(&notation),
    );
    let text = model.to_rules(&notation);
    let table = rows(model.fields());
    // A damaged model can read one column as two kinds, which no table has.
    let Ok(all) = model.predict(&table) else {
        return;
    };
    assert!(
        all.probabilities
            .iter()
            .all(|share| (0.0..1.001).contains(share))
    );
    let bound = model.bind(&table).expect("it has just been bound");
    let mut cursor = bound.cursor();
    for row in 0..table.rows() {
        assert_eq!(cursor.predict(row).class, all.classes[row] as usize);
        if let Ok(reasons) = model.reasons().bind(&table) {
            reasons.of(row..row + 1, 3);
        }
    }
    let (again, _) = Model::from_rules(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(
        again.predict(&table).map(|said| said.classes),
        Ok(all.classes),
        "{text}"
    );
}

/// Every fifth hour of the nine days from `start`.
pub fn times(start: DateTime) -> impl Iterator<Item = DateTime> {
    start.series(5.hours()).take(43)
}

/// Reads a file row by row with its dates, then whole, and learns its last column.
pub fn use_table(bytes: &[u8], format: Option<Format>) {
    let source = Source::bytes("input", bytes);
    let options = Options {
        format,
        ..Options::default()
    };
    let Ok(mut reader) = Reader::open(&source, &options) else {
        return;
    };
    let Some(last) = reader.names().len().checked_sub(1) else {
        return;
    };
    let target = reader.names()[last].clone();
    let mut clock = reader.clock(&[]).ok();
    while let Ok(Some(row)) = reader.next_row() {
        _ = (
            row.number(last),
            clock.as_mut().map(|clock| clock.read(&row)),
        );
    }
    let task = Task {
        target,
        ..Task::default()
    };
    let Ok(read) = read_dataset(&source, &options, &task) else {
        return;
    };
    let rows = read.dataset;
    if let Ok(fit) = learn(&rows, &Settings::default()) {
        fit.model().predict(rows.table()).unwrap();
    }
}
