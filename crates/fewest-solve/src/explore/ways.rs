//! The states that lie on a start's optimal ways, by uniform-cost search with the literal rules.

use std::collections::BTreeMap;
use std::hash::Hash;

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_model::plain::{Position, State, World};
use fewest_spaces::{finish, openings, paid_turns_from};
use rustc_hash::FxHashMap;

struct Node {
    cost: u64,
    /// The states before it on its cheapest ways.
    before: Vec<usize>,
    is_on_a_way: bool,
}

pub(super) struct Ways<C> {
    /// The optimum, if it is within the distance that was searched.
    pub(super) cost: Option<u64>,
    numbers: FxHashMap<State<C>, usize>,
    nodes: Vec<Node>,
    /// By cost: the states that are yet to be expanded, with their numbers.
    pending: BTreeMap<u64, Vec<(usize, State<C>)>>,
    memory: Reservation,
}

impl<C: Clone + Ord + Hash> Ways<C> {
    /// `None` if that takes more than `room` states.
    pub(super) fn search(
        world: &impl World<Cell = C>,
        distance: u64,
        room: usize,
        budget: &Budget,
    ) -> Result<Option<Ways<C>>, Stop> {
        let memory = budget.reserve(0)?;
        let mut ways =
            Ways { cost: None, numbers: FxHashMap::default(), nodes: Vec::new(), pending: BTreeMap::new(), memory };
        for opening in openings(world, budget)? {
            ways.reach(world, &opening.position, 0, None)?;
        }
        let mut ticker = budget.ticker();
        while let Some((cost, mut layer)) = ways.pending.pop_first().filter(|&(cost, _)| cost <= distance) {
            layer.retain(|&(number, _)| ways.nodes[number].cost == cost);
            let mut goals = Vec::new();
            for (number, state) in &layer {
                ticker.spend(world.goal_work())?;
                if finish(world, &state.clone().position(world), budget)?.is_some() {
                    goals.push(*number);
                }
            }
            if !goals.is_empty() {
                ways.cost = Some(cost);
                ways.mark(goals);
                break;
            }
            for (number, state) in layer.into_iter().filter(|_| cost < distance) {
                for turn in paid_turns_from(world, &state.position(world), budget, |_, _| true)? {
                    ways.reach(world, &turn.position, cost.checked_add(turn.cost).ok_or(Stop::Memory)?, Some(number))?;
                }
                if ways.nodes.len() > room {
                    return Ok(None);
                }
            }
        }
        Ok(Some(ways))
    }

    fn reach(
        &mut self,
        world: &impl World<Cell = C>,
        position: &Position<C>,
        cost: u64,
        from: Option<usize>,
    ) -> Result<(), Stop> {
        let state = position.state(world);
        let number = *self.numbers.entry(state.clone()).or_insert(self.nodes.len());
        if number == self.nodes.len() {
            self.memory.grow(200 + 2 * size_of_val(position.cells()))?;
            self.nodes.push(Node { cost: u64::MAX, before: Vec::new(), is_on_a_way: false });
        }
        let node = &mut self.nodes[number];
        if cost < node.cost {
            node.cost = cost;
            node.before.clear();
            self.pending.entry(cost).or_default().push((number, state));
        }
        if cost == node.cost {
            node.before.extend(from);
        }
        Ok(())
    }

    /// Marks these states, and all that come before them.
    fn mark(&mut self, mut waiting: Vec<usize>) {
        while let Some(number) = waiting.pop() {
            let node = &mut self.nodes[number];
            if !node.is_on_a_way {
                node.is_on_a_way = true;
                waiting.extend(&node.before);
            }
        }
    }

    /// The distance to the goal of a position that lies on an optimal way.
    pub(super) fn distance(&self, world: &impl World<Cell = C>, position: &Position<C>) -> Option<u64> {
        let node = &self.nodes[*self.numbers.get(&position.state(world))?];
        self.cost.filter(|_| node.is_on_a_way).map(|cost| cost - node.cost)
    }
}
