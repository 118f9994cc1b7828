#pragma once

#include <string>

namespace shop {

/// Where a parcel goes.
class Address {
 public:
  Address(std::string country, std::string postcode, int zone);

  const std::string& country() const { return country_; }
  const std::string& postcode() const { return postcode_; }
  int zone() const { return zone_; }
  bool isDomestic() const;
  bool isIsland() const;
  bool isParcelLocker() const;

 private:
  std::string country_;
  std::string postcode_;
  int zone_;
};

}  // namespace shop
