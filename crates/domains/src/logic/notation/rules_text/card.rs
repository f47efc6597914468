//! Reading a table of points.

use std::collections::{BTreeMap, HashSet};

use evidence_math::Probability;
use mdl_select::rules::POINTS_PER_BIT;

use super::reader::Reader;
use super::settings::change;
use crate::logic::model::points_of;
use crate::logic::notation::formula::{Name, Parsed};
use crate::logic::{
    Choice, Curve, Effects, Kind, Link, Odds, Per, Points, Scorecard, Shape, Slope,
};
use crate::logic::{Term, time};

impl Reader<'_> {
    /// How a scorecard decides, unless the text goes on as a formula does.
    pub fn choice(&mut self) -> Parsed<Option<Choice>> {
        if self.scan().keyword("the class with the most points") {
            return Ok(Some(Choice::Most { start: Vec::new() }));
        }
        let mut ahead = *self.scan();
        if self.amounts.is_some() && ahead.number().is_ok() && ahead.keyword("before the points") {
            self.class()?;
            *self.scan() = ahead;
            return Ok(Some(Choice::Amount));
        }
        // `bad from 20 points on, else good`, or `bad above 20 points, else good`.
        let mut ahead = *self.scan();
        if ahead.sees(&["always"]) || ahead.word("").is_err() || !ahead.sees(&["from", "above"]) {
            return Ok(None);
        }
        let (event, scan) = (self.class()?, self.scan());
        let inclusive = !scan.keyword("above") && scan.keyword("from");
        let points = scan.number()?;
        scan.expect("points")?;
        scan.keyword("on");
        scan.symbol(",");
        scan.expect("else")?;
        let at = *scan;
        if self.class()? == event || self.classes.len() != 2 {
            return at
                .fail("a cut-off lies between two different classes, and there must be no more");
        }
        Ok(Some(Choice::Cutoff {
            event,
            points,
            inclusive,
        }))
    }

    /// The rest of a scorecard that decides by this `choice`.
    pub fn card(&mut self, mut choice: Choice) -> Parsed<Scorecard> {
        let is_single = !matches!(choice, Choice::Most { .. });
        let (mut start, mut even) = (Vec::new(), None);
        let (mut terms, mut averages) = (Vec::new(), Vec::new());
        let (mut doubling, mut link) = (POINTS_PER_BIT, Link::SOFTMAX);
        while !self.scan().is_at_end() {
            if self.scan().keyword("points if") {
                let when = Some(self.parser.formula()?);
                self.scan().expect(":")?;
                terms.push(Term::fixed(when, nonzero(self.points(is_single)?)));
            } else if self.scan().keyword("points for") {
                terms.push(self.column(is_single)?);
            } else if !terms.is_empty() && self.scan().keyword("points on average :") {
                averages.resize(terms.len() - 1, Vec::new());
                averages.push(nonzero(self.points(is_single)?));
            } else if self.scan().keyword("points to start :") {
                start = self.points(is_single)?;
                terms.extend(is_single.then(|| Term::fixed(None, nonzero(start.clone()))));
            } else if self.scan().keyword("odds even at :") {
                even = Some(self.points(is_single)?);
            } else if self.scan().keyword("odds double with :") {
                doubling = self.scan().number()?;
            } else if self.scan().keyword("odds of each class against the rest") {
                link = Link::EachAgainstRest;
            } else if self.scan().keyword("odds blended by :") {
                let (at, blend) = (*self.scan(), Probability::new(self.scan().number()?));
                let blend = blend.or_else(|_| at.expected("a share below 1"))?;
                link = Link::Shared { blend };
            } else {
                return (self.scan())
                    .expected("`points for COLUMN`, `points if CONDITION` or the end");
            }
        }
        let totals = if is_single { 1 } else { self.classes.len() };
        let dense = |points: &Points| (0..totals).map(|total| points_of(points, total)).collect();
        let odds = |usual: Points| Odds {
            even: dense(&even.unwrap_or(usual)),
            doubling,
            link,
        };
        Ok(Scorecard {
            odds: match &mut choice {
                Choice::Cutoff { points, .. } => odds(vec![(0, *points)]),
                Choice::Amount => Odds::NONE,
                Choice::Most { start: own } => {
                    *own = dense(&start);
                    odds(Vec::new())
                }
            },
            conditions: terms.iter().map(Term::conditions).sum(),
            terms,
            choice,
            averages,
        })
    }

    /// The points of each class, or the one number of a card that `is_single` and has one total.
    fn points(&mut self, is_single: bool) -> Parsed<Points> {
        let (at, effects) = (*self.scan(), self.amounts.as_ref().map(|it| it.effects));
        if effects.is_none() && !is_single {
            return self.numbers_by_class();
        }
        match change(effects.unwrap_or(Effects::Add), self.scan())? {
            points if effects != Some(Effects::Multiply) => Ok(vec![(0, points)]),
            share if share > -1.0 => Ok(vec![(0, share.ln_1p())]),
            _ => at.fail("an amount cannot fall by 100% or more"),
        }
    }

    /// What follows `points for`.
    fn column(&mut self, is_single: bool) -> Parsed<Term> {
        let (at, name) = (*self.scan(), self.parser.name()?);
        // A colon or a comma after "if" makes it the first category.
        let is_conditional = !self.scan().sees(&["if :", "if ,"]) && self.scan().keyword("if");
        let when = is_conditional.then(|| self.parser.formula()).transpose()?;
        self.scan().symbol(":");
        let mut line = Line {
            reader: self,
            name,
            is_single,
            entries: Entries::default(),
        };
        while line.entry()? {}
        let Line {
            name, mut entries, ..
        } = line;
        let column = (entries.column).map_or_else(|| self.parser.any_field(&name), Ok)?;
        (self.parser.with_empty).extend(entries.empty.is_some().then_some(column));
        let empty = nonzero(entries.empty.take().unwrap_or_default());
        let shape = if self.parser.fields[column].kind == Kind::Categorical {
            Shape::Categories {
                column,
                groups: entries.groups,
                others: entries.others.unwrap_or_default(),
                empty,
            }
        } else {
            let why = "the numbers of this column are too far apart, or an `each` entry starts outside \
                       its ends, or its step or the low end of its doublings is not positive";
            Shape::Curves {
                column,
                curves: curves(entries).map_or_else(|| at.fail(why), Ok)?,
                empty,
            }
        };
        Ok(Term { when, shape })
    }
}

fn nonzero(mut points: Points) -> Points {
    points.retain(|(_, points)| *points != 0.0);
    points
}

/// The line of one column, as it is read.
struct Line<'a, 'b> {
    reader: &'b mut Reader<'a>,
    name: Name<'a>,
    is_single: bool,
    entries: Entries,
}

#[derive(Default)]
struct Entries {
    column: Option<usize>,
    groups: Vec<(Vec<String>, Points)>,
    named: HashSet<String>,
    others: Option<Points>,
    empty: Option<Points>,
    /// The upper end of each band, and its points. The last ends at infinity.
    bands: Vec<(f64, Points)>,
    corners: Vec<(f64, Points)>,
    /// By their totals.
    slopes: BTreeMap<usize, Slope>,
}

impl Line<'_, '_> {
    /// `: +24`.
    fn points(&mut self) -> Parsed<Points> {
        if !self.reader.scan().symbol(":") {
            let what = "`:` and the points (a text with spaces needs quotes)";
            return self.reader.scan().expected(what);
        }
        self.reader.points(self.is_single)
    }

    /// Reads an entry, unless the column's entries have ended.
    fn entry(&mut self) -> Parsed<bool> {
        let at = *self.reader.scan();
        // These words start a statement, but before a colon or a comma they are categories.
        let starts = |word: &str| {
            let mut ahead = at;
            ahead.keyword(word) && !ahead.symbol(":") && !ahead.symbol(",")
        };
        let bands = ["up to", "less than", "beyond that", "any number"];
        let is_new = if at.is_at_end() || starts("points") || starts("odds") {
            return Ok(false);
        } else if self.reader.scan().keyword("empty") {
            let points = self.points()?;
            self.entries.empty.replace(points).is_none()
        } else if self.reader.scan().keyword("any other") {
            self.holds(Kind::Categorical)?;
            let points = nonzero(self.points()?);
            self.entries.others.replace(points).is_none()
        } else if starts("each") || at.sees(&["yes ( 1 )", "no ( 0 )"]) {
            self.slope_entry()?
        } else if at.sees(&bands) || at.sees(&["just above"]) || starts("at") {
            return self.number_entry().map(|()| true);
        } else {
            let texts = self.reader.scan().words("a category")?;
            self.holds(Kind::Categorical)?;
            let are_new = texts.iter().all(|it| self.entries.named.insert(it.clone()));
            let points = nonzero(self.points()?);
            self.entries.groups.push((texts, points));
            are_new
        };
        match is_new {
            true => Ok(true),
            false => at.fail("this already has points in this column"),
        }
    }

    /// Takes the column to hold cells of this `kind`.
    fn holds(&mut self, kind: Kind) -> Parsed<()> {
        let column = self.reader.parser.plain_field(&self.name, kind)?;
        self.reads(column)
    }

    /// Takes the line to read the field at this place, as all its entries must.
    fn reads(&mut self, column: usize) -> Parsed<()> {
        match *self.entries.column.get_or_insert(column) == column {
            true => Ok(()),
            false => (self.reader.scan()).fail("a column has categories or numbers, not both"),
        }
    }

    /// One of the column's numbers, after a `phrase` that must come next.
    fn number_after(&mut self, phrase: &str) -> Parsed<f64> {
        self.reader.scan().expect(phrase)?;
        let value = self.reader.parser.value()?;
        let (column, number) = self.reader.parser.number_of(&self.name, &value)?;
        self.reads(column).map(|()| number)
    }

    /// `each 10 from 100 (within 21 to 640): +3`, the same for each `doubling`, or `yes (1): +3`.
    /// Returns whether its totals had no slope yet.
    fn slope_entry(&mut self) -> Parsed<bool> {
        let scan = self.reader.scan();
        let unit = if let Some(yes) = scan.one_of([("yes ( 1 )", true), ("no ( 0 )", false)]) {
            self.holds(Kind::Numeric)?;
            Slope::flag(yes, 1.0)
        } else {
            scan.expect("each")?;
            let period = scan.one_of(time::PERIODS);
            let mut slope = Slope {
                per: match period {
                    Some(seconds) => Per::Units(seconds),
                    None if scan.keyword("doubling") => Per::Doubling,
                    None => Per::Units(scan.number()?),
                },
                origin: self.number_after("from")?,
                low: self.number_after("( within")?,
                high: self.number_after("to")?,
                points: 1.0,
            };
            self.reader.scan().expect(")")?;
            // A time that is a plain number counts years.
            let is_plain = |&at: &usize| self.reader.parser.fields[at].reading.is_plain();
            if let Some((seconds, _)) = period.zip(self.entries.column.filter(is_plain)) {
                slope.per = Per::Units(seconds / time::YEAR);
            }
            slope
        };
        let mut gains = nonzero(self.points()?).into_iter();
        Ok(gains.all(|(total, points)| {
            let points = points * unit.points;
            (self.entries.slopes.insert(total, Slope { points, ..unit })).is_none()
        }))
    }

    fn number_entry(&mut self) -> Parsed<()> {
        let scan = self.reader.scan();
        let (at, is_corner) = (*scan, scan.sees(&["at", "just above"]));
        let number = if scan.keyword("beyond that") || scan.keyword("any number") {
            if self.entries.column.is_none() {
                self.holds(Kind::Numeric)?;
            }
            f64::INFINITY
        } else if scan.keyword("just above") {
            (self.entries.corners.last()).map_or(f64::NAN, |last| last.0.next_up())
        } else if at.sees(&["less than"]) {
            self.number_after("less than")?.next_down()
        } else {
            self.number_after(if is_corner { "at" } else { "up to" })?
        };
        let (points, entries) = (self.points(), &mut self.entries);
        let (own, other) = match is_corner {
            true => (&mut entries.corners, &entries.bands),
            false => (&mut entries.bands, &entries.corners),
        };
        if !other.is_empty() || !entries.groups.is_empty() || entries.others.is_some() {
            return at.fail("a column has categories, `up to` entries or `at` entries, not a mix");
        } else if number.is_nan() || own.last().is_some_and(|last| last.0 >= number) {
            return at.fail("each entry of a column must lie above the one before it");
        }
        own.push((number, points?));
        Ok(())
    }
}

fn curves(entries: Entries) -> Option<Vec<(usize, Curve)>> {
    let mut corners = BTreeMap::<usize, Vec<(f64, f64)>>::new();
    for (number, points) in &entries.corners {
        for &(total, points) in points {
            corners.entry(total).or_default().push((*number, points));
        }
    }
    let none = Vec::new();
    for (index, (cut, below)) in entries.bands.iter().enumerate() {
        let above = entries.bands.get(index + 1).map_or(&none, |band| &band.1);
        for &(total, _) in below.iter().chain(above) {
            let own = corners.entry(total).or_default();
            let [from, to] = [below, above].map(|points| points_of(points, total));
            let step = match cut.is_finite() {
                // A cut at which no total moves was written to be fitted, so it is kept.
                true if from == to && below != above => vec![],
                true => vec![(*cut, from), (cut.next_up(), to)],
                false if own.is_empty() => vec![(0.0, from)],
                false => vec![],
            };
            let last = own.last().map_or(f64::NEG_INFINITY, |last| last.0);
            own.extend(step.into_iter().filter(|corner| corner.0 > last));
        }
    }
    corners.retain(|_, own| own.len() > 1 || own.iter().any(|corner| corner.1 != 0.0));
    for &total in entries.slopes.keys() {
        corners.entry(total).or_default();
    }
    let slope = |total: usize| entries.slopes.get(&total).copied();
    let curve = |(total, corners)| Some((total, Curve::sloped(corners, slope(total))?));
    corners.into_iter().map(curve).collect()
}
