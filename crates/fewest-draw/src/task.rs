//! A puzzle's task and rules in words, for a reader who has not seen its file.

use fewest_base::words::{listed, quoted};
use fewest_model::puzzle::{Count, Gait, Motion, Named, Network, Piece, Rule, Setting, Target};

use super::looks::has_destination;
use super::traffic_rules;

/// More labels or rules than these are not named one by one.
const MOST_NAMED: usize = 3;

/// A sentence for the task, and one or more for the rules. `goals` is the number of goals of which any will do.
pub(super) fn task(setting: &Setting, pieces: &[Piece<u32>], goals: usize, network: Option<&Network>) -> String {
    let has_costs = network.and_then(|network| network.table.as_ref()).is_some_and(|table| table.has_costs);
    let aim = setting.has_goal.then(|| {
        let measure = match setting.count {
            Count::Moves => "in the fewest moves",
            Count::Runs => "in the fewest runs",
            Count::Length if has_costs => "at the least total cost",
            Count::Length => "over the least total length",
        };
        let is_free =
            |piece: &Piece<u32>| !has_destination(piece, network.is_some()) && exit_of(setting, piece).is_none();
        let is_mixed = pieces.iter().any(is_free) && !pieces.iter().all(is_free);
        let has_zones = pieces.iter().filter(|piece| is_free(piece)).any(|piece| piece.goal != Target::Anywhere);
        let others = if is_mixed && !has_zones { "; the others may end anywhere" } else { "" };
        format!("{} {measure}{others}.", aim(setting, pieces, goals, has_zones, network.is_some()))
    });
    let turns = (!setting.alternate.is_empty()).then(|| "The sides take turns.".to_owned());
    let peace = setting.no_attack.then(|| "No move may leave a piece attacking another side.".to_owned());
    let rules = network.map_or_else(|| rules(setting), |network| traffic_rules::sentences(setting, network).join(" "));
    [aim, Some(rules), turns, peace].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn exit_of(setting: &Setting, piece: &Piece<u32>) -> Option<u32> {
    setting.labels[piece.label as usize].exit.as_ref().map(|_| piece.label)
}

fn aim(setting: &Setting, pieces: &[Piece<u32>], goals: usize, has_zones: bool, is_on_graph: bool) -> String {
    let names = |labels: &mut dyn Iterator<Item = u32>| {
        let labels: Vec<u32> = labels.collect();
        let name = |own: &[u32]| {
            let is_whole = own.len() > 1 && own.len() == setting.labels[own[0] as usize].pieces.len();
            format!("{}{}", if is_whole { "every " } else { "" }, quoted(setting.name(own[0])))
        };
        let names: Vec<String> = labels.chunk_by(u32::eq).take(MOST_NAMED + 1).map(name).collect();
        let is_few = names.len() <= MOST_NAMED && labels.len() < pieces.len();
        (if is_few { listed(names) } else { format!("the {}s", noun(setting)) }, labels.len())
    };
    let leaving = names(&mut pieces.iter().filter_map(|piece| exit_of(setting, piece)));
    let is_homing = |piece: &&Piece<u32>| has_destination(piece, is_on_graph) && exit_of(setting, piece).is_none();
    let homing = names(&mut pieces.iter().filter(is_homing).map(|piece| piece.label));
    match (leaving, homing) {
        _ if goals > 1 => format!("Reach any one of the {goals} goals"),
        ((leavers, 1..), (_, 0)) => format!("Take {leavers} off the board by an exit"),
        ((leavers, 1..), _) => format!("Reach the goal, with {leavers} gone by an exit,"),
        (_, (_, 0)) => "Reach the goal".to_owned(),
        (_, (_, 1)) if pieces.len() == 1 => format!("Bring the {} to its goal", noun(setting)),
        (_, (homers, 1)) if !has_zones => format!("Bring {homers} to its goal"),
        (_, (homers, _)) => format!("Bring {homers} to the goal"),
    }
}

fn noun(setting: &Setting) -> &'static str {
    match setting.blocks {
        true if setting.rules.iter().flat_map(Rule::motions).all(|motion| motion.gait.drives()) => "car",
        true => "block",
        false => "piece",
    }
}

fn rules(setting: &Setting) -> String {
    let mut kinds: Vec<(String, Vec<u32>)> = Vec::new();
    let phrases: Vec<String> = setting.rules.iter().take(1000).map(phrase).collect();
    for (label, own) in (0..).zip(&setting.labels) {
        let Some(phrase) = phrases.get(own.rule as usize).filter(|_| kinds.len() <= 2 * MOST_NAMED) else {
            return format!("Each {} moves by a rule of its own.", noun(setting));
        };
        match kinds.iter_mut().find(|kind| kind.0 == *phrase) {
            Some(kind) => kind.1.push(label),
            None => kinds.push((phrase.clone(), vec![label])),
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
        Some(Named::Rook | Named::Bishop | Named::Glide | Named::Jump | Named::Mirror | Named::Car) | None => {
            let gaits = rule.motions().chunk_by(|one, other| one.gait == other.gait);
            gaits.map(gait).collect::<Vec<_>>().join(", or ")
        }
    }
}

/// All `motions` have one gait.
fn gait(motions: &[Motion]) -> String {
    let mut offsets: Vec<[i32; 2]> =
        motions.iter().map(|own| [own.dx.abs().min(own.dy.abs()), own.dx.abs().max(own.dy.abs())]).collect();
    offsets.sort_unstable();
    offsets.dedup();
    let name = |own: &Motion| match (own.dx, own.dy) {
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
        Gait::Mirror => format!("jumps {way} over exactly one piece, and lands as far beyond it"),
    }
}
