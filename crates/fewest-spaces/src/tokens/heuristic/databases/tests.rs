use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use fastrand::Rng;
use fewest_base::budget::{Budget, Stop};
use fewest_base::work::{MILLISECOND, Meter};
use fewest_model::puzzle::{Finite, Named};
use fewest_portfolio::Options;
use fewest_testing::{brute_force, random_puzzle};

use super::*;
use crate::tokens::heuristic::distances::Distances;
use crate::tokens::heuristic::{Estimate, HOPELESS, Heuristic};
use crate::tokens::ida::one_hole::OneHole;
use crate::tokens::ida::tree::Tree;
use crate::tokens::space::{Merging, Position, StateSpace};
use crate::tokens::tests::shuffled;

/// The estimate of the start with groups of `size`, and the tables behind it. `None` means that no plan exists.
fn estimate(puzzle: &Finite, follows_hole: bool, size: usize, options: &Options) -> (Option<u64>, Vec<Arc<Table>>) {
    let budget = Budget::unlimited();
    let tables = DatabaseCache::default();
    let space = &StateSpace::new(puzzle, Merging::Role, &budget).unwrap();
    let distances = &Distances::new(space, &budget).unwrap();
    let mut tiers = Tiers::new(space, follows_hole, &tables, options, &budget).unwrap();
    tiers.force(distances, size, 1, &budget);
    let heuristic = Heuristic { space, distances, databases: tiers.databases() };
    let estimate = if heuristic.databases.follows_hole() {
        Some(OneHole::<16, 4>::new(heuristic).estimate()).filter(|&estimate| estimate != u64::MAX)
    } else {
        let position = Position::start(space, &budget).unwrap();
        let estimate = Estimate::new(space).of(heuristic, &position, &mut Meter::new(&budget)).unwrap();
        (estimate < HOPELESS).then_some(estimate as u64)
    };
    (estimate, tiers.databases().tables().cloned().collect())
}

#[test]
fn a_table_of_all_pieces_holds_the_optimum_and_smaller_ones_no_more() {
    let options = Options::default();
    let mut exact = [0; 2];
    for seed in 0..4000 {
        let puzzle = random_puzzle(&mut Rng::with_seed(seed)).finite().unwrap();
        let optimum = brute_force(&*puzzle);
        let pieces = puzzle.pieces.len();
        let space = StateSpace::new(&puzzle, Merging::Role, &Budget::unlimited()).unwrap();
        let is_whole = space.is_unconditional()
            && space.moves.has_only_leaps()
            && !space.classes.iter().any(|class| class.is_free());
        let may_follow = crate::tokens::ida::applies(&space) && space.hole_count() == 1;
        for follows_hole in [false, true].into_iter().filter(|&follows| may_follow || !follows) {
            let part = estimate(&puzzle, follows_hole, 2 + 2 * usize::from(follows_hole), &options).0;
            assert!(part.unwrap_or(u64::MAX) <= optimum.unwrap_or(u64::MAX), "{puzzle:?}");
            if is_whole && (2..=6).contains(&pieces) && (pieces >= 4 || !follows_hole) {
                assert_eq!(estimate(&puzzle, follows_hole, pieces, &options).0, optimum, "{puzzle:?}");
                exact[usize::from(follows_hole)] += 1;
            }
        }
    }
    assert!(exact[0] > 800 && exact[1] > 40, "{exact:?}");
}

fn eleven_puzzle(seed: u64) -> Arc<Finite> {
    shuffled(&mut Rng::with_seed(seed), (4, 3), Named::Step, 1, 99, 300)
}

/// The entries of the tables of the 11-puzzle, one of which is large enough to be cached.
fn entries(follows_hole: bool, cache: Option<&Path>, threads: usize) -> Vec<Box<[u8]>> {
    let options = Options { cache: cache.map(Path::to_owned), threads, ..Options::default() };
    let tables = estimate(&eleven_puzzle(0), follows_hole, if follows_hole { 7 } else { 6 }, &options).1;
    tables.iter().map(|table| table.entries.clone()).collect()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

#[test]
fn a_damaged_or_stale_file_is_built_again_and_replaced() {
    for follows_hole in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let right = entries(follows_hole, None, 3);
        assert!(entries(follows_hole, Some(folder.path()), 1) == right);
        let [path] = files(folder.path()).try_into().unwrap();
        let sound = fs::read(&path).unwrap();
        let flipped = |at: usize| [&sound[..at], &[sound[at] ^ 1], &sound[at + 1..]].concat();
        let version = "fewest patterns ".len();
        let key = 40;
        let end = sound.len();
        for damaged in
            [flipped(version), flipped(key), flipped(end / 2), flipped(end - 1), sound[..end / 2].to_vec(), vec![]]
        {
            fs::write(&path, damaged).unwrap();
            assert!(entries(follows_hole, Some(folder.path()), 1) == right);
            assert!(fs::read(&path).unwrap() == sound && files(folder.path()).len() == 1);
        }
    }
}

#[test]
fn a_sound_file_is_read_and_not_built() {
    let folder = tempfile::tempdir().unwrap();
    let budget = Budget::unlimited();
    let tables = estimate(&eleven_puzzle(0), true, 7, &Options::default()).1;
    let large = tables.iter().max_by_key(|table| table.entries.len()).unwrap();
    let planted = Table { key: large.key.clone(), entries: vec![0; large.entries.len()].into(), links: None };
    disk_cache::save(folder.path(), &planted, &budget).unwrap();
    assert!(entries(true, Some(folder.path()), 1).contains(&planted.entries));
}

#[test]
fn a_cache_that_cannot_be_written_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let right = entries(true, None, 1);
    let blocked = folder.path().join("a file");
    fs::write(&blocked, "").unwrap();
    assert!(entries(true, Some(&blocked.join("fewest")), 1) == right);

    let cache = folder.path().join("fewest");
    entries(true, Some(&cache), 1);
    let [path] = files(&cache).try_into().unwrap();
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    assert!(entries(true, Some(&cache), 1) == right);
    assert_eq!(files(&cache), [path]);
}

fn table(key: u32, len: usize) -> Table {
    Table { key: vec![key], entries: vec![key as u8; len].into(), links: None }
}

#[test]
fn a_file_is_only_read_under_its_own_key() {
    let folder = tempfile::tempdir().unwrap();
    let budget = Budget::unlimited();
    [1, 2].into_iter().for_each(|key| disk_cache::save(folder.path(), &table(key, 100), &budget).unwrap());
    let loads = || [1, 2].map(|key| disk_cache::load(folder.path(), &[key], 100, &budget).ok());
    assert_eq!(loads(), [1, 2].map(|key| Some(table(key, 100).entries)));
    let [first, second] = files(folder.path()).try_into().unwrap();
    fs::rename(first, second).unwrap();
    assert_eq!(loads(), [None, None]);
}

#[test]
fn a_file_appears_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let large = table(7, 1 << 20);
    for allowed in [0, 1, 4, usize::MAX] {
        let polls = AtomicUsize::new(0);
        let path = folder.path().to_owned();
        let budget = Budget::unlimited().stop_when(move || {
            assert!(!disk_cache::holds(&path, &[7]) && files(&path).len() == 1);
            (polls.fetch_add(1, Relaxed) == allowed).then_some(Stop::Interrupt)
        });
        let is_saved = disk_cache::save(folder.path(), &large, &budget).is_ok();
        assert_eq!((is_saved, files(folder.path()).len()), (allowed > 4, usize::from(allowed > 4)));
    }
    assert!(disk_cache::load(folder.path(), &[7], 1 << 20, &Budget::unlimited()).unwrap() == large.entries);
}

#[test]
fn the_files_used_longest_ago_make_room() {
    let folder = tempfile::tempdir().unwrap();
    let budget = Budget::unlimited();
    let age = |path: &Path, days: u64| {
        let file = File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
    };
    [1, 2].into_iter().for_each(|key| disk_cache::save(folder.path(), &table(key, 1000), &budget).unwrap());
    files(folder.path()).iter().for_each(|path| age(path, 9));
    disk_cache::load(folder.path(), &[2], 1000, &budget).unwrap();
    // With the next table, this is just too much for the older of the two to stay.
    let left_over = folder.path().join("killed.partial");
    let foreign = folder.path().join("notes.txt");
    File::create(&left_over).unwrap().set_len(disk_cache::CAPACITY - 2500).unwrap();
    fs::write(&foreign, [0; 5000]).unwrap();
    age(&left_over, 5);
    age(&foreign, 20);
    let held =
        || ([1, 2, 3, 4].map(|key| disk_cache::holds(folder.path(), &[key])), left_over.exists(), foreign.exists());
    disk_cache::save(folder.path(), &table(3, 1000), &budget).unwrap();
    assert_eq!(held(), ([false, true, true, false], true, true));
    disk_cache::save(folder.path(), &table(4, 1000), &budget).unwrap();
    assert_eq!(held(), ([false, true, true, true], false, true));
}

/// The tables after one puzzle's search has done `effort`.
fn climbed(seed: u64, effort: u64, tables: &DatabaseCache, budget: &Budget) -> Vec<Arc<Table>> {
    let options = Options::default();
    let unlimited = Budget::unlimited();
    let space = &StateSpace::new(&eleven_puzzle(seed), Merging::Role, &unlimited).unwrap();
    let mut tiers = Tiers::new(space, true, tables, &options, budget).unwrap();
    tiers.note(effort);
    tiers.climb(&Distances::new(space, &unlimited).unwrap(), 1.0, budget).unwrap();
    tiers.databases().tables().cloned().collect()
}

fn bytes(tables: &[Arc<Table>]) -> usize {
    tables.iter().map(|table| table.bytes()).max().unwrap_or(0)
}

#[test]
fn tables_grow_with_the_effort_and_pass_to_the_next_puzzle() {
    let tables = DatabaseCache::default();
    let budget = Budget::unlimited();
    assert!(climbed(0, MILLISECOND / 10, &tables, &budget).is_empty());
    let small = climbed(1, 10 * MILLISECOND, &tables, &budget);
    let large = climbed(2, 100 * MILLISECOND, &tables, &budget);
    assert!(0 < bytes(&small) && bytes(&small) < bytes(&large));
    assert!(Arc::ptr_eq(&climbed(3, 1, &tables, &budget)[0], &large[0]));
}

#[test]
fn tables_keep_within_the_memory_limit() {
    let budget = Budget::unlimited().memory_limit(1 << 20);
    assert!((1..1 << 20).contains(&bytes(&climbed(0, 10_000 * MILLISECOND, &DatabaseCache::default(), &budget))));
}

#[test]
fn a_build_that_ran_out_of_time_is_not_tried_again() {
    let tables = DatabaseCache::default();
    let hour = || Budget::unlimited().time_limit(Duration::from_secs(3600));
    assert!(climbed(0, 1000 * MILLISECOND, &tables, &hour().stop_when(|| Some(Stop::Time))).is_empty());
    let later = bytes(&climbed(1, 1, &tables, &hour()));
    assert!(0 < later && later < bytes(&climbed(1, 1000 * MILLISECOND, &DatabaseCache::default(), &hour())));
}
