//! A long log, which has one predictor's value in each row, gathered into items.

use foldhash::HashMap;
use weigh::learner_schema::Group;
use weigh::learner_schema::compare::Comparison;

use super::Request;
use crate::{Result, Row};

/// One item: a value for each predictor that has one, and the group that it belongs to.
pub(super) type Item = (Vec<Option<f64>>, Option<Group>);

#[derive(Default)]
pub(super) struct Long {
    pub names: Vec<String>,
    places: HashMap<String, Option<usize>>,
    /// Whether the request names the predictors, so that all others are left out.
    are_named: bool,
    /// The number of each item that waits, and how many items have begun.
    items: HashMap<String, usize>,
    begun: usize,
    /// The values that wait, by the number of their item.
    waiting: Vec<Value>,
    /// The same, for items that are weighed as soon as they are whole.
    open: HashMap<usize, Item>,
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub item: usize,
    pub predictor: usize,
    pub value: f64,
    pub group: Option<Group>,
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
        let name = row
            .text(column)
            .ok_or_else(|| row.error(column, "the row names no predictor"))?;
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

    /// The number of the item that a row names in `column`. Without one, each row is an item.
    pub fn item(&mut self, row: &Row, column: Option<usize>) -> Result<usize> {
        if let Some(column) = column {
            let key = row
                .text(column)
                .ok_or_else(|| row.error(column, "the row names no item"))?;
            if let Some(&item) = self.items.get(key) {
                return Ok(item);
            }
            self.items.insert(key.into(), self.begun);
        }
        self.begun += 1;
        Ok(self.begun - 1)
    }

    /// Keeps a value until the log ends.
    pub fn hold(&mut self, value: Value) {
        self.waiting.push(value);
    }

    /// Adds a value to the item with this `key`, and gives the item once it is whole. An item
    /// without a key is whole at once, and a predictor's second value begins its item anew.
    pub fn complete(&mut self, value: Value, key: Option<&str>) -> Option<Item> {
        let empty = || (vec![None; self.names.len()], value.group);
        let item = self.open.entry(value.item).or_insert_with(empty);
        let is_repeat = item.0[value.predictor].is_some();
        let earlier = is_repeat.then(|| std::mem::replace(item, empty()));
        item.0[value.predictor] = Some(value.value);
        if let Some(key) = key {
            if item.0.contains(&None) {
                return earlier;
            }
            self.items.remove(key);
        }
        self.open.remove(&value.item)
    }

    /// Ends the log, so that items which are not whole join those that wait.
    pub fn close(&mut self) {
        for (item, (values, group)) in self.open.drain() {
            let values = values.into_iter().enumerate();
            let value = |(predictor, value): (usize, Option<f64>)| {
                Some(Value {
                    item,
                    predictor,
                    value: value?,
                    group,
                })
            };
            self.waiting.extend(values.filter_map(value));
        }
        self.waiting
            .sort_by_key(|value| (value.item, value.predictor));
    }

    /// The items that wait, in the order in which they began. A predictor with several values for
    /// one item gets their mean.
    pub fn rest(&self) -> impl Iterator<Item = Item> + Clone {
        let count = self.names.len();
        self.waiting
            .chunk_by(|a, b| a.item == b.item)
            .map(move |item| {
                let mut values = vec![None; count];
                for repeats in item.chunk_by(|a, b| a.predictor == b.predictor) {
                    let each = || repeats.iter().map(|one| one.value);
                    let mean = each().sum::<f64>() / repeats.len() as f64;
                    // Rounding must not carry the mean out of the range.
                    let (least, greatest) = (
                        each().fold(f64::MAX, f64::min),
                        each().fold(f64::MIN, f64::max),
                    );
                    values[repeats[0].predictor] = Some(mean.clamp(least, greatest));
                }
                (values, item[0].group)
            })
    }
}
