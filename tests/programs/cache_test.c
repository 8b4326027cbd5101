/* The cache under races, damage and folders that cannot be written. */
#include "driver/compiler/cache.h"
#include "tests/programs/linux/hosts.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

static void racing_hosts_leave_a_warm_private_cache(void **state)
{
    (void)state;
    pid_t hosts[6];
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        hosts[i] = start_host(two_programs);
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        await_host(hosts[i]);
    await_no_compiler();
    assert_int_equal(count_matching("new/cache/*"), 4);
    struct stat status;
    assert_int_equal(stat("new/cache", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, S_IRWXU);
    run_host(two_programs_without_a_compiler);
}

static void damaged_entries_are_replaced(void **state)
{
    (void)state;
    run_host(two_programs);
    glob_t entries = matching("new/cache/*");
    assert_int_equal(entries.gl_pathc, 4);
    char **paths = entries.gl_pathv;
    int file = open(paths[0], O_WRONLY);
    assert_int_equal(pwrite(file, "damage", 6, 200), 6);
    close(file);
    assert_int_equal(truncate(paths[1], 100), 0);
    assert_int_equal(rename(paths[2], paths[3]), 0);
    write_text(paths[2], "");
    globfree(&entries);
    run_host(two_programs);
    await_no_compiler();
    run_host(two_programs_without_a_compiler);
}

static void two_live_programs(void)
{
    cl_program first = build_program("kernel void k(global int *out) { *out = 1; }", NULL);
    assert_int_equal(result_of(first), 1);
    assert_gives(2);
    assert_int_equal(result_of(first), 1);
}

/* Small files stand in for a disk that fills up after the compiler has started. */
static void two_programs_on_a_full_disk(void)
{
    assert_gives(3);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100}), 0);
    cl_kernel kernel = build_kernel("kernel void k(void) {}", NULL, "k");
    /* The limit holds for files in memory too, so the code cannot be loaded. */
    assert_success(clEnqueueTask(session.queue, kernel, 0, NULL, NULL));
    assert_status(clFinish(session.queue), CL_OUT_OF_RESOURCES);
}

static void a_cache_that_cannot_be_written_is_no_obstacle(void **state)
{
    (void)state;
    run_host(two_programs_on_a_full_disk);
    assert_int_equal(count_matching("new/cache/*"), 2);
    write_text("file", "");
    setenv("WEFT_CACHE_DIR", path_in(&scratch, "file/cache"), 1);
    run_host(two_live_programs);
}

/* Root then obeys a folder's mode like any other user. */
static void give_up_overriding_modes(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];
    assert_int_equal(syscall(SYS_capget, &header, sets), 0);
    sets[CAP_TO_INDEX(CAP_DAC_OVERRIDE)].effective &= ~CAP_TO_MASK(CAP_DAC_OVERRIDE);
    assert_int_equal(syscall(SYS_capset, &header, sets), 0);
}

static void old_and_new_programs_without_writing(void)
{
    give_up_overriding_modes();
    assert_int_equal(mkdir("new/cache/probe", S_IRWXU), -1);
    assert_int_equal(errno, EACCES);
    two_programs_without_a_compiler();
    assert_gives(3);
}

static void a_read_only_cache_serves_what_it_has(void **state)
{
    (void)state;
    run_host(two_programs);
    await_no_compiler();
    assert_int_equal(chmod("new/cache", S_IRUSR | S_IXUSR), 0);
    run_host(old_and_new_programs_without_writing);
    assert_int_equal(chmod("new/cache", S_IRWXU), 0);
    assert_int_equal(count_matching("new/cache/*"), 4);
}

static void losing_the_cache(void)
{
    cl_program program = build_program("kernel void k(global int *out) { *out = 1; }", NULL);
    assert_int_equal(result_of(program), 1);
    folder_remove(&(struct folder){"new"});
    assert_int_equal(result_of(program), 1);
    assert_gives(2);
}

static void a_cache_that_is_deleted_in_use_comes_back(void **state)
{
    (void)state;
    run_host(losing_the_cache);
    assert_int_equal(count_matching("new/cache/*"), 2);
}

static bool pretends_nfs;

/* The copy of the cache's code that is linked into this test calls this one. */
int statfs(const char *file, struct statfs *buf)
{
    int result = (int)syscall(SYS_statfs, file, buf);
    buf->f_type = pretends_nfs ? NFS_SUPER_MAGIC : TMPFS_MAGIC;
    return result;
}

static void moving_the_cache_to_nfs(void)
{
    const struct digest key = {1, 2};
    assert_true(cache_write(key, (struct bytes){"code", 4}));
    char *path = cache_trusted_path(key);
    assert_non_null(path);
    free(path);
    pretends_nfs = true;
    assert_null(cache_trusted_path(key));
}

static void entries_on_nfs_are_not_mapped(void **state)
{
    (void)state;
    run_host(moving_the_cache_to_nfs);
}

static void the_cache_keeps_to_its_size_and_its_own_files(void **state)
{
    (void)state;
    setenv("WEFT_CACHE_DIR", scratch.path, 1);
    setenv("WEFT_CACHE_SIZE", "32K", 1);
    write_text("notes.weft", "");
    run_host(many_programs);
    assert_in_range(count_matching("*"), 3, 9);
    assert_int_equal(access("notes.weft", F_OK), 0);
}

static void changing_headers(void)
{
    const char *source = "#include \"x.h\"\nkernel void k(global int *out) { *out = X; }";
    const char *options = "-Ifirst -I\"second one\"";
    mkdir("second one", S_IRWXU);
    write_text("second one/x.h", "#define X 1");
    assert_int_equal(result_of_source(source, options), 1);
    write_text("second one/x.h", "#define X 2");
    assert_int_equal(result_of_source(source, options), 2);
    mkdir("first", S_IRWXU);
    assert_int_equal(result_of_source(source, options), 2);
    write_text("first/x.h", "#define X 3");
    assert_int_equal(result_of_source(source, options), 3);
    assert_int_equal(chdir("second one"), 0);
    assert_int_equal(result_of_source(source, options), 2);
    assert_int_equal(unlink("x.h"), 0);
    assert_status(try_source(source, options), CL_BUILD_PROGRAM_FAILURE);
}

static void a_header_that_changes_or_is_shadowed_is_noticed(void **state)
{
    (void)state;
    run_host(changing_headers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_WITH_HOSTS(racing_hosts_leave_a_warm_private_cache),
        TEST_WITH_HOSTS(damaged_entries_are_replaced),
        TEST_WITH_HOSTS(a_cache_that_cannot_be_written_is_no_obstacle),
        TEST_WITH_HOSTS(a_read_only_cache_serves_what_it_has),
        TEST_WITH_HOSTS(a_cache_that_is_deleted_in_use_comes_back),
        TEST_WITH_HOSTS(entries_on_nfs_are_not_mapped),
        TEST_WITH_HOSTS(the_cache_keeps_to_its_size_and_its_own_files),
        TEST_WITH_HOSTS(a_header_that_changes_or_is_shadowed_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
