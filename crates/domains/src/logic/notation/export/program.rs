//! A model as a program, which SQL and Python then spell in their own ways.
//!
//! The program is some steps, each of which names values that the later ones read. It scores the
//! row first, and then turns the rule or the totals into the prediction and the numbers beside it.

use std::iter::{repeat, zip};

use itertools::{Itertools, chain};

use super::language::{Language, grouped_chain};
use crate::logic::model::word::clause;
use crate::logic::{Amounts, Body, Choice, Decimal, Effects, Law, Link, Margin, Reasons, Widening};
use crate::logic::{RuleList, Scorecard, Target, Verdict};

/// The name of the number of the rule that decides, which is 0 if none does.
pub(super) const RULE: &str = "prediction_rule";
/// The name of a scorecard's total, as `predict` gives it.
pub(super) const TOTAL: &str = "prediction_total";
/// The name of a predicted amount, before its margins are known.
const AMOUNT: &str = "prediction_amount";
const WIDENING: &str = "prediction_widening";

/// Values that do not depend on one another, each with its name.
pub(super) type Step = Vec<(String, String)>;

pub(super) struct Program<'a, L> {
    code: &'a L,
    /// Only the first reads the row's cells.
    pub steps: Vec<Step>,
    /// The probability of each class, the ends of an amount, or the chances of an event.
    pub beside: Step,
    pub prediction: String,
}

impl<'a, L: Language> Program<'a, L> {
    pub fn new(code: &'a L) -> Self {
        let mut program = Self {
            code,
            steps: vec![Step::new(); 3],
            beside: Step::new(),
            prediction: AMOUNT.into(),
        };
        match code.model().body() {
            Body::Formula(list) => program.rules(list),
            Body::Scorecard(card) => program.scorecard(card),
        }
        program
    }

    /// Names a `value` in one `step`, and gives that name.
    fn name(&mut self, step: usize, name: &str, value: String) -> String {
        self.steps[step].push((value, name.into()));
        name.into()
    }

    fn classes(&mut self, prediction: String, probability: impl Fn(usize) -> String) {
        let classes = self.code.model().classes();
        let named = |(class, name)| (L::float(probability(class)), format!("p({name})"));
        if classes.len() <= L::MOST_PROBABILITIES {
            self.beside = classes.iter().enumerate().map(named).collect();
        }
        self.prediction = prediction;
    }

    fn rules(&mut self, list: &RuleList) {
        let (code, rules) = (self.code, (1..).zip(&list.rules));
        let cases = (rules.clone()).map(|(n, rule)| (code.formula(&rule.when), format!("{n}")));
        self.name(0, RULE, code.with_cells(L::choose(cases, "0".into())));
        let by_rule = |value: &dyn Fn(&Verdict) -> String| {
            let otherwise = value(&list.otherwise);
            let values = rules.clone().map(|(n, rule)| (value(&rule.then), n));
            let numbers = values.filter(|it| it.0 != otherwise).into_group_map();
            let case = |(value, own): (_, Vec<_>)| (L::is_in(RULE, own.iter().join(", ")), value);
            L::choose(numbers.into_iter().sorted().map(case), otherwise)
        };
        match code.model().amounts() {
            Some(amounts) => {
                self.amounts(amounts, &by_rule(&|it| L::number(amounts.levels[it.class])))
            }
            None => self.classes(by_rule(&|said| code.class(said.class)), |class| {
                by_rule(&|said| L::number(said.probabilities[class].get()))
            }),
        }
    }

    fn scorecard(&mut self, card: &Scorecard) {
        let (code, odds) = (self.code, &card.odds);
        let of_totals = (card.terms.iter()).flat_map(|term| zip(term.shape.totals(), repeat(term)));
        let terms = of_totals.into_group_map();
        let sum = |total: usize| {
            let own = terms.get(&total).into_iter().flatten();
            let points = own.filter_map(|term| code.points(term, total));
            let parts = chain!([L::number(card.start()[total])], points).collect_vec();
            L::float(code.with_cells(grouped_chain(&parts, "\n    + ")))
        };
        if let Some(amounts) = code.model().amounts() {
            let points = self.name(0, "prediction_points", sum(0));
            let start = L::number(amounts.levels[0]);
            let amount = match amounts.effects {
                Effects::Add => format!("{start} + {points}"),
                Effects::Multiply => format!("{start} * {}({points})", L::EXP),
            };
            self.amounts(amounts, &amount);
            self.name(1, TOTAL, shown(code, points));
            return;
        }
        let (doubling, classes) = (L::number(odds.doubling), code.model().classes().len());
        let power = |points: String| L::power(format!("({points}) / {doubling}"));
        let blended = |share: String| match L::number(odds.link.blend()) {
            _ if odds.link.blend() == 0.0 => share,
            blend => format!("(1 - {blend}) * {share} + {blend} / {classes}"),
        };
        if let Choice::Cutoff { event, .. } = card.choice {
            self.name(0, TOTAL, sum(0));
            let (even, bar) = (L::number(odds.even[0]), L::number(card.bar()));
            let [own, other] = [event, 1 - event].map(|class| code.class(class));
            let against = [format!("{TOTAL} - {even}"), format!("{even} - {TOTAL}")].map(power);
            return self.classes(L::either(format!("{TOTAL} > {bar}"), own, other), |class| {
                blended(format!(
                    "1 / (1 + {})",
                    against[usize::from(class == event)]
                ))
            });
        }
        let total = |class: usize| self.name(0, &format!("{TOTAL}_{}", class + 1), sum(class));
        let totals = (0..classes).map(total).collect_vec();
        self.name(1, TOTAL, code.greatest(&totals));
        let share = |(total, &even): (&String, &f64)| {
            let own = match even {
                0.0 => total.clone(),
                _ => format!("{total} - {}", L::number(even)),
            };
            match odds.link {
                Link::Shared { .. } => power(format!("{own} - {TOTAL}")),
                Link::EachAgainstRest => format!("(1 / (1 + {}))", power(format!("0 - ({own})"))),
            }
        };
        let shares = zip(&totals, &odds.even).map(share).collect_vec();
        if classes <= L::MOST_PROBABILITIES {
            let scale = L::float(grouped_chain(&shares, "\n    + "));
            self.name(2, "prediction_scale", scale);
        }
        let enough = format!("{TOTAL} - {}", L::number(Scorecard::TIE));
        let wins =
            (0..classes - 1).map(|it| (format!("{} >= {enough}", totals[it]), code.class(it)));
        self.classes(L::choose(wins, code.class(classes - 1)), |class| {
            blended(format!("{} / prediction_scale", shares[class]))
        });
    }

    /// The steps that follow an `amount`, which may be outside the range.
    fn amounts(&mut self, amounts: &Amounts, amount: &str) {
        let code = self.code;
        let factor =
            |it: &Widening| L::either(code.formula(&it.when), L::number(it.factor), "1".into());
        let factors = amounts.widenings.iter().map(factor).join(" * ");
        if !factors.is_empty() {
            self.name(0, WIDENING, code.with_cells(factors));
        }
        let mut amount = held::<L>(amount, amounts.range);
        if let Some(column) = code.model().exposure() {
            let exposure = L::either(code.is_empty(column), "1".into(), code.cell(column));
            let exposure = self.name(0, "prediction_exposure", code.with_cells(exposure));
            amount = format!("({amount}) * {exposure}");
        }
        self.name(1, AMOUNT, L::float(amount));
        let Target::Durations(durations) = code.model().output() else {
            let ends = ends::<L>(amounts).map(L::float);
            return self.beside = zip(ends, ["low", "high"].map(String::from)).collect();
        };
        let (hazard, within) = (&durations.hazard, durations.within);
        for time in within.map_or(hazard.round_times().into(), |time| vec![time]) {
            let chance = format!("1 - {}({} * {AMOUNT})", L::EXP, L::number(-hazard.at(time)));
            (self.beside).push((L::float(chance), format!("p(by {})", Decimal(time))));
        }
    }
}

/// A sum of `points` as `predict` shows it.
fn shown<L: Language>(code: &L, points: String) -> String {
    match code.model().output().multiplies() {
        true => format!("100 * ({}({points}) - 1)", L::EXP),
        false => points,
    }
}

/// The `amount`, held between two ends.
fn held<L: Language>(amount: &str, (least, most): (f64, f64)) -> String {
    let ends = [("<", least, Amounts::ANY.0), (">", most, Amounts::ANY.1)].into_iter();
    let ends = (ends.filter(|it| it.1 != it.2)).map(|(sign, end, _)| (sign, L::number(end)));
    let cases = ends.map(|(sign, end)| (format!("{amount} {sign} {end}"), end));
    L::choose(cases, amount.into())
}

/// The low and the high end around the predicted amount.
fn ends<L: Language>(amounts: &Amounts) -> [String; 2] {
    let widening = clause(amounts.widenings.first(), |_| format!(" * {WIDENING}"));
    let unit = match amounts.effects {
        Effects::Add => widening,
        Effects::Multiply => format!("{widening} * {}({AMOUNT})", L::ABS),
    };
    let end = |side: fn(&Margin) -> f64, least: f64, [inward, outward, beyond]: [&str; 3]| {
        let moved = |band: &Margin| {
            let end = format!("{AMOUNT} + {}{unit}", L::number(side(band)));
            held::<L>(&end, (least, Amounts::ANY.1))
        };
        let is_within = |end| format!("{AMOUNT} <= {}", L::number(Amounts::edge(end)));
        let bands = &amounts.margins.bands;
        let cases = (bands.iter()).filter_map(|band| Some((is_within(band.up_to?), moved(band))));
        let end = L::choose(cases, bands.last().map_or(AMOUNT.into(), moved));
        if amounts.law != Law::Counts {
            return end;
        }
        let (whole, nearest) = (format!("{inward}({end})"), format!("{outward}({AMOUNT})"));
        L::either(format!("{whole} {beyond} {AMOUNT}"), nearest, whole)
    };
    [
        end(|band| band.below, amounts.floor(), [L::CEIL, L::FLOOR, ">"]),
        end(|band| band.above, Amounts::ANY.0, [L::FLOOR, L::CEIL, "<"]),
    ]
}

/// A scorecard's reason in one `place`. It adds to the `first` step what the row gets in that column
/// beyond the average row. It gives the reason's points, and how strongly they speak for the value
/// that is named `prediction`.
pub(super) fn reason<L: Language>(
    code: &L,
    reasons: &Reasons,
    place: usize,
    first: &mut Step,
) -> [String; 2] {
    let card = code.model().scorecard().expect("only a card has points");
    let mut names = Vec::new();
    for total in 0..card.start().len() {
        let part = |(term, share)| Some(L::number(share) + " * " + &code.points(term, total)?);
        let parts = chain!(["0".into()], reasons.lines(place).filter_map(part)).collect_vec();
        let excess = L::float(code.with_cells(grouped_chain(&parts, " + ")));
        names.push(format!("prediction_excess_{}_{}", place + 1, total + 1));
        first.push((excess, names[total].clone()));
    }
    let is_predicted = |class| L::is_in("prediction", code.class(class));
    let (only, count) = (names[0].clone(), names.len());
    match card.choice {
        Choice::Cutoff { event, .. } => {
            let against = format!("0 - {only}");
            [only.clone(), L::either(is_predicted(event), only, against)]
        }
        Choice::Amount => [shown(code, only.clone()), format!("{}({only})", L::ABS)],
        Choice::Most { .. } if count == 1 => [only.clone(), only],
        Choice::Most { .. } => {
            let own = L::choose(zip((0..count).map(is_predicted), names.clone()), "0".into());
            let all = grouped_chain(&names, " + ");
            let lead = format!("({count} * {own} - ({all})) / {}", count - 1);
            [lead.clone(), lead]
        }
    }
}
