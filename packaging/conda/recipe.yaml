# scripts/package builds this. A feedstock replaces `version` and `source` with a release's.
schema_version: 1

context:
  version: ${{ env.get("WEFT_VERSION") }}

package:
  name: weft
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  skip: not linux

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.25
    - ninja
  host:
    - clangdev 22.*
    - lld 22.*
    - llvmdev 22.*
    - libhwloc
    - ocl-icd
    - opencl-headers
    - spirv-headers
    - xxhash
    - zlib
    - zstd
  run:
    - libhwloc >=2.12,<3
    - llvm-spirv-19
    - ocl-icd
    - spirv-tools
  ignore_run_exports:
    # LLVM, Clang, xxHash and the C++ library are linked statically. hwloc keeps its ABI through
    # version 2, and its exact pin would keep Weft out of the environments of PoCL and MPI.
    from_package:
      - clangdev
      - libhwloc
      - llvmdev
      - xxhash
      - ${{ compiler("cxx") }}

tests:
  - script:
      - weft info | tee report
      - grep "SPIR-V_1.4" report
      - grep "lists this driver" report
      - grep "compile and run" report

about:
  summary: OpenCL 3.1 driver for CPUs
  description: Weft runs OpenCL kernels on all cores, vectorized across work-items.
  license_file: notices/
