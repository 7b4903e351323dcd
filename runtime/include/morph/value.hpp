// Dynamic values, and the handles that own cells.
//
//   Value, T*           borrow a cell: they are valid while something else owns it
//   Any, Shared<T>      share it, by counting
//   Unique<T>           is its only owner
//
// A T* or a handle may also hold `undefined` or `null`. Test it with `exists`.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include <concepts>
#include <type_traits>
#include <utility>

#include "abi.hpp"

extern "C" void morph_free(uint64_t cell) noexcept;

namespace morph {

struct Header {
  uint32_t count;
  uint32_t word;
};

// One word: a number, a constant, or the address of a cell.
class Value {
 public:
  constexpr Value() = default;
  template <class T>
  Value(T* cell) : bits_(reinterpret_cast<uintptr_t>(cell)) {}

  static constexpr Value from_bits(uint64_t bits) {
    Value value;
    value.bits_ = bits;
    return value;
  }
  constexpr uint64_t bits() const { return bits_; }

 protected:
  // Handles of different types may be views of one slot, so none touches `bits_` itself.
  constexpr uint64_t exchange(uint64_t bits) {
    uint64_t old = bits_;
    bits_ = bits;
    return old;
  }

 private:
  uint64_t bits_ = abi::undefined;
};

template <class T>
T* as(Value value) {
  return reinterpret_cast<T*>(value.bits());
}

// A value that is no cell, and so fits where a cell of any type does.
struct Constant : Value {
  explicit constexpr Constant(uint64_t bits) : Value(from_bits(bits)) {}
  template <class T>
  operator T*() const {
    return as<T>(*this);
  }
};

inline constexpr Constant undefined{abi::undefined};
inline constexpr Constant null{abi::null};
// An absent element, or a variable before its declaration.
inline constexpr Constant hole{abi::hole};

constexpr Value boolean(bool value) { return Value::from_bits(value ? abi::yes : abi::no); }
constexpr Value number(double value) {
  return Value::from_bits(__builtin_bit_cast(uint64_t, value) + abi::number_offset);
}
// Any value but a number gives a NaN.
constexpr double unbox(Value value) {
  return __builtin_bit_cast(double, value.bits() - abi::number_offset);
}

constexpr bool is_number(Value value) { return value.bits() >= abi::number_offset; }
constexpr bool is_nullish(Value value) { return value.bits() <= abi::null; }
constexpr bool is_cell(Value value) {
  return value.bits() - abi::first_cell < abi::number_offset - abi::first_cell;
}
// For a value that is a cell, `undefined` or `null`: whether it is a cell.
constexpr bool exists(Value value) { return value.bits() >= abi::first_cell; }

constexpr bool operator==(Value left, Value right) { return left.bits() == right.bits(); }
template <class T>
bool operator==(T* left, Constant right) {
  return Value(left).bits() == right.bits();
}

namespace detail {

inline uint64_t retain(uint64_t bits, bool is_counted) {
  if (is_counted) reinterpret_cast<Header*>(bits)->count++;
  return bits;
}

inline void release(uint64_t bits, bool is_counted) {
  if (is_counted && --reinterpret_cast<Header*>(bits)->count == 0) morph_free(bits);
}

template <class T>
class Handle : public Value {
 public:
  T* get() const { return as<T>(*this); }
  operator T*() const { return get(); }
  T* operator->() const { return get(); }
  T& operator*() const { return *get(); }

  // Gives the reference up to the caller.
  uint64_t release() { return exchange(abi::undefined); }

  template <std::same_as<T> Same>
  friend bool operator==(const Handle& left, Same* right) {
    return left.get() == right;
  }

 protected:
  constexpr Handle() = default;
  explicit constexpr Handle(uint64_t bits) : Value(from_bits(bits)) {}
};

}  // namespace detail

template <class T>
class Shared : public detail::Handle<T> {
 public:
  constexpr Shared() = default;
  constexpr Shared(Constant constant) : detail::Handle<T>(constant.bits()) {}
  Shared(T* cell) : detail::Handle<T>(detail::retain(Value(cell).bits(), exists(cell))) {}
  Shared(const detail::Handle<T>& other) : Shared(other.get()) {}
  Shared(const Shared& other) : Shared(other.get()) {}
  Shared(Shared&& other) noexcept : detail::Handle<T>(other.release()) {}
  ~Shared() { detail::release(this->bits(), exists(*this)); }

  void operator=(Shared other) { other.exchange(this->exchange(other.bits())); }

  // Takes over a reference that is already counted.
  static Shared adopt(uint64_t bits) { return Shared(Constant(bits)); }
};

template <class T>
class Unique : public detail::Handle<T> {
 public:
  constexpr Unique() = default;
  constexpr Unique(Constant constant) : detail::Handle<T>(constant.bits()) {}
  Unique(Unique&& other) noexcept : detail::Handle<T>(other.release()) {}
  ~Unique() {
    if (exists(*this)) morph_free(this->bits());
  }

  void operator=(Unique other) { other.exchange(this->exchange(other.bits())); }

  static Unique adopt(uint64_t bits) { return Unique(Constant(bits)); }
};

// Owns a value of any type.
class Any : public Value {
 public:
  constexpr Any() = default;
  Any(Value value) : Value(from_bits(detail::retain(value.bits(), is_cell(value)))) {}
  template <class T>
  Any(T* cell) : Any(Value(cell)) {}
  template <class T>
  Any(Shared<T>&& other) : Value(from_bits(other.release())) {}
  Any(const Any& other) : Any(Value(other)) {}
  Any(Any&& other) noexcept : Value(from_bits(other.release())) {}
  ~Any() { detail::release(bits(), is_cell(*this)); }

  void operator=(Any other) { other.exchange(exchange(other.bits())); }

  uint64_t release() { return exchange(abi::undefined); }
  static Any adopt(uint64_t bits) {
    Any value;
    value.exchange(bits);
    return value;
  }
};

// Moves a reference that is known to be a T.
template <class T>
Shared<T> cast(Any value) {
  return Shared<T>::adopt(value.release());
}

// A handle at file scope. It is never destroyed, so a program exits without freeing its heap.
template <class T = void>
class Static : public detail::Handle<T> {
 public:
  void operator=(Shared<T> other) { Shared<T>::adopt(this->exchange(other.release())); }
  void operator=(const Static& other) { *this = Shared<T>(other); }
};

template <>
class Static<void> : public Value {
 public:
  void operator=(Any other) { Any::adopt(exchange(other.release())); }
  void operator=(const Static& other) { *this = Any(other); }
};

}  // namespace morph
