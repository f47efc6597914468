//! What the searches for both forms share: the space, the rows of one stage, and the observer.

use std::ops::ControlFlow;
use std::vec::IntoIter;

use itertools::Itertools;

use super::description::{Length, Step};
use super::directions::Directions;
use super::errand::{Errand, Goal, Proposal};
use super::feature::{Conjunction, Feature};
use super::interrupted::Interrupted;
use super::loss::{Baseline, Loss};
use super::pair::Pair;
use super::prices::{Prices, Tariff};
use super::question::{
    AnyAnswer, AnyQuestion, Basis, Coverage, Histograms, Probe, Query, Question,
};
use super::rows::Rows;
use super::settings::Settings;
use super::space::Space;
use super::thinning::Thinning;

/// Sees each step of a search, and can stop it. While the next one takes long, it sees the last again.
pub type Observer<'a> = dyn FnMut(Step) -> ControlFlow<()> + 'a;

/// The most pairs of the histograms of one round, which bounds the memory of an answer.
const PAIRS_PER_ROUND: usize = 1 << 16;

pub(super) struct SearchState<'a> {
    pub space: &'a Space,
    pub loss: &'a dyn Loss,
    rows: &'a mut dyn Rows,
    observer: &'a mut Observer<'a>,
    /// The most conditions allowed.
    pub cap: usize,
    pub directions: &'a Directions,

    pub settings: &'a Settings,

    thinning: Thinning,
    /// Whether no search on fewer rows came before.
    pub is_first_stage: bool,
    /// For each attribute, among the rows of this stage.
    design_effects: Vec<f64>,
    /// The loss's statistics of the rows of this stage.
    pub totals: Vec<f64>,
    pub baseline: Baseline,
    /// The Q of their labels alone.
    pub no_rule_bits: f64,
    last_step: Step,
}

impl<'a> SearchState<'a> {
    /// It can be asked nothing until it has entered a stage.
    pub fn new(
        space: &'a Space,
        rows: &'a mut dyn Rows,
        loss: &'a dyn Loss,
        settings: &'a Settings,
        observer: &'a mut Observer<'a>,
    ) -> Self {
        Self {
            space,
            loss,
            rows,
            observer,
            cap: settings.max_conditions.unwrap_or(usize::MAX),
            directions: &settings.directions,

            settings,

            thinning: Thinning::NONE,
            is_first_stage: true,
            design_effects: Vec::new(),
            totals: Vec::new(),
            baseline: Baseline::default(),
            no_rule_bits: 0.0,
            last_step: Step {
                conditions: 0,
                bits: f64::INFINITY,
            },
        }
    }

    /// Turns to the rows that `thinning` takes.
    pub fn enter_stage(&mut self, thinning: Thinning, is_first: bool) -> Result<(), Interrupted> {
        (self.thinning, self.is_first_stage) = (thinning, is_first);
        self.design_effects = self.space.design_effects(thinning.share());
        self.totals = self.ask(Coverage::default())?.parts.remove(0);
        self.baseline = self.loss.baseline(&self.totals);
        Ok(())
    }

    /// The number of equally common classes whose labels would be as uncertain as these.
    pub fn uncertainty(&self) -> f64 {
        (self.no_rule_bits / self.baseline.weight).exp2()
    }

    /// Does some `work` with at most `cap` conditions.
    pub fn within<T>(&mut self, cap: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.cap;
        self.cap = own.min(cap);
        let result = work(self);
        self.cap = own;
        result
    }

    /// The prices after `features` have been sent, while the labels cost `label_nats`.
    pub fn prices(&self, tariff: Tariff, features: &[Feature], label_nats: f64) -> Prices<'a> {
        let effects = &self.design_effects;
        Prices::new(self.space, effects, tariff, features, label_nats)
    }

    /// The same after the `rules` of a list have been sent.
    pub fn list_prices(&self, rules: &[Conjunction], label_nats: f64) -> Prices<'a> {
        let features = rules.iter().cloned().map(Feature::When).collect_vec();
        self.prices(Tariff::LIST, &features, label_nats)
    }

    pub fn ask<Q: Question>(&mut self, question: Q) -> Result<Q::Answer, Interrupted> {
        read::<Q>(self.round(vec![question.into_any()])?.next())
    }

    /// Asks two questions in one round.
    pub fn ask_both<P: Question, Q: Question>(
        &mut self,
        first: P,
        second: Q,
    ) -> Result<(P::Answer, Q::Answer), Interrupted> {
        let mut answers = self.round(vec![first.into_any(), second.into_any()])?;
        Ok((read::<P>(answers.next())?, read::<Q>(answers.next())?))
    }

    /// For each of the `lists`, the statistics of each rule's rows and then of the rest, in one round.
    pub fn tally(&mut self, lists: &[Vec<Conjunction>]) -> Result<Vec<Vec<Vec<f64>>>, Interrupted> {
        let question = |rules: &Vec<_>| {
            let (rules, candidates) = (rules.clone(), Vec::new());
            Coverage { rules, candidates }.into_any()
        };
        let mut answers = self.round(lists.iter().map(question).collect())?;
        let parts = |_| Ok(read::<Coverage>(answers.next())?.parts);
        lists.iter().map(parts).collect()
    }

    fn round(&mut self, questions: Vec<AnyQuestion>) -> Result<IntoIter<AnyAnswer>, Interrupted> {
        let query = Query {
            questions,
            thinning: self.thinning,
        };
        Ok(self.rows.answer(query)?.0.into_iter())
    }

    /// What an errand finds among at most about `most_rows` of this stage's rows.
    pub fn errand(&mut self, goal: Goal, most_rows: u64) -> Result<Vec<Proposal>, Interrupted> {
        let thinning = self.thinning.times(most_rows as f64 / self.baseline.weight);
        let errand = Errand {
            thinning,
            goal,
            classes: self.totals.len(),
            design_effects: self.space.design_effects(thinning.share()),
        };
        let pulse = &mut || show(self.observer, self.last_step);
        self.rows.run(&errand, self.space, pulse)
    }

    /// Gives `visit` each probe's index and histogram.
    pub fn histograms(
        &mut self,
        basis: &Basis,
        probes: &[Probe],
        mut visit: impl FnMut(usize, &[Pair]),
    ) -> Result<(), Interrupted> {
        let batch = (PAIRS_PER_ROUND / self.space.all_bins()).max(1);
        for (number, probes) in probes.chunks(batch).enumerate() {
            if number > 0 {
                self.pulse()?;
            }
            let (basis, probes) = (basis.clone(), probes.to_vec());
            let histograms = self.ask(Histograms { basis, probes })?;
            for (index, histogram) in histograms.iter().enumerate() {
                visit(number * batch + index, histogram);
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
        let bits = length.objective;
        self.last_step = Step { conditions, bits };
        path.retain(|earlier| earlier.conditions < conditions);
        path.push(self.last_step);
        self.pulse()
    }

    /// Lets the observer stop the search between two steps.
    pub fn pulse(&mut self) -> Result<(), Interrupted> {
        show(self.observer, self.last_step)
    }

    /// The path that has only "no rule".
    pub fn start(&self) -> Vec<Step> {
        vec![Step {
            conditions: 0,
            bits: self.no_rule_bits,
        }]
    }
}

fn show(observer: &mut Observer<'_>, step: Step) -> Result<(), Interrupted> {
    match observer(step) {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(()) => Err(Interrupted::Stopped),
    }
}

fn read<Q: Question>(answer: Option<AnyAnswer>) -> Result<Q::Answer, Interrupted> {
    let mismatch = || Interrupted::Unanswered("the rows answered another query".into());
    answer.and_then(Q::read).ok_or_else(mismatch)
}
