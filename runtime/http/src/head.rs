//! A message's first line and header fields, and what they say about its body and its connection.

use alloc::vec;
use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::Range;

use httparse::{Error, Header, ParserConfig, Request, Response, Status};

use crate::parser::Step;

/// `morphs/node/features/http/parser.ts` has the same.
pub mod flag {
    pub const KEEP_ALIVE: i32 = 1;
    pub const UPGRADE: i32 = 2;
    pub const HAS_HOST: i32 = 4;
    pub const EXPECTS_CONTINUE: i32 = 8;
    pub const EXPECTS_OTHER: i32 = 16;
    pub const VERSION_1_1: i32 = 32;
    pub const ENDS_WITH_CONNECTION: i32 = 64;
}

const USUAL_FIELD_COUNT: usize = 64;
const METHODS: &str = "GET POST PUT DELETE HEAD PATCH OPTIONS ACL BIND CHECKOUT CONNECT COPY LINK LOCK \
    M-SEARCH MERGE MKACTIVITY MKCALENDAR MKCOL MOVE NOTIFY PROPFIND PROPPATCH PURGE QUERY REBIND \
    REPORT SEARCH SOURCE SUBSCRIBE TRACE UNBIND UNLINK UNLOCK UNSUBSCRIBE";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Framing {
    #[default]
    Unstated,
    Length(u64),
    Chunked,
    /// A coding that does not say where it ends.
    Other,
}

/// Its spans are within the bytes that were parsed.
#[derive(Default)]
pub struct Head {
    /// The method or the reason, and the target.
    pub words: [Range<usize>; 2],
    /// Names and values, in turn.
    pub fields: Vec<Range<usize>>,
    pub status: u16,
    pub flags: i32,
    pub framing: Framing,
}

fn span(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.first().and_then(|first| whole.element_offset(first)).unwrap_or(0);
    start..start + part.len()
}

fn tokens(value: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    value.split(|&byte| byte == b',').map(<[u8]>::trim_ascii)
}

fn has_token(value: &[u8], wanted: &[u8]) -> bool {
    tokens(value).any(|token| token.eq_ignore_ascii_case(wanted))
}

fn parse_length(value: &[u8]) -> Option<u64> {
    let digits = str::from_utf8(value).ok().filter(|_| value.iter().all(u8::is_ascii_digit))?;
    digits.parse().ok()
}

/// A proxy in front might not take a lone line feed for the end of a line.
pub fn has_bare_line_feed(bytes: &[u8]) -> bool {
    let pairs = bytes.iter().zip(&bytes[1..]);
    pairs.fold(false, |found, (&before, &byte)| found | (byte == b'\n' && before != b'\r'))
}

fn complete(outcome: httparse::Result<usize>) -> Result<usize, Step> {
    match outcome {
        Ok(Status::Complete(size)) => Ok(size),
        Ok(Status::Partial) => Err(Step::NeedsMore),
        Err(Error::TooManyHeaders) => Err(Step::HeadTooLarge),
        Err(Error::Token) => Err(Step::BadMethod),
        Err(Error::Version) => Err(Step::BadVersion),
        Err(Error::Status) => Err(Step::BadStatus),
        Err(_) => Err(Step::BadField),
    }
}

impl Head {
    /// Gives the size of the head.
    pub fn parse(&mut self, bytes: &[u8], is_response: bool) -> Result<usize, Step> {
        let parse = if is_response { Self::parse_response } else { Self::parse_request };
        let size = match parse(self, bytes, &mut [MaybeUninit::uninit(); USUAL_FIELD_COUNT]) {
            Err(Step::HeadTooLarge) => {
                parse(self, bytes, &mut vec![MaybeUninit::uninit(); line_count(bytes)])
            }
            outcome => outcome,
        }?;
        if has_bare_line_feed(&bytes[..size]) { Err(Step::BadField) } else { Ok(size) }
    }

    /// The fields after a chunked body. Gives their size.
    pub fn parse_trailers(&mut self, bytes: &[u8]) -> Result<usize, Step> {
        let mut room = vec![httparse::EMPTY_HEADER; line_count(bytes)];
        match httparse::parse_headers(bytes, &mut room).map_err(|_| Step::BadField)? {
            Status::Complete((size, fields)) if size > 1 && !has_bare_line_feed(&bytes[..size]) => {
                self.keep_fields(bytes, fields);
                Ok(size)
            }
            Status::Complete(_) => Err(Step::BadField),
            Status::Partial => Err(Step::NeedsMore),
        }
    }

    fn parse_request<'a>(
        &mut self,
        bytes: &'a [u8],
        room: &mut [MaybeUninit<Header<'a>>],
    ) -> Result<usize, Step> {
        let mut request = Request::new(&mut []);
        let outcome = request.parse_with_uninit_headers(bytes, room);
        if request.method.is_some_and(|method| !METHODS.split(' ').any(|known| known == method)) {
            return Err(Step::BadMethod);
        }
        let size = complete(outcome)?;
        let word = |text: Option<&str>| span(bytes, text.unwrap_or_default().as_bytes());
        self.words = [word(request.method), word(request.path)];
        self.interpret(bytes, request.headers, request.version)?;
        if request.method == Some("CONNECT") {
            self.flags |= flag::UPGRADE;
        }
        if self.framing == Framing::Other { Err(Step::BadEncoding) } else { Ok(size) }
    }

    fn parse_response<'a>(
        &mut self,
        bytes: &'a [u8],
        room: &mut [MaybeUninit<Header<'a>>],
    ) -> Result<usize, Step> {
        let mut response = Response::new(&mut []);
        let config = ParserConfig::default();
        let size = complete(config.parse_response_with_uninit_headers(&mut response, bytes, room))?;
        self.words[0] = span(bytes, response.reason.unwrap_or_default().as_bytes());
        self.status = response.code.unwrap_or_default();
        self.interpret(bytes, response.headers, response.version)?;
        if matches!(self.status, 100..200 | 204 | 304) {
            self.framing = Framing::Length(0);
        } else if matches!(self.framing, Framing::Unstated | Framing::Other) {
            self.flags |= flag::ENDS_WITH_CONNECTION;
        }
        Ok(size)
    }

    fn keep_fields(&mut self, bytes: &[u8], fields: &[Header<'_>]) {
        self.fields.clear();
        for field in fields {
            self.fields.extend([span(bytes, field.name.as_bytes()), span(bytes, field.value)]);
        }
    }

    fn interpret(
        &mut self,
        bytes: &[u8],
        fields: &[Header<'_>],
        minor_version: Option<u8>,
    ) -> Result<(), Step> {
        self.keep_fields(bytes, fields);
        self.framing = Framing::Unstated;
        self.flags =
            if minor_version == Some(1) { flag::VERSION_1_1 | flag::KEEP_ALIVE } else { 0 };
        let (mut closes, mut asks_upgrade, mut names_protocol) = (false, false, false);
        for &Header { name, value } in fields {
            let is = |known: &str| name.eq_ignore_ascii_case(known);
            if is("host") {
                self.flags |= flag::HAS_HOST;
            } else if is("connection") {
                closes |= has_token(value, b"close");
                asks_upgrade |= has_token(value, b"upgrade");
                self.flags |= if has_token(value, b"keep-alive") { flag::KEEP_ALIVE } else { 0 };
            } else if is("upgrade") {
                names_protocol = true;
            } else if is("expect") {
                let continues = has_token(value, b"100-continue");
                self.flags |= if continues { flag::EXPECTS_CONTINUE } else { flag::EXPECTS_OTHER };
            } else if is("content-length") {
                self.note_length(value)?;
            } else if is("transfer-encoding") {
                self.note_coding(value)?;
            }
        }
        self.flags &= if closes { !flag::KEEP_ALIVE } else { !0 };
        self.flags |= if asks_upgrade && names_protocol { flag::UPGRADE } else { 0 };
        Ok(())
    }

    /// A message that states its size twice could be framed in two ways, so it is refused.
    fn note_length(&mut self, value: &[u8]) -> Result<(), Step> {
        self.framing = match self.framing {
            Framing::Unstated => Framing::Length(parse_length(value).ok_or(Step::BadLength)?),
            Framing::Length(_) => return Err(Step::RepeatedLength),
            Framing::Chunked | Framing::Other => return Err(Step::BadLength),
        };
        Ok(())
    }

    fn note_coding(&mut self, value: &[u8]) -> Result<(), Step> {
        for coding in tokens(value) {
            self.framing = match self.framing {
                Framing::Length(_) | Framing::Chunked => return Err(Step::BadEncoding),
                _ if coding.eq_ignore_ascii_case(b"chunked") => Framing::Chunked,
                _ => Framing::Other,
            };
        }
        Ok(())
    }
}

fn line_count(bytes: &[u8]) -> usize {
    1 + bytes.iter().filter(|&&byte| byte == b'\n').count()
}
