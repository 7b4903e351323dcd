// The arithmetic that C++ leaves undefined, or has no operator for.
#pragma once

#include "abi.hpp"

namespace morph {

constexpr int32_t imul(uint32_t left, uint32_t right) { return int32_t(left * right); }
constexpr int64_t wrapping_add(uint64_t left, uint64_t right) { return int64_t(left + right); }
constexpr int64_t wrapping_subtract(uint64_t left, uint64_t right) { return int64_t(left - right); }
constexpr int64_t wrapping_multiply(uint64_t left, uint64_t right) { return int64_t(left * right); }
constexpr int32_t leading_zeros(uint32_t bits) { return bits == 0 ? 32 : __builtin_clz(bits); }

constexpr int64_t bits_of(double value) { return __builtin_bit_cast(int64_t, value); }
constexpr double from_bits(uint64_t bits) { return __builtin_bit_cast(double, bits); }

// How `undefined` is spelled where a number may also be.
inline constexpr int64_t no_integer = INT64_MIN;
inline constexpr double no_number = from_bits(abi::float_undefined);

// Towards zero. A NaN or a number out of range gives `no_integer`.
inline int64_t to_int(double value) {
#if defined(__x86_64__)
  using Pair = double __attribute__((vector_size(16)));
  return __builtin_ia32_cvttsd2si64(Pair{value, 0});
#else
  return value > -0x1p63 && value < 0x1p63 ? int64_t(value) : no_integer;
#endif
}

// The same, but a fraction gives `no_integer` too.
inline int64_t to_exact_int(double value) {
  int64_t integer = to_int(value);
  return double(integer) == value ? integer : no_integer;
}

}  // namespace morph
