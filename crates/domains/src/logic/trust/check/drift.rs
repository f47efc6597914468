//! How a column's new cells differ from its profile.
//!
//! A difference is named if it is beyond chance, and is either large or moves the predictions. It
//! says where to look, and is no bound.

use std::fmt;

use serde::Serialize;

use super::profile::{Profile, commonest, magnitude, moments};
use super::tuning::{
    EXAMPLES, FEWEST_ROWS, GROSS_FACTOR, GROSS_SHARE, LEAST_SMALLER_ROWS, NOTABLE_EFFECT,
    NOTABLE_PSI, NOTABLE_RISE, SURE, UNIT_FACTOR, WIDE_SPREAD,
};
use crate::figures::{number, percent};
use crate::logic::model::amounts::to_digits;
use crate::logic::model::word::words;
use crate::logic::{Cell, Reading, Word};

/// A column that is not as it was when the model was learned.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Drift {
    /// The column.
    pub column: String,
    /// How it differs.
    pub kind: DriftKind,
    /// The difference in words, which follow the column's name.
    pub detail: String,
    /// Whether it is so large that the data is more likely at fault than the world has changed.
    pub gross: bool,
}

/// The ways in which a column drifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DriftKind {
    /// More of its cells are empty.
    Empty,
    /// Its numbers are larger or smaller by one factor.
    Unit,
    /// It has categories that it did not have.
    NewCategories,
    /// Its values are spread differently.
    Shift,
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "column {} {}", Word(&self.column), self.detail)
    }
}

type Found = Option<(DriftKind, String, bool)>;

/// Some new cells, sorted into the bins of a profile.
pub(super) struct Binned<'a> {
    profile: &'a Profile,
    cells: &'a [Cell<'a>],
    /// The bin of each cell.
    bins: Vec<usize>,
    /// The share of each bin, before and now.
    shares: Vec<(f64, f64)>,
}

impl<'a> Binned<'a> {
    pub fn new(profile: &'a Profile, cells: &'a [Cell<'a>]) -> Self {
        let bins = profile.bins(cells);
        let mut shares = Vec::from_iter(profile.shares().into_iter().map(|was| (was, 0.0)));
        bins.iter().for_each(|&bin| shares[bin].1 += 1.0);
        for (_, now) in &mut shares {
            *now /= cells.len().max(1) as f64;
        }
        Self {
            profile,
            cells,
            bins,
            shares,
        }
    }

    /// The population stability index. Each share gains half a row, so that an empty bin has a logarithm.
    pub fn psi(&self) -> f64 {
        let half_row = 0.5 / self.profile.rows.min(self.cells.len() as u64).max(1) as f64;
        let part =
            |&(was, now): &(f64, f64)| (now - was) * ((now + half_row) / (was + half_row)).ln();
        self.shares.iter().map(part).sum()
    }

    /// The first way in which the cells differ. `scores` has the model's score for each, or nothing.
    pub fn drift(&self, scores: &[f64]) -> Option<Drift> {
        let (kind, detail, gross) = (self.emptied())
            .or_else(|| self.rescaled())
            .or_else(|| self.recoded())
            .or_else(|| self.moved(scores))?;
        Some(Drift {
            column: self.profile.field.name.clone(),
            kind,
            detail,
            gross,
        })
    }

    /// The variance of the difference of two means of values with a variance of 1.
    fn chance(&self) -> f64 {
        (self.cells.len() as f64).recip() + (self.profile.rows as f64).recip()
    }

    /// The standard error of the difference between a share before and now.
    fn standard_error(&self, (was, now): (f64, f64)) -> f64 {
        let (rows, before) = (self.cells.len() as f64, self.profile.rows as f64);
        let pooled = (was * before + now * rows + 0.5) / (before + rows + 1.0);
        (pooled * (1.0 - pooled) * self.chance()).sqrt()
    }

    /// Whether the rise of a bin is gross, if it is at least `notable` beyond chance.
    fn rise(&self, (was, now): (f64, f64), notable: f64) -> Option<bool> {
        let rise = now - was - SURE * self.standard_error((was, now));
        let rows = (now * self.cells.len() as f64).round() as usize;
        (rise >= notable && rows >= FEWEST_ROWS).then_some(rise >= GROSS_SHARE)
    }

    fn emptied(&self) -> Found {
        let (empty, gross) = (self.shares[0], self.rise(self.shares[0], NOTABLE_RISE[0])?);
        Some((DriftKind::Empty, against("is empty", empty), gross))
    }

    fn rescaled(&self) -> Found {
        let ((was, spread), (now, _, count)) = (self.profile.magnitude?, magnitude(self.cells)?);
        let is_near_zero = now < was && spread > WIDE_SPREAD && count < LEAST_SMALLER_ROWS;
        // A time of day has no unit, and its zero is only midnight.
        if is_near_zero || self.profile.field.reading == Reading::TimeOfDay {
            return None;
        }
        let chance = SURE * spread * (1.0 / count + 1.0 / self.profile.rows as f64).sqrt();
        let beyond = (now - was).abs() - chance;
        (beyond >= UNIT_FACTOR.ln().max(spread)).then(|| {
            let factor = number(to_digits((now - was).abs().exp(), 2));
            let way = if now > was { "larger" } else { "smaller" };
            let detail =
                format!("is about {factor} times {way} than before, as if its unit had changed");
            (DriftKind::Unit, detail, beyond >= GROSS_FACTOR.ln())
        })
    }

    fn recoded(&self) -> Found {
        let last = Some(self.shares.len() - 1).filter(|_| !self.profile.categories.is_empty())?;
        let gross = self.rise(self.shares[last], NOTABLE_RISE[1])?;
        let cells = self.cells.iter().zip(&self.bins);
        let unknown = Vec::from_iter(cells.filter(|it| *it.1 == last).map(|it| *it.0));
        let examples = commonest(&unknown).into_iter().take(EXAMPLES);
        let examples = words(&Vec::from_iter(examples.map(|it| it.0.to_owned())));
        let share = percent(self.shares[last].1);
        let detail = format!("has new categories in {share} of rows, such as {examples}");
        Some((DriftKind::NewCategories, detail, gross))
    }

    /// Names the cut, the category or the empty cells whose share has changed most surely.
    fn moved(&self, scores: &[f64]) -> Found {
        let tests = self.shares.len() as f64;
        let is_large = self.psi() - (tests - 1.0) * self.chance() >= NOTABLE_PSI;
        if !is_large && self.effect(scores).is_none_or(|it| it < NOTABLE_EFFECT) {
            return None;
        }
        let above = |(place, &(edge, _)): (usize, &(f64, f64))| {
            let bins = self.shares[place + 2..].iter();
            let shares = bins.fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            (format!("is above {}", number(edge)), shares)
        };
        let named = self.profile.categories.iter().zip(&self.shares[1..]);
        let named = named.map(|((text, _), &shares)| (format!("is {}", Word(text)), shares));
        let all = self.profile.cuts.iter().enumerate().map(above).chain(named);
        let sureness = |(was, now): (f64, f64)| (now - was).abs() / self.standard_error((was, now));
        let (what, shares) = (all.chain([("is empty".into(), self.shares[0])]))
            .max_by(|a, b| sureness(a.1).total_cmp(&sureness(b.1)))?;
        (sureness(shares).powi(2) >= SURE.powi(2) + 2.0 * tests.ln())
            .then(|| (DriftKind::Shift, against(&what, shares), false))
    }

    /// How far the mean of the `scores` is from what it would be if each bin had its former share,
    /// in standard deviations.
    fn effect(&self, scores: &[f64]) -> Option<f64> {
        let ((mean, spread), rows) = (moments(scores)?, scores.len() as f64);
        let reweighted = |(score, &bin): (&f64, &usize)| {
            let (was, now) = self.shares[bin];
            (score - mean) * was / now
        };
        let shift = scores.iter().zip(&self.bins).map(reweighted).sum::<f64>() / rows;
        Some(shift.abs() / spread).filter(|effect| effect.is_finite())
    }
}

fn against(what: &str, (was, now): (f64, f64)) -> String {
    let [was, now] = [was, now].map(|share| percent(share.min(1.0)));
    format!("{what} in {now} of rows, against {was} before")
}
