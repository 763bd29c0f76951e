//! Minimum-cost hitting set: the least sum of extras that gives, in every group, some member the extra that it needs.
//!
//! Take a smallest group and its first member. Either that piece gets what it needs, or it never gets that much.
//! Groups without a common piece are summed apart.

use fewest_base::budget::Budget;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::finding::Doubt;

/// Each member, and how much more it needs, which is never 0.
pub(super) type Needs = Vec<(usize, u64)>;

/// Deeper than this, the search could overflow its stack.
const MOST_DEPTH: usize = 1000;

/// The least sum, or `enough` if that is smaller.
pub(super) fn least(groups: Vec<Needs>, enough: u64, budget: &Budget) -> Result<u64, Doubt> {
    least_at(groups, enough, 0, budget)
}

fn least_at(mut groups: Vec<Needs>, enough: u64, depth: usize, budget: &Budget) -> Result<u64, Doubt> {
    if depth > MOST_DEPTH {
        return Err(Doubt::Unchecked("too many groups share pieces".to_owned()));
    }
    let _memory = budget.reserve(groups.iter().map(|group| 64 + 32 * group.len()).sum())?;
    groups.sort_by_key(Vec::len);
    let parts = linked(groups, budget)?;
    let bounds: Vec<u64> = parts.iter().map(|part| lower_bound(part)).collect();
    let mut sum = bounds.iter().fold(0u64, |sum, &bound| sum.saturating_add(bound));
    for (mut part, bound) in parts.into_iter().zip(bounds) {
        if sum >= enough {
            break;
        }
        let mut best = enough - (sum - bound);
        for (piece, need) in part[0].clone() {
            if need < best && bound < best {
                best = need + least_at(given(&part, piece, need), best - need, depth + 1, budget)?;
            }
            for group in &mut part {
                group.retain(|&(other, wants)| other != piece || wants < need);
            }
        }
        sum += best - bound;
    }
    Ok(sum.min(enough))
}

/// What is left once the piece has `extra` more.
fn given(groups: &[Needs], piece: usize, extra: u64) -> Vec<Needs> {
    let is_open = |group: &&Needs| group.iter().all(|&(other, need)| other != piece || need > extra);
    let lessen = |&(other, need): &(usize, u64)| (other, if other == piece { need - extra } else { need });
    groups.iter().filter(is_open).map(|group| group.iter().map(lessen).collect()).collect()
}

/// A lower bound. Each group charges all its members the least that any still lacks, so whichever member gets what
/// it needs has paid for all its charges up to that group. A group with no member left cannot be satisfied.
fn lower_bound(groups: &[Needs]) -> u64 {
    let mut charged = FxHashMap::<usize, u64>::default();
    let mut sum = 0u64;
    for group in groups {
        let lacks = |(piece, need): &(usize, u64)| need.saturating_sub(charged.get(piece).copied().unwrap_or(0));
        let Some(charge) = group.iter().map(lacks).min() else { return u64::MAX };
        for &(piece, _) in group {
            let so_far = charged.entry(piece).or_default();
            *so_far = so_far.saturating_add(charge);
        }
        sum = sum.saturating_add(charge);
    }
    sum
}

/// The groups, in order, in sets that have no piece in common.
fn linked(mut groups: Vec<Needs>, budget: &Budget) -> Result<Vec<Vec<Needs>>, Doubt> {
    let mut parts = Vec::new();
    while let Some(first) = groups.first() {
        let mut pieces: FxHashSet<usize> = first.iter().map(|&(piece, _)| piece).collect();
        let mut is_in = vec![false; groups.len()];
        is_in[0] = true;
        let mut has_grown = true;
        while has_grown {
            has_grown = false;
            budget.check()?;
            for (group, is_in) in groups.iter().zip(&mut is_in) {
                if !*is_in && group.iter().any(|(piece, _)| pieces.contains(piece)) {
                    pieces.extend(group.iter().map(|&(piece, _)| piece));
                    *is_in = true;
                    has_grown = true;
                }
            }
        }
        let mut is_in = is_in.into_iter();
        parts.push(groups.extract_if(.., |_| is_in.next() == Some(true)).collect());
    }
    Ok(parts)
}
