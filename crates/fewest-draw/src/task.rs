//! A puzzle's task and rules in words, for a reader who has not seen its file.

use fewest_base::words::{listed, quoted};
use fewest_model::puzzle::{Count, Gait, Manner, Motion, Named, Network, Piece, Rule, Setting, Target};

use super::goals::Shown;
use super::looks::has_destination;
use super::roles::{Role, Roles};
use super::stage::Stage;
use super::{survivors, traffic_rules};

/// More labels or rules than these are not named one by one.
const MOST_NAMED: usize = 3;

/// A sentence for the task, and one or more for the rules. `goals` is the number of goals of which any will do.
pub(super) fn task(setting: &Setting, goal: &Shown<u32>, goals: usize, stage: &Stage) -> String {
    let network = stage.network();
    let mut sentences = Vec::new();
    if setting.has_goal {
        sentences.push(objective(setting, goal, goals, network));
    }
    if setting.has_stops() {
        sentences.push("A piece first makes its stops, in their order.".to_owned());
    }
    match network {
        Some(network) => sentences.extend(traffic_rules::sentences(setting, network)),
        None => sentences.push(rules(setting, stage.is_hex())),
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
fn objective(setting: &Setting, goal: &Shown<u32>, goals: usize, network: Option<&Network>) -> String {
    let pieces = &goal.pieces[..];
    let has_costs = network.and_then(|network| network.table.as_ref()).is_some_and(|table| table.has_costs);
    let measure = match setting.count {
        Count::Moves => "in the fewest moves",
        Count::Runs => "in the fewest runs",
        Count::Pushes => "in the fewest pushes",
        Count::Length if has_costs => "at the least total cost",
        Count::Length => "over the least total length",
    };
    if let Some(aim) =
        survivors::aim(setting, goal, noun(setting)).or_else(|| crates_aim(setting, goal)).filter(|_| goals == 1)
    {
        return format!("{aim} {measure}.");
    }
    let is_on_graph = network.is_some();
    let is_free = |piece: &Piece<u32>| !has_destination(piece, is_on_graph) && !has_exit(setting, piece);
    let is_mixed = pieces.iter().any(is_free) && !pieces.iter().all(is_free);
    let has_zones = pieces.iter().any(|piece| is_free(piece) && piece.goal != Target::Anywhere);
    let others = if is_mixed && !has_zones { "; the others may end anywhere" } else { "" };
    let mut sentences = vec![format!("{} {measure}{others}.", aim(setting, pieces, goals, has_zones, is_on_graph))];
    if goals == 1 {
        sentences.extend(survivors::sentences(setting, goal, noun(setting)));
    }
    sentences.join(" ")
}

/// The whole aim, if the goal asks for nothing but crates on targets.
fn crates_aim(setting: &Setting, goal: &Shown<u32>) -> Option<String> {
    let roles = Roles::new(setting);
    let is_crate = |piece: &&Piece<u32>| roles.of(piece.label) == Some(Role::Crate);
    let has_target = |piece: &&Piece<u32>| is_crate(piece) && piece.goal.fixed().is_some();
    let targets = goal.pieces.iter().filter(has_target).count();
    let asks_no_more = goal.pieces.iter().all(|piece| has_target(&piece) || piece.goal == Target::Anywhere);
    if targets == 0 || !asks_no_more || !goal.empty.is_empty() || !goal.quotas.is_empty() {
        return None;
    }
    let which = if roles.labels(Role::Crate).count() > 1 { "a crate of its colour" } else { "a crate" };
    Some(format!("Push {which} onto {} target", if targets == 1 { "the" } else { "every" }))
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

pub(super) fn noun(setting: &Setting) -> &'static str {
    if !setting.blocks {
        return if setting.has_effects() && Roles::new(setting).has(Role::Peg) { "peg" } else { "piece" };
    }
    let all_drive = setting.rules.iter().flat_map(Rule::motions).all(|motion| motion.gait.drives());
    if all_drive { "car" } else { "block" }
}

fn rules(setting: &Setting, is_hex: bool) -> String {
    const MOST_RULES: usize = 1000;
    let roles = Roles::new(setting);
    let phrase = |rule: &Rule| match rule.is_still() && roles.has(Role::Crate) {
        true => "moves only when it is pushed".to_owned(),
        false => phrase(rule, is_hex),
    };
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
        // The picture does not write its label.
        [label] if let Some(role) = roles.sole(*label) => format!("A {} {phrase}.", role.noun()),
        [label] => format!("{} {phrase}.", quoted(setting.name(*label))),
        _ => format!("Each of {} {phrase}.", listed(labels.iter().map(|&label| quoted(setting.name(label))))),
    };
    kinds.iter().map(sentence).collect::<Vec<_>>().join(" ")
}

/// What a piece with this rule does.
fn phrase(rule: &Rule, is_hex: bool) -> String {
    match rule.name() {
        Some(Named::Step) => "steps to an empty neighbouring cell".to_owned(),
        Some(Named::None) => "never moves".to_owned(),
        Some(Named::Knight) => "leaps like a knight: two cells one way and one aside".to_owned(),
        Some(Named::King) => "steps like a king: one cell in any direction".to_owned(),
        Some(Named::Queen) => "slides like a queen: any distance along a row, a column or a diagonal".to_owned(),
        Some(Named::Rook | Named::Bishop | Named::Glide | Named::Jump | Named::Mirror | Named::Car | Named::Push)
        | None => {
            let mut motions = rule.motions().to_vec();
            motions.sort_by_key(|motion| (motion.gait, motion.manner));
            let gaits = motions.chunk_by(|one, other| (one.gait, one.manner) == (other.gait, other.manner));
            let way = |motions: &[Motion]| {
                if is_hex { "in any of six directions".to_owned() } else { way(motions, rule.has_effects()) }
            };
            gaits.map(|motions| gait(motions, &way(motions), is_hex)).collect::<Vec<_>>().join(", or ")
        }
    }
}

/// Where these motions lead. A chain may turn, so a rule that `has_effects` is not said to go straight.
fn way(motions: &[Motion], has_effects: bool) -> String {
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
    match offsets[..] {
        [[0, 1]] if is_limited => motions.iter().map(name).collect::<Vec<_>>().join(" or "),
        [[0, 1]] if has_effects => "along a row or a column".to_owned(),
        [[0, 1]] => "in a straight line".to_owned(),
        [[1, 1]] => format!("diagonally{limit}"),
        _ => {
            let offsets = offsets.iter().map(|[short, long]| format!("{long} by {short}"));
            format!("in leaps of {}{limit}", listed(offsets))
        }
    }
}

/// All `motions` have one gait and one manner.
fn gait(motions: &[Motion], way: &str, is_hex: bool) -> String {
    let Motion { gait, manner, dx, dy } = motions[0];
    let is_short = |motion: &Motion| motion.dx.abs().max(motion.dy.abs()) == 1;
    let go_to_neighbours = is_hex || motions.iter().all(is_short);
    let is_step =
        is_hex || (go_to_neighbours && motions.iter().all(|motion| (motion.dx * motion.dy).abs() == (dx * dy).abs()));
    let side = if gait.sees_sides() || manner.spares_side { " of another side" } else { "" };
    let capture = match manner.captures {
        true if gait.hurdles() => " and captures it".to_owned(),
        true => format!(" onto a piece{side} and captures it"),
        false => String::new(),
    };
    match (gait, manner.at_most) {
        (Gait::Leap, _) if is_step => format!("steps {way}{capture}"),
        (Gait::Leap, _) => format!("moves {way}{capture}"),
        (Gait::Ride, Manner::ANY) => format!("slides any distance {way}{capture}"),
        (Gait::Ride, most) if go_to_neighbours => format!("slides up to {most} cells {way}{capture}"),
        (Gait::Ride, most) => format!("goes on up to {most} times {way}{capture}"),
        (Gait::Drive, _) => "drives any distance along its own length".to_owned(),
        (Gait::Glide, _) => format!("glides {way} until something stops it"),
        (Gait::GlideToPiece, _) => format!("glides {way}, and only another piece can stop it"),
        (Gait::Jump | Gait::JumpOther, _) => {
            let chain = if manner.chains { ", and may jump on in the same move" } else { "" };
            format!("jumps {way} over a neighbour{side}{capture}{chain}")
        }
        (Gait::Push, 1) => format!("pushes one piece {way}"),
        (Gait::Push, Manner::ANY) => format!("pushes any number of pieces {way}"),
        (Gait::Push, most) => format!("pushes up to {most} pieces {way}"),
        (Gait::Mirror, _) => format!("jumps {way} over exactly one piece, and lands as far beyond it"),
    }
}
