//! Compares what a program printed with what it should print.

/// Describes the first line that differs.
pub fn first_difference(expected: &[u8], actual: &[u8], tolerance: Option<f64>) -> Option<String> {
    let is_newline = |byte: &u8| *byte == b'\n';
    let mut expected = expected.split_inclusive(is_newline);
    let mut actual = actual.split_inclusive(is_newline);
    let mut number = 0;
    loop {
        number += 1;
        match (expected.next(), actual.next()) {
            (None, None) => return None,
            (Some(wanted), Some(found)) if lines_match(wanted, found, tolerance) => {}
            (wanted, found) => {
                let (wanted, found) = (show(wanted), show(found));
                return Some(format!("line {number}\nexpected: {wanted}\n   found: {found}"));
            }
        }
    }
}

fn show(line: Option<&[u8]>) -> String {
    line.map_or("the end".to_owned(), |line| format!("{:?}", String::from_utf8_lossy(line)))
}

fn lines_match(wanted: &[u8], found: &[u8], tolerance: Option<f64>) -> bool {
    let Some(tolerance) = tolerance else { return wanted == found };
    let is_close = |(wanted, found): (&&[u8], &&[u8])| match (number(wanted), number(found)) {
        (Some(wanted), Some(found)) => (wanted - found).abs() <= tolerance * wanted.abs(),
        _ => wanted == found,
    };
    let (wanted, found) = (words(wanted), words(found));
    wanted.len() == found.len() && wanted.iter().zip(&found).all(is_close)
}

/// Splits where the characters of numbers start and stop.
fn words(line: &[u8]) -> Vec<&[u8]> {
    let in_number = |byte: &u8| byte.is_ascii_digit() || b"+-.e".contains(byte);
    line.chunk_by(|left, right| in_number(left) == in_number(right)).collect()
}

fn number(word: &[u8]) -> Option<f64> {
    str::from_utf8(word).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}
