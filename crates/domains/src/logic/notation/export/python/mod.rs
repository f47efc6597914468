//! A model as a Python module.

use itertools::{Itertools, chain};

use super::language::{Case, LONGEST_CHAIN, Language, MINUSES, ORNAMENTS, SPACERS, comment, marks};
use super::program::{Program, RULE, Step, TOTAL, reason};
use crate::logic::data::table::words::Role;
use crate::logic::model::word::{clause, exact};
use crate::logic::notation::formula::Threshold;
use crate::logic::spelling::{NO_NUMBERS, TRUTHS};
use crate::logic::time::MONTHS;
use crate::logic::{Choice, DateOrder, Field, Kind, Model, Notation, Reading, Reasons, Target};

/// The functions that read cells. A module gets those that it needs.
const READERS: &str = include_str!("readers.txt");
const MODULES: &str = "array bisect datetime decimal math re unicodedata";

/// The functions that a module ends with, by what its model predicts.
const OF_CLASSES: &str = r#"

def predict(row: Mapping[str, object]) -> str:
    """The class of a row."""
    return _score(row)["prediction"]


def probabilities(row: Mapping[str, object]) -> "dict[str, float]":
    """The chance of each class."""
    said = _score(row)
    return {name: said[f"p({name})"] for name in CLASSES}
"#;

const OF_AMOUNTS: &str = r#"

def predict(row: Mapping[str, object]) -> float:
    """The amount of a row."""
    return _score(row)["prediction"]


def interval(row: Mapping[str, object]) -> "tuple[float, float]":
    """The low and the high end of a row's amount."""
    said = _score(row)
    return said["low"], said["high"]
"#;

const OF_DURATIONS: &str = r#"

def predict(row: Mapping[str, object]) -> float:
    """The risk of a row, over that of a typical row."""
    return _score(row)["prediction"]


def within(row: Mapping[str, object], time: float) -> float:
    """The chance that the event of a row comes by this time."""
    for (start, before), (end, after) in zip(HAZARD, HAZARD[1:]):
        if start <= time <= end:
            hazard = before + (after - before) * (time - start) / (end - start)
            return -math.expm1(-predict(row) * hazard)
    raise ValueError(f"the time must be from 0 to {HAZARD[-1][0]}")
"#;

struct Python<'a>(&'a Model);

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().join(", "))
}

fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list(texts.into_iter().map(|text| Python::literal(text.as_ref())))
}

impl Language for Python<'_> {
    const EXP: &'static str = "math.exp";
    const LN: &'static str = "math.log";
    const ABS: &'static str = "abs";
    const FLOOR: &'static str = "math.floor";
    const CEIL: &'static str = "math.ceil";
    const JOINS: [(&'static str, &'static str); 2] = [(" and ", "True"), (" or ", "False")];
    const MOST_PROBABILITIES: usize = Model::MAX_CLASSES;

    fn model(&self) -> &Model {
        self.0
    }

    fn cell(&self, column: usize) -> String {
        format!("cell[{}]", Self::literal(&self.alias(column)))
    }

    fn with_cells(&self, expression: String) -> String {
        expression
    }

    fn keys(&self, column: usize, texts: &[String]) -> String {
        let key = |text: &String| Self::literal(&self.0.fields()[column].reading.key(text));
        texts.iter().map(key).join(", ")
    }

    fn is_in(value: &str, members: String) -> String {
        format!("{value} in [{members}]")
    }

    fn has(&self, column: usize, phrase: &str) -> String {
        let phrase = Self::literal(&format!(" {phrase} "));
        format!("{phrase} in ({} or \"\")", self.cell(column))
    }

    fn is_empty(&self, column: usize) -> String {
        match self.0.fields()[column].kind {
            Kind::Numeric => format!("math.isnan({})", self.cell(column)),
            Kind::Categorical => format!("{} is None", self.cell(column)),
        }
    }

    fn not(inner: String) -> String {
        format!("not ({inner})")
    }

    fn cases(cases: Vec<Case>, otherwise: String) -> String {
        if cases.len() > LONGEST_CHAIN {
            let cases = list(
                cases
                    .iter()
                    .map(|(when, it)| format!("\n    ({when}, {it})")),
            );
            return format!("next((value for holds, value in {cases} if holds), {otherwise})");
        }
        let gap = if cases.len() > 2 { "\n        " } else { " " };
        let case = |(when, value): &Case| format!("{value} if {when}{gap}else ");
        format!("({}{otherwise})", cases.iter().map(case).join(""))
    }

    fn number(number: f64) -> String {
        exact(number)
    }

    fn literal(text: &str) -> String {
        let escape = |c: char| match c {
            '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
            _ if matches!(c, ' '..='~') || c.is_alphanumeric() => c.to_string(),
            _ => format!("\\U{:08x}", u32::from(c)),
        };
        format!("\"{}\"", text.chars().map(escape).join(""))
    }

    fn float(number: String) -> String {
        format!("float({number})")
    }

    fn power(bits: String) -> String {
        format!("2.0 ** max(-500, min({bits}, 500))")
    }

    fn greatest(&self, numbers: &[String]) -> String {
        format!("max([{}])", numbers.join(", "))
    }

    fn compare(&self, column: usize, cut: Threshold, above: bool) -> String {
        let (cell, value) = (self.cell(column), exact(cut.value));
        format!("{cell} {} {value}", cut.sign(above))
    }
}

impl Model {
    /// A Python module with no dependency. Its `predict(row)` gives the class of a row, and
    /// `probabilities(row)` the chance of each. A scorecard's `total(row)` gives the points. For
    /// amounts, `predict(row)` gives the amount, and `interval(row)` its low and high end.
    pub fn to_python(&self, notation: &Notation) -> String {
        let (second, constant, answers) = match self.output() {
            Target::Classes { names, .. } => (
                "probabilities(row)",
                format!("CLASSES = {}\n", texts(names)),
                OF_CLASSES,
            ),
            Target::Amounts(_) => ("interval(row)", String::new(), OF_AMOUNTS),
            Target::Durations(durations) => {
                let corners = chain!(&[(0.0, 0.0)], &durations.hazard.0);
                let corners = list(corners.map(|it| list([it.0, it.1].map(exact))));
                (
                    "within(row, time)",
                    format!("HAZARD = {corners}\n"),
                    OF_DURATIONS,
                )
            }
        };
        let python = Python(self);
        let code = python.cells(notation) + &python.score() + answers + &python.reasons();
        let (code, about) = (with_helpers(code, notation), comment(self, "#"));
        let used = (MODULES.split(' ')).filter(|module| mentions(&code, &format!("{module}.")));
        let imports = String::from_iter(used.map(|module| format!("import {module}\n")));
        format!(
            "\"\"\"A model learned by weigh. Call predict(row), {second} or reasons(row).\n\n\
             A row has its cells by column name, typed or as the texts in a file.\n\"\"\"\n\n\
             {imports}from collections.abc import Mapping\n\n{about}\n{constant}{code}"
        )
    }
}

/// Whether the code has this name, and not only as the end of a longer one.
fn mentions(code: &str, name: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    (code.match_indices(name)).any(|(place, _)| !code[..place].ends_with(is_in_name))
}

/// The code, after the readers and constants that it needs.
fn with_helpers(code: String, notation: &Notation) -> String {
    let (mut unused, mut readers) = (
        READERS.trim_end().split("\n\n\n").collect_vec(),
        String::new(),
    );
    // A reader may call another.
    while let Some(next) = unused.iter().position(|reader| {
        let call = reader["def ".len()..].split_inclusive('(').next();
        call.is_some_and(|call| mentions(&code, call) || mentions(&readers, call))
    }) {
        readers += &format!("\n\n{}\n", unused.remove(next));
    }
    let (code, dates) = (readers + &code, notation.dates.map_or("", DateOrder::words));
    let [group, point] = marks(notation.decimal_comma).map(Python::literal);
    let constants = [
        ("_EMPTY", texts(notation.empty_words())),
        ("_SENTINELS", list(notation.sentinels().map(exact))),
        ("_DATES", Python::literal(dates)),
        ("_GROUP", group),
        ("_POINT", point),
        (
            "_ORNAMENTS",
            Python::literal(&[ORNAMENTS, SPACERS].concat()),
        ),
        ("_MINUSES", Python::literal(MINUSES)),
        ("_NO_NUMBERS", texts(NO_NUMBERS)),
        ("_TRUTHS", list(TRUTHS.map(texts))),
        ("_MONTHS", texts(MONTHS.map(str::to_lowercase))),
    ];
    let constants = constants.iter().filter(|(name, _)| mentions(&code, name));
    let constants = constants.map(|(name, value)| format!("{name} = {value}\n"));
    String::from_iter(constants.chain(mentions(&code, "_ROLES").then(roles))) + &code
}

/// Where each run of characters with one role in a word starts, and a digit for that role. Python's
/// own tables may be of another version of Unicode.
fn roles() -> String {
    let run = |&(first, role): &(char, Role)| format!("({}, {}),", u32::from(first), role as u8);
    let line = |runs: &[(char, Role)]| format!("    {}\n", runs.iter().map(run).join(" "));
    format!(
        "_ROLES = [\n{}]\n",
        Role::runs().chunks(8).map(line).join("")
    )
}

/// A function of a row, which works out the named `values` from its cells and then gives a `result`.
fn function(name: &str, gives: &str, about: &str, values: Step, result: String) -> String {
    let values = values.iter().map(|(it, name)| format!("{name} = {it}\n"));
    let body = format!(
        "\"\"\"{about}\"\"\"\n{}return {result}",
        String::from_iter(values)
    );
    let body = body.replace('\n', "\n    ");
    format!("\n\ndef {name}(row: Mapping[str, object]) -> {gives}:\n    {body}\n")
}

/// A dictionary of values by their names.
fn dictionary(values: impl IntoIterator<Item = (String, String)>) -> String {
    let entry =
        |(value, name): (String, String)| format!("    {}: {value},\n", Python::literal(&name));
    format!("{{\n{}}}", values.into_iter().map(entry).join(""))
}

/// The value that the rules on a field test, as an expression in `row`.
fn read(field: &Field, notation: &Notation) -> String {
    let cell = format!("_cell(row, {})", Python::literal(&field.name));
    let unit = notation.units.get(&field.name);
    let unit = clause(unit, |unit| format!(", {}", Python::literal(unit)));
    match &field.reading {
        reading if let Some(derived) = reading.derivation() => {
            let cell = read(&field.first(), notation);
            let value = format!("_derived(lambda x: {}, {cell})", derived.python());
            let keys = |names: &[&str]| texts(names.iter().map(|name| reading.key(name)));
            match derived.names() {
                Some(names) => format!("_name({value}, {})", keys(names)),
                None => value,
            }
        }
        Reading::Code => format!("_code({cell}{unit})"),
        Reading::Words => format!("_words({cell})"),
        Reading::Exact => format!("_text({cell})"),
        Reading::Truth => format!("_truth({cell})"),
        Reading::Time => format!("_since_1970({cell})"),
        Reading::TimeOfDay | Reading::Duration => format!("_seconds({cell})"),
        Reading::Rank(levels) => format!("_rank({cell}, {})", texts(levels)),
        _ if field.kind == Kind::Categorical => format!("_key({cell})"),
        _ => format!("_number({cell}{unit})"),
    }
}

impl Python<'_> {
    fn cells(&self, notation: &Notation) -> String {
        let read = |column: usize| (read(&self.0.fields()[column], notation), self.alias(column));
        let cells = dictionary(self.0.used_columns().into_iter().map(read));
        let about = "The values that the rules test.";
        function("_cells", "dict", about, Step::new(), cells)
    }

    /// The program, and a scorecard's `total`.
    fn score(&self) -> String {
        let Program {
            steps,
            beside,
            prediction,
            ..
        } = Program::new(self);
        let cells = ("_cells(row)".into(), "cell".into());
        let values = chain!([cells], steps.concat()).collect();
        let own = self.0.scorecard().map_or(RULE, |_| TOTAL);
        let said = chain!(
            [(own.into(), own.into())],
            beside,
            [(prediction, "prediction".into())]
        );
        let about = "All that the model says of a row.";
        let score = function("_score", "dict", about, values, dictionary(said));
        let total = match self.0.scorecard().map(|card| &card.choice) {
            None => return score,
            Some(Choice::Amount) => format!("_score(row)[\"{TOTAL}\"]"),
            Some(_) => format!("round(_score(row)[\"{TOTAL}\"], 9)"),
        };
        let about =
            "The points of a row, or of its class. Where they multiply, it is a percentage.";
        score + &function("total", "float", about, Step::new(), total)
    }

    fn reasons(&self) -> String {
        let (reasons, mut values) = (self.0.reasons(), Step::new());
        let mut name = |name: &str, value: &str| values.push((value.into(), name.into()));
        let found = if self.0.scorecard().is_some() {
            name("cell, prediction", "_cells(row), predict(row)");
            let entry = |(place, name): (usize, &String)| {
                let [points, strength] = reason(self, &reasons, place, &mut values);
                let (tie, name) = (exact(Reasons::TIE), Self::literal(name));
                format!("\n    (round({strength} / {tie}), {name}, round({points}, 9))")
            };
            let found = list(reasons.names.iter().enumerate().map(entry));
            values.push((
                format!("sorted({found}, key=lambda it: -it[0])"),
                "found".into(),
            ));
            "[(name, points) for strength, name, points in found if strength > 1]"
        } else {
            name("names", &texts(&reasons.names));
            name("rule", &format!("_score(row)[\"{RULE}\"]"));
            "[(names[rule - 1], None)] if rule else []"
        };
        let about = "What speaks for the prediction, the strongest first, each with its points.";
        let gives = "\"list[tuple[str, float | None]]\"";
        function("reasons", gives, about, values, found.into())
    }
}
