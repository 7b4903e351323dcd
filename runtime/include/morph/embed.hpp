// Calls between a C++ host and its libraries.
#pragma once

#include <cstdio>
#include <cstring>
#include <deque>
#include <limits>

#include "library.hpp"
#include "morph.hpp"

// The runtime's variables. The linker script that `morph config --libs` names defines these.
extern "C" char morph_data_start[], morph_data_end[], morph_bss_start[], morph_bss_end[];

namespace morph::detail {

template <class T>
void put(const T& value) {
  Codec<T>::put(value);
}

template <class T>
T get() {
  if constexpr (!std::is_void_v<T>) return Codec<T>::get();
}

// A copy of the runtime's variables. Each library has its own, and so its own heap and event loop.
class State {
 public:
  State() : data_(morph_data_start, +morph_data_end), bss_(morph_bss_start, +morph_bss_end) {}

  void save() {
    std::memcpy(data_.data(), morph_data_start, data_.size());
    std::memcpy(bss_.data(), morph_bss_start, bss_.size());
  }

  void restore() const {
    std::memcpy(morph_data_start, data_.data(), data_.size());
    std::memcpy(morph_bss_start, bss_.data(), bss_.size());
  }

 private:
  std::vector<char> data_;
  std::vector<char> bss_;
};

// It starts when it is first called, and is never destroyed.
class Library {
 public:
  explicit Library(int (*start)(int, char**)) : start_(start) {}

  // The library whose variables are in place.
  static inline Library* current = nullptr;

  // Runs one of the operations that the library's entry numbers.
  template <class R, class... Arguments>
  R call(int operation, const Arguments&... arguments) {
    Visit visit(*this);
    Message message;
    put(double(operation));
    (detail::put(arguments), ...);
    rt::host_enter();
    if (morph_exception_pending) throw uncaught();
    if (rt::host_take_number() == 0) {
      std::string name = get<std::string>();
      throw Error(name, get<std::string>());
    }
    (copy_back(arguments), ...);
    return get<R>();
  }

  // Keeps a function of the host's until the library lets go of the number that this gives.
  size_t adopt(std::function<void()> callback) {
    if (free_.empty()) {
      free_.push_back(callbacks_.size());
      callbacks_.emplace_back();
    }
    size_t number = free_.back();
    free_.pop_back();
    callbacks_[number] = std::move(callback);
    return number;
  }

 private:
  static constexpr int turn = 0;

  struct Message {
    Message() { rt::host_open(); }
    ~Message() { rt::host_close(); }
  };

  class Visit {
   public:
    explicit Visit(Library& library) : guard_(lock()), outer_(running) {
      library.enter();
      running = &library;
    }
    ~Visit() {
      running->drop_dead_callbacks();
      running = outer_;
      if (outer_) outer_->put_in_place();
    }

   private:
    static inline Library* running = nullptr;
    std::lock_guard<std::recursive_mutex> guard_;
    Library* outer_;
  };

  template <class T>
  static void copy_back(const T&) {}
  template <class T>
  static void copy_back(const std::span<T>& span) {
    size_t size = size_t(rt::host_take_number()) * sizeof(T);
    const void* bytes = rt::host_take_memory(double(size));
    if (size != 0 && size == span.size_bytes()) std::memcpy(span.data(), bytes, size);
  }

  static Error uncaught() {
    Shared<String> text = rt::session_describe_uncaught(rt::catch_());
    Message message;
    rt::host_put_string(text);
    return Error("Error", get<std::string>());
  }

  static void call_host(uint32_t number) noexcept {
    auto refuse = [](const std::string& name, const std::string& message) {
      rt::host_restart();
      rt::host_put_number(0);
      put(name);
      put(message);
    };
    try {
      current->callbacks_[number]();
    } catch (const Error& error) {
      refuse(error.name(), error.what());
    } catch (const std::exception& error) {
      refuse("Error", error.what());
    } catch (...) {
      refuse("Error", "The host threw an exception");
    }
    std::fflush(stdout);
  }

  void put_in_place() {
    static const State* const fresh = new State;
    if (current == this) return;
    if (current) current->state_->save();
    if (!state_) state_ = *fresh;
    state_->restore();
    current = this;
  }

  void enter() {
    put_in_place();
    // The library writes to the descriptor itself, and must not overtake the host.
    std::fflush(stdout);
    if (auto start = std::exchange(start_, nullptr)) begin(start);
    if (failure_) std::rethrow_exception(failure_);
    static thread_local const void* const stack_limit = rt::host_stack_limit();
    morph_stack_limit = reinterpret_cast<uintptr_t>(stack_limit);
  }

  // Runs the modules' own code.
  void begin(int (*start)(int, char**)) {
    static char name[] = "morph";
    static char* arguments[] = {name, nullptr};
    rt::host_attach(reinterpret_cast<void*>(call_host));
    start(1, arguments);
    rt::host_flush();
    if (morph_exception_pending) {
      failure_ = std::make_exception_ptr(uncaught());
      return;
    }
    event_loops().push_back([this]() -> std::optional<Delay> {
      double delay = call<double>(turn);
      if (delay == std::numeric_limits<double>::infinity()) return std::nullopt;
      return Delay(delay > 0 ? delay : 0);
    });
  }

  void drop_dead_callbacks() {
    for (double number; (number = rt::host_next_dead_callback()) >= 0;) {
      // Its destructor may call the library, so the table must be in order by then.
      std::function<void()> dead = std::exchange(callbacks_[size_t(number)], nullptr);
      free_.push_back(size_t(number));
    }
  }

  int (*start_)(int, char**);
  std::optional<State> state_;
  std::exception_ptr failure_;
  // One may be running while others are added, so they must not move.
  std::deque<std::function<void()>> callbacks_;
  std::vector<size_t> free_;
};

}  // namespace morph::detail

#include "codecs.hpp"
