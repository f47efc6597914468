//! The one conversion from Arrow, for Parquet and for Python.

use std::fmt::{self, Display, Write};

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrowPrimitiveType};
use arrow_schema::{DataType, Field, TimeUnit};
use foldhash::HashMap;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use weigh::logic::{Meaning, time};

use super::{Declared, number, times};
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
    let values = collected(coded.values());
    each_key(coded.keys(), |key| {
        visit(*key.and_then(|key| values.get(key)).unwrap_or(&Value::Null));
    });
}

fn collected(array: &dyn Array) -> Vec<Value<'_>> {
    let mut values = Vec::with_capacity(array.len());
    each_plain(array, |value| values.push(value));
    values
}

fn each_key(keys: &dyn Array, mut visit: impl FnMut(Option<usize>)) {
    match keys.as_primitive_opt::<Int32Type>() {
        Some(keys) if keys.null_count() == 0 => {
            (keys.values().iter()).for_each(|&key| visit(Some(key as usize)));
        }
        Some(keys) => keys
            .iter()
            .for_each(|key| visit(key.map(|key| key as usize))),
        None => collected(keys).into_iter().for_each(|key| match key {
            Value::Whole(key) => visit(Some(key as usize)),
            _ => visit(None),
        }),
    }
}

fn each_plain<'a>(array: &'a dyn Array, mut visit: impl FnMut(Value<'a>)) {
    macro_rules! cells {
        ($cells:expr, $value:expr) => {
            $cells
                .iter()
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
        DataType::Time32(_) | DataType::Time64(_) => {
            cells!(lengths(array), Value::TimeOfDay);
        }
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
fn lengths(array: &dyn Array) -> Vec<Option<SignedDuration>> {
    use DataType::*;
    use TimeUnit::*;
    fn of<T>(array: &dyn Array, unit: fn(i64) -> SignedDuration) -> Vec<Option<SignedDuration>>
    where
        T: ArrowPrimitiveType<Native: Into<i64>>,
    {
        let counts = array.as_primitive::<T>().iter();
        counts.map(|count| Some(unit(count?.into()))).collect()
    }
    let (s, ms) = (SignedDuration::from_secs, SignedDuration::from_millis);
    let (us, ns) = (SignedDuration::from_micros, SignedDuration::from_nanos);
    match array.data_type() {
        Date32 => of::<Date32Type>(array, |days| SignedDuration::from_hours(24 * days)),
        Date64 => of::<Date64Type>(array, ms),
        Timestamp(Second, _) => of::<TimestampSecondType>(array, s),
        Timestamp(Millisecond, _) => of::<TimestampMillisecondType>(array, ms),
        Timestamp(Microsecond, _) => of::<TimestampMicrosecondType>(array, us),
        Timestamp(Nanosecond, _) => of::<TimestampNanosecondType>(array, ns),
        Time32(Second) => of::<Time32SecondType>(array, s),
        Time32(_) => of::<Time32MillisecondType>(array, ms),
        Time64(Microsecond) => of::<Time64MicrosecondType>(array, us),
        Time64(_) => of::<Time64NanosecondType>(array, ns),
        Duration(Second) => of::<DurationSecondType>(array, s),
        Duration(Millisecond) => of::<DurationMillisecondType>(array, ms),
        Duration(Microsecond) => of::<DurationMicrosecondType>(array, us),
        _ => of::<DurationNanosecondType>(array, ns),
    }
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
    let takes_doubles = Value::Number(0.0).number(declared).is_some();
    if let Some(doubles) = array
        .as_primitive_opt::<Float64Type>()
        .filter(|_| takes_doubles)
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

/// Appends the code of each cell's text, and adds the new texts to those `known`. An `ordered`
/// column adds all those of its list first, used or not.
pub(crate) fn push_texts(
    array: &dyn Array,
    ordered: bool,
    (known, codes): (&mut HashMap<String, u32>, &mut Vec<u32>),
) {
    let mut spelt = String::new();
    let mut code = |value: Value| {
        let text = match value {
            Value::Text(text) => text.trim(),
            other => {
                spelt.clear();
                // Writing to a string cannot fail.
                _ = write!(spelt, "{other}");
                &spelt
            }
        };
        known.get(text).copied().unwrap_or_else(|| {
            known.insert(text.into(), known.len() as u32);
            known.len() as u32 - 1
        })
    };
    codes.reserve(array.len());
    let Some(coded) = array.as_any_dictionary_opt() else {
        return each_plain(array, |value| codes.push(code(value)));
    };
    let mut values = collected(coded.values());
    let mut places: Vec<_> = (values.iter().map(|&value| ordered.then(|| code(value)))).collect();
    let null = values.len();
    values.push(Value::Null);
    places.push(None);
    each_key(coded.keys(), |key| {
        let key = key.map_or(null, |key| key.min(null));
        codes.push(*places[key].get_or_insert_with(|| code(values[key])));
    });
}
