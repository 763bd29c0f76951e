//! Files of Sokoban levels, `--level`, `--by` and LURD.

use std::fs;

use crate::fewest;

#[test]
fn a_collection_is_solved_as_lurd_and_checked() {
    for count in ["moves", "pushes"] {
        let solved = fewest(&["solve", "cellars.xsb", "--by", count, "--format", "lurd"], "");
        assert_eq!((solved.exit, solved.out.lines().count()), (0, 5), "{solved:?}");
        let checked = fewest(&["check", "cellars.xsb", "-", "--by", count, "--optimal", "--json"], &solved.out);
        assert_eq!((checked.exit, checked.lines().len()), (0, 5), "{checked:?}");
    }
}

#[test]
fn each_level_keeps_its_line() {
    let levels = "5#|#@$.#|5#\n\n5#|#-$.#|5#\n\n5#|#$@.#|5#\n\n4#|#@*#|4#\n";
    let solved = fewest(&["solve", "-", "--format", "lurd"], levels);
    assert_eq!((solved.exit, solved.out.as_str()), (2, "R\nunknown\nimpossible\nsolved\n"));
    assert!(solved.err.contains("<stdin>:3:1: level 2: there is no pusher"), "{solved:?}");

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("levels.sok");
    fs::write(&file, levels).unwrap();
    let checked = fewest(&["check", file.to_str().unwrap(), "-"], "R\nunknown\nimpossible\nlx\n");
    assert_eq!(checked.out.matches("Verified").count(), 2, "{checked:?}");
    assert!(checked.err.contains("<stdin>:4:2: `Level 4`: `x` is no letter of LURD"), "{checked:?}");
}

#[test]
fn every_command_takes_one_level() {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("level.svg");
    let show = ["show", "-o", picture.to_str().unwrap()];
    for command in [&["solve"][..], &["explore"], &["generate"], &["inspect"], &show] {
        let run = |level| fewest(&[command, &["cellars.xsb", "--by", "pushes", "--level", level]].concat(), "");
        assert_eq!(run("1").exit, 0, "{command:?}: {:?}", run("1"));
        let missing = run("6");
        assert!(missing.exit == 2 && missing.err.contains("there is no level 6"), "{missing:?}");
    }
}

#[test]
fn a_format_or_a_count_without_meaning_is_refused() {
    for (flags, cause) in [
        (&["pocket.toml", "--format", "lurd"][..], "only one piece moves"),
        (&["pocket.toml", "--by", "pushes"], "pushes cannot be counted"),
        (&["cellars.xsb", "--format", "lurd", "--no-plan"], "--no-plan"),
    ] {
        let run = fewest(&[&["solve"], flags].concat(), "");
        assert!(run.exit == 2 && run.err.contains(cause), "{run:?}");
    }
}
