//! Formulas from text.

use std::collections::{BTreeSet, HashMap};

use super::scan::{ParseError, Parsed, Scanner, finite};
use super::{Formula, Test};
use crate::logic::data::table::words::words_of;
use crate::logic::{Field, Kind, Reading};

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
        parser.is_open = false;
        for field in fields {
            parser.add_field(field.clone());
        }
        let formula = parser.formula()?;
        if !parser.scan.is_at_end() {
            return parser.scan.expected("AND, OR or the end");
        }
        Ok(formula)
    }
}

/// A field as a text names it, before its tests have shown what it holds.
pub(in crate::logic) struct Name<'a> {
    at: Scanner<'a>,
    column: String,
    part: Option<Reading>,
}

/// A value as it is written, before its field has said how to read it.
pub(in crate::logic) struct Value<'a>(Scanner<'a>, String);

/// Reads formulas, and gathers the fields that they speak of.
pub(in crate::logic) struct Parser<'a> {
    pub scan: Scanner<'a>,
    pub fields: Vec<Field>,
    /// The fields whose empty cells the text speaks of.
    pub with_empty: BTreeSet<usize>,
    /// Whether a name that is no known field makes a new one.
    is_open: bool,
    by_name: HashMap<String, Vec<usize>>,
    /// The new fields that have only been tested for being empty.
    undecided: BTreeSet<usize>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            scan: Scanner::new(text),
            fields: Vec::new(),
            with_empty: BTreeSet::new(),
            is_open: true,
            by_name: HashMap::new(),
            undecided: BTreeSet::new(),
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
        let formula = self.disjunction(0)?;
        if formula.depth() > Formula::MAX_DEPTH {
            return self.too_deep();
        }
        Ok(formula)
    }

    fn disjunction(&mut self, nesting: usize) -> Parsed<Formula> {
        let mut parts = vec![self.conjunction(nesting)?];
        while self.scan.keyword("OR") {
            parts.push(self.conjunction(nesting)?);
        }
        Ok(Formula::joined(parts, false))
    }

    fn conjunction(&mut self, nesting: usize) -> Parsed<Formula> {
        let mut parts = vec![self.factor(nesting)?];
        while self.scan.keyword("AND") {
            parts.push(self.factor(nesting)?);
        }
        Ok(Formula::joined(parts, true))
    }

    fn factor(&mut self, nesting: usize) -> Parsed<Formula> {
        // A `NOT (` nests twice for one level of the formula.
        if nesting > 2 * Formula::MAX_DEPTH {
            self.too_deep()
        } else if self.scan.keyword("NOT") {
            Ok(!self.factor(nesting + 1)?)
        } else if self.scan.keyword("TRUE") {
            Ok(Formula::And(Vec::new()))
        } else if self.scan.keyword("FALSE") {
            Ok(Formula::Or(Vec::new()))
        } else if self.scan.symbol("(") {
            let inner = self.disjunction(nesting + 1)?;
            self.scan.expect(")")?;
            Ok(inner)
        } else {
            self.test()
        }
    }

    fn test(&mut self) -> Parsed<Formula> {
        let start = self.scan;
        if let Some(interval) = self.interval()? {
            return Ok(interval);
        }
        self.scan = start;
        let name = self.name()?;
        if let Some((above, equal)) = self.comparison() {
            let value = self.value()?;
            return self.sides(&name, [(value, above, equal)]);
        }
        for (phrase, negated) in [("IS EMPTY", false), ("IS NOT EMPTY", true)] {
            if self.scan.keyword(phrase) {
                let column = self.any_field(&name)?;
                self.with_empty.insert(column);
                let empty = Formula::is(column, Test::Missing);
                return Ok(if negated { !empty } else { empty });
            }
        }
        if self.scan.keyword("has") {
            self.phrase(name)
        } else if self.scan.keyword("lacks") {
            Ok(!self.phrase(name)?)
        } else {
            self.membership(&name)
        }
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
        let column = self.text_field(&Name { part, ..name })?;
        Ok(Formula::is(column, Test::Has(phrase)))
    }

    /// `1 < x <= 2`, if such a test comes next.
    fn interval(&mut self) -> Parsed<Option<Formula>> {
        let Ok(low) = self.value() else {
            return Ok(None);
        };
        let Some((false, from_low)) = self.comparison() else {
            return Ok(None);
        };
        let Ok(name) = self.name() else {
            return Ok(None);
        };
        let Some((false, to_high)) = self.comparison() else {
            return Ok(None);
        };
        let sides = [(low, true, from_low), (self.value()?, false, to_high)];
        self.sides(&name, sides).map(Some)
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
    fn sides(
        &mut self,
        name: &Name<'_>,
        sides: impl IntoIterator<Item = (Value<'a>, bool, bool)>,
    ) -> Parsed<Formula> {
        let or_empty = self.scan.keyword("( or empty )");
        let mut parts = Vec::new();
        for (value, above, equal) in sides {
            let (column, number) = self.number_of(name, &value)?;
            let cut = if above == equal {
                number.next_down()
            } else {
                number
            };
            let test = if above != or_empty {
                Test::Above(cut)
            } else {
                Test::AtMost(cut)
            };
            let test = Formula::is(column, test);
            parts.push(if or_empty { !test } else { test });
            self.with_empty.extend(or_empty.then_some(column));
        }
        Ok(Formula::joined(parts, true))
    }

    /// `c = a`, `c IN (a, b)` and their negations. A field of numbers is compared by value.
    fn membership(&mut self, name: &Name<'_>) -> Parsed<Formula> {
        let mut any = |signs: &[&str]| signs.iter().any(|sign| self.scan.keyword(sign));
        let (negated, is_list) = match () {
            () if any(&["!=", "<>", "IS NOT"]) => (true, false),
            () if any(&["==", "=", "IS"]) => (false, false),
            () if any(&["NOT IN"]) => (true, true),
            () if any(&["IN"]) => (false, true),
            () => {
                let what = "a test such as >, <=, =, != or IN (a name with spaces needs quotes)";
                return self.scan.expected(what);
            }
        };
        if is_list {
            self.scan.expect("(")?;
        }
        let mut values = vec![self.value()?];
        while is_list && !self.scan.symbol(")") {
            self.scan.expect(",")?;
            values.push(self.value()?);
        }
        let is_numeric = self.find(name, Some(Kind::Categorical)).is_none()
            && (self.find(name, Some(Kind::Numeric)).is_some()
                || name.part.as_ref().and_then(Reading::kind) == Some(Kind::Numeric));
        let (column, test) = if is_numeric {
            let (mut column, mut equals) = (0, Vec::new());
            for value in &values {
                let number;
                (column, number) = self.number_of(name, value)?;
                let bounds = [Test::Above(number.next_down()), Test::AtMost(number)];
                equals.push(Formula::And(
                    bounds.map(|test| Formula::is(column, test)).into(),
                ));
            }
            (column, Formula::joined(equals, false))
        } else {
            let column = self.text_field(name)?;
            let texts = values.into_iter().map(|value| value.1).collect();
            (column, Formula::is(column, Test::In(texts)))
        };
        let or_empty = self.scan.keyword("( or empty )");
        self.with_empty.extend(or_empty.then_some(column));
        Ok(match (negated, or_empty) {
            (true, _) => !test,
            (false, false) => test,
            (false, true) => Formula::joined(vec![test, Formula::is(column, Test::Missing)], false),
        })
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

    pub fn text_field(&mut self, name: &Name<'_>) -> Parsed<usize> {
        self.field(name, Kind::Categorical, Reading::Plain)
    }

    pub fn number_field(&mut self, name: &Name<'_>) -> Parsed<usize> {
        self.field(name, Kind::Numeric, Reading::Plain)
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
        match self.find(name, None) {
            Some(other) if self.undecided.remove(&other) => {
                self.fields[other] = field;
                Ok(other)
            }
            None if !self.is_open => at.fail(format!("there is no column {column:?}")),
            None if field.kind == kind => Ok(self.add_field(field)),
            Some(other) if self.fields[other].reading == Reading::Words => at.fail(format!(
                "{column:?} holds free text here, so test it with has or lacks"
            )),
            _ if kind == Kind::Numeric => at.fail(format!(
                "{column:?} holds texts here, so test it with =, != or IN"
            )),
            _ => at.fail(format!(
                "{column:?} holds numbers here, so test it with > or <="
            )),
        }
    }

    fn too_deep<T>(&self) -> Parsed<T> {
        let problem = format!("it nests more than {} deep", Formula::MAX_DEPTH);
        self.scan.fail(problem)
    }
}
