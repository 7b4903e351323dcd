//! How many columns text takes on a terminal.
//!
//! The ranges are the large blocks of Unicode alone: every program that prints links this table.

use morph_core::Units;

fn character_width(character: char) -> usize {
    match u32::from(character) {
        0x00..=0x1F
        | 0x7F..=0x9F
        | 0x0300..=0x036F
        | 0x1AB0..=0x1AFF
        | 0x1DC0..=0x1DFF
        | 0x200B..=0x200F
        | 0x20D0..=0x20FF
        | 0x3099..=0x309A
        | 0xFE00..=0xFE0F
        | 0xFE20..=0xFE2F
        | 0xE0100..=0xE01EF => 0,
        0x1100..=0x115F
        | 0x231A..=0x231B
        | 0x2614..=0x2615
        | 0x26A1
        | 0x2705
        | 0x2728
        | 0x274C
        | 0x2B50
        | 0x2E80..=0x303E
        | 0x3041..=0xA4C6
        | 0xAC00..=0xD7A3
        | 0xF900..=0xFAFF
        | 0xFE30..=0xFE6B
        | 0xFF01..=0xFF60
        | 0xFFE0..=0xFFE6
        | 0x1F1E6..=0x1F64F
        | 0x1F680..=0x1F6FF
        | 0x1F7E0..=0x1F7F0
        | 0x1F90C..=0x1FAFF
        | 0x20000..=0x3FFFD => 2,
        _ => 1,
    }
}

pub fn display_width(text: Units<'_>) -> usize {
    char::decode_utf16(text.iter()).map(|decoded| decoded.map_or(1, character_width)).sum()
}
