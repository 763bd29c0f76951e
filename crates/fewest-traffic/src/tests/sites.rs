//! Random sites, each as a puzzle's file and as a [`World`].

use fastrand::Rng;
use fewest_model::puzzle::{Cell, Puzzle};
use serde_json::{Value, json};

use super::parse;
use super::world::{Lane, Posture, World, Zone};

pub struct Site {
    pub file: Value,
    pub world: World,
    pub cells: Vec<Cell>,
    pub starts: Vec<Posture>,
    pub ready: Vec<f64>,
    pub is_graph: bool,
}

pub fn name(vehicle: usize) -> String {
    format!("v{vehicle}")
}

/// Drafts whose vehicles start too near each other are passed over.
pub fn random(rng: &mut Rng) -> (Site, Puzzle) {
    loop {
        let site = match rng.u8(..4) {
            0 => grid(rng),
            1 => graph(rng, false),
            _ => graph(rng, true),
        };
        if let Ok(puzzle) = parse(&site.file.to_string()) {
            return (site, puzzle);
        }
    }
}

fn one_in(chances: u8, rng: &mut Rng) -> bool {
    rng.u8(..chances) == 0
}

fn grid(rng: &mut Rng) -> Site {
    let (width, height) = (rng.i64(2..=6), rng.i64(1..=4));
    let all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let free: Vec<(i64, i64)> = all.filter(|&(x, y)| (y == 0 && x < 2) || !one_in(4, rng)).collect();
    let row = |y| (0..width).map(|x| if free.contains(&(x, y)) { '.' } else { '#' }).collect::<String>();
    let file = json!({ "board": (0..height).map(row).collect::<Vec<_>>().join("/") });
    let world = World { places: vec![[0.0; 2]; free.len()], levels: vec![0; free.len()], ..World::default() };
    let cells = free.iter().map(|&cell| cell.into()).collect();
    let mut site = Site { file, world, cells, starts: Vec::new(), ready: Vec::new(), is_graph: false };

    // Each rule with the squared lengths of its leaps.
    let rules: [(&str, &[i64]); 3] = [("step", &[1]), ("king", &[1, 2]), ("knight", &[5])];
    let rule = |_| rules[if one_in(4, rng) { rng.usize(..3) } else { 0 }];
    let rules: Vec<_> = (0..5.min(free.len() - 1)).map(rule).collect();
    let rules = &rules[..rng.usize(1..=rules.len())];
    for (from, one) in free.iter().enumerate() {
        for (to, other) in free.iter().enumerate() {
            let square = (one.0 - other.0).pow(2) + (one.1 - other.1).pow(2);
            let barred: Vec<usize> = (0..rules.len()).filter(|&vehicle| !rules[vehicle].1.contains(&square)).collect();
            if barred.len() < rules.len() {
                site.world.lanes.push(Lane { from, to, barred, ..Lane::default() });
            }
        }
    }
    site.file["moves"] = rules.iter().enumerate().map(|(vehicle, rule)| (name(vehicle), json!(rule.0))).collect();
    add_vehicles(&mut site, rules.len(), rng);
    site
}

/// A tree with a few more lanes. Points lie on a coarse lattice, so tracks cross and touch, often at just the clearance.
fn graph(rng: &mut Rng, is_detailed: bool) -> Site {
    let size = rng.usize(5..=12);
    let vehicles = rng.usize(2..=if is_detailed { 4 } else { 6.min(size - 2) });
    let point = |rng: &mut Rng| [0; 2].map(|_| f64::from(rng.u8(..13)) / 2.0);
    let has_levels = is_detailed && one_in(6, rng);
    let mut world = World {
        places: (0..size).map(|_| point(rng)).collect(),
        levels: (0..size).map(|_| usize::from(has_levels && rng.bool())).collect(),
        ..World::default()
    };
    let mut edges: Vec<[usize; 2]> = (1..size).map(|cell| [cell, rng.usize(..cell)]).collect();
    edges.extend((0..rng.usize(..=if is_detailed { 8 } else { 2 })).map(|_| [rng.usize(..size), rng.usize(..size)]));
    edges.retain(|[one, other]| one != other);

    let mut arcs = Vec::new();
    for &[one, other] in &edges {
        for (from, to) in [(one, other), (other, one)].into_iter().take(if one_in(10, rng) { 1 } else { 2 }) {
            let mut lane = Lane { from, to, ..Lane::default() };
            let mut arc = json!([from, to]);
            if is_detailed {
                lane.id = Some(format!("e{}", arcs.len()));
                lane.via.extend(one_in(8, rng).then(|| point(rng)));
                lane.loaded = one_in(12, rng).then(|| rng.bool());
                arc = json!({ "from": from, "to": to, "id": lane.id, "length": rng.u8(1..6), "via": lane.via });
                lane.loaded.inspect(|&loaded| arc["loaded"] = json!(loaded));
                // A cost of its own keeps a parallel lane from being dropped as the longer of two equals.
                arc["cost"] = json!(f64::from(rng.u8(1..6)) + arcs.len() as f64 / 100.0);
                for key in ["speed", "wait"].into_iter().filter(|_| one_in(8, rng)) {
                    arc[key] = json!(0.3);
                }
            }
            world.lanes.push(lane);
            arcs.push(arc);
        }
    }
    let file = json!({ "board": { "cells": (0..size).collect::<Vec<_>>(), "arcs": arcs } });
    let cells = (0..size).map(|cell| cell.to_string().as_str().into()).collect();
    let mut site = Site { file, world, cells, starts: Vec::new(), ready: Vec::new(), is_graph: true };
    add_vehicles(&mut site, vehicles, rng);
    if is_detailed {
        add_rules(&mut site, &edges, rng);
    }
    site
}

fn add_rules(Site { file, world, starts, .. }: &mut Site, edges: &[[usize; 2]], rng: &mut Rng) {
    let place =
        |(cell, [x, y]): (usize, &[f64; 2])| (cell.to_string(), json!([x, y, format!("l{}", world.levels[cell])]));
    file["board"]["xy"] = world.places.iter().enumerate().map(place).collect();
    world.clearance = [0.0, 0.001, 0.4, 0.5, 0.708, 1.0][rng.usize(..6)];
    file["clearance"] = json!(world.clearance);
    for _ in 0..rng.usize(..3) {
        let cells = rng.choose_multiple(0..world.places.len(), 2).split_off(rng.usize(..=2));
        world
            .zones
            .push(Zone { cells, lanes: rng.choose_multiple(edges.iter().copied(), 2).split_off(rng.usize(..2)) });
    }
    let zone = |zone: &Zone| -> Value {
        zone.cells.iter().map(|cell| json!(cell)).chain(zone.lanes.iter().map(|ends| json!(ends))).collect()
    };
    file["exclusive"] = world.zones.iter().map(zone).collect();
    if one_in(3, rng) {
        for first in &world.lanes {
            let onward = world.lanes.iter().filter(|second| second.from == first.to && one_in(5, rng));
            world.no_turn.extend(onward.map(|second| [first.from, first.to, second.to]));
        }
        file["board"]["no_turn"] = json!(world.no_turn);
        if let Some(lane) = world.lanes.iter().find(|lane| lane.to == starts[0].cell) {
            starts[0].came_from = Some(lane.from);
            file["came_by"] = json!([[lane.from, lane.to]]);
        }
    }
    if one_in(4, rng) {
        let ends = edges[rng.usize(..edges.len())];
        file["keep_out"][name(1)] = json!([ends]);
        world.lanes.iter_mut().filter(|lane| lane.joins(ends)).for_each(|lane| lane.barred.push(1));
    }
    starts.iter_mut().for_each(|start| start.is_loaded = one_in(3, rng));
    file["loaded"] = (0..starts.len()).filter(|&vehicle| starts[vehicle].is_loaded).map(name).collect();
}

fn add_vehicles(site: &mut Site, count: usize, rng: &mut Rng) {
    let mut cells: Vec<usize> = (0..site.cells.len()).collect();
    rng.shuffle(&mut cells);
    for (vehicle, &cell) in cells[..count].iter().enumerate() {
        site.starts.push(Posture { cell, came_from: None, is_loaded: false, made: 0 });
        site.ready.push(if one_in(5, rng) { 7.5 } else { 0.0 });
        site.file["start"][name(vehicle)] = json!([site.cells[cell]]);
        site.file["ready"][name(vehicle)] = json!(site.ready[vehicle]);
        site.file["speed"][name(vehicle)] = json!([1.0, 1.0, 0.3, 2.0][rng.usize(..4)]);
    }
    if one_in(5, rng) {
        site.file["keep_out"][name(0)] = json!([site.cells[cells[count]]]);
        site.world.lanes.iter_mut().filter(|lane| lane.to == cells[count]).for_each(|lane| lane.barred.push(0));
    }
    if count > 2 && one_in(6, rng) {
        site.file["moves"][name(2)] = json!("none");
        site.world.lanes.iter_mut().for_each(|lane| lane.barred.push(2));
        // A grid has only the lanes that some rule gives it.
        site.world.lanes.retain(|lane| site.is_graph || (0..count).any(|vehicle| !lane.barred.contains(&vehicle)));
    }
}
