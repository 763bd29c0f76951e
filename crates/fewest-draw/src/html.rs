//! The player: one page with its style, its script and the scene as JSON. It fetches nothing.

use fewest_base::error::Error;
use fewest_base::words::brief;
use fewest_model::puzzle::Rule;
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
use super::scene::{Scene, Trip};
use super::skins::Skin;
use super::stage::Stage;
use super::together::Together;

const SCRIPT: &str = concat!(
    include_str!("player/timeline.js"),
    include_str!("player/board.js"),
    include_str!("player/graph.js"),
    include_str!("player/pieces.js"),
    include_str!("player/view.js"),
    include_str!("player/site.js"),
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
    let has_plan = !scene.film.hops.is_empty();
    let view_box = backdrop.geometry.view_box();
    let goal = match backdrop.has_goal_board() && !(has_plan && backdrop.is_sparse()) {
        true => {
            let (boards, [left, top, width, height]) = backdrop.goal_boards();
            format!(
                r#"<figure id="goal"><figcaption>{}</figcaption><svg viewBox="{left} {top} {width} {height}">{boards}</svg></figure>"#,
                backdrop.goal_heading()
            )
        }
        false => String::new(),
    };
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
            _ if width > 2 * height => "flat",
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

fn key(Key { icon, meaning }: &Key) -> String {
    format!(r#"<span><svg viewBox="-24 -24 48 48" aria-hidden="true">{icon}</svg>{meaning}</span>"#)
}

fn report(findings: &Findings) -> String {
    let mut html = r#"<dl id="report" tabindex="0" aria-label="The report">"#.to_owned();
    for section in &findings.report {
        put!(html, "<dt>{}</dt><dd>{}</dd>", escaped(&section.topic), escaped(&section.summary));
        section.lines.iter().for_each(|line| put!(html, r#"<dd class="detail">{}</dd>"#, escaped(line)));
    }
    html + "</dl>"
}

/// What the script reads. Long lists hold numbers only.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    board: Value,
    figures: Value,
    /// The offsets by which each rule leaps and rides, or null if it needs other pieces or walls to stop at.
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
    /// Left out where each hop has a frame of its own.
    frames: Option<Vec<u32>>,
    together: Option<&'a Together>,
    /// Each list of places that some pieces keep out of, with their labels.
    barred: &'a [(Vec<u32>, Vec<u32>)],
    prefers_times: bool,
    counts_runs: bool,
    skips: &'a [u32],
    captions: &'a [String],
    outline: &'a [(u32, String)],
    trips: &'a [Trip],
}

/// Name, body, colour, ink, text, font size, whether it leaps, rule and skin.
#[derive(Serialize)]
struct Label<'a>(String, &'static str, Colour, Colour, &'a str, usize, bool, u32, Option<usize>);

impl<'a> Data<'a> {
    fn new(scene: &'a Scene, backdrop: &Backdrop<'_>) -> Data<'a> {
        let (Scene { setting, film, .. }, pieces) = (scene, scene.pieces());
        let (mut skins, mut numbers) = (Vec::new(), rustc_hash::FxHashMap::default());
        let mut ends: Vec<u32> = pieces.iter().map(|piece| piece.start).collect();
        film.hops.iter().for_each(|hop| ends[hop.piece as usize] = hop.to);
        let labels = setting.labels.iter().zip(&scene.looks).map(|(label, look)| {
            let body = match look.body {
                Body::Disc => "disc",
                Body::Tile => "tile",
                Body::Block | Body::Car => "block",
                Body::Figure(figure) => figure.name,
            };
            let (colour, size) = (look.colour, look.font_size());
            let skin = look.skin.as_deref().map(|skin| {
                *numbers.entry(std::ptr::from_ref(skin)).or_insert_with(|| {
                    skins.push(skin);
                    skins.len() - 1
                })
            });
            Label(brief(&label.name), body, colour, colour.ink(), &look.text, size, look.leaps, label.rule, skin)
        });
        let is_bare = !setting.blocks
            && scene.exits.is_empty()
            && !matches!(&scene.stage, Stage::Lattice(lattice) if lattice.has_thin_walls());
        Data {
            board: board(scene, backdrop),
            figures: json!({ "foot": FOOT, "all": FIGURES }),
            rules: setting.rules.iter().map(|rule| if is_bare { offsets(rule) } else { Value::Null }).collect(),
            labels: labels.collect(),
            skins,
            leavers: (0..ends.len()).filter(|&piece| scene.leaves(piece, ends[piece])).collect(),
            piece_labels: pieces.iter().map(|piece| piece.label).collect(),
            starts: pieces.iter().map(|piece| piece.start).collect(),
            goals: pieces
                .iter()
                .map(|piece| piece.goal.fixed().copied().filter(|_| scene.is_unique(piece.label)))
                .collect(),
            movers: film.hops.iter().map(|hop| hop.piece).collect(),
            targets: film.hops.iter().map(|hop| hop.to).collect(),
            frames: (!film.skips.is_empty()).then(|| film.hops.iter().map(|hop| hop.frame).collect()),
            together: film.together.as_ref(),
            barred: &scene.barred,
            prefers_times: film.preferred_times().is_some(),
            counts_runs: setting.count.joins_runs(),
            skips: &film.skips,
            captions: &film.captions,
            outline: &film.outline,
            trips: &film.trips,
        }
    }
}

fn board(scene: &Scene, backdrop: &Backdrop<'_>) -> Value {
    let geometry = &backdrop.geometry;
    let mut board = match &scene.stage {
        Stage::Graph(network) => player_graph::graph(scene, network, geometry),
        Stage::Lattice(lattice) => {
            // Six places to a character, from `0` upwards, lowest bit first.
            let walls = lattice.walls.as_ref().map(|grid| {
                let six = |x: u32, y: u32| char::from(b'0' + (!grid.row_bits(x, y) & 63) as u8);
                let row = |y: u32| (0..grid.width()).step_by(6).map(|x| six(x, y)).collect::<String>();
                (0..grid.height()).map(row).collect::<Vec<_>>()
            });
            json!({ "columns": lattice.columns, "rows": lattice.rows, "naming": lattice.naming, "walls": walls })
        }
    };
    (board["view"], board["arcs"]) = (json!(geometry.view), json!(geometry.has_arcs));
    board
}

fn offsets(rule: &Rule) -> Value {
    let offsets = rule.motions().iter().map(|motion| {
        (motion.gait.leaps() || motion.gait.rides()).then_some((motion.dx, motion.dy, motion.gait.rides()))
    });
    json!(offsets.collect::<Option<Vec<_>>>())
}
