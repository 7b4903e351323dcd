//! `Intl.DateTimeFormat`, in American and British English.

use morph_core::error::{throw_range_error, throw_type_error};
use morph_core::native::{self, Native};
use morph_core::{Builder, Owned, Result, Value, array, string};
use morph_date::calendar::{Fields, MONTHS, WEEKDAYS};
use morph_date::text::push_padded;
use morph_date::zone::{NamedZone, Period, local_name, local_period};

use crate::date_parts::{self, Part, marked};
use crate::options::{Options, requested_locale, throw_unsupported};

// The bits that say what is shown when no option does. With neither it is the date.
const SHOWS_DATE: u32 = 1;
const SHOWS_TIME: u32 = 2;

const NUMERIC: Width = Some("numeric");
const TWO_DIGITS: Width = Some("2-digit");
const SHORT: Width = Some("short");
const LONG: Width = Some("long");

/// An option's value, or `None` for a part that is not shown.
type Width = Option<&'static str>;

enum Zone {
    Local,
    Utc,
    Named(NamedZone),
}

#[derive(Clone, Copy, Default, PartialEq)]
struct DateParts {
    weekday: Width,
    year: Width,
    month: Width,
    day: Width,
    era: Width,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct TimeParts {
    hour: Width,
    minute: Width,
    second: Width,
    fraction_digits: Option<i32>,
}

struct DateFormat {
    is_british: bool,
    zone: Zone,
    date: DateParts,
    time: TimeParts,
    zone_name: Width,
    /// `h12`, `h23` and so on, if an option asks for one.
    hour_cycle: Width,
    date_style: Width,
    time_style: Width,
}

impl Native for DateFormat {}

fn read_zone(options: Options) -> Result<Zone> {
    match options.text("timeZone")? {
        None => Ok(Zone::Local),
        Some(name) if name.eq_ignore_ascii_case("utc") || name == "GMT" => Ok(Zone::Utc),
        Some(name) => NamedZone::find(&name)
            .map(Zone::Named)
            .ok_or_else(|| throw_range_error(&[&"Invalid time zone specified: ", &name.as_str()])),
    }
}

fn push_number(number: i64, is_padded: bool, text: &mut Builder) {
    push_padded(number, if is_padded { 2 } else { 1 }, text);
}

fn push_name(name: &str, width: Width, text: &mut Builder) {
    text.push_str(match width {
        LONG => name,
        SHORT => &name[..3],
        _ => &name[..1],
    });
}

/// Separates what comes next from what the text already has.
fn separate(separator: &str, text: &mut Builder) {
    if !text.is_empty() {
        text.push_str(separator);
    }
}

impl DateFormat {
    fn new(locales: Value, options: Options, shown: u32) -> Result<Self> {
        let is_british = match requested_locale(locales)?.as_str() {
            "en" | "en-us" => false,
            "en-gb" => true,
            tag => {
                return Err(throw_unsupported(
                    "dates in the locale",
                    &tag,
                    "use 'en-US' or 'en-GB'",
                ));
            }
        };
        let defaults = [("calendar", "gregory"), ("numberingSystem", "latn"), ("dayPeriod", "")];
        options.refuse_changes(&defaults)?;
        let widths = ["numeric", "2-digit", "narrow", "short", "long"];
        let (numbers, names) = widths.split_at(2);
        let mut format = Self {
            is_british,
            zone: read_zone(options)?,
            date: DateParts {
                weekday: options.choice("weekday", names)?,
                year: options.choice("year", numbers)?,
                month: options.choice("month", &widths)?,
                day: options.choice("day", numbers)?,
                era: options.choice("era", names)?,
            },
            time: TimeParts {
                hour: options.choice("hour", numbers)?,
                minute: options.choice("minute", numbers)?,
                second: options.choice("second", numbers)?,
                fraction_digits: options.count("fractionalSecondDigits", 1, 3)?,
            },
            zone_name: options
                .choice("timeZoneName", &["short", "long", "shortOffset", "longOffset"])?,
            hour_cycle: match options.flag("hour12")? {
                Some(is_twelve) => Some(if is_twelve { "h12" } else { "h23" }),
                None => options.choice("hourCycle", &["h11", "h12", "h23", "h24"])?,
            },
            date_style: None,
            time_style: None,
        };
        let styles = ["full", "long", "medium", "short"];
        match (options.choice("dateStyle", &styles)?, options.choice("timeStyle", &styles)?) {
            (None, None) => format.apply_defaults(shown),
            (date, time) => {
                let is_misplaced = (shown == SHOWS_DATE && time.is_some())
                    || (shown == SHOWS_TIME && date.is_some());
                if is_misplaced
                    || format.has_date()
                    || format.has_time()
                    || format.zone_name.is_some()
                {
                    let name = if shown == SHOWS_DATE || date.is_none() {
                        "timeStyle"
                    } else {
                        "dateStyle"
                    };
                    return Err(throw_type_error(&[&"Invalid option : ", &name]));
                }
                format.apply_styles(date, time);
            }
        }
        format.check_combination()?;
        Ok(format)
    }

    fn has_date(&self) -> bool {
        DateParts { era: None, ..self.date } != DateParts::default()
    }

    fn has_time(&self) -> bool {
        self.time != TimeParts::default()
    }

    fn apply_defaults(&mut self, shown: u32) {
        let is_specified =
            (shown != SHOWS_TIME && self.has_date()) || (shown != SHOWS_DATE && self.has_time());
        if !is_specified && shown != SHOWS_TIME {
            self.date = DateParts { year: NUMERIC, month: NUMERIC, day: NUMERIC, ..self.date };
        }
        if !is_specified && shown & SHOWS_TIME != 0 {
            self.time = TimeParts {
                hour: NUMERIC,
                minute: NUMERIC,
                second: NUMERIC,
                fraction_digits: None,
            };
        }
    }

    fn apply_styles(&mut self, date: Width, time: Width) {
        (self.date_style, self.time_style) = (date, time);
        if let Some(style) = date {
            let (weekday, year, month) = match style {
                "full" => (LONG, NUMERIC, LONG),
                "long" => (None, NUMERIC, LONG),
                "medium" => (None, NUMERIC, SHORT),
                _ => (None, if self.is_british { NUMERIC } else { TWO_DIGITS }, NUMERIC),
            };
            self.date = DateParts { weekday, year, month, day: NUMERIC, era: None };
        }
        if let Some(style) = time {
            let second = NUMERIC.filter(|_| style != "short");
            self.time = TimeParts { hour: NUMERIC, minute: NUMERIC, second, fraction_digits: None };
            self.zone_name = match style {
                "full" => LONG,
                "long" => SHORT,
                _ => None,
            };
        }
    }

    /// ICU has patterns of its own for parts that leave a gap between them.
    fn check_combination(&self) -> Result<()> {
        let (date, time) = (self.date, self.time);
        let has_gap = (date.month.is_none()
            && date.day.is_some()
            && date.year.or(date.weekday).is_some())
            || (date.day.is_none() && date.weekday.is_some() && date.month.or(date.year).is_some())
            || (date.era.is_some() && date.year.is_none())
            || (time.minute.is_none() && time.hour.is_some() && time.second.is_some())
            || (time.second.is_none() && time.fraction_digits.is_some());
        if has_gap {
            return Err(throw_unsupported(
                "this choice of",
                &"options",
                "ask for the parts between too",
            ));
        }
        Ok(())
    }

    fn push_date(&self, fields: Fields, text: &mut Builder) {
        let DateParts { weekday, year, month, day, era } = self.date;
        let is_numeric = matches!(month, NUMERIC | TWO_DIGITS);
        let has_companion = day.or(year).is_some();
        let pads_both = self.is_british && month == NUMERIC && has_companion && day != TWO_DIGITS;
        let mut parts = Builder::new();
        let separator = if is_numeric { "/" } else { " " };
        for is_month in [!self.is_british, self.is_british] {
            if (if is_month { month } else { day }).is_none() {
                continue;
            }
            separate(separator, &mut parts);
            marked(if is_month { Part::Month } else { Part::Day }, &mut parts, |parts| {
                if !is_month {
                    push_number(fields.day, day == TWO_DIGITS || pads_both, parts);
                } else if is_numeric {
                    push_number(fields.month as i64 + 1, month == TWO_DIGITS || pads_both, parts);
                } else if self.is_british && month == SHORT && MONTHS[fields.month] == "September" {
                    parts.push_str("Sept");
                } else {
                    push_name(MONTHS[fields.month], month, parts);
                }
            });
        }
        if year.is_some() {
            let has_comma = !is_numeric && !self.is_british && day.is_some();
            separate(if has_comma { ", " } else { separator }, &mut parts);
            let of_era = if fields.year > 0 { fields.year } else { 1 - fields.year };
            let shown = if year == TWO_DIGITS { of_era % 100 } else { of_era };
            marked(Part::Year, &mut parts, |parts| push_number(shown, year == TWO_DIGITS, parts));
        }
        if era.is_some() {
            let names = match era {
                LONG => ["Before Christ", "Anno Domini"],
                SHORT => ["BC", "AD"],
                _ => ["B", "A"],
            };
            parts.push_byte(b' ');
            marked(Part::Era, &mut parts, |parts| {
                parts.push_str(names[usize::from(fields.year > 0)])
            });
        }
        if weekday.is_some() {
            marked(Part::Weekday, text, |text| push_name(WEEKDAYS[fields.weekday], weekday, text));
            if !parts.is_empty() {
                text.push_str(if self.is_british && year.is_none() { " " } else { ", " });
            }
        }
        text.push_units(parts.units());
    }

    fn push_time(&self, fields: Fields, text: &mut Builder) {
        let TimeParts { hour, minute, second, fraction_digits } = self.time;
        let cycle = self.hour_cycle();
        let is_twelve = matches!(cycle, "h11" | "h12");
        let mut parts = Builder::new();
        if hour.is_some() {
            let shown = match cycle {
                "h11" => fields.hour % 12,
                "h12" => (fields.hour + 11) % 12 + 1,
                "h24" => (fields.hour + 23) % 24 + 1,
                _ => fields.hour,
            };
            // ICU takes these from a pattern whose hour has one digit.
            let is_adjusted = self.is_british
                && self.time_style.is_none()
                && (minute == TWO_DIGITS || (self.zone_name.is_some() && second.is_some()));
            let is_padded = hour == TWO_DIGITS || !(is_twelve || is_adjusted);
            marked(Part::Hour, &mut parts, |parts| push_number(shown, is_padded, parts));
        }
        let is_joined = [hour, minute, second].iter().flatten().count() > 1;
        for (part, width, number) in
            [(Part::Minute, minute, fields.minute), (Part::Second, second, fields.second)]
        {
            if width.is_some() {
                separate(":", &mut parts);
                marked(part, &mut parts, |parts| push_number(number, is_joined, parts));
            }
        }
        if let Some(digits) = fraction_digits {
            parts.push_byte(b'.');
            let fraction = fields.millisecond / 10i64.pow(3 - digits as u32);
            marked(Part::Fraction, &mut parts, |parts| push_padded(fraction, digits as u32, parts));
        }
        if hour.is_some() && is_twelve {
            let halves = if self.is_british { ["am", "pm"] } else { ["AM", "PM"] };
            parts.push_byte(b' ');
            marked(Part::DayPeriod, &mut parts, |parts| {
                parts.push_str(halves[fields.hour as usize / 12])
            });
        }
        text.push_units(parts.units());
    }

    fn push_zone(&self, period: &Period, text: &mut Builder) {
        let name = period.name();
        let is_at_home = if self.is_british {
            (0..=180).contains(&period.minutes())
        } else {
            period.minutes() <= 0
        };
        let is_familiar = name.is_some() && is_at_home && period.abbreviation != "MSK";
        match (self.zone_name, name) {
            (LONG, Some(name)) => text.push_str(name),
            (SHORT, _) if is_familiar => text.push_str(period.abbreviation),
            (width, _) => {
                let is_long = matches!(width, LONG | Some("longOffset"));
                text.push_str(if period.minutes() < 0 { "GMT-" } else { "GMT+" });
                push_number(period.minutes().abs() / 60, is_long, text);
                if is_long || period.minutes() % 60 != 0 {
                    text.push_byte(b':');
                    push_number(period.minutes().abs() % 60, true, text);
                }
            }
        }
    }

    /// With each part marked.
    fn format(&self, time: f64) -> Result<Builder> {
        if time.is_nan() {
            return Err(throw_range_error(&[&"Invalid time value"]));
        }
        let period = match &self.zone {
            Zone::Local => local_period(time),
            Zone::Utc => Period { offset: 0.0, abbreviation: "UTC" },
            Zone::Named(zone) => zone.period(time),
        };
        let (fields, mut text) = (Fields::of(time + period.offset), Builder::new());
        self.push_date(fields, &mut text);
        let is_weekday =
            self.date == DateParts { weekday: self.date.weekday, ..DateParts::default() };
        let joiner = match self.date.month {
            LONG => " at ",
            _ if is_weekday => " ",
            _ => ", ",
        };
        if self.has_time() {
            separate(joiner, &mut text);
            self.push_time(fields, &mut text);
        }
        if self.zone_name.is_some() {
            separate(if self.has_time() { " " } else { joiner }, &mut text);
            marked(Part::ZoneName, &mut text, |text| self.push_zone(&period, text));
        }
        Ok(text)
    }

    fn hour_cycle(&self) -> &'static str {
        self.hour_cycle.unwrap_or(if self.is_british { "h23" } else { "h12" })
    }

    /// Names and values, in the order of `resolvedOptions`.
    fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        let has_style = self.date_style.or(self.time_style).is_some();
        let spelled = |width: Width| width.filter(|_| !has_style);
        let digits = self.time.fraction_digits.map(|count| ["1", "2", "3"][count as usize - 1]);
        let settings = [
            ("locale", Some(if self.is_british { "en-GB" } else { "en-US" })),
            ("hourCycle", self.time.hour.map(|_| self.hour_cycle())),
            ("weekday", spelled(self.date.weekday)),
            ("era", self.date.era),
            ("year", spelled(self.date.year)),
            ("month", spelled(self.date.month)),
            ("day", spelled(self.date.day)),
            ("hour", spelled(self.time.hour)),
            ("minute", spelled(self.time.minute)),
            ("second", spelled(self.time.second)),
            ("fractionalSecondDigits", digits),
            ("timeZoneName", spelled(self.zone_name)),
            ("dateStyle", self.date_style),
            ("timeStyle", self.time_style),
        ];
        settings.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_date_format_new(locales: Value, options: Value, shown: u32) -> Owned {
    let owner = match shown {
        0 => "Intl.DateTimeFormat",
        SHOWS_DATE => "Date.prototype.toLocaleDateString",
        SHOWS_TIME => "Date.prototype.toLocaleTimeString",
        _ => "Date.prototype.toLocaleString",
    };
    let options = Options { object: options, owner };
    DateFormat::new(locales, options, shown).map(native::create).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_date_format(format: Value, time: f64) -> Owned {
    let text = native::get::<DateFormat>(format).format(time);
    text.and_then(|text| date_parts::unmarked(&text)).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_date_format_parts(format: Value, time: f64) -> Owned {
    let text = native::get::<DateFormat>(format).format(time);
    text.map(|text| date_parts::split(&text)).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_date_format_settings(format: Value) -> Owned {
    let format = native::get::<DateFormat>(format);
    let zone = match &format.zone {
        Zone::Local => local_name(),
        Zone::Utc => "UTC".into(),
        Zone::Named(zone) => zone.name().into(),
    };
    let settings = [("timeZone", zone.as_str())].into_iter().chain(format.settings());
    array::from_values(settings.flat_map(|(name, value)| [name, value]).map(string::from_str))
}
