//! What a column's name says about it.

/// Words for a number or a code that stands for something.
const IDENTIFIERS: &str = "code guid id ident identifier ids key name no nr num number serial \
    uid uuid";

/// Words for the number of a row.
const ROW_NUMBERS: &str = "id idx index key no nr number row serial unnamed";
/// Things that usually have several rows, and of which new ones will come.
const INDIVIDUALS: &str = "account animal author batch case child client cluster customer device \
    driver employee engine family firm household individual machine member participant patient \
    person player respondent sensor session speaker student subj subject unit user vehicle \
    visitor";

/// Things of which the same ones will come again.
const CATEGORIES: &str = "area branch brand category city class country county department \
    district grade kind level neighborhood neighbourhood postal postcode province region sector \
    segment state status type zip zipcode zone";

const TIMES: &str = "date datetime day epoch month period quarter t time timestamp ts week year";

const BIRTHS: &str = "birth birthdate birthday born built dob";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::logic) enum Named {
    /// As a key for certain: `id`, `patient_id`.
    Key,
    /// As a thing that has several rows: `patient`.
    Individual,
    /// As the number or the name of something else: `store_id`.
    Code,
    /// As a category, or the code of one: `region`, `zip_code`.
    Category,
    /// As the time of the row.
    Time,
    /// As a time that belongs to a person or a thing, and not to the row.
    Birth,
    Otherwise,
}

impl Named {
    pub fn of(name: &str) -> Self {
        let words = words(name);
        let has = |list| words.iter().any(|word| is_any(word, list));
        // `num_children` counts something, and `patient_age` measures it.
        let ends_with = |list| words.last().is_some_and(|word| is_any(word, list));
        let is_code = ends_with(IDENTIFIERS) || words.first().is_some_and(|word| word == "id");
        let is_bare = words.len() == 1 && !has("code name num number");
        match () {
            _ if has(BIRTHS) => Self::Birth,
            _ if has(CATEGORIES) => Self::Category,
            _ if is_code && (is_bare || has(INDIVIDUALS)) => Self::Key,
            _ if has(TIMES) => Self::Time,
            _ if is_code && words.len() > 1 => Self::Code,
            _ if ends_with(INDIVIDUALS) && words.len() == 1 => Self::Individual,
            _ => Self::Otherwise,
        }
    }
}

fn is_any(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of a name in lower case: `PatientID`, `patient_id` and `patientid` are the same two.
pub(in crate::logic) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lower_case) = (String::new(), false);
    for letter in name.chars() {
        if !letter.is_alphabetic() || after_lower_case && letter.is_uppercase() {
            spaced.push(' ');
        }
        after_lower_case = letter.is_lowercase();
        spaced.extend(
            letter
                .to_lowercase()
                .filter(|letter| letter.is_alphabetic()),
        );
    }
    let parts = |word: &str| match word.strip_suffix("id") {
        Some(thing) if is_any(thing, INDIVIDUALS) => vec![thing.into(), "id".into()],
        _ => vec![word.to_owned()],
    };
    spaced.split_whitespace().flat_map(parts).collect()
}

/// Whether a column is named as one that only numbers the rows might be, or has no name at all.
pub(in crate::logic) fn is_named_like_an_identifier(name: &str) -> bool {
    let word = name
        .rsplit(|c: char| !c.is_alphabetic())
        .find(|it| !it.is_empty());
    word.is_none_or(|word| {
        is_any(&word.to_lowercase(), ROW_NUMBERS) || word.ends_with("Id") || word.ends_with("ID")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_by_its_words() {
        for (named, names) in [
            (
                Named::Key,
                &["ID", "PatientID", "user_id", "userid", "Subject No."][..],
            ),
            (Named::Individual, &["Subject", "patient"]),
            (Named::Code, &["store_id", "idSchool"]),
            (Named::Category, &["region_id", "zip code", "customer_type"]),
            (Named::Time, &["order date", "Year"]),
            (Named::Birth, &["date_of_birth"]),
            (
                Named::Otherwise,
                &["paid", "patient_age", "num_children", "number", "acid"],
            ),
        ] {
            for name in names {
                assert_eq!(Named::of(name), named, "{name}");
            }
        }
    }
}
