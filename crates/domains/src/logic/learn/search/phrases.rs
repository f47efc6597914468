//! Free text: which columns hold it, and which of their words and pairs of words are searched.
//!
//! A column has far more phrases than a search can take as attributes. One look at the labels of a
//! sample keeps the most telling, and each of those is then priced as a choice among all that could
//! have been kept. A phrase that few people wrote is never among them, so no model quotes a person.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use itertools::{Itertools, izip};
use serde::{Deserialize, Serialize};

use super::census::ColumnTotal;
use super::tuning::{
    BYTES_A_PHRASE, COPIES_A_WRITER, JUDGED_TEXTS, KEPT_PHRASES, LEAST_GAIN, LEAST_MEAN_WORDS,
    LEAST_TEXTS, LEAST_WRITERS, REPORTED_PHRASES, STOCK_TEXTS,
};
use crate::logic::data::table::Rarity;
use crate::logic::data::table::words::{Role, each_word, words_of};
use crate::logic::{Cell, Meaning, Values};

impl ColumnTotal {
    /// Whether its texts are sentences too rare to be named whole, beside no long list of categories.
    pub(super) fn is_free_text(&self) -> bool {
        if let Meaning::Words | Meaning::Labels | Meaning::Ordered = self.meaning {
            return self.meaning == Meaning::Words;
        }
        let rarity = Rarity::of(self.known, self.levels.values().copied());
        let (common, rare): (Vec<_>, Vec<_>) =
            (self.levels.iter()).partition(|(text, rows)| rarity.may_name(text, **rows));
        let mut common = Vec::from_iter(common.into_iter().map(|(_, &rows)| rows));
        common.sort_unstable_by(|a, b| b.cmp(a));
        let rare_rows = self.known - common.iter().sum::<u64>();
        // Only spaces count here, or paths and serial numbers would be sentences.
        let length = |text: &str| {
            let pieces = text
                .split_whitespace()
                .filter(|piece| piece.contains(char::is_alphabetic));
            pieces
                .count()
                .max(text.chars().filter(|&c| Role::of(c) == Role::Word).count())
        };
        let sample = rare.iter().step_by(rare.len() / JUDGED_TEXTS + 1);
        let lengths = Vec::from_iter(sample.map(|(text, _)| length(text)));
        rare_rows >= LEAST_TEXTS.max(common.iter().skip(STOCK_TEXTS).sum())
            && lengths.iter().sum::<usize>() >= LEAST_MEAN_WORDS * lengths.len()
    }
}

/// What a partition needs to count phrases. A phrase that one person keeps writing counts once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Phrases {
    /// The fields of free text.
    pub fields: Vec<usize>,
    /// The numbers that tell amounts apart.
    pub cuts: Vec<f64>,
    /// The columns that name the writers, of which the first counts. With none, each text is another's.
    pub keys: Vec<String>,
    /// The writer of each row, where no column of the table names it.
    #[serde(skip)]
    pub writers: Option<Arc<[u32]>>,
}

/// The labels of the rows that have each phrase of a column. It adds up over partitions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct PhraseCounts {
    all: Count,
    /// The phrase with no words stands for the empty cells.
    phrases: BTreeMap<String, Count>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Count {
    /// The weight of each class.
    classes: BTreeMap<usize, f64>,
    /// The hashes of its writers, until there are enough.
    writers: BTreeSet<u64>,
}

impl Count {
    fn add(
        &mut self,
        classes: impl IntoIterator<Item = (usize, f64)>,
        writers: impl IntoIterator<Item = u64>,
    ) {
        for (class, weight) in classes {
            *self.classes.entry(class).or_default() += weight;
        }
        if self.writers.len() < LEAST_WRITERS {
            self.writers.extend(writers);
        }
    }

    /// The nats of the labels of the rows `within` that are saved by telling these from the others.
    fn gain(&self, within: &Self) -> f64 {
        let [own, all] = [self, within].map(|count| count.classes.values().sum::<f64>());
        let term = |seen: f64, expected: f64| match seen > 0.0 && expected > 0.0 {
            true => seen * (seen / expected).ln(),
            false => 0.0,
        };
        let of_class = |(class, &total): (&usize, &f64)| {
            let (inside, expected) = (*self.classes.get(class).unwrap_or(&0.0), total * own / all);
            term(inside, expected) + term(total - inside, total - expected)
        };
        within.classes.iter().map(of_class).sum()
    }
}

/// A number for a `cell` that is the same in every partition.
pub(super) fn writer(cell: Cell<'_>) -> Option<u64> {
    let hasher = FixedState::default();
    match cell {
        Cell::Missing => None,
        Cell::Number(number) => Some(hasher.hash_one(number.to_bits())),
        Cell::Text(text) => Some(hasher.hash_one(text)),
    }
}

/// The different words and pairs of words among some `words`.
fn phrases(words: &str) -> Vec<&str> {
    let mut all = Vec::from_iter(words.is_empty().then_some(""));
    let mut before: Option<(&str, &str)> = None;
    for (word, rest) in each_word(words) {
        all.push(word);
        all.extend(before.map(|(first, from)| &from[..first.len() + 1 + word.len()]));
        before = Some((word, rest));
    }
    all
}

impl PhraseCounts {
    /// Of these `rows` of a column's `texts`, each with its class, its weight and perhaps its writer.
    /// Phrases that come less than `least` times are left out.
    pub fn of(texts: &Values, rows: &[(usize, (usize, f64), Option<u64>)], least: usize) -> Self {
        let words = |row| match texts.cell(row) {
            Cell::Text(text) => Some(words_of(text)),
            _ => None,
        };
        let words = Vec::from_iter(rows.iter().map(|row| words(row.0)));
        let phrases = |words| match words {
            Some("") => Vec::new(),
            words => phrases(words.unwrap_or_default()),
        };
        // Each phrase is looked up once, and then known by its number.
        let (mut numbers, mut uses) = (HashMap::default(), Vec::new());
        numbers.reserve(words.iter().flatten().map(String::len).sum::<usize>() / BYTES_A_PHRASE);
        let mut number = |phrase| {
            let number = *numbers.entry(phrase).or_insert_with(|| {
                uses.push((phrase, 0));
                uses.len() - 1
            });
            uses[number].1 += 1;
            number
        };
        let of_row = |words| phrases(words).into_iter().map(&mut number).collect_vec();
        let of_rows = words.iter().map(Option::as_deref).map(of_row).collect_vec();

        let mut common = Vec::from_iter(uses.iter().positions(|&(_, uses)| uses >= least));
        common.sort_unstable_by_key(|&number| (usize::MAX - uses[number].1, uses[number].0));
        common.truncate(REPORTED_PHRASES);
        let mut places = vec![u32::MAX; uses.len()];
        (common.iter().zip(0..)).for_each(|(&number, place)| places[number] = place);
        let mut counts = vec![(usize::MAX, Count::default()); common.len()];
        let (mut all, mut copies) = (Count::default(), HashMap::<_, usize>::default());
        for (&(row, label, named), words, own) in izip!(rows, &words, of_rows) {
            let copies = copies.entry(words).or_default();
            let unnamed = FixedState::default().hash_one((words, *copies / COPIES_A_WRITER));
            let writer = Some(named.unwrap_or(unnamed));
            *copies += 1;
            all.add([label], writer);
            for number in own {
                if let Some((last_row, count)) = counts.get_mut(places[number] as usize)
                    && std::mem::replace(last_row, row) != row
                {
                    count.add([label], writer);
                }
            }
        }
        let owned = |(number, (_, count)): (usize, _)| (uses[number].0.to_owned(), count);
        Self {
            all,
            phrases: common.into_iter().zip(counts).map(owned).collect(),
        }
    }

    pub fn merge(&mut self, later: Self) {
        self.all.add(later.all.classes, later.all.writers);
        for (phrase, count) in later.phrases {
            self.phrases
                .entry(phrase)
                .or_default()
                .add(count.classes, count.writers);
        }
    }

    /// The phrases that say most of the labels, in order, and how many they were chosen from. A pair
    /// must say something that neither of its words does.
    pub fn telling(&self) -> (Vec<String>, usize) {
        let is_common = |(phrase, count): &(&String, &Count)| {
            phrase.is_empty() || count.writers.len() >= LEAST_WRITERS
        };
        let gain = |(phrase, count): (&'_ String, &Count)| {
            let words = phrase
                .split_once(' ')
                .into_iter()
                .flat_map(<[&str; 2]>::from);
            let wholes = words
                .filter_map(|word| self.phrases.get(word))
                .chain([&self.all]);
            let gain = wholes
                .map(|whole| count.gain(whole))
                .fold(f64::INFINITY, f64::min);
            // Sums in another order differ in their last digits, which must not decide a tie.
            (-(1e6 * gain).round() as i64, phrase.clone())
        };
        let mut gains = Vec::from_iter(self.phrases.iter().filter(is_common).map(gain));
        let offered = gains.len();
        gains.retain(|&(gain, _)| -gain as f64 >= 1e6 * LEAST_GAIN);
        gains.sort_unstable();
        let kept = gains
            .into_iter()
            .take(KEPT_PHRASES)
            .map(|(_, phrase)| phrase);
        (Vec::from_iter(BTreeSet::from_iter(kept)), offered)
    }
}
