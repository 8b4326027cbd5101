# Each example is an ordinary OpenCL program, which knows Weft only by its platform's name.
add_library(example STATIC example.c)
target_link_libraries(example PUBLIC ${WEFT_OPENCL_LOADER} m)

add_executable(mandelbrot mandelbrot.c)
target_link_libraries(mandelbrot PRIVATE example)

add_executable(sub_devices sub_devices.c)
target_link_libraries(sub_devices PRIVATE example)

add_executable(gpu_count gpu_count.c)
target_link_libraries(gpu_count PRIVATE example)

find_package(MPI QUIET COMPONENTS C)
if(MPI_FOUND)
    add_executable(mpi_stencil mpi_stencil.c)
    target_link_libraries(mpi_stencil PRIVATE example MPI::MPI_C)
endif()
