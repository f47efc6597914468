//! Arrow's extension types and lists, whose stored numbers or bytes are not what their users see.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef, StringArray};
use arrow_schema::{DataType, Field};
use jiff::SignedDuration;
use weigh::logic::time::WEEKDAYS;

use super::arrow::{EPOCH, Value, each};
use crate::error::quoted;

/// The key of a field's metadata that names its extension type, and the name for UUIDs.
pub(crate) const UUID: (&str, &str) = ("ARROW:extension:name", "arrow.uuid");

/// A type whose cells are spelt as pandas writes them to CSV.
#[derive(Clone, Copy)]
pub(crate) enum Extension {
    Uuid,
    /// A list of texts, such as tags. It is spelt as a database would: `[new, sale]`.
    List,
    /// The periods of pandas, which are counted from 1970.
    Years,
    Quarters,
    Months,
    /// Weeks that end so many days after a Sunday.
    Weeks(i64),
    /// Periods of so many seconds, with the format of their start.
    Fixed(i64, &'static str),
}

impl Extension {
    /// The extension that a `field` has, unless its stored cells are what it means.
    pub fn of(field: &Field) -> Result<Option<Self>, String> {
        match field.extension_type_name() {
            _ if is_list_of_texts(field.data_type()) => return Ok(Some(Self::List)),
            Some(name) if name == UUID.1 => return Ok(Some(Self::Uuid)),
            Some("pandas.period") => {}
            _ => return Ok(None),
        }
        let about = serde_json::from_str(field.extension_type_metadata().unwrap_or_default());
        let about: serde_json::Value = about.unwrap_or_default();
        let frequency = about["freq"].as_str().unwrap_or_default();
        let (unit, end) = frequency.split_once('-').unwrap_or((frequency, ""));
        let is_end = |day: &&str| day.eq_ignore_ascii_case(end);
        Ok(Some(match unit.trim_start_matches(char::is_numeric) {
            "Y" | "A" => Self::Years,
            "Q" => Self::Quarters,
            "M" => Self::Months,
            "W" if let Some(day) = WEEKDAYS.iter().position(is_end) => {
                Self::Weeks((day as i64 + 1) % 7)
            }
            "D" => Self::Fixed(86_400, "%F"),
            "h" | "H" => Self::Fixed(3600, "%F %R"),
            "min" | "T" => Self::Fixed(60, "%F %R"),
            "s" | "S" => Self::Fixed(1, "%F %T"),
            _ => {
                let why = "are not read; save them as timestamps";
                return Err(format!("periods of {} {why}", quoted(frequency)));
            }
        }))
    }

    /// The cells of `array` as texts.
    pub fn spelt(self, array: ArrayRef) -> ArrayRef {
        let texts: StringArray = if let Some(ids) = array.as_fixed_size_binary_opt() {
            ids.iter().map(|bytes| uuid(bytes?)).collect()
        } else if let Some(periods) = array.as_primitive_opt::<Int64Type>() {
            periods.iter().map(|count| self.period(count?)).collect()
        } else if let Self::List = self {
            (0..array.len()).map(|row| list(&array, row)).collect()
        } else {
            return array;
        };
        Arc::new(texts)
    }

    fn period(self, count: i64) -> Option<String> {
        let start = |count: i64, seconds: i64| {
            let since = SignedDuration::from_secs(count.checked_mul(seconds)?);
            EPOCH.checked_add(since).ok()
        };
        let year = |parts: i64| count.div_euclid(parts).saturating_add(1970);
        Some(match self {
            Self::Uuid | Self::List => return None,
            Self::Years => year(1).to_string(),
            Self::Quarters => format!("{}Q{}", year(4), count.rem_euclid(4) + 1),
            Self::Months => format!("{}-{:02}", year(12), count.rem_euclid(12) + 1),
            Self::Weeks(end) => {
                // Of the weeks that end on a Sunday, the first ends on 4 January 1970.
                let day =
                    |shift: i64| start(count.checked_mul(7)?.checked_add(end + shift)?, 86_400);
                format!("{}/{}", day(-10)?.date(), day(-4)?.date())
            }
            Self::Fixed(seconds, format) => start(count, seconds)?.strftime(format).to_string(),
        })
    }
}

/// Whether the cells of this type are lists of texts.
pub(crate) fn is_list_of_texts(of: &DataType) -> bool {
    let (DataType::List(item) | DataType::LargeList(item)) = of else {
        return false;
    };
    match item.data_type() {
        DataType::Dictionary(_, values) => values.is_string(),
        // Lists that are all empty have no type.
        other => other.is_string() || other.is_null(),
    }
}

fn list(array: &dyn Array, row: usize) -> Option<String> {
    let items = match array.as_list_opt::<i32>() {
        _ if array.is_null(row) => return None,
        Some(lists) => lists.value(row),
        None => array.as_list_opt::<i64>()?.value(row),
    };
    let mut texts = Vec::new();
    each(&items, |item| match item {
        Value::Null => texts.push("NULL".into()),
        item => texts.push(item.to_string()),
    });
    Some(format!("[{}]", texts.join(", ")))
}

fn uuid(bytes: &[u8]) -> Option<String> {
    let mut text = format!("{:032x}", u128::from_be_bytes(bytes.try_into().ok()?));
    for place in [20, 16, 12, 8] {
        text.insert(place, '-');
    }
    Some(text)
}
