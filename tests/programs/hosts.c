/* All but starting hosts and finding compilers, which each system's folder has. */
#include "tests/programs/hosts.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct folder scratch;

static const char *const changed_settings[] = {
    "WEFT_CACHE_SIZE", "WEFT_COMPILE_SECONDS", "WEFT_COMPILE_MEMORY", "WEFT_DUMP", "WEFT_LOG",
    "WEFT_WIDTH"};

int hosts_set_up(void **state)
{
    (void)state;
    adopt_compilers();
    scratch = folder_create();
    setenv("WEFT_CACHE_DIR", path_in(&scratch, "new/cache"), 1);
    for (size_t i = 0; i < COUNT_OF(changed_settings); i++)
        unsetenv(changed_settings[i]);
    setenv("WEFT_TUNING", "0", 1);
    return chdir(scratch.path);
}

void run_host(void (*host)(void))
{
    await_host(start_host(host));
}

void await_no_compiler(void)
{
    for (int tries = 0; own_compiler() && tries < 2000; tries++)
        usleep(5000);
    assert_int_equal(own_compiler(), 0);
}

int hosts_tear_down(void **state)
{
    (void)state;
    await_no_compiler();
    assert_int_equal(chdir(WEFT_BUILD_FOLDER), 0);
    folder_remove(&scratch);
    return 0;
}

void assert_gives(int number)
{
    char options[32];
    snprintf(options, sizeof options, "-DX=%d", number);
    assert_int_equal(result_of_source("kernel void k(global int *out) { *out = X; }", options),
                     number);
}

void two_programs(void)
{
    assert_gives(1);
    assert_gives(2);
}

void two_programs_without_a_compiler(void)
{
    two_programs();
    assert_int_equal(own_compiler(), 0);
}
