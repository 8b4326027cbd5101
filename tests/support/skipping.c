/* cmocka counts a skipped case as passed, so the linker sends two of its calls through here. */
#include "tests/support/skipping.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

void __real__skip(const char *file, int line);
int __real__cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count,
                                   CMFixtureFunction set_up, CMFixtureFunction tear_down);

static bool has_skipped;

void __wrap__skip(const char *file, int line)
{
    has_skipped = true;
    __real__skip(file, line);
}

int __wrap__cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count,
                                   CMFixtureFunction set_up, CMFixtureFunction tear_down)
{
    if (__real__cmocka_run_group_tests(name, tests, count, set_up, tear_down))
        return EXIT_FAILURE;
    return has_skipped ? EXIT_SKIPPED : EXIT_SUCCESS;
}

void choose_for_named_cpu(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2")) {
        setenv("WEFT_CPU", "x86-64-v3", 1);
        return;
    }
#endif
    print_message("skipped: this machine cannot run code for x86-64-v3\n");
    exit(EXIT_SKIPPED);
}

void skip_if_emulated(void)
{
#if defined WEFT_EMULATED && defined __linux__
    __wrap__skip(__FILE__, __LINE__);
#endif
}
