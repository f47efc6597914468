//! Learns one column of a table, and predicts the rows of another.
//!
//! ```sh
//! cargo run -p weigh-io --example predict -- loans.csv repaid applications.csv
//! ```
//!
//! A fourth argument may hold the learner's settings, an `exposure`, a `horizon` and the `missing`
//! words, such as `{"form": "scorecard", "missing": ["-999"]}`.

use serde_json::{Value, json};
use weigh::logic::learn::{Settings, learn};
use weigh::logic::{Hints, Observation};
use weigh_io::{Options, Source, Task};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [known, target, new, settings @ ..] = &arguments[..] else {
        return Err("give a table, the column to learn, and a table of new rows".into());
    };
    let asked: Value = serde_json::from_str(settings.first().map_or("{}", String::as_str))?;
    let options = Options {
        missing: serde_json::from_value(asked["missing"].clone())?,
        ..Options::default()
    };
    let observation: Observation = serde_json::from_value(asked.clone())?;
    let horizon = asked["horizon"].as_str().map(str::parse).transpose()?;
    let mut settings: Settings = serde_json::from_value(asked)?;
    // The event that ends a duration is no class.
    settings.event.take_if(|_| observation.duration.is_some());

    let task = Task {
        target: target.clone(),
        hints: Hints {
            observation,
            horizon,
            ..Hints::default()
        },
        ..Task::default()
    };
    let dataset = weigh_io::read_dataset(&Source::path(known), &options, &task)?.dataset;
    let model = learn(&dataset, &settings)?.into_model();
    let rows = weigh_io::read_fields(&Source::path(new), &options, &model.used_fields())?;
    let said = model.predict(&rows.table)?;

    let classes = model.classes();
    let row = |(&class, shares): (&u32, &[f64])| {
        let shares = classes
            .iter()
            .zip(shares)
            .map(|(class, share)| (format!("p({class})"), json!(share)));
        let class = ("prediction".to_owned(), json!(classes[class as usize]));
        serde_json::Map::from_iter(shares.chain([class]))
    };
    let rows = match model.amounts() {
        Some(_) => json!(said.amounts),
        None => (said.classes.iter())
            .zip(said.probabilities.chunks(classes.len()))
            .map(row)
            .collect(),
    };
    println!("{}", json!({"text": model.to_string(), "rows": rows}));
    Ok(())
}
