//! Spells out the single moves by which holes are fetched and loads advance.

use fewest_base::budget::{Budget, Reservation, Stop};
use fewest_base::graph::{Flood, Graph};

pub(super) struct Shifter<'a> {
    flood: Flood<'a>,
    pub(super) is_full: Vec<bool>,
    /// The vertices from and to which each goes.
    pub(super) moves: Vec<(u32, u32)>,
    memory: Reservation,
}

impl<'a> Shifter<'a> {
    pub(super) fn new(graph: &'a Graph, is_full: &[bool], budget: &'a Budget) -> Result<Shifter<'a>, Stop> {
        Ok(Shifter {
            flood: Flood::new(graph, budget),
            is_full: is_full.to_vec(),
            moves: Vec::new(),
            memory: budget.reserve(0)?,
        })
    }

    /// Empties `to` with this hole, or else with the nearest, while the `loads` stand still. Says whether it could.
    pub(super) fn fetch(&mut self, hole: Option<u32>, to: u32, loads: &[u32]) -> Result<bool, Stop> {
        let is_full = &mut self.is_full;
        let hole = hole.filter(|&hole| !is_full[hole as usize] && is_full[to as usize]);
        let is_it = |vertex: u32, _| hole.map_or(!is_full[vertex as usize], |hole| hole == vertex);
        let Some(hole) = self.flood.search(&[to], |vertex| !loads.contains(&vertex), is_it)? else { return Ok(false) };
        let way: Vec<u32> = self.flood.back_from(hole).collect();
        self.memory.grow(40 * way.len())?;
        // Each piece on the way moves up to where the last one stood, so the holes between them stay where they are.
        let mut filled = 0;
        for index in (1..way.len()).filter(|&index| is_full[way[index] as usize]) {
            self.moves.extend((filled..index).rev().map(|step| (way[step + 1], way[step])));
            filled = index;
        }
        is_full.swap(hole as usize, to as usize);
        Ok(true)
    }

    pub(super) fn advance(&mut self, from: u32, to: u32, leaves: bool) {
        self.moves.push((from, to));
        self.is_full[from as usize] = false;
        self.is_full[to as usize] = !leaves;
    }
}
