//! Rule lists and scorecards, chosen by Q.
//!
//! The caller describes its attributes as a [`Space`] and its labels by a [`Loss`], and supplies
//! [`Rows`]. [`learn`] grows a scorecard and a rule list, and keeps the better.
//!
//! ```
//! use mdl_select::rules::{Classes, Column, Description, InMemory, Label, Settings, Table, learn};
//!
//! // Adults pay the full fare, and one label in 13 is wrong.
//! let ages: Vec<f64> = (0..780).map(|row| f64::from(row * 7 % 60)).collect();
//! let class = |row: usize| usize::from((ages[row] > 17.0) != (row % 13 == 0));
//! let labels = (0..780).map(|row| Label::class(class(row))).collect();
//! let table = Table::new(vec![Column::Ordered(ages)], labels);
//!
//! let (space, loss) = (table.space(), Classes::new(2));
//! let mut rows = InMemory::new(&table, &space, &loss);
//! let outcome = learn(&space, &mut rows, &loss, &Settings::default())?;
//! assert!(matches!(outcome.description, Description::List(list) if list.rules.len() == 1));
//! # Ok::<(), mdl_select::rules::Interrupted>(())
//! ```
//!
//! The search sees rows only through the sums that a [`Query`] asks for. For rows in several
//! places, let a [`Sample`] answer in each, and add up their [`Answers`].

mod amounts;
mod beam;
mod card;
mod choice;
mod classes;
mod decimal;
mod description;
mod directions;
mod errand;
mod feature;
mod in_memory;
mod kernel;
mod list;
mod loss;
mod ordered;
mod pair;
mod prices;
mod question;
mod revise;
mod rows;
mod sample;
mod scorecard;
mod screening;
mod search;
mod segments;
mod settings;
mod space;
mod split;
mod stages;
mod table;
#[cfg(test)]
mod tests;
mod tuning;

pub use amounts::{Amounts, Effects};
pub use classes::{Classes, POINTS_PER_BIT};
pub use decimal::shortest_decimal;
pub use description::{
    Description, Length, Line, Nearest, Outcome, Rule, RuleList, Scorecard, Segments, Step,
};
pub use directions::{Direction, Directions};
pub use errand::{Errand, Proposal, Pulse};
pub use feature::{Conjunction, Cut, Feature, Literal, MAX_LEVELS, Ramp, Test};
pub use in_memory::InMemory;
pub use loss::{Label, Loss};
pub use ordered::{Ordered, Shape};
pub use rows::{Answers, Interrupted, Query, Rows, Thinning};
pub use sample::Sample;
pub use screening::screen;
pub use search::Observer;
pub use settings::{Effort, Form, Settings};
pub use space::{Attribute, Binning, Space};
pub use stages::{Draft, learn, learn_observed};
pub use table::{Column, Part, Table, Values};
