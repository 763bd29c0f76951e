//! What a column or an attribute is about, judged by its name.

use super::words::{self, has, has_stem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// `weight` or `length`.
    Length,
    /// Another name for a length, which counts where neither of those does.
    Distance,
    /// The same, but it is never passed over for them.
    Cost,
    /// Yes makes a lane one-way, and no two-way.
    OneWay,
    TwoWay,
    /// Yes closes a lane.
    Closed,
    Open,
    /// Words such as `forward`, `both`, `open` and `closed`.
    Status,
    /// It speaks of direction or closure, but what its values mean is not certain.
    Doubtful,
    /// This key of a lane's table.
    Detail(&'static str),
    /// Its numbers only tell the rows apart.
    Index,
    /// A door that is closed gets opened.
    Door,
    Other,
}

const DETAILS: [&str; 7] = ["via", "speed", "speed_percent", "wait", "loaded", "load_sets", "vehicle"];

/// Words that add nothing to a name.
const FILLERS: &str = "is has the lane edge arc link road street route path segment traffic travel flag bool only";
const UNITS: &str = "m mm cm km ft mi metre metres meter meters kilometres kilometers feet miles";

/// Whole names, without their fillers and with their words run together.
const NAMES: [(Meaning, &str); 7] = [
    (Meaning::Distance, "weight length len distance dist länge laenge entfernung longueur"),
    (Meaning::Cost, "cost costs"),
    (
        Meaning::OneWay,
        "oneway 1way unidirectional directed onedirection onedirectional singledirection einbahn einbahnstrasse \
        einbahnstraße sensunique",
    ),
    (Meaning::TwoWay, "twoway 2way bidirectional bidirected bidir bidi bothways bothdirections undirected"),
    (
        Meaning::Closed,
        "closed closure blocked disabled inactive unavailable impassable unusable forbidden prohibited obstructed \
        barred shut outofservice outoforder gesperrt",
    ),
    (
        Meaning::Open,
        "open enabled active available passable traversable usable drivable walkable navigable routable \
        inservice allowed permitted offen",
    ),
    (Meaning::Status, "direction dir directionality status richtung"),
];

/// Any other name speaks of direction or closure if it has a word that begins with a stem, or one of these words.
const STEMS: &str = "oneway twoway 1way 2way bothway singleway wrongway direction directed undirected bidi unidir \
    onedir monodir revers backward forward contraflow close closing closure blocked blocking blockage blockade \
    unblocked disable enable deactivat passable impass travers driv usable unusable avail unavail forbid prohibit \
    restrict access inaccess obstruct obstacle barri allow disallow permit outof inservice noentry keepout offlimit \
    suspend maintenance construction walkab navigab routab reachab unreachab shutdown cordon duplex inuse notinuse \
    einbahn richtung gesperrt sperr geschlossen fermé cerrad sentido";
const WORDS: &str = "dir uni way ways oriented mutual reciprocal symmetric asymmetric sens open opened active inactive \
    locked shut sealed barred banned broken offline online operational removed deleted excluded nogo ferme";

impl Meaning {
    pub(super) fn of(name: &str) -> Meaning {
        let all = words::split(name);
        let whole = all.concat();
        if has("weight length", &whole) {
            return Meaning::Length;
        }
        if let Some(key) = DETAILS.into_iter().find(|key| key.replace('_', "") == whole) {
            return Meaning::Detail(key);
        }
        let known = named(name).or_else(|| named(whole.strip_prefix("is")?));
        let last = all.last().map_or("", String::as_str);
        match known {
            Some(meaning) => meaning,
            None if has_stem(&all, STEMS) || all.iter().any(|word| has(WORDS, word)) => Meaning::Doubtful,
            None if has(" key index", &whole) || whole.starts_with("unnamed") || is_id(last) => Meaning::Index,
            None if whole.contains("door") => Meaning::Door,
            None => Meaning::Other,
        }
    }

    pub(super) fn is_amount(self) -> bool {
        matches!(self, Meaning::Length | Meaning::Distance | Meaning::Cost)
    }
}

/// The meaning of a name that is one of [`NAMES`], but for fillers, a length's unit, and a hint such as `(y/n)`.
fn named(name: &str) -> Option<Meaning> {
    let mut words = words::split(name);
    if let [.., yes, no] = &words[..]
        && has("y yes", yes)
        && has("n no", no)
    {
        words.truncate(words.len() - 2);
    }
    words.retain(|word| !has(FILLERS, word));
    let has_unit = words.pop_if(|word| has(UNITS, word)).is_some();
    words.pop_if(|word| has_unit && word == "in");
    let core = words.concat();
    let meaning = NAMES.into_iter().find(|(_, names)| has(names, &core)).map(|(meaning, _)| meaning);
    match has_unit {
        true if core.is_empty() => Some(Meaning::Distance),
        true => meaning.filter(|meaning| meaning.is_amount()),
        false => meaning,
    }
}

fn is_id(word: &str) -> bool {
    word.ends_with("id") && !has("valid invalid paid grid avoid void", word)
}
