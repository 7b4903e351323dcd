//! Tests the runtime's C symbols against the packages' manifests. A symbol that no `exports` module
//! has fails this crate's build, and no other.
#![cfg(test)]

use morph_core::object::Site;
use morph_core::{Array, Owned, Str, Value};

mod exports {
    pub use morph_bytes::exports::*;
    pub use morph_collections::exports::*;
    pub use morph_core::exports::*;
    pub use morph_crypto::exports::*;
    pub use morph_date::exports::*;
    pub use morph_http::exports::*;
    pub use morph_intl::exports::*;
    pub use morph_io::exports::*;
    pub use morph_output::exports::*;
    pub use morph_system::exports::*;
    pub use morph_text::exports::*;
    pub use morph_tls::exports::*;
    pub use morph_url::exports::*;
    pub use morph_zlib::exports::*;
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Passing {
    Nothing,
    Bool,
    I32,
    U32,
    F64,
    Pointer,
    Borrowed,
    Owned,
}

impl Passing {
    fn of_word(word: &str, value: Self) -> Self {
        match word {
            "void" | "never" => Self::Nothing,
            "bool" => Self::Bool,
            "i32" => Self::I32,
            "u32" => Self::U32,
            "f64" | "integer" => Self::F64,
            "pointer" => Self::Pointer,
            _ => value,
        }
    }
}

trait Passed {
    const AS: Passing;
}

macro_rules! passed {
    ($($passing:ident: $($rust:ty),+;)*) => {
        $($(impl Passed for $rust { const AS: Passing = Passing::$passing; })+)*
    };
}

/// Names `!`, which stable Rust allows only as a function's result.
trait Returning {
    type Output;
}

impl<T> Returning for fn() -> T {
    type Output = T;
}

passed! {
    Nothing: (), <fn() -> ! as Returning>::Output;
    Bool: bool;
    I32: i32;
    U32: u32;
    F64: f64;
    Pointer: Site;
    Borrowed: Value, Str, Array;
    Owned: Owned;
}

impl<T> Passed for *const T {
    const AS: Passing = Passing::Pointer;
}

impl<T> Passed for *mut T {
    const AS: Passing = Passing::Pointer;
}

#[derive(Debug, PartialEq)]
struct Signature {
    parameters: Vec<Passing>,
    returns: Passing,
}

trait Symbol {
    fn signature(self) -> Signature;
}

macro_rules! symbols_up_to {
    ($($parameter:ident)*) => {
        impl<$($parameter: Passed,)* R: Passed> Symbol for unsafe extern "C" fn($($parameter),*) -> R {
            fn signature(self) -> Signature {
                Signature { parameters: vec![$($parameter::AS),*], returns: R::AS }
            }
        }
        symbols_up_to!(@shorter $($parameter)*);
    };
    (@shorter) => {};
    (@shorter $first:ident $($rest:ident)*) => { symbols_up_to!($($rest)*); };
}

symbols_up_to!(A B C D E F G H I J);

macro_rules! inferred {
    ($word:literal) => {
        _
    };
}

/// A symbol's name, its signature in Rust, and the one in its manifest.
macro_rules! declared {
    ($name:ident, [$($parameter:literal),*], $returns:literal) => {(
        stringify!($name),
        (exports::$name as unsafe extern "C" fn($(inferred!($parameter)),*) -> _).signature(),
        Signature {
            parameters: vec![$(Passing::of_word($parameter, Passing::Borrowed)),*],
            returns: Passing::of_word($returns, Passing::Owned),
        },
    )};
}

#[test]
fn every_symbol_has_the_signature_in_its_manifest() {
    let symbols = include!(concat!(env!("OUT_DIR"), "/declared.rs"));
    assert!(symbols.iter().any(|(name, ..)| *name == "morph_start"));
    let differing: Vec<_> = symbols.iter().filter(|(_, rust, manifest)| rust != manifest).collect();
    assert!(differing.is_empty(), "Rust, then the manifest: {differing:#?}");
}
