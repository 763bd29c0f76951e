//! A test of bipartiteness, which says whether every cycle has an even length, in linear time.

use super::Graph;

pub fn is_bipartite(graph: &Graph) -> bool {
    let mut colours = vec![None; graph.len()];
    let mut stack = Vec::new();
    for root in 0..graph.len() as u32 {
        if colours[root as usize].is_none() {
            stack.push((root, false));
        }
        while let Some((cell, colour)) = stack.pop() {
            match colours[cell as usize] {
                None => {
                    colours[cell as usize] = Some(colour);
                    stack.extend(graph.adjacent(cell).iter().map(|&next| (next, !colour)));
                }
                Some(known) if known != colour => return false,
                Some(_) => {}
            }
        }
    }
    true
}
