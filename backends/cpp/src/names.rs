//! Turns the source's names into identifiers that C++ cannot mistake.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

static RESERVED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("reserved.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});

/// The functions of the headers. Argument-dependent lookup finds them beside a program's own.
const HEADER_FUNCTIONS: &str = "address address_in allocate as bits_of boolean call cast elements entry \
    exists field from_bits imul initialize is_cell is_nullish is_number leading_zeros lend make \
    make_unique number pack raise shape_of take to_exact_int to_int unbox unreachable wrapping_add \
    wrapping_multiply wrapping_subtract";

/// A type of such a name would hide a namespace.
const NAMESPACES: &str = "app builtin data morph rt std";

/// The name itself, if C++ allows it. Any other becomes something close.
pub fn identifier(name: &str) -> String {
    let mut text = String::new();
    for letter in name.chars() {
        match letter {
            _ if letter.is_ascii_alphanumeric() => text.push(letter),
            _ if letter.is_alphanumeric() => text += &format!("u{:04x}", u32::from(letter)),
            // Two underscores in a row are reserved.
            _ if text.ends_with('_') => {}
            '_' => text.push('_'),
            _ => text.extend((!text.is_empty()).then_some('_')),
        }
    }
    if !name.ends_with('_') && text.ends_with('_') {
        text.pop();
    }
    // So is an underscore before a capital.
    if text.starts_with('_') && !text[1..].starts_with(|next: char| next.is_ascii_lowercase()) {
        text.remove(0);
    }
    if !text.starts_with(|first: char| first == '_' || first.is_ascii_alphabetic()) {
        text.insert_str(0, "unnamed");
    }
    if RESERVED.contains(text.as_str()) || text.starts_with("SYS_") {
        text.push_str(if text.ends_with('_') { "x" } else { "_" });
    }
    text
}

/// The identifiers that are in use in one scope.
#[derive(Clone, Debug, Default)]
pub struct Namer {
    taken: FxHashSet<String>,
    /// For each name, a number below which every suffix is taken.
    suffixes: FxHashMap<String, u32>,
}

impl Namer {
    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(name.to_owned());
    }

    pub fn contains(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    pub fn release(&mut self, name: &str) {
        self.taken.remove(name);
        let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
        self.suffixes.remove(stem.strip_suffix('_').unwrap_or(stem));
    }

    /// An identifier for `name` that is not in use, and that `is_barred` accepts.
    pub fn claim_unless(&mut self, name: &str, is_barred: impl Fn(&str) -> bool) -> String {
        let mut text = identifier(name);
        let stem = text.trim_end_matches('_').to_owned();
        while self.taken.contains(&text) || is_barred(&text) {
            let suffix = self.suffixes.entry(stem.clone()).or_insert(1);
            *suffix += 1;
            text = identifier(&format!("{stem}_{suffix}"));
        }
        self.taken.insert(text.clone());
        text
    }

    pub fn claim(&mut self, name: &str) -> String {
        self.claim_unless(name, |_| false)
    }

    pub fn claim_for_type(&mut self, name: &str) -> String {
        self.claim_unless(name, |text| NAMESPACES.split(' ').any(|barred| barred == text))
    }

    /// For a function outside any struct.
    pub fn claim_for_function(&mut self, name: &str) -> String {
        let text = identifier(name);
        let clashes = HEADER_FUNCTIONS.split(' ').any(|barred| barred == text);
        self.claim(&if clashes { text + "_" } else { text })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_cpp_reserves_are_escaped() {
        let cases = [
            ("total", "total"),
            ("class", "class_"),
            ("errno", "errno_"),
            ("__proto__", "_proto_"),
            ("_Exit", "Exit"),
            ("#size", "size"),
            ("$", "unnamed"),
            ("2d", "unnamed2d"),
            ("caf\u{e9}", "cafu00e9"),
            ("a */ b", "a_b"),
        ];
        for (name, expected) in cases {
            assert_eq!(identifier(name), expected);
        }
    }

    #[test]
    fn a_name_is_free_again_once_it_is_released() {
        let mut namer = Namer::default();
        assert_eq!([namer.claim("i"), namer.claim("i"), namer.claim("i")], ["i", "i_2", "i_3"]);
        namer.release("i_2");
        assert_eq!(namer.claim("i"), "i_2");
    }
}
