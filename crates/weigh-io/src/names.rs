//! The names of columns.

use foldhash::{HashMap, HashMapExt, HashSet};
use unicode_normalization::UnicodeNormalization;

use crate::error::{quoted, some_quoted};
use crate::limits::LISTED_COLUMNS;

/// A distinct name for each column.
#[derive(Debug)]
pub(crate) struct Names {
    pub all: Vec<String>,
    /// The names as the file has them, with their padding.
    pub written: Vec<String>,
    exact: HashMap<String, usize>,
}

impl Names {
    /// A second `a` becomes `a (2)`, and an unnamed third column `column3`. A program looks for
    /// its columns by their names, so an empty name that is `verbatim` stays.
    pub fn new(written: Vec<String>, verbatim: bool) -> Self {
        let header = || written.iter().map(|name| name.trim());
        let taken: HashSet<&str> = header().collect();
        let mut repeats = HashMap::<&str, usize>::new();
        let (mut names, mut exact) = (Vec::new(), HashMap::new());
        for (column, written) in header().enumerate() {
            let base = match written {
                "" if !verbatim => format!("column{}", column + 1),
                name => name.into(),
            };
            let mut name = base.clone();
            while exact.contains_key(&name) || name != written && taken.contains(name.as_str()) {
                let repeat = repeats.entry(written).or_insert(1);
                *repeat += 1;
                name = format!("{base} ({repeat})");
            }
            exact.insert(name.clone(), column);
            names.push(name);
        }
        Self {
            all: names,
            written,
            exact,
        }
    }

    pub fn is_unnamed(&self, column: usize) -> bool {
        self.written[column].trim().is_empty()
    }

    /// The column of that name, or else the only one that differs from it in case and spacing.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        if let Some(&column) = self.exact.get(name) {
            return Ok(column);
        }
        let wanted = key(name);
        let keys: Vec<String> = self.all.iter().map(|name| key(name)).collect();
        let mut alike = (0..keys.len()).filter(|&column| keys[column] == wanted);
        if let (Some(column), None) = (alike.next(), alike.next()) {
            return Ok(column);
        }
        let cut = |key: &str| key.chars().take(100).collect::<String>();
        let likeness = |key: &String| strsim::jaro_winkler(&cut(key), &cut(&wanted));
        let nearest = keys.iter().map(likeness).zip(&self.all).rev();
        let hint = match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, name)) if likeness > 0.75 => format!("did you mean {}?", quoted(name)),
            _ => format!("there are {}", self.listed()),
        };
        Err(format!("no column is named {}; {hint}", quoted(name)))
    }

    pub fn listed(&self) -> String {
        some_quoted(&self.all, LISTED_COLUMNS)
    }
}

fn key(name: &str) -> String {
    let kept = name.nfkc().filter(|&c| !c.is_whitespace() && c != '_');
    kept.flat_map(char::to_lowercase).collect()
}

/// Whether pandas or readr gave this name to an index that had none.
pub(crate) fn is_index(name: &str) -> bool {
    matches!(name, "Unnamed: 0" | "...1") || name.starts_with("__index_level_")
}
