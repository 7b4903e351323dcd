#include <iostream>

#include "orders.hpp"

int main() {
  orders::Cart cart;
  cart.onChange([](double total) { std::cout << "total " << total << "\n"; });
  cart.add({.name = "Tea", .price = 4.5});
  cart.add({.name = "Teapot", .price = 20, .note = "fragile"});
  cart.set_discount(0.5);
  std::cout << cart.find("POT$")->note.value_or("no note") << "\n";

  try {
    cart.add({.name = "Debt", .price = -1});
  } catch (const morph::Error& error) {
    std::cout << error.name() << ": " << error.what() << "\n";
  }

  std::vector<double> prices{1, 2, 8};
  orders::normalize(prices);
  std::cout << prices[0] << " " << prices[1] << " " << prices[2] << "\n";

  morph::Result<std::string> receipt = orders::checkOut(cart);
  std::cout << (receipt.ready() ? "ready" : "waiting") << "\n";
  std::cout << receipt.get() << "\n";
}
