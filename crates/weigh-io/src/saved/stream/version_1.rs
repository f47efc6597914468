//! The state of a stream in format version 1, rewritten as version 2.
//!
//! Version 1 raced only rules that read a row's own cells, and kept no trials of its promises. Its
//! rows, rules, records and history carry over as they are.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::seen::Seen;

/// In version 2: the descriptions that race at once, the rows of a stretch, and the rows from the
/// start of one trial to that of the next.
const CAPACITY: usize = 8;
const STRETCH: usize = 500;
const BETWEEN_TRIALS: usize = 125;
/// The rows of a sample in the history, before any two were made one.
const SAMPLE_ROWS: usize = 32;

type Object = Map<String, Value>;

/// Rewrites the content of a `state`. `None` if a part of it is missing.
pub(super) fn migrate(state: &mut Object) -> Option<()> {
    // A pickle held the stream alone.
    state.entry("ignored").or_insert(json!([]));
    state.entry("seen").or_insert(json!(Seen::default()));

    let stream = part(state, "stream")?;
    let returns = migrate_race(part(stream, "race")?)?;
    let history = part(stream, "history")?;
    let guesses = json!({ "rows": 0, "no_change": 0, "commonest": 0 });
    history.insert("guesses".into(), guesses);
    history.insert("returns".into(), json!(returns));
    let track = json!({ "running": [], "ended": outcomes(history)? });
    stream.insert("track".into(), track.clone());
    stream.insert("table_track".into(), track);
    Some(())
}

/// Also counts how often the kept labels change to a class that has come before.
fn migrate_race(race: &mut Object) -> Option<usize> {
    let rules = part(race, "rules")?;
    rules.insert("capacity".into(), json!(CAPACITY));
    let preference = part(rules, "preference")?;
    let duels = preference.remove("head_to_head")?;
    preference.insert("nimble".into(), duels);
    // The stream now endorses by itself, at the accuracy in its settings.
    rules.insert("target_error".into(), Value::Null);

    let field = part(race, "field")?;
    field.insert("capacity".into(), json!(CAPACITY));
    let leader = field.get("preferred")?.clone();
    for entry in field.get_mut("entries")?.as_array_mut()? {
        let hypothesis = entry.get_mut("hypothesis")?;
        hypothesis.as_object_mut()?.insert("past".into(), json!([]));
        *hypothesis = json!({ "rules": hypothesis.take() });
    }

    let family = part(race, "family")?;
    let as_rules = |model: &Value| json!({ "model": model, "past": [] });
    let remembered = family.get("remembered")?.as_array()?.iter().map(as_rules);
    family.insert("remembered".into(), remembered.collect());
    let recount = family.remove("recount").filter(|model| !model.is_null());
    family.insert("recounts".into(), recount.iter().map(as_rules).collect());
    family.insert("stand_in".into(), leader);

    let labels = Vec::<u32>::deserialize(family.get("window")?.get("labels")?).ok()?;
    let mut seen = HashSet::new();
    let runs = labels.chunk_by(u32::eq);
    Some(runs.filter(|run| !seen.insert(run[0])).count())
}

/// The bound of each sample in the history, with the accuracy of the stretch that followed it.
fn outcomes(history: &Object) -> Option<Vec<Value>> {
    #[derive(Deserialize)]
    struct Sample {
        accuracy: f64,
        reliability: f64,
    }
    let samples = Vec::<Sample>::deserialize(history.get("samples")?).ok()?;
    let rows = SAMPLE_ROWS << history.get("halvings")?.as_u64()?.min(16);
    let following = STRETCH.div_ceil(rows);
    let outcome = |samples: &[Sample]| {
        let sum: f64 = samples[1..].iter().map(|sample| sample.accuracy).sum();
        json!({ "bound": samples[0].reliability, "accuracy": sum / following as f64 })
    };
    let stretches = samples.windows(1 + following);
    let begun = stretches.step_by(BETWEEN_TRIALS.div_ceil(rows));
    Some(begun.map(outcome).collect())
}

fn part<'a>(object: &'a mut Object, name: &str) -> Option<&'a mut Object> {
    object.get_mut(name)?.as_object_mut()
}
