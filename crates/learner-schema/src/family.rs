//! What a domain tells the loop.

use crate::{Candidate, Change, Entry, Field, Retirement};

/// A family of hypotheses, with the elements of Laird's schema that depend on the domain.
///
/// Only [`predict`](Self::predict) is required.
///
/// | Laird's element | method | default |
/// | --- | --- | --- |
/// | example length | [`length`](Self::length) | 1 |
/// | hypothesis family | [`predict`](Self::predict), [`nth`](Self::nth) | those given to [`Race::admit`](crate::Race::admit) |
/// | divergence | [`divergence`](Self::divergence) | the whole length if unequal |
/// | introduction schedule | [`introduce`](Self::introduce) | fill free places from `nth` |
/// | retention | [`retain`](Self::retain) | [`Rules::retention`](crate::Rules::retention) |
/// | syntactic preference | [`complexity`](Self::complexity) | the earliest admitted |
///
/// A step calls [`score`](Self::score) and [`update`](Self::update) on each hypothesis, then
/// [`observe`](Self::observe), [`changed`](Self::changed), [`retain`](Self::retain),
/// [`retired`](Self::retired) and [`introduce`](Self::introduce). So a hypothesis is never scored
/// on an example that it, or the family that proposed it, has seen.
pub trait Family: Sync {
    /// What is known of an example beforehand: a row, the times of a day, or `()` in a sequence.
    type Input: ?Sized + Sync;
    /// What is predicted. It is cloned only while some hypothesis has a latency.
    type Value: Clone + PartialEq + Sync;
    /// One hypothesis, with any state that it keeps.
    type Hypothesis: Send + Sync;

    /// The size of field from which scoring is spread over threads. Lower it for slow hypotheses.
    const PARALLEL_FROM: usize = 8192;

    /// What `hypothesis` predicts, or `None` if it abstains.
    ///
    /// `past` holds exactly the last [`latency`](Self::latency) values, oldest first.
    fn predict(
        &self,
        hypothesis: &Self::Hypothesis,
        input: &Self::Input,
        past: &[Self::Value],
    ) -> Option<Self::Value>;

    /// How many past values `hypothesis` reads (Laird's λ). It is asked once, on admission.
    fn latency(&self, _hypothesis: &Self::Hypothesis) -> usize {
        0
    }

    /// Laird's |x|. An example of length 0 is evidence for nothing, and nobody is scored on it.
    fn length(&self, _value: &Self::Value) -> f64 {
        1.0
    }

    /// Laird's xΔy: how much of `value` was predicted wrongly, from 0 to its length.
    fn divergence(&self, value: &Self::Value, prediction: &Self::Value) -> f64 {
        f64::from(value != prediction) * self.length(value)
    }

    /// The divergence of `hypothesis` on one example, or `None` if it abstains.
    ///
    /// Replace it where that is known without building the prediction. Whether to abstain must not
    /// depend on whether the prediction would be right.
    fn score(
        &self,
        hypothesis: &Self::Hypothesis,
        input: &Self::Input,
        value: &Self::Value,
        past: &[Self::Value],
    ) -> Option<f64> {
        let prediction = self.predict(hypothesis, input, past)?;
        Some(self.divergence(value, &prediction))
    }

    /// Lets a hypothesis that keeps state learn from an example, after it has been scored.
    /// `divergence` is `None` if it made no prediction.
    fn update(
        &self,
        _hypothesis: &mut Self::Hypothesis,
        _input: &Self::Input,
        _value: &Self::Value,
        _divergence: Option<f64>,
    ) {
    }

    /// Shows the family an example, for its running statistics, after the field has been scored.
    fn observe(
        &mut self,
        _input: &Self::Input,
        _value: &Self::Value,
        _field: &Field<Self::Hypothesis>,
    ) {
    }

    /// The family as a list, simplest first, counted from 0. `None` is its end.
    ///
    /// Every hypothesis in it gets a turn. While some wait for a place, the field keeps the better
    /// half of those that have had theirs, and the rest make room.
    fn nth(&self, _index: u64) -> Option<Self::Hypothesis> {
        None
    }

    /// Proposes hypotheses, before the first example and after each one.
    ///
    /// Each that finds the field full takes the place of the least promising.
    fn introduce(
        &mut self,
        field: &Field<Self::Hypothesis>,
        fresh: &mut Vec<Candidate<Self::Hypothesis>>,
    ) {
        let listed = (field.proposed()..).map_while(|index| self.nth(index));
        fresh.extend(listed.take(field.vacancies()).map(Candidate::new));
    }

    /// Whether to keep an entry. `None` leaves that to [`Rules::retention`](crate::Rules::retention).
    fn retain(
        &self,
        _entry: &Entry<Self::Hypothesis>,
        _field: &Field<Self::Hypothesis>,
    ) -> Option<bool> {
        None
    }

    /// Hands back an entry that has left the field, so that it can be proposed again later.
    fn retired(&mut self, _entry: Entry<Self::Hypothesis>, _reason: Retirement) {}

    /// Says that the source has changed. `field` still shows the records, which then start afresh.
    fn changed(&mut self, _change: Change, _field: &Field<Self::Hypothesis>) {}

    /// Of equally reliable hypotheses, the least complex is preferred.
    fn complexity(&self, _hypothesis: &Self::Hypothesis) -> f64 {
        0.0
    }
}
