// Making cells, and reaching into them.
#pragma once

#include <new>

#include "value.hpp"

extern "C" {
extern void* morph_free_lists[];
uint64_t morph_allocate(int32_t size, int32_t word) noexcept;
}

namespace morph {

// The first member of every struct. The word tells the runtime the names and types of the others.
template <uint32_t Word>
struct Shape {
  static constexpr uint32_t word = Word;
  Header header{1, Word};
};

template <class T>
inline constexpr uint32_t shape = decltype(T::header)::word;

inline uint32_t shape_of(Value cell) { return as<Header>(cell)->word; }

// The start of every array and typed array.
struct ArrayCell {
  Header header;
  uint32_t size;
  uint32_t capacity;
  void* data;
  uint32_t beyond;
  uint32_t front;
  void* extra;
};
static_assert(sizeof(ArrayCell) == abi::array_size && offsetof(ArrayCell, data) == abi::array_data);

template <class T>
T* elements(void* data) {
  return static_cast<T*>(data);
}

// It holds numbers as they are, and shares cells.
template <class T>
struct Array : ArrayCell {
  using Element = std::conditional_t<std::is_arithmetic_v<T> || std::is_same_v<T, Any>, T, Shared<T>>;

  Element& operator[](int64_t index) {
    return elements<Element>(static_cast<ArrayCell*>(this)->data)[index];
  }
};

// A slot that cells of several structs have at one offset.
template <class T>
T& field(Value cell, size_t offset) {
  return *reinterpret_cast<T*>(as<char>(cell) + offset);
}

inline void* address_in(Value base, int64_t bytes) { return as<char>(base) + bytes; }

// Fills a slot that holds nothing yet.
template <class Handle, class From>
void initialize(Handle& slot, From&& value) {
  new (&slot) Handle(std::forward<From>(value));
}

template <class Handle>
Handle take(Handle& slot) {
  return std::move(slot);
}

namespace detail {

inline void* allocate(uint32_t size, uint32_t word) {
  void* cell = size <= abi::max_small_size ? morph_free_lists[size / sizeof(void*)] : nullptr;
  if (__builtin_expect(cell == nullptr, false)) {
    return reinterpret_cast<void*>(morph_allocate(size, word));
  }
  __builtin_memcpy(&morph_free_lists[size / sizeof(void*)], cell, sizeof(void*));
  return cell;
}

template <class T>
uint64_t construct(T&& fields) {
  return Value(new (allocate(sizeof(T), shape<T>)) T(std::move(fields))).bits();
}

}  // namespace detail

template <class T>
Shared<T> make(T&& fields) {
  return Shared<T>::adopt(detail::construct(std::move(fields)));
}

template <class T>
Unique<T> make_unique(T&& fields) {
  return Unique<T>::adopt(detail::construct(std::move(fields)));
}

// A cell that has only its header. The caller fills in the rest.
inline Any allocate(uint32_t size, uint32_t word) {
  return Any::adopt(Value(new (detail::allocate(size, word)) Header{1, word}).bits());
}

// Lends a struct to the call that it is an argument of.
template <class T>
T* lend(T&& fields) {
  return &fields;
}

}  // namespace morph
