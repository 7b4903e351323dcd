//! What the engines need to know about the text of a search.

use alloc::vec::Vec;

use morph_core::{Global, Root, Str, Units};

/// A loop that searches one text many times would go over all of it each time to prepare it, so
/// what was found out about the latest text of at least this length is remembered.
const MIN_REMEMBERED_LENGTH: usize = 128;

/// A text in a form that the general engine reads: it takes ASCII and UTF-16, but no Latin-1.
pub enum Subject<'a> {
    Ascii(&'a str),
    Wide(&'a [u16]),
}

struct Preparation {
    is_ascii: bool,
    /// Empty until it is needed.
    widened: Vec<u16>,
}

static LATEST_LONG_TEXT: Root = Root::new();
static LONG: Global<Preparation> = Global::new(Preparation::new());
static SHORT: Global<Preparation> = Global::new(Preparation::new());

impl Preparation {
    const fn new() -> Self {
        Self { is_ascii: false, widened: Vec::new() }
    }

    fn restart(&mut self, bytes: &[u8]) {
        self.is_ascii = bytes.is_ascii();
        self.widened.clear();
    }
}

impl Subject<'_> {
    /// The result is valid until the next call.
    pub fn of(text: Str, may_be_ascii: bool) -> Self {
        let bytes = match text.units() {
            Units::Wide(units) => return Self::Wide(units),
            Units::Latin1(bytes) => bytes,
        };
        let is_long = bytes.len() >= MIN_REMEMBERED_LENGTH;
        let preparation = if is_long { LONG.borrow_mut() } else { SHORT.borrow_mut() };
        if !is_long {
            preparation.restart(bytes);
        } else if LATEST_LONG_TEXT.get() != text.value() {
            preparation.restart(bytes);
            LATEST_LONG_TEXT.set(text.owned());
        }
        if may_be_ascii && preparation.is_ascii {
            // SAFETY: these bytes were found to be ASCII. A remembered string is held, so it is
            // neither freed nor extended in place.
            return Self::Ascii(unsafe { str::from_utf8_unchecked(bytes) });
        }
        if preparation.widened.is_empty() {
            preparation.widened.extend(bytes.iter().map(|&byte| u16::from(byte)));
        }
        Self::Wide(&preparation.widened)
    }
}

static LATEST_WIDE_TEXT: Root = Root::new();
static LATEST_HAS_SURROGATES: Global<bool> = Global::new(false);

pub fn has_surrogates(text: Str) -> bool {
    let Units::Wide(units) = text.units() else {
        return false;
    };
    // Without an early exit, the loop is vectorised.
    let scan = || units.iter().fold(false, |any, unit| any | (unit & 0xF800 == 0xD800));
    if units.len() < MIN_REMEMBERED_LENGTH {
        return scan();
    }
    if LATEST_WIDE_TEXT.get() != text.value() {
        LATEST_HAS_SURROGATES.set(scan());
        LATEST_WIDE_TEXT.set(text.owned());
    }
    LATEST_HAS_SURROGATES.get()
}
