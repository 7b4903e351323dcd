use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use morph_core::{Owned, Str, string, testing};
use morph_matcher::{ABSENT, Bounds, Search};
use regress::Flags;

use super::general::General;
use super::matches::{
    morph_matches_put, morph_matches_replaced, morph_matches_start, morph_regexp_find,
};
use super::pattern::{compile_program, morph_regexp_compile, run};

const ATOMS: &[&str] = &[
    "a", "a", "b", "c", "A", "1", "-", ".", "é", "€", r"\d", r"\w", r"\s", r"\S", r"\W", r"\n",
    "[ab]", "[^a]", r"[^\s,]", r"[\w-]", "[^]", r"\x61", r"\p{Ll}",
];
const QUANTIFIERS: &[&str] = &["*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{0,2}?", "{2,}"];
const ASSERTIONS: &[&str] = &["^", "$", r"\b", r"\B"];
const OPENINGS: &[&str] = &["(", "(", "(?:", "(?=", "(?!", "(?<=", "(?<!"];
const LETTERS: &[&str] = &["a", "a", "a", "b", "b", "c", "A", "1", "-", ",", " ", "\n", "é", "É"];
const WIDE_LETTERS: &[&str] = &["€", "\u{2028}", "\u{8100}", "😀"];
const SYNTAX: &str = r"()[]{}^$\|?*+-,.<>=!:012abkux";

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0 * 48_271 % 0x7FFF_FFFF;
        self.0 as usize % limit
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.below(options.len())]
    }

    fn repeated(&mut self, most: usize, mut part: impl FnMut(&mut Self) -> String) -> Vec<String> {
        (0..=self.below(most)).map(|_| part(self)).collect()
    }

    /// Groups do not nest: on nested loops that may be empty, the general engine may never finish.
    fn term(&mut self, may_group: bool) -> String {
        let quantifier = if self.below(5) < 2 { self.pick(QUANTIFIERS) } else { "" };
        match self.below(12) {
            0 => self.pick(ASSERTIONS).into(),
            1..4 if may_group => {
                format!("{}{}){quantifier}", self.pick(OPENINGS), self.pattern(false))
            }
            4 if may_group => format!(r"({})\1", self.pattern(false)),
            _ => format!("{}{quantifier}", self.pick(ATOMS)),
        }
    }

    fn pattern(&mut self, may_group: bool) -> String {
        self.repeated(2, |random| random.repeated(3, |random| random.term(may_group)).concat())
            .join("|")
    }

    fn options(&mut self) -> Flags {
        Flags::new("imsu".chars().filter(|_| self.below(5) == 0).map(u32::from))
    }

    fn text(&mut self, most: usize, is_wide: bool) -> String {
        let letter = |random: &mut Self| {
            let letters = if is_wide && random.below(6) == 0 { WIDE_LETTERS } else { LETTERS };
            random.pick(letters).into()
        };
        self.repeated(most, letter).concat()
    }
}

fn str_of(string: &Owned) -> Str {
    Str::of(**string)
}

/// The bounds of the first match, from a pattern that has a program.
fn first_match(source: &str, letters: &str, text: &str) -> Vec<Bounds> {
    let [source, text] = [source, text].map(string::from_str);
    let program = compile_program(str_of(&source).units(), letters.into()).unwrap();
    let mut bounds = Vec::new();
    let search = Search { from: 0, is_sticky: false, all: false };
    assert!(run(&program, str_of(&text), search, &mut bounds));
    bounds
}

#[test]
fn the_engines_agree() {
    let _guard = testing::enter();
    let mut random = Random(1);
    let mut compared = 0;
    for _ in 0..3000 {
        let (source, options) = (random.pattern(true), random.options());
        let units = string::from_str(&source);
        let Some(program) = compile_program(str_of(&units).units(), options) else { continue };
        let general = General::new(str_of(&units).units(), options).expect(&source);
        for is_wide in [false, false, true, true] {
            let text = random.text(if source.contains('(') { 10 } else { 60 }, is_wide);
            let subject = string::from_str(&text);
            let search =
                Search { from: random.below(2), is_sticky: random.below(5) == 0, all: true };
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            if run(&program, str_of(&subject), search, &mut found) {
                general.search(str_of(&subject), search, &mut expected);
                assert_eq!(found, expected, "/{source}/{options} on {text:?}");
                compared += 1;
            }
        }
    }
    assert!(compared > 6000, "only {compared} searches were compared");
}

#[test]
fn no_invalid_pattern_has_a_program() {
    let mut random = Random(2);
    let _guard = testing::enter();
    for _ in 0..20_000 {
        let symbol = |random: &mut Random| SYNTAX[random.below(SYNTAX.len())..][..1].into();
        let (source, options) = (random.repeated(7, symbol).concat(), random.options());
        let units = string::from_str(&source);
        let units = str_of(&units).units();
        assert!(
            compile_program(units, options).is_none() || General::new(units, options).is_ok(),
            "/{source}/{options}"
        );
    }
}

#[test]
fn repeats_reset_groups_and_refuse_empty_iterations() {
    let _guard = testing::enter();
    assert_eq!(first_match("(?:(a)|(b))+", "", "ab"), [[0, 2], ABSENT, [1, 2]]);
    assert_eq!(first_match("(a*)*", "", "b"), [[0, 0], ABSENT]);
    assert_eq!(first_match("(([^]?)*){0,2}?é", "", "a1B"), [] as [Bounds; 0]);
    assert_eq!(first_match(r"(a|\1b)+", "", "ab"), [[0, 2], [1, 2]]);
}

#[test]
fn ignoring_case_keeps_ascii_apart() {
    let _guard = testing::enter();
    assert_eq!(first_match(r"[\wÿµ]+", "i", "ſŸμΜKı"), [[1, 5]]);
}

#[test]
fn size_does_not_exhaust_the_native_stack() {
    let _guard = testing::enter();
    let text = "ab".repeat(200_000);
    assert_eq!(first_match("^(a|ab|b)*$", "", &text), [[0, 400_000], [399_999, 400_000]]);
    let options = vec!["ax"; 20_000].join("|") + "|b";
    assert_eq!(first_match(&options, "", "ab"), [[1, 2]]);
    let nested = string::from_str(&"(".repeat(100_000));
    assert!(compile_program(str_of(&nested).units(), Flags::default()).is_none());
}

#[test]
fn held_matches_survive_later_searches() {
    let guard = testing::enter();
    {
        let [source, letters, outer, inner] =
            [r"(?<n>\d)", "g", "a1b2c", "3"].map(string::from_str);
        let pattern = morph_regexp_compile(str_of(&source), str_of(&letters));
        let held = morph_regexp_find(*pattern, str_of(&outer), 0, false, true);
        for index in 0..2 {
            let later = morph_regexp_find(*pattern, str_of(&inner), 0, false, true);
            assert_eq!(morph_matches_start(*later, 0, 0), 0);
            morph_matches_put(*held, str_of(&outer), index, str_of(&inner));
        }
        assert!(str_of(&morph_matches_replaced(*held, str_of(&outer))).is("a3b3c"));
    }
    assert_eq!(guard.leaks(), 0);
}
