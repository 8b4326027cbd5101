/* Checks one scenario, or lists them all.
 *
 *     model [SCENARIO [PREEMPTIONS]]
 */
#include "scheduler/scheduler.h"
#include "tests/model/explore.h"
#include "tests/model/scenarios.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

int main(int count, char **words)
{
    const struct scenario *scenario = scenarios;
    for (; scenario->name && (count < 2 || strcmp(scenario->name, words[1]) != 0); scenario++)
        if (count < 2)
            puts(scenario->name);
    if (count < 2)
        return 0;
    if (!scenario->name)
        errx(2, "there is no scenario %s", words[1]);
    struct affinity_setting affinity = {.mode = scenario->is_unpinned ? AFFINITY_OFF : AFFINITY_ON};
    if (!virtual_machine_create(scenario->machine, &affinity))
        errx(2, "hwloc cannot make %s", scenario->machine);
    scheduler_team();
    unsigned bound = count > 2 ? (unsigned)strtoul(words[2], NULL, 10) : scenario->preemptions;
    unsigned long long states = explore(scenario->host, bound);
    if (bound == UNBOUNDED)
        printf("%s: %llu states, all schedules\n", scenario->name, states);
    else
        printf("%s: %llu states, preemptions up to %u\n", scenario->name, states, bound);
    return 0;
}
