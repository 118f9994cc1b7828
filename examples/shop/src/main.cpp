#include <cstdio>

#include "shop/order.h"

int main() {
  const shop::Product kettle{"kettle", 2499, 1200};
  shop::Inventory inventory;
  inventory.restock(kettle, 3);

  shop::Order order;
  order.add(inventory, kettle, 2);
  const shop::Address lerwick("GB", "ZE1 0LL", 3);
  std::printf("shipping %d, total %d\n", order.shippingCost(lerwick), order.total(lerwick));
}
