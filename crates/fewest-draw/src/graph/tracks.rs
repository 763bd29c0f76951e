//! The lanes of a graph, gathered by the line along which they run. Each line is drawn once.

use fewest_model::puzzle::{Lane, Network};

/// The lanes along one line. `ahead` is never empty.
pub(crate) struct Track {
    pub(crate) ahead: Vec<Lane>,
    pub(crate) back: Vec<Lane>,
}

impl Track {
    pub(crate) fn first(&self) -> &Lane {
        &self.ahead[0]
    }

    /// A lane along it that leaves this end, whether or not the graph has one.
    pub(crate) fn leaving(&self, end: u32) -> Lane {
        if self.first().from == end { self.first().clone() } else { self.first().reversed() }
    }
}

pub(crate) fn tracks(network: &Network) -> impl Iterator<Item = Track> {
    network.graph.edges().flat_map(|[one, other]| between(network, one, other))
}

pub(crate) fn between(network: &Network, one: u32, other: u32) -> Vec<Track> {
    let mut tracks: Vec<Track> = Vec::new();
    for lane in lanes_from(network, one, other).into_iter().chain(lanes_from(network, other, one)) {
        let is_ahead = |track: &Track| track.first().from == lane.from;
        let is_along = |track: &&mut Track| {
            let via = &track.first().via;
            if is_ahead(track) { *via == lane.via } else { via.iter().eq(lane.via.iter().rev()) }
        };
        match tracks.iter_mut().find(is_along) {
            Some(track) if is_ahead(track) => track.ahead.push(lane),
            Some(track) => track.back.push(lane),
            None => tracks.push(Track { ahead: vec![lane], back: Vec::new() }),
        }
    }
    tracks
}

/// The cheapest comes first. A plain graph gets no table of lanes for this, since that would be large.
pub(crate) fn lanes_from(network: &Network, from: u32, to: u32) -> Vec<Lane> {
    match &network.table {
        Some(table) => table.between(from, to).map(|number| table.get(number).clone()).collect(),
        None if network.successors(from).binary_search(&to).is_ok() => {
            vec![Lane::plain(from, to, network.cost(from, to))]
        }
        None => Vec::new(),
    }
}
