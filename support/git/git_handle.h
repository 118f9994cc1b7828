// libgit2's objects as owning pointers. Only support/ includes this.
#pragma once

#include <git2.h>

#include <memory>
#include <string_view>

namespace rehome::git {

template <auto release>
struct Releaser {
  void operator()(auto* object) const { release(object); }
};

template <class T, auto release>
using Handle = std::unique_ptr<T, Releaser<release>>;

/// Must come before any other call into libgit2.
void initialise();

/// Throws Error, with libgit2's own words, if the status is negative.
void check(int status, std::string_view action);

/// Calls a libgit2 function whose first parameter receives a new object.
template <auto release, class T, class... Parameters, class... Arguments>
Handle<T, release> make(std::string_view action, int (*create)(T**, Parameters...),
                        Arguments... arguments) {
  T* object = nullptr;
  check(create(&object, arguments...), action);
  return Handle<T, release>(object);
}

}  // namespace rehome::git
