/* Settings as people type them, and the table in the docs. */
#include "base/settings.h"

#include "base/log.h"
#include "tests/support/session.h"

#include <stdlib.h>
#include <string.h>

static const char *const *environment;
static struct settings result;
static char warnings[1024];

static const char *look_up(const char *name)
{
    for (const char *const *entry = environment; *entry; entry += 2)
        if (strcmp(*entry, name) == 0)
            return entry[1];
    return NULL;
}

static void read_from(const char *const *entries)
{
    environment = entries;
    *warnings = '\0';
    FILE *stream = fmemopen(warnings, sizeof warnings, "w");
    settings_read(&result, look_up, stream);
    fclose(stream);
    environment = NULL;
}

#define READ(...) read_from((const char *const[]){__VA_ARGS__, NULL})

static void unset_and_empty_values_give_the_defaults(void **state)
{
    (void)state;
    READ("WEFT_THREADS", "", "WEFT_CPU", " ");
    assert_int_equal(result.threads, 0);
    assert_null(result.cpu);
    assert_int_equal(result.affinity.mode, AFFINITY_AUTOMATIC);
    assert_true(result.cache);
    assert_int_equal(result.cache_bytes, 1 << 30);
    assert_int_equal(result.compile_seconds, 600);
    assert_int_equal(result.compile_bytes, 8ULL << 30);
    assert_int_equal(result.log, 0);
    assert_string_equal(warnings, "");
}

static void case_and_blanks_do_not_matter(void **state)
{
    (void)state;
    READ("WEFT_THREADS", " 12\r", "WEFT_CACHE", "Off", "WEFT_LOG", "Errors, CACHE",
         "WEFT_CACHE_SIZE", "64 m", "WEFT_WIDTH", "32");
    assert_int_equal(result.threads, 12);
    assert_false(result.cache);
    assert_int_equal(result.log, LOG_ERRORS | LOG_CACHE);
    assert_int_equal(result.cache_bytes, 64 << 20);
    assert_int_equal(result.width, 32);
    assert_string_equal(warnings, "");
}

static void affinity_is_a_switch_or_a_list(void **state)
{
    (void)state;
    READ("WEFT_AFFINITY", "0");
    assert_int_equal(result.affinity.mode, AFFINITY_OFF);
    READ("WEFT_AFFINITY", "1");
    assert_int_equal(result.affinity.mode, AFFINITY_ON);
    READ("WEFT_AFFINITY", "1-1");
    assert_int_equal(result.affinity.mode, AFFINITY_LIST);
    READ("WEFT_AFFINITY", "0-3, 8,2");
    const uint16_t cpus[] = {0, 1, 2, 3, 8};
    assert_int_equal(result.affinity.cpu_count, COUNT_OF(cpus));
    assert_memory_equal(result.affinity.cpus, cpus, sizeof cpus);
}

static void aliases_count_unless_the_own_name_is_set(void **state)
{
    (void)state;
    READ("POCL_MAX_PTHREAD_COUNT", "3", "POCL_AFFINITY", "1", "POCL_KERNEL_CACHE", "0",
         "POCL_CACHE_DIR", "/a b", "POCL_EXTRA_BUILD_FLAGS", "-DX=1");
    assert_int_equal(result.threads, 3);
    assert_int_equal(result.affinity.mode, AFFINITY_ON);
    assert_false(result.cache);
    assert_string_equal(result.cache_folder, "/a b");
    assert_string_equal(result.build_flags, "-DX=1");
    READ("POCL_CPU_MAX_CU_COUNT", "5");
    assert_int_equal(result.threads, 5);
    READ("POCL_CPU_MAX_CU_COUNT", "5", "WEFT_THREADS", "2");
    assert_int_equal(result.threads, 2);
}

static void a_target_is_described_in_either_drivers_words(void **state)
{
    (void)state;
    READ("WEFT_DEVICE_TYPE", "GPU, accelerator", "WEFT_MEMORY_LIMIT", "512M", "WEFT_LOCAL_MEMORY",
         "48K");
    assert_int_equal(result.device_types, DEVICE_GPU | DEVICE_ACCELERATOR);
    assert_int_equal(result.memory_bytes, 512 << 20);
    assert_int_equal(result.local_bytes, 48 << 10);
    READ("POCL_MEMORY_LIMIT", "4", "POCL_CPU_LOCAL_MEM_SIZE", "65536", "POCL_MAX_WORK_GROUP_SIZE",
         "256");
    assert_int_equal(result.memory_bytes, UINT64_C(4) << 30);
    assert_int_equal(result.local_bytes, 65536);
    assert_int_equal(result.most_group_items, 256);
}

static void a_bad_value_gets_one_warning_and_the_default(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"WEFT_THREADS", "0"},
        {"WEFT_THREADS", "-1"},
        {"WEFT_THREADS", "1025"},
        {"WEFT_THREADS", "4x"},
        {"WEFT_WIDTH", "12"},
        {"WEFT_CACHE", "maybe"},
        {"WEFT_AFFINITY", "3-1"},
        {"WEFT_AFFINITY", "0,,2"},
        {"WEFT_AFFINITY", "0-9999"},
        {"POCL_AFFINITY", "2-"},
        {"WEFT_LOG", "errors,erors"},
        {"WEFT_CACHE_SIZE", "99999999999999999999"},
        {"WEFT_CACHE_SIZE", "1 pint"},
        {"WEFT_CACHE_SIZE", "1iB"},
        {"WEFT_CACHE_DIR", "~/cache"},
        {"WEFT_TRACE", "~/trace.json"},
        {"WEFT_DUMP", WEFT_BUILD_FOLDER "/weft.icd"},
        {"WEFT_CACHE_SIZE", "99999999999999G"},
        {"WEFT_COMPILE_SECONDS", "0"},
        {"WEFT_COMPILE_MEMORY", "8"},
        {"WEFT_DEVICE_TYPE", "gpu,fpga"},
        {"WEFT_DEVICES", "65"},
        {"WEFT_MAX_GROUP_SIZE", "8193"},
        {"WEFT_LOCAL_MEMORY", "48"},
        {"WEFT_LOCAL_MEMORY", "3M"},
        {"WEFT_MEMORY_LIMIT", "5000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        READ(cases[i][0], cases[i][1]);
        assert_non_null(strstr(warnings, cases[i][0]));
        assert_non_null(strstr(warnings, cases[i][1]));
        assert_string_equal(strchr(warnings, '\n'), "\n");
        assert_true(result.cache && result.cache_bytes == 1 << 30);
        assert_false(result.cache_folder || result.trace || result.dump_folder);
        assert_false(result.threads || result.width || result.log || result.affinity.mode);
    }
}

static void the_docs_hold_the_table(void **state)
{
    (void)state;
    static char page[1 << 14], table[1 << 14];
    FILE *file = fopen(WEFT_SOURCE_FOLDER "/docs/reference/settings.md", "r");
    assert_true(file && fread(page, 1, sizeof page - 1, file) > 0);
    if (file)
        fclose(file);
    file = fmemopen(table, sizeof table, "w");
    settings_document(file);
    fclose(file);
    if (!strstr(page, table)) {
        fputs(table, stderr);
        fail_msg("the table in docs/reference/settings.md must be the one above");
    }
}

static void usual_spellings_are_understood(void **state)
{
    (void)state;
    static const char *const sizes[] = {"65536K", "64MB", "64 MiB", "64mb", "67108864 B"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        READ("WEFT_CACHE_SIZE", sizes[i]);
        assert_int_equal(result.cache_bytes, 64 << 20);
    }
    READ("WEFT_CACHE_SIZE", "2T", "WEFT_CPU", "Native", "WEFT_DUMP", WEFT_BUILD_FOLDER);
    assert_int_equal(result.cache_bytes, UINT64_C(2) << 40);
    assert_null(result.cpu);
    assert_string_equal(result.dump_folder, WEFT_BUILD_FOLDER);
    assert_string_equal(warnings, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unset_and_empty_values_give_the_defaults),
        cmocka_unit_test(case_and_blanks_do_not_matter),
        cmocka_unit_test(affinity_is_a_switch_or_a_list),
        cmocka_unit_test(aliases_count_unless_the_own_name_is_set),
        cmocka_unit_test(a_target_is_described_in_either_drivers_words),
        cmocka_unit_test(a_bad_value_gets_one_warning_and_the_default),
        cmocka_unit_test(the_docs_hold_the_table),
        cmocka_unit_test(usual_spellings_are_understood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
