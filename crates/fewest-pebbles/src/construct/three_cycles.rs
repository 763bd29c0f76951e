//! Sorts a bicomponent with one hole and a long ear, three pieces at a time (after Kornhauser, Miller and Spirakis 1984).
//!
//! Some closed walk of the hole cycles three pieces and restores all others. Any three pieces can be queued in the
//! ear, so they can be put in the places of those three, cycled, and taken back. That gives every even permutation.

use std::collections::VecDeque;

use fewest_base::budget::Budget;
use fewest_base::graph::{Adjacency, Flood, Graph};

use super::ears::Ear;
use super::queue;
use super::recorder::{Halt, Recorder, must};
use super::route::Router;
use super::steps::{BareSteps, of_hole, undone};
use crate::feasibility::region::NONE;

/// Far more than any graph has been seen to need.
const MOST_TURNS_TRIED: usize = 20_000;

/// The ear has three inner vertices or more, and the hole is on one vertex in both positions.
/// Stuck if the bicomponent is bipartite and only an odd permutation would do.
pub(super) fn sort<'a>(
    graph: &Graph,
    ear: &Ear,
    start: &[u32],
    goal: &[u32],
    budget: &'a Budget,
) -> Result<BareSteps<'a>, Halt> {
    let hole = start.iter().position(|&kind| kind == NONE).ok_or(Halt::Stuck)? as u32;
    let loops = loops_at(graph, hole, budget)?;
    let mut plan = BareSteps::new(budget)?;
    let mut bound_for = match even_destinations(start, goal) {
        Some(destinations) => destinations,
        None => {
            let odd = loops.iter().find(|walk| walk.len() % 2 == 0).ok_or(Halt::Stuck)?;
            plan.extend(of_hole(odd))?;
            even_destinations(&after(odd, start.to_vec()), goal).ok_or(Halt::Stuck)?
        }
    };
    let line_up = |three: [u32; 3]| {
        let mut at = vec![3; graph.len()];
        at[hole as usize] = NONE;
        for (kind, vertex) in (0..).zip(three) {
            at[vertex as usize] = kind;
        }
        let mut router = Router::new(Recorder::new(graph, at, budget)?, budget);
        queue::fill(&mut router, ear, &[0, 1, 2])?;
        must(router.board.clear(ear.entrance, &[])?)?;
        Ok::<_, Halt>(router.board.hops)
    };
    let (walk, three) = find_three_cycle(&loops, graph.len(), budget)?;
    let from_three_cycle = line_up(three)?;
    for first in 0..graph.len() {
        while bound_for[first] != first {
            let second = bound_for[first];
            let is_astray = |&vertex: &usize| bound_for[vertex] != vertex && vertex != second;
            let third = Some(bound_for[second]).filter(|&next| next != first);
            let third = third.or_else(|| (first + 1..graph.len()).find(is_astray)).ok_or(Halt::Stuck)?;
            let to_ear = line_up([first, second, third].map(|vertex| vertex as u32))?;
            plan.extend(to_ear.iter().copied().chain(undone(&from_three_cycle)).chain(of_hole(&walk)))?;
            plan.extend(from_three_cycle.iter().copied().chain(undone(&to_ear)))?;
            bound_for[first] = bound_for[third];
            bound_for[third] = bound_for[second];
            bound_for[second] = second;
        }
    }
    Ok(plan)
}

/// Where the piece on each vertex is to go, as an even permutation that moves few, if there is one.
fn even_destinations(start: &[u32], goal: &[u32]) -> Option<Vec<usize>> {
    let mut bound_for = super::destinations(start, goal);
    let mut sorted = bound_for.clone();
    let mut is_odd = false;
    for vertex in 0..sorted.len() {
        while sorted[vertex] != vertex {
            let other = sorted[vertex];
            sorted.swap(vertex, other);
            is_odd = !is_odd;
        }
    }
    if is_odd {
        let (first, second) = super::twins(start)?;
        bound_for.swap(first, second);
    }
    Some(bound_for)
}

/// A closed walk from `origin` for each edge outside a search tree. Every closed walk is made of them.
fn loops_at(graph: &Graph, origin: u32, budget: &Budget) -> Result<Vec<Vec<u32>>, Halt> {
    let mut flood = Flood::new(graph, budget);
    flood.search(&[origin], |_| true, |_, _| false)?;
    let is_parent = |child: u32, parent: u32| flood.back_from(child).nth(1) == Some(parent);
    let edges = graph.vertices().flat_map(|one| graph.neighbours(one).map(move |other| (one, other)));
    let chords = edges.filter(|&(one, other)| one < other && !is_parent(one, other) && !is_parent(other, one));
    let through = |(one, other): (u32, u32)| {
        let mut walk: Vec<u32> = flood.back_from(one).collect();
        walk.reverse();
        walk.extend(flood.back_from(other));
        walk
    };
    Ok(chords.map(through).collect())
}

fn after(walk: &[u32], mut position: Vec<u32>) -> Vec<u32> {
    for pair in walk.windows(2) {
        position.swap(pair[0] as usize, pair[1] as usize);
    }
    position
}

fn backwards(walk: &[u32]) -> Vec<u32> {
    walk.iter().rev().copied().collect()
}

/// Closed walks from one origin, one after the other, without steps that are at once taken back.
fn joined(walks: &[&[u32]]) -> Vec<u32> {
    let mut whole = vec![walks[0][0]];
    for &vertex in walks.iter().flat_map(|walk| &walk[1..]) {
        let is_taken_back = whole.len() > 1 && whole[whole.len() - 2] == vertex;
        if is_taken_back {
            whole.pop();
        } else {
            whole.push(vertex);
        }
    }
    whole
}

fn commutator(one: &[u32], other: &[u32]) -> Vec<u32> {
    joined(&[one, other, &backwards(one), &backwards(other)])
}

/// A closed walk that takes the piece on each of three vertices to the next, and moves no other.
///
/// The commutator of two loops moves only a few pieces, at the two ends of the path that they share. A copy of it,
/// made after some turn of the loops, that moves just one of the same pieces gives a commutator that moves three.
fn find_three_cycle(loops: &[Vec<u32>], len: usize, budget: &Budget) -> Result<(Vec<u32>, [u32; 3]), Halt> {
    let cycled = |walk: Vec<u32>| {
        let source = after(&walk, (0..len as u32).collect());
        let moved: Vec<u32> =
            (0..).zip(&source).filter(|(vertex, from)| vertex != *from).map(|(vertex, _)| vertex).collect();
        let [last, _, _] = moved[..] else { return None };
        let middle = source[last as usize];
        Some((walk, [source[middle as usize], middle, last]))
    };
    let pairs = (0..loops.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
    let seeds: Vec<Vec<u32>> = pairs.map(|(one, other)| commutator(&loops[one], &loops[other])).collect();
    if let Some(found) = seeds.iter().cloned().find_map(cycled) {
        return Ok(found);
    }
    let steps: Vec<Vec<u32>> = loops.iter().flat_map(|walk| [walk.clone(), backwards(walk)]).collect();
    let mut turns: VecDeque<Vec<usize>> = (0..steps.len()).map(|step| vec![step]).collect();
    for _ in 0..MOST_TURNS_TRIED {
        budget.check()?;
        let Some(word) = turns.pop_front() else { break };
        let turn = joined(&word.iter().map(|&step| steps[step].as_slice()).collect::<Vec<_>>());
        for seed in &seeds {
            let copy = joined(&[&turn, seed, &backwards(&turn)]);
            if let Some(found) = cycled(joined(&[seed, &copy])).or_else(|| cycled(commutator(seed, &copy))) {
                return Ok(found);
            }
        }
        let onward = (0..steps.len()).filter(|step| word.last() != Some(&(step ^ 1)));
        turns.extend(onward.map(|step| [word.as_slice(), &[step]].concat()));
    }
    Err(Halt::Stuck)
}
