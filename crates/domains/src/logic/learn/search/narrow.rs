//! Making a very large space smaller, with one look at the labels: many categories become a few
//! groups, and of very many columns or phrases only the most telling stay. The search pays for each.

use std::iter::zip;
use std::sync::Arc;

use itertools::Itertools;
use mdl_select::rules::{self, Attribute, MAX_LEVELS, Observer, Space};

use super::error::LearnError;
use super::lookup::{Crosstab, Lookup};
use super::partition::Ask;
use super::phrases::{PhraseCounts, Phrases};
use super::plan::Plan;
use super::remote::{Asker, Remote, put};
use super::settings::Guidance;
use super::tuning::{CHOICE_RATE, NAMED_LEVELS};

impl Plan {
    /// The plan with an attribute for each telling phrase of its free texts.
    pub(super) fn with_phrases(
        mut self,
        ask: &mut Asker<'_>,
        guidance: &Guidance,
    ) -> Result<Self, LearnError> {
        if self.chosen.free_texts.is_empty() {
            return Ok(self);
        }
        let asked = Phrases {
            fields: self.chosen.free_texts.iter().map(|text| text.0).collect(),
            cuts: self.cuts.clone(),
            keys: guidance.keys.clone(),
            writers: guidance.keyed_units.clone(),
        };
        let counts: Vec<PhraseCounts> = put(ask, Ask::Phrases(self.layout.clone(), asked))?;
        let flag = Attribute::Nominal {
            levels: 2,
            has_other: false,
            has_unknown: false,
        };
        let layout = Arc::make_mut(&mut self.layout);
        let mut attributes = self.space.attributes().to_vec();
        for (&(field, effect), counts) in self.chosen.free_texts.iter().zip(counts) {
            let (phrases, offered) = counts.telling();
            let choices = offered.max(1) as f64 / phrases.len().max(1) as f64;
            self.phrase_bits.insert(field, choices.log2());
            for phrase in phrases {
                layout.sources.push((field, vec![phrase]));
                attributes.push(flag.clone());
                self.chosen.effects.push(effect);
            }
        }
        self.space = Space::new(attributes).with_design_effects(self.chosen.effects.clone());
        for (place, (field, _)) in layout.sources.iter().enumerate() {
            if let Some(&bits) = self.phrase_bits.get(field) {
                self.space.replace(place, flag.clone(), CHOICE_RATE * bits);
            }
        }
        layout.binnings = self.space.binnings();
        Ok(self)
    }

    /// The plan for a search of at most `cap` conditions.
    pub(super) fn narrowed(
        mut self,
        ask: &mut Asker<'_>,
        cap: Option<usize>,
        observer: &mut Observer<'_>,
    ) -> Result<Self, LearnError> {
        // The search counts a group as one condition, and a reader counts each of its texts.
        if cap.is_none() {
            for (field, lookup) in self.lookups(ask)? {
                self.group(field, lookup);
            }
        }
        let rows = &mut Remote::new(&self.layout, ask);
        if let Some(kept) = rules::screen(&self.space, rows, self.layout.loss(), observer)? {
            self.keep(&kept);
        }
        Ok(self)
    }

    /// The lookups of the fields whose texts fill more than one attribute.
    fn lookups(&self, ask: &mut Asker<'_>) -> Result<Vec<(usize, Lookup)>, LearnError> {
        let sources = self.layout.sources.chunk_by(|a, b| a.0 == b.0);
        let fields = sources.filter(|own| own.len() > 1).map(|own| own[0].0);
        let fields = Vec::from_iter(fields.filter(|field| !self.phrase_bits.contains_key(field)));
        if fields.is_empty() || self.layout.amounts().is_some() {
            return Ok(Vec::new());
        }
        let tables: Vec<Crosstab> = put(ask, Ask::Crosstabs(self.layout.clone(), fields.clone()))?;
        let classes = self.layout.classes.len();
        let lookup = |(field, it): (_, Crosstab)| Some((field, it.lookup(classes, NAMED_LEVELS)?));
        Ok(zip(fields, tables).filter_map(lookup).collect())
    }

    /// Makes the groups of `lookup` the levels of a field's attributes.
    fn group(&mut self, field: usize, lookup: Lookup) {
        let layout = Arc::make_mut(&mut self.layout);
        let mut places = Vec::from_iter(layout.sources.iter().positions(|own| own.0 == field));
        let leaders: Vec<String> = lookup.groups.keys().cloned().collect();
        if leaders.len() > places.len() * MAX_LEVELS {
            return;
        }
        let idle = places.split_off(leaders.len().div_ceil(MAX_LEVELS));
        for (place, levels) in places.into_iter().zip(leaders.chunks(MAX_LEVELS)) {
            let attribute = Attribute::Nominal {
                levels: levels.len(),
                has_other: true,
                has_unknown: self.space.attributes()[place].has_unknown(),
            };
            self.space
                .replace(place, attribute, lookup.bits / leaders.len() as f64);
            layout.sources[place].1 = levels.to_vec();
        }
        layout.lookups.insert(field, lookup);
        self.chosen.crowded.remove(&field);
        let kept = Vec::from_iter((0..layout.sources.len()).filter(|at| !idle.contains(at)));
        self.keep(&kept);
    }

    fn keep(&mut self, attributes: &[usize]) {
        self.space = self.space.only(attributes);
        let layout = Arc::make_mut(&mut self.layout);
        layout.sources = (attributes.iter().map(|&at| layout.sources[at].clone())).collect();
        layout.binnings = self.space.binnings();
    }
}
