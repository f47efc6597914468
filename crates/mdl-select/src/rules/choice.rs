//! The choice between forms.

use serde::{Deserialize, Serialize};

use super::description::{Description, Grown};
use super::interrupted::Interrupted;
use super::list;
use super::loss::{LevelFit, Lists};
use super::scorecard::{self, Seed};
use super::search::SearchState;
use super::segments;
use super::settings::{Effort, Form};
use super::tuning::list::{
    CATCH_UP_SHARE, PLAIN_TREE, RIVALLED_CONDITIONS, SMALL_CAP, TREE_CLASSES, TREE_ONLY_CLASSES,
};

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
    /// The descriptions of the search's rows, starting from these, which are of fewer rows.
    pub fn grown(self, search: &mut SearchState<'_>, form: Form) -> Result<Self, Interrupted> {
        match search.loss.lists() {
            Lists::None => Ok(Self {
                card: scorecard::grow(search, self.card.map(|(_, seed)| seed))?,
                ..Self::default()
            }),
            Lists::Levels(loss) => self.grown_for_levels(search, loss, form),
            Lists::Classes => self.grown_for_classes(search, form),
        }
    }

    fn grown_for_classes(
        self,
        search: &mut SearchState<'_>,
        form: Form,
    ) -> Result<Self, Interrupted> {
        let suits_tree = form != Form::Scorecard
            && search.totals.len() > TREE_CLASSES
            && search.directions.attributes.is_empty();
        let mut only_lists = suits_tree && search.uncertainty() > TREE_ONLY_CLASSES;
        let mut tree = None;
        if suits_tree && !(search.cap <= SMALL_CAP && (only_lists || form == Form::List)) {
            // The whole tree shows whether the concept is one, whatever the cap.
            let cap = std::mem::replace(&mut search.cap, usize::MAX);
            let whole = list::tree(search);
            search.cap = cap;
            tree = whole?;
            only_lists |= tree.as_ref().is_some_and(|tree| is_plain(search, tree));
            if tree.take_if(|tree| tree.conditions() > cap).is_some() && cap > SMALL_CAP {
                tree = list::tree(search)?;
            }
        }
        if search.cap <= SMALL_CAP
            && (only_lists || form == Form::List)
            && search.settings.event.is_none()
        {
            let list = list::small(search, self.list.as_ref())?;
            if list.is_some() || only_lists {
                return Ok(Self {
                    list,
                    card: None,
                    tree,
                });
            }
        } else if only_lists {
            return Ok(Self {
                tree,
                ..Self::default()
            });
        }
        Ok(Self {
            tree,
            ..self.grown_by_sums(search, form)?
        })
    }

    /// A card, and a list that is grown a rule at a time.
    fn grown_by_sums(self, search: &mut SearchState<'_>, form: Form) -> Result<Self, Interrupted> {
        let mut list = None;
        if let Some(earlier) = self.list.as_ref().filter(|_| self.list_leads(form)) {
            list = list::resume(search, earlier)?;
            // If many more rows add nothing, the concept is that formula.
            if list
                .as_ref()
                .is_some_and(|list| form == Form::List || list.conditions() <= earlier.conditions())
            {
                return Ok(Self {
                    list,
                    ..Self::default()
                });
            }
        }
        let is_decided = self.have_settled(form);
        // A list that fell far behind on fewer rows must show more promise to be grown again.
        let saved = |grown: &Grown| grown.path[0].bits - grown.length.objective;
        let rivals = self.list.as_ref().zip(self.card.as_ref());
        let was_behind =
            rivals.is_some_and(|(list, card)| saved(list) < CATCH_UP_SHARE * saved(&card.0));
        let card = scorecard::grow(search, self.card.map(|(_, seed)| seed))?;
        if form != Form::Scorecard && !is_decided {
            let other = list::grow(
                search,
                card.as_ref().map(|(card, _)| card),
                (form == Form::Either).then_some(was_behind),
                list.is_none(),
            )?;
            list = list
                .into_iter()
                .chain(other)
                .min_by(|a, b| a.length.objective.total_cmp(&b.length.objective));
        }
        Ok(Self {
            list,
            card,
            tree: None,
        })
    }

    fn grown_for_levels(
        self,
        search: &mut SearchState<'_>,
        loss: &dyn LevelFit,
        form: Form,
    ) -> Result<Self, Interrupted> {
        let card = match form {
            Form::List => None,
            _ => scorecard::grow(search, self.card.map(|(_, seed)| seed))?,
        };
        let conditions = card.as_ref().map_or(0, |(card, _)| card.conditions());
        let earlier = self.list.as_ref();
        let list = match form {
            Form::List => segments::grow(search, loss, earlier)?,
            Form::Either
                if conditions <= RIVALLED_CONDITIONS && search.effort != Effort::Sketch =>
            {
                // A long staircase would not beat a few ramps, and would take long to find.
                let cap = 2 * conditions + RIVALLED_CONDITIONS / 2;
                search.within(cap, |search| segments::grow(search, loss, earlier))?
            }
            Form::Either | Form::Scorecard | Form::Linear => None,
        };
        Ok(Self {
            list,
            card,
            tree: None,
        })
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
        let best = if self.list_leads(form) {
            self.list
        } else {
            self.card.map(|(card, _)| card)
        };
        let both = best.into_iter().chain(self.tree);
        both.min_by(|a, b| a.length.objective.total_cmp(&b.length.objective))
    }
}

/// Whether a tree has about one leaf for each class, and leaves little to be said of the labels.
fn is_plain(search: &SearchState<'_>, tree: &Grown) -> bool {
    let most_rules = PLAIN_TREE.0 * search.totals.len() as f64;
    matches!(&tree.description, Description::List(list) if list.rules.len() as f64 <= most_rules)
        && tree.length.labels <= PLAIN_TREE.1 * search.no_rule_bits
}
