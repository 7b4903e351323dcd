//! Resolves a host's name on a thread of its own, since `getaddrinfo` blocks.
//!
//! The thread writes each address and a space into a pipe, or `!` for a failure that may pass, and
//! closes the pipe. It must not touch the runtime's heap, which serves one thread.

use core::ffi::{c_char, c_void};
use core::mem::zeroed;
use core::ptr::{null, null_mut};

use morph_core::Str;

use crate::{c_string, close, outcome};

const MAX_NAME: usize = 256;
const MAX_ADDRESS: usize = 128;

struct Request {
    name: [u8; MAX_NAME],
    family: i32,
    pipe: i32,
}

extern "C" fn resolve(request: *mut c_void) -> *mut c_void {
    // SAFETY: the request is this thread's to free, and its name ends with NUL. The list is read only
    // after a success, and each buffer is given with its length.
    unsafe {
        let Request { name, family, pipe } = request.cast::<Request>().read();
        libc::free(request);
        let say = |text: *const c_char| libc::write(pipe, text.cast(), libc::strlen(text));
        let hints =
            libc::addrinfo { ai_family: family, ai_socktype: libc::SOCK_STREAM, ..zeroed() };
        let mut list = null_mut();
        match libc::getaddrinfo(name.as_ptr().cast(), null(), &hints, &mut list) {
            0 => {
                let entries = core::iter::successors(list.as_ref(), |entry| entry.ai_next.as_ref());
                for &libc::addrinfo { ai_addr, ai_addrlen, .. } in entries {
                    let mut buffer = [0; MAX_ADDRESS];
                    let (text, size) = (buffer.as_mut_ptr(), MAX_ADDRESS as u32);
                    let flags = libc::NI_NUMERICHOST;
                    libc::getnameinfo(ai_addr, ai_addrlen, text, size, null_mut(), 0, flags);
                    say(text);
                    say(c" ".as_ptr());
                }
                libc::freeaddrinfo(list);
            }
            libc::EAI_AGAIN => _ = say(c"!".as_ptr()),
            _ => {}
        }
        close(pipe);
    }
    null_mut()
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_lookup_start(host: Str, version: i32) -> i32 {
    let host = c_string(host);
    let mut name = [0; MAX_NAME];
    let Some(room) = name.get_mut(..host.count_bytes() + 1) else { return -libc::EINVAL };
    room.copy_from_slice(host.as_bytes_with_nul());
    let family = match version {
        4 => libc::AF_INET,
        6 => libc::AF_INET6,
        _ => libc::AF_UNSPEC,
    };
    let (mut ends, mut thread) = ([-1; 2], 0);
    // SAFETY: there is room for both descriptors. The request is allocated before it is written, and
    // belongs to the thread if that starts.
    unsafe {
        if libc::pipe2(ends.as_mut_ptr(), libc::O_CLOEXEC) < 0 {
            return outcome(-1);
        }
        let request = libc::malloc(size_of::<Request>());
        if !request.is_null() {
            request.cast::<Request>().write(Request { name, family, pipe: ends[1] });
            if libc::pthread_create(&mut thread, null(), resolve, request) == 0 {
                libc::pthread_detach(thread);
                return ends[0];
            }
        }
        libc::free(request);
    }
    ends.into_iter().for_each(close);
    -libc::EAGAIN
}
