use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::*;
use arrow_schema::{Field, Schema};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use weigh::logic::Cell::{Missing, Number, Text};
use weigh::logic::{Meaning, Table, Values};
use weigh_io::{Options, Reader, Source, read_table};

use crate::{column, names};

fn batch(columns: Vec<(&str, ArrayRef)>) -> RecordBatch {
    let field = |(name, array): &(&str, ArrayRef)| {
        Field::new(*name, array.data_type().clone(), true).with_dict_is_ordered(*name == "grade")
    };
    let schema = Schema::new(columns.iter().map(field).collect::<Vec<_>>());
    RecordBatch::try_new(schema.into(), columns.into_iter().map(|it| it.1).collect()).unwrap()
}

fn write(path: &Path, batch: &RecordBatch, codec: Compression) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let properties = WriterProperties::builder().set_compression(codec).build();
    let file = File::create(path).unwrap();
    let mut writer = ArrowWriter::try_new(file, batch.schema(), Some(properties)).unwrap();
    writer.write(batch).unwrap();
    writer.close().unwrap();
}

fn read(source: &Source) -> Table {
    read_table(source, &Options::default(), &[]).unwrap().table
}

fn in_memory(array: impl Array + 'static) -> Source {
    let batch = batch(vec![("a", Arc::new(array))]);
    Source::arrow("t", batch.schema(), vec![batch])
}

#[test]
fn declared_types_hold_in_memory_and_in_parquet_with_each_codec() {
    let zoned = TimestampMillisecondArray::from(vec![Some(0), None]);
    let batch = batch(vec![
        ("version", Arc::new(StringArray::from(vec!["1.10", "1.1"]))),
        (
            "wait",
            Arc::new(DurationMicrosecondArray::from(vec![1_500_000, 0])),
        ),
        ("at", Arc::new(zoned.with_timezone("Asia/Tokyo"))),
        (
            "share",
            Arc::new(Float32Array::from(vec![0.3, f32::INFINITY])),
        ),
        (
            "key",
            Arc::new(UInt64Array::from(vec![u64::MAX, u64::MAX - 1])),
        ),
        (
            "price",
            Arc::new(
                Decimal128Array::from(vec![1999, -5])
                    .with_precision_and_scale(9, 2)
                    .unwrap(),
            ),
        ),
    ]);
    let table = read(&Source::arrow("t", batch.schema(), vec![batch.clone()]));
    let expected = [
        [Text("1.10"), Text("1.1")],
        [Number(1.5), Number(0.0)],
        [Number(9.0 * 3600.0), Missing],
        [Number(0.3), Number(f64::INFINITY)],
        [Text("18446744073709551615"), Text("18446744073709551614")],
        [Number(19.99), Number(-0.05)],
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t");
    let mut tables = vec![table];
    for codec in [
        Compression::SNAPPY,
        Compression::LZ4,
        Compression::LZ4_RAW,
        Compression::BROTLI(Default::default()),
        Compression::GZIP(Default::default()),
        Compression::ZSTD(Default::default()),
    ] {
        write(&path, &batch, codec);
        tables.push(read(&Source::path(&path)));
    }
    for table in &tables {
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(|index| column(table, index)),
            expected
        );
        assert_eq!(
            [table.meaning(1), table.meaning(2)],
            [Meaning::Duration, Meaning::Time]
        );
    }
    let mut rows = Reader::open(&Source::path(&path), &Options::default()).unwrap();
    assert_eq!(
        rows.next_row().unwrap().unwrap().raw(2),
        "1970-01-01T09:00:00+09:00"
    );
}

#[test]
fn an_ordered_category_keeps_all_its_levels_in_their_order() {
    let levels = Arc::new(StringArray::from(vec!["low", "mid", "high"]));
    let grades = DictionaryArray::<Int8Type>::new(vec![Some(2), None, Some(0)].into(), levels);
    let batch = batch(vec![("grade", Arc::new(grades))]);
    let table = read(&Source::arrow("t", batch.schema(), vec![batch]));
    let Values::Categorical(texts) = &table.columns()[0].values else {
        panic!("{table:?}")
    };
    assert_eq!(
        (table.meaning(0), texts.levels.join(" ")),
        (Meaning::Ordered, "low mid high".into())
    );
    assert_eq!(column(&table, 0), [Text("high"), Missing, Text("low")]);
}

#[test]
fn a_float32_is_its_digits_also_once_it_has_been_widened() {
    let digits = |n: u32| format!("{}e{}", n * 7919 % 1_000_000, i64::from(n % 24) - 24);
    let texts: Vec<String> = (1..3000).map(digits).collect();
    let singles: Vec<f32> = texts.iter().map(|text| text.parse().unwrap()).collect();
    let expected: Vec<_> = texts
        .iter()
        .map(|text| Number(text.parse().unwrap()))
        .collect();
    let widened = Float64Array::from_iter_values(singles.iter().map(|&single| single.into()));
    assert_eq!(column(&read(&in_memory(widened)), 0), expected);
    assert_eq!(
        column(&read(&in_memory(Float32Array::from(singles))), 0),
        expected
    );
    let exact = read(&in_memory(Float64Array::from(vec![
        12_345.062_5,
        0.1 + 0.2,
    ])));
    assert_eq!(column(&exact, 0), [Number(12_345.062_5), Number(0.1 + 0.2)]);
}

#[test]
fn a_folder_is_its_parts_in_order_with_the_columns_that_its_folders_name() {
    let folder = tempfile::tempdir().unwrap();
    let part = |path: &str, name, number| {
        let batch = batch(vec![(name, Arc::new(Int32Array::from(vec![number])))]);
        write(&folder.path().join(path), &batch, Compression::UNCOMPRESSED);
    };
    part("city=New%20York/part.10.parquet", "n", 10);
    part("city=New%20York/part.2.parquet", "n", 2);
    part("city=Oslo/part.0.parquet", "n", 0);
    fs::write(folder.path().join("_SUCCESS"), "").unwrap();
    let table = read(&Source::path(folder.path()));
    assert_eq!(names(&table), ["n", "city"]);
    assert_eq!(column(&table, 0), [2.0, 10.0, 0.0].map(Number));
    assert_eq!(
        column(&table, 1),
        ["New York", "New York", "Oslo"].map(Text)
    );

    part("city=Oslo/part.1.parquet", "m", 1);
    let error = read_table(&Source::path(folder.path()), &Options::default(), &[]).unwrap_err();
    assert!(
        error.to_string().contains("part.1.parquet, column"),
        "{error}"
    );
}
