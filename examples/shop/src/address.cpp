#include "shop/address.h"

#include <utility>

namespace shop {

Address::Address(std::string country, std::string postcode, int zone)
    : country_(std::move(country)), postcode_(std::move(postcode)), zone_(zone) {}

bool Address::isDomestic() const { return country_ == "GB"; }

bool Address::isIsland() const {
  const std::string area = postcode_.substr(0, 2);
  return isDomestic() && (area == "HS" || area == "ZE" || area == "IM");
}

bool Address::isParcelLocker() const { return postcode_.find("LKR") != std::string::npos; }

}  // namespace shop
