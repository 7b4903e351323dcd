//! TLS between two buffers, on the unbuffered interface of rustls, which needs no `std`. The caller
//! moves the bytes to and from the socket.
#![no_std]

extern crate alloc;

mod session;
mod settings;

use alloc::string::ToString;
use alloc::sync::Arc;

use morph_bytes::content;
use morph_core::native::{self, Native};
use morph_core::{Owned, Str, Value, string};
use rustls::{CertificateError, Error, ServerConfig};

use crate::session::Session;

/// What a server presents, or why it cannot.
struct Identity(Result<Arc<ServerConfig>, Error>);

impl Native for Identity {}

/// OpenSSL's name for the failure, which Node passes on.
fn code_of(error: &Error) -> &'static str {
    use CertificateError::*;
    match error {
        Error::InvalidCertificate(UnknownIssuer) => "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
        Error::InvalidCertificate(Expired | ExpiredContext { .. }) => "CERT_HAS_EXPIRED",
        Error::InvalidCertificate(NotValidYet | NotValidYetContext { .. }) => "CERT_NOT_YET_VALID",
        Error::InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
            "ERR_TLS_CERT_ALTNAME_INVALID"
        }
        Error::InvalidCertificate(BadSignature) => "CERT_SIGNATURE_FAILURE",
        Error::InvalidCertificate(_) => "CERT_REJECTED",
        Error::InvalidMessage(_) => "ERR_SSL_WRONG_VERSION_NUMBER",
        _ => "EPROTO",
    }
}

/// Every C symbol of this crate, flat.
pub mod exports {
    use super::*;

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_tls_identity(chain: Value, key: Value) -> Owned {
        native::create(Identity(settings::for_server(content(chain), content(key)).map(Arc::new)))
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_tls_server(identity: Value) -> Owned {
        native::create(Session::accept(native::get::<Identity>(identity).0.clone()))
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_tls_client(
        name: Str,
        authorities: Value,
        adds_public_roots: bool,
        verifies: bool,
    ) -> Owned {
        let config = settings::for_client(content(authorities), adds_public_roots, verifies);
        native::create(Session::connect(config, name.units().to_string_lossy()))
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_tls_feed(session: Value, view: Value, count: f64) {
        let bytes = morph_bytes::range(view, 0.0, count);
        native::get::<Session>(session).traffic.received.extend_from_slice(bytes);
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_tls_advance(
        session: Value,
        plain: Value,
        sealed: Value,
        closes: bool,
    ) -> i32 {
        native::get::<Session>(session).advance(native::get(plain), native::get(sealed), closes)
            as i32
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_tls_take(session: Value, view: Value) -> i32 {
        let (opened, target) = (&mut native::get::<Session>(session).traffic.opened, content(view));
        let count = opened.waiting().len().min(target.len());
        target[..count].copy_from_slice(&opened.waiting()[..count]);
        opened.discard(count);
        count as i32
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_tls_failure(session: Value, wants_code: bool) -> Owned {
        match native::get::<Session>(session).failure() {
            Some(error) if wants_code => string::from_str(code_of(error)),
            Some(error) => string::from_str(&error.to_string()),
            None => Owned::UNDEFINED,
        }
    }
}
