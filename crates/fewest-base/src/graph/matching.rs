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
    column_of: Vec<usize>,
    unassigned: Vec<usize>,
    /// By column.
    paths: Vec<Path>,
    /// Distances and their columns, while a change is tried.
    unsettled: Vec<(i64, usize)>,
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
            column_of: (0..len).collect(),
            unassigned: Vec::new(),
            paths: vec![NO_PATH; len],
            unsettled: Vec::new(),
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

    /// After [`solve`](Self::solve): the total would change by exactly this if `row` had these costs. O(n²), and O(n)
    /// if the row would keep its column.
    #[inline]
    pub fn change(&mut self, row: usize, costs: &[u32]) -> i64 {
        let column = self.column_of[row];
        let kept = i64::from(costs[column]) - self.column_duals[column] - self.row_duals[row];
        let least = self.least_change(row, costs);
        if kept == least { kept } else { self.cheapest_way(column, costs) - self.row_duals[row] }
    }

    /// The least reduced cost with which a new row displaces others until one takes the `free` column.
    fn cheapest_way(&mut self, free: usize, costs: &[u32]) -> i64 {
        let reduced = |column: usize| i64::from(costs[column]) - self.column_duals[column];
        let mut best = reduced(free);
        // A column that is no nearer than the free one leads to nothing better, but may yet come nearer.
        self.unsettled.clear();
        self.unsettled.extend((0..self.len).filter(|&column| column != free).map(|column| (reduced(column), column)));
        let mut nearest = (0..self.unsettled.len()).min_by_key(|&place| self.unsettled[place].0);
        while let Some(place) = nearest.filter(|&place| self.unsettled[place].0 < best) {
            let (distance, column) = self.unsettled.swap_remove(place);
            let row = self.row_of[column];
            let base = distance - self.row_duals[row];
            let costs = &self.costs[row * self.len..][..self.len];
            best = best.min(base + i64::from(costs[free]) - self.column_duals[free]);
            let mut least = best;
            nearest = None;
            for (place, (distance, column)) in self.unsettled.iter_mut().enumerate() {
                *distance = (*distance).min(base + i64::from(costs[*column]) - self.column_duals[*column]);
                if *distance < least {
                    least = *distance;
                    nearest = Some(place);
                }
            }
        }
        best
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
            self.column_of[self.row_of[column]] = column;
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
