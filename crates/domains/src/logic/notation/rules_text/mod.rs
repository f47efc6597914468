//! A model as a text that a person can edit, and that reads back as the same model.

mod card;
mod list;
mod reader;
mod settings;
mod writer;

use crate::logic::notation::formula::Parser;
use crate::logic::{Body, Model, Notation, ParseError, Reading};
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
        let mut reader = Reader {
            parser: Parser::new(text),
            ..Reader::default()
        };
        let notation = reader.settings()?;
        let declared = reader.parser.fields.clone();
        reader.widenings()?;
        let start = *reader.scan();
        let target = reader.scan().word("the name of the predicted column")?;
        reader.scan().expect("is")?;
        let mut body = match reader.choice()? {
            Some(choice) => reader.card(choice)?.into(),
            None => Body::Formula(reader.list()?),
        };
        let model = Self {
            target,
            output: reader.output(&mut body, start)?,
            fields: reader.parser.fields,
            with_empty: reader.parser.with_empty.into_iter().collect(),
            body,
        };
        let model = model.checked().or_else(|error| start.fail(error.0))?;
        let model = model.with_readings(|field, texts| match declared.contains(field) {
            true => Reading::Plain,
            false => Reading::of_texts(texts.iter().copied()),
        });
        Ok((model, notation))
    }
}
