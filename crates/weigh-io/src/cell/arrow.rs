//! The one conversion from Arrow, for Parquet and for Python.

use std::fmt::{self, Display, Write};

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{AnyDictionaryArray, Array};
use arrow_schema::{DataType, Field, TimeUnit};

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use weigh::logic::{Meaning, time};

use super::{Declared, Dictionary, number, times};
use crate::error::quoted;

pub(super) const EPOCH: DateTime = Date::constant(1970, 1, 1).at(0, 0, 0, 0);

/// One typed cell. Its text is what a CSV file would hold.
#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Null,
    Number(f64),
    Whole(i128),
    Truth(bool),
    Text(&'a str),
    Bytes(&'a [u8]),
    /// With the time since 1970.
    Date(SignedDuration),
    /// With the time since 1970 on the wall clock, and how far that was ahead of UTC.
    Moment(SignedDuration, Option<Offset>),
    TimeOfDay(SignedDuration),
    Duration(SignedDuration),
}

/// Whether the cells of a column of this type are single values. Lists and the like are not.
pub(crate) fn is_read(of: &DataType) -> bool {
    match of {
        DataType::Dictionary(_, values) => is_read(values),
        DataType::Interval(_) | DataType::RunEndEncoded(..) => false,
        other => !other.is_nested(),
    }
}

/// What a column's type declares. A column of nulls declares nothing.
pub(crate) fn declared(field: &Field) -> Result<Option<Declared>, String> {
    use DataType::*;
    Ok(Some(match field.data_type() {
        Null => return Ok(None),
        Dictionary(..) if field.dict_is_ordered() == Some(true) => Declared::Ordered,
        Dictionary(..) | Boolean => Declared::Categories,
        Timestamp(_, Some(name)) if zone(name).is_none() => {
            return Err(format!("the time zone {} is not known", quoted(name)));
        }
        Timestamp(..) | Date32 | Date64 => Declared::Times(Meaning::Time),
        Time32(_) | Time64(_) => Declared::Times(Meaning::TimeOfDay),
        Duration(_) => Declared::Times(Meaning::Duration),
        numeric if numeric.is_numeric() => Declared::Numbers,
        _ => Declared::Strings,
    }))
}

fn zone(name: &str) -> Option<TimeZone> {
    DateTimeParser::new().parse_time_zone(name).ok()
}

/// Visits each cell of an array that [is read](is_read).
pub(crate) fn each<'a>(array: &'a dyn Array, mut visit: impl FnMut(Value<'a>)) {
    let Some(coded) = array.as_any_dictionary_opt() else {
        return each_plain(array, visit);
    };
    let (values, keys) = decoded(coded);
    keys.into_iter().for_each(|key| visit(values[key]));
}

/// The values of a dictionary, followed by a null, and the place of each cell among them.
fn decoded(coded: &dyn AnyDictionaryArray) -> (Vec<Value<'_>>, Vec<usize>) {
    let mut values = Vec::with_capacity(coded.values().len() + 1);
    each_plain(coded.values(), |value| values.push(value));
    let mut keys = match values.len() {
        0 => vec![0; coded.len()],
        _ => coded.normalized_keys(),
    };
    if let Some(nulls) = coded.nulls().map(|valid| !valid.inner()) {
        nulls.set_indices().for_each(|row| keys[row] = values.len());
    }
    values.push(Value::Null);
    (values, keys)
}

fn each_plain<'a>(array: &'a dyn Array, mut visit: impl FnMut(Value<'a>)) {
    macro_rules! cells {
        ($cells:expr, $value:expr) => {
            $cells
                .into_iter()
                .for_each(|cell| visit(cell.map_or(Value::Null, $value)))
        };
    }
    macro_rules! of {
        ($type:ty, $value:expr) => {
            cells!(array.as_primitive::<$type>(), $value)
        };
    }
    let number = |number: f64| Value::Number(number::meant(number));
    match array.data_type() {
        DataType::Float64 => of!(Float64Type, number),
        DataType::Float32 => of!(Float32Type, |single| number(single.into())),
        DataType::Float16 => of!(Float16Type, |half| Value::Number(half.into())),
        DataType::Int64 => of!(Int64Type, whole),
        DataType::Int32 => of!(Int32Type, whole),
        DataType::Int16 => of!(Int16Type, whole),
        DataType::Int8 => of!(Int8Type, whole),
        DataType::UInt64 => of!(UInt64Type, whole),
        DataType::UInt32 => of!(UInt32Type, whole),
        DataType::UInt16 => of!(UInt16Type, whole),
        DataType::UInt8 => of!(UInt8Type, whole),
        DataType::Decimal32(_, scale) => of!(Decimal32Type, |n| decimal(n.into(), *scale)),
        DataType::Decimal64(_, scale) => of!(Decimal64Type, |n| decimal(n.into(), *scale)),
        DataType::Decimal128(_, scale) => of!(Decimal128Type, |n| decimal(n, *scale)),
        DataType::Decimal256(_, scale) => of!(Decimal256Type, |n| scaled(n, *scale)),
        DataType::Boolean => cells!(array.as_boolean(), Value::Truth),
        DataType::Utf8 => cells!(array.as_string::<i32>(), Value::Text),
        DataType::LargeUtf8 => cells!(array.as_string::<i64>(), Value::Text),
        DataType::Utf8View => cells!(array.as_string_view(), Value::Text),
        DataType::Binary => cells!(array.as_binary::<i32>(), Value::Bytes),
        DataType::LargeBinary => cells!(array.as_binary::<i64>(), Value::Bytes),
        DataType::BinaryView => cells!(array.as_binary_view(), Value::Bytes),
        DataType::FixedSizeBinary(_) => cells!(array.as_fixed_size_binary(), Value::Bytes),
        DataType::Timestamp(_, Some(name)) => {
            let zone = zone(name).unwrap_or(TimeZone::UTC);
            cells!(lengths(array), |since| {
                let instant = Timestamp::from_duration(since).unwrap_or_default();
                let offset = zone.to_offset(instant);
                let wall = since.saturating_add(offset.duration_since(Offset::UTC));
                Value::Moment(wall, Some(offset))
            });
        }
        DataType::Timestamp(..) => cells!(lengths(array), |wall| Value::Moment(wall, None)),
        DataType::Date32 | DataType::Date64 => cells!(lengths(array), Value::Date),
        DataType::Time32(_) | DataType::Time64(_) => cells!(lengths(array), Value::TimeOfDay),
        DataType::Duration(_) => cells!(lengths(array), Value::Duration),
        _ => (0..array.len()).for_each(|_| visit(Value::Null)),
    }
}

fn whole<'a>(number: impl Into<i128>) -> Value<'a> {
    Value::Whole(number.into())
}

fn decimal<'a>(digits: i128, scale: i8) -> Value<'a> {
    match (scale, i32::try_from(digits)) {
        (0, _) => Value::Whole(digits),
        // Both are exact, so their quotient is correctly rounded.
        (1..=15, Ok(digits)) => {
            Value::Number(f64::from(digits) / number::POWERS_OF_TEN[scale as usize])
        }
        _ => scaled(digits, scale),
    }
}

fn scaled<'a>(digits: impl Display, scale: i8) -> Value<'a> {
    let number = format!("{digits}e{}", -i32::from(scale)).parse();
    number.map_or(Value::Null, Value::Number)
}

/// The cells of any type of time, as lengths of time since its zero.
fn lengths(array: &dyn Array) -> impl Iterator<Item = Option<SignedDuration>> {
    use DataType::*;
    let length: fn(i64) -> SignedDuration = match array.data_type() {
        Timestamp(unit, _) | Time32(unit) | Time64(unit) | Duration(unit) => match unit {
            TimeUnit::Second => SignedDuration::from_secs,
            TimeUnit::Millisecond => SignedDuration::from_millis,
            TimeUnit::Microsecond => SignedDuration::from_micros,
            TimeUnit::Nanosecond => SignedDuration::from_nanos,
        },
        Date32 => |days| SignedDuration::from_hours(24 * days),
        _ => SignedDuration::from_millis,
    };
    let data = array.to_data();
    let counts: Vec<i64> = match array.data_type() {
        Date32 | Time32(_) => Vec::from_iter(
            data.buffer::<i32>(0)[..data.len()]
                .iter()
                .map(|&count| count.into()),
        ),
        _ => data.buffer(0)[..data.len()].to_vec(),
    };
    let cells = counts.into_iter().enumerate();
    cells.map(move |(row, count)| data.is_valid(row).then(|| length(count)))
}

impl Value<'_> {
    /// Its number in a column that is `declared` so, unless only its text can tell.
    #[inline(always)]
    pub fn number(self, declared: Declared) -> Option<f64> {
        use Declared::{Amounts, Codes, Numbers, Times};
        Some(match (self, declared) {
            (Self::Null, _) => f64::NAN,
            (Self::Number(number), Numbers | Codes | Amounts | Times(Meaning::Duration)) => number,
            (Self::Whole(whole), Numbers | Codes) if whole.unsigned_abs() >= 1 << 53 => {
                return None;
            }
            (Self::Whole(whole), Numbers | Codes) => whole as i64 as f64,
            (Self::Whole(whole), Amounts | Times(Meaning::Duration)) => {
                i64::try_from(whole).map_or_else(|_| whole as f64, |whole| whole as f64)
            }
            (Self::Truth(truth), Amounts) => truth.into(),
            (Self::Date(since) | Self::Moment(since, _), Times(Meaning::Time))
            | (Self::Duration(since), Amounts)
            | (
                Self::Duration(since) | Self::TimeOfDay(since),
                Times(Meaning::Duration | Meaning::TimeOfDay),
            ) => time::seconds(since),
            _ => return None,
        })
    }
}

impl Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Null => Ok(()),
            Self::Number(number) if number.is_nan() => Ok(()),
            Self::Number(number) => weigh::logic::Decimal(number).fmt(f),
            Self::Whole(whole) => whole.fmt(f),
            Self::Truth(truth) => truth.fmt(f),
            Self::Text(text) => f.write_str(text.trim()),
            Self::Bytes(bytes) => match str::from_utf8(bytes) {
                Ok(text) => f.write_str(text.trim()),
                Err(_) => bytes.escape_ascii().fmt(f),
            },
            Self::TimeOfDay(since) => Time::midnight().wrapping_add(since).fmt(f),
            Self::Duration(length) => f.write_str(&times::spell_duration(length)),
            Self::Date(since) | Self::Moment(since, _) => match (EPOCH.checked_add(since), self) {
                // Beyond the calendar it is left as the number that it is.
                (Err(_), _) => since.as_secs().fmt(f),
                (Ok(wall), Self::Date(_)) => wall.date().fmt(f),
                (Ok(wall), Self::Moment(_, Some(offset))) => {
                    let minutes = offset.seconds().abs() / 60;
                    let sign = if offset.is_negative() { '-' } else { '+' };
                    write!(f, "{wall}{sign}{:02}:{:02}", minutes / 60, minutes % 60)
                }
                (Ok(wall), _) => wall.fmt(f),
            },
        }
    }
}

/// Appends the numbers of `array`, and says whether all its cells are numbers.
pub(crate) fn push_numbers(array: &dyn Array, declared: Declared, numbers: &mut Vec<f64>) -> bool {
    if let Some(doubles) = array.as_primitive_opt::<Float64Type>()
        && Value::Number(0.0).number(declared).is_some()
    {
        // The commonest type is worth a loop with no branch for nulls.
        let start = numbers.len();
        numbers.extend(doubles.values().iter().map(|&double| number::meant(double)));
        if let Some(nulls) = doubles.nulls().map(|valid| !valid.inner()) {
            (nulls.set_indices()).for_each(|row| numbers[start + row] = f64::NAN);
        }
        return true;
    }
    let mut all = true;
    numbers.reserve(array.len());
    each(array, |value| match value.number(declared) {
        Some(number) => numbers.push(number),
        None => all = false,
    });
    all
}

/// Appends each cell's text. An `ordered` column first adds all the texts of its list, used or not.
pub(crate) fn push_texts(array: &dyn Array, ordered: bool, texts: &mut Dictionary) {
    let mut spelt = String::new();
    let mut code = |texts: &mut Dictionary, value: Value| {
        if let Value::Text(text) = value {
            return texts.code(text.trim());
        }
        spelt.clear();
        // Writing to a string cannot fail.
        _ = write!(spelt, "{value}");
        texts.code(&spelt)
    };
    let Some(coded) = array.as_any_dictionary_opt() else {
        return each_plain(array, |value| {
            let code = code(texts, value);
            texts.codes.push(code);
        });
    };
    let (values, keys) = decoded(coded);
    let mut codes = vec![None; values.len()];
    for key in 0..if ordered { values.len() - 1 } else { 0 } {
        codes[key] = Some(code(texts, values[key]));
    }
    for key in keys {
        let code = *codes[key].get_or_insert_with(|| code(texts, values[key]));
        texts.codes.push(code);
    }
}
