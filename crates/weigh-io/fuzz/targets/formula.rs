//! A formula that parses must print to a text that means the same, and so must its simplest form.
//! A text of rules that is read must make a model that can be used.

#![no_main]

use weigh::logic::{Field, Formula, Kind, Model};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok((model, _)) = Model::from_rules(text) {
        weigh_fuzz::use_model(&model);
    }
    let field = |name: &str, kind| Field::new(name, kind);
    let fields = [
        field("x", Kind::Numeric),
        field("y", Kind::Numeric),
        field("c", Kind::Categorical),
        field("a b", Kind::Categorical),
    ];
    let Ok(formula) = Formula::parse(text, &fields) else {
        return;
    };
    let printed = formula.display(&fields).to_string();
    let (again, simple) = (
        Formula::parse(&printed, &fields).unwrap(),
        formula.simplified(),
    );
    let table = weigh_fuzz::rows(&fields);
    for row in 0..table.rows() {
        let cells = [0, 1, 2, 3].map(|column| table.cell(row, column));
        assert_eq!(again.holds(&cells), formula.holds(&cells), "{printed}");
        assert_eq!(simple.holds(&cells), formula.holds(&cells), "{printed}");
    }
});
