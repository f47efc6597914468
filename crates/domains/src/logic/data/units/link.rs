//! What puts rows into one unit.

use serde::{Deserialize, Serialize};

use super::groups::{Groups, cell_key, scramble};
use super::near::Nearness;
use super::tuning::{STRETCHES, largest_unit};
use crate::logic::data::clock::Clock;
use crate::logic::{Table, Values};

/// It is found on a sample, and then applies to the whole table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Link {
    /// An equal cell in this column.
    Key(String),
    /// Equal cells in all these columns, of which the first is not empty.
    Agreeing(Vec<String>),
    /// The same, where such rows agree in the other columns too.
    Copies(Vec<String>),
    Near(Nearness),
    /// A place in the same one of so many blocks, in a table that is not in the order of time.
    Runs(usize),
    /// A time in the same stretch.
    Time(Clock),
    /// An equal key. Units are in the order of their first times.
    KeyInTime {
        key: String,
        time: Clock,
    },
}

impl Link {
    /// The units of a table that has the columns which the link names. Those in time are numbered
    /// in the order of time.
    pub fn groups(&self, table: &Table) -> Groups {
        self.groups_within(table, largest_unit(table.rows()))
    }

    /// The same, where more than `most` rows that agree are a common case, and not one thing.
    pub fn groups_within(&self, table: &Table, most: usize) -> Groups {
        let rows = || 0..table.rows();
        match self {
            Self::Key(key) => {
                let key = values(table, key);
                Groups::by(rows().map(|row| cell_key(key, row)))
            }
            Self::Agreeing(names) | Self::Copies(names) => {
                let columns: Vec<&Values> = names.iter().map(|name| values(table, name)).collect();
                let print = |row| {
                    let cells = columns
                        .iter()
                        .map(|it| cell_key(it, row).unwrap_or(u64::MAX));
                    cell_key(columns[0], row)
                        .map(|_| cells.fold(0, |print, cell| scramble(print ^ cell)))
                };
                Groups::by(rows().map(print)).at_most(most)
            }
            Self::Near(nearness) => nearness.groups(table),
            Self::Runs(blocks) => self.moments(table).stretches(*blocks),
            Self::Time(_) => self.moments(table).stretches(STRETCHES),
            Self::KeyInTime { key, time } => {
                let groups = Self::Key(key.clone()).groups(table);
                let moments = Self::Time(time.clone()).moments(table);
                let mut starts = vec![u32::MAX; groups.count()];
                for (&group, &moment) in groups.of.iter().zip(&moments.of) {
                    starts[group as usize] = starts[group as usize].min(moment);
                }
                let place = |&group: &u32| {
                    f64::from(starts[group as usize]) + f64::from(group) / starts.len() as f64
                };
                Groups::ranking(groups.of.iter().map(place))
            }
        }
    }

    /// The groupings at which rows may be alike. Runs may have any length, so time has several.
    pub fn scales(&self, table: &Table) -> Vec<Groups> {
        if !self.is_by_stretches() {
            return vec![self.groups(table)];
        }
        let moments = self.moments(table);
        let counts = std::iter::successors(Some(STRETCHES), |count| Some(4 * count));
        let counts = counts.take_while(|&count| count == STRETCHES || 2 * count <= table.rows());
        counts.map(|count| moments.stretches(count)).collect()
    }

    /// The columns that it reads.
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Self::Key(key) => vec![key],
            Self::Agreeing(names) | Self::Copies(names) => {
                names.iter().map(String::as_str).collect()
            }
            Self::Near(nearness) => nearness.columns().collect(),
            Self::Runs(_) => Vec::new(),
            Self::Time(time) => time.columns().collect(),
            Self::KeyInTime { key, time } => time.columns().chain([key.as_str()]).collect(),
        }
    }

    pub fn is_by_stretches(&self) -> bool {
        matches!(self, Self::Runs(_) | Self::Time(_))
    }

    pub fn clock(&self) -> Option<&Clock> {
        match self {
            Self::Time(time) | Self::KeyInTime { time, .. } => Some(time),
            _ => None,
        }
    }

    /// The rows at each moment, in order.
    fn moments(&self, table: &Table) -> Groups {
        let times = self.clock().unwrap_or(&Clock::of_rows()).times(table);
        Groups::ranking(times.into_iter())
    }
}

fn values<'a>(table: &'a Table, name: &str) -> &'a Values {
    (table.named(name)).expect("a link names only columns of its table")
}
