//! The result of a run.

use serde::Serialize;
use weigh::logic::Model;
use weigh::logic::stream::Standing;
use weigh::wording::{Account, dim};
use weigh_io::Summary;

use crate::input;

/// The result, as `--json` prints it.
#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub standing: Standing,
    pub input: Summary,
}

impl Outcome {
    pub fn account(&self, rules: Option<&Model>) -> Account {
        let mut account = Account::default();
        for line in input::describe(&self.input) {
            account.line(dim(line));
        }
        account.gap();
        self.standing.tell(rules, &mut account);
        account
    }
}
