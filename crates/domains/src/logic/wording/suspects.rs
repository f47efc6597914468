//! What is said of the rows whose labels are in doubt.

use crate::figures::{count, counted, percent};
use crate::logic::trust::{Suspect, Suspects};
use crate::logic::{Model, Word};
use crate::wording::{Document, Ink, Span, Table, bold, plain};

impl Suspects {
    /// Adds the verdict, and a table of the `listed` rows. `number` gives a row's number in its file.
    pub fn tell<'a>(
        &self,
        model: &Model,
        listed: impl IntoIterator<Item = &'a Suspect>,
        number: impl Fn(usize) -> usize,
        document: &mut Document,
    ) {
        document.heading("Suspect rows");
        document.lines(self.verdict(model).into_iter().map(bold));
        let table = Table::new()
            .right("row")
            .left("label")
            .right("its probability");
        let mut table = table.left("likely").left("rules");
        for suspect in listed {
            let [label, likely] = suspect.words(model);
            let (row, chance) = (
                plain(number(suspect.row)),
                plain(percent(suspect.probability)),
            );
            table.row([row, label, chance, likely, plain(suspect.reasons())]);
        }
        if !table.rows().is_empty() {
            document.gap();
            document.table(table);
        }
    }

    /// How many labels are in doubt, and where the rules are too weak to say.
    pub fn verdict(&self, model: &Model) -> Vec<String> {
        if model.classes().is_empty() {
            return self.verdict_on_amounts();
        }
        if self.too_weak_for.len() == model.classes().len() {
            return vec!["The rules are too weak to doubt any label.".into()];
        }
        let rows = counted(self.rows.len(), "row");
        let mut lines = vec![match self.doubted().count() {
            0 => format!("No label in {rows} is in doubt."),
            doubted => format!(
                "The rules speak against the label in {} of {rows}.",
                count(doubted)
            ),
        }];
        let surprises = self.rows.iter().filter(|row| row.label != row.likely);
        lines.extend((self.expected_surprises >= 0.5).then(|| {
            format!(
                "They give another class to {}, and would to about {} if every label were right.",
                counted(surprises.count(), "row"),
                count(self.expected_surprises.round())
            )
        }));
        let weak: Vec<String> = self
            .too_weak_for
            .iter()
            .map(|it| Word(it).to_string())
            .collect();
        lines.extend((!weak.is_empty()).then(|| {
            format!(
                "They are too weak to doubt a label of {}, which they seldom recognise.",
                weak.join(", ")
            )
        }));
        lines
    }
}

impl Suspect {
    /// Its label and the likely one.
    fn words(&self, model: &Model) -> [Span; 2] {
        let class = |class: usize| plain(Word(&model.classes()[class])).tag(Ink::Series(class));
        self.amount.map_or_else(
            || [self.label, self.likely].map(class),
            |amount| amount.words().map(plain),
        )
    }

    /// The numbers of the rules that speak against a row's label.
    fn reasons(&self) -> String {
        if self.rules.is_empty() && self.likely != self.label {
            return "the default".into();
        }
        let numbers: Vec<_> = self
            .rules
            .iter()
            .map(|index| (index + 1).to_string())
            .collect();
        numbers.join(", ")
    }
}
