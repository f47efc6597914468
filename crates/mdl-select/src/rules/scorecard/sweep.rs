//! The maximum of a quadratic, cᵀw − ½·wᵀAw, over a changing subset of its variables, by
//! Goodnight's sweep operator.

use crate::rules::kernel::dispatched;

#[derive(Clone, Debug)]
pub(super) struct Sweep {
    size: usize,
    /// A with c as one more column, by rows, swept on the active variables.
    cells: Vec<f64>,
    /// No pivot is truly below its variable's ridge, whatever the rounding.
    ridges: Vec<f64>,
    /// The curvature in each variable by itself.
    diagonal: Vec<f64>,
    pub active: Vec<bool>,
}

impl Sweep {
    /// The quadratic that matches, at `weights`, a log likelihood with this `gradient` and upper
    /// `triangle` of information, less ½·Σ ridge·w². No variable is active.
    pub fn new(gradient: &[f64], triangle: &[f64], weights: &[f64], ridges: Vec<f64>) -> Self {
        let size = gradient.len();
        let mut cells = vec![0.0; size * (size + 1)];
        let mut upper = triangle.iter();
        for i in 0..size {
            for (j, &value) in (i..size).zip(&mut upper) {
                cells[i * (size + 1) + j] = value;
                cells[j * (size + 1) + i] = value;
            }
        }
        for (i, row) in cells.chunks_mut(size + 1).enumerate() {
            // The information was summed in single precision, so it may be a little indefinite.
            row[i] = row[i].max(0.0) * (1.0 + 1e-5);
            row[size] = gradient[i] + row.iter().zip(weights).map(|(a, w)| a * w).sum::<f64>();
            row[i] += ridges[i];
        }
        Self {
            size,
            diagonal: cells.iter().step_by(size + 2).copied().collect(),
            cells,
            ridges,
            active: vec![false; size],
        }
    }

    /// For two active variables, minus their covariance. For an active and an inactive one, the
    /// regression coefficient of the second on the first.
    pub fn cell(&self, i: usize, j: usize) -> f64 {
        self.cells[i * (self.size + 1) + j]
    }

    /// The best weight of an active variable; the gradient of the maximum in an inactive one.
    pub fn solution(&self, i: usize) -> f64 {
        self.cell(i, self.size)
    }

    /// The curvature in a variable once the other active ones have adjusted.
    pub fn curvature(&self, i: usize) -> f64 {
        let own = self.cell(i, i);
        if self.active[i] { -1.0 / own } else { own }.max(self.ridges[i])
    }

    /// The share of an inactive variable's curvature that the active ones cannot stand in for.
    pub fn novelty(&self, i: usize) -> f64 {
        self.curvature(i) / self.diagonal[i]
    }

    /// The nats of sending a variable as finely as this `curvature` fixes it.
    pub fn precision(&self, i: usize, curvature: f64) -> f64 {
        0.5 * (curvature / self.ridges[i]).ln().max(0.0)
    }

    /// Makes a variable active, or inactive again.
    pub fn toggle(&mut self, k: usize) {
        let curvature = self.curvature(k);
        let (pivot, sign) = if self.active[k] {
            (-1.0 / curvature, -1.0)
        } else {
            (curvature, 1.0)
        };
        eliminate(&mut self.cells, self.size + 1, k, pivot, sign);
        self.active[k] = !self.active[k];
    }

    /// Replaces `vector` by A⁻¹·`vector`. All variables must be active.
    pub fn solve(&self, vector: &mut [f64]) {
        let product = negated_product(&self.cells, vector);
        vector.copy_from_slice(&product);
    }
}

dispatched! {
    fn eliminate(cells: &mut [f64], width: usize, k: usize, pivot: f64, sign: f64) {
        let scaled: Vec<f64> = cells[k * width..][..width].iter().map(|cell| cell / pivot).collect();
        for (i, row) in cells.chunks_mut(width).enumerate() {
            if i == k {
                row.iter_mut().zip(&scaled).for_each(|(cell, scaled)| *cell = sign * scaled);
                row[k] = -1.0 / pivot;
            } else {
                let factor = row[k];
                row.iter_mut().zip(&scaled).for_each(|(cell, scaled)| *cell -= factor * scaled);
                row[k] = sign * factor / pivot;
            }
        }
    }

    fn negated_product(cells: &[f64], vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; vector.len()];
        for (row, factor) in cells.chunks(vector.len() + 1).zip(vector) {
            product.iter_mut().zip(row).for_each(|(sum, cell)| *sum -= factor * cell);
        }
        product
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn sweeping_in_and_out_solves_the_equations_of_the_active_variables() {
        // With the ridges, 2x + y = 4 and x + 3y = 7, so x = 1 and y = 2; alone, y = 7/3.
        let mut sweep = Sweep::new(&[4.0, 7.0], &[1.0, 1.0, 2.0], &[0.0, 0.0], vec![1.0, 1.0]);
        sweep.toggle(0);
        sweep.toggle(1);
        assert_relative_eq!(sweep.solution(0), 1.0, epsilon = 1e-4);
        assert_relative_eq!(sweep.solution(1), 2.0, epsilon = 1e-4);
        let mut vector = [3.0, 4.0];
        sweep.solve(&mut vector);
        assert_relative_eq!(vector[..], [1.0, 1.0], epsilon = 1e-4);
        sweep.toggle(0);
        assert_relative_eq!(sweep.solution(1), 7.0 / 3.0, epsilon = 1e-4);
        assert_relative_eq!(sweep.solution(0), 4.0 - 7.0 / 3.0, epsilon = 1e-4);
    }
}
