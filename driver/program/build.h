/* Builds, compiles and links programs, on the calling thread. Every failure is reported to the
 * program's context, and one that the compiler finds is in the log too. */
#pragma once

#include "driver/program/program.h"

struct embedded_headers {
    cl_uint count;
    const cl_program *programs;
    const char *const *names;
};

/* `devices` are among the program's. An empty list stands for all of them. */
cl_int program_build(cl_program program, struct device_list devices, const char *options);
cl_int program_compile(cl_program program, struct device_list devices, const char *options,
                       struct embedded_headers headers);

/* Fills a new program, for each of its devices that the inputs have code for. */
cl_int program_link(cl_program program, const char *options, cl_uint input_count,
                    const cl_program *inputs);
