//! The player: one page with its style, its script and the scene as JSON. It fetches nothing.

use std::collections::BTreeMap;

use fewest_base::error::Error;
use fewest_base::words::brief;
use fewest_model::puzzle::{Grid, Piece, Rule};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::backdrop::{self, Backdrop};
use super::caption::Caption;
use super::figures::{FIGURES, FOOT};
use super::findings::Findings;
use super::legend::Key;
use super::looks::{Body, Colour};
use super::markup::{clipped, emphasised, escaped, grouped, put};
use super::player_graph;
use super::scene::{PieceTotals, Scene};
use super::skins::Skin;
use super::stage::Stage;
use super::together::Together;

const SCRIPT: &str = concat!(
    include_str!("player/timeline.js"),
    include_str!("player/board.js"),
    include_str!("player/graph.js"),
    include_str!("player/effects.js"),
    include_str!("player/pieces.js"),
    include_str!("player/view.js"),
    include_str!("player/site.js"),
    include_str!("player/stops.js"),
    include_str!("player/panel.js"),
    include_str!("player/list.js"),
    include_str!("player/lookup.js"),
    include_str!("player/controls.js"),
);

/// The page's own words, for a newcomer.
const TERMS: [(&str, &str); 4] = [
    ("Plan", "what the best known solution costs."),
    ("Bound", "it is proved that none costs less."),
    ("Gap", "the most that a better plan could save."),
    ("Run", "moves of one piece in a row, which count as one."),
];

pub(super) fn page(title: Option<&str>, caption: &Caption, scene: &Scene) -> Result<String, Error> {
    let backdrop = Backdrop::new(scene)?;
    let has_plan = !scene.animation.hops.is_empty();
    let view_box = backdrop.geometry.view_box();
    let rings_suffice = has_plan && backdrop.is_sparse();
    let goal = if backdrop.has_goal_board() && !rings_suffice { goal_figure(&backdrop) } else { String::new() };
    let rings = if has_plan || goal.is_empty() { backdrop.goal_rings() } else { String::new() };
    let fact =
        |(name, value): &(&str, String)| format!("<div><dt>{name}</dt><dd>{}</dd></div>", escaped(&grouped(value)));
    let is_used = |term: &str| match term {
        "Run" => scene.setting.count.joins_runs(),
        _ => caption.facts.iter().any(|fact| fact.0 == term),
    };
    let terms = TERMS.iter().filter(|(term, _)| is_used(term));
    let [.., width, height] = backdrop.geometry.view;
    // Without `<`, nothing in the data can end its element.
    let data = serde_json::to_string(&Data::new(scene, &backdrop)).map_err(|error| Error::new(error.to_string()))?;
    Ok(format!(
        include_str!("player/page.html"),
        title = escaped(&clipped(title.unwrap_or(if scene.findings.is_some() { "Board" } else { "Puzzle" }), 300)),
        board_style = backdrop::STYLE,
        page_style = include_str!("player/page.css"),
        mode = match scene.findings {
            Some(_) => "still bare",
            None if has_plan => "playable",
            None => "still",
        },
        shape = match backdrop.geometry.site() {
            Some(_) if width <= 4 * height => "tall map",
            _ if backdrop.geometry.is_flat() => "flat",
            _ => "tall",
        },
        goals = if scene.goals.shown.len() > 1 { "several-goals" } else { "one-goal" },
        width = width,
        height = height,
        tone = caption.tone(),
        headline = escaped(&grouped(&caption.headline)),
        task = emphasised(&scene.task(), ["b", "span"]),
        terms = terms.map(|(term, meaning)| format!("<span><b>{term}:</b> {meaning}</span> ")).collect::<String>(),
        reason = emphasised(&caption.reason, ["b", "span"]),
        clearance = escaped(&caption.clearance),
        legend = backdrop.legend.keys.iter().map(key).collect::<String>(),
        report = scene.findings.as_ref().map(report).unwrap_or_default(),
        facts = caption.facts.iter().map(fact).collect::<String>(),
        view_box = view_box,
        board = backdrop.board,
        rings = rings,
        halos = backdrop.halos(&scene.marked_starts()),
        goal = goal,
        data = data.replace('<', "\\u003c"),
        script = SCRIPT,
    ))
}

fn goal_figure(backdrop: &Backdrop<'_>) -> String {
    let heading = backdrop.goal_heading();
    let (boards, [left, top, width, height]) = backdrop.goal_boards();
    format!(
        r#"<figure id="goal"><figcaption>{heading}</figcaption><svg viewBox="{left} {top} {width} {height}">{boards}</svg></figure>"#
    )
}

fn key(Key { icon, meaning }: &Key) -> String {
    format!(r#"<span><svg viewBox="-24 -24 48 48" aria-hidden="true">{icon}</svg>{meaning}</span>"#)
}

fn report(findings: &Findings) -> String {
    let mut html = r#"<dl id="report" tabindex="0" aria-label="The report">"#.to_owned();
    for section in &findings.report {
        put!(html, "<dt>{}</dt><dd>{}</dd>", escaped(&section.topic), escaped(&section.summary));
        for line in &section.lines {
            put!(html, r#"<dd class="detail">{}</dd>"#, escaped(line));
        }
    }
    html + "</dl>"
}

/// What the script reads. Long lists hold numbers only.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    board: Value,
    figures: Value,
    /// Each rule's offsets, with the most of them that a move goes, or null if it needs other pieces or walls to stop at.
    rules: Vec<Value>,
    labels: Vec<Label<'a>>,
    skins: Vec<&'a Skin>,
    /// The pieces that leave the board where their routes end.
    leavers: Vec<usize>,
    piece_labels: Vec<u32>,
    starts: Vec<u32>,
    /// Where a piece has its label to itself, and a fixed goal.
    goals: Vec<Option<u32>>,
    movers: Vec<u32>,
    targets: Vec<u32>,
    /// By hop, if it makes stops: the number that its piece has then made.
    stops: &'a BTreeMap<usize, u32>,
    /// Left out where each hop has a frame of its own.
    frames: Option<Vec<u32>>,
    together: Option<&'a Together>,
    /// Each list of places that some pieces keep out of, with their labels.
    barred: &'a [(Vec<u32>, Vec<u32>)],
    prefers_times: bool,
    counts_runs: bool,
    has_effects: bool,
    /// The frames in which a move with effects makes a jump.
    jumps: Vec<u32>,
    skips: &'a [u32],
    captions: &'a [String],
    outline: &'a [(u32, String)],
    trips: &'a [PieceTotals],
}

/// Name, body, colour, ink, text, font size, whether it leaps, rule and skin.
#[derive(Serialize)]
struct Label<'a>(String, &'static str, Colour, Colour, &'a str, usize, bool, u32, Option<usize>);

impl<'a> Data<'a> {
    fn new(scene: &'a Scene, backdrop: &Backdrop<'_>) -> Data<'a> {
        let Scene { setting, animation, .. } = scene;
        let pieces = scene.pieces();
        let ends = scene.ends();
        let (labels, skins) = labels_and_skins(scene);
        let is_bare = !setting.blocks
            && scene.exits.is_empty()
            && !matches!(&scene.stage, Stage::Lattice(lattice) if lattice.has_thin_walls());
        let unique_goal =
            |piece: &Piece<u32>| if scene.is_unique(piece.label) { piece.goal.fixed().copied() } else { None };
        Data {
            board: board(scene, backdrop),
            figures: json!({ "foot": FOOT, "all": FIGURES }),
            rules: setting.rules.iter().map(|rule| if is_bare { offsets(rule) } else { Value::Null }).collect(),
            labels,
            skins,
            leavers: (0..ends.len()).filter(|&piece| scene.leaves(piece, ends[piece], animation.frames())).collect(),
            piece_labels: pieces.iter().map(|piece| piece.label).collect(),
            starts: scene.starts(),
            goals: pieces.iter().map(unique_goal).collect(),
            movers: animation.hops.iter().map(|hop| hop.piece).collect(),
            targets: animation.hops.iter().map(|hop| hop.to).collect(),
            stops: &scene.stops.made,
            frames: (!animation.skips.is_empty() || setting.has_effects())
                .then(|| animation.hops.iter().map(|hop| hop.frame).collect()),
            together: animation.together.as_ref(),
            barred: &scene.barred,
            prefers_times: animation.preferred_times().is_some(),
            counts_runs: setting.count.joins_runs(),
            has_effects: setting.has_effects(),
            jumps: (1..).zip(&animation.parts).filter(|(_, part)| part.is_jump).map(|(frame, _)| frame).collect(),
            skips: &animation.skips,
            captions: &animation.captions,
            outline: &animation.outline,
            trips: &animation.totals,
        }
    }
}

/// The labels, and the distinct skins to which they refer by number.
fn labels_and_skins(scene: &Scene) -> (Vec<Label<'_>>, Vec<&Skin>) {
    let mut labels = Vec::new();
    let mut skins = Vec::new();
    let mut skin_numbers = FxHashMap::default();
    for (label, look) in scene.setting.labels.iter().zip(&scene.looks) {
        let body = match look.body {
            Body::Disc => "disc",
            Body::Tile => "tile",
            Body::Block | Body::Car | Body::Role(_) => "block",
            Body::Figure(figure) => figure.name,
        };
        let mut skin_number = None;
        if let Some(skin) = look.skin.as_deref() {
            let number = *skin_numbers.entry(std::ptr::from_ref(skin)).or_insert(skins.len());
            if number == skins.len() {
                skins.push(skin);
            }
            skin_number = Some(number);
        }
        let name = brief(&label.name);
        let colour = look.colour;
        let size = look.font_size();
        labels.push(Label(name, body, colour, colour.ink(), &look.text, size, look.leaps, label.rule, skin_number));
    }
    (labels, skins)
}

/// Each row's walls, with six places to a character: from `0` upwards, lowest bit first.
fn packed_walls(grid: &Grid) -> Vec<String> {
    let six = |x: u32, y: u32| char::from(b'0' + (!grid.row_bits(x, y) & 0b11_1111) as u8);
    let row = |y: u32| (0..grid.width()).step_by(6).map(|x| six(x, y)).collect();
    (0..grid.height()).map(row).collect()
}

fn board(scene: &Scene, backdrop: &Backdrop<'_>) -> Value {
    let geometry = &backdrop.geometry;
    let mut board = match &scene.stage {
        Stage::Graph(network) => player_graph::graph(scene, network, geometry),
        Stage::Lattice(lattice) => {
            let walls = lattice.walls.as_ref().map(packed_walls);
            json!({ "columns": lattice.columns, "rows": lattice.rows, "naming": lattice.naming, "walls": walls })
        }
    };
    board["view"] = json!(geometry.view);
    board["isHex"] = json!(scene.stage.is_hex());
    board["arcs"] = json!(geometry.has_arcs);
    board
}

fn offsets(rule: &Rule) -> Value {
    let offsets = rule.motions().iter().map(|motion| {
        let reach = if motion.gait.rides() { motion.manner.at_most } else { 1 };
        let needs_no_other = (motion.gait.leaps() || motion.gait.rides()) && !motion.has_effects();
        needs_no_other.then_some((motion.dx, motion.dy, reach))
    });
    json!(offsets.collect::<Option<Vec<_>>>())
}
