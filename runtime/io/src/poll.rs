//! Waits for descriptors, through a level-triggered `epoll`. So an event that an exception keeps from
//! being handled comes again.

use alloc::vec::Vec;

use morph_core::{Global, Value};

use crate::{integers, outcome};

const READABLE: u32 = 1;
const WRITABLE: u32 = 2;
const BATCH: usize = 256;

struct Ready {
    descriptor: i32,
    readiness: u32,
}

static EPOLL: Global<i32> = Global::new(-1);
/// What the latest wait found.
static READY: Global<Vec<Ready>> = Global::new(Vec::new());
/// Files, which `epoll` refuses because they never make anything wait.
static ALWAYS_READY: Global<Vec<i32>> = Global::new(Vec::new());

fn epoll() -> i32 {
    if EPOLL.get() < 0 {
        // SAFETY: the call has no preconditions.
        EPOLL.set(unsafe { libc::epoll_create1(libc::EPOLL_CLOEXEC) });
    }
    EPOLL.get()
}

/// `poll` numbers its events as `epoll` does.
fn to_events(interest: u32) -> u32 {
    let when = |bit: u32, event: i32| if interest & bit != 0 { event as u32 } else { 0 };
    when(READABLE, libc::EPOLLIN) | when(WRITABLE, libc::EPOLLOUT)
}

/// After a failure or a hang-up, the next read or write tells what happened.
fn to_readiness(events: u32) -> u32 {
    let broken = libc::EPOLLERR | libc::EPOLLHUP;
    let when = |event: i32, bit: u32| if events & (event | broken) as u32 != 0 { bit } else { 0 };
    when(libc::EPOLLIN, READABLE) | when(libc::EPOLLOUT, WRITABLE)
}

/// Rounded up, so that a timer is due when the wait ends. An infinite delay saturates to weeks.
fn to_timeout(delay: f64) -> i32 {
    if delay > 0.0 { (delay + 0.999) as i32 } else { 0 }
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_poll_watch(descriptor: i32, before: u32, interest: u32) -> i32 {
    let operation = match (before, interest) {
        (0, _) => libc::EPOLL_CTL_ADD,
        (_, 0) => libc::EPOLL_CTL_DEL,
        _ => libc::EPOLL_CTL_MOD,
    };
    if interest == 0 {
        // The number may be in use again before the rest of the batch is handled.
        let stale = READY.borrow_mut().iter_mut().filter(|ready| ready.descriptor == descriptor);
        stale.for_each(|ready| ready.readiness = 0);
        ALWAYS_READY.borrow_mut().retain(|&file| file != descriptor);
    }
    let mut event = libc::epoll_event { events: to_events(interest), u64: descriptor as u64 };
    // SAFETY: the call only reads the event.
    let result = outcome(unsafe { libc::epoll_ctl(epoll(), operation, descriptor, &mut event) });
    if result != -libc::EPERM {
        return result;
    }
    if before == 0 {
        ALWAYS_READY.borrow_mut().push(descriptor);
    }
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_poll_wait(delay: f64) -> i32 {
    morph_output::flush();
    let files = ALWAYS_READY.borrow_mut();
    let timeout = if files.is_empty() { to_timeout(delay) } else { 0 };
    let mut events = [libc::epoll_event { events: 0, u64: 0 }; BATCH];
    // SAFETY: there is room for that many events.
    let count = unsafe { libc::epoll_wait(epoll(), events.as_mut_ptr(), BATCH as i32, timeout) };
    let found = events[..count.max(0) as usize]
        .iter()
        .map(|event| Ready { descriptor: event.u64 as i32, readiness: to_readiness(event.events) });
    let ready = READY.borrow_mut();
    ready.clear();
    ready.extend(found);
    ready.extend(files.iter().map(|&file| Ready { descriptor: file, readiness: READABLE }));
    ready.len() as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_poll_descriptor(index: u32) -> u32 {
    READY.borrow_mut()[index as usize].descriptor as u32
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_poll_readiness(index: u32) -> u32 {
    READY.borrow_mut()[index as usize].readiness
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_poll_only(pairs: Value, delay: f64) {
    let request = |&[fd, interest]: &[i32; 2]| libc::pollfd {
        fd,
        events: to_events(interest as u32) as i16,
        revents: 0,
    };
    let mut requests: Vec<_> = integers(pairs).as_chunks().0.iter().map(request).collect();
    // SAFETY: there are that many requests.
    unsafe { libc::poll(requests.as_mut_ptr(), requests.len() as libc::nfds_t, to_timeout(delay)) };
}
