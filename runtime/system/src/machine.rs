//! What `node:os` cannot read from a file.

use alloc::string::ToString;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ffi::CStr;
use core::net::IpAddr;

use morph_bytes::text;
use morph_core::{Owned, array, string};
use rustix::process::{self, Pid};

use crate::{negative, outcome};

/// Added to a priority, so that only an error is negative.
const PRIORITY_BIAS: i32 = 20;

fn decode(name: &CStr) -> Owned {
    text::from_utf8(name.to_bytes()).unwrap_or_default()
}

fn spell(value: impl ToString) -> Owned {
    string::from_str(&value.to_string())
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_machine_names() -> Owned {
    let it = rustix::system::uname();
    let names = [it.sysname(), it.nodename(), it.release(), it.version(), it.machine()];
    array::from_values(names.map(decode))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_machine_user() -> Owned {
    // SAFETY: the entry and its strings stay valid until the next such call, and there is one thread.
    unsafe {
        let Some(user) = libc::getpwuid(libc::geteuid()).as_ref() else { return array::create(0) };
        let names = [user.pw_name, user.pw_dir, user.pw_shell].map(|it| decode(CStr::from_ptr(it)));
        array::from_values([user.pw_uid, user.pw_gid].map(spell).into_iter().chain(names))
    }
}

/// An interface's address, with its scope if it is IPv6.
///
/// # Safety
///
/// `address` is null, or a socket address of the size that its family implies.
unsafe fn internet_address(address: *const libc::sockaddr) -> Option<(IpAddr, Option<u32>)> {
    // SAFETY: the caller vouches for the size.
    unsafe {
        match i32::from(address.as_ref()?.sa_family) {
            libc::AF_INET => {
                let address = address.cast::<libc::sockaddr_in>().read_unaligned();
                Some((address.sin_addr.s_addr.to_ne_bytes().into(), None))
            }
            libc::AF_INET6 => {
                let address = address.cast::<libc::sockaddr_in6>().read_unaligned();
                Some((address.sin6_addr.s6_addr.into(), Some(address.sin6_scope_id)))
            }
            _ => None,
        }
    }
}

/// # Safety
///
/// The entries come from `getifaddrs`, and have not been freed.
unsafe fn describe(entry: &libc::ifaddrs, all: &[&libc::ifaddrs]) -> Option<[Owned; 7]> {
    let running = (libc::IFF_UP | libc::IFF_RUNNING) as u32;
    if entry.ifa_flags & running != running {
        return None;
    }
    // SAFETY: each entry has a name, and addresses that are null or whole.
    let (name, (address, scope), (mask, _), link) = unsafe {
        let name = CStr::from_ptr(entry.ifa_name);
        let link = all.iter().find(|other| {
            let family = other.ifa_addr.as_ref().map(|address| i32::from(address.sa_family));
            family == Some(libc::AF_PACKET) && CStr::from_ptr(other.ifa_name) == name
        });
        let link = link.map(|link| link.ifa_addr.cast::<libc::sockaddr_ll>().read_unaligned());
        (name, internet_address(entry.ifa_addr)?, internet_address(entry.ifa_netmask)?, link)
    };
    let hardware = link.map_or([0; 8], |link| link.sll_addr).map(|byte| format!("{byte:02x}"));
    let prefix = match mask {
        IpAddr::V4(mask) => mask.to_bits().count_ones(),
        IpAddr::V6(mask) => mask.to_bits().count_ones(),
    };
    Some([
        decode(name),
        spell(address),
        spell(mask),
        spell(prefix),
        spell(hardware[..6].join(":")),
        spell(u8::from(entry.ifa_flags & libc::IFF_LOOPBACK as u32 != 0)),
        scope.map_or_else(string::empty, spell),
    ])
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_machine_addresses() -> Owned {
    let mut first = core::ptr::null_mut();
    let mut fields = vec![];
    // SAFETY: the list is valid from a call that succeeds until it is freed.
    unsafe {
        if libc::getifaddrs(&mut first) == 0 {
            let all: Vec<_> =
                core::iter::successors(first.as_ref(), |entry| entry.ifa_next.as_ref()).collect();
            fields.extend(all.iter().filter_map(|entry| describe(entry, &all)).flatten());
            libc::freeifaddrs(first);
        }
    }
    array::from_values(fields)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_machine_parallelism() -> i32 {
    rustix::thread::sched_getaffinity(None).map_or(1, |processors| processors.count() as i32)
}

/// `None` is this process.
fn process_of(id: i32) -> rustix::io::Result<Option<Pid>> {
    if id < 0 { Err(rustix::io::Errno::SRCH) } else { Ok(Pid::from_raw(id)) }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_machine_priority(id: i32) -> i32 {
    let priority = process_of(id).and_then(process::getpriority_process);
    priority.map_or_else(negative, |priority| priority + PRIORITY_BIAS)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_machine_set_priority(id: i32, priority: i32) -> i32 {
    outcome(process_of(id).and_then(|process| process::setpriority_process(process, priority)))
}
