//! Whom a client trusts, and what a server presents.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::time::Duration;

use morph_output::exports::morph_clock_wall;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{
    CryptoProvider, WebPkiSupportedAlgorithms, ring, verify_tls12_signature, verify_tls13_signature,
};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::time_provider::TimeProvider;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, ServerConfig,
    SignatureScheme,
};

#[derive(Debug)]
struct WallClock;

impl TimeProvider for WallClock {
    fn current_time(&self) -> Option<UnixTime> {
        Some(UnixTime::since_unix_epoch(Duration::from_millis(morph_clock_wall() as u64)))
    }
}

/// The usual checks, with two things that OpenSSL allows besides.
#[derive(Debug)]
struct Trust {
    roots: RootCertStore,
    /// Those that the program named. A server may present one of them as its own.
    named: Vec<CertificateDer<'static>>,
    /// False if the program asked to take any certificate.
    verifies: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.verifies {
            let (parsed, all) = (ParsedCertificate::try_from(leaf)?, self.algorithms.all);
            match verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &self.roots,
                intermediates,
                now,
                all,
            ) {
                // An authority as the leaf is refused this way, once its dates have passed their check.
                Err(Error::InvalidCertificate(CertificateError::Other(_)))
                    if self.named.contains(leaf) => {}
                outcome => outcome?,
            }
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

#[expect(deprecated, reason = "it lacks post-quantum key exchange, but aws-lc-rs needs `std`")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

fn certificates(pem: &[u8]) -> Vec<CertificateDer<'static>> {
    CertificateDer::pem_slice_iter(pem).flatten().collect()
}

pub fn for_client(
    authorities: &[u8],
    adds_public_roots: bool,
    verifies: bool,
) -> Result<ClientConfig, Error> {
    let named = certificates(authorities);
    let public = if adds_public_roots { webpki_roots::TLS_SERVER_ROOTS } else { &[] };
    let mut roots = RootCertStore { roots: public.to_vec() };
    roots.add_parsable_certificates(named.iter().cloned());
    let provider = provider();
    let algorithms = provider.signature_verification_algorithms;
    let builder = ClientConfig::builder_with_details(provider, Arc::new(WallClock));
    let trust = Arc::new(Trust { roots, named, verifies, algorithms });
    let builder = builder.with_safe_default_protocol_versions()?.dangerous();
    Ok(builder.with_custom_certificate_verifier(trust).with_no_client_auth())
}

pub fn for_server(chain: &[u8], key: &[u8]) -> Result<ServerConfig, Error> {
    let unreadable = |_| Error::General("the key is not an unencrypted key in PEM".into());
    let key = PrivateKeyDer::from_pem_slice(key).map_err(unreadable)?;
    let provider = provider();
    let builder = ServerConfig::builder_with_details(provider, Arc::new(WallClock));
    let builder = builder.with_safe_default_protocol_versions()?.with_no_client_auth();
    builder.with_single_cert(certificates(chain), key)
}
