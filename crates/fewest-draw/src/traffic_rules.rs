//! The rules for vehicles on a graph, in words.

use fewest_base::words::{counted, listed, quoted};
use fewest_model::puzzle::{Label, LaneTable, Network, Setting, Spacing};

/// More labels than these are counted, and not named.
const MOST_NAMED: usize = 3;

/// The clearance with its unit, if there is one.
pub(super) fn clearance(network: &Network, spacing: &Spacing) -> String {
    spacing.written_clearance() + if network.is_site { " m" } else { "" }
}

/// A sentence for each rule that the puzzle has.
pub(super) fn sentences(setting: &Setting, network: &Network) -> Vec<String> {
    let mut sentences = vec!["A piece moves along a lane to an empty cell.".to_owned()];
    if let Some(spacing) = &setting.spacing {
        if spacing.clearance > 0 {
            sentences.push(format!("Centres stay at least {} apart.", clearance(network, spacing)));
        }
        match spacing.zones().len() {
            0 => {}
            1 => sentences.push("The zone holds one piece at a time.".to_owned()),
            zones => sentences.push(format!("Each of the {zones} zones holds one piece at a time.")),
        }
    }
    let labels = || 0..setting.labels.len() as u32;
    let still: Vec<u32> = labels().filter(|&label| setting.is_still(label)).collect();
    if !still.is_empty() {
        sentences.push(said_of(setting, &still, ["never moves", "never move"]));
    }
    let keeps_out = |&label: &u32| {
        let label = &setting.labels[label as usize];
        label.keep_out.is_some() || label.closed_lanes.is_some()
    };
    let barred: Vec<u32> = labels().filter(keeps_out).collect();
    if barred.len() == setting.labels.len() {
        sentences.push("Crosses mark what is closed.".to_owned());
    } else if !barred.is_empty() {
        sentences.push(format!("Crosses mark what is closed to {}.", named(setting, &barred)));
    }

    if let Some(table) = &network.table {
        sentences.extend(about_lanes(setting, table));
    }
    sentences
}

/// A sentence for each way in which lanes differ.
fn about_lanes(setting: &Setting, table: &LaneTable) -> Vec<String> {
    let mut sentences = Vec::new();
    if table.has_lane_only_for(false) || table.has_lane_only_for(true) {
        sentences.push("Some lanes depend on the load.".to_owned());
        let labels = 0..setting.labels.len() as u32;
        let loaded: Vec<u32> = labels.filter(|&label| setting.labels[label as usize].is_loaded).collect();
        let changes_load = |label: &Label| label.loads().any(|is_loaded| is_loaded != label.is_loaded);
        if setting.labels.iter().any(changes_load) {
            sentences.push("Loads change at stops.".to_owned());
        } else if loaded.is_empty() {
            sentences.push("No piece is loaded.".to_owned());
        } else {
            sentences.push(said_of(setting, &loaded, ["is loaded", "are loaded"]));
        }
    }
    if table.vehicle_types.len() > 1 {
        sentences.push("Some lanes are for one type of vehicle.".to_owned());
    }
    match table.turns().len() {
        0 => {}
        1 => sentences.push("One turn is forbidden.".to_owned()),
        turns => sentences.push(format!("{turns} turns are forbidden.")),
    }
    if table.all().iter().any(|lane| lane.has_speed_limit()) {
        sentences.push("Speed limits slow some moves.".to_owned());
    }
    if table.all().iter().any(|lane| lane.wait > 0) {
        sentences.push("Some lanes have a wait.".to_owned());
    }
    sentences
}

/// A sentence about these labels. The predicate is given for one piece and for several.
fn said_of(setting: &Setting, labels: &[u32], [singular, plural]: [&str; 2]) -> String {
    let predicate = if labels.len() == 1 { singular } else { plural };
    format!("{} {predicate}.", named(setting, labels))
}

fn named(setting: &Setting, labels: &[u32]) -> String {
    if labels.len() <= MOST_NAMED {
        return listed(labels.iter().map(|&label| quoted(setting.name(label))));
    }
    let pieces: usize = labels.iter().map(|&label| setting.labels[label as usize].pieces.len()).sum();
    counted(pieces, "piece")
}
