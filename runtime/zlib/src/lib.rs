//! Deflate, in its three formats. The caller supplies both buffers, as with zlib's own interface.
#![no_std]

extern crate alloc;

use alloc::boxed::Box;
use alloc::vec::Vec;

use morph_bytes::content;
use morph_core::native::{self, Native};
use morph_core::{Owned, Value, string};
use zlib_rs::{
    Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status, Strategy,
};

// zlib's own numbers.
const OK: i32 = 0;
const STREAM_END: i32 = 1;
const NEED_DICT: i32 = 2;
const STREAM_ERROR: i32 = -2;
const DATA_ERROR: i32 = -3;

enum Engine {
    Compressing(Box<Deflate>),
    Expanding(Box<Inflate>),
}

struct Coder {
    engine: Engine,
    dictionary: Vec<u8>,
    consumed: u64,
    produced: u64,
}

impl Native for Coder {}

impl Coder {
    fn create(engine: Engine, dictionary: Vec<u8>) -> Owned {
        native::create(Self { engine, dictionary, consumed: 0, produced: 0 })
    }

    fn totals(&self) -> (u64, u64) {
        match &self.engine {
            Engine::Compressing(engine) => (engine.total_in(), engine.total_out()),
            Engine::Expanding(engine) => (engine.total_in(), engine.total_out()),
        }
    }

    fn run(&mut self, input: &[u8], output: &mut [u8], flush: i32) -> i32 {
        let status = match &mut self.engine {
            Engine::Compressing(engine) => {
                engine.compress(input, output, to_flush(flush)).map_err(|_| STREAM_ERROR)
            }
            Engine::Expanding(engine) => {
                match engine.decompress(input, output, InflateFlush::NoFlush) {
                    Err(InflateError::NeedDict { .. }) => {
                        let dictionary = &self.dictionary;
                        let fits =
                            !dictionary.is_empty() && engine.set_dictionary(dictionary).is_ok();
                        if fits { Ok(Status::Ok) } else { Err(NEED_DICT) }
                    }
                    status => status.map_err(|_| DATA_ERROR),
                }
            }
        };
        status
            .map_or_else(|error| error, |it| if it == Status::StreamEnd { STREAM_END } else { OK })
    }
}

fn to_flush(mode: i32) -> DeflateFlush {
    match mode {
        1 => DeflateFlush::PartialFlush,
        2 => DeflateFlush::SyncFlush,
        3 => DeflateFlush::FullFlush,
        4 => DeflateFlush::Finish,
        5 => DeflateFlush::Block,
        _ => DeflateFlush::NoFlush,
    }
}

/// Every C symbol of this crate, flat. `window_bits` is negative for raw data, and has 16 added for
/// gzip or 32 for either header.
pub mod exports {
    use super::*;

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_zlib_compressor(
        window_bits: i32,
        level: i32,
        mem_level: i32,
        strategy: i32,
        dictionary: Value,
    ) -> Owned {
        let strategy = Strategy::try_from(strategy).unwrap_or_default();
        let config =
            DeflateConfig { level, window_bits, mem_level, strategy, ..Default::default() };
        let mut engine = Box::new(Deflate::new_with_config(config));
        if !content(dictionary).is_empty() {
            // Only gzip refuses one, and Node ignores it there too.
            let _ = engine.set_dictionary(content(dictionary));
        }
        Coder::create(Engine::Compressing(engine), Vec::new())
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_zlib_expander(window_bits: i32, dictionary: Value) -> Owned {
        let mut engine = Box::new(Inflate::new(window_bits >= 0, window_bits.unsigned_abs() as u8));
        if window_bits < 0 && !content(dictionary).is_empty() {
            // Raw data never asks for its dictionary, and takes any.
            let _ = engine.set_dictionary(content(dictionary));
        }
        Coder::create(Engine::Expanding(engine), content(dictionary).to_vec())
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_zlib_run(
        cell: Value,
        input: Value,
        from: f64,
        output: Value,
        flush: i32,
    ) -> i32 {
        let coder = native::get::<Coder>(cell);
        let before = coder.totals();
        let status = coder.run(&content(input)[from as usize..], content(output), flush);
        let after = coder.totals();
        (coder.consumed, coder.produced) = (after.0 - before.0, after.1 - before.1);
        status
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_zlib_consumed(cell: Value) -> f64 {
        native::get::<Coder>(cell).consumed as f64
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_zlib_produced(cell: Value) -> f64 {
        native::get::<Coder>(cell).produced as f64
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_zlib_message(cell: Value) -> Owned {
        let message = match &native::get::<Coder>(cell).engine {
            Engine::Compressing(engine) => engine.error_message(),
            Engine::Expanding(engine) => engine.error_message(),
        };
        message.map_or(Owned::UNDEFINED, string::from_str)
    }

    #[unsafe(no_mangle)]
    pub extern "C" fn morph_zlib_crc32(view: Value, start: u32) -> u32 {
        zlib_rs::crc32::crc32(start, content(view))
    }
}
