//! The files that a puzzle names: which it may read, and what its errors tell of them.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fewest::{Answer, Budget, Error, Lanes, Puzzle, Reader, Stop};
use fewest_testing::{check_text, puzzle};
use serde_json::{Value, json};

const MAP: &str = "type octile\nheight 1\nwidth 2\nmap\n..\n";

fn bounded(folder: &Path, text: &str) -> Result<Puzzle, Error> {
    Reader { files: Some(folder.to_owned()), ..Reader::default() }.parse(text, &Budget::unlimited())
}

fn naming(key: &str, name: impl AsRef<Path>) -> String {
    json!({"board": {key: name.as_ref()}, "start": {"a": [0, 0]}, "goal": {"a": [1, 0]}}).to_string()
}

#[cfg(unix)]
#[test]
fn a_bounded_puzzle_names_only_files_below_its_folder() {
    let root = tempfile::tempdir().unwrap();
    let [inside, outside] = ["maps", "maps-private"].map(|name| root.path().join(name));
    let [near, far] = [inside.join("m.map"), outside.join("x.map")];
    for map in [&near, &far] {
        fs::create_dir_all(map.with_file_name("old")).unwrap();
        fs::write(map, MAP).unwrap();
    }
    for (link, target) in [("near.map", &near), ("far.map", &far), ("door", &outside)] {
        std::os::unix::fs::symlink(target, inside.join(link)).unwrap();
    }
    let scenario = |name: &str| format!("version 1\n0\t{name}\t2\t1\t0\t0\t1\t0\t1\n");
    for name in ["m.map", "./m.map", "old/../m.map", "near.map", "../maps/m.map", near.to_str().unwrap()] {
        assert!(bounded(&inside, &naming("map", name)).is_ok() && bounded(&inside, &scenario(name)).is_ok(), "{name}");
    }
    let far = far.to_str().unwrap();
    for name in ["../maps-private/x.map", "..\\maps-private\\x.map", "far.map", "door/x.map", far, "none.map"] {
        for text in [naming("map", name), naming("site", name), naming("arcs", name), scenario(name)] {
            let error = bounded(&inside, &text).unwrap_err();
            assert!(error.message().contains("below the folder that this puzzle may read"), "{name}: {error}");
        }
    }
    // A detour does not tell whether a folder outside exists.
    let by_way_of = |folder: &str| bounded(&inside, &naming("map", format!("../{folder}/../maps/m.map"))).is_ok();
    assert!(by_way_of("maps-private") && by_way_of("none"));
}

#[test]
fn no_error_of_a_bounded_puzzle_quotes_a_named_file() {
    let point = |id: &str, x: f64| json!({"geometry": {"type": "Point", "coordinates": [x, 0]}, "properties": {"id": id, "name": "Dock"}});
    let lif = json!({"layouts": [{"edges": [], "nodes": [{"nodeId": "a", "nodePosition": {"x": 0, "y": 0},
        "vehicleTypeNodeProperties": [{"vehicleTypeId": "SECRET"}, {"vehicleTypeId": "SECRET2"}]}]}]});
    let nav2 = json!({"features": [point("a", 0.0), point("SECRET", 0.5), point("z", 9.0)]});
    let cases: Vec<(&str, Vec<u8>, Value)> = vec![
        ("map", b"SECRET=1".into(), json!({})),
        ("map", b"SECRET \xff".into(), json!({})),
        ("edges", b"SECRET".into(), json!({})),
        ("edges", b"a z SECRET".into(), json!({})),
        ("edges", b"from,to,SECRET\na,z,5".into(), json!({})),
        ("edges", b"a SECRET\nsecret z".into(), json!({})),
        ("edges", b"x`SECRET`y a\na z".into(), json!({"clearance": 1})),
        ("edges", b"from,to,speed\nSECRET,a,0\na,z,1".into(), json!({})),
        ("edges", b"from,to,vehicle\na,z,SECRET\na,z,SECRET2".into(), json!({})),
        ("site", b"{\"features\": \"SECRET\"}".into(), json!({})),
        ("site", b"<model><SECRET></model>".into(), json!({})),
        ("site", b"levels: [SECRET".into(), json!({})),
        ("site", lif.to_string().into(), json!({})),
        ("site", nav2.to_string().into(), json!({"start": {"v": "Dock"}})),
        ("edges", b"a z\nz SECRET".into(), json!({"goal": {"v": "SECRE"}})),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("data");
    for (key, content, keys) in cases {
        fs::write(&path, &content).unwrap();
        let mut text = json!({"board": {key: path}, "start": {"v": "a"}, "goal": {"v": "z"}});
        text.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
        let reads = [text.to_string().parse(), bounded(folder.path(), &text.to_string())];
        let [open, private] = reads.map(|read| format!("{:?}", read.unwrap_err()));
        assert!(open.contains("SECRET") && !private.to_uppercase().contains("SECRET"), "{open}\n{private}");
    }
    fs::write(folder.path().join("site"), nav2.to_string()).unwrap();
    for guess in ["SECR", "SECX"] {
        let text = format!("board = {{ site = 'site', ignore = '{guess}' }}\nstart.v = 'a'\ngoal.v = 'z'");
        assert!(bounded(folder.path(), &text).is_ok(), "{guess}");
    }
    let read = bounded(folder.path(), "board.edges = 'data'\nstart.v = 'a'\ngoal.v = 'z'").unwrap();
    let report = check_text(&read, "a -> SECRE").to_string();
    assert!(report.contains("`SECRE` is no cell") && !report.contains("SECRET"), "{report}");
}

#[test]
fn a_file_over_the_size_limit_is_refused_by_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("vast.json");
    let write_vast = |head: &str| {
        fs::write(&path, head).unwrap();
        fs::File::options().write(true).open(&path).unwrap().set_len((1 << 30) + 1).unwrap();
    };
    // Whatever read it all would meet this limit first.
    let reader = Reader::default();
    let budget = Budget::unlimited().memory_limit(32 << 20);
    for head in ["", "{\"start\": \"", "title = 'Vast'\n"] {
        write_vast(head);
        for error in [
            reader.open(&path, &budget).unwrap_err(),
            reader.open_stream(&path).unwrap().next_source(&budget).unwrap().unwrap_err(),
            fewest_model::format::read::BoardFile::open(&reader, &path, &Default::default(), &budget).unwrap_err(),
            reader.parse(&naming("map", &path), &budget).unwrap_err(),
            Answer::load(&path, &puzzle("start = 'A.'\ngoal = '.A'"), &budget).unwrap_err(),
        ] {
            assert!(error.to_string().contains("vast.json: the input is larger than 1 GiB"), "{error}");
        }
    }
    write_vast("{\"start\": \"A.\", \"goal\": \".A\"}\n");
    assert!(reader.open_stream(&path).unwrap().next_source(&budget).unwrap().unwrap().only_puzzle(&budget).is_ok());
}

#[test]
fn building_lanes_polls_the_budget() {
    let mut lanes = Lanes::default();
    for cell in 0..10_000 {
        lanes.arc(&cell.to_string(), &(cell + 1).to_string(), 2.0);
    }
    let stopped = lanes.build_within(&Budget::unlimited().stop_when(|| Some(Stop::Time)));
    assert_eq!(stopped.unwrap_err().stopped(), Some(Stop::Time));
}

#[test]
fn a_parser_that_does_not_return_is_left_behind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plant.xml");
    fs::write(&path, format!("<model>{}</model>", "<point name='a'/>".repeat(100_000))).unwrap();
    // The reading thread is held at its first poll, as if within a long call, until the test is over.
    let caller = std::thread::current().id();
    let is_held = Arc::new(AtomicBool::new(false));
    let shared = is_held.clone();
    let budget = Budget::unlimited().stop_when(move || {
        if std::thread::current().id() == caller {
            return shared.load(Relaxed).then_some(Stop::Time);
        }
        shared.store(true, Relaxed);
        while shared.load(Relaxed) {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        Some(Stop::Time)
    });
    let stopped = Reader::default().parse(&naming("site", &path), &budget).unwrap_err().stopped();
    assert_eq!(stopped, Some(Stop::Time));
    is_held.store(false, Relaxed);
}
