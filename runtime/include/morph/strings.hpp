// Strings, and the literals `"text"_s`. They are sequences of UTF-16 code units, as in JavaScript.
#pragma once

#include "runtime.hpp"

namespace morph {

struct String {
  Header header;
  uint32_t length;
  uint32_t hash;
  void* units;

  bool operator==(const String& other) const { return rt::string_equal(this, &other); }
  bool operator<(const String& other) const { return rt::string_compare(this, &other) < 0; }
  bool operator>(const String& other) const { return other < *this; }
  bool operator<=(const String& other) const { return !(other < *this); }
  bool operator>=(const String& other) const { return !(*this < other); }
};
static_assert(sizeof(String) == abi::string_size && offsetof(String, units) == abi::string_units);

}  // namespace morph

extern "C" morph::String morph_unit_strings[256];

namespace morph {
namespace detail {

template <class Char, size_t Size>
struct Text {
  static constexpr size_t length = Size - 1;
  Char units[Size]{};
  bool is_wide = false;

  constexpr Text(const Char (&text)[Size]) {
    for (size_t index = 0; index < length; index++) {
      units[index] = text[index];
      is_wide = is_wide || text[index] >> 8 != 0;
    }
  }
};

template <class Unit, size_t Length>
struct Literal {
  String cell;
  Unit units[Length + 1]{};

  template <class Char>
  constexpr Literal(const Char* text)
      : cell{{abi::immortal, sizeof(Unit) == 1 ? abi::narrow_literal : abi::wide_literal},
             Length,
             0,
             units} {
    for (size_t index = 0; index < Length; index++) units[index] = static_cast<Unit>(text[index]);
  }
};

template <Text T>
[[gnu::visibility("hidden")]] inline constinit Literal<
    std::conditional_t<T.is_wide, char16_t, uint8_t>, T.length>
    literal{T.units};

}  // namespace detail

namespace literals {

// Equal literals are one cell.
template <detail::Text T>
constexpr String* operator""_s() {
  if constexpr (T.length == 1 && !T.is_wide) {
    return &morph_unit_strings[static_cast<uint8_t>(T.units[0])];
  } else {
    return &detail::literal<T>.cell;
  }
}

}  // namespace literals
}  // namespace morph
