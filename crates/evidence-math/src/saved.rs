//! The serde forms that are not derived. Whatever is read passes through the type's constructor.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

use crate::{Bits, Bound, Dispersion, Probability, Real, Record, Risk};

#[derive(Deserialize)]
#[serde(rename = "Record")]
struct SavedRecord {
    n: f64,
    r: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Risk", rename_all = "snake_case")]
enum SavedRisk {
    Delta(f64),
    LnDelta(f64),
}

#[derive(Deserialize)]
#[serde(rename = "Bound")]
struct SavedBound<P> {
    error: P,
    reliability: P,
}

impl<'de, F: Real> Deserialize<'de> for Record<F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedRecord { n, r } = SavedRecord::deserialize(deserializer)?;
        Self::checked(n, r).map_err(D::Error::custom)
    }
}

/// `{"delta": 0.05}`, or `{"ln_delta": -5000.0}` where δ underflows.
impl<F: Real> Serialize for Risk<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.level.value > 0.0 {
            SavedRisk::Delta(self.level.value).serialize(serializer)
        } else {
            SavedRisk::LnDelta(self.level.ln).serialize(serializer)
        }
    }
}

impl<'de, F: Real> Deserialize<'de> for Risk<F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match SavedRisk::deserialize(deserializer)? {
            SavedRisk::Delta(delta) => Self::from_delta(delta),
            SavedRisk::LnDelta(ln_delta) => Self::from_ln_delta(ln_delta),
        }
        .map_err(D::Error::custom)
    }
}

impl<'de, F: Real + Deserialize<'de>> Deserialize<'de> for Probability<F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(F::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Bits {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(f64::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Dispersion {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(f64::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl<'de, F: Real + Deserialize<'de>> Deserialize<'de> for Bound<F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedBound::<Probability<F>> { error, reliability } =
            SavedBound::deserialize(deserializer)?;
        if (error.get() + reliability.get() - F::one()).abs() > F::epsilon().sqrt() {
            return Err(D::Error::custom(
                "a bound's error and reliability must add up to 1",
            ));
        }
        Ok(Self { error, reliability })
    }
}
