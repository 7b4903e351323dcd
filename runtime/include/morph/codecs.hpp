// How each of C++'s types crosses into a library and back. `border.ts` is the other side.
#pragma once

#include <tuple>

namespace morph::detail {

template <>
struct Codec<double> {
  static void put(double value) { rt::host_put_number(value); }
  static double get() { return rt::host_take_number(); }
};

template <>
struct Codec<bool> {
  static void put(bool value) { rt::host_put_number(value); }
  static bool get() { return rt::host_take_number() != 0; }
};

template <class T>
struct Codec<std::span<T>> {
  static void put(std::span<T> items) {
    rt::host_put_number(double(items.size()));
    rt::host_put_memory(const_cast<std::remove_const_t<T>*>(items.data()), double(items.size_bytes()));
  }
};

template <>
struct Codec<std::string> {
  static void put(const std::string& text) { detail::put(std::span<const char>(text)); }
  static std::string get() {
    double size = rt::host_take_number();
    return std::string(static_cast<const char*>(rt::host_take_memory(size)), size_t(size));
  }
};

template <class T>
struct Codec<std::vector<T>> {
  // Numbers lie end to end, whether they are of an array or of a typed array.
  static constexpr bool is_plain = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;

  static void put(const std::vector<T>& items) {
    if constexpr (is_plain) {
      detail::put(std::span<const T>(items));
    } else {
      rt::host_put_number(double(items.size()));
      for (const T& item : items) detail::put(item);
    }
  }

  static std::vector<T> get() {
    size_t count = size_t(rt::host_take_number());
    std::vector<T> items;
    if constexpr (is_plain) {
      items.resize(count);
      const void* bytes = rt::host_take_memory(double(count * sizeof(T)));
      if (count != 0) std::memcpy(items.data(), bytes, count * sizeof(T));
    } else {
      items.reserve(count);
      while (items.size() < count) items.push_back(detail::get<T>());
    }
    return items;
  }
};

template <class T>
struct Codec<std::optional<T>> {
  static void put(const std::optional<T>& value) {
    detail::put(value.has_value());
    if (value) detail::put(*value);
  }

  static std::optional<T> get() {
    if (!detail::get<bool>()) return std::nullopt;
    return detail::get<T>();
  }
};

template <>
struct Codec<Held> {
  static void put(const Held& held) {
    if (!held) throw Error("TypeError", "The object has been moved from");
    rt::host_put_number(held->index);
  }

  static Held get() {
    double index = rt::host_take_number();
    int release = int(rt::host_take_number());
    return Held(new Reference{Library::current, index}, [release](const Reference* reference) {
      reference->library->call<void>(release, reference->index);
      delete reference;
    });
  }
};

template <class R, class... Parameters>
struct Codec<std::function<R(Parameters...)>> {
  static void put(const std::function<R(Parameters...)>& function) {
    auto answer = [] {
      rt::host_restart();
      detail::put(true);
    };
    size_t number = Library::current->adopt([function, answer] {
      // Braces take the arguments in order.
      std::tuple<std::remove_cvref_t<Parameters>...> arguments{
          detail::get<std::remove_cvref_t<Parameters>>()...};
      if constexpr (std::is_void_v<R>) {
        std::apply(function, std::move(arguments));
        answer();
      } else {
        R result = std::apply(function, std::move(arguments));
        answer();
        detail::put(result);
      }
    });
    rt::host_put_number(double(number));
  }

  static std::function<R(Parameters...)> get() {
    int operation = int(rt::host_take_number());
    return [operation, held = detail::get<Held>()](Parameters... arguments) -> R {
      return held->library->template call<R>(operation, held, arguments...);
    };
  }
};

template <class T>
struct Codec<Result<T>> {
  static Result<T> get() {
    return Result<T>(detail::get<std::function<typename Result<T>::Outcome()>>());
  }
};

}  // namespace morph::detail
