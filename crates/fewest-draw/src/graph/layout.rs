//! Points for a graph's vertices, so that distances on the page follow distances in the graph.
//!
//! Stress is lowered by stochastic gradient descent: pairs of vertices, in random order, are each moved towards
//! their right distance, by less in every pass. A large graph keeps only near pairs and pairs with a few pivots, so
//! the work is bounded. The seed is fixed, and the same graph always gets the same picture.

use fastrand::Rng;
use fewest_base::budget::Budget;
use fewest_base::graph::{Graph, distances};

/// About how many near pairs there are in all, and how many pairs with pivots.
const PAIRS: usize = 120_000;
const PASSES: i32 = 30;
/// The least distance between two vertices that is aimed at, where an edge has length 1.
const CLEARANCE: f64 = 0.75;
/// Stands for the distance of two vertices on one spot, so that it can be divided by.
const SHORTEST: f64 = 1e-9;

pub(crate) type Spot = [f64; 2];

/// Two vertices, and their distance in the graph.
#[derive(Clone, Copy)]
struct Pair {
    ends: [u32; 2],
    distance: f32,
}

/// A connected component of a graph.
struct Component {
    /// Their numbers in the whole graph.
    vertices: Vec<u32>,
    /// On the indices of those.
    graph: Graph,
}

/// A vertex, and its distance to every other.
struct Pivot {
    vertex: u32,
    distances: Vec<u32>,
}

/// A spot for each vertex, with no negative coordinate. Edges have a length of about 1, or more in a crowd.
pub(crate) fn layout(graph: &Graph) -> Vec<Spot> {
    /// The width of the whole that is aimed at, over its height.
    const ASPECT: f64 = 2.5;
    let mut parts = components(graph);
    parts.sort_by_key(|part| std::cmp::Reverse(part.vertices.len()));
    let draw = |part: &Component| upright(&part.graph, spread(connected(&part.graph, graph.len())));
    let drawings: Vec<Vec<Spot>> = parts.iter().map(draw).collect();

    // The parts go on shelves, the largest first.
    let padded = |spots: &[Spot]| extent(spots).map(|side| side + 1.0);
    let area: f64 = drawings.iter().map(|spots| padded(spots).iter().product::<f64>()).sum();
    let shelf_width = (ASPECT * area).sqrt();
    let mut all = vec![[0.0; 2]; graph.len()];
    let mut left = 0.0;
    let mut top = 0.0;
    let mut bottom = 0.0f64;
    for (part, spots) in parts.iter().zip(&drawings) {
        let [width, height] = padded(spots);
        if left > 0.0 && left + width > shelf_width {
            left = 0.0;
            top = bottom;
        }
        for (&vertex, [x, y]) in part.vertices.iter().zip(spots) {
            all[vertex as usize] = [x + left, y + top];
        }
        left += width;
        bottom = bottom.max(top + height);
    }
    all
}

fn components(graph: &Graph) -> Vec<Component> {
    let mut index = vec![None; graph.len()];
    let mut parts = Vec::new();
    for root in 0..graph.len() as u32 {
        if index[root as usize].is_some() {
            continue;
        }
        index[root as usize] = Some(0);
        let mut vertices = vec![root];
        let mut part = Graph::with_capacity(0, 0);
        while let Some(&vertex) = vertices.get(part.len()) {
            let neighbours = graph.adjacent(vertex);
            for &next in neighbours {
                if index[next as usize].is_none() {
                    index[next as usize] = Some(vertices.len() as u32);
                    vertices.push(next);
                }
            }
            part.push_vertex(neighbours.iter().filter_map(|&next| index[next as usize]));
        }
        parts.push(Component { vertices, graph: part });
    }
    parts
}

/// `total` is the size of the whole graph, whose components share the work.
fn connected(graph: &Graph, total: usize) -> Vec<Spot> {
    let reach = (2 * PAIRS / total).max(4);
    let pairs = near_pairs(graph, reach);
    let mut rng = Rng::with_seed(1);
    if graph.len() > reach {
        from_pivots(graph, pairs, (PAIRS / total).clamp(4, 50), &mut rng)
    } else {
        best_of_random_starts(graph, pairs, (PAIRS / (total * graph.len())).clamp(1, 12), &mut rng)
    }
}

/// For a large graph, of which `pairs` are only the near ones. It takes at least four pivots.
fn from_pivots(graph: &Graph, mut pairs: Vec<Pair>, pivot_count: usize, rng: &mut Rng) -> Vec<Spot> {
    let pivots = pivots(graph, pivot_count);
    for pivot in &pivots {
        for (&distance, vertex) in pivot.distances.iter().zip(0..) {
            if distance > 0 {
                pairs.push(Pair { ends: [vertex, pivot.vertex], distance: distance as f32 });
            }
        }
    }
    // Differences of distances to opposite pivots unfold the graph, which near pairs alone would not.
    let across = |axis: usize, vertex: usize| {
        let [one, opposite] = [2 * axis, 2 * axis + 1].map(|pivot| f64::from(pivots[pivot].distances[vertex]));
        (one - opposite) / 2.0
    };
    let first = (0..graph.len()).map(|vertex| [0, 1].map(|axis| across(axis, vertex) + rng.f64())).collect();
    descend(first, &mut pairs, rng)
}

fn best_of_random_starts(graph: &Graph, mut pairs: Vec<Pair>, tries: usize, rng: &mut Rng) -> Vec<Spot> {
    /// The share of the stress that each crossing adds, since that is worse than a little distortion.
    const CROSSING_PENALTY: f64 = 0.3;
    let mut attempts = Vec::new();
    for _ in 0..tries {
        let first = (0..graph.len()).map(|_| [rng.f64(), rng.f64()]).collect();
        let spots = descend(first, &mut pairs, rng);
        let crossings = if tries > 1 { crossings(graph, &spots) } else { 0 };
        let penalty = stress(&spots, &pairs) * (1.0 + CROSSING_PENALTY * crossings as f64);
        attempts.push((penalty, spots));
    }
    attempts.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spots)| spots).unwrap_or_default()
}

/// Each vertex with the `reach` nearest to it. Where that is all of them, each pair comes once.
fn near_pairs(graph: &Graph, reach: usize) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let mut seen_from = vec![u32::MAX; graph.len()];
    for source in 0..graph.len() as u32 {
        let mut queue = vec![(source, 0.0)];
        let mut head = 0;
        seen_from[source as usize] = source;
        while head < queue.len() && queue.len() < reach.min(graph.len()) {
            let (vertex, distance) = queue[head];
            for &next in graph.adjacent(vertex).iter().take(reach) {
                if seen_from[next as usize] != source {
                    seen_from[next as usize] = source;
                    queue.push((next, distance + 1.0));
                }
            }
            head += 1;
        }
        let kept = queue[1..].iter().filter(|&&(vertex, _)| vertex > source || graph.len() > reach);
        pairs.extend(kept.map(|&(vertex, distance)| Pair { ends: [source, vertex], distance }));
    }
    pairs
}

/// Vertices that are each as far as can be from those before.
fn pivots(graph: &Graph, count: usize) -> Vec<Pivot> {
    let from = |vertex: u32| distances(graph, [vertex], &Budget::unlimited()).expect("nothing stops it");
    let farthest = |gaps: &[u32]| (0..gaps.len() as u32).max_by_key(|&vertex| gaps[vertex as usize]).unwrap_or(0);
    let mut pivots = Vec::new();
    let mut vertex = farthest(&from(0));
    // From each vertex to the nearest pivot.
    let mut gaps = vec![u32::MAX; graph.len()];
    for index in 0..count {
        let distances = from(vertex);
        for (gap, &distance) in gaps.iter_mut().zip(&distances) {
            *gap = distance.min(*gap);
        }
        // The fourth is opposite the third, as the second is opposite the first.
        let next = if index == 2 {
            farthest(&gaps.iter().zip(&distances).map(|(gap, distance)| gap + distance).collect::<Vec<_>>())
        } else {
            farthest(&gaps)
        };
        pivots.push(Pivot { vertex, distances });
        vertex = next;
    }
    pivots
}

fn descend(mut spots: Vec<Spot>, pairs: &mut [Pair], rng: &mut Rng) -> Vec<Spot> {
    const LAST_RATE: f64 = 0.02;
    let first_rate = f64::from(pairs.iter().map(|pair| pair.distance).fold(1.0, f32::max)).powi(2);
    for pass in 0..PASSES {
        let rate = first_rate * (LAST_RATE / first_rate).powf(f64::from(pass) / f64::from(PASSES - 1));
        rng.shuffle(pairs);
        for pair in &*pairs {
            let [a, b] = pair.ends.map(|end| end as usize);
            let wanted = f64::from(pair.distance);
            let length = length(spots[a], spots[b]).max(SHORTEST);
            let pull = (rate / (wanted * wanted)).min(1.0) * (length - wanted) / (2.0 * length);
            let step = [0, 1].map(|axis| pull * (spots[a][axis] - spots[b][axis]));
            spots[a] = [spots[a][0] - step[0], spots[a][1] - step[1]];
            spots[b] = [spots[b][0] + step[0], spots[b][1] + step[1]];
        }
    }
    spots
}

fn length(a: Spot, b: Spot) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

fn stress(spots: &[Spot], pairs: &[Pair]) -> f64 {
    let error = |&Pair { ends: [a, b], distance }: &Pair| {
        (length(spots[a as usize], spots[b as usize]) / f64::from(distance) - 1.0).powi(2)
    };
    pairs.iter().map(error).sum()
}

/// Among the first few hundred edges.
fn crossings(graph: &Graph, spots: &[Spot]) -> usize {
    let lines: Vec<[Spot; 2]> = graph.edges().take(300).map(|ends| ends.map(|end| spots[end as usize])).collect();
    let side = |[a, b]: [Spot; 2], c: Spot| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    let separates = |line: [Spot; 2], [c, d]: [Spot; 2]| side(line, c) * side(line, d) < -1e-12;
    let crossed = |(index, &one): (usize, &[Spot; 2])| {
        lines[..index].iter().filter(|&&other| separates(one, other) && separates(other, one)).count()
    };
    lines.iter().enumerate().map(crossed).sum()
}

/// Enlarges a small drawing, and then pushes apart the vertices that are still too close.
fn spread(mut spots: Vec<Spot>) -> Vec<Spot> {
    const MOST_SPREAD: usize = 500;
    const ROUNDS: usize = 40;
    if spots.len() > MOST_SPREAD {
        return spots;
    }
    let count = spots.len();
    let pairs = || (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
    let closest = pairs().map(|(a, b)| length(spots[a], spots[b])).fold(CLEARANCE, f64::min);
    let scale = (CLEARANCE / closest).min(2.0);
    for spot in &mut spots {
        *spot = spot.map(|part| part * scale);
    }
    for _ in 0..ROUNDS {
        for (a, b) in pairs() {
            let length = length(spots[a], spots[b]).max(SHORTEST);
            if length < CLEARANCE {
                let push = [0, 1].map(|axis| (spots[a][axis] - spots[b][axis]) * (CLEARANCE / length - 1.0) / 2.0);
                spots[a] = [spots[a][0] + push[0], spots[a][1] + push[1]];
                spots[b] = [spots[b][0] - push[0], spots[b][1] - push[1]];
            }
        }
    }
    spots
}

/// Turns the drawing so that many edges are level or upright and it is wider than high, and moves it to the corner.
fn upright(graph: &Graph, spots: Vec<Spot>) -> Vec<Spot> {
    let direction = |ends: [u32; 2]| {
        let [a, b] = ends.map(|end| spots[end as usize]);
        (b[1] - a[1]).atan2(b[0] - a[0])
    };
    let directions: Vec<f64> = graph.edges().step_by(graph.len() / 24 + 1).take(48).map(direction).collect();
    let turned = |angle: f64| {
        let (sin, cos) = angle.sin_cos();
        spots.iter().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]).collect::<Vec<Spot>>()
    };
    let merit = |angle: f64| {
        let aligned: f64 = directions.iter().map(|direction| (2.0 * (direction - angle)).cos().powi(32)).sum();
        let [width, height] = extent(&turned(angle));
        aligned / directions.len() as f64 + (width - height) / (width + height)
    };
    let angles = directions.iter().flat_map(|&direction| [direction, direction + std::f64::consts::FRAC_PI_2]);
    let best = angles.map(|angle| (merit(angle), angle)).max_by(|a, b| a.0.total_cmp(&b.0));
    let spots = turned(best.map_or(0.0, |(_, angle)| angle));
    let corner = [0, 1].map(|axis| spots.iter().map(|spot| spot[axis]).fold(f64::MAX, f64::min));
    spots.iter().map(|spot| [spot[0] - corner[0], spot[1] - corner[1]]).collect()
}

fn extent(spots: &[Spot]) -> [f64; 2] {
    [0, 1].map(|axis| {
        let parts = || spots.iter().map(|spot| spot[axis]);
        parts().fold(f64::MIN, f64::max) - parts().fold(f64::MAX, f64::min)
    })
}
