//! A model's text, and the record of each rule.

use weigh::figures::count;
use weigh::logic::{Claims, Line, Model};

use crate::report::{Cell, Ink, Section, Table};

/// The rules of `model` with their `claims` on so many `rows`, or its scorecard.
pub fn rules(model: &Model, claims: &Claims, rows: u64, delta: f64) -> Section {
    if let Some(sheet) = model.sheet() {
        // Sentences must wrap on a narrow screen, and the table of points must not.
        let is_of_points = |line: &Line| line.subject.is_some() || line.text.starts_with(' ');
        let points: Vec<String> = model
            .lines()
            .into_iter()
            .filter(is_of_points)
            .map(|line| line.text)
            .collect();
        return Section::new("Scorecard")
            .text(sheet.heading)
            .code(points.join("\n"))
            .text(sheet.notes.join(" "));
    }
    if claims.otherwise.is_none() {
        return Section::new("Rules").code(model);
    }
    let mut table = Table::new()
        .right("")
        .left("Rule")
        .left("Class")
        .left("Rows");
    table = table.left("Rate").right("At\u{a0}least").right("Lift");
    for (index, claim) in claims.rules.iter().chain(&claims.otherwise).enumerate() {
        let class = model.classes().iter().position(|name| *name == claim.class);
        let (ink, [own, rate, least, lift]) = (Ink::Series(class.unwrap_or(0)), claim.figures());
        table.row([
            Cell::text(if index < model.rules() {
                count(index + 1)
            } else {
                String::new()
            }),
            Cell::code(&claim.text),
            Cell::tag(&claim.class, ink),
            Cell::bar(claim.rows as f64 / rows as f64, own, Ink::Muted),
            Cell::bar(claim.rate.unwrap_or(0.0), rate, ink),
            Cell::text(least),
            Cell::text(lift),
        ]);
    }
    let has_risks = model
        .rule_list()
        .is_some_and(|list| list.first_risk() < list.rules.len());
    let section = match has_risks {
        true => Section::new("Rules").code(model),
        false => Section::new("Rules").text("The first rule that holds gives the class."),
    };
    section.table(table).text(Claims::meaning(delta))
}
