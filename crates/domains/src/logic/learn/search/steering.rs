//! What a user asks of the learner, in the terms of the search.

use std::fmt;

use itertools::Itertools;
use mdl_select::rules::{self, Direction, Directions};
use serde::{Deserialize, Serialize};

use super::error::DirectionError;
use super::labels::Labels;
use super::plan::Plan;
use super::settings::{ClassWeights, Form, Guidance, Settings};
use crate::figures::counted;
use crate::logic::{Decimal, Field, Word};

pub(super) fn settings(
    plan: &Plan,
    settings: &Settings,
    guidance: &Guidance,
) -> Result<rules::Settings, DirectionError> {
    Ok(rules::Settings {
        form: match settings.form {
            _ if guidance.scope.is_fixed() => rules::Form::Linear,
            _ if settings.needs_a_card() => rules::Form::Scorecard,
            // Rates multiply, so a list of them is given only to those who ask.
            Form::Auto if guidance.amounts.counting.is_some() => rules::Form::Scorecard,
            Form::Auto => rules::Form::Either,
            Form::Formula => rules::Form::List,
            Form::Scorecard | Form::Segen => rules::Form::Scorecard,
        },
        max_conditions: settings.max_conditions,
        directions: directions(plan, settings)?,
        additive: settings.additive,
        has_words: !plan.phrase_bits.is_empty(),
        exact_odds: plan.layout.amounts().is_none()
            && (settings.scale.is_some() || guidance.scope.is_fixed()),
        // Directions name an event too, and say by themselves what rules may do.
        event: plan.event.filter(|_| !settings.has_directions()),
        effort: guidance.effort,
        // Under a cap, the best card is found by growing past it and cutting back.
        start: (guidance.start.as_ref())
            .filter(|_| settings.max_conditions.is_none())
            .and_then(|start| start.within(&plan.layout)),
    })
}

/// The columns whose effect a model keeps to one direction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directed {
    /// The class whose chance they speak of. Amounts have none.
    pub event: Option<String>,
    /// As these grow, it never falls.
    pub rising: Vec<String>,
    /// As these grow, it never rises.
    pub falling: Vec<String>,
}

impl fmt::Display for Directed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ways = [("falls", &self.rising), ("rises", &self.falling)];
        let clause = |(verb, columns): (&str, &Vec<String>)| {
            let columns = Vec::from_iter(columns.iter().map(|name| Word(name).to_string()));
            (!columns.is_empty()).then(|| format!("never {verb} as {} grows", columns.join(" or ")))
        };
        let clauses = Vec::from_iter(ways.into_iter().filter_map(clause)).join(", and ");
        match &self.event {
            Some(event) => write!(f, "In any row, the chance of {} {clauses}.", Word(event)),
            None => write!(f, "In any row, the prediction {clauses}."),
        }
    }
}

impl Settings {
    /// The directions that a model of these `classes`, each with so many `rows`, has been kept to.
    pub(in crate::logic) fn directed(&self, classes: &[String], rows: &[u64]) -> Option<Directed> {
        self.has_directions().then(|| Directed {
            event: self.event_among(classes, rows),
            rising: self.rising.clone(),
            falling: self.falling.clone(),
        })
    }

    /// The same settings with the event named, so that it stays the same in every fold.
    pub(in crate::logic) fn with_event_of(&self, labels: &Labels) -> Self {
        let mut settings = self.clone();
        if (self.has_directions() || self.scale.is_some())
            && self.event.is_none()
            && labels.classes().len() == 2
        {
            let mut rows = [0; 2];
            labels.trials().for_each(|row| rows[labels.class(row)] += 1);
            settings.event = self.event_among(labels.classes(), &rows);
        }
        settings
    }

    /// Of two `classes` with so many `rows` each, the event.
    pub(in crate::logic) fn event_among(&self, classes: &[String], rows: &[u64]) -> Option<String> {
        self.event
            .clone()
            .or_else(|| classes.get(rarer(rows.try_into().ok()?)).cloned())
    }

    /// What was imposed on the model besides directions, in sentences.
    pub(in crate::logic) fn imposed(&self) -> Vec<String> {
        let pair =
            |(class, number): &(String, f64)| format!("{} for {}", Decimal(*number), Word(class));
        let pairs = |pairs: &[(String, f64)]| pairs.iter().map(pair).join(", ");
        let required = self.require.iter().map(|name| Word(name)).join(", ");
        let sentences = [
            self.from.is_some().then(|| "The lines were given, and only their points were fitted. If the lines were chosen on these rows, the figures flatter them.".into()),
            (!required.is_empty()).then(|| format!("The model had to use {required}.")),
            self.additive.then(|| "Each line had to read one column.".into()),
            self.max_conditions.map(|cap| format!("The model could have at most {}.", counted(cap, "condition"))),
            self.scale.map(|scale| format!("{scale}.")),
            (!self.costs.is_empty()).then(|| format!("Missing a row costs {}, and otherwise 1.", pairs(&self.costs))),
            match &self.class_weights {
                ClassWeights::Equal => None,
                ClassWeights::Balanced => Some("In the fit, every class counted the same in total.".into()),
                ClassWeights::ByName(weights) => Some(format!("In the fit, a row counted {}, and otherwise 1.", pairs(weights))),
            },
        ];
        sentences.into_iter().flatten().collect()
    }

    pub(in crate::logic) fn has_directions(&self) -> bool {
        !(self.rising.is_empty() && self.falling.is_empty())
    }
}

/// Of two classes with this many rows each. At a tie it is the second.
fn rarer([first, second]: [u64; 2]) -> usize {
    usize::from(second <= first)
}

fn directions(plan: &Plan, settings: &Settings) -> Result<Directions, DirectionError> {
    let classes = &plan.layout.classes;
    let score = match (&settings.event, &plan.class_rows[..]) {
        (Some(event), _) => classes
            .iter()
            .position(|class| class == event)
            .ok_or_else(|| DirectionError::UnknownEvent {
                event: event.clone(),
                classes: classes.iter().take(20).cloned().collect(),
            })?,
        (None, &[first, second]) => rarer([first, second]),
        (None, [_, _, _, ..]) if settings.has_directions() => {
            return Err(DirectionError::NoEvent(classes.len()));
        }
        (None, _) => 0,
    };
    if let Some(column) = (settings.rising.iter()).find(|it| settings.falling.contains(it)) {
        return Err(DirectionError::BothWays(column.clone()));
    }
    let rising = settings.rising.iter().map(|it| (it, Direction::Rising));
    let falling = settings.falling.iter().map(|it| (it, Direction::Falling));
    let (fields, mut attributes) = (&plan.chosen.fields, Vec::new());
    for (column, direction) in rising.chain(falling) {
        let mut readings = fields.iter().filter(|field| field.name == *column);
        if readings.clone().next().is_none() {
            return Err(DirectionError::UnknownColumn(column.clone()));
        } else if !readings.any(Field::keeps_order) {
            return Err(DirectionError::Unordered(column.clone()));
        }
        for (attribute, (field, _)) in plan.layout.sources.iter().enumerate() {
            match &fields[*field] {
                field if field.name != *column => {}
                field if field.keeps_order() => attributes.push((attribute, direction)),
                // A reading such as the hour of a time goes up and down, so it cannot be used.
                _ => attributes.extend([
                    (attribute, Direction::Rising),
                    (attribute, Direction::Falling),
                ]),
            }
        }
    }
    Ok(Directions { score, attributes })
}
