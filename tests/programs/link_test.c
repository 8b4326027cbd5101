/* Separate compiling and linking, with embedded headers and libraries. */
#include "tests/programs/building.h"

#include <stdio.h>

static const char caller[] = "int twice(int); kernel void k(global int *out) { *out = twice(21); }";
static const char callee[] =
    "static int two(void) { return 2; } int twice(int x) { return two() * x; }";

static cl_program compiled(const char *source)
{
    cl_program program = program_of(source);
    assert_success(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    return program;
}

/* Releases the inputs. */
static cl_program linked(cl_uint count, const cl_program *inputs, const char *options,
                         cl_int expected)
{
    cl_int error;
    cl_program program =
        clLinkProgram(session.context, 0, NULL, options, count, inputs, NULL, NULL, &error);
    assert_status(error, expected);
    for (cl_uint i = 0; i < count; i++)
        assert_success(clReleaseProgram(inputs[i]));
    return program;
}

static void assert_type(cl_program program, cl_program_binary_type expected)
{
    cl_program_binary_type type;
    assert_success(clGetProgramBuildInfo(program, session.device, CL_PROGRAM_BINARY_TYPE,
                                         sizeof type, &type, NULL));
    assert_int_equal(type, expected);
}

static void objects_and_libraries_link_from_their_binaries(void **state)
{
    (void)state;
    cl_program object = reloaded(compiled(caller));
    assert_type(object, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    cl_program library = reloaded(linked(1, (cl_program[]){compiled(callee)},
                                         "-create-library -enable-link-options", CL_SUCCESS));
    assert_type(library, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    cl_program program =
        linked(2, (cl_program[]){object, library}, "-cl-no-signed-zeros", CL_SUCCESS);
    assert_type(program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    assert_int_equal(result_of(program), 42);
    assert_status(try_build(program, NULL), CL_INVALID_OPERATION);
    assert_success(clReleaseProgram(program));
}

static void the_binary_of_an_object_builds(void **state)
{
    (void)state;
    cl_program program = reloaded(compiled("kernel void k(global int *out) { *out = 3; }"));
    assert_success(try_build(program, NULL));
    assert_int_equal(result_of(program), 3);
    assert_success(clReleaseProgram(program));
}

static void a_failed_link_has_a_log(void **state)
{
    (void)state;
    cl_program program = linked(1, (cl_program[]){compiled(caller)}, NULL, CL_LINK_PROGRAM_FAILURE);
    build_log(program);
    assert_log_has("'twice' is used but not defined");
    assert_success(clReleaseProgram(program));
    program = linked(2, (cl_program[]){compiled(callee), compiled(callee)}, NULL,
                     CL_LINK_PROGRAM_FAILURE);
    build_log(program);
    assert_log_has("multiply defined");
    assert_success(clReleaseProgram(program));
}

static void bad_links_do_not_begin(void **state)
{
    (void)state;
    assert_null(linked(0, NULL, NULL, CL_INVALID_VALUE));
    assert_null(linked(1, (cl_program[]){compiled(callee)}, "-DX", CL_INVALID_LINKER_OPTIONS));
    assert_null(linked(1, (cl_program[]){compiled(callee)}, "-enable-link-options",
                       CL_INVALID_LINKER_OPTIONS));
    assert_null(linked(2, (cl_program[]){compiled(callee), program_of(caller)}, NULL,
                       CL_INVALID_OPERATION));
}

static void embedded_headers_come_before_folders(void **state)
{
    (void)state;
    struct folder folder = folder_create();
    write_text(path_in(&folder, "a.h"), "#define A 900\n");
    write_text(path_in(&folder, "c.h"), "#define C 3\n");
    char options[PATH_MAX];
    snprintf(options, sizeof options, "-I \"%s\"", folder.path);
    const char *names[] = {"a.h", "deep/b.h", "a.h"};
    const cl_program headers[] = {program_of("#define A 100"),
                                  program_of("#include \"../a.h\"\n#define B 20"),
                                  program_of("#error shadowed")};
    cl_program object = program_of("#include \"deep/b.h\"\n#include <a.h>\n#include \"c.h\"\n"
                                   "kernel void k(global int *out) { *out = A + B + C; }");
    assert_status(clCompileProgram(object, 0, NULL, options, 3, headers, NULL, NULL, NULL),
                  CL_INVALID_VALUE);
    assert_status(clCompileProgram(object, 0, NULL, "-bad", 0, NULL, NULL, NULL, NULL),
                  CL_INVALID_COMPILER_OPTIONS);
    assert_status(clCompileProgram(object, 0, NULL, options, 0, NULL, NULL, NULL, NULL),
                  CL_COMPILE_PROGRAM_FAILURE);
    assert_success(clCompileProgram(object, 0, NULL, options, 3, headers, names, NULL, NULL));
    cl_program program = linked(1, &object, NULL, CL_SUCCESS);
    assert_int_equal(result_of(program), 123);
    assert_success(clReleaseProgram(program));
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        assert_success(clReleaseProgram(headers[i]));
    folder_remove(&folder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_and_libraries_link_from_their_binaries),
        cmocka_unit_test(the_binary_of_an_object_builds),
        cmocka_unit_test(a_failed_link_has_a_log),
        cmocka_unit_test(bad_links_do_not_begin),
        cmocka_unit_test(embedded_headers_come_before_folders),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
