# What conda-forge's own pinning gives a feedstock, but for glibc, which is 2.17 there by default.
c_compiler: [gcc]
c_compiler_version: ["14"]
cxx_compiler: [gxx]
cxx_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
libhwloc: ["2.12"]
