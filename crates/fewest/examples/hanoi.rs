//! The Tower of Hanoi with four pegs. A state has two bits for the peg of each disc, the smallest disc first.

use fewest::Budget;
use fewest::search::Problem;

const PEGS: usize = 4;

/// A top disc may go to any peg that is empty, or whose top disc is larger.
pub fn moves(discs: u32, state: u32, next: &mut Vec<u32>) {
    let mut tops = [discs; PEGS];
    for disc in (0..discs).rev() {
        tops[(state >> (2 * disc) & 3) as usize] = disc;
    }
    for from in 0..PEGS {
        for to in (0..PEGS).filter(|&to| tops[from] < tops[to]) {
            next.push(state ^ ((from ^ to) as u32) << (2 * tops[from]));
        }
    }
}

/// All discs on the last peg.
pub fn goal(discs: u32) -> u32 {
    (1 << (2 * discs)) - 1
}

pub fn main() {
    let discs = 8;
    let budget = Budget::unlimited();
    let problem = Problem::new(0, |&state, next| moves(discs, state, next), |&state| state == goal(discs))
        .reversible()
        .goals([goal(discs)])
        .threads(2);

    assert_eq!(problem.solve(&budget).optimum(), Some(33));

    let census = problem.census(&budget).unwrap();
    assert_eq!(census.states(), 65_536);
    println!("{} optimal solutions", census.solutions.unwrap());

    let distances = problem.distances(&budget).unwrap();
    let smallest_disc_astray = goal(discs) ^ 1;
    assert_eq!(distances.get(&smallest_disc_astray), Some(1));
}
