#include "emulator.h"

#include "base/os/file.h"
#include "guest.h"
#include "tests/support/session.h"
#include "trap_words.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct expectation {
    const struct trap *trap;
    enum arguments arguments;
    struct trap_words words;
};

static struct buffer launches, expectations;

struct weft_range emulator_range(const struct trap *trap)
{
    const struct range *given = &trap->range;
    struct weft_range range = {0};
    for (size_t d = 0; d < 3; d++) {
        range.dimensions += given->global_size[d] > 0;
        range.offset[d] = given->offset[d];
        range.global_size[d] = given->global_size[d] ? given->global_size[d] : 1;
        range.local_size[d] = given->local_size[d] ? given->local_size[d] : range.global_size[d];
        range.group_count[d] = (range.global_size[d] - 1) / range.local_size[d] + 1;
    }
    return range;
}

void emulator_add(const struct trap *trap, enum arguments arguments, struct bytes shared_object)
{
    static uint32_t *far;
    far = far ? far : trap_map_far();
    struct expectation expectation = {.trap = trap, .arguments = arguments};
    trap_words_init(&expectation.words, trap, arguments, far);
    buffer_append(&expectations, &expectation, sizeof expectation);

    struct guest_launch launch = {.arguments = arguments,
                                  .object_bytes = shared_object.size,
                                  .range = emulator_range(trap),
                                  .far_word = trap_far_word};
    snprintf(launch.name, sizeof launch.name, "%s", trap->name);
    memcpy(launch.out, expectation.words.before, sizeof launch.out);
    memcpy(launch.in, expectation.words.in, sizeof launch.in);
    memcpy(launch.far[0], far, sizeof launch.far[0]);
    memcpy(launch.far[1], far + trap_far_word, sizeof launch.far[1]);
    buffer_append(&launches, &launch, sizeof launch);
    buffer_append(&launches, shared_object.data, shared_object.size);
}

static void run_guest(char *const *command, FILE *output)
{
    int input = scratch_file_open(buffer_bytes(&launches)).descriptor;
    assert_int_equal(lseek(input, 0, SEEK_SET), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
    pid_t guest = 0;
    int status = 0;
    assert_int_equal(posix_spawn(&guest, command[0], &actions, NULL, command, environ), 0);
    assert_int_equal(waitpid(guest, &status, 0), guest);
    assert_int_equal(status, 0);
    posix_spawn_file_actions_destroy(&actions);
    close(input);
}

void emulator_check(const char *cpu)
{
    char *const command[] = {GUEST_COMMAND NULL};
    if (!command[0])
        skip();
    setenv("QEMU_CPU", cpu, 1);
    FILE *output = tmpfile();
    assert_non_null(output);
    run_guest(command, output);
    const struct expectation *expected = (const struct expectation *)expectations.data;
    for (size_t i = 0; i < expectations.size / sizeof *expected; i++) {
        uint32_t actual[TRAP_WORDS];
        assert_int_equal(pread(fileno(output), actual, sizeof actual, (off_t)(i * sizeof actual)),
                         sizeof actual);
        trap_words_check(&expected[i].words, expected[i].trap, expected[i].arguments, actual);
    }
    fclose(output);
    buffer_finish(&launches);
    buffer_finish(&expectations);
}
