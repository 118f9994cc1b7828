#pragma once

#include <vector>

#include "shop/address.h"
#include "shop/inventory.h"

namespace shop {

/// A customer's basket, from the first item to the bill.
class Order {
 public:
  bool add(Inventory& inventory, const Product& product, int count);
  int kilos() const;
  int subtotal() const;
  /// In cents, for the whole order.
  int shippingCost(const Address& to) const;
  int total(const Address& to) const;

 private:
  struct Line {
    Product product;
    int count;
  };

  std::vector<Line> lines_;
};

}  // namespace shop
