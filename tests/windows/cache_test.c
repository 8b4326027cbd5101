/* The cache on Windows, where a file that is loaded can be neither removed nor replaced. */
#include "driver/compiler/cache.h"

#include "base/os/windows/win32.h"
#include "tests/programs/hosts.h"

#include <sddl.h>
#include <stdlib.h>
#include <string.h>

#define DATA "Zoë's 織 data"
#define CACHE DATA "/weft/cache"

struct listing {
    size_t count;
    char paths[16][MOST_PATH_BYTES];
    const char *folder;
};

static void note(const char *name, void *state)
{
    struct listing *listing = state;
    if (*name != '.' && listing->count < COUNT_OF(listing->paths))
        snprintf(listing->paths[listing->count++], MOST_PATH_BYTES, "%s/%s", listing->folder, name);
}

static const struct listing *list(const char *folder)
{
    static struct listing listing;
    listing = (struct listing){.folder = folder};
    folder_list(folder, note, &listing);
    return &listing;
}

static size_t count_loaded(const char *folder)
{
    size_t count = 0;
    const struct listing *listing = list(folder);
    for (size_t i = 0; i < listing->count; i++) {
        wchar_t *path = wide_path(listing->paths[i]);
        count += GetModuleHandleW(path) != NULL;
        free(path);
    }
    return count;
}

static int set_up(void **state)
{
    int error = hosts_set_up(state);
    unsetenv("WEFT_CACHE_DIR");
    setenv("LOCALAPPDATA", path_in(&scratch, DATA), 1);
    setenv("TMP", scratch.path, 1);
    return error;
}

static cl_program running_program(void)
{
    cl_program program = build_program("kernel void k(global int *out) { *out = 9; }", NULL);
    assert_int_equal(result_of(program), 9);
    return program;
}

static void racing_hosts_leave_a_warm_cache_under_localappdata(void **state)
{
    (void)state;
    pid_t hosts[4];
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        hosts[i] = start_host(two_programs);
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        await_host(hosts[i]);
    assert_in_range(list(CACHE)->count, 4, 10); /* with any that were moved aside */
    run_host(two_programs_without_a_compiler);
}

static void a_path_may_be_longer_than_max_path(void **state)
{
    (void)state;
    char path[MOST_PATH_BYTES];
    snprintf(path, sizeof path, "%s\\%0150d\\%0150d", scratch.path, 1, 2);
    setenv("WEFT_CACHE_DIR", path, 1);
    run_host(two_programs);
    run_host(two_programs_without_a_compiler);
}

static void damaged_entries_are_replaced(void **state)
{
    (void)state;
    run_host(two_programs);
    const struct listing *entries = list(CACHE);
    assert_int_equal(entries->count, 4);
    for (size_t i = 0; i < entries->count; i++)
        assert_true(file_append(entries->paths[i], (struct bytes){"damage", 6}));
    run_host(two_programs);
    run_host(two_programs_without_a_compiler);
}

static void changing_files_in_use(void)
{
    cl_program program = running_program();
    assert_int_equal(count_loaded(CACHE), 1);
    assert_int_not_equal(cache_trim(0), 0);
    const struct listing *left = list(CACHE);
    assert_int_equal(left->count, 1);
    assert_true(file_replace(left->paths[0], (struct bytes){"new", 3}, (struct bytes){0}));
    assert_int_equal(file_status(left->paths[0]).bytes, 3);
    assert_int_equal(result_of(program), 9);
    running_program();
}

static void an_entry_in_use_is_spared_by_trimming_and_can_be_replaced(void **state)
{
    (void)state;
    run_host(changing_files_in_use);
    assert_int_equal(cache_trim(0), 0);
    assert_int_equal(list(CACHE)->count, 0);
}

static void loading_copies(void)
{
    for (int i = 0; i < 5; i++)
        assert_gives(i);
    running_program();
    assert_int_equal(count_loaded(CACHE), 0);
    assert_in_range(list("weft-kernels")->count, 1, 3);
    assert_int_equal(count_loaded("weft-kernels"), list("weft-kernels")->count);
}

static void without_a_cache_copies_do_not_pile_up(void **state)
{
    (void)state;
    assert_true(file_replace("weft-kernels/old.dll", (struct bytes){"MZ", 2}, (struct bytes){0}));
    HANDLE old = handle_open("weft-kernels/old.dll", GENERIC_WRITE, OPEN_EXISTING, 0);
    assert_true(SetFileTime(old, NULL, NULL, &(FILETIME){.dwHighDateTime = 30000000}));
    handle_close(old);
    write_text("file", "");
    setenv("WEFT_CACHE_DIR", "file/cache", 1);
    run_host(loading_copies);
}

static void a_folder_that_others_can_write_is_not_private(void **state)
{
    (void)state;
    PSECURITY_DESCRIPTOR open_to_all;
    assert_true(ConvertStringSecurityDescriptorToSecurityDescriptorA(
        "D:(A;;FA;;;WD)", SDDL_REVISION_1, &open_to_all, NULL));
    assert_true(CreateDirectoryA("open", NULL) && folder_is_private("open"));
    assert_true(SetFileSecurityA("open", DACL_SECURITY_INFORMATION, open_to_all));
    assert_false(folder_is_private("open"));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, hosts_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_entry_in_use_is_spared_by_trimming_and_can_be_replaced),
        TEST(racing_hosts_leave_a_warm_cache_under_localappdata),
        TEST(a_path_may_be_longer_than_max_path),
        TEST(damaged_entries_are_replaced),
        TEST(without_a_cache_copies_do_not_pile_up),
        TEST(a_folder_that_others_can_write_is_not_private),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
