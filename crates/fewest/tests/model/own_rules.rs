//! The examples of the guide to one's own rules hold, and the guide shows them as they are.

#[path = "../../examples/amphipod.rs"]
mod amphipod;
#[path = "../../examples/bloxorz.rs"]
mod bloxorz;
#[path = "../../examples/hanoi.rs"]
mod hanoi;
#[path = "../../examples/keys_and_doors.rs"]
mod keys_and_doors;
#[path = "../../examples/tilt.rs"]
mod tilt;

#[test]
fn each_example_holds_and_is_in_the_guide() {
    let read = |path: &str| std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let guide = read("../../docs/guides/own-rules.md");
    let mains = [amphipod::main, bloxorz::main, hanoi::main, keys_and_doors::main, tilt::main];
    for (name, main) in ["amphipod", "bloxorz", "hanoi", "keys_and_doors", "tilt"].into_iter().zip(mains) {
        main();
        let source = read(&format!("examples/{name}.rs"));
        assert!(guide.contains(source.split_once("\n\n").unwrap().1), "{name}");
    }
}
