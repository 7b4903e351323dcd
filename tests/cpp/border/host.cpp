#undef NDEBUG
#include <cassert>
#include <iostream>

#include "border.hpp"
#include "tally.inc"

static std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const morph::Error& error) {
    return error.name() + ": " + error.what();
  }
  return "none";
}

static void values() {
  assert(border::VERSION() == "1.0");
  assert(border::describe(std::string("\xF0\x9F\x98\x80\0", 5), 1) == std::string("\xF0\x9F\x98\x80\0:3:0", 9));
  assert(border::describe("ab") == "abab:2:0");
  assert(border::describe("", std::nullopt, {true, false, true}) == ":0:2");

  border::Tree tree{1, 0, "root", {{2, 0, std::nullopt, {}}, {4, 0, "right", {}}}};
  assert(border::sum(tree) == 7);
  border::Tree mirrored = border::mirror(tree);
  assert(mirrored.children[0].label == "right" && mirrored.children[1].label == "none");

  std::vector<uint8_t> bytes{0, 55};
  assert((border::invert(bytes) == std::vector<int16_t>{-255, -200}));
  assert((bytes == std::vector<uint8_t>{255, 200}));
  assert(border::invert({}).empty());
}

static void functions() {
  assert(border::adder(10)({.x = 1, .y = 2}) == 13);
  // A callback may call its own library, and another.
  auto both = [](double value) { return border::adder(value)({1, 0}) + tally::add("a"); };
  assert(border::attempt(both) == "gave 22" && border::attempt(both) == "gave 23");
  assert(border::attempt([](double) -> double { throw std::logic_error("no"); }) == "caught Error: no");

  auto token = std::make_shared<int>();
  border::keep([token] {});
  assert(token.use_count() == 2);
  border::keep();
  assert(token.use_count() == 1);
}

static void classes() {
  border::Stack stack(2);
  border::Stack same = stack.push(1).push(2);
  assert(error_of([&] { same.push(3); }) == "RangeError: full");
  assert(same.delete_() == 2 && stack.delete_() == 1 && !stack.delete_());
  assert(stack.limit() == 2 && stack.name() == "base" && border::Stack::created() == 1);
}

static void errors() {
  assert(error_of(border::lie) == "TypeError: A value that is declared as a number is of type string");
  auto overflow = [] { assert(error_of([] { border::recurse(0); }).starts_with("RangeError")); };
  overflow();
  std::thread(overflow).join();

  morph::Result<void> fine = border::later(false), failing = border::later(true);
  assert(!fine.ready() && morph::poll());
  assert(error_of([&] { failing.get(); }) == "TypeError: late");
  fine.get();
  assert(!morph::poll());
}

int main() {
  values();
  functions();
  classes();
  errors();
  std::cout << "host first\n";
  border::say("library second");
  std::cout << "host third\n";
}
