/* Builds programs and handles files for the tests of this folder. */
#include "tests/programs/building.h"

#include "base/os/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Thread_local char last_log[1 << 14];

cl_program program_of(const char *source)
{
    cl_int error;
    cl_program program = clCreateProgramWithSource(session.context, 1, &source, NULL, &error);
    assert_success(error);
    return program;
}

cl_int try_build(cl_program program, const char *options)
{
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

const char *build_log(cl_program program)
{
    assert_success(clGetProgramBuildInfo(program, session.device, CL_PROGRAM_BUILD_LOG,
                                         sizeof last_log, last_log, NULL));
    return last_log;
}

cl_int try_source(const char *source, const char *options)
{
    cl_program program = program_of(source);
    cl_int status = try_build(program, options);
    build_log(program);
    assert_success(clReleaseProgram(program));
    return status;
}

void assert_log_has(const char *words)
{
    if (!strstr(last_log, words))
        fail_msg("the log \"%s\" lacks \"%s\"", last_log, words);
}

void assert_log_is_empty(void)
{
    assert_string_equal(last_log, "");
}

int result_of(cl_program program)
{
    cl_int error;
    int result = 0;
    cl_kernel kernel = clCreateKernel(program, "k", &error);
    assert_success(error);
    cl_mem out = create_buffer(sizeof result, &result);
    SET_ARGUMENT(kernel, 0, out);
    launch_1d(kernel, 1, 0);
    read_buffer(out, sizeof result, &result);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
    return result;
}

int result_of_source(const char *source, const char *options)
{
    cl_program program = build_program(source, options);
    int result = result_of(program);
    assert_success(clReleaseProgram(program));
    return result;
}

unsigned char *binary_of(cl_program program, size_t *size)
{
    assert_success(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL));
    unsigned char *binary = malloc(*size);
    assert_success(
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    return binary;
}

cl_program reloaded(cl_program program)
{
    size_t size;
    cl_int status, error;
    const unsigned char *binary = binary_of(program, &size);
    assert_success(clReleaseProgram(program));
    program = clCreateProgramWithBinary(session.context, 1, &session.device, &size, &binary,
                                        &status, &error);
    assert_success(error);
    assert_success(status);
    free((void *)binary);
    return program;
}

struct folder folder_create(void)
{
    struct folder folder = {WEFT_BUILD_FOLDER "/tests/scratch XXXXXX"};
    assert_non_null(mkdtemp(folder.path));
    return folder;
}

static void remove_entry(const char *name, void *folder)
{
    struct folder inner;
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 &&
        snprintf(inner.path, sizeof inner.path, "%s/%s", (char *)folder, name) > 0)
        folder_remove(&inner);
}

void folder_remove(const struct folder *folder)
{
    if (file_remove(folder->path))
        return;
    folder_list(folder->path, remove_entry, (void *)folder->path);
    assert_true(file_remove(folder->path));
}

const char *path_in(const struct folder *folder, const char *name)
{
    static char path[MOST_PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", folder->path, name);
    return path;
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0);
    assert_true(file && !fclose(file));
}

unsigned char *read_whole(const char *path, size_t *size)
{
    struct buffer contents = {0};
    assert_true(file_read(path, false, &contents));
    *size = contents.size;
    buffer_append(&contents, "", 1);
    return (unsigned char *)contents.data;
}

cl_program program_of_module(const char *path)
{
    size_t size, kept_size;
    cl_int error;
    unsigned char *module = read_whole(path, &size);
    cl_program program = clCreateProgramWithIL(session.context, module, size, &error);
    assert_success(error);
    assert_success(clGetProgramInfo(program, CL_PROGRAM_IL, 0, NULL, &kept_size));
    assert_int_equal(kept_size, size);
    free(module);
    return program;
}

void skip_on_an_old_translator(void)
{
    char versions[128];
    assert_success(
        clGetDeviceInfo(session.device, CL_DEVICE_IL_VERSION, sizeof versions, versions, NULL));
    if (!strstr(versions, "SPIR-V_1.4"))
        skip();
}
