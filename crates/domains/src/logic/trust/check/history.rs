//! A figure over time, in fixed memory.

use super::tuning::MOST_PERIODS;

/// Some neighbouring rows. Their figure is a ratio of two sums, such as hits over rows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Period {
    pub first_row: u64,
    pub last_row: u64,
    pub rows: u64,
    pub sum: f64,
    pub base: f64,
}

impl Period {
    /// All these `periods` as one.
    pub fn of(periods: &[Self]) -> Self {
        (periods.iter().copied().reduce(Self::then)).unwrap_or_default()
    }

    pub fn figure(self) -> Option<f64> {
        Some(self.sum / self.base).filter(|figure| figure.is_finite())
    }

    #[inline]
    fn then(self, later: Self) -> Self {
        Self {
            first_row: self.first_row,
            last_row: later.last_row,
            rows: self.rows + later.rows,
            sum: self.sum + later.sum,
            base: self.base + later.base,
        }
    }
}

/// Periods of equal length but for the last. When they grow too many, neighbours are joined.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    pub periods: Vec<Period>,
    joinings: u32,
}

impl History {
    #[inline]
    pub fn observe(&mut self, row: u64, sum: f64, base: f64) {
        let new = Period {
            first_row: row,
            last_row: row,
            rows: 1,
            sum,
            base,
        };
        match self.periods.last_mut() {
            Some(last) if last.rows < 1 << self.joinings => *last = last.then(new),
            _ => {
                if self.periods.len() == MOST_PERIODS {
                    self.periods = self.periods.chunks(2).map(Period::of).collect();
                    self.joinings += 1;
                }
                self.periods.push(new);
            }
        }
    }
}
