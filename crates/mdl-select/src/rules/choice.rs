//! The choice between forms.

use itertools::chain;
use serde::{Deserialize, Serialize};

use super::description::{Description, Grown};
use super::interrupted::Interrupted;
use super::loss::{LevelFit, Lists};
use super::scorecard::{self, Seed};
use super::search::SearchState;
use super::settings::{Effort, Form};
use super::tuning::list::{
    CATCH_UP_SHARE, PLAIN_TREE, RIVALLED_CONDITIONS, SMALL_CAP, TREE_CLASSES, TREE_ONLY_CLASSES,
};
use super::{list, segments};

/// The description that uses no attribute.
pub(super) fn no_rule(search: &mut SearchState<'_>) -> Result<Grown, Interrupted> {
    if matches!(search.loss.lists(), Lists::Classes) {
        Ok(list::no_rule(search))
    } else {
        scorecard::bare(search)
    }
}

/// The best description of each form, where that is shorter than "no rule".
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Rivals {
    list: Option<Grown>,
    card: Option<(Grown, Seed)>,
    /// A list that spells out a tree. It is grown anew at each stage.
    tree: Option<Grown>,
}

impl Rivals {
    /// Makes them descriptions of the search's rows. They start from those of fewer rows.
    pub fn grow(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        match search.loss.lists() {
            Lists::None => self.grow_card(search),
            Lists::Levels(loss) => self.grow_for_levels(search, loss),
            Lists::Classes => self.grow_for_classes(search),
        }
    }

    fn grow_card(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        self.card = scorecard::grow(search, self.card.take().map(|(_, seed)| seed))?;
        Ok(())
    }

    fn grow_for_classes(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        let (form, cap) = (search.settings.form, search.cap);
        let suits_tree = form != Form::Scorecard
            && search.totals.len() > TREE_CLASSES
            && search.directions.attributes.is_empty();
        let mut only_lists = suits_tree && search.uncertainty() > TREE_ONLY_CLASSES;
        let wants_small = |only_lists| cap <= SMALL_CAP && (only_lists || form == Form::List);
        self.tree = None;
        if suits_tree && !wants_small(only_lists) {
            // The whole tree shows whether the concept is one, whatever the cap.
            search.cap = usize::MAX;
            self.tree = list::tree(search)?;
            search.cap = cap;
            only_lists |= (self.tree.as_ref()).is_some_and(|tree| is_plain(search, tree));
            if self.tree.take_if(|tree| tree.conditions() > cap).is_some() && cap > SMALL_CAP {
                self.tree = list::tree(search)?;
            }
        }
        let mut small = None;
        if wants_small(only_lists) && search.settings.event.is_none() {
            small = list::small(search, self.list.as_ref())?;
        }
        if small.is_none() && !only_lists {
            return self.grow_by_sums(search);
        }
        (self.list, self.card) = (small, None);
        Ok(())
    }

    /// A card, and a list that is grown a rule at a time.
    fn grow_by_sums(&mut self, search: &mut SearchState<'_>) -> Result<(), Interrupted> {
        let (form, mut list) = (search.settings.form, None);
        if let Some(earlier) = self.list.as_ref().filter(|_| self.list_leads(form)) {
            list = list::resume(search, earlier)?;
            // If many more rows add nothing, the concept is that formula.
            let is_final =
                |it: &Grown| form == Form::List || it.conditions() <= earlier.conditions();
            if list.as_ref().is_some_and(is_final) {
                (self.list, self.card) = (list, None);
                return Ok(());
            }
        }
        let is_decided = self.have_settled(form);
        // A list that fell far behind on fewer rows must show more promise to be grown again.
        let saved = |grown: &Grown| grown.path[0].bits - grown.length.objective;
        let rivals = self.list.as_ref().zip(self.card.as_ref());
        let was_behind =
            rivals.is_some_and(|(list, card)| saved(list) < CATCH_UP_SHARE * saved(&card.0));
        self.grow_card(search)?;
        if form != Form::Scorecard && !is_decided {
            let card = self.card.as_ref().map(|(card, _)| card);
            let was_behind = (form == Form::Either).then_some(was_behind);
            let other = list::grow(search, card, was_behind, list.is_none())?;
            list = shorter(list, other);
        }
        self.list = list;
        Ok(())
    }

    fn grow_for_levels(
        &mut self,
        search: &mut SearchState<'_>,
        loss: &dyn LevelFit,
    ) -> Result<(), Interrupted> {
        if search.settings.form != Form::List {
            self.grow_card(search)?;
        }
        let conditions = self.card.as_ref().map_or(0, |(card, _)| card.conditions());
        let is_rivalled =
            conditions <= RIVALLED_CONDITIONS && search.settings.effort != Effort::Sketch;
        let cap = match search.settings.form {
            Form::List => usize::MAX,
            // A long staircase would not beat a few ramps, and would take long to find.
            Form::Either if is_rivalled => 2 * conditions + RIVALLED_CONDITIONS / 2,
            _ => {
                self.list = None;
                return Ok(());
            }
        };
        self.list = search.within(cap, |search| {
            segments::grow(search, loss, self.list.as_ref())
        })?;
        Ok(())
    }

    /// Whether a card leads that more rows would only refit.
    pub fn have_settled(&self, form: Form) -> bool {
        !self.list_leads(form) && self.card.as_ref().is_some_and(|(_, seed)| seed.is_settled)
    }

    fn list_leads(&self, form: Form) -> bool {
        match (&self.list, &self.card) {
            (Some(list), Some((card, _))) if form == Form::Either => {
                list.length.objective <= card.length.objective
            }
            (list, _) => list.is_some() || form == Form::List,
        }
    }

    pub fn best(self, form: Form) -> Option<Grown> {
        match self.list_leads(form) {
            true => shorter(self.list, self.tree),
            false => shorter(self.card.map(|(card, _)| card), self.tree),
        }
    }
}

/// Whether a tree has about one leaf for each class, and leaves little to be said of the labels.
fn is_plain(search: &SearchState<'_>, tree: &Grown) -> bool {
    let most_rules = PLAIN_TREE.0 * search.totals.len() as f64;
    matches!(&tree.description, Description::List(list) if list.rules.len() as f64 <= most_rules)
        && tree.length.labels <= PLAIN_TREE.1 * search.no_rule_bits
}

fn shorter(first: Option<Grown>, second: Option<Grown>) -> Option<Grown> {
    chain(first, second).min_by(|a, b| a.length.objective.total_cmp(&b.length.objective))
}
