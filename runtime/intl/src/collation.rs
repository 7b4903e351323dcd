//! Comparing and normalising text.

use alloc::borrow::Cow;

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::{CollatorBorrowed, CollatorPreferences};

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};

use morph_core::native::{self, Native};
use morph_core::{Owned, Result, Str, Units, Value, string};

use crate::options::{Options, parsed_locale, throw_invalid_locale};

/// English has no tailoring, and this links none of the other languages'.
static ROOT: CollatorBorrowed<'static> = CollatorBorrowed::new_root(CollatorOptions::default());

struct Collator(CollatorBorrowed<'static>);

impl Native for Collator {}

fn utf16<'a>(text: Str) -> Cow<'a, [u16]> {
    match text.units() {
        Units::Wide(units) => Cow::Borrowed(units),
        narrow => narrow.iter().collect(),
    }
}

fn create(locales: Value, options: Options) -> Result<Collator> {
    let locale = parsed_locale(locales)?;
    let mut preferences = CollatorPreferences::from(&locale);
    options.refuse_changes(&[("collation", "default")])?;
    preferences.numeric_ordering = match options.flag("numeric")? {
        Some(true) => Some(CollationNumericOrdering::True),
        Some(false) => Some(CollationNumericOrdering::False),
        None => preferences.numeric_ordering,
    };
    preferences.case_first = match options.choice("caseFirst", &["upper", "lower", "false"])? {
        Some("upper") => Some(CollationCaseFirst::Upper),
        Some("lower") => Some(CollationCaseFirst::Lower),
        Some(_) => Some(CollationCaseFirst::False),
        None => preferences.case_first,
    };
    let mut settings = CollatorOptions::default();
    let sensitivity = options.choice("sensitivity", &["base", "accent", "case", "variant"])?;
    settings.strength = match sensitivity {
        Some("base" | "case") => Some(Strength::Primary),
        Some("accent") => Some(Strength::Secondary),
        _ => None,
    };
    settings.case_level = (sensitivity == Some("case")).then_some(CaseLevel::On);
    if options.flag("ignorePunctuation")? == Some(true) {
        settings.alternate_handling = Some(AlternateHandling::Shifted);
    }
    CollatorBorrowed::try_new(preferences, settings)
        .map(Collator)
        .map_err(|_| throw_invalid_locale())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_collator_new(locales: Value, options: Value) -> Owned {
    let options = Options { object: options, owner: "Intl.Collator" };
    create(locales, options).map(native::create).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_collator_compare(collator: Value, left: Str, right: Str) -> i32 {
    native::get::<Collator>(collator).0.compare_utf16(&utf16(left), &utf16(right)) as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_collate(left: Str, right: Str) -> i32 {
    ROOT.compare_utf16(&utf16(left), &utf16(right)) as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_text_normalize(text: Str, composes: bool, is_loose: bool) -> Owned {
    if matches!(text.units(), Units::Latin1(bytes) if bytes.is_ascii()) {
        return text.owned();
    }
    let units = utf16(text);
    let normalize = |units: &[u16]| match (composes, is_loose) {
        (true, false) => ComposingNormalizerBorrowed::new_nfc().normalize_utf16(units).into_owned(),
        (true, true) => ComposingNormalizerBorrowed::new_nfkc().normalize_utf16(units).into_owned(),
        (false, false) => {
            DecomposingNormalizerBorrowed::new_nfd().normalize_utf16(units).into_owned()
        }
        (false, true) => {
            DecomposingNormalizerBorrowed::new_nfkd().normalize_utf16(units).into_owned()
        }
    };
    // icu4x would replace a lone surrogate, so those are copied past it.
    let (mut result, mut start, mut position) = (alloc::vec::Vec::new(), 0, 0);
    for decoded in char::decode_utf16(units.iter().copied()) {
        if decoded.is_err() {
            result.extend(normalize(&units[start..position]));
            result.push(units[position]);
            start = position + 1;
        }
        position += decoded.map_or(1, char::len_utf16);
    }
    result.extend(normalize(&units[start..]));
    string::check_length(result.len()).map(|()| string::from_utf16(&result)).unwrap_or_default()
}
