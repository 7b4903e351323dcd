//! `Intl.NumberFormat`.

use alloc::string::String;

use morph_core::error::{throw_range_error, throw_type_error};
use morph_core::native::{self, Native};
use morph_core::{Builder, Owned, Result, Str, Value, convert};

use crate::decimal::{Decimal, ROUNDING_MODES};
use crate::number_locale::{Money, NumberLocale, currency_digits};
use crate::options::{Options, requested_locale, throw_out_of_range, throw_unsupported};
use crate::parts::Marking;

const SHORT_SCALES: [&str; 5] = ["", "K", "M", "B", "T"];
const LONG_SCALES: [&str; 5] = ["", " thousand", " million", " billion", " trillion"];
const NO_BREAK_SPACE: &str = "\u{A0}";

#[derive(Clone, Copy)]
enum Precision {
    /// The least and the most digits.
    Fraction(i32, i32),
    Significant(i32, i32),
    /// A whole number, but at least two digits.
    Compact,
}

struct NumberFormat {
    locale: NumberLocale,
    is_percent: bool,
    prefix: String,
    suffix: String,
    least_integer_digits: i32,
    precision: Precision,
    rounding: &'static str,
    sign_display: &'static str,
    /// The names of the powers of a thousand, in compact notation.
    scales: Option<&'static [&'static str; 5]>,
}

impl Native for NumberFormat {}

fn read_precision(options: Options, least: i32, most: i32, is_compact: bool) -> Result<Precision> {
    let fraction = (
        options.count("minimumFractionDigits", 0, 100)?,
        options.count("maximumFractionDigits", 0, 100)?,
    );
    let least_significant = options.count("minimumSignificantDigits", 1, 21)?;
    let floor = least_significant.unwrap_or(1);
    let most_significant = options.count("maximumSignificantDigits", floor, 21)?;
    if least_significant.or(most_significant).is_some() {
        return Ok(Precision::Significant(floor, most_significant.unwrap_or(21)));
    }
    Ok(match fraction {
        (None, None) if is_compact => Precision::Compact,
        (None, None) => Precision::Fraction(least, most),
        (Some(given), None) => Precision::Fraction(given, most.max(given)),
        (None, Some(given)) => Precision::Fraction(least.min(given), given),
        (Some(least), Some(most)) if least <= most => Precision::Fraction(least, most),
        _ => return Err(throw_out_of_range("maximumFractionDigits")),
    })
}

/// Gives how many digits the currency's fraction has, and the prefix and the suffix.
fn read_currency(options: Options, locale: NumberLocale) -> Result<(i32, String, String)> {
    let Some(mut code) = options.text("currency")? else {
        return Err(throw_type_error(&[&"Currency code is required with currency style."]));
    };
    if code.len() != 3 || !code.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return Err(throw_range_error(&[&"Invalid currency code : ", &code.as_str()]));
    }
    code.make_ascii_uppercase();
    let sign =
        match options.choice("currencyDisplay", &["code", "symbol", "narrowSymbol", "name"])? {
            None | Some("symbol") => locale.currency_sign(&code).unwrap_or(&code),
            Some("code") => &code,
            Some(other) => {
                return Err(throw_unsupported("the currencyDisplay", &other, "use 'symbol'"));
            }
        };
    let is_word = sign.ends_with(|last: char| last.is_ascii_alphabetic() || last == '.');
    let (prefix, suffix) = match locale.money {
        Money::Before => {
            ([sign, if is_word { NO_BREAK_SPACE } else { "" }].concat(), String::new())
        }
        Money::After => (String::new(), [NO_BREAK_SPACE, sign].concat()),
        Money::Unsupported => {
            return Err(throw_unsupported(
                "in this locale the style",
                &"currency",
                "add the sign yourself",
            ));
        }
    };
    Ok((currency_digits(&code), prefix, suffix))
}

impl NumberFormat {
    fn new(locales: Value, options: Options) -> Result<Self> {
        let tag = requested_locale(locales)?;
        let mut locale = NumberLocale::find(&tag).ok_or_else(|| {
            throw_unsupported("numbers in the locale", &tag.as_str(), "use 'en-US'")
        })?;
        options.refuse_changes(&[
            ("numberingSystem", "latn"),
            ("currencySign", "standard"),
            ("roundingIncrement", "1"),
            ("roundingPriority", "auto"),
            ("trailingZeroDisplay", "auto"),
        ])?;
        let is_compact = match options
            .choice("notation", &["standard", "scientific", "engineering", "compact"])?
        {
            None | Some("standard") => false,
            Some("compact") if locale.is_english => true,
            Some(other) => {
                return Err(throw_unsupported("here the notation", &other, "leave it out"));
            }
        };
        let style = options.choice("style", &["decimal", "percent", "currency", "unit"])?;
        let ((least, most), prefix, suffix) = match style {
            Some("currency") => {
                let (digits, prefix, suffix) = read_currency(options, locale)?;
                (if is_compact { (0, 3) } else { (digits, digits) }, prefix, suffix)
            }
            Some("percent") => ((0, 0), String::new(), locale.percent.into()),
            Some("unit") => {
                return Err(throw_unsupported("the style", &"unit", "add the unit yourself"));
            }
            _ => ((0, 3), String::new(), String::new()),
        };
        locale.least_grouped_digits = match options.text("useGrouping")?.as_deref() {
            _ if options.flag("useGrouping")? == Some(false) => i32::MAX,
            Some("always" | "true") => 4,
            Some("min2") => 5,
            None if is_compact => 5,
            _ => locale.least_grouped_digits,
        };
        let is_long = options.choice("compactDisplay", &["short", "long"])? == Some("long");
        let sign_displays = ["auto", "never", "always", "exceptZero", "negative"];
        Ok(Self {
            locale,
            is_percent: style == Some("percent"),
            least_integer_digits: options.count("minimumIntegerDigits", 1, 21)?.unwrap_or(1),
            precision: read_precision(options, least, most, is_compact)?,
            rounding: options.choice("roundingMode", &ROUNDING_MODES)?.unwrap_or("halfExpand"),
            sign_display: options.choice("signDisplay", &sign_displays)?.unwrap_or("auto"),
            scales: is_compact.then_some(if is_long && prefix.is_empty() {
                &LONG_SCALES
            } else {
                &SHORT_SCALES
            }),
            prefix,
            suffix,
        })
    }

    /// Gives the name of the scale that it took out.
    fn round(&self, decimal: &mut Decimal) -> &'static str {
        let names = self.scales.map_or(&[""][..], |scales| scales);
        let mut scale = 0;
        let mut reduce = |decimal: &mut Decimal| {
            while decimal.integer_digits() > 3 && scale + 1 < names.len() {
                decimal.shift(-3);
                scale += 1;
            }
        };
        reduce(decimal);
        let places = match self.precision {
            Precision::Fraction(_, most) => most,
            Precision::Significant(_, most) => most - decimal.integer_digits(),
            Precision::Compact => (2 - decimal.integer_digits()).max(0),
        };
        decimal.round(places, self.rounding);
        reduce(decimal);
        names[scale]
    }

    fn push_digits(&self, decimal: &Decimal, marking: Marking, text: &mut Builder) {
        let least_places = match self.precision {
            Precision::Fraction(least, _) => least,
            Precision::Significant(least, _) => least - decimal.integer_digits(),
            Precision::Compact => 0,
        };
        let places = decimal.fraction_digits().max(least_places).max(0);
        let length = decimal.integer_digits().max(self.least_integer_digits);
        let is_grouped = length >= self.locale.least_grouped_digits;
        marking.mark("integer", text);
        for power in (-places..length).rev() {
            if power == -1 {
                marking.mark("decimal", text);
                text.push_str(self.locale.point);
                marking.mark("fraction", text);
            }
            text.push_byte(b'0' + decimal.digit(power));
            if is_grouped && power >= 3 && (power - 3) % self.locale.group_size == 0 {
                marking.mark("group", text);
                text.push_str(self.locale.group);
                marking.mark("integer", text);
            }
        }
    }

    /// Takes a number or a BigInt.
    fn format(&self, value: Value, marking: Marking) -> Result<Owned> {
        let plain = convert::to_string(value)?;
        let (plain, number) = (Str::of(*plain).units(), value.as_number());
        let mut is_negative = number.map_or(plain.at(0) == b'-'.into(), f64::is_sign_negative);
        let (mut digits, mut is_zero) = (Builder::new(), false);
        if number.is_some_and(f64::is_nan) {
            (is_negative, is_zero) = (false, true);
            marking.symbol("nan", "NaN", &mut digits);
        } else if number.is_some_and(f64::is_infinite) {
            marking.symbol("infinity", "∞", &mut digits);
        } else {
            let mut decimal = Decimal::parse(plain, is_negative);
            decimal.shift(if self.is_percent { 2 } else { 0 });
            let scale = self.round(&mut decimal);
            self.push_digits(&decimal, marking, &mut digits);
            marking.symbol("compact", scale, &mut digits);
            is_zero = decimal.is_zero();
        }
        let mut text = Builder::new();
        marking.mark(if is_negative { "minusSign" } else { "plusSign" }, &mut text);
        text.push_str(match self.sign_display {
            "never" => "",
            "exceptZero" | "negative" if is_zero => "",
            _ if is_negative => "-",
            "always" | "exceptZero" => "+",
            _ => "",
        });
        // Only digits are set apart from a currency's code.
        let is_numeral = number.is_none_or(f64::is_finite);
        let unit = if self.is_percent { "percentSign" } else { "currency" };
        marking.symbol(
            unit,
            if is_numeral { &self.prefix } else { self.prefix.trim_end() },
            &mut text,
        );
        text.push_units(digits.units());
        marking.symbol(unit, &self.suffix, &mut text);
        text.finish()
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_number_format_new(locales: Value, options: Value) -> Owned {
    let options = Options { object: options, owner: "Intl.NumberFormat" };
    NumberFormat::new(locales, options).map(native::create).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_number_format(format: Value, value: Value) -> Owned {
    native::get::<NumberFormat>(format).format(value, Marking(false)).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_number_format_parts(format: Value, value: Value) -> Owned {
    native::get::<NumberFormat>(format).format(value, Marking(true)).unwrap_or_default()
}
