//! The evidence behind a reason, in one family for each method.
//!
//! Evidence names cells and labels as answers do, so that it means the same beside any puzzle. Each
//! family is a serde enum tagged by `kind`, and no two families share a kind.

pub mod basic;
pub mod boxes;
pub mod counting;
mod explain;
pub mod fetch;
pub mod fleet;
pub mod goals;
mod json;
pub mod jumps;
pub mod lone;
pub mod pair;
pub mod search;
pub mod verdict;

use serde::{Deserialize, Serialize};

pub use explain::{Explain, Marks};
pub use json::Flaw;
use json::Json;

macro_rules! families {
    ($($family:ident($type:ty)),* $(,)?) => {
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        pub enum Evidence {
            $($family($type)),*
        }

        $(impl From<$type> for Evidence {
            #[inline]
            fn from(evidence: $type) -> Evidence {
                Evidence::$family(evidence)
            }
        })*

        impl Evidence {
            pub fn explain(&self) -> &dyn Explain {
                match self {
                    $(Evidence::$family(evidence) => evidence),*
                }
            }

            /// Reads a `reason`. `Ok(None)` is a kind that this release does not know.
            pub fn from_json(reason: &serde_json::Value) -> Result<Option<Evidence>, Flaw> {
                $(match <$type>::deserialize(Json(reason)) {
                    Err(Flaw::Unknown(word)) if reason["kind"] == *word => {}
                    read => return read.map(|evidence| Some(evidence.into())),
                })*
                Ok(None)
            }
        }
    };
}

families! {
    Basic(basic::Basic),
    Counting(counting::Counting),
    Lone(lone::Lone),
    Mirror(lone::Mirror),
    Pair(pair::Pair),
    Verdict(Box<verdict::Obstacle>),
    Fetch(Box<fetch::Fetch>),
    Boxes(boxes::Boxes),
    Fleet(fleet::Fleet),
    Unreachable(fleet::Unreachable),
    Jam(fleet::Jam),
    Jumps(jumps::Jumping),
    Search(search::Searched),
    Goals(goals::Goals),
}

/// An obstacle is boxed because it is large, and even the tiniest solve copies an `Evidence` several times.
impl From<verdict::Obstacle> for Evidence {
    fn from(obstacle: verdict::Obstacle) -> Evidence {
        Box::new(obstacle).into()
    }
}
