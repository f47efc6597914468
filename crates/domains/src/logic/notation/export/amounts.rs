//! What the exports share where a model predicts a number: each output, as an expression.

use super::language::{Case, Language};
use crate::logic::{Amounts, Decimal, Effects, Law, Margin, Model, Target, Widening};

fn first_of<L: Language>(cases: Vec<Case>, otherwise: String) -> String {
    if cases.is_empty() {
        otherwise
    } else {
        L::choose(cases, otherwise)
    }
}

/// The amount of a scorecard with this `total`, before it is held within the range.
pub(super) fn of_total<L: Language>(amounts: &Amounts, total: &str) -> String {
    let start = L::number(amounts.levels[0]);
    match amounts.effects {
        Effects::Add => format!("{start} + {total}"),
        Effects::Multiply => format!("{start} * {}({total})", L::EXP),
    }
}

/// A scorecard's total as the program shows it, from the sum of its `points`.
pub(super) fn shown_total<L: Language>(amounts: &Amounts, points: &str) -> String {
    match amounts.effects {
        Effects::Add => points.into(),
        Effects::Multiply => format!("100 * ({}({points}) - 1)", L::EXP),
    }
}

/// The `amount`, held between two ends.
fn held<L: Language>(amount: &str, (least, most): (f64, f64)) -> String {
    let ends = [("<", least, Amounts::ANY.0), (">", most, Amounts::ANY.1)].into_iter();
    let case = |(sign, end, _)| {
        (
            format!("{amount} {sign} {}", L::number(end)),
            L::number(end),
        )
    };
    first_of::<L>(
        ends.filter(|end| end.1 != end.2).map(case).collect(),
        amount.into(),
    )
}

/// A row's exposure, if the `model` has one. An empty cell counts as 1.
pub(super) fn exposure<L: Language>(language: &L, model: &Model) -> Option<String> {
    let column = model.exposure()?;
    Some(L::choose(
        vec![(language.is_empty(column), "1".into())],
        language.cell(column),
    ))
}

/// The prediction, for an `amount` that may be outside the range, and a row with this `exposure`.
pub(super) fn prediction<L: Language>(
    amounts: &Amounts,
    amount: &str,
    exposure: Option<String>,
) -> String {
    let rate = held::<L>(amount, amounts.range);
    exposure.map_or(rate.clone(), |exposure| format!("{rate} * {exposure}"))
}

/// The product of the factors of the widenings that hold for a row, if there are widenings.
pub(super) fn widening<L: Language>(language: &L, amounts: &Amounts) -> Option<String> {
    let factor = |Widening { when, factor, .. }: &Widening| {
        let case = (language.formula(when), L::number(*factor));
        L::choose(vec![case], L::number(1.0))
    };
    let factors = Vec::from_iter(amounts.widenings.iter().map(factor));
    (!factors.is_empty()).then(|| factors.join(" * "))
}

/// What is said of a row beside its `prediction`, each with its name: the low and the high end of an
/// amount, or the chance of the event by some times. `widening` names what [`widening`] gives.
pub(super) fn beside<L: Language>(
    target: &Target,
    prediction: &str,
    widening: &str,
) -> Vec<(String, String)> {
    match target {
        Target::Classes { .. } => Vec::new(),
        Target::Amounts(amounts) => ends::<L>(amounts, prediction, widening)
            .into_iter()
            .zip(["low", "high"].map(String::from))
            .collect(),
        Target::Durations(durations) => {
            let chance = |time: f64| {
                let hazard = L::number(-durations.hazard.at(time));
                (
                    format!("1 - {}({hazard} * {prediction})", L::EXP),
                    format!("p(by {})", Decimal(time)),
                )
            };
            let times = durations
                .within
                .map_or(durations.hazard.round_times().into(), |time| vec![time]);
            times.into_iter().map(chance).collect()
        }
    }
}

/// The low and the high end around a `prediction`.
fn ends<L: Language>(amounts: &Amounts, prediction: &str, widening: &str) -> [String; 2] {
    let end = |side: fn(&Margin) -> f64, least: f64| {
        let moved = |band: &Margin| {
            let mut margin = L::number(side(band));
            if !amounts.widenings.is_empty() {
                margin += &format!(" * {widening}");
            }
            let end = match amounts.effects {
                Effects::Add => format!("{prediction} + {margin}"),
                Effects::Multiply => format!("{prediction} + {margin} * {}({prediction})", L::ABS),
            };
            held::<L>(&end, (least, Amounts::ANY.1))
        };
        let bands = amounts.margins.bands.iter();
        let case = |band: &Margin| {
            Some((
                format!("{prediction} <= {}", L::number(Amounts::edge(band.up_to?))),
                moved(band),
            ))
        };
        first_of::<L>(
            bands.clone().filter_map(case).collect(),
            bands.last().map_or(prediction.into(), moved),
        )
    };
    let [low, high] = [
        end(|band| band.below, amounts.floor()),
        end(|band| band.above, Amounts::ANY.0),
    ];
    if amounts.law != Law::Counts {
        return [low, high];
    }
    let whole = |end: String, [inward, outward]: [&str; 2], beyond: &str| {
        let case = (
            format!("{inward}({end}) {beyond} {prediction}"),
            format!("{outward}({prediction})"),
        );
        L::choose(vec![case], format!("{inward}({end})"))
    };
    [
        whole(low, [L::CEIL, L::FLOOR], ">"),
        whole(high, [L::FLOOR, L::CEIL], "<"),
    ]
}
