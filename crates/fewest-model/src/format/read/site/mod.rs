//! A site's own file as lanes: a Nav2 route graph, a VDMA LIF layout, an Open-RMF graph or building, or an openTCS
//! model.
//!
//! Each syntax becomes one tree of values. A format's reader takes properties from it through the [`Policy`], and
//! states nodes, lanes and zones to a [`Layout`]. `docs/sites.md` lists what becomes of each property.

mod curve;
mod fleet;
mod layout;
mod lif;
mod nav2;
mod opentcs;
mod policy;
mod rmf;
mod syntax;
mod xml;
mod yaml;
mod zone;

use fewest_base::budget::Budget;
use fewest_base::error::Error;

use self::fleet::{Fleet, Offer};
use self::layout::Layout;
use self::policy::Policy;
use super::files::NamedFile;
use super::tree::Node;
use crate::puzzle::Board;

const KINDS: &str = "a site is a Nav2 route graph (GeoJSON), a VDMA LIF layout (JSON), \
    an Open-RMF navigation graph or building (YAML), or an openTCS plant model (XML)";

/// All that sets one format apart.
struct Format {
    /// With its article, for messages.
    name: &'static str,
    /// The properties that `ignore` may list even where the file lacks them.
    properties: &'static [&'static str],
    has_levels: bool,
    /// Finds the vehicle types of a file.
    offer: fn(&Node<'_>, &Policy, &Budget) -> Result<Offer, Error>,
    read: fn(&Node<'_>, &Policy, &mut Layout<'_>) -> Result<(), Error>,
}

/// The value of `site` and of the keys beside it, which stand in the puzzle's file.
pub(super) struct Keys<'a> {
    pub(super) name: &'a Node<'a>,
    pub(super) vehicle: Option<&'a Node<'a>>,
    pub(super) lift: Option<&'a Node<'a>>,
    pub(super) ignore: Option<&'a Node<'a>>,
    pub(super) no_turn: Option<&'a Node<'a>>,
}

/// Whether a file's content is that of a site, sound or not. It builds no tree.
pub(super) fn is_site_text(text: &str) -> bool {
    syntax::is_site(text)
}

/// The same for a file that was read as a tree.
pub(super) fn is_site(root: &Node<'_>) -> bool {
    syntax::has_site_keys(|key| root.get(key).is_some())
}

pub(super) fn not_a_puzzle() -> Error {
    Error::at(0, "this is a site, which has no pieces; name it in a puzzle, as `board = { site = ... }`")
}

/// An error in the site's file comes back placed in it. One in the keys has its origin in the puzzle's file.
pub(super) fn read(file: &NamedFile, keys: &Keys<'_>, budget: &Budget) -> Result<Board, Error> {
    let in_site = |error: Error| file.placed(error.or_at(0));
    let as_no_site = |error: Error| in_site(error.with_gist("this cannot be read as a site"));
    let (root, _tree) = syntax::parse(&file.text, budget).map_err(as_no_site)?;
    let format = format_of(&root).map_err(as_no_site)?;
    let policy = Policy::new(keys.ignore, format, file)?;
    let offer = (format.offer)(&root, &policy, budget).map_err(in_site)?;
    let fleet = Fleet::choose(&offer, format, keys)?;
    let lift = keys.lift.map(|node| read_lift(node, format)).transpose()?;

    let mut layout = Layout::new(&fleet, lift, budget)?;
    (format.read)(&root, &policy, &mut layout).map_err(in_site)?;
    let mut lanes = layout.finish(&policy).map_err(in_site)?;
    let point_at = |(name, message): (&str, &str)| Some(Error::at(layout.origin_of(name)?, message));
    let Some(no_turn) = keys.no_turn else { return super::lanes::finish(lanes, point_at, budget).map_err(in_site) };
    // Once the site is known to be sound by itself, any further error is in the puzzle's own turns.
    super::lanes::finish(lanes.clone(), point_at, budget).map_err(in_site)?;
    fleet.refuse_other_types(no_turn)?;
    super::lanes::read_turns(no_turn, &mut lanes)?;
    lanes.build_within(budget)
}

fn format_of(root: &Node<'_>) -> Result<&'static Format, Error> {
    let has = |key: &str| root.get(key).is_some();
    match [has("features"), has("layouts") || has("origins"), has("levels"), has("model")] {
        [true, false, false, _] => Ok(&nav2::FORMAT),
        [false, true, false, _] => Ok(&lif::FORMAT),
        [false, false, true, _] => Ok(rmf::format_of(root)),
        [false, false, false, true] => Ok(&opentcs::FORMAT),
        _ => Err(root.error(format!("{KINDS}, with one of `features`, `layouts`, `origins`, `levels` and `model`"))),
    }
}

fn read_lift(node: &Node<'_>, format: &Format) -> Result<f64, Error> {
    if !format.has_levels {
        return Err(node.error(format!("{} has no levels, so `lift` has no meaning", format.name)));
    }
    let length = node.number().ok().filter(|length| (0.0..=layout::FARTHEST).contains(length));
    length.ok_or_else(|| node.error("`lift` is the length of a change of level: a number from 0 to 10^9"))
}
