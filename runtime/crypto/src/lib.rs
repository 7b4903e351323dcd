//! Digests, key derivation and random bytes.
#![no_std]

extern crate alloc;

mod algorithms;

use alloc::boxed::Box;

use morph_bytes::content;
use morph_bytes::text::to_utf8;
use morph_core::native::{self, Native};
use morph_core::{Owned, Value, program};
use subtle::ConstantTimeEq;

use crate::algorithms::{Algorithm, Hasher};

impl Native for Box<dyn Hasher> {}

fn hasher<'a>(cell: Value) -> &'a mut dyn Hasher {
    native::get::<Box<dyn Hasher>>(cell).as_mut()
}

/// Every C symbol of this crate, flat.
pub mod exports {
    use super::*;

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_hash_size(algorithm: u32) -> i32 {
        Algorithm::of(algorithm).size() as i32
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_hash_new(algorithm: u32) -> Owned {
        native::create(Algorithm::of(algorithm).hasher())
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_hash_new_keyed(algorithm: u32, key: Value) -> Owned {
        native::create(Algorithm::of(algorithm).keyed_hasher(content(key)))
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_hash_copy(cell: Value) -> Owned {
        native::create(hasher(cell).copy())
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_hash_update(cell: Value, data: Value) {
        match data.as_string() {
            Some(text) => hasher(cell).absorb(&to_utf8(text.units())),
            None => hasher(cell).absorb(content(data)),
        }
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_hash_finish(cell: Value, digest: Value) {
        hasher(cell).finish(content(digest));
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_derive_pbkdf2(
        algorithm: u32,
        password: Value,
        salt: Value,
        rounds: u32,
        key: Value,
    ) {
        Algorithm::of(algorithm).pbkdf2(content(password), content(salt), rounds, content(key));
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_derive_hkdf(
        algorithm: u32,
        secret: Value,
        salt: Value,
        info: Value,
        key: Value,
    ) -> bool {
        Algorithm::of(algorithm).hkdf(content(secret), content(salt), content(info), content(key))
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_derive_scrypt(
        password: Value,
        salt: Value,
        cost: u32,
        block_size: u32,
        lanes: u32,
        key: Value,
    ) -> bool {
        let settings = scrypt::Params::new(cost.trailing_zeros() as u8, block_size, lanes);
        let key = content(key);
        settings.is_ok_and(|settings| {
            key.is_empty()
                || scrypt::scrypt(content(password), content(salt), &settings, key).is_ok()
        })
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_secrets_equal(left: Value, right: Value) -> bool {
        content(left).ct_eq(content(right)).into()
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_random_fill(view: Value, from: f64, to: f64) {
        let mut rest = morph_bytes::range(view, from, to);
        while !rest.is_empty() {
            // SAFETY: the call writes no more than the length that it is given, and the thread's
            // `errno` is always readable.
            let (count, errno) = unsafe {
                (
                    libc::getrandom(rest.as_mut_ptr().cast(), rest.len(), 0),
                    *libc::__errno_location(),
                )
            };
            if count < 0 && errno != libc::EINTR {
                let message = b"error: the system gives no random bytes";
                program::fail(message, program::INTERNAL_ERROR_STATUS);
            }
            rest = &mut rest[count.max(0) as usize..];
        }
    }
}
