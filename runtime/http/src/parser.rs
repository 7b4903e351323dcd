//! The state of one direction of a connection.

use alloc::vec::Vec;
use core::ops::Range;

use httparse::Status;
use morph_core::native::Native;

use crate::head::{Framing, Head, flag};

const MAX_CHUNK_LINE: usize = 16 << 10;
/// A buffer that grew beyond this gives its memory back between messages.
const KEPT_CAPACITY: usize = 4 << 10;

/// What comes next, other than a piece of a body. `morphs/node/features/http/parser.ts` has the same.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    NeedsMore = 0,
    Head = -1,
    End = -2,
    EndWithTrailers = -3,
    HeadTooLarge = -4,
    BadMethod = -5,
    BadVersion = -6,
    BadStatus = -7,
    BadField = -8,
    BadLength = -9,
    RepeatedLength = -10,
    BadEncoding = -11,
    BadChunk = -12,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Head,
    /// This many bytes are left.
    Body(u64),
    ChunkSize,
    Chunk(u64),
    Trailers,
}

pub struct Parser {
    pub head: Head,
    buffer: Vec<u8>,
    position: usize,
    /// Where the spans of `head` count from. They hold until more is fed.
    head_start: usize,
    place: Place,
    reads_responses: bool,
    max_head_size: usize,
}

impl Native for Parser {}

impl Parser {
    pub fn new(reads_responses: bool, max_head_size: usize) -> Self {
        Self {
            head: Head::default(),
            buffer: Vec::new(),
            position: 0,
            head_start: 0,
            place: Place::Head,
            reads_responses,
            max_head_size,
        }
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        self.buffer.drain(..self.position);
        self.position = 0;
        self.buffer.extend_from_slice(bytes);
    }

    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.position..]
    }

    pub fn text(&self, span: &Range<usize>) -> &[u8] {
        &self.buffer[self.head_start..][span.clone()]
    }

    /// Fills `target` with unread bytes, which are part of the body unless the protocol has changed.
    pub fn take(&mut self, target: &mut [u8]) {
        target.copy_from_slice(&self.unread()[..target.len()]);
        self.position += target.len();
        if let Place::Body(left) | Place::Chunk(left) = &mut self.place {
            *left = left.saturating_sub(target.len() as u64);
        }
    }

    pub fn skip_body(&mut self) {
        self.place = Place::Body(0);
        self.head.flags &= !flag::ENDS_WITH_CONNECTION;
    }

    /// The size of the piece of body that can be taken now, or else what comes next.
    pub fn next(&mut self) -> Result<usize, Step> {
        loop {
            match self.place {
                Place::Head => return Err(self.read_head()?),
                Place::Body(0) => {
                    self.place = Place::Head;
                    return Err(Step::End);
                }
                Place::Chunk(0) => self.read_chunk_end()?,
                Place::Body(left) | Place::Chunk(left) => {
                    return Ok(left.min(self.unread().len().min(i32::MAX as usize) as u64) as usize);
                }
                Place::ChunkSize => self.read_chunk_size()?,
                Place::Trailers => {
                    self.read_fields(Head::parse_trailers)?;
                    self.place = Place::Head;
                    return Err(Step::EndWithTrailers);
                }
            }
        }
    }

    fn read_fields(
        &mut self,
        parse: impl FnOnce(&mut Head, &[u8]) -> Result<usize, Step>,
    ) -> Result<(), Step> {
        let unread = &self.buffer[self.position..];
        match parse(&mut self.head, &unread[..unread.len().min(self.max_head_size)]) {
            Err(Step::NeedsMore) if unread.len() >= self.max_head_size => Err(Step::HeadTooLarge),
            outcome => {
                self.head_start = self.position;
                self.position += outcome?;
                Ok(())
            }
        }
    }

    fn read_head(&mut self) -> Result<Step, Step> {
        if self.unread().is_empty() {
            if self.buffer.capacity() > KEPT_CAPACITY {
                (self.buffer, self.position) = (Vec::new(), 0);
            }
            return Err(Step::NeedsMore);
        }
        let is_response = self.reads_responses;
        self.read_fields(|head, bytes| head.parse(bytes, is_response))?;
        self.place = match self.head.framing {
            Framing::Length(size) => Place::Body(size),
            Framing::Chunked => Place::ChunkSize,
            _ if is_response => Place::Body(u64::MAX),
            _ => Place::Body(0),
        };
        Ok(Step::Head)
    }

    fn read_chunk_size(&mut self) -> Result<(), Step> {
        let unread = self.unread();
        // `httparse` takes a line without digits for a size of zero, and skips any extension.
        let is_sound =
            |line: &[u8]| line[0].is_ascii_hexdigit() && !line[..line.len() - 1].contains(&b'\n');
        match httparse::parse_chunk_size(unread) {
            Ok(Status::Complete((length, size))) if is_sound(&unread[..length]) => {
                self.position += length;
                self.place = if size == 0 { Place::Trailers } else { Place::Chunk(size) };
                Ok(())
            }
            Ok(Status::Partial) if unread.len() <= MAX_CHUNK_LINE => Err(Step::NeedsMore),
            _ => Err(Step::BadChunk),
        }
    }

    fn read_chunk_end(&mut self) -> Result<(), Step> {
        match self.unread() {
            [b'\r', b'\n', ..] => {
                self.position += 2;
                self.place = Place::ChunkSize;
                Ok(())
            }
            [] | [b'\r'] => Err(Step::NeedsMore),
            _ => Err(Step::BadChunk),
        }
    }
}
