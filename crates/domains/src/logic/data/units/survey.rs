//! How the rows of a table are related, found on a sample of them.

use serde::{Deserialize, Serialize};

use super::detect;
use super::groups::{Groups, scramble};
use super::hints::Hints;
use super::link::Link;
use super::order;
use super::ranked::Ranked;
use super::signal::Signal;
use super::tuning::{
    CHARGED_SHARE, CLEAR_Z, LEAST_DESIGN_EFFECT, SOME_Z, SURVEYED_PER_ROOT, SURVEYED_ROWS,
};
use crate::logic::learn::search::{Guidance, HintError};
use crate::logic::{Column, Meaning, Table};

/// The share of a table's rows that is surveyed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Sampling(f64);

impl Sampling {
    pub const ALL: Self = Self(1.0);

    pub fn of(rows: u64) -> Self {
        let rows = rows.max(1) as f64;
        Self((SURVEYED_ROWS.max(SURVEYED_PER_ROOT * rows.sqrt()) / rows).min(1.0))
    }

    /// Whether the row at this place is in the sample. Partitions pick the rows that a table would.
    pub fn takes(self, place: u64) -> bool {
        scramble(place) as f64 <= self.0 * u64::MAX as f64
    }

    /// The design effect in the whole table, where a row has more others in its unit.
    pub fn whole_effect(self, in_sample: f64) -> f64 {
        1.0 + (in_sample - 1.0).max(0.0) / self.0
    }
}

/// How rows are related. It has no cell of any row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Survey {
    pub(super) link: Option<Link>,
    /// A column that may be a key or a category.
    pub(super) unclear: Option<String>,
    /// Whether the user named the key or the time.
    pub(super) is_given: bool,
    /// The correlation within a unit that is assumed of errors too rare to show their own.
    pub assumed_correlation: f64,
    /// Whether the way in which the labels go with the columns changes in time.
    pub is_moving: bool,
    /// Whether no sorting explains the order of the rows, so that it may be that of time.
    pub is_unsorted: bool,
    pub guidance: Guidance,
}

impl Survey {
    /// Surveys the rows of a `sample`, each of which has an `outcome`.
    ///
    /// The columns explain some of what a unit's outcomes have in common, and only the rest costs
    /// evidence. So `pilot` fits a model that is too cautious to learn any unit by heart, and gives
    /// its residuals, or nothing if it cannot.
    pub fn of(
        (sample, outcome): (&Table, &Column),
        sampling: Sampling,
        hints: &Hints,
        pilot: impl Fn(&Guidance) -> Option<Signal>,
    ) -> Result<Self, HintError> {
        hints.check(sample)?;
        let signs = detect::signs(sample, outcome, hints);
        let mut survey = Self {
            unclear: signs.unclear,
            is_unsorted: signs.is_unsorted,
            is_given: hints.group.is_some() || hints.time.is_some(),
            guidance: Guidance {
                keys: signs.keys,
                keep: hints.keep.clone(),
                ignored: hints.ignore.clone(),
                ..Guidance::default()
            },
            ..Self::default()
        };
        let suspected = signs
            .suspected
            .filter(|link| Some(link) != signs.declared.as_ref());
        let links = suspected.map(|link| (link, false)).into_iter();
        for (link, is_declared) in links.chain(signs.declared.map(|link| (link, true))) {
            let scales = link.scales(sample);
            if let (1, Some(column)) = (
                scales[0].count(),
                hints.group.as_ref().or(hints.time.as_ref()),
            ) {
                return Err(HintError::OneUnit(column.clone()));
            }
            let mut residuals = Ranked::new(outcome, Meaning::Plain).signal();
            let cautious = Guidance {
                design_effects: design_effects(sample, &scales, &residuals, Sampling::ALL),
                ..survey.guidance.clone()
            };
            if !cautious.design_effects.is_empty() {
                residuals = pilot(&cautious).unwrap_or(residuals);
            }
            let err_together = scales
                .iter()
                .map(|groups| residuals.within(groups))
                .any(|alike| {
                    alike.z > CLEAR_Z
                        && sampling.whole_effect(alike.design_effect) > LEAST_DESIGN_EFFECT
                });
            survey.is_moving = link.is_by_stretches()
                && order::drifts(&Ranked::examined(sample), &residuals, &scales[0]);
            if is_declared || err_together || survey.is_moving {
                survey.guidance.design_effects =
                    design_effects(sample, &scales, &residuals, sampling);
                survey.assumed_correlation = match link.is_by_stretches() {
                    true => residuals.within(&scales[0]).correlation.clamp(0.0, 1.0),
                    false => 1.0,
                };
                // Later rows have as many new keys as the rows to come will.
                survey.unclear.take_if(|_| matches!(link, Link::Time(_)));
                survey.link = Some(link);
                break;
            }
        }
        Ok(survey)
    }

    /// The survey of rows that are known to be in the order of time.
    pub fn in_order(table: &Table, outcome: &Column) -> Self {
        let (link, outcome) = (
            Link::Time(None),
            Ranked::new(outcome, Meaning::Plain).signal(),
        );
        Self {
            assumed_correlation: outcome
                .within(&link.groups(table))
                .correlation
                .clamp(0.0, 1.0),
            link: Some(link),
            ..Self::default()
        }
    }

    pub fn are_rows_independent(&self) -> bool {
        self.link.is_none()
    }

    /// The column that puts the units in the order of time.
    pub fn time_column(&self) -> Option<&str> {
        self.link.as_ref()?.time_column()
    }
}

/// What a condition on each column is charged, where it is above 1. With m rows to a unit, Moulton's
/// factor is 1 + (m − 1)·ρₓ·ρₑ, where ρₓ and ρₑ are the correlations of the column and of the residuals
/// within a unit. Here ρₓ is squared, because an effect that also shows within units is seldom chance.
fn design_effects(
    table: &Table,
    scales: &[Groups],
    residuals: &Signal,
    sampling: Sampling,
) -> Vec<(String, f64)> {
    let alike = scales
        .iter()
        .map(|groups| (groups, residuals.within(groups)));
    let alike: Vec<_> = alike.filter(|(_, alike)| alike.z > SOME_Z).collect();
    if alike.is_empty() {
        return Vec::new();
    }
    let effect = |column: &Column| {
        let signal = Ranked::new(column, Meaning::Plain).signal();
        let effects = alike.iter().map(|(groups, alike)| {
            let fixedness = signal.within(groups).correlation.clamp(0.0, 1.0);
            1.0 + CHARGED_SHARE * (alike.design_effect - 1.0) * fixedness.powi(2)
        });
        (
            column.name.clone(),
            sampling.whole_effect(effects.fold(1.0, f64::max)),
        )
    };
    table
        .columns()
        .iter()
        .map(effect)
        .filter(|it| it.1 > 1.0)
        .collect()
}
