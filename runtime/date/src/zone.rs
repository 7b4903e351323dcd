//! Time zones, from the system's database through libc.

use alloc::ffi::CString;
use alloc::string::String;
use core::ffi::CStr;

use morph_core::Global;

use crate::calendar::MILLISECONDS_PER_DAY;

/// A little beyond the last date.
const MAX_WALL: f64 = 8.7e15;
const DATABASE: &str = "/usr/share/zoneinfo/";

static IS_LOADED: Global<bool> = Global::new(false);

unsafe extern "C" {
    fn tzset();
}

/// What holds in a zone at some time.
pub struct Period {
    /// What is added to a time to get the wall time.
    pub offset: f64,
    /// Such as `CEST`. libc keeps it for the whole run.
    pub abbreviation: &'static str,
}

pub fn local_period(time: f64) -> Period {
    let seconds = (time as i64).div_euclid(1000);
    // SAFETY: all zeros is a valid `tm`. The call fills it in, with a name that libc never frees.
    unsafe {
        if !core::mem::replace(IS_LOADED.borrow_mut(), true) {
            tzset();
        }
        let mut fields: libc::tm = core::mem::zeroed();
        libc::localtime_r(&seconds, &mut fields);
        let name = if fields.tm_zone.is_null() { c"UTC" } else { CStr::from_ptr(fields.tm_zone) };
        Period {
            offset: fields.tm_gmtoff as f64 * 1e3,
            abbreviation: name.to_str().unwrap_or_default(),
        }
    }
}

/// The local zone's name in the database, from `TZ` or else from the link that libc follows.
pub fn local_name() -> String {
    let mut target = [0u8; 256];
    // SAFETY: a variable is a C string, and the link's target is cut to the room that there is.
    let path = unsafe {
        match libc::getenv(c"TZ".as_ptr()).as_ref() {
            Some(variable) => CStr::from_ptr(variable).to_bytes(),
            None => {
                let link = c"/etc/localtime".as_ptr();
                let length = libc::readlink(link, target.as_mut_ptr().cast(), target.len());
                &target[..length.max(0) as usize]
            }
        }
    };
    let path = str::from_utf8(path).unwrap_or_default().trim_start_matches(':');
    match path.rsplit("zoneinfo/").next().unwrap_or_default() {
        "" | "Etc/UTC" | "Etc/GMT" | "GMT" => "UTC".into(),
        name => name.into(),
    }
}

/// A zone of the database, other than the local one.
pub struct NamedZone(CString);

impl NamedZone {
    pub fn find(name: &str) -> Option<Self> {
        let is_name = name.starts_with(|first: char| first.is_ascii_uppercase())
            && name.chars().all(|next| next.is_ascii_alphanumeric() || "/_+-".contains(next));
        let path = CString::new(String::from(DATABASE) + name).ok().filter(|_| is_name)?;
        // SAFETY: all zeros is a valid `stat`, and the path is a C string.
        let is_file = unsafe {
            let mut status: libc::stat = core::mem::zeroed();
            libc::stat(path.as_ptr(), &mut status) == 0
                && status.st_mode & libc::S_IFMT == libc::S_IFREG
        };
        is_file.then_some(Self(path))
    }

    pub fn name(&self) -> &str {
        &self.0.to_str().unwrap_or(DATABASE)[DATABASE.len()..]
    }

    /// libc knows one zone at a time, so this one is the local zone for a moment.
    pub fn period(&self, time: f64) -> Period {
        // SAFETY: there is one thread, and the old value is copied before it is replaced.
        unsafe {
            let variable = c"TZ".as_ptr();
            let local =
                libc::getenv(variable).as_ref().map(|old| CString::from(CStr::from_ptr(old)));
            libc::setenv(variable, self.0.as_ptr(), 1);
            IS_LOADED.set(false);
            let period = local_period(time);
            match local {
                Some(local) => libc::setenv(variable, local.as_ptr(), 1),
                None => libc::unsetenv(variable),
            };
            IS_LOADED.set(false);
            period
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_date_to_wall(time: f64) -> f64 {
    if time.is_nan() { time } else { time + local_period(time).offset }
}

/// A wall time that a change of the clocks skips or repeats is read with the offset before it.
#[unsafe(no_mangle)]
pub extern "C" fn morph_date_from_wall(wall: f64) -> f64 {
    if wall.is_nan() || wall.abs() > MAX_WALL {
        return f64::NAN;
    }
    let day = MILLISECONDS_PER_DAY as f64;
    let [before, after] = [wall - day, wall + day].map(|time| local_period(time).offset);
    let fits = |offset: f64| local_period(wall - offset).offset == offset;
    wall - if before == after || fits(before) || !fits(after) { before } else { after }
}
