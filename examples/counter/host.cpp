// The framework's side of the counter: it owns the state, and decides when each snippet runs.
#include <iostream>

#include "counter.inc"

struct Counter {
  double count = 0;
  std::vector<double> history;

  void click(double step) {
    on_click(count, history, step);
    std::string text = label(count);
    std::cout << "button: " << text << "\n";
    effect(text, history, [](const std::string& title) { std::cout << "title: " << title << "\n"; });
  }
};

int main() {
  Counter counter;
  for (double step : {1, 1, 10}) {
    counter.click(step);
    morph::run();
  }
}
