//! How much the rows of one group resemble each other.

use super::groups::Groups;

/// Categories are told apart by this many bits of their number.
const CATEGORY_BITS: u32 = 8;
/// It is odd, and near 2⁸ over the golden ratio, so its multiples spread evenly over those bits.
const MIXER: u32 = 157;

/// A few numbers for each row, such as a column's ranks or a model's residuals.
#[derive(Clone, Debug)]
pub(in crate::logic) struct Signal(Vec<Vec<f32>>);

/// The intraclass correlation of a [`Signal`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Likeness {
    /// The correlation between two rows of one group.
    pub correlation: f64,
    /// How many standard errors that is, if the rows are in fact independent.
    pub z: f64,
    /// How many rows say as much as one independent row (Kish's design effect).
    pub design_effect: f64,
}

impl Signal {
    /// The signal with these dimensions, each of which has a number for every row.
    pub fn new(mut dimensions: Vec<Vec<f32>>) -> Self {
        for numbers in &mut dimensions {
            let mean = numbers.iter().map(|&x| f64::from(x)).sum::<f64>() / numbers.len() as f64;
            numbers.iter_mut().for_each(|x| *x -= mean as f32);
        }
        Self(dimensions)
    }

    /// The signal of the `categories` of some rows, each of which is one of `count`.
    pub fn of_categories(count: usize, categories: &[u32]) -> Self {
        // Categories are often numbered as they first appear, which must not look like a trend.
        let mixed = categories.iter().map(|it| it.wrapping_mul(MIXER));
        let dimension = |bit| mixed.clone().map(|it| (it >> bit & 1) as f32).collect();
        Self::new((0..bits(count)).map(dimension).collect())
    }

    /// Their categories less what is expected: `shares` writes a row's probability of each category.
    pub fn of_surprises(
        count: usize,
        categories: &[u32],
        mut shares: impl FnMut(usize, &mut [f32]),
    ) -> Self {
        let (mut dimensions, mut all) = (vec![Vec::new(); bits(count) as usize], vec![0.0; count]);
        for (row, category) in categories.iter().enumerate() {
            shares(row, &mut all);
            for (bit, numbers) in dimensions.iter_mut().enumerate() {
                let with_bit = all.iter().enumerate().filter(|it| it.0 >> bit & 1 == 1);
                numbers.push((category >> bit & 1) as f32 - with_bit.map(|it| it.1).sum::<f32>());
            }
        }
        Self::new(dimensions)
    }

    /// The products of its dimensions with those of `other`, taken in pairs.
    pub(super) fn times(&self, other: &Self) -> Self {
        let pairs = self.0.iter().cycle().zip(other.0.iter().cycle());
        let products =
            |(a, b): (&Vec<f32>, &Vec<f32>)| a.iter().zip(b).map(|(a, b)| a * b).collect();
        Self::new((pairs.take(self.0.len().max(other.0.len())).map(products)).collect())
    }

    /// What is left of it once the mean of each group is taken away.
    pub(super) fn beyond(&self, groups: &Groups) -> Self {
        let rest = |(numbers, sums): (&Vec<f32>, Vec<f64>)| {
            let mean = |group: usize| (sums[group] / f64::from(groups.sizes[group])) as f32;
            let rows = numbers.iter().zip(&groups.of);
            rows.map(|(number, &group)| number - mean(group as usize))
                .collect()
        };
        Self(self.0.iter().zip(self.sums(groups)).map(rest).collect())
    }

    pub(super) fn within(&self, groups: &Groups) -> Likeness {
        let (pairs, squares) = (groups.pairs(), self.squares());
        if pairs == 0.0 || squares == 0.0 {
            return Likeness {
                design_effect: 1.0,
                ..Likeness::default()
            };
        }
        let between: f64 = self.sums(groups).flatten().map(|sum| sum * sum).sum();
        let correlation = (between - squares) / pairs / (squares / groups.rows() as f64);
        Likeness {
            correlation,
            z: correlation * (pairs / 2.0).sqrt(),
            design_effect: between / squares,
        }
    }

    /// The correlation between a row of one group and a row of the next.
    pub(super) fn across_neighbours(&self, groups: &Groups) -> f64 {
        let lagged = |sums: Vec<f64>| sums.windows(2).map(|two| two[0] * two[1]).sum::<f64>();
        let pairs = lagged(groups.sizes.iter().map(|&size| size.into()).collect());
        self.sums(groups).map(lagged).sum::<f64>() / pairs / (self.squares() / groups.rows() as f64)
    }

    /// The mean squared difference between the two rows of these `pairs`, over that of any two rows.
    pub(super) fn unlikeness(&self, pairs: &[[u32; 2]]) -> f64 {
        let mean = |numbers: &Vec<f32>| {
            let apart = |&[a, b]: &[u32; 2]| f64::from(numbers[a as usize] - numbers[b as usize]);
            let squares: f64 = pairs.iter().map(|pair| apart(pair).powi(2)).sum();
            squares * numbers.len() as f64 / pairs.len() as f64
        };
        self.0.iter().map(mean).sum::<f64>() / (2.0 * self.squares())
    }

    fn squares(&self) -> f64 {
        self.0.iter().flatten().map(|&x| f64::from(x).powi(2)).sum()
    }

    fn sums(&self, groups: &Groups) -> impl Iterator<Item = Vec<f64>> {
        self.0.iter().map(|numbers| {
            let mut sums = vec![0.0; groups.count()];
            for (&group, &number) in groups.of.iter().zip(numbers) {
                sums[group as usize] += f64::from(number);
            }
            sums
        })
    }
}

/// The bits that tell `count` categories apart.
fn bits(count: usize) -> u32 {
    count.next_power_of_two().ilog2().min(CATEGORY_BITS)
}
