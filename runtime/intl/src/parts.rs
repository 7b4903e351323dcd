//! The parts of a formatted number. A format that is asked for them writes control characters around
//! each one, and `intl/parts.ts` takes the text apart there.

use morph_core::Builder;

const START: u8 = 1;
/// Between a part's type and its value.
const MIDDLE: u8 = 2;

#[derive(Clone, Copy)]
pub struct Marking(pub bool);

impl Marking {
    /// What follows is of this type, until the next mark.
    pub fn mark(self, kind: &str, text: &mut Builder) {
        if self.0 {
            text.push_byte(START);
            text.push_str(kind);
            text.push_byte(MIDDLE);
        }
    }

    /// One part, with literal text after it.
    pub fn part(self, kind: &str, text: &mut Builder, write: impl FnOnce(&mut Builder)) {
        self.mark(kind, text);
        write(text);
        self.mark("literal", text);
    }

    /// A symbol, between spaces that are no part of it.
    pub fn symbol(self, kind: &str, spaced: &str, text: &mut Builder) {
        let rest = spaced.trim_start();
        self.mark("literal", text);
        text.push_str(&spaced[..spaced.len() - rest.len()]);
        self.part(kind, text, |text| text.push_str(rest.trim_end()));
        text.push_str(&rest[rest.trim_end().len()..]);
    }
}
