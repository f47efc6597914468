//! The result of a run.

use serde::Serialize;
use weigh::logic::stream::Standing;
use weigh_io::Summary;

/// The result, as `--json` prints it.
#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub standing: Standing,
    pub input: Summary,
}
