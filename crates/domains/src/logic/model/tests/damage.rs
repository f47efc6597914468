//! Saved models that were damaged.

use super::*;

/// The JSON pointer of every value.
fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(key, item)| pointers(item, format!("{path}/{key}"), found)),
        Value::Object(items) => items
            .iter()
            .for_each(|(key, item)| pointers(item, format!("{path}/{key}"), found)),
        _ => {}
    }
    found.push(path);
}

#[test]
fn a_damaged_model_is_refused_or_still_gives_probabilities() {
    let rows: Vec<_> = rows().into_iter().step_by(97).collect();
    let damages = [
        json!(0),
        json!(3),
        json!(-1),
        json!(1e308),
        json!([]),
        json!("x"),
        json!("missing"),
    ];
    let mut rng = StdRng::seed_from_u64(4);
    let mut refused = 0;
    for _ in 0..20 {
        let model = random_model(&mut rng);
        let sound = serde_json::to_value(&model).unwrap();
        assert_eq!(
            serde_json::from_value::<Model>(sound.clone()).unwrap(),
            model
        );
        let mut places = Vec::new();
        pointers(&sound, String::new(), &mut places);
        for (place, damage) in places
            .iter()
            .flat_map(|place| damages.iter().map(move |damage| (place, damage)))
        {
            let mut damaged = sound.clone();
            *damaged.pointer_mut(place).unwrap() = damage.clone();
            let Ok(model) = serde_json::from_value::<Model>(damaged) else {
                refused += 1;
                continue;
            };
            assert!(
                model
                    .to_python(&Notation::default())
                    .contains(&model.lines()[0].text)
            );
            for row in &rows {
                let prediction = said(&model, row);
                assert!(prediction.class < model.classes().len());
                assert_relative_eq!(
                    prediction.probabilities.iter().sum::<f64>(),
                    1.0,
                    epsilon = 1e-3
                );
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn a_model_past_a_limit_is_refused() {
    let deep =
        (0..=Formula::MAX_DEPTH).fold(formula("x > 0"), |inner, _| Formula::And(vec![inner]));
    let wide = Formula::Or(vec![formula("x > 0"); Model::MAX_CONDITIONS + 1]);
    for (formula, words) in [
        (deep, "rule 1: its formula nests"),
        (wide, "at most 100000 conditions"),
    ] {
        let classes = vec!["no".into(), "yes".into()];
        let error = Model::new("y".into(), classes, fields(), list([(formula, 1)], 2)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_rule_among_many_classes_is_saved_in_a_few_numbers() {
    let names: Vec<String> = (0..500).map(|class| class.to_string()).collect();
    let classes: Vec<&str> = names.iter().map(String::as_str).collect();
    let many = model(&classes, list([(formula("x > 1"), 250)], 500));
    let saved = serde_json::to_value(&many).unwrap();
    assert!(saved["body"].to_string().len() < 400, "{saved}");
    assert_eq!(serde_json::from_value::<Model>(saved).unwrap(), many);
}
