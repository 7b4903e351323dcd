//! Plural categories and lists, in any locale.

use alloc::string::ToString;

use fixed_decimal::Decimal;
use icu_list::ListFormatter;
use icu_list::options::{ListFormatterOptions, ListLength};
use icu_plurals::{PluralCategory, PluralRules};
use morph_core::native::{self, Native};
use morph_core::{Array, Owned, Result, Str, Value, string};

use crate::options::{Options, parsed_locale, throw_invalid_locale};

struct Plurals(PluralRules);

impl Native for Plurals {}

struct Lists(ListFormatter);

impl Native for Lists {}

fn plurals(locales: Value, options: Options) -> Result<Plurals> {
    let locale = (&parsed_locale(locales)?).into();
    let rules = match options.choice("type", &["cardinal", "ordinal"])? {
        Some("ordinal") => PluralRules::try_new_ordinal(locale),
        _ => PluralRules::try_new_cardinal(locale),
    };
    rules.map(Plurals).map_err(|_| throw_invalid_locale())
}

fn lists(locales: Value, options: Options) -> Result<Lists> {
    let locale = (&parsed_locale(locales)?).into();
    let kind = options.choice("type", &["conjunction", "disjunction", "unit"])?;
    let length = match options.choice("style", &["long", "short", "narrow"])? {
        Some("short") => ListLength::Short,
        Some("narrow") => ListLength::Narrow,
        _ => ListLength::Wide,
    };
    let settings = ListFormatterOptions::default().with_length(length);
    let formatter = match kind {
        Some("disjunction") => ListFormatter::try_new_or(locale, settings),
        Some("unit") => ListFormatter::try_new_unit(locale, settings),
        _ => ListFormatter::try_new_and(locale, settings),
    };
    formatter.map(Lists).map_err(|_| throw_invalid_locale())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_plural_rules_new(locales: Value, options: Value) -> Owned {
    let options = Options { object: options, owner: "Intl.PluralRules" };
    plurals(locales, options).map(native::create).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_plural_category(rules: Value, digits: Str) -> Owned {
    let operands = digits.units().to_string_lossy().parse::<Decimal>();
    let category = operands.map(|it| native::get::<Plurals>(rules).0.category_for(&it));
    string::from_str(match category.unwrap_or(PluralCategory::Other) {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_list_format_new(locales: Value, options: Value) -> Owned {
    let options = Options { object: options, owner: "Intl.ListFormat" };
    lists(locales, options).map(native::create).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_list_format(format: Value, items: Array) -> Owned {
    let text_at = |index| Str::of(items.dense_element(index)).units().to_string_lossy();
    let list = native::get::<Lists>(format).0.format((0..items.dense()).map(text_at));
    string::from_str(&list.to_string())
}
