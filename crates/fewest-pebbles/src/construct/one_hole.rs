//! Plans with one hole: each bicomponent in turn is peeled down to a core of two or three cycles, which is sorted.

use fewest_base::graph::{Biconnected, Flood, Graph};
use rustc_hash::FxHashMap;

use super::ears::{Ear, Part};
use super::peel::Peeler;
use super::recorder::{Halt, Recorder, must};
use super::steps::{BareStep, BareSteps, of_hole, renumbered};
use super::{Planner, destinations, ears, line, three_cycles, twins};
use crate::feasibility::region::NONE;
use crate::feasibility::wilson::within;
use crate::feasibility::{ring, small};

fn hole_in(position: &[u32]) -> Result<u32, Halt> {
    Ok(position.iter().position(|&kind| kind == NONE).ok_or(Halt::Stuck)? as u32)
}

impl<'a> Planner<'a> {
    pub(super) fn with_one_hole(&mut self, graph: &Graph, start: &[u32], goal: &[u32]) -> Result<BareSteps<'a>, Halt> {
        let home = hole_in(start)?;
        let budget = self.budget;
        let bicomponents = Biconnected::new(graph, home, budget)?;
        let cyclic = bicomponents.cyclic();
        if cyclic.first().is_some_and(|members| members.len() == graph.len()) {
            return self.bicomponent(graph, start, goal);
        }
        // The hole travels between bicomponents on one tree, so that its journeys cancel and disturb nothing.
        let mut tree = Flood::new(graph, budget);
        tree.search(&[home], |_| true, |_, _| false)?;
        let journey = |mut from: u32, mut to: u32| {
            let mut there = vec![from];
            let mut back = vec![to];
            while from != to {
                let (end, walk) =
                    if tree.depth(from) >= tree.depth(to) { (&mut from, &mut there) } else { (&mut to, &mut back) };
                *end = tree.back_from(*end).nth(1).unwrap_or(home);
                walk.push(*end);
            }
            there.extend(back.iter().rev().skip(1));
            there
        };
        let last_stop = hole_in(goal)?;
        let mut goal = goal.to_vec();
        for pair in journey(last_stop, home).windows(2) {
            goal.swap(pair[0] as usize, pair[1] as usize);
        }

        let mut plan = BareSteps::new(budget)?;
        let mut hole = home;
        let mut number = vec![0; graph.len()];
        // Lower bicomponents go first: a bicomponent is then still as it started when the hole comes down to its top.
        for members in cyclic.iter().rev() {
            let from = within(members, start);
            let to = within(members, &goal);
            if from != to {
                plan.extend(of_hole(&journey(hole, members[0])))?;
                hole = members[0];
                let bicomponent = bicomponents.extract(graph, members, &mut number);
                plan.extend(renumbered(&self.bicomponent(&bicomponent, &from, &to)?, members))?;
            }
        }
        plan.extend(of_hole(&journey(hole, last_stop)))?;
        Ok(plan)
    }

    fn bicomponent(&mut self, graph: &Graph, start: &[u32], goal: &[u32]) -> Result<BareSteps<'a>, Halt> {
        if let Some(ring) = ring::around(graph) {
            return line::turn(&ring, start, goal, self.budget);
        }
        if graph.len() <= small::MOST_VERTICES {
            let mut plan = BareSteps::new(self.budget)?;
            plan.extend(of_hole(&small::hole_walk(graph, start, goal).ok_or(Halt::Stuck)?))?;
            return Ok(plan);
        }
        let cycle = ears::seed_cycle(graph, self.root(graph)?, self.budget)?;
        let parts = ears::from_cycle(graph, &cycle, self.budget)?;
        let (start, goal) = super::numbered(start.to_vec(), goal.to_vec(), NONE);
        let (plan, is_done) = self.peel_bicomponent(graph, &cycle, &parts, &start, &goal)?;
        if is_done {
            return Ok(plan);
        }
        // The choices among pieces that are alike came to an odd permutation. Make them again, but for one exchange.
        let names: Vec<u32> =
            (0..).zip(&start).map(|(vertex, &kind)| if kind == NONE { NONE } else { vertex }).collect();
        let mut reached = start.clone();
        let mut named = names.clone();
        for &BareStep { from, to } in plan.iter() {
            reached.swap(from as usize, to as usize);
            named.swap(from as usize, to as usize);
        }
        drop(plan);
        let mut named_goal = vec![NONE; goal.len()];
        for (vertex, name) in destinations(&reached, &goal).into_iter().zip(named) {
            named_goal[vertex] = name;
        }
        let (first, second) = twins(&goal).ok_or(Halt::Stuck)?;
        named_goal.swap(first, second);
        let (plan, is_done) = self.peel_bicomponent(graph, &cycle, &parts, &names, &named_goal)?;
        must(is_done)?;
        Ok(plan)
    }

    /// A plan, and whether it could sort the core too.
    fn peel_bicomponent(
        &mut self,
        graph: &Graph,
        cycle: &[u32],
        parts: &[Part],
        start: &[u32],
        goal: &[u32],
    ) -> Result<(BareSteps<'a>, bool), Halt> {
        // A core of seven vertices might be Wilson's exception, which one more ear always mends.
        let kept = &parts[..if cycle.len() + parts[0].ear.inner.len() == 7 { 2 } else { 1 }];
        let core: Vec<u32> = cycle.iter().chain(kept.iter().flat_map(|part| &part.ear.inner)).copied().collect();
        let mut peeler = Peeler::new(graph, start, goal, 1, self.budget)?;
        must(peeler.goal.clear(cycle[0], &[])?)?;
        peeler.peel(parts, kept.len())?;
        let is_done = self.sort_core(&mut peeler, &core, &longest_ear(cycle, kept))?;
        Ok((self.collect(peeler)?, is_done))
    }

    fn sort_core(&self, peeler: &mut Peeler<'_>, core: &[u32], ear: &Ear) -> Result<bool, Halt> {
        let number: FxHashMap<u32, u32> = core.iter().copied().zip(0..).collect();
        let mut graph = Graph::with_capacity(core.len(), 3 * core.len());
        for &vertex in core {
            graph.push_vertex(peeler.now.board.open_beside(vertex).map(|next| number[&next]));
        }
        let read = |board: &Recorder<'_>| core.iter().map(|&vertex| board.at[vertex as usize]).collect::<Vec<u32>>();
        let mut plan = BareSteps::new(self.budget)?;
        if core.len() <= small::MOST_VERTICES {
            let Some(walk) = small::hole_walk(&graph, &read(&peeler.now.board), &read(&peeler.goal)) else {
                return Ok(false);
            };
            plan.extend(of_hole(&walk))?;
        } else {
            peeler.finish_ear(ear)?;
            must(peeler.goal.clear(ear.entrance, &[])? && peeler.now.board.clear(ear.entrance, &[])?)?;
            let inner = ear.inner.iter().map(|vertex| number[vertex]).collect();
            let ear = Ear { entrance: number[&ear.entrance], inner, exit: number[&ear.exit] };
            match three_cycles::sort(&graph, &ear, &read(&peeler.now.board), &read(&peeler.goal), self.budget) {
                Err(Halt::Stuck) => return Ok(false),
                sorted => plan = sorted?,
            }
        }
        renumbered(&plan, core).try_for_each(|hop| peeler.now.board.hop(hop.from, hop.to))?;
        Ok(true)
    }
}

/// The second of two ears on the cycle, or else the longest of the three paths between the ends of the only one.
fn longest_ear(cycle: &[u32], kept: &[Part]) -> Ear {
    let ear = &kept[kept.len() - 1].ear;
    if kept.len() > 1 {
        return ear.clone();
    }
    let arc = |entrance: u32, exit: u32| {
        let onward = cycle.iter().chain(cycle).copied().skip_while(|&vertex| vertex != entrance).skip(1);
        Ear { entrance, inner: onward.take_while(|&vertex| vertex != exit).collect(), exit }
    };
    let arcs = [arc(ear.entrance, ear.exit), arc(ear.exit, ear.entrance)];
    arcs.into_iter().fold(ear.clone(), |longest, arc| if arc.inner.len() > longest.inner.len() { arc } else { longest })
}
