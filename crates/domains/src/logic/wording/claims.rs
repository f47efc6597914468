//! A model's lines, each rule beside its record.

use itertools::chain;

use super::tuning::{CARD_WIDTH, FORMULA_WIDTH};
use crate::figures::{confidence, count, percent, percent_down};
use crate::logic::trust::{Claim, Claims};
use crate::logic::{Model, Subject};
use crate::wording::{Ink, Span, Table, bold, plain};

impl Claims {
    /// The lines of `model`, each rule beside its record.
    pub fn table(&self, model: &Model) -> Table {
        let (mut table, mut width) = (Table::new().left(""), CARD_WIDTH);
        if self.otherwise.is_some() {
            let headings = ["rows", "rate", "at least", "lift"];
            table = headings.into_iter().fold(table, Table::right);
            width = FORMULA_WIDTH;
        }
        for line in model.lines_within(width) {
            let claim = match line.subject.filter(|_| self.otherwise.is_some()) {
                Some(Subject::Rule(index)) => self.rules.get(index),
                Some(Subject::Otherwise) => self.otherwise.as_ref(),
                None => None,
            };
            let text = if line.is_heading { bold } else { plain }(line.text);
            let figures = claim.into_iter().flat_map(|claim| claim.cells(model));
            table.row(chain!([text.code()], figures));
        }
        table
    }

    /// What the figures beside a rule mean, at the risk `delta`.
    pub(super) fn meaning(delta: f64) -> String {
        format!(
            "The rate is how often a rule's rows have its class. At least is for new rows, with {} confidence.",
            confidence(delta)
        )
    }
}

impl Claim {
    /// Its rows, the share of them that have its class, its bound and its lift.
    fn cells(&self, model: &Model) -> [Span; 4] {
        let class = model.classes().iter().position(|name| *name == self.class);
        let lift = self.lift.map_or("-".into(), |lift| format!("{lift:.1}"));
        [
            plain(count(self.rows)),
            share(self.rate, Ink::Series(class.unwrap_or(0))),
            least_share(self.reliability, self.rate),
            plain(lift),
        ]
    }
}

/// The lower bound of a `rate`, or a dash if the rows support none that a reader could use.
pub(super) fn least_share(least: f64, rate: Option<f64>) -> Span {
    let is_useful = least >= 0.001 && rate.is_some_and(|rate| least >= rate / 10.0);
    plain(if is_useful {
        percent_down(least)
    } else {
        "-".into()
    })
}

/// A share of rows, of which there may be none.
pub(super) fn share(share: Option<f64>, ink: Ink) -> Span {
    share.map_or(plain("-"), |share| plain(percent(share)).bar(share, ink))
}
