//! The Gregorian calendar, extended to all years.

pub const MILLISECONDS_PER_DAY: i64 = 86_400_000;
const DAYS_PER_400_YEARS: i64 = 146_097;
/// In a year that is no leap year.
const DAYS_BEFORE_MONTH: [i64; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
/// Far beyond any date, and small enough for integers.
const MAX_YEAR: f64 = 1e6;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// Days since 1970 on the first of a month, which counts from zero.
fn first_day(year: i64, month: usize) -> i64 {
    let last_february = year - i64::from(month < 2);
    let leap_days = |year: i64| year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    365 * (year - 1970) + leap_days(last_february) - leap_days(1969) + DAYS_BEFORE_MONTH[month]
}

#[derive(Clone, Copy)]
pub struct Fields {
    pub year: i64,
    /// From zero.
    pub month: usize,
    pub day: i64,
    /// Sunday is zero.
    pub weekday: usize,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
    pub millisecond: i64,
}

impl Fields {
    pub fn of(wall: f64) -> Self {
        let days = (wall as i64).div_euclid(MILLISECONDS_PER_DAY);
        let within = (wall as i64).rem_euclid(MILLISECONDS_PER_DAY);
        // The mean length of a year leads to within one of the right year.
        let mut year = 1971 + (days * 400).div_euclid(DAYS_PER_400_YEARS);
        while first_day(year, 0) > days {
            year -= 1;
        }
        let mut month = ((days - first_day(year, 0)) / 31) as usize;
        if month < 11 && first_day(year, month + 1) <= days {
            month += 1;
        }
        Self {
            year,
            month,
            day: days - first_day(year, month) + 1,
            weekday: (days + 4).rem_euclid(7) as usize,
            hour: within / 3_600_000,
            minute: within / 60_000 % 60,
            second: within / 1000 % 60,
            millisecond: within % 1000,
        }
    }
}

/// Without its fraction. A number too large for an integer has none.
fn whole(number: f64) -> f64 {
    if number.abs() < 1e18 { number as i64 as f64 } else { number }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_date_compose(
    year: f64,
    month: f64,
    day: f64,
    hour: f64,
    minute: f64,
    second: f64,
    millisecond: f64,
) -> f64 {
    if !(year.abs() <= MAX_YEAR && month.abs() <= 10.0 * MAX_YEAR) {
        return f64::NAN;
    }
    let months = year as i64 * 12 + month as i64;
    let days =
        first_day(months.div_euclid(12), months.rem_euclid(12) as usize) as f64 + whole(day) - 1.0;
    let within =
        whole(hour) * 3.6e6 + whole(minute) * 6e4 + whole(second) * 1e3 + whole(millisecond);
    days * MILLISECONDS_PER_DAY as f64 + within
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_date_field(wall: f64, field: u32) -> f64 {
    if wall.is_nan() {
        return wall;
    }
    let Fields { year, month, day, weekday, hour, minute, second, millisecond } = Fields::of(wall);
    [year, month as i64, day, hour, minute, second, millisecond, weekday as i64][field as usize]
        as f64
}
