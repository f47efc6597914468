//! A long log, which has one predictor's value in each row, gathered into items.

use foldhash::HashMap;
use weigh::learner_schema::Group;
use weigh::learner_schema::compare::Comparison;

use super::Request;
use crate::{Result, Row};

/// A byte that no UTF-8 text has.
const KEY_SEPARATOR: u8 = 0xFF;

/// One item: a value for each predictor that has one, and the group that it belongs to.
pub(super) type Item = (Vec<Option<f64>>, Option<Group>);

#[derive(Default)]
pub(super) struct Long {
    pub names: Vec<String>,
    places: HashMap<String, Option<usize>>,
    /// Whether the request names the predictors, so that all others are left out.
    are_named: bool,
    /// The number of each item that waits, and how many items have begun.
    items: HashMap<Vec<u8>, usize>,
    begun: usize,
    /// The key of the latest row's item.
    key: Vec<u8>,
    /// The values that wait for the end of the log.
    waiting: Vec<Value>,
    /// By their number, the items that are weighed as soon as they are whole.
    open: HashMap<usize, Item>,
}

#[derive(Clone, Copy)]
struct Value {
    item: usize,
    predictor: usize,
    value: f64,
    group: Option<Group>,
}

impl Long {
    pub fn new(request: &Request) -> Self {
        let wanted = request.predictors.iter().cloned().zip((0..).map(Some));
        let unwanted = request.ignore.iter().map(|name| (name.clone(), None));
        Self {
            names: request.predictors.clone(),
            places: unwanted.chain(wanted).collect(),
            are_named: !request.predictors.is_empty(),
            ..Self::default()
        }
    }

    /// The predictor that a row names in `column`, unless that one is left out.
    pub fn predictor(&mut self, row: &Row, column: usize) -> Result<Option<usize>> {
        let name = row.required(column, "the row names no predictor")?;
        if let Some(&place) = self.places.get(name) {
            return Ok(place);
        }
        if self.are_named {
            return Ok(None);
        }
        if self.names.len() == Comparison::MAX_PREDICTORS {
            return Err(row.error(column, "this column names more than 1,000 predictors"));
        }
        self.places.insert(name.into(), Some(self.names.len()));
        self.names.push(name.into());
        Ok(Some(self.names.len() - 1))
    }

    /// The number of the item that a row names in these `columns`. Without any, each row is an item.
    pub fn item(&mut self, row: &Row, columns: &[usize]) -> Result<usize> {
        self.key.clear();
        for &column in columns {
            let part = row.required(column, "the row names no item")?;
            self.key.extend(part.bytes().chain([KEY_SEPARATOR]));
        }
        if let Some(&item) = self.items.get(&self.key) {
            return Ok(item);
        }
        if !self.key.is_empty() {
            self.items.insert(self.key.clone(), self.begun);
        }
        self.begun += 1;
        Ok(self.begun - 1)
    }

    /// Keeps these `values` of an `item`, each with its predictor, until the log ends.
    pub fn hold(
        &mut self,
        item: usize,
        values: impl Iterator<Item = (usize, f64)>,
        group: Option<Group>,
    ) {
        let values = values.map(|(predictor, value)| Value {
            item,
            predictor,
            value,
            group,
        });
        self.waiting.extend(values);
    }

    /// Adds a predictor's value to the latest row's `item`, and gives the item once it is whole. An
    /// item without a key is whole at once, and a predictor's second value begins its item anew.
    pub fn complete(
        &mut self,
        item: usize,
        said: (usize, f64),
        group: Option<Group>,
    ) -> Option<Item> {
        let empty = || (vec![None; self.names.len()], group);
        let open = self.open.entry(item).or_insert_with(empty);
        let earlier = open.0[said.0].map(|_| std::mem::replace(open, empty()));
        open.0[said.0] = Some(said.1);
        if !self.key.is_empty() {
            if open.0.contains(&None) {
                return earlier;
            }
            self.items.remove(&self.key);
        }
        self.open.remove(&item)
    }

    /// Ends the log, so that items which are not whole join those that wait.
    pub fn close(&mut self) {
        for (item, (values, group)) in std::mem::take(&mut self.open) {
            let values = values.into_iter().enumerate();
            self.hold(item, values.filter_map(|it| Some((it.0, it.1?))), group);
        }
        self.waiting.sort_by_key(|it| (it.item, it.predictor));
    }

    /// How many of the items that wait have several values of one predictor.
    pub fn repeated_items(&self) -> usize {
        let is_repeat = |two: &[Value]| two[0].predictor == two[1].predictor;
        let items = self.waiting.chunk_by(|a, b| a.item == b.item);
        items.filter(|item| item.windows(2).any(is_repeat)).count()
    }

    /// The items that wait, in the order in which they began. A predictor with several values for
    /// one item gets their mean.
    pub fn rest(&self) -> impl Iterator<Item = Item> {
        self.waiting.chunk_by(|a, b| a.item == b.item).map(|item| {
            let mut values = vec![None; self.names.len()];
            for repeats in item.chunk_by(|a, b| a.predictor == b.predictor) {
                let each = || repeats.iter().map(|one| one.value);
                let mean = each().sum::<f64>() / repeats.len() as f64;
                // Rounding must not carry the mean out of the range.
                let (least, most) = (
                    each().fold(f64::MAX, f64::min),
                    each().fold(f64::MIN, f64::max),
                );
                values[repeats[0].predictor] = Some(mean.clamp(least, most));
            }
            (values, item[0].group)
        })
    }
}
