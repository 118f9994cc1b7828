#include "shop/inventory.h"

namespace shop {

void Inventory::restock(const Product& product, int count) { stock_[product.name] += count; }

bool Inventory::reserve(const Product& product, int count) {
  int& onShelf = stock_[product.name];
  if (onShelf < count) return false;
  onShelf -= count;
  return true;
}

}  // namespace shop
