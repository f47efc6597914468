//! What is settled before a search: its columns, its space and the code of its labels.

use std::collections::{BTreeMap, HashMap};
use std::iter::zip;
use std::sync::Arc;

use mdl_select::rules::{self, Space};

use super::census::{Census, ColumnTotal};
use super::chosen::Chosen;
use super::error::LearnError;
use super::layout::{Coding, Layout};
use super::readings::Offer;
use super::settings::{Guidance, Settings};
use super::tuning::AMOUNT_PARTS;
use crate::logic::data::statistics::sorted;
use crate::logic::{Field, Kind, Reading};

/// What is settled before the search. No part of its space depends on a row's class.
pub(in crate::logic) struct Plan {
    pub space: Space,
    pub layout: Arc<Layout>,
    pub target: String,
    pub chosen: Chosen,
    pub class_rows: Vec<u64>,
    /// Of two classes, the one that was named as the event.
    pub event: Option<usize>,
    /// Whether a card stays one even if a single rule says the same.
    pub keeps_card: bool,
    /// For each field of free text, the further bits of naming one of its phrases.
    pub phrase_bits: BTreeMap<usize, f64>,
    /// The numbers that cut amounts into parts of one size. Classes have none.
    pub cuts: Vec<f64>,
}

impl Plan {
    /// `samples` has some numbers of each column, and last some of the amounts.
    pub(super) fn new(
        census: Census,
        mut samples: Vec<Vec<f64>>,
        (settings, guidance): (&Settings, &Guidance),
    ) -> Result<Self, LearnError> {
        let (rows, factors) = (census.rows(), census.class_factors(settings)?);
        let (classes, class_rows): (Vec<_>, _) = (census.classes.into_iter())
            .map(|(class, total)| (class, total.rows))
            .unzip();
        let sample = samples.pop().unwrap_or_default();
        let in_order = sorted(sample.iter().copied());
        let cuts =
            (1..AMOUNT_PARTS).filter_map(|part| in_order.get(part * in_order.len() / AMOUNT_PARTS));
        let cuts = cuts.copied().collect();
        let coding = match census.amounts {
            None => Coding::Classes(rules::Classes::new(classes.len())),
            Some(_) if let Some(counting) = &guidance.amounts.counting => {
                Coding::Counts(counting.loss(), counting.clone().into())
            }
            Some((least, most)) => {
                // A sample can miss all but the commonest amount.
                let loss = |sample| guidance.amounts.loss(sample);
                let loss =
                    loss(sample.clone()).or_else(|| loss([sample, vec![least, most]].concat()));
                Coding::Amounts(loss.ok_or_else(|| LearnError::OneAmount {
                    target: census.target.clone(),
                    amount: least,
                })?)
            }
        };
        let given: HashMap<&String, f64> = (guidance.design_effects.iter())
            .map(|(name, effect)| (name, effect.min(rows as f64).max(1.0)))
            .collect();
        let offer = |((field, mut total), sample): ((Field, ColumnTotal), _)| {
            if census.partition_rows.len() > 1 {
                total.join_spellings();
            }
            let texts = total.levels.keys().map(String::as_str);
            let field = match field.kind {
                Kind::Categorical if total.is_free_text() => field.read_as(Reading::Words),
                Kind::Categorical => field.read_as(Reading::of_texts(texts)),
                Kind::Numeric => field,
            };
            Offer {
                effect: *given.get(&field.name).unwrap_or(&1.0),
                field,
                total,
                sample,
            }
        };
        let offers = zip(census.fields, census.columns).zip(samples).map(offer);
        let mut chosen = Chosen::default();
        chosen.add_columns(offers.collect(), rows, guidance);
        if settings.scale.is_some() && classes.len() != 2 {
            return Err(LearnError::Unsuited(
                "a scale is for a target of two classes",
            ));
        }
        let event = classes
            .iter()
            .position(|class| Some(class) == settings.event.as_ref());
        let (attributes, sources): (_, Vec<_>) = chosen.attributes.drain(..).unzip();
        let (fields, mut columns) = (&chosen.fields, HashMap::new());
        let column =
            |&(field, _): &(usize, _)| *columns.entry(fields[field].label()).or_insert(field);
        let space = Space::new(attributes)
            .with_design_effects(chosen.effects.clone())
            .with_columns(sources.iter().map(column).collect());
        Ok(Self {
            event: event.filter(|_| classes.len() == 2),
            keeps_card: settings.needs_a_card(),
            layout: Arc::new(Layout {
                binnings: space.binnings(),
                fields: zip(chosen.columns.clone(), fields.clone()).collect(),
                sources,
                lookups: BTreeMap::new(),
                classes,
                coding,
                factors,
                partition_rows: census.partition_rows,
            }),
            space,
            target: census.target,
            chosen,
            class_rows,
            phrase_bits: BTreeMap::new(),
            cuts,
        })
    }
}
