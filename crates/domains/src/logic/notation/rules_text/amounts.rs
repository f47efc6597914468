//! What the text of a model of amounts has in place of classes.
//!
//! ```text
//! effects: multiply
//! law: expected
//! exposure: years
//! range: 40000 to 750000
//! share outside the margins: 0.05
//! margins up to 150000: -25% to +30%
//! margins: -15% to +20%
//! margins if sold = auction: times 2.5
//! ```
//!
//! A model of durations has these lines as well.
//!
//! ```text
//! duration: months
//! event: left
//! hazard up to 6: 0.12
//! hazard up to 24: 0.31
//! ```

use super::reader::Reader;
use crate::logic::model::amounts::{Amounts, Effects, Law, Margin};
use crate::logic::model::description::Body;
use crate::logic::model::formula::{Parsed, Scanner};
use crate::logic::model::list::Verdict;
use crate::logic::{Decimal, Model, Widening};
use crate::logic::{Durations, Hazard, Word};

const LAWS: [(&str, Law); 2] = [
    ("law: expected", Law::Expected),
    ("law: counts", Law::Counts),
];

fn plain(number: f64) -> String {
    Decimal(number).to_string()
}

impl Model {
    /// A line for each widening of the margins.
    pub(super) fn write_widenings(&self) -> impl Iterator<Item = String> {
        self.widenings()
            .iter()
            .map(|Widening { when, factor, .. }| {
                let when = self.vocabulary().formula(when);
                format!("margins if {when}: times {}", plain(*factor))
            })
    }
}

impl Reader<'_> {
    /// The widenings of the margins, which come after the settings of amounts.
    pub(super) fn widenings(&mut self) -> Parsed<()> {
        while let Some(amounts) = &mut self.amounts
            && self.parser.scan.keyword("margins if")
        {
            let when = self.parser.formula()?;
            self.parser.scan.expect(": times")?;
            let factor = self.parser.scan.number()?;
            amounts.widenings.push(Widening::new(when, factor));
        }
        Ok(())
    }
}

impl Amounts {
    pub(super) fn write_settings(&self) -> Vec<String> {
        let mut lines = vec![format!("effects: {}", self.effects.name())];
        lines.extend(
            LAWS.iter()
                .filter(|law| law.1 == self.law)
                .map(|law| law.0.into()),
        );
        lines.extend(
            self.exposure
                .iter()
                .map(|column| format!("exposure: {}", Word(column))),
        );
        if self.range != Self::ANY {
            lines.push(format!(
                "range: {} to {}",
                plain(self.range.0),
                plain(self.range.1)
            ));
        }
        if !self.margins.bands.is_empty() {
            lines.push(format!(
                "share outside the margins: {}",
                plain(self.margins.delta)
            ));
        }
        for band in &self.margins.bands {
            let end = band.up_to.map(|end| format!(" up to {}", plain(end)));
            let [below, above] =
                [band.below, band.above].map(|side| self.signed(self.shown_margin(side), plain));
            lines.push(format!(
                "margins{}: {below} to {above}",
                end.unwrap_or_default()
            ));
        }
        lines
    }

    /// The settings, if they come next.
    pub(super) fn read_settings(scan: &mut Scanner<'_>) -> Parsed<Option<Self>> {
        let effects = if !scan.keyword("effects :") {
            return Ok(None);
        } else if scan.keyword("add") {
            Effects::Add
        } else if scan.keyword("multiply") {
            Effects::Multiply
        } else {
            return scan.expected("`add` or `multiply`");
        };
        let mut amounts = Self::new(effects, Vec::new());
        let law = LAWS
            .iter()
            .find(|law| scan.keyword(&law.0.replace(':', " :")));
        amounts.law = law.map_or(Law::Robust, |law| law.1);
        amounts.exposure = (scan
            .keyword("exposure :")
            .then(|| scan.word("a column's name")))
        .transpose()?;
        if scan.keyword("range :") {
            amounts.range.0 = scan.number()?;
            scan.expect("to")?;
            amounts.range.1 = scan.number()?;
        }
        if scan.keyword("share outside the margins :") {
            amounts.margins.delta = scan.number()?;
        }
        while { *scan }.keyword("margins :") || { *scan }.keyword("margins up to") {
            scan.expect("margins")?;
            let up_to = scan.keyword("up to").then(|| scan.number()).transpose()?;
            scan.expect(":")?;
            let below = amounts.read_change(scan)?;
            scan.expect("to")?;
            let above = amounts.read_change(scan)?;
            amounts.margins.bands.push(Margin {
                up_to,
                below,
                above,
            });
        }
        Ok(Some(amounts))
    }

    /// A difference or, where effects multiply, a percentage as a share.
    fn read_change(&self, scan: &mut Scanner<'_>) -> Parsed<f64> {
        if self.effects == Effects::Add {
            return scan.number();
        }
        let (at, what) = (*scan, "a percentage, such as +12%");
        let word = scan.word(what)?;
        let digits = word.strip_suffix('%').or((word == "0").then_some("0"));
        let share = digits.and_then(|digits| format!("{digits}e-2").parse().ok());
        share.map_or_else(|| at.expected(what), Ok)
    }

    pub(super) fn read_points(&self, scan: &mut Scanner<'_>) -> Parsed<f64> {
        match (*scan, self.read_change(scan)?, self.effects) {
            (_, change, Effects::Add) => Ok(change),
            (_, change, Effects::Multiply) if change > -1.0 => Ok(change.ln_1p()),
            (at, ..) => at.fail("an amount cannot fall by 100% or more"),
        }
    }

    /// Takes its levels from a `body` that has been read with those as its `classes`.
    pub(super) fn read_levels(
        self,
        body: &mut Body,
        classes: &[String],
        at: Scanner<'_>,
    ) -> Parsed<Self> {
        let mut named = vec![0];
        if let Body::Formula(list) = body {
            named = list.verdicts().map(|verdict| verdict.class).collect();
            let ruled = list.rules.iter_mut().map(|rule| &mut rule.then);
            for (level, verdict) in ruled.chain([&mut list.otherwise]).enumerate() {
                *verdict = Verdict::level(level);
            }
        }
        let level = |class: usize| {
            let text = classes.get(class).map_or("", String::as_str);
            (text.parse()).or_else(|_| at.fail(format!("{text:?} is no amount")))
        };
        let levels: Vec<f64> = named.into_iter().map(level).collect::<Parsed<_>>()?;
        Ok(Self {
            typical_levels: levels.clone(),
            levels,
            ..self
        })
    }
}

impl Durations {
    pub(super) fn write_settings(&self) -> Vec<String> {
        let mut lines = self.risk.write_settings();
        lines.push(format!("duration: {}", Word(&self.column)));
        lines.extend(
            self.event
                .iter()
                .map(|event| format!("event: {}", Word(event))),
        );
        let corner = |&(time, hazard): &(f64, f64)| {
            format!("hazard up to {}: {}", plain(time), plain(hazard))
        };
        lines.extend(self.hazard.0.iter().map(corner));
        lines
    }

    /// The settings other than those of the risk, if they come next.
    pub(super) fn read_settings(scan: &mut Scanner<'_>) -> Parsed<Option<Self>> {
        if !scan.keyword("duration :") {
            return Ok(None);
        }
        let column = scan.word("a column's name")?;
        let event = scan
            .keyword("event :")
            .then(|| scan.word("a label"))
            .transpose()?;
        let mut hazard = Hazard::default();
        while scan.keyword("hazard up to") {
            let time = scan.number()?;
            scan.expect(":")?;
            hazard.0.push((time, scan.number()?));
        }
        Ok(Some(Self::new(column, event, hazard)))
    }
}
