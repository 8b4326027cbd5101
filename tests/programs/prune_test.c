/* An executable keeps nothing that its kernels have no use for, and all that they have. */
#include "base/message.h"
#include "tests/programs/building.h"
#include "weft/binary.h"

#include <stdio.h>
#include <stdlib.h>

static size_t size_of(cl_program program)
{
    size_t size;
    free(binary_of(program, &size));
    return size;
}

static void unreached_functions_leave_the_binary(void **state)
{
    (void)state;
    const char *source = "#define X4(s) s s s s\n"
                         "int unused(int x) { X4(X4(X4(X4(X4(x = x * x + 1;))))) return x; }"
                         "int used(int x) { return x + 4; }"
                         "kernel void k(global int *out) { *out = used(*out); }";
    cl_program object = program_of(source), built = build_program(source, NULL);
    assert_success(clCompileProgram(object, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    cl_program linked = clLinkProgram(session.context, 0, NULL, NULL, 1, &object, NULL, NULL, NULL);
    const cl_program executables[] = {built, linked};
    for (size_t i = 0; i < COUNT_OF(executables); i++) {
        assert_true(size_of(executables[i]) < size_of(object) / 4);
        assert_int_equal(result_of(executables[i]), 4);
        assert_success(clReleaseProgram(executables[i]));
    }
    assert_success(clReleaseProgram(object));
}

static bool observes_groups(const char *body)
{
    enum { HEADER_BYTES = 32 };
    char source[512];
    snprintf(source, sizeof source,
             "int first(int x, int y) { return x; }"
             "kernel void k(global int *out) { int id = get_local_id(0), copy = id; %s }",
             body);
    cl_program program = build_program(source, NULL);
    size_t size;
    char *binary = (char *)binary_of(program, &size);
    struct bytes message = {binary + HEADER_BYTES, size - HEADER_BYTES};
    uint64_t flags = message_number(message_get(message, WEFT_PROGRAM_KERNEL), WEFT_KERNEL_FLAGS);
    free(binary);
    assert_success(clReleaseProgram(program));
    return flags & WEFT_KERNEL_OBSERVES_GROUPS;
}

static void an_ignored_local_id_leaves_the_groups_free(void **state)
{
    (void)state;
    assert_false(observes_groups("*out = 1;"));
    assert_false(observes_groups("*out = first(1, copy);"));
    assert_true(observes_groups("*out = first(copy, 1);"));
    assert_true(observes_groups("int *place = &copy; *out = *place;"));
    assert_true(observes_groups("id = copy; if (id) *out = 1;"));
    assert_true(observes_groups("*out = abs(copy);"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unreached_functions_leave_the_binary),
        cmocka_unit_test(an_ignored_local_id_leaves_the_groups_free),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
