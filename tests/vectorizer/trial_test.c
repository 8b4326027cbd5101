/* A trial's verdict, from times that the test makes up, and the order of candidates. */
#include "driver/code/tuning.h"
#include "tests/support/session.h"

enum { GROUPS = 8, MOST_HEATS = 100 };

/* The nanoseconds that a side takes for a group, in each heat. */
typedef uint64_t pace(bool is_candidate, unsigned heat);

static enum verdict verdict_of(pace *pace_of, unsigned *heats)
{
    struct trial trial;
    trial_open(&trial);
    for (*heats = 0; !trial_verdict(&trial) && *heats < MOST_HEATS; ++*heats)
        for (int side = 0; side < 2; side++) {
            uint64_t groups = GROUPS * (1 + (uint64_t)side);
            trial_count(&trial, side, groups, groups * pace_of(side, *heats));
        }
    return trial_verdict(&trial);
}

static uint64_t faster(bool is_candidate, unsigned heat)
{
    (void)heat;
    return is_candidate ? 9000 : 10000;
}

static uint64_t faster_but_once_descheduled(bool is_candidate, unsigned heat)
{
    return is_candidate && heat == 2 ? 10000000 : faster(is_candidate, heat);
}

static uint64_t equal_but_noisy(bool is_candidate, unsigned heat)
{
    return is_candidate ? 9000 + 1000 * (heat % 3) : 10000;
}

static uint64_t slower(bool is_candidate, unsigned heat)
{
    return faster(!is_candidate, heat);
}

static uint64_t far_slower(bool is_candidate, unsigned heat)
{
    (void)heat;
    return is_candidate ? 50000 : 10000;
}

static void only_a_faster_candidate_wins(void **state)
{
    (void)state;
    unsigned heats;
    assert_int_equal(verdict_of(faster, &heats), VERDICT_FASTER);
    assert_int_equal(verdict_of(faster_but_once_descheduled, &heats), VERDICT_FASTER);
    assert_int_equal(verdict_of(equal_but_noisy, &heats), VERDICT_SLOWER);
}

static void a_hopeless_candidate_loses_sooner(void **state)
{
    (void)state;
    unsigned near, far;
    assert_int_equal(verdict_of(slower, &near), VERDICT_SLOWER);
    assert_int_equal(verdict_of(far_slower, &far), VERDICT_SLOWER);
    assert_true(far < near);
}

static void short_pieces_are_added_up(void **state)
{
    (void)state;
    struct trial trial;
    trial_open(&trial);
    unsigned pieces = 0;
    for (; !trial_verdict(&trial); pieces++)
        trial_count(&trial, pieces % 2, 1, pieces % 2 ? 50 : 100);
    assert_int_equal(trial_verdict(&trial), VERDICT_FASTER);
    assert_true(pieces > 1000);
}

static struct version *add_version(struct tuning *tuning, uint32_t choices, uint32_t long_shots)
{
    struct version *version = &tuning->versions[tuning->version_count++];
    version->choices = choices;
    version->machine_code.code.candidates =
        (WEFT_CHOICE_SCALAR | WEFT_CHOICE_WIDER | WEFT_CHOICE_TRANSPOSED) & ~choices;
    version->machine_code.code.long_shots = long_shots;
    return version;
}

static void scalar_code_is_tried_once(void **state)
{
    (void)state;
    struct tuning tuning = {0};
    tuning.best = add_version(&tuning, 0, 0);
    assert_int_equal(tuning_next_choice(&tuning), WEFT_CHOICE_SCALAR);
    add_version(&tuning, WEFT_CHOICE_SCALAR, 0);
    assert_int_equal(tuning_next_choice(&tuning), WEFT_CHOICE_WIDER);
    tuning.best = add_version(&tuning, WEFT_CHOICE_WIDER, 0);
    assert_int_equal(tuning_next_choice(&tuning), WEFT_CHOICE_TRANSPOSED);
    add_version(&tuning, WEFT_CHOICE_WIDER | WEFT_CHOICE_TRANSPOSED, 0);
    assert_int_equal(tuning_next_choice(&tuning), 0);
}

static void a_long_shot_comes_last(void **state)
{
    (void)state;
    const uint32_t order[] = {WEFT_CHOICE_WIDER, WEFT_CHOICE_TRANSPOSED, WEFT_CHOICE_SCALAR, 0};
    struct tuning tuning = {0};
    tuning.best = add_version(&tuning, 0, WEFT_CHOICE_SCALAR);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        assert_int_equal(tuning_next_choice(&tuning), order[i]);
        add_version(&tuning, order[i], 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_faster_candidate_wins),
        cmocka_unit_test(a_hopeless_candidate_loses_sooner),
        cmocka_unit_test(short_pieces_are_added_up),
        cmocka_unit_test(scalar_code_is_tried_once),
        cmocka_unit_test(a_long_shot_comes_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
