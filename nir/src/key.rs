//! The strings and symbols that are known at compile time.

use std::fmt;

use indexmap::IndexSet;
use morph_ssa::define_id;
use rustc_hash::FxBuildHasher;

define_id!(KeyId, "k");

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// UTF-16 code units: lone surrogates are legal.
    String(Box<[u16]>),
    /// A package's well-known symbol, or a `#private` name, whose description includes the `#`.
    Symbol { description: String, private: bool, identity: u32 },
}

impl Key {
    pub fn is_string(&self) -> bool {
        matches!(self, Self::String(_))
    }

    pub fn is_private(&self) -> bool {
        matches!(self, Self::Symbol { private: true, .. })
    }

    /// Whether some number may convert to this string. Such keys name elements, never fields.
    pub fn is_numeric(&self) -> bool {
        let Self::String(units) = self else { return false };
        let text = String::from_utf16_lossy(units);
        let unsigned = text.strip_prefix('-').unwrap_or(&text);
        let is_numeral = unsigned.starts_with(|first: char| first.is_ascii_digit())
            && unsigned.parse::<f64>().is_ok();
        is_numeral || matches!(unsigned, "NaN" | "Infinity")
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::String(units) => write!(out, "{:?}", String::from_utf16_lossy(units)),
            Self::Symbol { description, private: true, .. } => write!(out, "{description}"),
            Self::Symbol { description, .. } => write!(out, "[{description}]"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Keys(IndexSet<Key, FxBuildHasher>);

impl Keys {
    pub fn string(&mut self, text: &str) -> KeyId {
        self.utf16(text.encode_utf16().collect())
    }

    pub fn utf16(&mut self, units: Box<[u16]>) -> KeyId {
        KeyId::new(self.0.insert_full(Key::String(units)).0)
    }

    /// Makes a symbol distinct from all others.
    pub fn symbol(&mut self, description: &str, private: bool) -> KeyId {
        let identity = self.0.len() as u32;
        let symbol = Key::Symbol { description: description.to_owned(), private, identity };
        KeyId::new(self.0.insert_full(symbol).0)
    }
}

impl std::ops::Index<KeyId> for Keys {
    type Output = Key;

    fn index(&self, id: KeyId) -> &Key {
        &self.0[id.index()]
    }
}
