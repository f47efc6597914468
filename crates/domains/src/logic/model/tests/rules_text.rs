//! Models as texts of rules.

use super::*;

#[test]
fn any_model_printed_as_rules_and_read_back_predicts_the_same() {
    let table = table(&rows());
    let mut rng = StdRng::seed_from_u64(9);
    for round in 0..400 {
        let model = random_model(&mut rng);
        let notation = Notation {
            missing: [None, Some(vec![]), Some(vec!["-999".into(), "n a".into()])][round % 3]
                .clone(),
            decimal_comma: round % 2 == 0,
            ..Notation::default()
        };
        let text = model.to_rules(&notation);
        let (again, read) =
            Model::from_rules(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(
            (&read, again.costs(), again.classes()),
            (&notation, model.costs(), model.classes())
        );
        let (ours, theirs) = (
            again.predict(&table).unwrap(),
            model.predict(&table).unwrap(),
        );
        assert!(ours.classes == theirs.classes, "{text}");
        assert_relative_eq!(
            ours.probabilities[..],
            theirs.probabilities[..],
            epsilon = 1e-12
        );

        let mut damaged: Vec<char> = text.chars().collect();
        let place = rng.random_range(0..damaged.len());
        damaged[place] = *['"', ':', '(', ' ', '#', '9', ',', '-']
            .choose(&mut rng)
            .unwrap();
        if let Ok((model, notation)) = Model::from_rules(&String::from_iter(damaged)) {
            Model::from_rules(&model.to_rules(&notation)).unwrap();
        }
    }
}

#[test]
fn classes_and_ranks_keep_their_order_in_a_text_of_rules() {
    let head = "classes: 10, 2\ncolumns: day (in order: Sun, Mon)\n";
    let model = read(&format!("{head}y is 2 if day > Sun, else 10"));
    assert!(model.to_rules(&Notation::default()).starts_with(head));
}

#[test]
fn a_table_of_points_can_be_written_by_hand() {
    let model = read(
        "# The old policy.
         risk is high from 10 points on, else low
         points for age
           less than 25: +8
           up to 60: 0
           beyond that: +3
         points for weekday(opened)
           Sat, Sun: +4
         points if opened > 2024-03-01 and home = rent: +2",
    );
    let march = 1_709_337_600.0;
    let row = |age| {
        [
            Cell::Number(age),
            Cell::Text("Sat"),
            Cell::Number(march),
            Cell::Text("rent"),
        ]
    };
    let totals = [24.9, 25.0, 61.0].map(|age| said(&model, &row(age)).total.unwrap());
    assert_eq!(totals, [14.0, 6.0, 9.0]);
    assert!(
        model
            .to_string()
            .contains("+2 if opened > 2024-03-01 AND home = rent"),
        "{model}"
    );
}

#[test]
fn a_mistake_in_a_text_of_rules_is_named_by_its_line_and_column() {
    for (text, line, column, words) in [
        ("y is no if x > two, else yes", 1, 16, "expected a number"),
        ("y is no\n  if x > 2\n", 2, 11, "`else`"),
        (
            "y is no if late payments > 2, else yes",
            1,
            17,
            "needs quotes",
        ),
        (
            "classes: a, b\ny is c if x > 2, else a",
            2,
            6,
            "not among the classes",
        ),
        (
            "y is a if x > 1 (chances: a 0.5, b 0.7) else b",
            1,
            17,
            "add up to 1",
        ),
        ("y is a if c = b OR c > 1, else b", 1, 20, "holds texts"),
        (
            "y is a above 1 points, else b\npoints for x\n at 2: 1\n at 1: 3",
            4,
            2,
            "above the one before",
        ),
        (
            "y is a above 1 points, else b\npoints for c\n p: 1\n q, p: 3",
            4,
            2,
            "already has points",
        ),
        ("costs: c 2\ny is a if x > 1, else b", 1, 8, "no class"),
    ] {
        let error = Model::from_rules(text).unwrap_err();
        assert_eq!((error.line, error.column), (line, column), "{error}");
        assert!(error.problem.contains(words), "{error}");
    }
}

#[test]
fn slopes_and_flags_are_scored_as_they_read_and_survive_saving() {
    let head = "classes: a, b\ny is a from 0 points on, else b\npoints for x\n";
    for (entries, size, totals) in [
        (
            "each 10 from 20 (within 0 to 50): +3",
            3,
            [-6.0, -5.7, 6.0, 9.0],
        ),
        (
            "each doubling from 4 (within 1 to 32): -5",
            3,
            [10.0, 10.0, -15.0, -15.0],
        ),
        (
            "each 1 from 0 (within 0 to 50): +1\n  up to 10: 0\n  beyond that: +7",
            5,
            [0.0, 1.0, 47.0, 57.0],
        ),
        ("no (0): +4", 3, [4.0, 0.0, 0.0, 0.0]),
    ] {
        let written = read(&format!("{head}{entries}"));
        let model: Model = serde_json::from_str(&serde_json::to_string(&written).unwrap()).unwrap();
        let total = |x: f64| said(&model, &[Cell::Number(x)]).total.unwrap();
        assert_relative_eq!(
            [0.0, 1.0, 40.0, 900.0].map(total)[..],
            totals[..],
            epsilon = 1e-9
        );
        assert!(model.to_rules(&Notation::default()).contains(entries));
        assert_eq!(model.size(), size);
    }
    for wrong in [
        "0 from 1 (within 0 to 5)",
        "1 from 9 (within 0 to 5)",
        "doubling from 1 (within 0 to 5)",
    ] {
        assert!(
            Model::from_rules(&format!("{head}each {wrong}: +1")).is_err(),
            "{wrong}"
        );
    }
}

#[test]
fn a_padded_header_reads_back_beside_a_widening() {
    let text = "effects: add
        header of x: \" x\"
        margins if x > 1: times 2
        y is 3 if x > 0, else 4";
    let (model, notation) = Model::from_rules(text).unwrap();
    let again = Model::from_rules(&model.to_rules(&notation)).unwrap();
    assert_eq!(again, (model, notation));
}
