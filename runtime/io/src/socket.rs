//! Stream sockets, none of which blocks. An address is an IP address and a port, or a path and -1.

use alloc::string::ToString;
use core::mem::zeroed;
use core::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use morph_bytes::text::to_utf8;
use morph_core::{Global, Owned, Str, Value, string};

use crate::{close, integers, outcome, retry};

const FLAGS: i32 = libc::SOCK_CLOEXEC | libc::SOCK_NONBLOCK;

/// Given up when descriptors run out, so that a waiting connection can be turned away.
static SPARE: Global<i32> = Global::new(-1);

struct Address {
    storage: libc::sockaddr_storage,
    length: libc::socklen_t,
}

impl Address {
    fn empty() -> Self {
        // SAFETY: all zeros is a valid address.
        let storage = unsafe { zeroed() };
        Self { storage, length: size_of::<libc::sockaddr_storage>() as u32 }
    }

    /// `T` is one of the `sockaddr_*` types.
    fn fill<T>(&mut self, family: i32) -> &mut T {
        self.storage.ss_family = family as u16;
        self.length = size_of::<T>() as u32;
        // SAFETY: the storage is large and aligned enough for each, and any bytes are valid.
        unsafe { &mut *(&raw mut self.storage).cast() }
    }

    fn parse(text: Str, port: i32) -> Result<Self, i32> {
        let mut address = Self::empty();
        if port < 0 {
            let path = to_utf8(text.units());
            let local: &mut libc::sockaddr_un = address.fill(libc::AF_UNIX);
            if path.len() >= local.sun_path.len() {
                return Err(-libc::EINVAL);
            }
            local.sun_path.iter_mut().zip(path.iter()).for_each(|(to, &from)| *to = from as _);
            address.length = (size_of::<libc::sa_family_t>() + path.len()) as u32;
            return Ok(address);
        }
        match parse_ip(text).ok_or(-libc::EINVAL)? {
            IpAddr::V4(ip) => {
                let four: &mut libc::sockaddr_in = address.fill(libc::AF_INET);
                four.sin_port = (port as u16).to_be();
                four.sin_addr.s_addr = u32::from_ne_bytes(ip.octets());
            }
            IpAddr::V6(ip) => {
                let six: &mut libc::sockaddr_in6 = address.fill(libc::AF_INET6);
                six.sin6_port = (port as u16).to_be();
                six.sin6_addr.s6_addr = ip.octets();
            }
        }
        Ok(address)
    }

    fn of_socket(socket: i32, is_peer: bool) -> Option<(IpAddr, u16)> {
        let mut address = Self::empty();
        let name = if is_peer { libc::getpeername } else { libc::getsockname };
        // SAFETY: the call writes no more than the length that it is given.
        if unsafe { name(socket, (&raw mut address.storage).cast(), &mut address.length) } < 0 {
            return None;
        }
        match i32::from(address.storage.ss_family) {
            libc::AF_INET => {
                let four: &mut libc::sockaddr_in = address.fill(libc::AF_INET);
                let ip = Ipv4Addr::from(four.sin_addr.s_addr.to_ne_bytes());
                Some((ip.into(), u16::from_be(four.sin_port)))
            }
            libc::AF_INET6 => {
                let six: &mut libc::sockaddr_in6 = address.fill(libc::AF_INET6);
                Some((Ipv6Addr::from(six.sin6_addr.s6_addr).into(), u16::from_be(six.sin6_port)))
            }
            _ => None,
        }
    }

    fn as_ptr(&self) -> *const libc::sockaddr {
        (&raw const self.storage).cast()
    }
}

fn parse_ip(text: Str) -> Option<IpAddr> {
    let text = text.units().to_string_lossy();
    match text.split_once('%') {
        Some((address, zone)) if !zone.is_empty() => address.parse().ok().map(IpAddr::V6),
        _ => text.parse().ok(),
    }
}

fn set_option<T>(socket: i32, level: i32, name: i32, value: T) {
    // SAFETY: the call reads no more than the value's size.
    unsafe {
        libc::setsockopt(socket, level, name, (&raw const value).cast(), size_of::<T>() as u32)
    };
}

/// Gives a socket for the address, unless `prepare` gives an error.
fn open(text: Str, port: i32, prepare: impl FnOnce(i32, &Address) -> i32) -> i32 {
    let address = match Address::parse(text, port) {
        Ok(address) => address,
        Err(error) => return error,
    };
    let family = i32::from(address.storage.ss_family);
    // SAFETY: the call has no preconditions.
    let socket = outcome(unsafe { libc::socket(family, libc::SOCK_STREAM | FLAGS, 0) });
    if socket < 0 {
        return socket;
    }
    let result = prepare(socket, &address);
    if result >= 0 {
        return socket;
    }
    close(socket);
    result
}

fn reserve_spare() {
    // SAFETY: the path is a C string.
    SPARE.set(unsafe { libc::open(c"/".as_ptr(), libc::O_RDONLY | libc::O_CLOEXEC) });
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_listen(
    address: Str,
    port: i32,
    backlog: i32,
    is_ipv6_only: bool,
    shares_port: bool,
) -> i32 {
    if SPARE.get() < 0 {
        reserve_spare();
    }
    open(address, port, |socket, address| {
        set_option(socket, libc::SOL_SOCKET, libc::SO_REUSEADDR, 1);
        set_option(socket, libc::SOL_SOCKET, libc::SO_REUSEPORT, i32::from(shares_port));
        set_option(socket, libc::IPPROTO_IPV6, libc::IPV6_V6ONLY, i32::from(is_ipv6_only));
        // SAFETY: the address has that length.
        unsafe {
            let is_bound = libc::bind(socket, address.as_ptr(), address.length) == 0;
            outcome(if is_bound { libc::listen(socket, backlog) } else { -1 })
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_accept(listener: i32) -> i32 {
    let nowhere = core::ptr::null_mut();
    // SAFETY: the call takes null when the address is not wanted.
    let accept =
        || retry(|| unsafe { libc::accept4(listener, nowhere, nowhere.cast(), FLAGS) as _ });
    let socket = accept() as i32;
    if ![libc::EMFILE, libc::ENFILE].contains(&-socket) || SPARE.get() < 0 {
        return socket;
    }
    // Left waiting, the connection would wake the event loop without end.
    close(SPARE.get());
    close(accept() as i32);
    reserve_spare();
    -libc::EAGAIN
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_connect(address: Str, port: i32) -> i32 {
    open(address, port, |socket, address| {
        // SAFETY: the address has that length.
        let result = outcome(unsafe { libc::connect(socket, address.as_ptr(), address.length) });
        if result == -libc::EINPROGRESS { 0 } else { result }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_pair(ends: Value) -> i32 {
    let ends = &mut integers(ends)[..2];
    let kind = libc::SOCK_STREAM | libc::SOCK_CLOEXEC;
    // SAFETY: there is room for both descriptors, and the first is used only once it is set.
    unsafe {
        let is_made = libc::socketpair(libc::AF_UNIX, kind, 0, ends.as_mut_ptr()) == 0;
        outcome(if is_made { libc::fcntl(ends[0], libc::F_SETFL, libc::O_NONBLOCK) } else { -1 })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_error(socket: i32) -> i32 {
    let (mut error, mut size) = (0i32, size_of::<i32>() as u32);
    let target = (&raw mut error).cast();
    // SAFETY: the call writes no more than the size that it is given.
    unsafe { libc::getsockopt(socket, libc::SOL_SOCKET, libc::SO_ERROR, target, &mut size) };
    -error
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_shutdown(socket: i32) -> i32 {
    // SAFETY: the call has no preconditions.
    outcome(unsafe { libc::shutdown(socket, libc::SHUT_WR) })
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_address(socket: i32, is_peer: bool) -> Owned {
    let address = Address::of_socket(socket, is_peer);
    address.map_or(Owned::UNDEFINED, |(ip, _)| string::from_str(&ip.to_string()))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_port(socket: i32, is_peer: bool) -> i32 {
    Address::of_socket(socket, is_peer).map_or(0, |(_, port)| i32::from(port))
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_set_no_delay(socket: i32, is_on: bool) {
    set_option(socket, libc::IPPROTO_TCP, libc::TCP_NODELAY, i32::from(is_on));
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_set_keep_alive(socket: i32, is_on: bool, seconds: i32) {
    set_option(socket, libc::SOL_SOCKET, libc::SO_KEEPALIVE, i32::from(is_on));
    if seconds > 0 {
        set_option(socket, libc::IPPROTO_TCP, libc::TCP_KEEPIDLE, seconds);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_reset_on_close(socket: i32) {
    set_option(socket, libc::SOL_SOCKET, libc::SO_LINGER, libc::linger { l_onoff: 1, l_linger: 0 });
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_socket_unlink(path: Str) {
    // SAFETY: the path is a C string.
    unsafe { libc::unlink(crate::c_string(path).as_ptr()) };
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_ip_version(text: Str) -> i32 {
    parse_ip(text).map_or(0, |ip| if ip.is_ipv4() { 4 } else { 6 })
}
