//! Laird's application as published: fixed curves, weighed reading by reading.

use evidence_math::{Probability, Risk};
use learner_schema::{Candidate, Family, Field, Race, Rules};

use super::curve::{Curve, MINUTES};
use super::error::Error;
use super::median::typical_size;
use super::reading::Reading;
use super::sketch::Sketch;
use super::slots::Slots;
use super::tolerance::Tolerance;
use super::tuning::LAIRD_CLIMBS;

/// The family of Laird's "An Application". An example is a minute of the day and its load.
///
/// After each 1,440 readings it introduces one curve, drawn from the running mean of each minute:
/// first one knot, then the peak and the valley, then ever more by splitting ranges and hill
/// climbing, up to 1,440. A curve never changes, and earns credit only on later readings.
///
/// Each reading is one trial, which is right only if readings miss independently. Real ones miss in
/// runs, and differ by the day of the week: use a [`Meter`](super::Meter) for them.
///
/// ```
/// use domains::power::{LairdCurves, Tolerance};
/// use evidence_math::{Probability, Risk};
///
/// let day = (0..1440_u16).map(|minute| (minute, 100.0 + f64::from(minute.abs_diff(720)) / 10.0));
/// let curves = LairdCurves::new(Tolerance::new(0.1)?);
/// let end = curves.weigh(day.cycle().take(14_400), Probability::new(0.95)?, Risk::default())?;
/// assert_eq!(end.curve.map(|curve| curve.knots().len()), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct LairdCurves {
    tolerance: Tolerance,
    /// The number of loads at each minute, and their mean.
    running: Vec<(f64, f64)>,
    readings_until_curve: u16,
    next_knots: usize,
}

/// How [`LairdCurves::weigh`] ended.
#[derive(Clone, Debug)]
pub struct Weighed {
    /// The curve that it halted with, if it did.
    pub curve: Option<Curve>,
    /// The curves that were still active, with their records.
    pub race: Race<LairdCurves>,
}

/// The size after `knots`: one more at first, then a quarter more.
fn grown(knots: usize) -> usize {
    (knots + (knots / 4).max(1)).min(MINUTES.into())
}

impl LairdCurves {
    /// The family before any reading.
    pub fn new(tolerance: Tolerance) -> Self {
        Self {
            tolerance,
            running: vec![(0.0, 0.0); MINUTES.into()],
            readings_until_curve: MINUTES,
            next_knots: 1,
        }
    }

    /// Runs the loop until the preferred curve's δ-reliability reaches `wanted`, or the readings end.
    ///
    /// That is asked after whole days only: within one, a flat curve could pass on the night alone.
    pub fn weigh(
        self,
        readings: impl IntoIterator<Item = (u16, f64)>,
        wanted: Probability,
        risk: Risk,
    ) -> Result<Weighed, Error> {
        let mut rules = Rules::laird();
        rules.risk = risk;
        let mut race = Race::new(self, rules)?;
        for (minute, load) in readings {
            race.step(&minute, &load)?;
            if race.field().examples() % u64::from(MINUTES) == 0
                && let Some(best) = race.preferred()
                && best.record().reliability(risk) >= wanted
            {
                let curve = Some(best.hypothesis().clone());
                return Ok(Weighed { curve, race });
            }
        }
        Ok(Weighed { curve: None, race })
    }

    /// A curve of at most `knots` through the running means, of which there is at least one.
    fn curve(&self, knots: usize) -> Curve {
        let seen = (0..MINUTES).zip(&self.running).filter(|(_, it)| it.0 > 0.0);
        let (minutes, means): (Vec<u16>, Vec<f64>) = seen.map(|(at, it)| (at, it.1)).unzip();
        let unit = typical_size(means.iter().map(|&mean| mean as f32));
        let mut slots = Slots::new(&minutes, 1, unit, self.tolerance);
        slots.set(0, means.into_iter().enumerate());
        let modes = slots.modes();
        let mut sketch = match knots {
            1 => Sketch::flat(&modes),
            _ => Sketch::peak_and_valley(&modes),
        };
        let mut size = sketch.len();
        loop {
            (0..LAIRD_CLIMBS).for_each(|_| sketch.climb(&slots));
            if size >= knots {
                return sketch.curve(&slots, 0.0, -Reading::MAX_LOAD);
            }
            size = grown(size);
            sketch.split(&slots, &modes, 0.0, size);
        }
    }
}

impl Family for LairdCurves {
    type Input = u16;
    type Value = f64;
    type Hypothesis = Curve;

    fn predict(&self, curve: &Curve, minute: &u16, _: &[f64]) -> Option<f64> {
        Some(curve.at(f64::from(minute % MINUTES)))
    }

    fn divergence(&self, load: &f64, predicted: &f64) -> f64 {
        f64::from(!self.tolerance.hits(*predicted, *load))
    }

    fn observe(&mut self, minute: &u16, load: &f64, _: &Field<Curve>) {
        // A load that is no number has been charged as a miss, and must not spoil the mean.
        if load.abs() <= Reading::MAX_LOAD {
            let (count, mean) = &mut self.running[usize::from(minute % MINUTES)];
            *count += 1.0;
            *mean += (load - *mean) / *count;
            self.readings_until_curve = self.readings_until_curve.saturating_sub(1);
        }
    }

    fn introduce(&mut self, _: &Field<Curve>, fresh: &mut Vec<Candidate<Curve>>) {
        if self.readings_until_curve == 0 {
            fresh.push(Candidate::new(self.curve(self.next_knots)));
            self.readings_until_curve = MINUTES;
            self.next_knots = grown(self.next_knots);
        }
    }

    fn complexity(&self, curve: &Curve) -> f64 {
        curve.knots().len() as f64
    }
}
