//! The process: its arguments, its environment, its streams and its end.

use alloc::string::String;
use core::ffi::{CStr, c_char};

use morph_core::{Array, Global, Owned, Root, Value, array, error, function, program, string};
use morph_inspect::Inspector;

use crate::stream::{self, Stream};

const FAILURE_STATUS: i32 = 1;

static STATUS: Global<i32> = Global::new(0);
/// A pointer, so that only programs with listeners link what calls them.
static BEFORE_FINISH: Global<Option<fn()>> = Global::new(None);
static FINISHER: Root = Root::new();
/// What ended the program, until the finisher asks for it.
static UNCAUGHT: Global<Option<Owned>> = Global::new(None);

unsafe extern "C" {
    static environ: *const *const c_char;
}

fn decode(bytes: &[u8]) -> Owned {
    string::from_str(&String::from_utf8_lossy(bytes))
}

fn report_uncaught(exception: Value) {
    let shown = Inspector::for_uncaught().show(exception).unwrap_or_default();
    error::catch();
    Stream::Error.write_with(|writer| {
        writer.put_bytes(b"Uncaught ");
        writer.put_text(shown.units());
        writer.put_bytes(b"\n");
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_finish() -> i32 {
    if let Some(run_finisher) = BEFORE_FINISH.borrow_mut().take() {
        run_finisher();
    }
    if error::is_pending() {
        report_uncaught(*error::catch());
        STATUS.set(FAILURE_STATUS);
    }
    stream::flush();
    if stream::output_failed() {
        program::write_error(
            b"error: writing to standard output failed, so the output is incomplete\n",
        );
        return FAILURE_STATUS;
    }
    STATUS.get()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_exit() -> ! {
    BEFORE_FINISH.set(None);
    let status = morph_finish();
    // SAFETY: ending the process has no preconditions.
    unsafe { libc::exit(status) }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_before_finish(finisher: Value) {
    FINISHER.set(finisher.owned());
    BEFORE_FINISH.set(Some(|| {
        UNCAUGHT.set(error::is_pending().then(error::catch));
        // What it throws stays pending, and is reported as uncaught.
        function::call(FINISHER.get(), Value::UNDEFINED, &[]).unwrap_or_default();
    }));
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_rethrow() {
    if let Some(exception) = UNCAUGHT.borrow_mut().take() {
        error::throw(exception);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_set_status(status: i32) {
    STATUS.set(status);
}

/// The executable, the script, then the arguments. The script is the name that the process was started
/// under if that is an absolute path, as `morph run` makes it, and else the executable again.
#[unsafe(no_mangle)]
pub extern "C" fn morph_process_arguments() -> Owned {
    let mut path = [0u8; libc::PATH_MAX as usize];
    // SAFETY: the call writes no more than the length that it is given.
    let length =
        unsafe { libc::readlink(c"/proc/self/exe".as_ptr(), path.as_mut_ptr().cast(), path.len()) };
    let mut arguments = program::arguments().map(CStr::to_bytes);
    let as_started = arguments.next().unwrap_or_default();
    let executable = usize::try_from(length).map_or(as_started, |length| &path[..length]);
    let script = if as_started.starts_with(b"/") { as_started } else { executable };
    array::from_values([executable, script].map(decode).into_iter().chain(arguments.map(decode)))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_process_environment() -> Owned {
    // SAFETY: `environ` is null or a list of C strings that ends with null, and nothing changes it.
    let entries = (0..).map_while(|index| unsafe {
        let entry = if environ.is_null() { return None } else { *environ.add(index) };
        (!entry.is_null()).then(|| CStr::from_ptr(entry).to_bytes())
    });
    let pairs = entries.filter_map(|entry| {
        let equals = entry.iter().position(|&byte| byte == b'=')?;
        Some([decode(&entry[..equals]), decode(&entry[equals + 1..])])
    });
    array::from_values(pairs.flatten())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_stream_write(descriptor: u32, chunk: Value) {
    Stream::from_descriptor(descriptor).write_with(|writer| match chunk.as_string() {
        Some(text) => writer.put_text(text.units()),
        None => {
            let view = Array::of(chunk);
            let length = view.dense() as usize * view.elements().size() as usize;
            // SAFETY: a typed array has `dense` elements at `data`, which is never null.
            writer.put_bytes(unsafe { core::slice::from_raw_parts(view.data(), length) });
        }
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_stream_is_terminal(descriptor: u32) -> bool {
    Stream::from_descriptor(descriptor).is_terminal()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_stream_is_broken(descriptor: u32) -> bool {
    Stream::from_descriptor(descriptor).is_broken()
}
