//! The names of columns.

use foldhash::{HashMap, HashMapExt, HashSet};
use unicode_normalization::UnicodeNormalization;

use crate::error::{quoted, some_of};

/// A distinct name for each column.
#[derive(Debug)]
pub(crate) struct Names {
    names: Vec<String>,
    unnamed: Vec<bool>,
    exact: HashMap<String, usize>,
}

impl Names {
    /// An unnamed third column becomes `column3`, and a second `a` becomes `a (2)`.
    pub fn new(header: &[String]) -> Self {
        Self::filled(header, |column| format!("column{}", column + 1))
    }

    /// As [`Names::new`], but an empty name stays, since a program will look for the column by it.
    pub fn verbatim(header: &[String]) -> Self {
        Self::filled(header, |_| String::new())
    }

    fn filled(header: &[String], unnamed: fn(usize) -> String) -> Self {
        let taken: HashSet<&str> = header.iter().map(String::as_str).collect();
        let mut repeats = HashMap::<&str, usize>::new();
        let (mut names, mut exact) = (Vec::new(), HashMap::new());
        for (column, written) in header.iter().enumerate() {
            let base = match written.as_str() {
                "" => unnamed(column),
                name => name.into(),
            };
            let mut name = base.clone();
            while exact.contains_key(&name) || name != *written && taken.contains(name.as_str()) {
                let repeat = repeats.entry(written).or_insert(1);
                *repeat += 1;
                name = format!("{base} ({repeat})");
            }
            exact.insert(name.clone(), column);
            names.push(name);
        }
        Self {
            names,
            unnamed: header.iter().map(String::is_empty).collect(),
            exact,
        }
    }

    pub fn all(&self) -> &[String] {
        &self.names
    }

    pub fn is_unnamed(&self, column: usize) -> bool {
        self.unnamed[column]
    }

    pub fn exactly(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied()
    }

    /// The column of that name, or else the only one that differs from it in case and spacing.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        if let Some(column) = self.exactly(name) {
            return Ok(column);
        }
        let wanted = key(name);
        let keys: Vec<String> = self.names.iter().map(|name| key(name)).collect();
        let mut alike = (0..keys.len()).filter(|&column| keys[column] == wanted);
        if let (Some(column), None) = (alike.next(), alike.next()) {
            return Ok(column);
        }
        let cut = |key: &str| key.chars().take(100).collect::<String>();
        let likeness = |key: &String| strsim::jaro_winkler(&cut(key), &cut(&wanted));
        let nearest = keys.iter().map(likeness).zip(&self.names).rev();
        let hint = match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, name)) if likeness > 0.75 => format!("did you mean {}?", quoted(name)),
            _ => format!("there are {}", self.listed()),
        };
        Err(format!("no column is named {}; {hint}", quoted(name)))
    }

    pub fn listed(&self) -> String {
        some_of(self.names.iter().map(|name| quoted(name)), 12)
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
