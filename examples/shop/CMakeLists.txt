cmake_minimum_required(VERSION 3.16)
project(shop CXX)

add_executable(shop src/address.cpp src/inventory.cpp src/main.cpp src/order.cpp)
target_include_directories(shop PRIVATE include)
target_compile_features(shop PRIVATE cxx_std_17)
