//! What the texts of both forms share: the settings above the rules, and the classes.

use super::columns;
use crate::logic::Durations;
use crate::logic::Word;
use crate::logic::model::amounts::Amounts;
use crate::logic::model::costs::costs_by_class;
use crate::logic::model::description::Model;
use crate::logic::model::formula::{Parsed, Parser, Scanner, words};
use crate::logic::model::notation::{DateOrder, Notation};

/// A class as it is written, with a number.
type Named = (String, f64);

pub(super) struct Reader<'a> {
    pub parser: Parser<'a>,
    /// As they are listed, or else in the order in which the rules name them.
    pub classes: Vec<String>,
    pub notation: Notation,
    /// Where there are these, the levels are read as if they were classes.
    pub amounts: Option<Amounts>,
    pub durations: Option<Durations>,
    are_classes_listed: bool,
    costs: Option<(Scanner<'a>, Vec<Named>)>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            parser: Parser::new(text),
            classes: Vec::new(),
            notation: Notation::default(),
            amounts: None,
            durations: None,
            are_classes_listed: false,
            costs: None,
        }
    }

    pub fn settings(&mut self) -> Parsed<()> {
        loop {
            let scan = &mut self.parser.scan;
            if scan.keyword("classes :") {
                self.classes = scan.words("a class")?;
                self.are_classes_listed = true;
                if self.classes.len() > Model::MAX_CLASSES {
                    return too_many_classes(scan);
                }
            } else if let Some(amounts) = Amounts::read_settings(scan)? {
                self.amounts = Some(amounts);
            } else if let Some(durations) = Durations::read_settings(scan)? {
                self.amounts.get_or_insert_with(|| durations.risk.clone());
                self.durations = Some(durations);
            } else if scan.keyword("costs :") {
                let (at, mut costs) = (*scan, Vec::new());
                while costs.is_empty() || scan.symbol(",") {
                    costs.push((scan.word("a class")?, scan.number()?));
                }
                self.costs = Some((at, costs));
            } else if scan.keyword("missing :") {
                let mut missing = scan.words("a word for an empty cell")?;
                missing.retain(|word| !word.is_empty());
                self.notation.missing = Some(missing);
            } else if scan.keyword("decimal mark : comma") {
                self.notation.decimal_comma = true;
            } else if scan.keyword("dates :") {
                let order = DateOrder::ALL
                    .into_iter()
                    .find(|order| scan.keyword(order.words()));
                if order.is_none() {
                    return scan.expected("day first, month first or year first");
                }
                self.notation.dates = order;
            } else if scan.keyword("unit of") {
                let column = scan.word("a column's name")?;
                scan.expect(":")?;
                self.notation.units.insert(column, scan.word("a unit")?);
            } else if scan.keyword("header of") {
                let column = scan.word("a column's name")?;
                scan.expect(":")?;
                self.notation.headers.insert(column, scan.word("a header")?);
            } else if scan.keyword("columns :") {
                self.columns()?;
            } else {
                return Ok(());
            }
        }
    }

    fn columns(&mut self) -> Parsed<()> {
        loop {
            let field = columns::read(&mut self.parser.scan)?;
            self.parser.add_field(field);
            if !self.parser.scan.symbol(",") {
                return Ok(());
            }
        }
    }

    /// The class that comes next.
    pub fn class(&mut self) -> Parsed<usize> {
        let at = self.parser.scan;
        let name = self.parser.scan.word("a class")?;
        if let Some(class) = self.classes.iter().position(|class| *class == name) {
            return Ok(class);
        } else if self.are_classes_listed {
            let some = words(&self.classes[..self.classes.len().min(12)]);
            return at.fail(format!("{} is not among the classes: {some}", Word(&name)));
        } else if self.classes.len() == Model::MAX_CLASSES {
            return too_many_classes(&at);
        }
        self.classes.push(name);
        Ok(self.classes.len() - 1)
    }

    /// `a 1, b -2`: different classes, each with a number. A comma before "any other" is left.
    pub fn numbers_by_class(&mut self) -> Parsed<Vec<(usize, f64)>> {
        let mut numbers: Vec<(usize, f64)> = Vec::new();
        loop {
            let at = self.parser.scan;
            let class = self.class()?;
            if numbers.iter().any(|(earlier, _)| *earlier == class) {
                return at.fail("this class already has a number here");
            }
            numbers.push((class, self.parser.scan.number()?));
            if { self.parser.scan }.keyword(", any other") || !self.parser.scan.symbol(",") {
                return Ok(numbers);
            }
        }
    }

    /// The cost of each class, once the classes are known.
    pub fn costs(&self) -> Parsed<Option<Vec<f64>>> {
        let classes = if self.amounts.is_some() {
            &[]
        } else {
            &self.classes[..]
        };
        let by_class = |(at, given): &(Scanner<'_>, Vec<Named>)| {
            costs_by_class(classes, given).or_else(|error| at.fail(error.0))
        };
        self.costs.as_ref().map(by_class).transpose()
    }
}

fn too_many_classes<T>(at: &Scanner<'_>) -> Parsed<T> {
    at.fail(format!(
        "a model has at most {} classes",
        Model::MAX_CLASSES
    ))
}
