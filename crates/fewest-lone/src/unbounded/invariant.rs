//! A lattice invariant: a piece's moves can never add up to the offset of a goal. No search could show that.
//!
//! Sums of a piece's offsets form a lattice. Euclid's algorithm on the offsets gives it a basis (a, 0), (b, c), and
//! a point lies in it exactly when c divides y and a·c divides c·x - b·y.

use fewest_base::budget::{Budget, Stop};
use fewest_base::int::Int;
use fewest_model::answer::evidence::lone::{Invariant, Lone};
use fewest_model::puzzle::{Open, Piece, Point, Rule, Space};
use fewest_portfolio::Incumbent;
use num_integer::Integer;

pub(super) fn refute(puzzle: &Open, budget: &Budget, incumbent: &mut Incumbent) -> Result<(), Stop> {
    let forms: Vec<_> = puzzle.setting.rules.iter().map(|rule| forms(rule, puzzle.space == Space::Line)).collect();
    let mut ticker = budget.ticker();
    for label in &puzzle.setting.labels {
        let pieces = &puzzle.pieces[label.pieces.clone()];
        let Some(goals) = Piece::goals_of(pieces) else { continue };
        if let Some((start, [a, b])) = drift(puzzle, pieces, &goals, budget)? {
            incumbent.prove_impossible("lone", Lone::Drift { piece: puzzle.space.name(start).into(), a, b });
            return Ok(());
        }
        for (piece, form) in
            pieces.iter().flat_map(|piece| forms[label.rule as usize].iter().map(move |form| (piece, form)))
        {
            ticker.spend(goals.len() * (1 + piece.start.heap_bytes()))?;
            let [a, b, modulus] = form.map(Int::from);
            let differs = |goal: &&Point| {
                let offset = goal.minus(&piece.start);
                let sum = offset.x * &a + offset.y * &b;
                sum != 0 && sum.div_exact(&modulus).is_none()
            };
            if goals.iter().all(differs) {
                let invariant = Invariant { piece: puzzle.space.name(&piece.start), a, b, modulus };
                incumbent.prove_impossible("lone", Lone::Invariant(invariant.into()));
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The start of a piece of this label, and a sum a·x + b·y that none of its moves raises and that all its goals have higher.
fn drift<'a>(
    puzzle: &Open,
    pieces: &'a [Piece<Point>],
    goals: &[&Point],
    budget: &Budget,
) -> Result<Option<(&'a Point, [i64; 2])>, Stop> {
    let offsets = puzzle.motions(pieces[0].label).map(|motion| [i64::from(motion.dx), i64::from(motion.dy)]);
    // The moves span a cone, whose edges are among them.
    let forms = offsets.clone().chain([[1, 0], [0, 1]]).flat_map(|[x, y]| [[-y, x], [y, -x], [-x, -y]]);
    for [a, b] in forms.filter(|[a, b]| offsets.clone().all(|[x, y]| a * x + b * y <= 0)) {
        budget.check()?;
        let sum = |point: &Point| &point.x * a + &point.y * b;
        let lowest = goals.iter().map(|goal| sum(goal)).min();
        if let Some(piece) =
            pieces.iter().find(|piece| lowest.as_ref().is_some_and(|lowest| sum(&piece.start) < *lowest))
        {
            return Ok(Some((&piece.start, [a, b])));
        }
    }
    Ok(None)
}

/// Two sums a·x + b·y, each with its modulus, that no move changes.
fn forms(rule: &Rule, on_line: bool) -> [[i128; 3]; 2] {
    let mut a = 0i128;
    let mut b = 0i128;
    let mut c = 0i128;
    for motion in rule.motions().iter().filter(|motion| !on_line || motion.dy == 0) {
        let length = if motion.gait.hurdles() { 2 } else { 1 };
        let (mut x, mut y) = (length * i128::from(motion.dx), length * i128::from(motion.dy));
        while y != 0 {
            let quotient = c / y;
            // One step of Euclid's algorithm on the vectors (b, c) and (x, y).
            let rest = (b - quotient * x, c - quotient * y);
            b = x;
            c = y;
            (x, y) = rest;
        }
        a = a.gcd(&x);
        b = if a == 0 { b } else { b % a };
    }
    let (b, c) = if c < 0 { (-b, -c) } else { (b, c) };
    let common = c.gcd(&b).gcd(&(a * c));
    [[0, 1, c], if c == 0 { [1, 0, a] } else { [c / common, -b / common, a * c / common] }]
}
