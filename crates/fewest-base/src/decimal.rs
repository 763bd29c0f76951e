//! Decimal numbers as programs and people write them, read exactly: `4`, `4.0`, `.5`, `1e3`.

use crate::int::{Int, MOST_DIGITS};

/// The number times 10^`places`, rounded half away from zero, and whether that lost nothing.
pub fn scaled(text: &str, places: u32) -> Option<(Int, bool)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let point = whole.len() as i64 + i64::from(exponent.parse::<i32>().ok()?) + i64::from(places);
    let kept = usize::try_from(point.max(0)).ok().filter(|&kept| kept <= MOST_DIGITS)?;
    let (head, tail) = digits.split_at(kept.min(digits.len()));
    let size = format!("0{head}{}", "0".repeat(kept - head.len())).parse::<Int>().ok()?;
    let size = size + i64::from(point >= 0 && tail >= "5");
    Some((if mantissa.starts_with('-') { -size } else { size }, tail.bytes().all(|byte| byte == b'0')))
}

/// The number divided by 10^`places`, exactly, and without zeros at the end of its fraction.
pub fn written(number: &Int, places: u32) -> String {
    let digits = format!("{:0>width$}", number.abs().to_string(), width = places as usize + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places as usize);
    let sign = if *number < 0 { "-" } else { "" };
    let fraction = fraction.trim_end_matches('0');
    format!("{sign}{whole}{}{fraction}", if fraction.is_empty() { "" } else { "." })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_spelling_is_read_exactly() {
        let read = |text, places| super::scaled(text, places).map(|(value, exact)| (value.to_i64().unwrap(), exact));
        for (text, thousandths) in
            [("4", 4000), ("4.0", 4000), ("+.5", 500), ("-12.750", -12750), ("1E-3", 1), ("2.e2", 200_000)]
        {
            assert_eq!(read(text, 3), Some((thousandths, true)), "{text}");
            assert_eq!(super::written(&thousandths.into(), 3), text.parse::<f64>().unwrap().to_string());
        }
        for (text, thousandths) in [("0.0004", 0), ("0.0005", 1), ("2.9999", 3000), ("9e-9", 0), ("1.00049", 1000)] {
            assert_eq!(read(text, 3), Some((thousandths, false)), "{text}");
        }
        assert!(["", ".", "1,5", "inf", "nan", "1e", "1e999999", "--1"].iter().all(|text| read(text, 0).is_none()));
    }
}
