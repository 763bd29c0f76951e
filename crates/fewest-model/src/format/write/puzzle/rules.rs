//! The `moves` key.

use super::value::Value;
use crate::puzzle::{Direction, Gait, Label, Manner, Motion, Named, Rule};

const WAYS: [(Direction, &str); 4] =
    [(Direction::Left, "left"), (Direction::Right, "right"), (Direction::Up, "up"), (Direction::Down, "down")];

/// `None` if every piece steps.
pub(super) fn moves(labels: &[&Label], rules: &[Rule]) -> Option<Value> {
    let written: Vec<Value> = rules.iter().map(rule).collect();
    match written.iter().all(|rule| *rule == written[0]) {
        true => Some(written[0].clone()).filter(|rule| *rule != Value::text(Named::Step.word())),
        false => Some(Value::table(labels.iter().map(|label| (&label.name, written[label.rule as usize].clone())))),
    }
}

fn rule(rule: &Rule) -> Value {
    if let Some(name) = rule.name() {
        return Value::text(name.word());
    }
    let kind = |motion: &Motion| {
        (motion.gait, motion.dx.abs().min(motion.dy.abs()), motion.dx.abs().max(motion.dy.abs()), motion.manner)
    };
    let mut motions = rule.motions().to_vec();
    motions.sort_by_key(kind);
    let mut parts = Vec::new();
    for mut left in motions.chunk_by(|a, b| kind(a) == kind(b)).map(<[_]>::to_vec) {
        let (gait, a, b, manner) = kind(&left[0]);
        if gait.drives() && left.len() == 2 {
            parts.push(Value::text(Named::Car.word()));
            continue;
        }
        // The widest sets of directions first. Each motion has one that adds none that the rule lacks.
        let whole = Rule::in_manner(gait, a.into(), b.into(), manner).expect("a rule's motions are valid");
        let of_kind = left.clone();
        for ways in [15, 14, 13, 11, 7, 12, 3, 10, 9, 6, 5, 8, 4, 2, 1] {
            let ways: Vec<_> = (0..4).filter(|bit| ways >> bit & 1 == 1).map(|bit| WAYS[bit]).collect();
            let Ok(part) = whole.toward(&ways.iter().map(|way| way.0).collect::<Vec<_>>()) else { continue };
            if part.motions().iter().all(|motion| of_kind.contains(motion))
                && left.extract_if(.., |motion| part.motions().contains(motion)).count() > 0
            {
                parts.push(
                    part.name().map_or_else(|| table(gait, [a, b], manner, &ways), |name| Value::text(name.word())),
                );
            }
        }
    }
    Value::one_or_list(parts)
}

fn table(gait: Gait, offset: [i32; 2], manner: Manner, ways: &[(Direction, &str)]) -> Value {
    let (key, condition) = match gait {
        Gait::Leap => ("leap", None),
        Gait::Ride | Gait::Drive => ("ride", None),
        Gait::Glide => ("glide", None),
        Gait::GlideToPiece => ("glide", Some(("against", Value::text("piece")))),
        Gait::Jump => ("jump", None),
        Gait::JumpOther => ("jump", Some(("over", Value::text("other")))),
        Gait::Mirror => ("mirror", None),
        Gait::Push => ("push", None),
    };
    let at_most = if manner.at_most == Manner::ANY { Value::text("any") } else { Value::bare(manner.at_most) };
    let details = [
        (manner.at_most != Manner::usual(gait).at_most).then_some(("at_most", at_most)),
        manner.captures.then(|| ("capture", Value::bare(true))),
        manner.spares_side.then(|| ("over", Value::text("other"))),
        manner.chains.then(|| ("chain", Value::bare(true))),
    ];
    let toward = (ways.len() < WAYS.len()).then(|| ("toward", Value::list(ways.iter().map(|way| Value::text(way.1)))));
    Value::table(
        [(key, Value::list(offset.map(Value::bare)))]
            .into_iter()
            .chain(condition)
            .chain(details.into_iter().flatten())
            .chain(toward),
    )
}
