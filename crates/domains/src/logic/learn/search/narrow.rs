//! Making a very large space smaller, with one look at the labels: many categories become a few
//! groups, and of very many columns only the most telling stay. The search pays for both.

use std::sync::Arc;

use mdl_select::rules::{self, Attribute, MAX_LEVELS, Observer};

use super::error::LearnError;
use super::layout::{NAMED_LEVELS, Plan};
use super::lookup::Lookup;
use super::partition::{Answer, Ask, Reply, Request};
use super::remote::{Asker, Remote};

impl Plan {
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
        let fields: Vec<usize> =
            (sources.filter(|own| own.len() > 1).map(|own| own[0].0)).collect();
        if fields.is_empty() || self.layout.amounts().is_some() {
            return Ok(Vec::new());
        }
        let request = Request(Ask::Crosstabs {
            layout: Arc::clone(&self.layout),
            fields: fields.clone(),
        });
        let Answer(Reply::Crosstabs(tables)) = ask(&request).map_err(LearnError::Partitions)?
        else {
            return Err(LearnError::mismatch());
        };
        let classes = self.layout.classes.len();
        let lookups = tables
            .into_iter()
            .map(|table| table.lookup(classes, NAMED_LEVELS));
        let both = fields.into_iter().zip(lookups);
        Ok(both
            .filter_map(|(field, lookup)| Some((field, lookup?)))
            .collect())
    }

    /// Makes the groups of `lookup` the levels of a field's attributes.
    fn group(&mut self, field: usize, lookup: Lookup) {
        let layout = Arc::make_mut(&mut self.layout);
        let mut places = (0..layout.sources.len())
            .filter(|&at| layout.sources[at].0 == field)
            .collect::<Vec<_>>();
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
        self.crowded.remove(&field);
        let kept: Vec<usize> = (0..layout.sources.len())
            .filter(|at| !idle.contains(at))
            .collect();
        self.keep(&kept);
    }

    fn keep(&mut self, attributes: &[usize]) {
        self.space = self.space.only(attributes);
        let layout = Arc::make_mut(&mut self.layout);
        layout.sources = (attributes.iter().map(|&at| layout.sources[at].clone())).collect();
        layout.binnings = self.space.binnings();
    }
}
