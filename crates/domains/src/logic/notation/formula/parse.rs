//! Formulas from text.

use std::collections::{BTreeSet, HashMap};

use super::scan::{ParseError, Parsed, Scanner, finite};
use crate::logic::data::table::words::words_of;
use crate::logic::{Field, Formula, Kind, Reading, Test};

/// Words for a test, each with whether it negates the test.
const EMPTINESS: [(&str, bool); 2] = [("IS EMPTY", false), ("IS NOT EMPTY", true)];
const EQUALITY: [(&str, bool); 6] = [
    ("!=", true),
    ("<>", true),
    ("IS NOT", true),
    ("==", false),
    ("=", false),
    ("IS", false),
];

/// A value, whether a test holds above it, and whether the test holds at it.
type Side<'a> = (Value<'a>, bool, bool);

impl Formula {
    /// Reads a formula over `fields`. NOT binds tighter than AND, and AND tighter than OR.
    ///
    /// The tests are `x > 1`, `x >= 1`, `x < 1`, `x <= 1`, `1 < x <= 2`, `c = a`, `c != a`,
    /// `c IN (a, b)`, `c NOT IN (a, b)`, `note has "word"`, `note lacks "two words"`,
    /// `x IS EMPTY` and `x IS NOT EMPTY`. A test that is followed
    /// by `(or empty)` holds for an empty cell too. A name or text may be in quotes, with `\"`,
    /// `\\`, `\n`, `\r`, `\t` and `\u{1b}` inside.
    pub fn parse(text: &str, fields: &[Field]) -> Result<Self, ParseError> {
        let mut parser = Parser::new(text);
        parser.is_closed = true;
        (fields.iter()).for_each(|field| _ = parser.add_field(field.clone()));
        let formula = parser.formula()?;
        if !parser.scan.is_at_end() {
            return parser.scan.expected("AND, OR or the end");
        }
        Ok(formula)
    }
}

/// A field as a text names it, before its tests have shown what it holds.
pub(in crate::logic::notation) struct Name<'a> {
    at: Scanner<'a>,
    column: String,
    part: Option<Reading>,
}

/// A value as it is written, before its field has said how to read it.
pub(in crate::logic::notation) struct Value<'a>(Scanner<'a>, String);

/// Reads formulas, and gathers the fields that they speak of.
#[derive(Default)]
pub(in crate::logic::notation) struct Parser<'a> {
    pub scan: Scanner<'a>,
    pub fields: Vec<Field>,
    /// The fields whose empty cells the text speaks of.
    pub with_empty: BTreeSet<usize>,
    /// Whether the fields are given, so that any other name is a mistake and makes no new one.
    is_closed: bool,
    by_name: HashMap<String, Vec<usize>>,
    /// The new fields that have only been tested for being empty.
    undecided: BTreeSet<usize>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            scan: Scanner::new(text),
            ..Self::default()
        }
    }

    pub fn add_field(&mut self, field: Field) -> usize {
        let index = self.fields.len();
        let namesakes = self.by_name.entry(field.name.clone());
        namesakes.or_default().push(index);
        self.fields.push(field);
        index
    }

    pub fn formula(&mut self) -> Parsed<Formula> {
        let formula = self.join(false, 0)?;
        if formula.depth() > Formula::MAX_DEPTH {
            return self.too_deep();
        }
        Ok(formula)
    }

    /// Factors joined by AND if `all`, or else such conjunctions joined by OR.
    fn join(&mut self, all: bool, nesting: usize) -> Parsed<Formula> {
        let mut parts = Vec::new();
        while parts.is_empty() || self.scan.keyword(if all { "AND" } else { "OR" }) {
            parts.push(match all {
                true => self.factor(nesting)?,
                false => self.join(true, nesting)?,
            });
        }
        Ok(Formula::joined(parts, all))
    }

    fn factor(&mut self, nesting: usize) -> Parsed<Formula> {
        // A `NOT (` nests twice for one level of the formula.
        if nesting > 2 * Formula::MAX_DEPTH {
            self.too_deep()
        } else if self.scan.keyword("NOT") {
            Ok(!self.factor(nesting + 1)?)
        } else if let Some(all) = self.scan.one_of([("TRUE", true), ("FALSE", false)]) {
            Ok(Formula::joined(Vec::new(), all))
        } else if self.scan.symbol("(") {
            let inner = self.join(false, nesting + 1)?;
            self.scan.expect(")")?;
            Ok(inner)
        } else {
            self.test()
        }
    }

    fn test(&mut self) -> Parsed<Formula> {
        let start = self.scan;
        if let Some((name, low, to_high)) = self.start_of_interval() {
            let high = (self.value()?, false, to_high);
            return self.sides(&name, [low, high]);
        }
        self.scan = start;
        let name = self.name()?;
        if let Some((above, equal)) = self.comparison() {
            let value = self.value()?;
            return self.sides(&name, [(value, above, equal)]);
        }
        let (test, negated) = if let Some(negated) = self.scan.one_of(EMPTINESS) {
            let column = self.any_field(&name)?;
            self.with_empty.insert(column);
            (Formula::is(column, Test::Missing), negated)
        } else if let Some(negated) = self.scan.one_of([("has", false), ("lacks", true)]) {
            (self.phrase(name)?, negated)
        } else {
            self.membership(&name)?
        };
        Ok(if negated { !test } else { test })
    }

    /// The test that a text has the words that come next.
    fn phrase(&mut self, name: Name<'_>) -> Parsed<Formula> {
        let Value(at, text) = self.value()?;
        let phrase = words_of(&text);
        if phrase.is_empty() || name.part.is_some() {
            return at
                .fail("`has` and `lacks` take a column of text, and a word of letters or digits");
        }
        let part = Some(Reading::Words);
        let column = self.plain_field(&Name { part, ..name }, Kind::Categorical)?;
        Ok(Formula::is(column, Test::Has(phrase)))
    }

    /// `1 < x <=`, if that comes next: the name, the lower side, and whether the upper is included.
    fn start_of_interval(&mut self) -> Option<(Name<'a>, Side<'a>, bool)> {
        let (low, (above, from_low)) = (self.value().ok()?, self.comparison()?);
        let (name, (then_above, to_high)) = (self.name().ok()?, self.comparison()?);
        (!above && !then_above).then_some((name, (low, true, from_low), to_high))
    }

    /// Whether the sign that comes next holds above its value, and whether it holds at the value.
    fn comparison(&mut self) -> Option<(bool, bool)> {
        if { self.scan }.symbol("<>") {
            return None;
        }
        let above = self.scan.symbol(">");
        (above || self.scan.symbol("<")).then(|| (above, self.scan.symbol("=")))
    }

    /// The test that a number lies on these sides of these values.
    fn sides<const N: usize>(&mut self, name: &Name<'_>, sides: [Side<'a>; N]) -> Parsed<Formula> {
        let or_empty = self.scan.keyword("( or empty )");
        let mut parts = Vec::new();
        for (value, above, equal) in sides {
            let (column, mut cut) = self.number_of(name, &value)?;
            if above == equal {
                cut = cut.next_down();
            }
            parts.push(match (above, or_empty) {
                (true, false) => Formula::is(column, Test::Above(cut)),
                (false, false) => Formula::is(column, Test::AtMost(cut)),
                (true, true) => !Formula::is(column, Test::AtMost(cut)),
                (false, true) => !Formula::is(column, Test::Above(cut)),
            });
            self.with_empty.extend(or_empty.then_some(column));
        }
        Ok(Formula::joined(parts, true))
    }

    /// `c = a` or `c IN (a, b)`, and whether it is negated. A field of numbers is compared by value.
    fn membership(&mut self, name: &Name<'_>) -> Parsed<(Formula, bool)> {
        let (values, negated) = if let Some(negated) = self.scan.one_of(EQUALITY) {
            (vec![self.value()?], negated)
        } else if let Some(negated) = self.scan.one_of([("NOT IN", true), ("IN", false)]) {
            self.scan.expect("(")?;
            let mut values = vec![self.value()?];
            while !self.scan.symbol(")") {
                self.scan.expect(",")?;
                values.push(self.value()?);
            }
            (values, negated)
        } else {
            let what = "a test such as >, <=, =, != or IN (a name with spaces needs quotes)";
            return self.scan.expected(what);
        };
        let is_numeric = self.find(name, Some(Kind::Categorical)).is_none()
            && (self.find(name, Some(Kind::Numeric)).is_some()
                || name.part.as_ref().and_then(Reading::kind) == Some(Kind::Numeric));
        let (mut column, mut tests) = (0, Vec::new());
        if is_numeric {
            for value in &values {
                let number;
                (column, number) = self.number_of(name, value)?;
                let bounds = [Test::Above(number.next_down()), Test::AtMost(number)];
                tests.push(Formula::And(
                    bounds.map(|it| Formula::is(column, it)).into(),
                ));
            }
        } else {
            column = self.plain_field(name, Kind::Categorical)?;
            let texts = values.into_iter().map(|value| value.1).collect();
            tests.push(Formula::is(column, Test::In(texts)));
        }
        if self.scan.keyword("( or empty )") {
            self.with_empty.insert(column);
            // A negated test holds for an empty cell as it is.
            tests.extend((!negated).then(|| Formula::is(column, Test::Missing)));
        }
        Ok((Formula::joined(tests, false), negated))
    }

    /// `age`, or `weekday(left)`.
    pub fn name(&mut self) -> Parsed<Name<'a>> {
        let at = self.scan;
        let function = Reading::functions().find(|name| self.scan.keyword(&format!("{name} (")));
        let column = self.scan.word("a column's name")?;
        let mut part = None;
        if let Some(function) = function {
            let mut arguments = Vec::new();
            while self.scan.symbol(",") {
                arguments.push(self.scan.word("a value")?);
            }
            self.scan.expect(")")?;
            part = Reading::called(function, &arguments);
            if part.is_none() {
                return at.fail(format!("these are not the arguments of {function}"));
            }
        }
        Ok(Name { at, column, part })
    }

    pub fn value(&mut self) -> Parsed<Value<'a>> {
        let at = self.scan;
        Ok(Value(at, self.scan.word("a value")?))
    }

    /// The field of numbers of that name, and the number that the value is to it.
    pub fn number_of(&mut self, name: &Name<'_>, value: &Value<'_>) -> Parsed<(usize, f64)> {
        let Value(at, text) = value;
        let times = [Reading::Time, Reading::TimeOfDay, Reading::Duration];
        let is_time = |reading: &Reading| finite(text).is_none() && reading.parse(text).is_some();
        let reading = times.into_iter().find(is_time).unwrap_or_default();
        let column = self.field(name, Kind::Numeric, reading)?;
        match self.fields[column].reading.parse(text).or(finite(text)) {
            Some(number) if number.next_down().is_finite() => Ok((column, number)),
            _ => at.expected("a number, or a date or time for a column of those"),
        }
    }

    /// The field of that name and kind. If it is new, it is read plainly.
    pub fn plain_field(&mut self, name: &Name<'_>, kind: Kind) -> Parsed<usize> {
        self.field(name, kind, Reading::Plain)
    }

    /// The field of that name, where only its empty cells matter.
    pub fn any_field(&mut self, name: &Name<'_>) -> Parsed<usize> {
        if let Some(column) = self.find(name, None) {
            return Ok(column);
        }
        let kind = name.part.as_ref().and_then(Reading::kind);
        let column = self.field(name, kind.unwrap_or(Kind::Categorical), Reading::Plain)?;
        self.undecided.extend(kind.is_none().then_some(column));
        Ok(column)
    }

    fn find(&self, name: &Name<'_>, kind: Option<Kind>) -> Option<usize> {
        let namesakes = self.by_name.get(&name.column)?;
        namesakes.iter().copied().find(|&column| {
            let field = &self.fields[column];
            // Whether a free text is empty is asked of it by its plain name.
            let is_derived = field.reading.function().is_some()
                || field.reading == Reading::Words && kind.is_some();
            let derived = is_derived.then_some(&field.reading);
            derived == name.part.as_ref() && kind.is_none_or(|kind| kind == field.kind)
        })
    }

    /// The field of that name and kind. If it is new, it has this reading.
    fn field(&mut self, name: &Name<'_>, kind: Kind, reading: Reading) -> Parsed<usize> {
        let Name { at, column, part } = name;
        if let Some(found) = self.find(name, Some(kind)) {
            self.undecided.remove(&found);
            return Ok(found);
        }
        let field = Field::new(column, kind).read_as(part.clone().unwrap_or(reading));
        let holds = match self.find(name, None) {
            Some(other) if self.undecided.remove(&other) => {
                self.fields[other] = field;
                return Ok(other);
            }
            None if self.is_closed => return at.fail(format!("there is no column {column:?}")),
            None if field.kind == kind => return Ok(self.add_field(field)),
            Some(other) if self.fields[other].reading == Reading::Words => {
                "free text here, so test it with has or lacks"
            }
            _ if kind == Kind::Numeric => "texts here, so test it with =, != or IN",
            _ => "numbers here, so test it with > or <=",
        };
        at.fail(format!("{column:?} holds {holds}"))
    }

    fn too_deep<T>(&self) -> Parsed<T> {
        let problem = format!("it nests more than {} deep", Formula::MAX_DEPTH);
        self.scan.fail(problem)
    }
}
