//! A model as a Python module.

use super::amounts;
use super::language::{Case, Language, MINUSES, ORNAMENTS, SPACERS, comment, marks};
use super::reasons::{excess, points_and_strength};
use crate::logic::data::table::words::Role;
use crate::logic::spelling::{NO_NUMBERS, TRUTHS};
use crate::logic::time::MONTHS;
use crate::logic::{
    Amounts, Body, Choice, DateOrder, Decimal, Field, Kind, Link, Model, Notation, Reading,
    Reasons, RuleList, Scorecard, Target,
};

/// The functions that read cells. A module gets those that it needs.
const READERS: &str = include_str!("readers.txt");
const MODULES: [&str; 6] = ["array", "bisect", "datetime", "math", "re", "unicodedata"];

const ABOUT: &str = r#""""A model learned by weigh.

predict(row) gives the class of a row, and probabilities(row) the chance of each class. A row has its
cells by column name, typed or as the texts in a file.
"""
"#;

const ABOUT_AMOUNTS: &str = r#""""A model learned by weigh.

predict(row) gives the amount of a row, and interval(row) its low and its high end. A row has its
cells by column name, typed or as the texts in a file.
"""
"#;

const ABOUT_DURATIONS: &str = r#""""A model learned by weigh.

predict(row) gives a row's risk over that of a typical row, and within(row, time) the chance that its
event comes by then. A row has its cells by column name, typed or as the texts in a file.
"""
"#;

const WITHIN: &str = r#"

def within(row: Mapping[str, object], time: float) -> float:
    """The chance that the event of a row comes by this time."""
    for (start, before), (end, after) in zip(HAZARD, HAZARD[1:]):
        if start <= time <= end:
            hazard = before + (after - before) * (time - start) / (end - start)
            return -math.expm1(-predict(row) * hazard)
    raise ValueError(f"the time must be from 0 to {HAZARD[-1][0]}")
"#;

struct Python<'a>(&'a Model);

fn literal(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
        ' '..='~' => c.to_string(),
        _ if c.is_alphanumeric() => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list(texts.into_iter().map(|text| literal(text.as_ref())))
}

fn numbers(numbers: impl IntoIterator<Item = f64>) -> String {
    list(numbers.into_iter().map(Python::number))
}

impl Language for Python<'_> {
    const EXP: &'static str = "math.exp";
    const LN: &'static str = "math.log";
    const ABS: &'static str = "abs";
    const FLOOR: &'static str = "math.floor";
    const CEIL: &'static str = "math.ceil";

    fn cell(&self, column: usize) -> String {
        format!("cell[{}]", literal(&self.0.alias(column)))
    }

    fn is_among(&self, column: usize, members: &[String]) -> String {
        let reading = &self.0.fields()[column].reading;
        let keys = members.iter().map(|text| reading.key(text));
        format!("{} in {}", self.cell(column), texts(keys))
    }

    fn has(&self, column: usize, phrase: &str) -> String {
        format!(
            "{} in ({} or \"\")",
            literal(&format!(" {phrase} ")),
            self.cell(column)
        )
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

    fn join(parts: Vec<String>, all: bool) -> String {
        let (word, none) = if all {
            (" and ", "True")
        } else {
            (" or ", "False")
        };
        if parts.is_empty() {
            none.into()
        } else {
            parts.join(word)
        }
    }

    fn choose(cases: Vec<Case>, otherwise: String) -> String {
        let cases = cases
            .iter()
            .map(|(when, value)| format!("{value} if {when} else "));
        format!("({}{otherwise})", String::from_iter(cases))
    }
}

impl Model {
    /// A Python module with no dependency. Its `predict(row)` gives the class of a row, and
    /// `probabilities(row)` the chance of each. A scorecard's `total(row)` gives the points. For
    /// amounts, `predict(row)` gives the amount, and `interval(row)` its low and high end.
    pub fn to_python(&self, notation: &Notation) -> String {
        let python = Python(self);
        let mut code = python.cells(notation);
        code += &match self.body() {
            Body::Formula(list) => python.rules(list),
            Body::Scorecard(card) => python.scorecard(card),
        };
        code += &python.reasons();
        let code = with_helpers(code, notation);
        let used = MODULES
            .iter()
            .filter(|module| mentions(&code, &format!("{module}.")));
        let imports = String::from_iter(used.map(|module| format!("import {module}\n")));
        let (about, classes) = match self.output() {
            Target::Classes { names, .. } => (ABOUT, format!("CLASSES = {}\n", texts(names))),
            Target::Amounts(_) => (ABOUT_AMOUNTS, String::new()),
            Target::Durations(durations) => {
                let corners = durations
                    .hazard
                    .0
                    .iter()
                    .map(|&(time, hazard)| numbers([time, hazard]));
                (
                    ABOUT_DURATIONS,
                    format!(
                        "HAZARD = {}\n",
                        list([numbers([0.0; 2])].into_iter().chain(corners))
                    ),
                )
            }
        };
        format!(
            "{about}\n{imports}from collections.abc import Mapping\n\n{}\n\n{classes}{code}",
            comment(self, "#").join("\n"),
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
    let readers: Vec<_> = READERS.trim_end().split("\n\n\n").collect();
    let (mut needed, mut all) = (vec![false; readers.len()], code.clone());
    while let Some(next) = (0..readers.len()).find(|&index| {
        let name = readers[index]["def ".len()..].split_inclusive('(').next();
        !needed[index] && mentions(&all, name.unwrap_or_default())
    }) {
        needed[next] = true;
        all += readers[next];
    }
    let (group, point) = marks(notation.decimal_comma);
    let lower = |names: &[&str]| texts(names.iter().map(|name| name.to_lowercase()));
    let constants = [
        ("_EMPTY", texts(notation.empty_words())),
        ("_SENTINELS", numbers(notation.sentinels())),
        (
            "_DATES",
            literal(notation.dates.map_or("", DateOrder::words)),
        ),
        ("_GROUP", literal(&group.to_string())),
        ("_POINT", literal(&point.to_string())),
        ("_ORNAMENTS", literal(&[ORNAMENTS, SPACERS].concat())),
        ("_MINUSES", literal(MINUSES)),
        ("_NO_NUMBERS", texts(NO_NUMBERS)),
        ("_TRUTHS", list(TRUTHS.map(texts))),
        ("_MONTHS", lower(&MONTHS)),
    ];
    let constants = constants.iter().filter(|(name, _)| mentions(&all, name));
    let constants = constants.map(|(name, value)| format!("{name} = {value}\n"));
    let readers = readers.iter().zip(needed).filter(|(_, needed)| *needed);
    let readers = readers.map(|(reader, _)| format!("\n\n{reader}\n"));
    let constants = constants.chain(mentions(&all, "_ROLES").then(roles));
    constants.chain(readers).chain([code]).collect()
}

/// Where each run of characters with one role in a word starts, and a digit for that role. Python's
/// own tables may be of another version of Unicode.
fn roles() -> String {
    let runs = Role::runs();
    let line = |runs: &[(char, Role)]| {
        let run =
            |&(first, role): &(char, Role)| format!(" ({}, {}),", u32::from(first), role as u8);
        format!("   {}\n", String::from_iter(runs.iter().map(run)))
    };
    format!(
        "_ROLES = [\n{}]\n",
        String::from_iter(runs.chunks(8).map(line))
    )
}

/// A function of a row.
fn function(name: &str, gives: &str, about: &str, body: &[String]) -> String {
    let body = String::from_iter(body.iter().map(|line| format!("    {line}\n")));
    format!(
        "\n\ndef {name}(row: Mapping[str, object]) -> {gives}:\n    \"\"\"{about}\"\"\"\n{body}"
    )
}

/// The value that the rules on a field test, as an expression in `row`.
fn read(field: &Field, notation: &Notation) -> String {
    let cell = format!("_cell(row, {})", literal(&field.name));
    let unit = notation.units.get(&field.name);
    let unit = unit.map_or(String::new(), |unit| format!(", {}", literal(unit)));
    match &field.reading {
        reading if let Some(derived) = reading.derivation() => {
            let inputs = [field.first()].into_iter().chain(field.second());
            let inputs = Vec::from_iter(inputs.map(|input| read(&input, notation)));
            let (names, inputs) = (["x", "y"][..inputs.len()].join(", "), inputs.join(", "));
            let value = format!("_derived(lambda {names}: {}, {inputs})", derived.python());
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
        let read = |column: usize| {
            let value = read(&self.0.fields()[column], notation);
            format!("    {}: {value},", literal(&self.0.alias(column)))
        };
        let cells = self.0.used_columns().into_iter().map(read);
        let body: Vec<_> = ["return {".into()]
            .into_iter()
            .chain(cells)
            .chain(["}".into()])
            .collect();
        function("_cells", "dict", "The values that the rules test.", &body)
    }

    fn rules(&self, list: &RuleList) -> String {
        let mut body =
            Vec::from_iter((!list.rules.is_empty()).then(|| "cell = _cells(row)".into()));
        for (index, verdict) in list.verdicts().enumerate() {
            let answer = match self.0.classes().get(verdict.class) {
                Some(class) => format!("return {}, {}", literal(class), numbers(verdict.shares())),
                None => format!(
                    "return {}",
                    Self::number(self.0.output().levels()[verdict.class])
                ),
            };
            match list.rules.get(index) {
                Some(rule) => {
                    body.extend([
                        format!("if {}:", self.formula(&rule.when)),
                        format!("    {answer}"),
                    ]);
                }
                None => body.push(answer),
            }
        }
        if let Some(amounts) = self.0.amounts() {
            let about = "The amount of the first rule that holds.";
            return function("_level", "float", about, &body)
                + &self.estimates(amounts, "_level(row)");
        }
        let about = "The class and the chances of the first rule that holds.";
        function("_verdict", "\"tuple[str, list[float]]\"", about, &body)
            + &answers(
                &["return _verdict(row)[0]".into()],
                &["return dict(zip(CLASSES, _verdict(row)[1]))".into()],
            )
    }

    fn scorecard(&self, card: &Scorecard) -> String {
        let start = numbers(card.start().iter().copied());
        let mut body = vec![
            "cell = _cells(row)".into(),
            format!("points: list[float] = {start}"),
        ];
        for term in &card.terms {
            for total in term.shape.totals() {
                let points = self.points(term, total);
                body.extend(points.map(|points| format!("points[{total}] += {points}")));
            }
        }
        body.push("return points".into());
        let points = function(
            "_points",
            "\"list[float]\"",
            "Each total of the scorecard.",
            &body,
        );
        if let Some(amounts) = self.0.amounts() {
            let total = format!(
                "return {}",
                amounts::shown_total::<Self>(amounts, "_points(row)[0]")
            );
            let about = "What the lines add up to. Where they multiply, it is a percentage.";
            return points
                + &function("total", "float", about, &[total])
                + &self.estimates(
                    amounts,
                    &amounts::of_total::<Self>(amounts, "_points(row)[0]"),
                );
        }
        let class = |class: usize| literal(&self.0.classes()[class]);
        let (doubling, even) = (Decimal(card.odds.doubling), &card.odds.even);
        let (total, predict, bits) = match card.choice {
            Choice::Cutoff { event, .. } => {
                let (bar, other) = (Decimal(card.bar()), class(1 - event));
                let mut bits = ["0.0".to_owned(), "0.0".to_owned()];
                bits[event] = format!("(_points(row)[0] - {}) / {doubling}", Decimal(even[0]));
                let predict = format!(
                    "return {} if _points(row)[0] > {bar} else {other}",
                    class(event)
                );
                ("_points(row)[0]", vec![predict], list(bits))
            }
            Choice::Most { .. } | Choice::Amount => {
                let predict = [
                    "points = _points(row)".into(),
                    format!("enough = max(points) - {}", Decimal(Scorecard::TIE)),
                    "return next(name for name, own in zip(CLASSES, points) if own >= enough)"
                        .into(),
                ];
                let even = numbers(even.iter().copied());
                let bits = format!(
                    "[(own - even) / {doubling} for own, even in zip(_points(row), {even})]"
                );
                ("max(_points(row))", predict.into(), bits)
            }
        };
        let (most, share) = match card.odds.link {
            Link::Shared { .. } => ("max(bits)", "2.0 ** (own - most)"),
            Link::EachAgainstRest => (
                "min(max(bits), 0)",
                "1 / (2.0**most + 2.0 ** min(most - own, 1000))",
            ),
        };
        let blend = Decimal(card.odds.link.blend());
        let probabilities = [
            format!("bits = {bits}"),
            format!("most, blend = {most}, {blend}"),
            format!("shares = [{share} for own in bits]"),
            "scale, floor = (1 - blend) / sum(shares), blend / len(CLASSES)".into(),
            "return {name: share * scale + floor for name, share in zip(CLASSES, shares)}".into(),
        ];
        let about = "The points of a row. With many classes, they are those of the predicted one.";
        points
            + &function(
                "total",
                "float",
                about,
                &[format!("return round({total}, 9)")],
            )
            + &answers(&predict, &probabilities)
    }
}

impl Python<'_> {
    /// The functions of a model of `amounts`, which start from an `amount` that may be outside the range.
    fn estimates(&self, amounts: &Amounts, amount: &str) -> String {
        let exposure = amounts::exposure(self, self.0);
        let mut body = Vec::from_iter(exposure.iter().map(|_| "cell = _cells(row)".into()));
        body.push(format!("amount = {amount}"));
        body.push(format!(
            "return float({})",
            amounts::prediction::<Self>(amounts, "amount", exposure)
        ));
        if let Target::Durations(_) = self.0.output() {
            return function("predict", "float", "The risk of a row.", &body) + WITHIN;
        }
        let ends = amounts::beside::<Self>(self.0.output(), "amount", "widening").into_iter();
        let ends = ends.map(|(value, name)| format!("{name} = {value}"));
        let widening = amounts::widening(self, amounts)
            .map(|factors| ["cell = _cells(row)".into(), format!("widening = {factors}")]);
        let interval = widening
            .into_iter()
            .flatten()
            .chain(["amount = predict(row)".into()])
            .chain(ends);
        let interval = Vec::from_iter(interval.chain(["return low, high".into()]));
        let about = "The low and the high end of a row's amount.";
        function("predict", "float", "The amount of a row.", &body)
            + &function("interval", "\"tuple[float, float]\"", about, &interval)
    }
}

impl Python<'_> {
    fn reasons(&self) -> String {
        let (reasons, mut body) = (self.0.reasons(), vec!["cell = _cells(row)".to_owned()]);
        let names = reasons.names.iter().map(|name| literal(name)).enumerate();
        if let Some(card) = self.0.scorecard() {
            body.extend(["said, found = predict(row), []".into()]);
            let totals =
                Vec::from_iter((0..card.start().len()).map(|total| format!("excess[{total}]")));
            let is_predicted = |class: usize| format!("said == CLASSES[{class}]");
            let [points, strength] =
                points_and_strength::<Self>((self.0, card), &totals, is_predicted);
            for (place, name) in names {
                let of_total = |total| excess(self, &reasons, place, total);
                body.push(format!(
                    "excess = {}",
                    list((0..totals.len()).map(of_total))
                ));
                body.push(format!(
                    "found.append((round({strength} / {}), {name}, round({points}, 9)))",
                    Decimal(Reasons::TIE)
                ));
            }
            body.push("found.sort(key=lambda reason: -reason[0])".into());
            body.push(
                "return [(name, points) for strength, name, points in found if strength > 1]"
                    .into(),
            );
        } else {
            for ((_, name), when) in names.zip(self.0.formulas()) {
                body.extend([
                    format!("if {}:", self.formula(when)),
                    format!("    return [({name}, None)]"),
                ]);
            }
            body.push("return []".into());
        }
        let about = "What speaks for the prediction, the strongest first, each with its points.";
        function(
            "reasons",
            "\"list[tuple[str, float | None]]\"",
            about,
            &body,
        )
    }
}

fn answers(predict: &[String], probabilities: &[String]) -> String {
    let chances = "\"dict[str, float]\"";
    function("predict", "str", "The class of a row.", predict)
        + &function(
            "probabilities",
            chances,
            "The chance of each class.",
            probabilities,
        )
}
