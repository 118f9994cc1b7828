#include "shop/order.h"

namespace shop {

bool Order::add(Inventory& inventory, const Product& product, int count) {
  if (!inventory.reserve(product, count)) return false;
  lines_.push_back({product, count});
  return true;
}

int Order::kilos() const {
  int grams = 0;
  for (const Line& line : lines_) grams += line.product.grams * line.count;
  return (grams + 999) / 1000;
}

int Order::subtotal() const {
  int cents = 0;
  for (const Line& line : lines_) cents += line.product.cents * line.count;
  return cents;
}

int Order::shippingCost(const Address& to) const {
  int cents = to.isDomestic() ? 290 : 890;
  cents += to.zone() * 60 * kilos();
  if (to.isIsland()) cents += 950;
  if (to.isParcelLocker()) cents -= 100;
  if (to.country() == "CH") cents += 1200;  // Customs clearance.
  return cents;
}

int Order::total(const Address& to) const {
  const int goods = subtotal();
  const bool shipsFree = goods >= 5000 && to.isDomestic();
  return shipsFree ? goods : goods + shippingCost(to);
}

}  // namespace shop
