//! A puzzle's task and rules in words, for a reader who has not seen its file.

use fewest_base::words::{listed, quoted};
use fewest_model::puzzle::{Count, Gait, Motion, Named, Network, Piece, Rule, Setting, Target};

use super::looks::has_destination;
use super::traffic_rules;

/// More labels or rules than these are not named one by one.
const MOST_NAMED: usize = 3;

/// A sentence for the task, and one or more for the rules. `goals` is the number of goals of which any will do.
pub(super) fn task(setting: &Setting, pieces: &[Piece<u32>], goals: usize, network: Option<&Network>) -> String {
    let mut sentences = Vec::new();
    if setting.has_goal {
        sentences.push(objective(setting, pieces, goals, network));
    }
    if setting.has_stops() {
        sentences.push("A piece first makes its stops, in their order.".to_owned());
    }
    match network {
        Some(network) => sentences.extend(traffic_rules::sentences(setting, network)),
        None => sentences.push(rules(setting)),
    }
    if !setting.alternate.is_empty() {
        sentences.push("The sides take turns.".to_owned());
    }
    if setting.no_attack {
        sentences.push("No move may leave a piece attacking another side.".to_owned());
    }
    sentences.join(" ")
}

/// What is to be done, and what is counted.
fn objective(setting: &Setting, pieces: &[Piece<u32>], goals: usize, network: Option<&Network>) -> String {
    let has_costs = network.and_then(|network| network.table.as_ref()).is_some_and(|table| table.has_costs);
    let measure = match setting.count {
        Count::Moves => "in the fewest moves",
        Count::Runs => "in the fewest runs",
        Count::Pushes => "in the fewest pushes",
        Count::Length if has_costs => "at the least total cost",
        Count::Length => "over the least total length",
    };
    let is_on_graph = network.is_some();
    let is_free = |piece: &Piece<u32>| !has_destination(piece, is_on_graph) && !has_exit(setting, piece);
    let is_mixed = pieces.iter().any(is_free) && !pieces.iter().all(is_free);
    let has_zones = pieces.iter().any(|piece| is_free(piece) && piece.goal != Target::Anywhere);
    let others = if is_mixed && !has_zones { "; the others may end anywhere" } else { "" };
    format!("{} {measure}{others}.", aim(setting, pieces, goals, has_zones, is_on_graph))
}

fn has_exit(setting: &Setting, piece: &Piece<u32>) -> bool {
    setting.labels[piece.label as usize].exit.is_some()
}

fn aim(setting: &Setting, pieces: &[Piece<u32>], goals: usize, has_zones: bool, is_on_graph: bool) -> String {
    if goals > 1 {
        return format!("Reach any one of the {goals} goals");
    }
    let mut leaving = Vec::new();
    let mut homing = Vec::new();
    for piece in pieces {
        if has_exit(setting, piece) {
            leaving.push(piece.label);
        } else if has_destination(piece, is_on_graph) {
            homing.push(piece.label);
        }
    }
    let named = |labels: &[u32]| named(setting, labels, pieces.len());
    match (leaving.len(), homing.len()) {
        (1.., 0) => format!("Take {} off the board by an exit", named(&leaving)),
        (1.., _) => format!("Reach the goal, with {} gone by an exit,", named(&leaving)),
        (0, 0) if setting.has_stops() && !has_zones => "Make every stop".to_owned(),
        (0, 0) => "Reach the goal".to_owned(),
        (0, 1) if pieces.len() == 1 => format!("Bring the {} to its goal", noun(setting)),
        (0, 1) if !has_zones => format!("Bring {} to its goal", named(&homing)),
        (0, _) => format!("Bring {} to the goal", named(&homing)),
    }
}

/// Some of the puzzle's `total` pieces in words. `labels` has the label of each, with equal ones together.
fn named(setting: &Setting, labels: &[u32], total: usize) -> String {
    let name = |alike: &[u32]| {
        let label = alike[0];
        let is_whole = alike.len() > 1 && alike.len() == setting.labels[label as usize].pieces.len();
        format!("{}{}", if is_whole { "every " } else { "" }, quoted(setting.name(label)))
    };
    let names: Vec<String> = labels.chunk_by(u32::eq).take(MOST_NAMED + 1).map(name).collect();
    let is_few = names.len() <= MOST_NAMED && labels.len() < total;
    if is_few { listed(names) } else { format!("the {}s", noun(setting)) }
}

fn noun(setting: &Setting) -> &'static str {
    if !setting.blocks {
        return "piece";
    }
    let all_drive = setting.rules.iter().flat_map(Rule::motions).all(|motion| motion.gait.drives());
    if all_drive { "car" } else { "block" }
}

fn rules(setting: &Setting) -> String {
    const MOST_RULES: usize = 1000;
    // Each phrase, with the labels that it holds for.
    let mut kinds: Vec<(String, Vec<u32>)> = Vec::new();
    let phrases: Vec<String> = setting.rules.iter().take(MOST_RULES).map(phrase).collect();
    for (number, label) in (0..).zip(&setting.labels) {
        if label.rule as usize >= phrases.len() || kinds.len() > 2 * MOST_NAMED {
            return format!("Each {} moves by a rule of its own.", noun(setting));
        }
        let phrase = &phrases[label.rule as usize];
        match kinds.iter_mut().find(|(known, _)| known == phrase) {
            Some((_, labels)) => labels.push(number),
            None => kinds.push((phrase.clone(), vec![number])),
        }
    }
    let sentence = |(phrase, labels): &(String, Vec<u32>)| match &labels[..] {
        _ if kinds.len() == 1 => format!("A {} {phrase}.", noun(setting)),
        [label] => format!("{} {phrase}.", quoted(setting.name(*label))),
        _ => format!("Each of {} {phrase}.", listed(labels.iter().map(|&label| quoted(setting.name(label))))),
    };
    kinds.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

/// What a piece with this rule does.
fn phrase(rule: &Rule) -> String {
    match rule.name() {
        Some(Named::Step) => "steps to an empty neighbouring cell".to_owned(),
        Some(Named::None) => "never moves".to_owned(),
        Some(Named::Knight) => "leaps like a knight: two cells one way and one aside".to_owned(),
        Some(Named::King) => "steps like a king: one cell in any direction".to_owned(),
        Some(Named::Queen) => "slides like a queen: any distance along a row, a column or a diagonal".to_owned(),
        Some(Named::Rook | Named::Bishop | Named::Glide | Named::Jump | Named::Mirror | Named::Car | Named::Push)
        | None => {
            let gaits = rule.motions().chunk_by(|one, other| one.gait == other.gait);
            gaits.map(gait).collect::<Vec<_>>().join(", or ")
        }
    }
}

/// All `motions` have one gait.
fn gait(motions: &[Motion]) -> String {
    let mut offsets: Vec<[i32; 2]> = motions
        .iter()
        .map(|motion| [motion.dx.abs().min(motion.dy.abs()), motion.dx.abs().max(motion.dy.abs())])
        .collect();
    offsets.sort_unstable();
    offsets.dedup();
    let name = |motion: &Motion| match (motion.dx, motion.dy) {
        (-1, 0) => "left",
        (1, 0) => "right",
        (0, -1) => "up",
        _ => "down",
    };
    let images = |&[short, long]: &[i32; 2]| if short == 0 || short == long { 4 } else { 8 };
    let is_limited = motions.len() < offsets.iter().map(images).sum();
    let limit = if is_limited { ", in some directions only" } else { "" };
    let way = match offsets[..] {
        [[0, 1]] if is_limited => motions.iter().map(name).collect::<Vec<_>>().join(" or "),
        [[0, 1]] => "in a straight line".to_owned(),
        [[1, 1]] => format!("diagonally{limit}"),
        _ => {
            let offsets = offsets.iter().map(|[short, long]| format!("{long} by {short}"));
            format!("in leaps of {}{limit}", listed(offsets))
        }
    };
    match motions[0].gait {
        Gait::Leap if offsets.iter().all(|&[_, long]| long == 1) && offsets.len() == 1 => format!("steps {way}"),
        Gait::Leap => format!("moves {way}"),
        Gait::Ride => format!("slides any distance {way}"),
        Gait::Drive => "drives any distance along its own length".to_owned(),
        Gait::Glide => format!("glides {way} until something stops it"),
        Gait::GlideToPiece => format!("glides {way}, and only another piece can stop it"),
        Gait::Jump => format!("jumps {way} over a neighbour"),
        Gait::JumpOther => format!("jumps {way} over a neighbour of another side"),
        Gait::Push => format!("pushes a neighbour {way}"),
        Gait::Mirror => format!("jumps {way} over exactly one piece, and lands as far beyond it"),
    }
}
