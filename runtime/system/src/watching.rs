//! Changes to files, through inotify.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use morph_bytes::text;
use morph_core::{Builder, Owned, Value, array};
use rustix::fd::IntoRawFd;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader, WatchFlags};

use crate::{descriptor, negative, path};

#[unsafe(no_mangle)]
pub extern "C" fn morph_watch_open() -> i32 {
    let queue = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC);
    queue.map_or_else(negative, IntoRawFd::into_raw_fd)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_watch_add(queue: i32, file: Value) -> i32 {
    let changes = WatchFlags::ATTRIB | WatchFlags::MODIFY;
    let inside = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
    let itself = WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF;
    inotify::add_watch(descriptor(queue), &*path(file), changes | inside | itself)
        .unwrap_or_else(negative)
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_watch_remove(queue: i32, watch: i32) {
    // The watch of a file that is gone has been removed already.
    _ = inotify::remove_watch(descriptor(queue), watch);
}

#[unsafe(no_mangle)]
pub extern "C" fn morph_watch_read(queue: i32) -> Owned {
    let mut room = [MaybeUninit::uninit(); 4096];
    let mut reader = Reader::new(descriptor(queue), &mut room);
    let mut fields = Vec::new();
    while let Ok(event) = reader.next() {
        if event.events().contains(ReadFlags::IGNORED) {
            continue;
        }
        let is_change = (ReadFlags::ATTRIB | ReadFlags::MODIFY).contains(event.events());
        let mut watch = Builder::new();
        watch.push_number(event.wd().into());
        let kind: &[u8] = if is_change { b"change" } else { b"rename" };
        let name = event.file_name().map_or(&[][..], |name| name.to_bytes());
        let texts = [watch.finish(), text::from_utf8(kind), text::from_utf8(name)];
        fields.extend(texts.map(Result::unwrap_or_default));
    }
    array::from_values(fields)
}
