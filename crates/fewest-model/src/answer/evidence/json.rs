//! Reads evidence out of JSON, and tells evidence that is missing from evidence that is wrong.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;

#[derive(Debug)]
pub enum Flaw {
    /// A word that the enum lacks.
    Unknown(String),
    Missing(String),
    Wrong(String),
}

impl de::Error for Flaw {
    fn custom<T: fmt::Display>(message: T) -> Flaw {
        Flaw::Wrong(message.to_string())
    }

    fn unknown_variant(word: &str, _: &[&str]) -> Flaw {
        Flaw::Unknown(word.to_owned())
    }

    fn missing_field(field: &str) -> Flaw {
        Flaw::Missing(format!("`{field}`"))
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Flaw {
        match found {
            Unexpected::Unit => Flaw::Missing(wanted.to_string()),
            _ => Flaw::Wrong(format!("expected {wanted}, and found {found}")),
        }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Flaw::Unknown(word) => write!(f, "{} is unknown", fewest_base::words::quoted(word)),
            Flaw::Missing(what) => write!(f, "{what} is missing"),
            Flaw::Wrong(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for Flaw {}

/// A value in which `4.0` is 4.
#[derive(Clone, Copy)]
pub(super) struct Json<'a>(pub(super) &'a Value);

impl<'de> IntoDeserializer<'de, Flaw> for Json<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Json<'de> {
    type Error = Flaw;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Flaw> {
        /// Past this, a float may have been rounded.
        const EXACT: f64 = (1u64 << 53) as f64;
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => match (number.as_u64(), number.as_i64(), number.as_f64().unwrap_or(f64::NAN)) {
                (Some(whole), ..) => visitor.visit_u64(whole),
                (_, Some(whole), _) => visitor.visit_i64(whole),
                (.., float) if float.fract() == 0.0 && float.abs() < EXACT => visitor.visit_i64(float as i64),
                (.., float) => visitor.visit_f64(float),
            },
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(items) => SeqDeserializer::new(items.iter().map(Json)).deserialize_any(visitor),
            Value::Object(fields) => {
                MapDeserializer::new(fields.iter().map(|(key, value)| (key.as_str(), Json(value))))
                    .deserialize_any(visitor)
            }
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
