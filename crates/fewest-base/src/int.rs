//! Integers of any size that stay inline until they overflow 64 bits.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::str::FromStr;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};

use crate::error::Error;

/// The longest integer that is read. Arithmetic is quadratic in this.
pub const MOST_DIGITS: usize = 200_000;

/// Beyond this, readers that use doubles would round a JSON number.
const LARGEST_JSON_NUMBER: u64 = 1 << 53;

/// An integer of any size: a coordinate, a cost or a count.
///
/// Convert to and from other big integers through `to_string` and `parse`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// `Big` never holds a value that fits `Small`, so equal values have equal representations.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Box<BigInt>),
}

impl Int {
    pub const ZERO: Int = Int(Repr::Small(0));
    pub const ONE: Int = Int(Repr::Small(1));

    /// The value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(value) => Some(value),
            Repr::Big(_) => None,
        }
    }

    /// The value, if it lies in `0..2^63`.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        self.to_i64()?.try_into().ok()
    }

    /// The value, if JSON holds it as a number and not as a string.
    pub fn to_json_number(&self) -> Option<i64> {
        self.to_i64().filter(|value| value.unsigned_abs() <= LARGEST_JSON_NUMBER)
    }

    fn big(&self) -> Cow<'_, BigInt> {
        match &self.0 {
            Repr::Small(value) => Cow::Owned(BigInt::from(*value)),
            Repr::Big(value) => Cow::Borrowed(value),
        }
    }

    fn from_big(value: BigInt) -> Int {
        i64::try_from(&value).map_or_else(|_| Int(Repr::Big(Box::new(value))), Int::from)
    }

    #[inline]
    pub fn signum(&self) -> i64 {
        match &self.0 {
            Repr::Small(value) => value.signum(),
            Repr::Big(value) if value.sign() == Sign::Minus => -1,
            Repr::Big(_) => 1,
        }
    }

    #[inline]
    pub fn is_odd(&self) -> bool {
        match &self.0 {
            Repr::Small(value) => value & 1 == 1,
            Repr::Big(value) => value.is_odd(),
        }
    }

    #[inline]
    pub fn abs(&self) -> Int {
        if self.signum() < 0 { -self } else { self.clone() }
    }

    /// The quotient rounded down, and the remainder, which has the divisor's sign.
    pub fn div_mod(&self, divisor: &Int) -> (Int, Int) {
        match (&self.0, &divisor.0) {
            (Repr::Small(a), Repr::Small(b)) if *a != i64::MIN => {
                let (quotient, remainder) = a.div_mod_floor(b);
                (quotient.into(), remainder.into())
            }
            _ => {
                let (quotient, remainder) = self.big().div_mod_floor(&divisor.big());
                (Int::from_big(quotient), Int::from_big(remainder))
            }
        }
    }

    pub fn div_floor(&self, divisor: &Int) -> Int {
        self.div_mod(divisor).0
    }

    pub fn div_ceil(&self, divisor: &Int) -> Int {
        -(-self).div_floor(divisor)
    }

    /// The quotient, if the divisor is not zero and leaves no remainder.
    pub fn div_exact(&self, divisor: &Int) -> Option<Int> {
        let (quotient, remainder) = (*divisor != 0).then(|| self.div_mod(divisor))?;
        (remainder == 0).then_some(quotient)
    }

    /// Bytes held outside the value itself.
    pub fn heap_bytes(&self) -> usize {
        match &self.0 {
            Repr::Small(_) => 0,
            Repr::Big(value) => 64 + value.bits() as usize / 8,
        }
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $checked:ident) => {
        impl $trait<&Int> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                #[cold]
                fn wide(a: &Int, b: &Int) -> Int {
                    Int::from_big(a.big().as_ref().$method(b.big().as_ref()))
                }
                match (&self.0, &other.0) {
                    (Repr::Small(a), Repr::Small(b)) => a.$checked(*b).map(Int::from),
                    _ => None,
                }
                .unwrap_or_else(|| wide(self, other))
            }
        }
        operator!(@by_reference $trait, $method, Int, Int);
        operator!(@by_reference $trait, $method, Int, &Int);
        operator!(@by_reference $trait, $method, &Int, Int);
        operator!(@small $trait, $method, Int);
        operator!(@small $trait, $method, &Int);
    };
    (@by_reference $trait:ident, $method:ident, $left:ty, $right:ty) => {
        impl $trait<$right> for $left {
            type Output = Int;
            #[inline]
            fn $method(self, other: $right) -> Int {
                <&Int as $trait<&Int>>::$method(&self, &other)
            }
        }
    };
    (@small $trait:ident, $method:ident, $left:ty) => {
        impl $trait<i64> for $left {
            type Output = Int;
            #[inline]
            fn $method(self, other: i64) -> Int {
                self.$method(Int::from(other))
            }
        }
    };
}

operator!(Add, add, checked_add);
operator!(Sub, sub, checked_sub);
operator!(Mul, mul, checked_mul);

impl Neg for &Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        Int::ZERO - self
    }
}

impl Neg for Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        -&self
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => a.cmp(b),
            (Repr::Big(a), Repr::Big(b)) => a.cmp(b),
            (Repr::Big(_), _) => self.signum().cmp(&0),
            (_, Repr::Big(_)) => 0.cmp(&other.signum()),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Int {
    #[inline]
    fn eq(&self, other: &i64) -> bool {
        self.to_i64() == Some(*other)
    }
}

impl PartialOrd<i64> for Int {
    #[inline]
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.cmp(&Int::from(*other)))
    }
}

macro_rules! from_primitive {
    ($($type:ty),*) => {$(
        impl From<$type> for Int {
            #[inline]
            fn from(value: $type) -> Int {
                Int(match i64::try_from(value).ok() {
                    Some(small) => Repr::Small(small),
                    None => Repr::Big(Box::new(value.into())),
                })
            }
        }
    )*};
}

from_primitive!(i32, u32, i64, u64, usize, i128, u128);

/// Whether `text` is decimal digits, with or without a sign.
pub fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

impl FromStr for Int {
    type Err = Error;

    fn from_str(text: &str) -> Result<Int, Error> {
        if let Ok(small) = text.parse::<i64>() {
            return Ok(small.into());
        }
        if is_integer(text) && text.trim_start_matches(['-', '+']).len() > MOST_DIGITS {
            return Err(Error::new(format!("an integer may have at most {MOST_DIGITS} digits")));
        }
        let big = is_integer(text).then(|| text.parse().ok()).flatten();
        big.map(Int::from_big).ok_or_else(|| Error::new(format!("{} is not an integer", crate::words::quoted(text))))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(value) => value.fmt(f),
            Repr::Big(value) => value.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Int {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_json_number() {
            Some(number) => serializer.serialize_i64(number),
            None => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Int, D::Error> {
        struct Digits;
        impl Visitor<'_> for Digits {
            type Value = Int;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an integer (past 64 bits, as a string of digits)")
            }
            fn visit_i64<E>(self, value: i64) -> Result<Int, E> {
                Ok(value.into())
            }
            fn visit_u64<E>(self, value: u64) -> Result<Int, E> {
                Ok(value.into())
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Int, E> {
                text.parse().map_err(E::custom)
            }
        }
        deserializer.deserialize_any(Digits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_equals_i128_around_the_overflow() {
        let edge = i128::from(i64::MAX);
        let values = [-edge - 2, -edge - 1, -edge, -7, -1, 0, 1, 2, edge, edge + 1];
        let mut cases = 0;
        for a in values {
            for b in values {
                let x = Int::from(a);
                let y = Int::from(b);
                assert_eq!(&x + &y, Int::from(a + b));
                assert_eq!(&x - &y, Int::from(a - b));
                assert_eq!(&x * &y, Int::from(a * b));
                assert_eq!(x.cmp(&y), a.cmp(&b));
                if b != 0 {
                    let (quotient, remainder) = a.div_mod_floor(&b);
                    assert_eq!(x.div_mod(&y), (quotient.into(), remainder.into()));
                }
                cases += 1;
            }
        }
        assert_eq!(cases, 100);
    }

    #[test]
    fn json_holds_strings_beyond_two_to_the_53() {
        let json = |value: i64| serde_json::to_string(&Int::from(value)).unwrap();
        assert_eq!(json(1 << 53), "9007199254740992");
        assert_eq!(json(-(1 << 53) - 1), "\"-9007199254740993\"");
        assert!("1_000".parse::<Int>().is_err());
    }
}
