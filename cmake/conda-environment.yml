# The toolchain and libraries with which `scripts/build-wheel --portable` builds for glibc 2.28.
channels: [conda-forge]
dependencies:
  - sysroot_linux-64=2.28
  - gxx_linux-64=13
  - clangdev=19
  - libclang=19
  - cli11=2.3
  - fmt=9
  - libboost-headers
  - libcurl
  - libedit
  - libgit2
  - libsqlite
  - libutf8proc
  - nlohmann_json
  - pkg-config
  - spdlog
  - tomlplusplus
  - xxhash
  # This build rules out ICU for all packages. ICU's tables would take the wheel past 100 MB.
  - libxml2-16=2.15.4=hbdfff7e_1
