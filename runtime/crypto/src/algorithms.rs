//! The digests, and what is built on each.
#![expect(clippy::extra_unused_type_parameters, reason = "`dispatch!` passes both types")]

use alloc::boxed::Box;

use digest::{FixedOutput, KeyInit, OutputSizeUser, Update};
use hkdf::{GenericHkdf, HmacImpl};
use hmac::{Hmac, SimpleHmac};
use md5::Md5;
use ripemd::Ripemd160;
use sha1::Sha1;
use sha2::{Sha224, Sha256, Sha384, Sha512, Sha512_256};
use sha3::{Sha3_224, Sha3_256, Sha3_384, Sha3_512};

/// A digest or an HMAC in progress.
pub trait Hasher {
    fn absorb(&mut self, bytes: &[u8]);
    /// `digest` has the algorithm's size.
    fn finish(&self, digest: &mut [u8]);
    fn copy(&self) -> Box<dyn Hasher>;
}

impl<T: Update + FixedOutput + Clone + 'static> Hasher for T {
    fn absorb(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn finish(&self, digest: &mut [u8]) {
        digest.copy_from_slice(&self.clone().finalize_fixed());
    }

    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }
}

/// A position in the list of `morphs/node/features/crypto/algorithms.ts`.
#[derive(Clone, Copy)]
pub struct Algorithm(u32);

/// Calls a function whose type parameters are the algorithm's digest and its HMAC.
macro_rules! dispatch {
    ($algorithm:expr, $function:ident $arguments:tt) => {
        match $algorithm.0 {
            0 => $function::<Md5, Hmac<Md5>> $arguments,
            1 => $function::<Ripemd160, Hmac<Ripemd160>> $arguments,
            2 => $function::<Sha1, Hmac<Sha1>> $arguments,
            3 => $function::<Sha224, Hmac<Sha224>> $arguments,
            4 => $function::<Sha256, Hmac<Sha256>> $arguments,
            5 => $function::<Sha3_224, SimpleHmac<Sha3_224>> $arguments,
            6 => $function::<Sha3_256, SimpleHmac<Sha3_256>> $arguments,
            7 => $function::<Sha3_384, SimpleHmac<Sha3_384>> $arguments,
            8 => $function::<Sha3_512, SimpleHmac<Sha3_512>> $arguments,
            9 => $function::<Sha384, Hmac<Sha384>> $arguments,
            10 => $function::<Sha512, Hmac<Sha512>> $arguments,
            _ => $function::<Sha512_256, Hmac<Sha512_256>> $arguments,
        }
    };
}

fn size<D: OutputSizeUser, M>() -> usize {
    D::output_size()
}

fn hasher<D: Hasher + Default + 'static, M>() -> Box<dyn Hasher> {
    Box::new(D::default())
}

fn keyed_hasher<D, M: Hasher + KeyInit + 'static>(key: &[u8]) -> Box<dyn Hasher> {
    let Ok(mac) = M::new_from_slice(key) else { unreachable!("HMAC takes a key of any length") };
    Box::new(mac)
}

fn stretch<D, M>(password: &[u8], salt: &[u8], rounds: u32, key: &mut [u8]) -> bool
where
    M: KeyInit + Update + FixedOutput + Clone + Sync,
{
    pbkdf2::pbkdf2::<M>(password, salt, rounds, key).is_ok()
}

fn expand<D, M: HmacImpl>(secret: &[u8], salt: &[u8], info: &[u8], key: &mut [u8]) -> bool {
    GenericHkdf::<M>::new(Some(salt), secret).expand(info, key).is_ok()
}

impl Algorithm {
    pub fn of(position: u32) -> Self {
        Self(position)
    }

    pub fn size(self) -> usize {
        dispatch!(self, size())
    }

    pub fn hasher(self) -> Box<dyn Hasher> {
        dispatch!(self, hasher())
    }

    pub fn keyed_hasher(self, key: &[u8]) -> Box<dyn Hasher> {
        dispatch!(self, keyed_hasher(key))
    }

    pub fn pbkdf2(self, password: &[u8], salt: &[u8], rounds: u32, key: &mut [u8]) {
        dispatch!(self, stretch(password, salt, rounds, key));
    }

    /// False if the key is too long.
    pub fn hkdf(self, secret: &[u8], salt: &[u8], info: &[u8], key: &mut [u8]) -> bool {
        dispatch!(self, expand(secret, salt, info, key))
    }
}
