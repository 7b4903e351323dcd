//! Why an object turned a change down. Strict code throws for it; `Reflect` answers `false`.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::throw_type_error;
use crate::{Result, Thrown, Value, operators, symbol};

#[derive(Clone, Copy)]
pub(crate) enum Failure {
    Thrown,
    ReadOnly,
    NoSetter,
    OnPrimitive,
    CannotAdd,
    CannotDefine,
    CannotRedefine,
    CannotDelete,
    InvalidIndex,
    /// A proxy's trap gave a falsy value.
    SetTrap,
    DeleteTrap,
    /// An array's `length` cannot be what the change needs.
    LengthFixed,
    /// This element keeps an array from shrinking.
    ElementFixed(u32),
    NotExtensible,
    CyclicPrototype,
    ImmutablePrototype,
}

pub(crate) type Attempt = core::result::Result<(), Failure>;

impl From<Thrown> for Failure {
    fn from(_: Thrown) -> Self {
        Self::Thrown
    }
}

#[inline]
pub(crate) fn or_throw(attempt: Attempt, object: Value, key: Value) -> Result<()> {
    attempt.map_err(|failure| failure.throw(object, key))
}

pub(crate) fn or_false(attempt: Attempt) -> Result<bool> {
    match attempt {
        Err(Failure::Thrown) => Err(Thrown),
        _ => Ok(attempt.is_ok()),
    }
}

/// The object and the key of the last refusal that was thrown. They are only ever compared.
static LAST_REFUSED: [AtomicU64; 2] = [const { AtomicU64::new(0) }; 2];

/// Lets sloppy code ignore the exception that it has caught. An `undefined` key matches any.
#[unsafe(no_mangle)]
pub extern "C" fn morph_was_refused(object: Value, key: Value) -> bool {
    let [last_object, last_key] = LAST_REFUSED.each_ref().map(|word| word.swap(0, Relaxed));
    !object.is_undefined()
        && last_object == object.bits()
        && (key.is_undefined() || last_key == key.bits())
}

impl Failure {
    #[cold]
    #[inline(never)]
    fn throw(self, object: Value, key: Value) -> Thrown {
        if !matches!(self, Self::Thrown) {
            LAST_REFUSED[0].store(object.bits(), Relaxed);
            LAST_REFUSED[1].store(key.bits(), Relaxed);
        }
        self.throw_message(object, key)
    }

    fn throw_message(self, object: Value, key: Value) -> Thrown {
        let kind = operators::type_of(object);
        match self {
            Self::Thrown => Thrown,
            Self::ReadOnly if symbol::is_private(key) => {
                throw_type_error(&[&"Private method '", &key, &"' is not writable"])
            }
            Self::NoSetter if symbol::is_private(key) => {
                throw_type_error(&[&"'", &key, &"' was defined without a setter"])
            }
            Self::ReadOnly => throw_type_error(&[
                &"Cannot assign to read only property '",
                &key,
                &"' of ",
                &kind,
                &" '",
                &object,
                &"'",
            ]),
            Self::NoSetter => throw_type_error(&[
                &"Cannot set property ",
                &key,
                &" of ",
                &object,
                &" which has only a getter",
            ]),
            Self::OnPrimitive => throw_type_error(&[
                &"Cannot create property '",
                &key,
                &"' on ",
                &kind,
                &" '",
                &object,
                &"'",
            ]),
            Self::CannotAdd => {
                throw_type_error(&[&"Cannot add property ", &key, &", object is not extensible"])
            }
            Self::CannotDefine => {
                throw_type_error(&[&"Cannot define property ", &key, &", object is not extensible"])
            }
            Self::CannotRedefine => throw_type_error(&[&"Cannot redefine property: ", &key]),
            Self::CannotDelete => {
                throw_type_error(&[&"Cannot delete property '", &key, &"' of ", &object])
            }
            Self::SetTrap | Self::DeleteTrap => {
                let trap = if matches!(self, Self::SetTrap) { "set" } else { "deleteProperty" };
                throw_type_error(&[
                    &"'",
                    &trap,
                    &"' on proxy: trap returned falsish for property '",
                    &key,
                    &"'",
                ])
            }
            Self::InvalidIndex => throw_type_error(&[&"Invalid typed array index"]),
            Self::LengthFixed => Self::ReadOnly.throw_message(object, crate::literal!("length")),
            Self::ElementFixed(index) => {
                Self::CannotDelete.throw_message(object, Value::number(index.into()))
            }
            Self::NotExtensible => throw_type_error(&[&object, &" is not extensible"]),
            Self::CyclicPrototype => throw_type_error(&[&"Cyclic __proto__ value"]),
            Self::ImmutablePrototype => throw_type_error(&[
                &"Immutable prototype object 'Object.prototype' cannot have their prototype set",
            ]),
        }
    }
}
