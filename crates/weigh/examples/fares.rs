//! Learns who pays the half fare, from tickets of which one in eleven was marked wrongly.

use weigh::logic::learn::Settings;
use weigh::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let ages: Vec<f64> = (0..600).map(|row| f64::from(row * 7 % 90)).collect();
    let fares = ages.iter().enumerate().map(|(row, age)| {
        let is_full = (18.0..65.0).contains(age) != (row % 11 == 0);
        Some(if is_full { "full" } else { "half" })
    });
    let labels = Labels::new("fare".into(), Categories::from_texts(fares))?;
    let age = Column {
        name: "age".into(),
        values: Values::Numeric(ages),
    };
    let table = Table::new(600, vec![age])?;

    let tickets = Dataset::new(table, labels)?;

    let fit = learn(&tickets, &Settings::default())?;
    println!("{}", fit.model());
    for claim in fit.claims()?.rules {
        println!(
            "{}: right at least {:.0}% of the time",
            claim.text,
            (100.0 * claim.reliability).floor()
        );
    }
    Ok(())
}
