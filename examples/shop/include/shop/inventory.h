#pragma once

#include <map>
#include <string>

namespace shop {

struct Product {
  std::string name;
  int cents = 0;
  int grams = 0;
};

/// What is on the shelves.
class Inventory {
 public:
  void restock(const Product& product, int count);
  /// Takes the items off the shelf, or returns false if there are too few.
  bool reserve(const Product& product, int count);

 private:
  std::map<std::string, int> stock_;
};

}  // namespace shop
