//! The chains of lanes that end in a cell with one neighbour, in which no vehicle can pass another.

use super::lists::Lists;
use super::roads::Roads;

/// By cell: the length of the way out of its dead end, in lanes of the site's mean length. It is 0 elsewhere.
pub fn depths(roads: &Roads) -> Vec<f32> {
    let both_ways = roads.lanes.iter().flat_map(|lane| [(lane.from, lane.to), (lane.to, lane.from)]);
    let neighbours = Lists::new(roads.cell_count(), both_ways.collect());
    let length = |lane: u32| roads.sorts[roads.get(lane).sort as usize].length as f64;
    let mean = (0..roads.lanes.len() as u32).map(length).sum::<f64>() / roads.lanes.len() as f64;
    let mut depths = vec![0.0; roads.cell_count()];
    for end in 0..roads.cell_count() as u32 {
        let &[next] = neighbours.get(end) else { continue };
        let mut chain = vec![end, next];
        while let [.., before, last] = chain[..]
            && let &[one, other] = neighbours.get(last)
        {
            chain.push(if one == before { other } else { one });
        }
        // A chain with two ends is all of its part of the site, and has no way out.
        if neighbours.get(chain[chain.len() - 1]).len() == 1 {
            continue;
        }
        for pair in chain.windows(2).rev() {
            let shortest = roads.joining([pair[0], pair[1]]).map(length).fold(f64::INFINITY, f64::min);
            depths[pair[0] as usize] = depths[pair[1] as usize] + (shortest / mean) as f32;
        }
    }
    depths
}
