//! The result of a run.

use serde::Serialize;
use weigh::logic::Model;
use weigh::logic::stream::Standing;
use weigh::wording::Document;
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
    pub fn document(&self, rules: Option<&Model>) -> Document {
        let mut document = Document::default();
        input::tell(&self.input, &mut document);
        document.gap();
        self.standing.tell(rules, &mut document);
        document
    }
}
