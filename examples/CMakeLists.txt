# Each example is an ordinary OpenCL program, which knows Weft only by its platform's name.
add_library(example STATIC example.c)
target_link_libraries(example PUBLIC ${WEFT_OPENCL_LOADER} m)

add_executable(mandelbrot mandelbrot.c)
target_link_libraries(mandelbrot PRIVATE example)
