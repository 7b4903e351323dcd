// Exceptions, and calls between C++ and the runtime.
//
// The runtime holds a thrown value and sets a flag, since its own frames cannot be unwound. In C++
// a `Thrown` travels in its place, and is turned back into the flag where the runtime called.
#pragma once

#include "value.hpp"

extern "C" {
extern uint8_t morph_exception_pending;
extern uintptr_t morph_stack_limit;
void morph_throw_stack_overflow() noexcept;
}

namespace morph {

struct Thrown {};

[[noreturn, gnu::cold, gnu::noinline]] inline void raise() { throw Thrown(); }
[[noreturn]] inline void unreachable() { __builtin_unreachable(); }

namespace detail {

inline void check() {
  if (__builtin_expect(morph_exception_pending != 0, false)) raise();
}

template <class T>
T checked(T result) {
  check();
  return result;
}

}  // namespace detail

// Makes runaway recursion throw a RangeError.
struct StackGuard {
  [[gnu::always_inline]] StackGuard() {
    if (__builtin_expect(reinterpret_cast<uintptr_t>(this) < morph_stack_limit, false)) {
      morph_throw_stack_overflow();
      raise();
    }
  }
  // Something must follow the last call, or endless recursion could become an endless loop.
  [[gnu::always_inline]] ~StackGuard() { asm volatile(""); }
};

// Values that lie end to end, for a call that takes any number of them.
template <size_t Count>
struct Pack {
  Value values[Count];
  operator void*() { return values; }
};

template <class... Values>
Pack<sizeof...(Values)> pack(const Values&... values) {
  return {{Value(values)...}};
}

// How the runtime calls a function: callee, this, new.target, count, arguments.
using Entry = uint64_t (*)(uint64_t, uint64_t, uint64_t, int32_t, void*) noexcept;

template <auto Function>
uint64_t entry(uint64_t callee, uint64_t receiver, uint64_t new_target, int32_t count,
               void* arguments) noexcept {
  try {
    return Function(Value::from_bits(callee), Value::from_bits(receiver),
                    Value::from_bits(new_target), count, arguments)
        .release();
  } catch (Thrown) {
    return abi::undefined;
  }
}

inline void* address(Entry entry) { return reinterpret_cast<void*>(entry); }

inline Any call(void* entry, Value callee, Value receiver, Value new_target, int32_t count,
                void* arguments) {
  return Any::adopt(detail::checked(reinterpret_cast<Entry>(entry)(
      callee.bits(), receiver.bits(), new_target.bits(), count, arguments)));
}

// Eight bytes of the tables that describe a program to the runtime.
union Word {
  unsigned char bytes[8];
  uint64_t bits;
  const void* data;
  Entry function;

  constexpr Word() : bits(0) {}
  constexpr Word(unsigned value) : bits(value) {}
  constexpr Word(unsigned long value) : bits(value) {}
  constexpr Word(const void* value) : data(value) {}
  constexpr Word(Entry value) : function(value) {}
};

}  // namespace morph
