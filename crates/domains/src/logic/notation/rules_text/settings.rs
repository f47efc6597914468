//! The lines above the rules, both written and read: what the model predicts, what its columns hold,
//! and how its table wrote them.
//!
//! In place of `classes` and `costs`, a model of amounts has such lines as these.
//!
//! ```text
//! effects: multiply
//! law: expected
//! exposure: years
//! range: 40000 to 750000
//! share outside the margins: 0.05
//! margins up to 150000: -25% to +30%
//! margins: -15% to +20%
//! margins if sold = auction: times 2.5
//! ```
//!
//! A model of durations has these as well.
//!
//! ```text
//! duration: months
//! event: left
//! hazard up to 6: 0.12
//! hazard up to 24: 0.31
//! ```

use itertools::Itertools;

use super::reader::Reader;
use crate::logic::model::word::{clause, exact, words};
use crate::logic::notation::formula::{Parsed, Scanner};
use crate::logic::{Amounts, DateOrder, Durations, Effects, Field, Hazard, Kind, Law, Margin};
use crate::logic::{Model, Notation, Reading, Target, Widening, Word};

/// Each way to read a whole column, but for [`Reading::Rank`], which lists its levels.
const TYPES: [(&str, (Kind, Reading)); 10] = [
    ("number", (Kind::Numeric, Reading::Plain)),
    ("text", (Kind::Categorical, Reading::Plain)),
    ("exact text", (Kind::Categorical, Reading::Exact)),
    ("words", (Kind::Categorical, Reading::Words)),
    ("truth", (Kind::Categorical, Reading::Truth)),
    ("date", (Kind::Numeric, Reading::Time)),
    ("time of day", (Kind::Numeric, Reading::TimeOfDay)),
    ("duration", (Kind::Numeric, Reading::Duration)),
    ("code", (Kind::Categorical, Reading::Code)),
    ("padded number", (Kind::Numeric, Reading::Amount)),
];
const EFFECTS: [Effects; 2] = [Effects::Add, Effects::Multiply];
const LAWS: [(&str, Law); 2] = [("expected", Law::Expected), ("counts", Law::Counts)];

/// Settings, each as its name and its value.
#[derive(Default)]
pub(super) struct Settings(pub Vec<(String, String)>);

impl Settings {
    pub fn of(model: &Model, notation: &Notation) -> Self {
        let mut all = Self::default();
        match model.output() {
            Target::Classes { names, .. } => all.add("classes", [words(names)]),
            Target::Amounts(amounts) => all.add_amounts(amounts),
            Target::Durations(durations) => {
                all.add_amounts(&durations.risk);
                all.add("duration", [Word(&durations.column)]);
                all.add("event", durations.event.as_deref().map(Word));
                for &(time, hazard) in &durations.hazard.0 {
                    all.add(&format!("hazard up to {}", exact(time)), [exact(hazard)]);
                }
            }
        }
        let fields = model.used_fields();
        let declared = fields.iter().filter_map(declaration).join(", ");
        all.add("columns", (!declared.is_empty()).then_some(declared));
        all.add("costs", model.costs().map(|it| model.by_class(it, exact)));
        let missing = (notation.missing.as_ref()).map(|own| match own.is_empty() {
            true => Word("").to_string(),
            false => words(own),
        });
        all.add("missing", missing);
        all.add("decimal mark", notation.decimal_comma.then_some("comma"));
        all.add("dates", notation.dates.map(DateOrder::words));
        for (name, values) in [("unit", &notation.units), ("header", &notation.headers)] {
            for (column, value) in values {
                all.add(&format!("{name} of {}", Word(column)), [Word(value)]);
            }
        }
        for Widening { when, factor, .. } in model.widenings() {
            let name = format!("margins if {}", model.vocabulary().formula(when));
            all.add(&name, [format!("times {}", exact(*factor))]);
        }
        all
    }

    /// Adds a setting, if it has a `value`.
    fn add(&mut self, name: &str, value: impl IntoIterator<Item = impl ToString>) {
        (self.0).extend(value.into_iter().map(|it| (name.into(), it.to_string())));
    }

    fn add_amounts(&mut self, amounts: &Amounts) {
        let (Amounts { range, margins, .. }, law) = (amounts, amounts.law);
        self.add("effects", [amounts.effects.name()]);
        self.add("law", LAWS.iter().find(|it| it.1 == law).map(|it| it.0));
        self.add("exposure", amounts.exposure.as_deref().map(Word));
        let ends = format!("{} to {}", exact(range.0), exact(range.1));
        self.add("range", (*range != Amounts::ANY).then_some(ends));
        let share = margins.bands.first().map(|_| exact(margins.delta));
        self.add("share outside the margins", share);
        for band in &margins.bands {
            let end = clause(band.up_to, |end| format!(" up to {}", exact(end)));
            self.add(
                &format!("margins{end}"),
                [amounts.margin_text(*band, exact)],
            );
        }
    }
}

/// `age (number)`. A part of a date needs no declaration.
fn declaration(field: &Field) -> Option<String> {
    let name = Word(&field.name);
    if let Reading::Rank(levels) = &field.reading {
        return Some(format!("{name} (in order: {})", words(levels)));
    }
    let own = (field.kind, field.reading.clone());
    let (word, _) = TYPES.into_iter().find(|known| known.1 == own)?;
    Some(format!("{name} ({word})"))
}

impl Reader<'_> {
    /// Reads the settings, and gives those that say how the table wrote its cells.
    pub fn settings(&mut self) -> Parsed<Notation> {
        let mut notation = Notation::default();
        loop {
            let scan = &mut self.parser.scan;
            if scan.keyword("classes :") {
                (self.classes, self.are_classes_listed) = (scan.words("a class")?, true);
                self.check_classes(self.parser.scan)?;
            } else if scan.keyword("effects :") {
                self.amounts = Some(amounts(scan)?);
            } else if scan.keyword("duration :") {
                (self.amounts).get_or_insert(Amounts::new(Effects::Multiply, Vec::new()));
                self.durations = Some(durations(scan)?);
            } else if scan.keyword("costs :") {
                let cost = |scan: &mut Scanner| Ok((scan.word("a class")?, scan.number()?));
                self.costs = Some((*scan, scan.list(cost)?));
            } else if scan.keyword("missing :") {
                let mut missing = scan.words("a word for an empty cell")?;
                missing.retain(|word| !word.is_empty());
                notation.missing = Some(missing);
            } else if scan.keyword("decimal mark : comma") {
                notation.decimal_comma = true;
            } else if scan.keyword("dates :") {
                notation.dates = scan.one_of(DateOrder::ALL.map(|it| (it.words(), it)));
                if notation.dates.is_none() {
                    return scan.expected("day first, month first or year first");
                }
            } else if let Some(column) = scan.word_after("unit of", "a column's name")? {
                scan.expect(":")?;
                notation.units.insert(column, scan.word("a unit")?);
            } else if let Some(column) = scan.word_after("header of", "a column's name")? {
                scan.expect(":")?;
                notation.headers.insert(column, scan.word("a header")?);
            } else if scan.keyword("columns :") {
                for field in scan.list(field)? {
                    self.parser.add_field(field);
                }
            } else {
                return Ok(notation);
            }
        }
    }

    /// The widenings of the margins, which come after the other settings.
    pub fn widenings(&mut self) -> Parsed<()> {
        while let Some(amounts) = &mut self.amounts
            && self.parser.scan.keyword("margins if")
        {
            let when = self.parser.formula()?;
            let factor = self.parser.scan.number_after(": times")?;
            amounts.widenings.push(Widening::new(when, factor));
        }
        Ok(())
    }
}

fn field(scan: &mut Scanner<'_>) -> Parsed<Field> {
    let name = scan.word("a column's name")?;
    scan.expect("(")?;
    let (kind, reading) = match scan.one_of(TYPES) {
        Some(known) => known,
        None if scan.keyword("in order :") => {
            (Kind::Numeric, Reading::Rank(scan.words("a category")?))
        }
        None => return scan.expected(&TYPES.map(|own| own.0).join(", ")),
    };
    scan.expect(")")?;
    Ok(Field::new(name, kind).read_as(reading))
}

fn amounts(scan: &mut Scanner<'_>) -> Parsed<Amounts> {
    let Some(effects) = scan.one_of(EFFECTS.map(|it| (it.name(), it))) else {
        return scan.expected("`add` or `multiply`");
    };
    let mut amounts = Amounts::new(effects, Vec::new());
    let law = LAWS
        .iter()
        .find(|it| scan.keyword(&format!("law : {}", it.0)));
    amounts.law = law.map_or(Law::Robust, |law| law.1);
    amounts.exposure = scan.word_after("exposure :", "a column's name")?;
    if scan.keyword("range :") {
        amounts.range = (scan.number()?, scan.number_after("to")?);
    }
    if scan.keyword("share outside the margins :") {
        amounts.margins.delta = scan.number()?;
    }
    while scan.sees(&["margins :", "margins up to"]) && scan.keyword("margins") {
        let up_to = scan.keyword("up to").then(|| scan.number()).transpose()?;
        let mut after = |sign| scan.expect(sign).and_then(|()| change(effects, scan));
        amounts.margins.bands.push(Margin {
            up_to,
            below: after(":")?,
            above: after("to")?,
        });
    }
    Ok(amounts)
}

/// A difference or, where the `effects` multiply, a percentage as a share.
pub(super) fn change(effects: Effects, scan: &mut Scanner<'_>) -> Parsed<f64> {
    if effects == Effects::Add {
        return scan.number();
    }
    let (at, what) = (*scan, "a percentage, such as +12%");
    let word = scan.word(what)?;
    let digits = word.strip_suffix('%').or((word == "0").then_some("0"));
    let share = digits.and_then(|digits| format!("{digits}e-2").parse().ok());
    share.map_or_else(|| at.expected(what), Ok)
}

fn durations(scan: &mut Scanner<'_>) -> Parsed<Durations> {
    let column = scan.word("a column's name")?;
    let (event, mut corners) = (scan.word_after("event :", "a label")?, Vec::new());
    while scan.keyword("hazard up to") {
        corners.push((scan.number()?, scan.number_after(":")?));
    }
    Ok(Durations::new(column, event, Hazard(corners)))
}
