/* The subcommands of `weft`. Each takes the arguments after its name, which end with NULL, and
 * returns the exit status. */
#pragma once

enum { EXIT_USAGE = 2 };

int run_command(char **arguments);
int check_command(char **arguments);
int info_command(char **arguments);
int explain_command(char **arguments);
int cache_command(char **arguments);
int register_command(char **arguments);
int unregister_command(char **arguments);

/* Says what is wrong with the command line, and returns EXIT_USAGE. */
__attribute__((format(printf, 1, 2))) int usage_error(const char *format, ...);
