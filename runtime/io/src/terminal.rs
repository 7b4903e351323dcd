//! A terminal's size and its raw mode.

use morph_core::Global;

use crate::outcome;

/// A terminal's descriptor, and its settings before raw mode.
static ORIGINAL: Global<Option<(i32, libc::termios)>> = Global::new(None);

extern "C" fn restore() {
    if let Some((descriptor, settings)) = ORIGINAL.get() {
        // SAFETY: the call only reads the settings.
        unsafe { libc::tcsetattr(descriptor, libc::TCSADRAIN, &settings) };
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_terminal_exists(descriptor: i32) -> bool {
    // SAFETY: the call only asks about a descriptor.
    unsafe { libc::isatty(descriptor) == 1 }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_terminal_size(descriptor: i32, wants_rows: bool) -> i32 {
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request fills in a `winsize`.
    match outcome(unsafe { libc::ioctl(descriptor, libc::TIOCGWINSZ, &mut size) }) {
        0.. => i32::from(if wants_rows { size.ws_row } else { size.ws_col }),
        error => error,
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_terminal_set_raw(descriptor: i32, is_raw: bool) -> i32 {
    if !is_raw {
        restore();
        return 0;
    }
    // SAFETY: all zeros are valid settings, which the calls only fill in and read.
    unsafe {
        let mut settings: libc::termios = core::mem::zeroed();
        if libc::tcgetattr(descriptor, &mut settings) < 0 {
            return outcome(-1);
        }
        if ORIGINAL.get().is_none() {
            ORIGINAL.set(Some((descriptor, settings)));
            libc::atexit(restore);
        }
        // A line feed that is printed still starts a new line.
        let output = settings.c_oflag;
        libc::cfmakeraw(&mut settings);
        settings.c_oflag = output;
        outcome(libc::tcsetattr(descriptor, libc::TCSADRAIN, &settings))
    }
}
