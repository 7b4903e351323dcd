//! One connection's records, in both directions.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use morph_core::native::Native;
use morph_io::wire::Outbox;
use rustls::client::UnbufferedClientConnection;
use rustls::server::UnbufferedServerConnection;
use rustls::unbuffered::{ConnectionState, EncodeError, EncryptError, WriteTraffic};
use rustls::{ClientConfig, Error, ServerConfig};

/// Plain bytes are sealed this many at a time.
const BATCH: usize = 64 << 10;

/// `morphs/node/features/tls/channel.ts` has the same.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Phase {
    #[default]
    Handshake = 0,
    Open = 1,
    PeerClosed = 2,
    Failed = 3,
}

enum End {
    Client(UnbufferedClientConnection),
    Server(UnbufferedServerConnection),
}

#[derive(Default)]
pub struct Traffic {
    /// Records that have not been processed.
    pub received: Vec<u8>,
    pub opened: Outbox,
    phase: Phase,
    has_said_goodbye: bool,
}

pub struct Session {
    end: Result<End, Error>,
    pub traffic: Traffic,
}

impl Native for Session {}

/// Calls `write` with no room to learn how much it needs, then with that much.
fn emit(
    sealed: &mut Outbox,
    mut write: impl FnMut(&mut [u8]) -> Result<usize, Option<usize>>,
) -> Result<(), Error> {
    if let Err(needed) = write(&mut []) {
        let mut room = vec![0; needed.ok_or(Error::EncryptError)?];
        let size = write(&mut room).map_err(|_| Error::EncryptError)?;
        sealed.put(&room[..size]);
    }
    Ok(())
}

fn room_to_encrypt(error: EncryptError) -> Option<usize> {
    let EncryptError::InsufficientSize(size) = error else { return None };
    Some(size.required_size)
}

fn room_to_encode(error: EncodeError) -> Option<usize> {
    let EncodeError::InsufficientSize(size) = error else { return None };
    Some(size.required_size)
}

struct Outgoing<'a> {
    plain: &'a mut Outbox,
    sealed: &'a mut Outbox,
    closes: bool,
}

impl Outgoing<'_> {
    fn seal<Data>(&mut self, mut writer: WriteTraffic<'_, Data>) -> Result<(), Error> {
        for batch in self.plain.waiting().chunks(BATCH) {
            emit(self.sealed, |room| writer.encrypt(batch, room).map_err(room_to_encrypt))?;
        }
        self.plain.discard(self.plain.waiting().len());
        if self.closes {
            emit(self.sealed, |room| writer.queue_close_notify(room).map_err(room_to_encrypt))?;
        }
        Ok(())
    }
}

/// Does what the state asks for, and tells whether to ask for the next.
fn obey<Data>(
    state: ConnectionState<'_, '_, Data>,
    opened: &mut Outbox,
    phase: &mut Phase,
    outgoing: &mut Outgoing<'_>,
) -> Result<bool, Error> {
    match state {
        ConnectionState::ReadTraffic(mut reader) => {
            while let Some(record) = reader.next_record() {
                opened.put(record?.payload);
            }
        }
        ConnectionState::EncodeTlsData(mut encoder) => {
            emit(outgoing.sealed, |room| encoder.encode(room).map_err(room_to_encode))?;
        }
        ConnectionState::TransmitTlsData(transmitter) => transmitter.done(),
        ConnectionState::PeerClosed => *phase = Phase::PeerClosed,
        ConnectionState::Closed => {
            *phase = Phase::PeerClosed;
            return Ok(false);
        }
        ConnectionState::WriteTraffic(writer) => {
            *phase = if *phase == Phase::Handshake { Phase::Open } else { *phase };
            outgoing.seal(writer)?;
            return Ok(false);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

impl Session {
    pub fn connect(config: Result<ClientConfig, Error>, name: String) -> Self {
        let name =
            name.try_into().map_err(|_| Error::General("the server's name is invalid".into()));
        let end =
            config.and_then(|config| UnbufferedClientConnection::new(Arc::new(config), name?));
        Self { end: end.map(End::Client), traffic: Traffic::default() }
    }

    pub fn accept(config: Result<Arc<ServerConfig>, Error>) -> Self {
        let end = config.and_then(UnbufferedServerConnection::new);
        Self { end: end.map(End::Server), traffic: Traffic::default() }
    }

    pub fn failure(&self) -> Option<&Error> {
        self.end.as_ref().err()
    }

    /// Opens what was received, and moves what it can from `plain` to `sealed`.
    pub fn advance(&mut self, plain: &mut Outbox, sealed: &mut Outbox, closes: bool) -> Phase {
        let Traffic { received, opened, phase, has_said_goodbye } = &mut self.traffic;
        let outgoing = &mut Outgoing { plain, sealed, closes: closes && !*has_said_goodbye };
        let mut used = 0;
        while let Ok(end) = &mut self.end {
            let (discard, outcome) = match end {
                End::Client(end) => {
                    let status = end.process_tls_records(&mut received[used..]);
                    (status.discard, status.state.and_then(|it| obey(it, opened, phase, outgoing)))
                }
                End::Server(end) => {
                    let status = end.process_tls_records(&mut received[used..]);
                    (status.discard, status.state.and_then(|it| obey(it, opened, phase, outgoing)))
                }
            };
            used += discard;
            match outcome {
                Ok(true) => {}
                Ok(false) => {
                    received.drain(..used);
                    *has_said_goodbye |= closes && *phase != Phase::Handshake;
                    return *phase;
                }
                Err(error) => self.end = Err(error),
            }
        }
        Phase::Failed
    }
}
