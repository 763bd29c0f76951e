//! YAML and XML as people save them, and as nobody should.

use fewest::Puzzle;

use super::Site;

const YAML: &str = "# Süd\nlevels:\n  Süd:\n    vertices:\n    - [0, 0, {name: a}]\n    - [3, 4, {name: b}]\n    lanes:\n    - [0, 1, {}]\n";
const XML: &str = "<?xml version=\"1.0\" encoding=\"UTF-16\"?>\n<!-- Süd -->\n<model name=\"Süd\">\n\
    <point name=\"a\" positionX=\"0\" positionY=\"0\"/>\n<point name=\"&#98;\" positionX=\"3000\" positionY=\"4000\"/>\n\
    <path name=\"ü &amp; ö\" sourcePoint=\"a\" destinationPoint=\"b\" maxVelocity=\"1\"/>\n</model>\n";

#[test]
fn files_are_read_as_windows_saves_them() {
    for text in [YAML, XML] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.into(), marked.into_bytes(), wide] {
            assert_eq!(Site { bytes, keys: String::new() }.trip("a", "b"), Some(5000));
        }
    }
    assert_eq!(Site::new(XML).read("a").lane("a", "b").id.as_deref(), Some("ü & ö"));
}

#[test]
fn errors_point_at_their_place_after_wide_characters() {
    Site::new(YAML.replace("[3, 4, {name: b}]", "[3, ü, 4]").replace("[0, 0, {name: a}]", "[0, 0, {name: ö}]"))
        .refused("4]", "a table of parameters");
    Site::new(YAML.replace("{name: b}", "{name: ü, name: ö}")).refused("name: ö", "given twice");
    Site::new(YAML.replace("{name: b}", "{mutex:\u{a0}m}")).refused("mutex", "a plain space");
    Site::new(YAML.replace("{name: b}", "{ü: *none}")).refused("*none", "not valid YAML");
    Site::new(format!("{YAML}---\nlevels: {{}}\n")).refused("levels: {}", "one YAML document");
    Site::new(XML.replace("maxVelocity=\"1\"", "maxVelocity=\"fast\"")).refused("maxVelocity", "a number");
    Site::new(XML.replace("&amp;", "&und;")).refused("&und;", "not valid XML: unknown entity");
    Site::new(XML.replace("</model>\n", "")).refused("", "ends early");
    Site::new("a,b\nb,c").refused("a,b", "this is no site");
    Site::new("<svg/>").refused("<svg", "an openTCS plant model");
}

#[test]
fn an_alias_is_a_copy() {
    let lanes = "    - [0, 1, &slow {speed_limit: 0.5}]\n    - [1, 0, *slow]\n";
    let site = Site::new(YAML.replace("    - [0, 1, {}]\n", lanes));
    assert_eq!(site.read("a").duration("b", "a"), 10_000);
    Site::new(YAML.replace("[0, 1, {}]", "[0, 1, {<<: {mutex: m}}]")).refused("<<", "merge key");
    Site::new(format!("{YAML}ring: &ring [*ring]")).refused("*ring", "within the value that it names");
}

#[test]
fn a_small_file_cannot_stand_for_a_huge_one() {
    let doubling: String = (0..28).map(|step| format!("k{}: &k{0} [*k{step}, *k{step}]\n", step + 1)).collect();
    Site::new(format!("k0: &k0 x\n{doubling}{YAML}")).refused("", "far larger than it is written");
    let entities = "<!DOCTYPE model [<!ENTITY a \"aaaa\"><!ENTITY b \"&a;&a;&a;&a;\">]>\n<model name=\"&b;\"/>";
    Site::new(entities).refused("<!DOCTYPE", "is not read");
    let attributes: String = (0..2000).map(|index| format!(" a{index}=''")).collect();
    Site::new(format!("<model{attributes}/>")).refused("model", "at most 1000 attributes");
}

#[test]
fn deep_nesting_is_refused() {
    let deep = 50_000;
    Site::new(format!("levels:\n{}x", "- ".repeat(deep))).refused("- ", "at most 32 deep");
    Site::new(format!("levels: {}", "[".repeat(deep))).refused("[", "");
    Site::new(format!("<model>{}{}</model>", "<a>".repeat(deep), "</a>".repeat(deep)))
        .refused("<a>", "at most 32 deep");
    let chain: String = (0..40).map(|step| format!("k{}: &k{0} [*k{step}]\n", step + 1)).collect();
    Site::new(format!("k0: &k0 x\n{chain}{YAML}")).refused("*k", "at most 32 deep");
}

#[test]
fn a_site_is_no_puzzle() {
    let is_called_a_site = |text: &str| text.parse::<Puzzle>().unwrap_err().message().contains("this is a site");
    for site in [YAML, XML, r#"{"features": []}"#, r#"{"layouts": []}"#, r#"{"origins": []}"#] {
        assert!(is_called_a_site(site), "{site}");
    }
    for other in ["start = 'A.'\nlevels = 3", "title = '''\nlevels: 3\n'''\nstart = ", "<svg/>"] {
        assert!(!is_called_a_site(other), "{other}");
    }
}
