//! Reading a table of points.

use std::collections::{BTreeMap, HashSet};

use evidence_math::Probability;
use mdl_select::rules::POINTS_PER_BIT;

use super::reader::Reader;
use crate::logic::Kind;
use crate::logic::model::card::{Choice, Link, Odds, Points, Scorecard, Shape, Term, points_of};
use crate::logic::model::curve::Curve;
use crate::logic::model::description::Body;
use crate::logic::model::formula::{Name, Parsed};
use crate::logic::model::slope::{Per, Slope};
use crate::logic::time;

/// The scorecard, unless the text goes on as a formula does.
pub(super) fn read(reader: &mut Reader<'_>) -> Parsed<Option<Body>> {
    let cutoff = match reader.parser.scan.keyword("the class with the most points") {
        true => None,
        false if start_of_amount(reader)? => Some(Choice::Amount),
        false => match cutoff(reader)? {
            None => return Ok(None),
            cutoff => cutoff,
        },
    };
    let mut card = Card {
        reader,
        is_single: cutoff.is_some(),
    };
    let (mut start, mut even, mut terms) = (Vec::new(), None, Vec::new());
    let mut averages = Vec::new();
    let (mut doubling, mut link) = (
        POINTS_PER_BIT,
        Link::Shared {
            blend: Probability::ZERO,
        },
    );
    while !card.reader.parser.scan.is_at_end() {
        let scan = &mut card.reader.parser.scan;
        if scan.keyword("points if") {
            let when = Some(card.reader.parser.formula()?);
            card.reader.parser.scan.expect(":")?;
            terms.push(Term {
                when,
                shape: Shape::Fixed(nonzero(card.points()?)),
            });
        } else if scan.keyword("points for") {
            terms.push(card.column()?);
        } else if !terms.is_empty() && scan.keyword("points on average :") {
            averages.resize(terms.len() - 1, Vec::new());
            averages.push(nonzero(card.points()?));
        } else if scan.keyword("points to start :") {
            match (card.points()?, card.is_single) {
                (points, true) => terms.push(Term {
                    when: None,
                    shape: Shape::Fixed(nonzero(points)),
                }),
                (points, false) => start = points,
            }
        } else if scan.keyword("odds even at :") {
            even = Some(card.points()?);
        } else if scan.keyword("odds double with :") {
            doubling = scan.number()?;
        } else if scan.keyword("odds of each class against the rest") {
            link = Link::EachAgainstRest;
        } else if scan.keyword("odds blended by :") {
            let at = *scan;
            let blend = Probability::new(scan.number()?);
            link = Link::Shared {
                blend: blend.or_else(|_| at.expected("a share below 1"))?,
            };
        } else {
            return scan.expected("`points for COLUMN`, `points if CONDITION` or the end");
        }
    }
    let totals = if card.is_single {
        1
    } else {
        card.reader.classes.len()
    };
    let dense = |points: &Points| (0..totals).map(|total| points_of(points, total)).collect();
    let (choice, usual) = match cutoff {
        Some(cutoff @ Choice::Cutoff { points, .. }) => (cutoff, vec![(0, points)]),
        Some(Choice::Amount) => (Choice::Amount, Vec::new()),
        _ => (
            Choice::Most {
                start: dense(&start),
            },
            Vec::new(),
        ),
    };
    Ok(Some(Body::from(Scorecard {
        conditions: terms.iter().map(Term::conditions).sum(),
        terms,
        odds: match choice {
            Choice::Amount => Odds::NONE,
            _ => Odds {
                even: dense(&even.unwrap_or(usual)),
                doubling,
                link,
            },
        },
        choice,
        averages,
    })))
}

/// Reads `1500 before the points`, if that comes next in a model of amounts.
fn start_of_amount(reader: &mut Reader<'_>) -> Parsed<bool> {
    let mut ahead = reader.parser.scan;
    let is_next =
        reader.amounts.is_some() && ahead.number().is_ok() && ahead.keyword("before the points");
    if is_next {
        reader.class()?;
        reader.parser.scan = ahead;
    }
    Ok(is_next)
}

/// `bad from 20 points on, else good` or `bad above 20 points, else good`, if that comes next.
fn cutoff(reader: &mut Reader<'_>) -> Parsed<Option<Choice>> {
    let mut ahead = reader.parser.scan;
    let is_always = { ahead }.keyword("always");
    if is_always || ahead.word("").is_err() || !(ahead.keyword("from") || ahead.keyword("above")) {
        return Ok(None);
    }
    let event = reader.class()?;
    let scan = &mut reader.parser.scan;
    let inclusive = !scan.keyword("above") && scan.keyword("from");
    let points = scan.number()?;
    scan.expect("points")?;
    scan.keyword("on");
    scan.symbol(",");
    scan.expect("else")?;
    let at = *scan;
    if reader.class()? == event || reader.classes.len() != 2 {
        return at.fail("a cut-off lies between two different classes, and there must be no more");
    }
    Ok(Some(Choice::Cutoff {
        event,
        points,
        inclusive,
    }))
}

fn nonzero(mut points: Points) -> Points {
    points.retain(|(_, points)| *points != 0.0);
    points
}

struct Card<'a, 'b> {
    reader: &'b mut Reader<'a>,
    /// Whether there is one total, so that points name no class.
    is_single: bool,
}

/// The entries of one column, as far as they are read.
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

impl Card<'_, '_> {
    fn points(&mut self) -> Parsed<Points> {
        let scan = &mut self.reader.parser.scan;
        match &self.reader.amounts {
            Some(amounts) => Ok(vec![(0, amounts.read_points(scan)?)]),
            None if self.is_single => Ok(vec![(0, scan.number()?)]),
            None => self.reader.numbers_by_class(),
        }
    }

    /// `: +24`.
    fn its_points(&mut self) -> Parsed<Points> {
        if !self.reader.parser.scan.symbol(":") {
            let what = "`:` and the points (a text with spaces needs quotes)";
            return self.reader.parser.scan.expected(what);
        }
        self.points()
    }

    fn column(&mut self) -> Parsed<Term> {
        let parser = &mut self.reader.parser;
        let at = parser.scan;
        let name = parser.name()?;
        // A colon after "if" makes it the first category.
        let is_conditional = !{ parser.scan }.keyword("if :")
            && !{ parser.scan }.keyword("if ,")
            && parser.scan.keyword("if");
        let when = is_conditional.then(|| parser.formula()).transpose()?;
        parser.scan.symbol(":");
        let mut entries = Entries::default();
        while self.entry(&name, &mut entries)? {}
        let column = match entries.column {
            Some(column) => column,
            None => self.reader.parser.any_field(&name)?,
        };
        if entries.empty.is_some() {
            self.reader.parser.with_empty.insert(column);
        }
        let empty = nonzero(entries.empty.take().unwrap_or_default());
        let shape = if self.reader.parser.fields[column].kind == Kind::Categorical {
            let (groups, others) = (entries.groups, entries.others.unwrap_or_default());
            Shape::Categories {
                column,
                groups,
                others,
                empty,
            }
        } else {
            let Some(curves) = curves(entries) else {
                return at.fail("the numbers of this column are too far apart, or an `each` entry starts outside its \
 ends, or its step or the low end of its doublings is not positive");
            };
            Shape::Curves {
                column,
                curves,
                empty,
            }
        };
        Ok(Term { when, shape })
    }

    /// Reads an entry, unless the column's entries have ended.
    fn entry(&mut self, name: &Name<'_>, entries: &mut Entries) -> Parsed<bool> {
        let scan = &mut self.reader.parser.scan;
        let at = *scan;
        // These words start a statement, but before a colon or a comma they are categories.
        let starts = |word: &str| {
            let mut ahead = at;
            ahead.keyword(word) && !ahead.symbol(":") && !ahead.symbol(",")
        };
        if scan.is_at_end() || starts("points") || starts("odds") {
            return Ok(false);
        }
        let is_new = if scan.keyword("empty") {
            entries.empty.replace(self.its_points()?).is_none()
        } else if scan.keyword("any other") {
            self.settle(entries, |card| card.reader.parser.text_field(name))?;
            entries
                .others
                .replace(nonzero(self.its_points()?))
                .is_none()
        } else if starts("each")
            || ["yes ( 1 )", "no ( 0 )"]
                .iter()
                .any(|own| { at }.keyword(own))
        {
            self.slope_entry(name, entries)?
        } else if [
            "up to",
            "less than",
            "beyond that",
            "any number",
            "just above",
        ]
        .iter()
        .any(|phrase| { at }.keyword(phrase))
            || starts("at")
        {
            self.number_entry(name, entries)?;
            true
        } else {
            let texts = scan.words("a category")?;
            self.settle(entries, |card| card.reader.parser.text_field(name))?;
            let are_new = texts.iter().all(|text| entries.named.insert(text.clone()));
            entries.groups.push((texts, nonzero(self.its_points()?)));
            are_new
        };
        if is_new {
            Ok(true)
        } else {
            at.fail("this already has points in this column")
        }
    }

    /// Finds the column's field. It must be the same for all its entries.
    fn settle(
        &mut self,
        entries: &mut Entries,
        field: impl FnOnce(&mut Self) -> Parsed<usize>,
    ) -> Parsed<()> {
        let column = field(self)?;
        if *entries.column.get_or_insert(column) != column {
            return self
                .reader
                .parser
                .scan
                .fail("a column has categories or numbers, not both");
        }
        Ok(())
    }

    /// `each 10 from 100 (within 21 to 640): +3`, the same for each `doubling`, or `yes (1): +3`.
    /// Returns whether its totals had no slope yet.
    fn slope_entry(&mut self, name: &Name<'_>, entries: &mut Entries) -> Parsed<bool> {
        let scan = &mut self.reader.parser.scan;
        let unit = if scan.keyword("each") {
            let period = time::PERIODS
                .into_iter()
                .find(|period| scan.keyword(period.0));
            let per = match period {
                Some((_, seconds)) => Per::Units(seconds),
                None if scan.keyword("doubling") => Per::Doubling,
                None => Per::Units(scan.number()?),
            };
            let mut number_after = |phrase: &str| {
                self.reader.parser.scan.expect(phrase)?;
                self.number(name, entries)
            };
            let mut slope = Slope {
                per,
                origin: number_after("from")?,
                low: number_after("( within")?,
                high: number_after("to")?,
                points: 1.0,
            };
            self.reader.parser.scan.expect(")")?;
            // A time that is a plain number counts years.
            let fields = &self.reader.parser.fields;
            if let Some((_, seconds)) = period
                && entries
                    .column
                    .is_some_and(|at| fields[at].reading.is_plain())
            {
                slope.per = Per::Units(seconds / time::YEAR);
            }
            slope
        } else {
            let yes = scan.keyword("yes ( 1 )") || !scan.keyword("no ( 0 )");
            self.settle(entries, |card| card.reader.parser.number_field(name))?;
            Slope::flag(yes, 1.0)
        };
        Ok(nonzero(self.its_points()?)
            .into_iter()
            .all(|(total, points)| {
                let points = points * unit.points;
                entries
                    .slopes
                    .insert(total, Slope { points, ..unit })
                    .is_none()
            }))
    }

    /// One of the column's numbers.
    fn number(&mut self, name: &Name<'_>, entries: &mut Entries) -> Parsed<f64> {
        let value = self.reader.parser.value()?;
        let (column, number) = self.reader.parser.number_of(name, &value)?;
        self.settle(entries, |_| Ok(column))?;
        Ok(number)
    }

    fn number_entry(&mut self, name: &Name<'_>, entries: &mut Entries) -> Parsed<()> {
        let scan = &mut self.reader.parser.scan;
        let at = *scan;
        let (is_corner, number) = if scan.keyword("beyond that") || scan.keyword("any number") {
            if entries.column.is_none() {
                self.settle(entries, |card| card.reader.parser.number_field(name))?;
            }
            (false, f64::INFINITY)
        } else if scan.keyword("just above") {
            (
                true,
                entries
                    .corners
                    .last()
                    .map_or(f64::NAN, |last| last.0.next_up()),
            )
        } else {
            let (is_corner, is_less) = (scan.keyword("at"), scan.keyword("less than"));
            scan.keyword("up to");
            let number = self.number(name, entries)?;
            (is_corner, if is_less { number.next_down() } else { number })
        };
        let (own, other) = match is_corner {
            true => (&mut entries.corners, &entries.bands),
            false => (&mut entries.bands, &entries.corners),
        };
        if !other.is_empty() || !entries.groups.is_empty() || entries.others.is_some() {
            return at.fail("a column has categories, `up to` entries or `at` entries, not a mix");
        } else if number.is_nan() || own.last().is_some_and(|last| last.0 >= number) {
            return at.fail("each entry of a column must lie above the one before it");
        }
        own.push((number, self.its_points()?));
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
