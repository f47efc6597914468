//! The order of day, month and year in a column's dates.

use weigh::remedy::Message;

use super::stamp::{self, ORDERS};
use crate::DateOrder::{self, DayFirst, MonthFirst, YearFirst};
use crate::error::{quoted, switch};
use crate::tuning::FEWER_YEARS;

/// What the dates so far show.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    ruled_out: [bool; 3],
    /// A bit for each number that has stood first, and for each that has stood last.
    ends: [u128; 2],
    /// The first date that two orders read differently.
    doubtful: Option<String>,
    /// Whether the dates begin with a year of four digits, or name their month.
    orderless: bool,
}

impl Evidence {
    /// What these cells show. It looks at no more of them than it takes.
    pub fn of<'a>(cells: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut evidence, mut cells) = (Self::default(), cells.into_iter());
        while let Some(cell) = cells.next().filter(|_| !evidence.is_settled()) {
            evidence.see(cell);
        }
        evidence
    }

    /// Looks at the date in a cell. One that no remaining order reads shows nothing.
    pub fn see(&mut self, cell: &str) {
        let text = stamp::split(cell).0;
        let read = ORDERS.map(|order| stamp::date(text, order));
        let mut dates = self.open().filter_map(|order| read[order as usize]);
        let Some(first) = dates.next() else {
            self.orderless |= stamp::compact(cell).is_some();
            return;
        };
        if dates.any(|other| other != first) && self.doubtful.is_none() {
            self.doubtful = Some(text.into());
        }
        let mut parts = text.split(|letter: char| !letter.is_ascii_digit());
        let ends = [parts.next(), parts.next_back()].map(Option::unwrap_or_default);
        self.orderless |= ends[0].len() > 2 || text.contains(char::is_alphabetic);
        for (seen, end) in self.ends.iter_mut().zip(ends) {
            *seen |= end.parse().map_or(0, |end: u32| 1 << end.min(127));
        }
        for (ruled_out, date) in self.ruled_out.iter_mut().zip(read) {
            *ruled_out |= date.is_none();
        }
        let [firsts, lasts] = self.ends.map(u128::count_ones);
        if !self.ruled_out[YearFirst as usize] && self.open().count() > 1 {
            if firsts >= FEWER_YEARS * lasts {
                self.ruled_out[YearFirst as usize] = true;
            } else if lasts >= FEWER_YEARS * firsts && self.ruled_out[MonthFirst as usize] {
                self.ruled_out[DayFirst as usize] = true;
            }
        }
    }

    fn open(&self) -> impl Iterator<Item = DateOrder> + use<> {
        let ruled_out = self.ruled_out;
        (ORDERS.into_iter()).filter(move |&order| !ruled_out[order as usize])
    }

    /// Whether more dates would show no more.
    pub fn is_settled(&self) -> bool {
        self.orderless || self.open().count() == 1
    }

    /// The first date that may be read in two ways.
    pub fn doubtful(&self) -> Option<&str> {
        self.doubtful.as_deref()
    }

    /// The order, or `None` if it does not matter. Where the dates leave it open, it is that of the
    /// `rest` of the file, if that can be.
    pub fn order(&self, rest: Option<DateOrder>) -> Result<Option<DateOrder>, Message> {
        let open: Vec<DateOrder> = self.open().collect();
        match (&open[..], self.doubtful()) {
            _ if self.orderless => Ok(None),
            (&[only], _) => Ok(Some(only)),
            _ if rest.is_some_and(|order| open.contains(&order)) => Ok(rest),
            (_, None) => Ok(None),
            // No country writes the month first with points.
            ([DayFirst, MonthFirst], Some(date)) if date.contains('.') => Ok(Some(DayFirst)),
            (_, Some(date)) => Err(ambiguous(date, open)),
        }
    }
}

/// Whether the date in a cell is spelt in a way that needs no order.
pub(crate) fn is_orderless(cell: &str) -> bool {
    Evidence::of([cell]).orderless
}

/// What is said of a `date` that these `orders` read differently.
fn ambiguous(date: &str, orders: Vec<DateOrder>) -> Message {
    let what = match orders.contains(&YearFirst) {
        true => "the year could come first or last",
        false => "day and month cannot be told apart",
    };
    asking(Message::new(format!("{what} in {}", quoted(date))), orders)
}

/// Why a cell that is a date in some order could not be read in this `order`.
pub(crate) fn fault(cell: &str, order: Option<DateOrder>) -> Option<Message> {
    let date = stamp::split(cell).0;
    let reads = |&order: &DateOrder| stamp::date(date, order).is_some();
    let readers: Vec<DateOrder> = ORDERS.into_iter().filter(reads).collect();
    if readers.is_empty() || stamp::date_in(date, order).is_some() {
        return None;
    }
    let why = "is written the other way round from the other dates";
    Some(match order {
        Some(_) => asking(Message::new(format!("{} {why}", quoted(cell))), readers),
        None => ambiguous(date, readers),
    })
}

fn asking(message: Message, orders: Vec<DateOrder>) -> Message {
    let setting = |order| match order {
        DayFirst => "day_first",
        MonthFirst => "month_first",
        YearFirst => "year_first",
    };
    let remedies = orders.into_iter().map(|order| switch(setting(order), ""));
    remedies.fold(message, Message::with)
}
