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

pub(crate) type Spot = [f64; 2];

/// Two vertices, and their distance in the graph.
#[derive(Clone, Copy)]
struct Pair {
    ends: [u32; 2],
    distance: f32,
}

/// A spot for each vertex, with no negative coordinate. Edges have a length of about 1, or more in a crowd.
pub(crate) fn layout(graph: &Graph) -> Vec<Spot> {
    let mut parts: Vec<_> = components(graph)
        .into_iter()
        .map(|(vertices, part)| (vertices, upright(&part, spread(connected(&part, graph.len())))))
        .collect();
    parts.sort_by_key(|(vertices, _)| std::cmp::Reverse(vertices.len()));
    // The parts go on shelves, the largest first.
    let padded = |spots: &[Spot]| extent(spots).map(|side| side + 1.0);
    let area: f64 = parts.iter().map(|(_, spots)| padded(spots).iter().product::<f64>()).sum();
    let shelf = (2.5 * area).sqrt();
    let (mut all, [mut x, mut y, mut bottom]) = (vec![[0.0; 2]; graph.len()], [0.0f64; 3]);
    for (vertices, spots) in &parts {
        let [width, height] = padded(spots);
        if x > 0.0 && x + width > shelf {
            (x, y) = (0.0, bottom);
        }
        vertices.iter().zip(spots).for_each(|(&vertex, spot)| all[vertex as usize] = [spot[0] + x, spot[1] + y]);
        (x, bottom) = (x + width, bottom.max(y + height));
    }
    all
}

/// Each component's vertices, and the component as a graph on their indices.
fn components(graph: &Graph) -> Vec<(Vec<u32>, Graph)> {
    let mut index = vec![None; graph.len()];
    let mut parts = Vec::new();
    for root in 0..graph.len() as u32 {
        if index[root as usize].is_some() {
            continue;
        }
        index[root as usize] = Some(0);
        let (mut vertices, mut part) = (vec![root], Graph::with_capacity(0, 0));
        while let Some(&vertex) = vertices.get(part.len()) {
            part.push_vertex(graph.adjacent(vertex).iter().map(|&next| {
                *index[next as usize].get_or_insert_with(|| {
                    vertices.push(next);
                    vertices.len() as u32 - 1
                })
            }));
        }
        parts.push((vertices, part));
    }
    parts
}

/// `total` is the size of the whole graph, whose components share the work.
fn connected(graph: &Graph, total: usize) -> Vec<Spot> {
    let reach = (2 * PAIRS / total).max(4);
    let mut pairs = near_pairs(graph, reach);
    let mut rng = Rng::with_seed(1);
    if graph.len() > reach {
        let pivots = pivots(graph, (PAIRS / total).clamp(4, 50));
        for (pivot, distances) in &pivots {
            let far = distances.iter().zip(0..).filter(|&(&distance, _)| distance > 0);
            pairs.extend(far.map(|(&distance, vertex)| Pair { ends: [vertex, *pivot], distance: distance as f32 }));
        }
        // Differences of distances to opposite pivots unfold the graph, which near pairs alone would not.
        let across = |axis: usize, vertex: usize| {
            (f64::from(pivots[2 * axis].1[vertex]) - f64::from(pivots[2 * axis + 1].1[vertex])) / 2.0
        };
        let first = (0..graph.len()).map(|vertex| [0, 1].map(|axis| across(axis, vertex) + rng.f64())).collect();
        return descend(first, &mut pairs, &mut rng);
    }
    let tries = (PAIRS / (total * graph.len())).clamp(1, 12);
    let attempts = (0..tries).map(|_| {
        let spots = descend((0..graph.len()).map(|_| [rng.f64(), rng.f64()]).collect(), &mut pairs, &mut rng);
        // An edge that crosses another costs more than a little distortion.
        let crossings = if tries > 1 { crossings(graph, &spots) } else { 0 };
        (stress(&spots, &pairs) * (1.0 + 0.3 * crossings as f64), spots)
    });
    attempts.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spots)| spots).unwrap_or_default()
}

/// Each vertex with the `reach` nearest to it. Where that is all of them, each pair comes once.
fn near_pairs(graph: &Graph, reach: usize) -> Vec<Pair> {
    let (mut pairs, mut seen_from) = (Vec::new(), vec![u32::MAX; graph.len()]);
    for source in 0..graph.len() as u32 {
        let (mut queue, mut head) = (vec![(source, 0.0)], 0);
        seen_from[source as usize] = source;
        while let Some(&(vertex, distance)) = queue.get(head).filter(|_| queue.len() < reach.min(graph.len())) {
            for &next in graph.adjacent(vertex).iter().take(reach) {
                if std::mem::replace(&mut seen_from[next as usize], source) != source {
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

/// Vertices that are each as far as can be from those before, with their distances to all.
fn pivots(graph: &Graph, count: usize) -> Vec<(u32, Vec<u32>)> {
    let from = |vertex: u32| distances(graph, [vertex], &Budget::unlimited()).expect("nothing stops it");
    let farthest = |gaps: &[u32]| (0..gaps.len() as u32).max_by_key(|&vertex| gaps[vertex as usize]).unwrap_or(0);
    let (mut pivot, mut gaps) = (farthest(&from(0)), vec![u32::MAX; graph.len()]);
    let next = |index: usize| {
        let (own, distances) = (pivot, from(pivot));
        gaps.iter_mut().zip(&distances).for_each(|(gap, &distance)| *gap = distance.min(*gap));
        // The fourth is opposite the third, as the second is opposite the first.
        pivot = if index == 2 {
            farthest(&gaps.iter().zip(&distances).map(|(gap, distance)| gap + distance).collect::<Vec<_>>())
        } else {
            farthest(&gaps)
        };
        (own, distances)
    };
    (0..count).map(next).collect()
}

fn descend(mut spots: Vec<Spot>, pairs: &mut [Pair], rng: &mut Rng) -> Vec<Spot> {
    const LAST_RATE: f64 = 0.02;
    let first_rate = f64::from(pairs.iter().map(|pair| pair.distance).fold(1.0, f32::max)).powi(2);
    for pass in 0..PASSES {
        let rate = first_rate * (LAST_RATE / first_rate).powf(f64::from(pass) / f64::from(PASSES - 1));
        rng.shuffle(pairs);
        for pair in &*pairs {
            let ([a, b], wanted) = (pair.ends.map(|end| end as usize), f64::from(pair.distance));
            let length = length(spots[a], spots[b]).max(1e-9);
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
    let count = if spots.len() <= MOST_SPREAD { spots.len() } else { 0 };
    let pairs = || (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
    let closest = pairs().map(|(a, b)| length(spots[a], spots[b])).fold(CLEARANCE, f64::min);
    let scale = (CLEARANCE / closest).min(2.0);
    spots.iter_mut().for_each(|spot| *spot = spot.map(|part| part * scale));
    for _ in 0..40 {
        for (a, b) in pairs() {
            let length = length(spots[a], spots[b]).max(1e-9);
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
    let slope = |[a, b]: [u32; 2]| {
        let (a, b) = (spots[a as usize], spots[b as usize]);
        (b[1] - a[1]).atan2(b[0] - a[0])
    };
    let slopes: Vec<f64> = graph.edges().step_by(graph.len() / 24 + 1).take(48).map(slope).collect();
    let turned = |angle: f64| {
        let (sin, cos) = angle.sin_cos();
        spots.iter().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]).collect::<Vec<Spot>>()
    };
    let merit = |angle: f64| {
        let aligned: f64 = slopes.iter().map(|slope| (2.0 * (slope - angle)).cos().powi(32)).sum();
        let [width, height] = extent(&turned(angle));
        aligned / slopes.len() as f64 + (width - height) / (width + height)
    };
    let angles = slopes.iter().flat_map(|&slope| [slope, slope + std::f64::consts::FRAC_PI_2]);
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
