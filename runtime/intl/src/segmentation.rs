//! The boundaries of graphemes, words and sentences.

use alloc::vec::Vec;

use icu_segmenter::{GraphemeClusterSegmenter, SentenceSegmenter, WordSegmenter};
use morph_core::{Owned, Str, array};

/// The text between each boundary and the next.
fn pieces(text: Str, boundaries: impl FnOnce(&[u16]) -> Vec<usize>) -> Owned {
    let units: Vec<u16> = text.units().iter().collect();
    array::from_values(boundaries(&units).windows(2).map(|ends| text.substring(ends[0], ends[1])))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_segment_graphemes(text: Str) -> Owned {
    pieces(text, |units| GraphemeClusterSegmenter::new().segment_utf16(units).collect())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_segment_words(text: Str) -> Owned {
    let segmenter = WordSegmenter::new_for_non_complex_scripts(Default::default());
    pieces(text, |units| segmenter.segment_utf16(units).collect())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_segment_sentences(text: Str) -> Owned {
    pieces(text, |units| SentenceSegmenter::new(Default::default()).segment_utf16(units).collect())
}
