//! What the text of a model of amounts has in place of classes.
//!
//! ```text
//! effects: multiply
//! range: 40000 to 750000
//! share outside the margins: 0.05
//! margins up to 150000: -25% to +30%
//! margins: -15% to +20%
//! margins if sold = auction: times 2.5
//! ```

use super::reader::Reader;
use crate::logic::model::amounts::{Amounts, Effects, Margin};
use crate::logic::model::description::Body;
use crate::logic::model::formula::{Parsed, Scanner};
use crate::logic::model::list::Verdict;
use crate::logic::{Decimal, Model, Widening};

fn plain(number: f64) -> String {
    Decimal(number).to_string()
}

impl Model {
    /// A line for each widening of the margins.
    pub(super) fn write_widenings(&self) -> impl Iterator<Item = String> {
        self.widenings().iter().map(|Widening { when, factor }| {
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
            amounts.widenings.push(Widening { when, factor });
        }
        Ok(())
    }
}

impl Amounts {
    pub(super) fn write_settings(&self) -> Vec<String> {
        let mut lines = vec![format!("effects: {}", self.effects.name())];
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
