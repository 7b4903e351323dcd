//! The steps of the iterator protocols that loops, patterns and `yield*` share.

use morph_nir::Test;
use morph_ssa::ValueId;

use super::Lowerer;
use super::control::Leaving;

/// An iterator that is driven through its own methods.
#[derive(Clone, Copy)]
pub struct OpenIterator {
    pub object: ValueId,
    pub next: ValueId,
    pub is_async: bool,
}

impl Lowerer<'_, '_> {
    /// Lowers code that closes the result of `iterate_open` if it is left early.
    pub(super) fn iterating<T>(
        &mut self,
        source: ValueId,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.with_clean_up(lower, |this, leaving| {
            let operation = match leaving {
                Leaving::ByJump => "iterate_close",
                Leaving::ByException => "iterate_abort",
            };
            this.operation(operation, &[source]);
        })
    }

    pub(super) fn open_iterator(&mut self, iterable: ValueId, is_async: bool) -> OpenIterator {
        let operation = if is_async { "get_async_iterator" } else { "get_iterator" };
        let object = self.operation(operation, &[iterable]);
        OpenIterator { object, next: self.get(object, "next"), is_async }
    }

    /// Calls one of the iterator's methods, and gives the `{ value, done }` that results.
    pub(super) fn step(
        &mut self,
        iterator: OpenIterator,
        method: ValueId,
        sent: &[ValueId],
    ) -> ValueId {
        let mut result = self.call("the iterator's method", method, iterator.object, sent);
        if iterator.is_async {
            result = self.await_value(result);
        }
        let is_object = self.test(Test::IsObject, result);
        self.require(is_object, true, "Iterator result is not an object");
        result
    }

    pub(super) fn close_iterator(&mut self, iterator: OpenIterator, leaving: Leaving) {
        let close = |this: &mut Self| {
            let method = this.get(iterator.object, "return");
            let is_absent = this.test(Test::IsNullish, method);
            this.when(is_absent, false, |this| _ = this.step(iterator, method, &[]));
        };
        match leaving {
            Leaving::ByJump => close(self),
            // The exception that is on its way wins over any from closing.
            Leaving::ByException => self.catching(close, |_, _| {}),
        }
    }
}
