/* For tests in which each host is a process of its own. The test's process never opens the driver,
 * so it can choose the settings of each. */
#pragma once

#include "tests/programs/building.h"

#include <sys/types.h>

/* The working folder during a test. The cache is new/cache inside it. */
extern struct folder scratch;

int hosts_set_up(void **state);
int hosts_tear_down(void **state);
#define TEST_WITH_HOSTS(name) cmocka_unit_test_setup_teardown(name, hosts_set_up, hosts_tear_down)

/* A host runs in an open session. The test fails if one of the host's assertions does. On Windows
 * it inherits only the environment and the working folder. */
pid_t start_host(void (*host)(void));
void await_host(pid_t child);
void run_host(void (*host)(void));

/* A compiler that one of the hosts started, or 0. On Windows a host finds only its own. */
pid_t own_compiler(void);
void await_no_compiler(void);
void adopt_compilers(void); /* for hosts_set_up */

/* On Windows, only the last part of the pattern may have a wildcard. */
size_t count_matching(const char *pattern);

/* Builds and runs a program that differs with the number. */
void assert_gives(int number);

/* Hosts. The second finds all that the first has left in the cache. */
void two_programs(void);
void two_programs_without_a_compiler(void);
