//! The values of options that several commands take.

use weigh::evidence_math::Probability;

/// The value that `new` makes of the number in `text`, if it takes that number.
pub fn number<T, E>(text: &str, new: fn(f64) -> Result<T, E>) -> Option<T> {
    new(text.parse().ok()?).ok()
}

/// The same for a number that may be written as a percentage.
pub fn share<T, E>(text: &str, new: fn(f64) -> Result<T, E>) -> Option<T> {
    match text.strip_suffix('%') {
        // Moving the point is exact, where dividing by 100 would round twice.
        Some(percent) => number(&format!("{}e-2", percent.trim()), new),
        None => number(text, new),
    }
}

pub fn accuracy(text: &str) -> Result<Probability, &'static str> {
    let accuracy = share(text, Probability::new).filter(|it| 0.0 < it.get() && it.get() < 1.0);
    accuracy.ok_or("give a share above 0 and below 1, such as 0.9 or 90%")
}

/// `fraud=10`.
pub fn class_and_number(text: &str) -> Option<(String, f64)> {
    let (class, number) = text.rsplit_once('=')?;
    Some((class.trim().into(), number.trim().parse().ok()?))
}
