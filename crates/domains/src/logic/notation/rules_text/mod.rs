//! A model as a text that a person can edit, and that reads back as the same model.

mod amounts;
mod card;
mod columns;
mod list;
mod reader;
mod writer;

use crate::logic::model::description::Model;
use crate::logic::model::notation::Notation;
use crate::logic::{Durations, Field, Kind, ParseError, Reading, Target};
use reader::Reader;

impl Model {
    /// Reads a model from the text that [`Model::to_rules`] gives, or from one written by hand.
    ///
    /// ```
    /// use domains::logic::Model;
    ///
    /// let (model, _) = Model::from_rules("repaid is no if late_payments > 2, else yes")?;
    /// assert_eq!(model.classes(), ["no", "yes"]);
    /// # Ok::<(), domains::logic::ParseError>(())
    /// ```
    pub fn from_rules(text: &str) -> Result<(Self, Notation), ParseError> {
        let mut reader = Reader::new(text);
        reader.settings()?;
        let declared = reader.parser.fields.clone();
        reader.widenings()?;
        let start = reader.parser.scan;
        let target = reader
            .parser
            .scan
            .word("the name of the predicted column")?;
        reader.parser.scan.expect("is")?;
        let mut body = match card::read(&mut reader)? {
            Some(body) => body,
            None => list::read(&mut reader)?,
        };
        let costs = reader.costs()?;
        let output = match reader.amounts {
            Some(settings) => {
                let risk = settings.read_levels(&mut body, &reader.classes, start)?;
                let fields = &mut reader.parser.fields;
                let is_new = |name: &&String| fields.iter().all(|field| field.name != **name);
                let exposure = risk.exposure.as_ref().filter(is_new);
                fields.extend(exposure.map(|name| Field::new(name, Kind::Numeric)));
                match reader.durations {
                    Some(durations) => Durations { risk, ..durations }.into(),
                    None => risk.into(),
                }
            }
            None => Target::Classes {
                names: reader.classes,
                costs,
            },
        };
        let model = Self {
            target,
            output,
            fields: reader.parser.fields,
            with_empty: reader.parser.with_empty.into_iter().collect(),
            body,
        };
        let model = model.checked().or_else(|error| start.fail(error.0))?;
        let model = model.with_readings(|field, texts| match declared.contains(field) {
            true => Reading::Plain,
            false => Reading::of_texts(texts.iter().copied()),
        });
        Ok((model, reader.notation))
    }
}
