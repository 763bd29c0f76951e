//! Every search against Bellman and Ford's relaxation, on random graphs with keys of several widths.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;

use crate::*;

const FAR: u64 = u64::MAX;

#[derive(Clone)]
struct Graph {
    /// By vertex: heads and costs. An arc may be listed twice.
    arcs: Vec<Vec<(usize, u64)>>,
    is_goal: Vec<bool>,
    has_costs: bool,
    is_reversible: bool,
    goes_back: bool,
    words: usize,
    /// Lower bounds that are not consistent.
    estimates: Vec<u64>,
}

impl Graph {
    fn random(rng: &mut Rng, vertices: usize) -> Graph {
        let [has_costs, is_reversible, goes_back] = [0; 3].map(|_| rng.bool());
        let mut arcs = vec![Vec::new(); vertices];
        let span = rng.choice([3, vertices]).unwrap();
        for _ in 0..rng.usize(vertices..4 * vertices) {
            let tail = rng.usize(..vertices);
            let head = (tail + rng.usize(..=span)) % vertices;
            let cost = if has_costs { rng.choice([1, 1, 2, 3, 300, 1 << 40]).unwrap() } else { 1 };
            arcs[tail].push((head, cost));
            if is_reversible {
                arcs[head].push((tail, cost));
            }
        }
        let mut is_goal = vec![false; vertices];
        (0..rng.usize(..4)).for_each(|_| is_goal[rng.usize(..vertices)] = true);
        let words = rng.usize(1..=5);
        let mut graph = Graph { arcs, is_goal, has_costs, is_reversible, goes_back, words, estimates: Vec::new() };
        let is_informed = rng.bool();
        let estimate = |&left: &u64| match left {
            _ if !is_informed => 0,
            FAR => rng.choice([0, 7, DEAD_END]).unwrap(),
            _ => rng.u64(..=left),
        };
        graph.estimates = graph.to_goal().iter().map(estimate).collect();
        graph
    }

    fn edges(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        let leaving =
            |(tail, arcs): (usize, &Vec<(usize, u64)>)| arcs.clone().into_iter().map(move |(h, c)| (tail, h, c));
        self.arcs.iter().enumerate().flat_map(leaving)
    }

    fn relaxed(mut distances: Vec<u64>, edges: &[(usize, usize, u64)]) -> Vec<u64> {
        loop {
            let before = distances.clone();
            for &(tail, head, cost) in edges {
                distances[head] = distances[head].min(distances[tail].saturating_add(cost));
            }
            if distances == before {
                return distances;
            }
        }
    }

    fn to_goal(&self) -> Vec<u64> {
        let seeds = self.is_goal.iter().map(|&is_goal| if is_goal { 0 } else { FAR }).collect();
        Graph::relaxed(seeds, &self.edges().map(|(tail, head, cost)| (head, tail, cost)).collect::<Vec<_>>())
    }

    fn distances_from_start(&self) -> Vec<u64> {
        let seeds = (0..self.arcs.len()).map(|vertex| if vertex == 0 { 0 } else { FAR }).collect();
        Graph::relaxed(seeds, &self.edges().collect::<Vec<_>>())
    }

    /// By vertex: the cheapest sequences to a goal.
    fn ways(&self) -> Vec<Int> {
        let left = self.to_goal();
        let mut order: Vec<usize> = (0..left.len()).filter(|&vertex| left[vertex] != FAR).collect();
        order.sort_by_key(|&vertex| left[vertex]);
        let mut ways = vec![Int::ZERO; left.len()];
        for tail in order {
            let tight =
                self.arcs[tail].iter().filter(|&&(head, cost)| left[head].checked_add(cost) == Some(left[tail]));
            let heads: std::collections::BTreeSet<usize> = tight.map(|arc| arc.0).collect();
            ways[tail] = heads.iter().fold(Int::from(u64::from(left[tail] == 0)), |sum, &head| &sum + &ways[head]);
        }
        ways
    }

    /// Higher vertices use more bytes of the last word, so the store must widen its records.
    fn key(&self, vertex: usize) -> Key {
        let mut key = Key::from_elem(vertex as u64 / 7, self.words);
        key[self.words - 1] = (vertex as u64) << (16 + vertex % 30) | vertex as u64;
        key
    }

    fn vertex(key: &[u64]) -> usize {
        key[key.len() - 1] as usize % (1 << 16)
    }

    fn copies(&self, threads: usize) -> Copies<'_> {
        Copies::of(vec![self; threads])
    }

    fn cost_of(&self, path: &Path) -> u64 {
        let vertices: Vec<usize> = path.keys.iter().map(|key| Graph::vertex(key)).collect();
        assert!(vertices[0] == 0 && self.is_goal[vertices[vertices.len() - 1]]);
        let cheapest = |pair: &[usize]| self.arcs[pair[0]].iter().filter(|arc| arc.0 == pair[1]).map(|arc| arc.1).min();
        vertices.windows(2).map(|pair| cheapest(pair).unwrap()).sum()
    }

    /// The cost and the bound with which a search ends, where `FAR` is none. Each bound on the way must hold.
    fn run(&self, mut search: impl Search, threads: usize, mut enough: u64, budget: &Budget) -> (u64, u64) {
        let optimum = self.to_goal()[0];
        loop {
            let finding = search.advance(&mut self.copies(threads), 2_000_000, enough, budget);
            assert!(search.bound().min(enough) <= optimum);
            match finding {
                Ok(Some(Finding::Path(path))) => {
                    assert!(path.cost < enough && path.cost == self.cost_of(&path));
                    enough = path.cost;
                }
                Ok(Some(Finding::Exhausted)) => return (enough, enough),
                Ok(Some(Finding::Spent)) | Err(_) => return (enough, search.bound().min(enough)),
                Ok(None) => {}
            }
            if search.bound() >= enough {
                return (enough, enough);
            }
        }
    }
}

impl Space for &Graph {
    fn words(&self) -> usize {
        self.words
    }

    fn start(&mut self) -> Key {
        self.key(0)
    }

    fn successors(&mut self, key: &[u64], next: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        assert_eq!(key, self.key(Graph::vertex(key)).as_slice());
        for &(head, cost) in &self.arcs[Graph::vertex(key)] {
            next.add_with(&self.key(head), cost, self.estimates[head]);
        }
        // So much that a few states are worth a thread.
        meter.spend(20_000)
    }

    fn is_goal(&mut self, key: &[u64]) -> bool {
        self.is_goal[Graph::vertex(key)]
    }

    fn has_costs(&self) -> bool {
        self.has_costs
    }

    fn is_reversible(&self) -> bool {
        self.is_reversible
    }

    fn lists_predecessors(&self) -> bool {
        self.goes_back
    }

    fn predecessors(&mut self, key: &[u64], earlier: &mut Successors, meter: &mut Meter<'_>) -> Result<(), Stop> {
        for (tail, arcs) in self.arcs.iter().enumerate() {
            for &(_, cost) in arcs.iter().filter(|arc| arc.0 == Graph::vertex(key)) {
                earlier.add_with(&self.key(tail), cost, 0);
            }
        }
        meter.spend(20_000)
    }

    fn goals(&mut self, work: Work, goals: &mut Goals<'_>, _: &Budget) -> Result<bool, Stop> {
        let mut all = (0..self.arcs.len()).filter(|&vertex| self.is_goal[vertex]);
        all.try_for_each(|vertex| goals(&self.key(vertex)))?;
        Ok(work >= 30_000 * self.words as Work - 30_000)
    }
}

fn graphs(count: u64) -> impl Iterator<Item = (Graph, usize)> {
    (0..count).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let vertices = if seed % 20 == 0 { 700 } else { rng.usize(1..40) };
        (Graph::random(rng, vertices), 1 + seed as usize % 3)
    })
}

#[test]
fn every_search_finds_the_optimum() {
    let budget = &Budget::unlimited();
    let mut solved = 0;
    let mut impossible = 0;
    let mut by_layers = 0;
    for (graph, threads) in graphs(1500) {
        let optimum = graph.to_goal()[0];
        let copies = &mut graph.copies(threads);
        for enough in [FAR, optimum, optimum.saturating_add(1)] {
            let settled = (optimum, optimum);
            assert_eq!(graph.run(BestFirst::new(copies, budget).unwrap(), threads, enough, budget), settled);
            let partial = BestFirst::with_partial_expansion(copies, budget).unwrap();
            assert_eq!(graph.run(partial, threads, enough, budget), settled);
            if !graph.has_costs {
                assert_eq!(graph.run(TwoEnded::new(copies, budget).unwrap(), threads, enough, budget), settled);
                by_layers += 1;
            }
        }
        let (cost, _) = graph.run(Beam::new(copies, 5, 1, budget).unwrap(), threads, FAR, budget);
        assert!(cost == optimum || (graph.has_costs && cost > optimum && cost != FAR));
        solved += usize::from(optimum != FAR && optimum > 0);
        impossible += usize::from(optimum == FAR);
    }
    assert!(solved > 500 && impossible > 400 && by_layers > 2000, "{solved} {impossible} {by_layers}");
}

#[test]
fn two_ends_cross_at_the_optimum() {
    let budget = &Budget::unlimited();
    let mut solved = 0;
    let mut impossible = 0;
    for (mut graph, threads) in graphs(800) {
        let stride = 1 + graph.words as u64 % 2;
        graph.arcs.iter_mut().flatten().for_each(|(_, cost)| *cost = *cost % 3 * stride);
        graph.estimates.fill(0);
        graph.has_costs = true;
        let optimum = graph.to_goal()[0];
        for enough in [FAR, optimum, optimum.saturating_add(1)] {
            let search = Crossing::new(&mut graph.copies(threads), 0, stride, budget).unwrap();
            assert_eq!(graph.run(search, threads, enough, budget), (optimum, optimum));
        }
        solved += usize::from(optimum != FAR && optimum > 0);
        impossible += usize::from(optimum == FAR);
    }
    assert!(solved > 200 && impossible > 200, "{solved} {impossible}");
}

#[test]
fn a_census_has_every_layer_and_solution() {
    let mut with_choices = 0;
    for (graph, threads) in graphs(1500) {
        let census = Census::take(&mut graph.copies(threads), Extent::WHOLE, true, &Budget::unlimited()).unwrap();
        let distances = graph.distances_from_start();
        let mut sizes = std::collections::BTreeMap::new();
        distances.iter().filter(|&&distance| distance != FAR).for_each(|&at| *sizes.entry(at).or_insert(0) += 1);
        let layers: Vec<Layer> = sizes.into_iter().map(|(distance, states)| Layer { distance, states }).collect();
        assert!(census.is_complete && census.layers == layers);
        let last = layers[layers.len() - 1];
        assert_eq!(census.farthest.len() as u64, last.states.min(10));
        assert!(census.farthest.iter().all(|key| distances[Graph::vertex(key)] == last.distance));
        assert_eq!(census.goal_distance.unwrap_or(FAR), graph.to_goal()[0]);
        assert_eq!(census.solutions.as_ref(), Some(&graph.ways()[0]));
        with_choices += usize::from(graph.ways()[0] > 1);

        let near = Extent { distance: 2, ..Extent::WHOLE };
        let part = Census::take(&mut graph.copies(threads), near, false, &Budget::unlimited()).unwrap();
        assert!(part.layers.iter().eq(layers.iter().filter(|layer| layer.distance <= 2)));
    }
    assert!(with_choices > 100, "{with_choices}");
}

#[test]
fn a_table_has_every_distance_in_one_order_on_any_number_of_threads() {
    let budget = &Budget::unlimited();
    let mut states = 0;
    for (graph, threads) in graphs(800).filter(|(graph, _)| graph.goes_back) {
        let [table, alone] =
            [threads, 1].map(|threads| Table::new(&mut graph.copies(threads), Extent::WHOLE, budget).unwrap());
        let left = graph.to_goal();
        let ways = graph.ways();
        assert!(table.is_complete);
        assert!((0..left.len()).all(|vertex| table.distance(&graph.key(vertex)).unwrap_or(FAR) == left[vertex]));
        let unique = table.unique(&mut graph.copies(1), budget).unwrap();
        for number in table.layers().flat_map(|(_, layer)| layer) {
            assert_eq!(table.key(number), alone.key(number));
            assert_eq!(unique[number as usize], ways[Graph::vertex(&table.key(number))] == 1);
            states += 1;
        }
    }
    assert!(states > 5000, "{states}");
}

#[test]
fn a_limit_at_any_moment_leaves_a_true_bound_and_frees_its_memory() {
    let mut stopped = [0; 2];
    for seed in 0..120 {
        let graph = Graph::random(&mut Rng::with_seed(seed), 2000);
        let polls = AtomicUsize::new(seed as usize / 4);
        let budget = match seed % 2 {
            0 => Budget::unlimited().memory_limit(2000 + 300 * seed as usize),
            _ => Budget::unlimited().stop_when(move || (polls.fetch_sub(1, Relaxed) == 0).then_some(Stop::Interrupt)),
        };
        let free = budget.memory_left();
        let copies = &mut graph.copies(2);
        let (cost, bound) = match seed % 4 / 2 {
            0 if !graph.has_costs => graph.run(TwoEnded::new(copies, &budget).unwrap(), 2, FAR, &budget),
            _ => graph.run(BestFirst::new(copies, &budget).unwrap(), 2, FAR, &budget),
        };
        assert!((bound..=cost).contains(&graph.to_goal()[0]));
        assert_eq!(budget.memory_left(), free);
        stopped[seed as usize % 2] += usize::from(bound < cost);
    }
    assert!(stopped.iter().all(|&count| count > 10), "{stopped:?}");
}

/// Large enough that the index is rebuilt on several threads, and forgets.
#[test]
fn the_layers_of_a_cube_are_binomial() {
    const SIDES: u32 = 19;
    let flips = |&corner: &u32, next: &mut Vec<u32>| next.extend((0..SIDES).map(|side| corner ^ 1 << side));
    let binomial = |k: u64| (0..k).fold(1, |ways, taken| ways * (u64::from(SIDES) - taken) / (taken + 1));
    let cube = || Problem::new(0, flips, |&corner| corner == 0b1111).threads(2);
    for problem in [cube(), cube().reversible()] {
        let census = problem.census(&Budget::unlimited()).unwrap();
        assert!(census.layers.iter().map(|layer| layer.states).eq((0..=u64::from(SIDES)).map(binomial)));
        assert_eq!((census.solutions, census.farthest), (Some(24.into()), vec![(1 << SIDES) - 1]));
    }
}

#[test]
fn a_problem_takes_states_of_any_shape_and_moves_that_are_free() {
    type Odd = (bool, [i16; 5], u128, i8);
    let state: Odd = (true, [-1, 2, i16::MIN, 4, -5], u128::MAX - 77, -3);
    let flip = |&(flag, numbers, wide, last): &Odd, next: &mut Vec<(Odd, u32)>| {
        next.extend([((!flag, numbers, wide, last), 0), ((flag, numbers, !wide, last), 4)]);
    };
    let goal = (false, state.1, 77, -3);
    let problem = Problem::with_costs(state, flip, |state| *state == goal).reversible().goals([goal]);
    let budget = &Budget::unlimited();
    let outcome = problem.solve(budget);
    assert_eq!((outcome.optimum(), outcome.path.unwrap().last()), (Some(4), Some(&goal)));
    let census = problem.census(budget).unwrap();
    assert_eq!(census.layers, [Layer { distance: 0, states: 2 }, Layer { distance: 4, states: 2 }]);
    assert_eq!((census.goal_distance, census.solutions), (Some(4), None));
    assert_eq!(problem.distances(budget).unwrap().get(&state), Some(4));
    assert!(Problem::new(0u8, |&n, next| next.push(n.wrapping_add(2)), |&n| n == 5).solve(budget).is_impossible());
}

#[test]
#[should_panic(expected = "a move cannot be taken back")]
fn a_false_claim_of_reversibility_is_caught() {
    _ = Problem::new(0u8, |&n, next| next.push(n.wrapping_add(1)), |&n| n == 5).reversible();
}
