//! What reading both forms shares: the classes, and what the model predicts.

use crate::logic::model::costs_by_class;
use crate::logic::model::word::some_of;
use crate::logic::notation::formula::{Parsed, Parser, Scanner};
use crate::logic::{Amounts, Body, Durations, Field, Kind, Model, Target, Verdict, Word};

#[derive(Default)]
pub(super) struct Reader<'a> {
    pub parser: Parser<'a>,
    /// As they are listed, or else in the order in which the rules name them.
    pub classes: Vec<String>,
    pub are_classes_listed: bool,
    /// Where there are these, the levels are read as if they were classes.
    pub amounts: Option<Amounts>,
    pub durations: Option<Durations>,
    /// Where the costs stand, and each class that has one.
    pub costs: Option<(Scanner<'a>, Vec<(String, f64)>)>,
}

impl<'a> Reader<'a> {
    pub fn scan(&mut self) -> &mut Scanner<'a> {
        &mut self.parser.scan
    }

    /// The class that comes next.
    pub fn class(&mut self) -> Parsed<usize> {
        let (at, name) = (*self.scan(), self.scan().word("a class")?);
        if let Some(class) = self.classes.iter().position(|class| *class == name) {
            return Ok(class);
        } else if self.are_classes_listed {
            let some = some_of(&self.classes);
            return at.fail(format!("{} is not among the classes: {some}", Word(&name)));
        }
        self.classes.push(name);
        self.check_classes(at).map(|()| self.classes.len() - 1)
    }

    /// Refuses too many classes, as a mistake `at` this place.
    pub fn check_classes(&self, at: Scanner<'_>) -> Parsed<()> {
        const MOST: usize = Model::MAX_CLASSES;
        match self.classes.len() {
            ..=MOST => Ok(()),
            _ => at.fail(format!("a model has at most {MOST} classes")),
        }
    }

    /// `a 1, b -2`: different classes, each with a number. A comma before "any other" is left.
    pub fn numbers_by_class(&mut self) -> Parsed<Vec<(usize, f64)>> {
        let mut numbers: Vec<(usize, f64)> = Vec::new();
        loop {
            let (at, class) = (*self.scan(), self.class()?);
            if numbers.iter().any(|(earlier, _)| *earlier == class) {
                return at.fail("this class already has a number here");
            }
            numbers.push((class, self.scan().number()?));
            if self.scan().sees(&[", any other"]) || !self.scan().symbol(",") {
                return Ok(numbers);
            }
        }
    }

    /// What the model predicts, once its `body` has been read from the place `at`. For amounts, the
    /// classes that the body names become levels.
    pub fn output(&mut self, body: &mut Body, at: Scanner<'_>) -> Parsed<Target> {
        let names = std::mem::take(&mut self.classes);
        let priced = self.amounts.as_ref().map_or(&names[..], |_| &[]);
        let costs = self
            .costs
            .take()
            .map(|(at, given)| costs_by_class(priced, &given).or_else(|error| at.fail(error.0)));
        let costs = costs.transpose()?;
        let Some(mut risk) = self.amounts.take() else {
            return Ok(Target::Classes { names, costs });
        };
        let mut named = vec![0];
        if let Body::Formula(list) = body {
            let level = |(level, said)| std::mem::replace(said, Verdict::level(level)).class;
            named = list.verdicts_mut().enumerate().map(level).collect();
        }
        for class in named {
            let text = names.get(class).map_or("", String::as_str);
            let level = (text.parse()).or_else(|_| at.fail(format!("{text:?} is no amount")))?;
            risk.levels.push(level);
        }
        risk.typical_levels = risk.levels.clone();
        let fields = &mut self.parser.fields;
        let is_new = |name: &&String| fields.iter().all(|field| field.name != **name);
        let exposure = risk.exposure.as_ref().filter(is_new);
        fields.extend(exposure.map(|name| Field::new(name, Kind::Numeric)));
        Ok(match self.durations.take() {
            Some(durations) => Durations { risk, ..durations }.into(),
            None => risk.into(),
        })
    }
}
