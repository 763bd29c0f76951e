//! A least-cost assignment of rows to columns that is cheap to keep up as rows change.
//!
//! The Hungarian method with shortest augmenting paths: O(n²) for each row that changed. The dual values
//! satisfy `row + column ≤ cost` everywhere, with equality on the assignment, which is what proves it least.

const NOBODY: usize = usize::MAX;

/// The shortest known path to a column, during one augmentation.
#[derive(Clone, Copy)]
struct Path {
    distance: i64,
    /// The column before it.
    before: usize,
    is_settled: bool,
}

const NO_PATH: Path = Path { distance: i64::MAX, before: NOBODY, is_settled: false };

pub struct Assignment {
    len: usize,
    costs: Vec<u32>,
    row_duals: Vec<i64>,
    column_duals: Vec<i64>,
    row_of: Vec<usize>,
    unassigned: Vec<usize>,
    /// By column.
    paths: Vec<Path>,
}

impl Assignment {
    /// A square of zero costs.
    pub fn new(len: usize) -> Assignment {
        Assignment {
            len,
            costs: vec![0; len * len],
            row_duals: vec![0; len],
            column_duals: vec![0; len],
            row_of: (0..len).collect(),
            unassigned: Vec::new(),
            paths: vec![NO_PATH; len],
        }
    }

    pub fn set_row(&mut self, row: usize, costs: &[u32]) {
        self.costs[row * self.len..][..self.len].copy_from_slice(costs);
        if let Some(assigned) = self.row_of.iter_mut().find(|assigned| **assigned == row) {
            *assigned = NOBODY;
            self.unassigned.push(row);
        }
    }

    /// The least total cost.
    pub fn solve(&mut self) -> u64 {
        while let Some(row) = self.unassigned.pop() {
            self.augment(row);
        }
        // Column duals only fall, and would in the end overflow.
        let drift = self.column_duals.first().copied().unwrap_or(0);
        self.column_duals.iter_mut().for_each(|dual| *dual -= drift);
        self.row_duals.iter_mut().for_each(|dual| *dual += drift);
        self.row_duals.iter().chain(&self.column_duals).sum::<i64>() as u64
    }

    /// After [`solve`](Self::solve): by column, its row, and a price from 0 up with which that row likes it best.
    pub fn columns(&self) -> impl Iterator<Item = (usize, i64)> {
        let top = self.column_duals.iter().copied().max().unwrap_or(0);
        self.row_of.iter().zip(&self.column_duals).map(move |(&row, dual)| (row, top - dual))
    }

    /// After [`solve`](Self::solve): the total would change by at least this if `row` had these costs. O(n).
    #[inline]
    pub fn least_change(&self, row: usize, costs: &[u32]) -> i64 {
        let reduced = costs.iter().zip(&self.column_duals).map(|(&cost, dual)| i64::from(cost) - dual);
        reduced.min().unwrap_or(0) - self.row_duals[row]
    }

    fn augment(&mut self, first: usize) {
        self.paths.fill(NO_PATH);
        self.row_duals[first] = 0;
        let mut row = first;
        let mut column = NOBODY;
        let mut distance = 0;
        while row != NOBODY {
            let base = distance - self.row_duals[row];
            let mut nearest = NOBODY;
            let mut least = i64::MAX;
            let costs = self.costs[row * self.len..][..self.len].iter().zip(&self.column_duals);
            for (next, (path, (&cost, dual))) in self.paths.iter_mut().zip(costs).enumerate() {
                if path.is_settled {
                    continue;
                }
                let through_row = base + i64::from(cost) - dual;
                if through_row < path.distance {
                    path.distance = through_row;
                    path.before = column;
                }
                if path.distance < least {
                    least = path.distance;
                    nearest = next;
                }
            }
            distance = least;
            column = nearest;
            self.paths[column].is_settled = true;
            row = self.row_of[column];
        }
        self.row_duals[first] = distance;
        for (other, path) in self.paths.iter().enumerate() {
            if path.is_settled && other != column {
                self.column_duals[other] -= distance - path.distance;
                self.row_duals[self.row_of[other]] += distance - path.distance;
            }
        }
        while column != NOBODY {
            let before = self.paths[column].before;
            self.row_of[column] = if before == NOBODY { first } else { self.row_of[before] };
            column = before;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn brute_force(rows: &[Vec<u32>], taken: u32) -> u64 {
        let Some((row, rest)) = rows.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| taken >> column & 1 == 0);
        free.map(|column| u64::from(row[column]) + brute_force(rest, taken | 1 << column)).min().unwrap()
    }

    #[test]
    fn stays_least_as_rows_change() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut cases = 0;
        for len in 1..=6 {
            let mut assignment = Assignment::new(len);
            let mut rows = vec![vec![0; len]; len];
            let mut total = 0;
            for _ in 0..300 {
                let changes = rng.usize(1..=3);
                let mut promised = 0;
                for _ in 0..changes {
                    let row = rng.usize(..len);
                    rows[row] = (0..len).map(|_| if rng.u8(..8) == 0 { u32::MAX } else { rng.u32(..9) }).collect();
                    promised = total as i64 + assignment.least_change(row, &rows[row]);
                    assignment.set_row(row, &rows[row]);
                }
                total = assignment.solve();
                assert_eq!(total, brute_force(&rows, 0));
                assert!(changes > 1 || promised <= total as i64);
                cases += 1;
            }
        }
        assert_eq!(cases, 1800);
    }
}
