//! Drives a [`Traffic`] with random orders, delays, halts and closures, beside a model of what it must do.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use fastrand::Rng;
use fewest_model::answer::Move;
use fewest_model::puzzle::{Place, TripStop};

use super::sites::{self, Site, name};
use super::world::{Lane, Posture, Stop};
use crate::{Traffic, TrafficOptions};

struct Held {
    lane: usize,
    made: usize,
    wait: f64,
}

struct Vehicle {
    /// At the end of its released moves.
    posture: Posture,
    held: VecDeque<Held>,
    stops: Vec<Stop>,
    /// The stops that it has arrived at.
    made: usize,
    waits_until: f64,
    owed_wait: f64,
    is_halted: bool,
}

#[derive(Debug, Default)]
struct Tally {
    moves: usize,
    /// Released while another vehicle held a move.
    side_by_side: usize,
    made_way: usize,
    stops: usize,
    /// Stuck in the end, as brute force confirms.
    stuck: usize,
    unconfirmed: usize,
}

struct Model<'a> {
    site: Site,
    traffic: Traffic,
    vehicles: Vec<Vehicle>,
    closed_cells: BTreeSet<usize>,
    closed_lanes: BTreeSet<[usize; 2]>,
    now: f64,
    rng: Rng,
    tally: &'a mut Tally,
}

impl Model<'_> {
    fn random_event(&mut self) {
        let vehicle = self.rng.usize(..self.vehicles.len());
        match self.rng.u8(..24) {
            0..=2 => self.send(vehicle),
            3 => self.set_halted(vehicle, true),
            4..=6 => self.set_halted(vehicle, false),
            7 => self.close(),
            8 => self.open_all(),
            9..=11 => self.now += 4.0 * self.rng.f64(),
            _ => self.arrive(vehicle),
        }
        if self.rng.u8(..4) > 0 {
            self.release();
        }
        for (number, vehicle) in self.vehicles.iter().enumerate() {
            assert_eq!(self.traffic.stops(&name(number)).unwrap().len(), vehicle.stops.len() - vehicle.made);
        }
        self.check_route(vehicle);
    }

    fn send(&mut self, number: usize) {
        let vehicle = &mut self.vehicles[number];
        let mut stated = Vec::new();
        for _ in 0..self.rng.usize(1..=3) {
            let choices = [1, 1, 2][self.rng.usize(..3)];
            let cells = self.rng.choose_multiple(0..self.site.cells.len(), choices);
            let wait = [0.0, 0.0, 0.25, 5.0][self.rng.usize(..4)];
            let loaded = (self.site.is_graph && self.rng.u8(..3) == 0).then(|| self.rng.bool());
            let stop = TripStop::any_of(cells.iter().map(|&cell| self.site.cells[cell].clone())).wait(wait);
            stated.push(loaded.into_iter().fold(stop, TripStop::loaded));
            vehicle.stops.push(Stop { cells, wait, loaded });
        }
        self.traffic.send(&name(number), stated).unwrap();
        let wait = vehicle.posture.settle(&vehicle.stops);
        if let Some(last) = vehicle.held.back_mut() {
            last.made = vehicle.posture.made;
            last.wait += wait;
        } else {
            vehicle.made = vehicle.posture.made;
            vehicle.owed_wait += wait;
        }
    }

    fn set_halted(&mut self, vehicle: usize, is_halted: bool) {
        self.vehicles[vehicle].is_halted = is_halted;
        let call = if is_halted { Traffic::halt } else { Traffic::resume };
        call(&mut self.traffic, &name(vehicle)).unwrap();
    }

    fn close(&mut self) {
        let Some(lane) = self.rng.choice(&self.site.world.lanes) else { return };
        let [from, to] = [lane.from, lane.to].map(|cell| self.site.cells[cell].clone());
        if self.rng.bool() {
            self.closed_cells.insert(lane.to);
            self.traffic.close(to).unwrap();
        } else {
            self.closed_lanes.insert([lane.from, lane.to]);
            self.traffic.close(Place::lane(from, to)).unwrap();
        }
    }

    fn open_all(&mut self) {
        for cell in std::mem::take(&mut self.closed_cells) {
            self.traffic.open(self.site.cells[cell].clone()).unwrap();
        }
        for ends in std::mem::take(&mut self.closed_lanes) {
            self.traffic.open(Place::Lane(ends.map(|cell| self.site.cells[cell].clone()))).unwrap();
        }
    }

    fn is_open(&self, lane: &Lane) -> bool {
        !self.closed_cells.contains(&lane.to) && !self.closed_lanes.iter().any(|&ends| lane.joins(ends))
    }

    fn arrive(&mut self, number: usize) {
        let vehicle = &mut self.vehicles[number];
        let Some(held) = vehicle.held.pop_front() else {
            assert!(self.traffic.arrived(&name(number), self.now + 100.0).is_err());
            return;
        };
        self.now += self.rng.f64();
        self.traffic.arrived(&name(number), self.now).unwrap();
        vehicle.made = held.made;
        vehicle.waits_until = self.now + held.wait;
    }

    /// The number of the move's lane, which the vehicle must be able to take from this posture.
    fn lane_of(&self, one: &Move, vehicle: usize, posture: Posture) -> usize {
        let is_meant = |lane: &Lane| {
            [&self.site.cells[lane.from], &self.site.cells[lane.to]] == [&one.from, &one.to]
                && lane.id.as_deref() == one.lane.as_deref()
        };
        let number = self.site.world.lanes.iter().position(is_meant).expect("the move is along a lane");
        let lane = &self.site.world.lanes[number];
        assert!(self.site.world.allows(vehicle, posture, lane), "{one:?} breaks a rule");
        assert!(self.is_open(lane) && !self.vehicles[vehicle].is_halted, "{one:?} ignores a closure or a halt");
        number
    }

    fn check_route(&self, number: usize) {
        let mut posture = self.vehicles[number].posture;
        for one in self.traffic.route(&name(number)).unwrap() {
            posture.drive(&self.site.world.lanes[self.lane_of(&one, number, posture)], &self.vehicles[number].stops);
        }
    }

    fn release(&mut self) {
        for vehicle in self.vehicles.iter_mut().filter(|vehicle| vehicle.owed_wait > 0.0) {
            vehicle.waits_until = vehicle.waits_until.max(self.now) + std::mem::take(&mut vehicle.owed_wait);
        }
        let ahead = self.rng.usize(1..=3);
        let moves = self.traffic.release(self.now, ahead).unwrap();
        self.check_the_order();
        for one in moves {
            let number: usize = one.piece[1..].parse().unwrap();
            let lane = self.lane_of(&one, number, self.vehicles[number].posture);
            let world = &self.site.world;
            let mut others = self.vehicles.iter().enumerate().filter(|&(other, _)| other != number);
            for (_, other) in others.clone() {
                assert!(!world.passes(&world.lanes[lane], other.posture.cell), "{one:?} passes a standing vehicle");
                let conflicts = |held: &Held| world.conflict(&world.lanes[lane], &world.lanes[held.lane]);
                assert!(!other.held.iter().any(conflicts), "{one:?} conflicts with a move under way");
            }
            self.tally.side_by_side += usize::from(others.any(|(_, other)| !other.held.is_empty()));

            let vehicle = &mut self.vehicles[number];
            assert!(vehicle.held.len() < ahead, "{one:?} is too far ahead");
            assert!(vehicle.held.iter().all(|held| held.wait == 0.0), "{one:?} lies beyond a wait");
            assert!(self.now >= vehicle.waits_until - 1e-6, "{one:?} cuts a wait short");
            let made_before = vehicle.posture.made;
            let wait = vehicle.posture.drive(&world.lanes[lane], &vehicle.stops);
            let made = vehicle.posture.made;
            assert_eq!(one.stops, (made > made_before).then_some(made as u32));
            vehicle.held.push_back(Held { lane, made, wait });
            self.tally.moves += 1;
            self.tally.made_way += usize::from(made_before == vehicle.stops.len());
        }
    }

    /// A fault in the planner's own bookings seldom lasts long enough to lock vehicles in, so this looks at them.
    fn check_the_order(&self) {
        let Traffic { site, plan, .. } = &self.traffic;
        for (number, vehicle) in (0..).zip(&plan.vehicles) {
            for step in vehicle.route.range(vehicle.held..) {
                let spans = site.needs(step.lane).flat_map(|spot| plan.bookings.on(spot));
                let mut others = spans.filter(|span| span.vehicle != number);
                assert!(others.all(|span| span.end <= step.start || step.end <= span.start), "two moves have no order");
            }
        }
    }

    /// Drives until nothing moves any more.
    fn drain(&mut self) {
        for _ in 0..5000 {
            self.release();
            let driving = (0..self.vehicles.len()).filter(|&vehicle| !self.vehicles[vehicle].held.is_empty());
            let waits_until = self.vehicles.iter().map(|vehicle| vehicle.waits_until).fold(self.now, f64::max);
            match self.rng.choice(driving.collect::<Vec<_>>()) {
                Some(vehicle) => self.arrive(vehicle),
                None if waits_until > self.now => self.now = waits_until,
                None if self.traffic.planner.is_behind() => {}
                None => return,
            }
        }
        panic!("the vehicles never come to rest");
    }

    /// Whoever has stops left is stuck, and no sequence of moves takes it to the next.
    fn check_the_end(&mut self) {
        let postures: Vec<Posture> = self.vehicles.iter().map(|vehicle| vehicle.posture).collect();
        let stops: Vec<Vec<Stop>> = self.vehicles.iter().map(|vehicle| vehicle.stops.clone()).collect();
        let stuck = self.traffic.stuck();
        for (number, vehicle) in self.vehicles.iter().enumerate() {
            assert_eq!(self.traffic.route(&name(number)).unwrap(), [], "the plan is locked");
            assert_eq!(stuck.contains_key(&*name(number)), vehicle.made < vehicle.stops.len());
            self.tally.stops += vehicle.made;
            if vehicle.made < vehicle.stops.len() {
                let can_move =
                    |mover: usize, lane| !self.vehicles[mover].is_halted && self.is_open(&self.site.world.lanes[lane]);
                match self.site.world.has_way(&postures, &stops, number, can_move) {
                    Some(true) => panic!("{} could go on, but: {}", name(number), stuck[&*name(number)]),
                    Some(false) => self.tally.stuck += 1,
                    None => self.tally.unconfirmed += 1,
                }
            }
        }
    }
}

/// Names the seed if a check fails.
struct Case(u64, String);

impl Drop for Case {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("at seed {}: {}", self.0, self.1);
        }
    }
}

fn drive(seeds: impl Iterator<Item = u64>) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        let mut rng = Rng::with_seed(seed);
        let (site, puzzle) = sites::random(&mut rng);
        let _case = Case(seed, site.file.to_string());
        // A limit of 0 has always come, so it interrupts the planner wherever that is possible, and repeats.
        let time_limit = (seed % 4 == 0).then_some(Duration::ZERO);
        let traffic = Traffic::new(&puzzle, &TrafficOptions { time_limit, threads: 1, seed }).unwrap();
        let vehicle = |(&posture, &waits_until)| Vehicle {
            posture,
            held: VecDeque::new(),
            stops: Vec::new(),
            made: 0,
            waits_until,
            owed_wait: 0.0,
            is_halted: false,
        };
        let vehicles = site.starts.iter().zip(&site.ready).map(vehicle).collect();
        let (closed_cells, closed_lanes) = Default::default();
        let mut model = Model { site, traffic, vehicles, closed_cells, closed_lanes, now: 0.0, rng, tally: &mut tally };
        for _ in 0..60 {
            model.random_event();
        }
        if seed % 3 > 0 {
            model.open_all();
            (0..model.vehicles.len()).for_each(|vehicle| model.set_halted(vehicle, false));
        }
        model.drain();
        model.check_the_end();
    }
    tally
}

#[test]
fn released_moves_never_conflict_and_every_order_that_can_be_done_is() {
    // In the last, a vehicle must make way from a cell that a slower one has yet to leave.
    let tally = drive((0..250).chain([948]));
    assert!(tally.side_by_side > 1000 && tally.made_way > 500 && tally.stops > 1000 && tally.stuck > 100, "{tally:?}");
    assert!(10 * tally.unconfirmed < tally.stuck, "{tally:?}");
}

#[test]
#[ignore = "takes minutes"]
fn many_more_sites() {
    println!("{:?}", drive(0..10_000));
}
