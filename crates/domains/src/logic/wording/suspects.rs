//! What is said of the rows whose labels are in doubt.

use itertools::Itertools;

use crate::figures::{count, counted, number, percent};
use crate::logic::model::word::grouped;
use crate::logic::trust::{Suspect, SuspectAmount, Suspects};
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
        let table = Table::new().right("row").left("label");
        let mut table = table.right("its probability").left("likely").left("rules");
        for suspect in listed {
            let (row, [label, likely]) = (plain(number(suspect.row)), suspect.words(model));
            let chance = plain(percent(suspect.probability));
            table.row([row, label, chance, likely, plain(suspect.reasons())]);
        }
        if !table.rows().is_empty() {
            document.gap();
            document.table(table);
        }
    }

    /// How many labels are in doubt, and where the rules are too weak to say.
    pub fn verdict(&self, model: &Model) -> Vec<String> {
        let are_classes = !model.classes().is_empty();
        if are_classes && self.too_weak_for.len() == model.classes().len() {
            return vec!["The rules are too weak to doubt any label.".into()];
        }
        let (doubted, rows) = (self.doubted().count(), counted(self.rows.len(), "row"));
        let some = format!("{} of {rows}", count(doubted));
        let mut lines = vec![match (doubted, are_classes) {
            (0, true) => format!("No label in {rows} is in doubt."),
            (0, false) => format!("No amount in {rows} is in doubt."),
            (_, true) => format!("The rules speak against the label in {some}."),
            (_, false) => format!("The amount is probably wrong in {some}."),
        }];
        let slipped = self.doubted().filter_map(|it| it.amount?.factor).count();
        lines.extend((slipped > 0).then(|| {
            let slipped = counted(slipped, "amount");
            format!("A decimal point seems to have slipped in {slipped}.")
        }));
        let surprises = self.rows.iter().filter(|row| row.label != row.likely);
        lines.extend((self.expected_surprises >= 0.5).then(|| {
            format!(
                "They give another class to {}, and would to about {} if every label were right.",
                counted(surprises.count(), "row"),
                count(self.expected_surprises.round())
            )
        }));
        let weak = self.too_weak_for.iter().map(|class| Word(class)).join(", ");
        lines.extend((!weak.is_empty()).then(|| {
            format!("They are too weak to doubt a label of {weak}, which they seldom recognise.")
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
        self.rules.iter().map(|index| index + 1).join(", ")
    }
}

impl SuspectAmount {
    /// The amount, with how it has slipped, and the likely one.
    fn words(&self) -> [String; 2] {
        let [label, likely] = [self.label, self.likely].map(grouped);
        let (times, how) = match self.factor {
            None => return [label, format!("about {}", number(self.likely))],
            Some(factor @ ..=1.0) => (grouped(factor.recip().round()), "small"),
            Some(factor) => (grouped(factor.round()), "large"),
        };
        [format!("{label} ({times} times too {how})"), likely]
    }
}
