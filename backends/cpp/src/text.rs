//! Literals, and lines of code.

use std::fmt::Write;

const WIDTH: usize = 100;

/// A C++ literal of exactly these code units, without a suffix. ASCII text is always a narrow
/// literal and other text never is, so equal texts have equal literals.
pub fn string_literal(units: &[u16]) -> String {
    let opening = if units.iter().all(|&unit| unit < 0x80) { "\"" } else { "u\"" };
    let mut text = opening.to_owned();
    let mut is_escape_open = false;
    for decoded in char::decode_utf16(units.iter().copied()) {
        if std::mem::take(&mut is_escape_open)
            && decoded.as_ref().is_ok_and(char::is_ascii_hexdigit)
        {
            let _ = write!(text, "\" {opening}");
        }
        let _ = match decoded {
            Ok('\n') => write!(text, "\\n"),
            Ok('\t') => write!(text, "\\t"),
            Ok('\r') => write!(text, "\\r"),
            Ok(letter @ ('"' | '\\')) => write!(text, "\\{letter}"),
            // Two in a row could start a trigraph.
            Ok('?') if text.ends_with('?') => write!(text, "\\?"),
            Ok(letter @ ' '..='~') => write!(text, "{letter}"),
            Ok(letter @ ..'\u{a0}') => write!(text, "\\{:03o}", u32::from(letter)),
            Ok(letter @ ..='\u{ffff}') => write!(text, "\\u{:04X}", u32::from(letter)),
            Ok(letter) => write!(text, "\\U{:08X}", u32::from(letter)),
            Err(lone) => {
                is_escape_open = true;
                write!(text, "\\x{:04X}", lone.unpaired_surrogate())
            }
        };
    }
    text + "\""
}

/// The places where a line may be broken, each with how much is open there.
fn breaks(line: &str) -> Vec<(usize, usize)> {
    let (mut found, mut depth, mut in_string, mut is_escaped) = (Vec::new(), 0, false, false);
    for (index, letter) in line.char_indices() {
        match letter {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => in_string = !in_string,
            _ if in_string => {}
            '(' | '[' | '{' => depth += 8,
            ')' | ']' | '}' => depth -= depth.min(8),
            ' ' => {
                let tightness = match line[..index].rsplit(' ').next().unwrap_or_default() {
                    word if word.ends_with([',', ';']) => Some(0),
                    "?" | ":" | "||" => Some(1),
                    "&&" => Some(2),
                    "+" | "-" | "|" | "^" | "&" => Some(3),
                    "*" | "/" | "<" | ">" | "<=" | ">=" | "==" | "!=" => Some(4),
                    "=" => Some(7),
                    _ => None,
                };
                found.extend(tightness.map(|tightness| (index, depth + tightness)));
            }
            _ => {}
        }
    }
    found
}

/// Indented lines, none of which is longer than it has to be.
pub struct Writer<'a> {
    text: String,
    indent: &'a str,
    depth: usize,
}

impl<'a> Writer<'a> {
    pub fn new(indent: &'a str) -> Self {
        Self { text: String::new(), indent, depth: 0 }
    }

    pub fn fits(&self, line: &str) -> bool {
        self.depth * self.indent.len() + line.len() <= WIDTH
    }

    pub fn line(&mut self, line: &str) {
        let mut margin =
            if line.is_empty() { String::new() } else { self.indent.repeat(self.depth) };
        let places = if self.fits(line) { Vec::new() } else { breaks(line) };
        let (mut start, mut places) = (0, &places[..]);
        while margin.len() + line.len() - start > WIDTH && !places.is_empty() {
            let room = WIDTH.saturating_sub(margin.len());
            let fitting = places.partition_point(|&(index, _)| index - start <= room).max(1);
            // A break that leaves most of the line empty is the last resort.
            let cost = |&(_, &(index, depth)): &(usize, &(usize, usize))| {
                (index - start < room / 3, depth)
            };
            let best = places[..fitting].iter().enumerate().rev().min_by_key(cost);
            let chosen = best.map_or(0, |(position, _)| position);
            let _ = writeln!(self.text, "{margin}{}", &line[start..places[chosen].0]);
            (start, places) = (places[chosen].0 + 1, &places[chosen + 1..]);
            margin = self.indent.repeat(self.depth + 2);
        }
        let _ = writeln!(self.text, "{margin}{}", &line[start..]);
    }

    /// A line after which the rest is indented further.
    pub fn open(&mut self, line: &str) {
        self.line(line);
        self.depth += 1;
    }

    pub fn close(&mut self, line: &str) {
        self.depth -= 1;
        self.line(line);
    }

    /// A line such as `} else {`.
    pub fn reopen(&mut self, line: &str) {
        self.close(line);
        self.depth += 1;
    }

    pub fn finish(self) -> String {
        self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_literal() {
        let literal = |text: &str| string_literal(&text.encode_utf16().collect::<Vec<_>>());
        assert_eq!(literal("a\"\\\n\x001??/"), r#""a\"\\\n\0001?\?/""#);
        assert_eq!(literal("\u{e9}\u{1f600}"), r#"u"\u00E9\U0001F600""#);
        assert_eq!(string_literal(&[0xD800, 0x61]), r#"u"\xD800" u"a""#);
    }

    #[test]
    fn a_line_is_never_broken_inside_a_literal() {
        let literal = format!("\"{}\"", "a, \\\" + ".repeat(30));
        let mut writer = Writer::new("  ");
        writer.line(&format!("f(1, {literal}, 2);"));
        assert_eq!(writer.finish(), format!("f(1,\n    {literal},\n    2);\n"));
    }
}
