// What the header of a library from `morph --to cpp --lib` needs.
#pragma once

#include <stdint.h>

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <type_traits>
#include <vector>

namespace morph {

// What TypeScript threw. `what()` is its message.
class Error : public std::runtime_error {
 public:
  Error(std::string name, const std::string& message)
      : std::runtime_error(message), name_(std::move(name)) {}

  // Such as "TypeError".
  const std::string& name() const { return name_; }

 private:
  std::string name_;
};

using Delay = std::chrono::duration<double, std::milli>;

namespace detail {

class Library;
template <class T>
struct Codec;

// An object that a library keeps until the last copy of this is gone.
struct Reference {
  Library* library;
  double index;
};
using Held = std::shared_ptr<const Reference>;

// One thread at a time runs TypeScript. None of these is destroyed, since a handle may outlive them.
inline std::recursive_mutex& lock() {
  static auto* mutex = new std::recursive_mutex;
  return *mutex;
}

inline std::vector<std::function<std::optional<Delay>()>>& event_loops() {
  static auto* loops = new std::vector<std::function<std::optional<Delay>()>>;
  return *loops;
}

}  // namespace detail

// Runs the timers, the I/O and the jobs that are due, without waiting. Gives the time until there
// is more to do, or nothing if no library has work left. An uncaught error is thrown as an `Error`.
inline std::optional<Delay> poll() {
  std::lock_guard guard(detail::lock());
  std::optional<Delay> soonest;
  for (size_t index = 0; index < detail::event_loops().size(); index++) {
    std::optional<Delay> delay = std::function(detail::event_loops()[index])();
    if (delay && (!soonest || *delay < *soonest)) soonest = delay;
  }
  return soonest;
}

// Runs the event loop until it has no work left.
inline void run() {
  while (std::optional<Delay> delay = poll()) std::this_thread::sleep_for(*delay);
}

// A promise.
template <class T>
class Result {
 public:
  // Whether it is settled.
  bool ready() {
    try {
      if (value_.empty() && !error_) value_ = look_();
    } catch (const Error&) {
      error_ = std::current_exception();
    }
    return !value_.empty() || error_;
  }

  // Runs the event loop until it is settled. A rejection is thrown as an `Error`.
  T get() {
    while (!ready()) {
      std::optional<Delay> delay = poll();
      if (ready()) break;
      if (!delay) throw Error("Error", "The promise is pending, and nothing is left that could settle it");
      std::this_thread::sleep_for(*delay);
    }
    if (error_) std::rethrow_exception(error_);
    if constexpr (!std::is_void_v<T>) return value_.front();
  }

 private:
  friend struct detail::Codec<Result>;
  // It has one item once the promise is fulfilled.
  using Outcome = std::vector<std::conditional_t<std::is_void_v<T>, bool, T>>;

  explicit Result(std::function<Outcome()> look) : look_(std::move(look)) {}

  std::function<Outcome()> look_;
  Outcome value_;
  std::exception_ptr error_;
};

}  // namespace morph
