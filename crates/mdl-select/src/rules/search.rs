//! The choice between forms, and what the searches for both share.

use std::iter::successors;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::feature::Conjunction;
use super::list::{self, RuleList};
use super::query::{Basis, Interrupted, Pair, Probe, Query, Question, Rows, Thinning};
use super::scorecard::{self, Scorecard, Seed};
use super::space::Space;

/// Each stage of a search has this many times the rows of the one before.
const THINNING: u64 = 6;
/// The first stage has at least this many rows.
const FEWEST_ROWS: u64 = 2000;
/// The bits by which a list's objective must be less than a card's. At a tie, cards predict better.
const CARD_MARGIN: f64 = 2.0;
/// The bits that make a clear difference between two lengths.
const CLEAR: f64 = 4.0;

/// The forms that a search may return.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Whichever has the least Q.
    #[default]
    Either,
    /// A [`RuleList`].
    List,
    /// A [`Scorecard`], unless nothing is informative.
    Scorecard,
}

/// What a caller may ask of the description.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Its form.
    pub form: Form,
    /// The most conditions that it may have.
    pub max_conditions: Option<usize>,
}

/// A description of the labels.
#[derive(Clone, Debug, PartialEq)]
pub enum Description {
    /// The first rule that holds decides. With no rules, nothing was informative.
    List(RuleList),
    /// Points add up.
    Scorecard(Scorecard),
}

/// The two parts of Q (Segen, eq. 1), in bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length {
    /// The description: its structure and its numbers.
    pub description: f64,
    /// The labels, given the description.
    pub labels: f64,
    /// What the search minimises: Q with the structure at a discount.
    pub(super) objective: f64,
}

impl Length {
    /// Q.
    pub fn total(self) -> f64 {
        self.description + self.labels
    }
}

/// A description that the search passed through.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Its size.
    pub conditions: usize,
    /// Its Q.
    pub bits: f64,
}

/// The best single rule, where none was informative.
#[derive(Clone, Debug, PartialEq)]
pub struct Nearest {
    /// The rows that it speaks of.
    pub when: Conjunction,
    /// By how much its Q exceeds that of "no rule".
    pub bits_short: f64,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The chosen description.
    pub description: Description,
    /// Its Q.
    pub length: Length,
    /// The Q of the class frequencies alone.
    pub no_rule_bits: f64,
    /// The steps from "no rule" to the description.
    pub path: Vec<Step>,
    /// Set where nothing was informative, if there was any candidate.
    pub nearest: Option<Nearest>,
}

/// Finds a short description of the labels of `rows`, which have this many `classes`.
///
/// A description is returned only if its Q is below that of "no rule". The `observer` sees each
/// step, and can stop the search.
///
/// # Errors
///
/// If the observer stops it, or the rows do not answer.
///
/// # Panics
///
/// If there are fewer than 2 classes.
pub fn learn(
    space: &Space,
    rows: &mut dyn Rows,
    classes: usize,
    settings: Settings,
    observer: &mut dyn FnMut(Step) -> ControlFlow<()>,
) -> Result<Outcome, Interrupted> {
    assert!(classes >= 2, "there must be classes to tell apart");
    let cap = settings.max_conditions.unwrap_or(usize::MAX);
    let count = rows.count();
    let mut search = Search {
        space,
        rows,
        thinning: Thinning::NONE,
        is_first_stage: true,
        observer,
        classes,
        totals: Vec::new(),
        design_effects: Vec::new(),
        cap,
        no_rule_bits: 0.0,
    };
    let is_open = cap > 0 && !space.attributes().is_empty();
    // Most of a description shows in a small share of many rows. The rest only has to refine it.
    let fewest = FEWEST_ROWS.max(50 * classes as u64);
    let mut sizes: Vec<u64> = successors(Some(count), |rows| {
        Some(rows / THINNING).filter(|&rows| is_open && rows >= fewest)
    })
    .collect();
    let mut rivals = Rivals::default();
    while let Some(rows) = sizes.pop() {
        search.thinning = Thinning::to(rows, count);
        search.design_effects = space.design_effects(rows as f64 / count.max(1) as f64);
        search.totals = search.tally(&[], &[])?.remove(0);
        search.no_rule_bits = list::no_rule(&search).length.total();
        if is_open {
            rivals = rivals.grown(&mut search, settings.form)?;
        }
        search.is_first_stage = false;
    }
    let best = rivals.best(settings.form);
    let nearest = match best {
        None if is_open => list::nearest(&mut search)?,
        _ => None,
    };
    let Grown {
        description,
        length,
        path,
    } = best.unwrap_or_else(|| list::no_rule(&search));
    Ok(Outcome {
        description,
        length,
        no_rule_bits: search.no_rule_bits,
        path,
        nearest,
    })
}

/// The best description of each form, where that is shorter than "no rule".
#[derive(Default)]
struct Rivals {
    list: Option<Grown>,
    card: Option<(Grown, Seed)>,
}

impl Rivals {
    /// The descriptions of the search's rows, starting from these, which are of fewer rows.
    fn grown(self, search: &mut Search<'_>, form: Form) -> Result<Self, Interrupted> {
        let mut list = None;
        if let Some(earlier) = self.list.as_ref().filter(|_| self.list_leads(form)) {
            list = list::resume(search, earlier)?;
            // If many more rows add nothing, the concept is that formula.
            if list
                .as_ref()
                .is_some_and(|list| form == Form::List || list.conditions() <= earlier.conditions())
            {
                return Ok(Self { list, card: None });
            }
        }
        let card = scorecard::grow(search, self.card.map(|(_, seed)| seed))?;
        if form != Form::Scorecard {
            let other = list::grow(
                search,
                card.as_ref().map(|(card, _)| card),
                form == Form::Either,
                list.is_none(),
            )?;
            list = list
                .into_iter()
                .chain(other)
                .min_by(|a, b| a.length.objective.total_cmp(&b.length.objective));
        }
        Ok(Self { list, card })
    }

    fn list_leads(&self, form: Form) -> bool {
        match (&self.list, &self.card) {
            (Some(list), Some((card, _))) if form == Form::Either => {
                // A card's discount is for weak evidence that adds up. It must not beat a formula
                // that is shorter in full, by a clear margin or with the labels as well explained.
                let as_well = list.length.labels <= card.length.labels + CLEAR;
                list.length.objective + CARD_MARGIN <= card.length.objective
                    || list.least_bits() + CLEAR <= card.least_bits()
                    || as_well && list.length.total() <= card.length.total()
            }
            (list, _) => list.is_some() || form == Form::List,
        }
    }

    fn best(self, form: Form) -> Option<Grown> {
        if self.list_leads(form) {
            self.list
        } else {
            self.card.map(|(card, _)| card)
        }
    }
}

/// The result for one form.
pub(super) struct Grown {
    pub description: Description,
    pub length: Length,
    pub path: Vec<Step>,
}

impl Grown {
    /// The least Q on its path.
    fn least_bits(&self) -> f64 {
        self.path
            .iter()
            .map(|step| step.bits)
            .fold(f64::INFINITY, f64::min)
    }

    pub fn conditions(&self) -> usize {
        self.path.last().map_or(0, |step| step.conditions)
    }
}

pub(super) struct Search<'a> {
    pub space: &'a Space,
    rows: &'a mut dyn Rows,
    thinning: Thinning,
    /// Whether no search on fewer rows came before.
    pub is_first_stage: bool,
    observer: &'a mut dyn FnMut(Step) -> ControlFlow<()>,
    pub classes: usize,
    /// The weight of each class.
    pub totals: Vec<f64>,
    /// For each attribute, among the rows of this stage.
    pub design_effects: Vec<f64>,
    /// The most conditions allowed.
    pub cap: usize,
    pub no_rule_bits: f64,
}

impl Search<'_> {
    pub fn ask(&mut self, question: Question) -> Result<Vec<f64>, Interrupted> {
        let expected = question.sums(self.classes, self.space.all_bins());
        let sums = self.rows.sums(Query {
            question,
            thinning: self.thinning,
        })?;
        if sums.len() != expected {
            let problem = format!(
                "{} sums came back where {expected} were asked for",
                sums.len()
            );
            return Err(Interrupted::Unanswered(problem));
        }
        Ok(sums)
    }

    /// The weight of each class: for each rule, for the rest, and for each candidate.
    pub fn tally(
        &mut self,
        rules: &[Conjunction],
        candidates: &[Conjunction],
    ) -> Result<Vec<Vec<f64>>, Interrupted> {
        let sums = self.ask(Question::Tally {
            rules: rules.to_vec(),
            candidates: candidates.to_vec(),
        })?;
        Ok(sums.chunks(self.classes).map(<[f64]>::to_vec).collect())
    }

    /// Gives `visit` each probe's index and histogram.
    pub fn histograms(
        &mut self,
        basis: &Basis,
        probes: &[Probe],
        mut visit: impl FnMut(usize, &[Pair]),
    ) -> Result<(), Interrupted> {
        /// This bounds the memory of one answer.
        const PAIRS: usize = 1 << 16;
        let all_bins = self.space.all_bins();
        let batch = (PAIRS / all_bins).max(1);
        let mut pairs = Vec::new();
        for (number, probes) in probes.chunks(batch).enumerate() {
            let sums = self.ask(Question::Histograms {
                basis: basis.clone(),
                probes: probes.to_vec(),
            })?;
            let mut sums = sums.as_chunks::<2>().0.iter();
            for (index, probe) in probes.iter().enumerate() {
                pairs.clear();
                let own = sums.by_ref().take(probe.bins(all_bins));
                pairs.extend(own.map(|&[value, weight]| Pair { value, weight }));
                visit(number * batch + index, &pairs);
            }
        }
        Ok(())
    }

    /// Adds a step to `path`, and shows it to the observer.
    pub fn report(
        &mut self,
        path: &mut Vec<Step>,
        conditions: usize,
        length: Length,
    ) -> Result<(), Interrupted> {
        let step = Step {
            conditions,
            bits: length.total(),
        };
        path.retain(|earlier| earlier.conditions < conditions);
        path.push(step);
        match (self.observer)(step) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Interrupted::Stopped),
        }
    }

    pub fn start(&self) -> Vec<Step> {
        vec![Step {
            conditions: 0,
            bits: self.no_rule_bits,
        }]
    }

    pub fn weight(&self) -> f64 {
        self.totals.iter().sum()
    }
}
