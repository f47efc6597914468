//! The words for what a column holds.

use crate::logic::model::formula::{Parsed, Scanner, words};
use crate::logic::{Field, Kind, Reading, Word};

/// Each way to read a whole column, but for [`Reading::Rank`], which lists its levels.
const TYPES: [(&str, Kind, Reading); 10] = [
    ("number", Kind::Numeric, Reading::Plain),
    ("text", Kind::Categorical, Reading::Plain),
    ("exact text", Kind::Categorical, Reading::Exact),
    ("words", Kind::Categorical, Reading::Words),
    ("truth", Kind::Categorical, Reading::Truth),
    ("date", Kind::Numeric, Reading::Time),
    ("time of day", Kind::Numeric, Reading::TimeOfDay),
    ("duration", Kind::Numeric, Reading::Duration),
    ("code", Kind::Categorical, Reading::Code),
    ("padded number", Kind::Numeric, Reading::Amount),
];

/// `age (number)`. A part of a date needs no declaration.
pub(super) fn write(field: &Field) -> Option<String> {
    let name = Word(&field.name);
    if let Reading::Rank(levels) = &field.reading {
        return Some(format!("{name} (in order: {})", words(levels)));
    }
    let mut types = TYPES.into_iter();
    let (word, ..) = types.find(|own| own.1 == field.kind && own.2 == field.reading)?;
    Some(format!("{name} ({word})"))
}

pub(super) fn read(scan: &mut Scanner<'_>) -> Parsed<Field> {
    let name = scan.word("a column's name")?;
    scan.expect("(")?;
    let (kind, reading) = if scan.keyword("in order :") {
        (Kind::Numeric, Reading::Rank(scan.words("a category")?))
    } else if let Some((_, kind, reading)) = TYPES.into_iter().find(|own| scan.keyword(own.0)) {
        (kind, reading)
    } else {
        return scan.expected(&TYPES.map(|own| own.0).join(", "));
    };
    scan.expect(")")?;
    Ok(Field::new(name, kind).read_as(reading))
}
