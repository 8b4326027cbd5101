/* The `weft` command's line. */
#include "base/os/system.h"
#include "cli/commands.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const char help[] =
    "usage: weft run PROGRAM [ARGUMENT...]  run a program with Weft as its only OpenCL driver\n"
    "       weft check [--json FILE] PROGRAM [ARGUMENT...]\n"
    "                                       run it with its kernels checked, and fail on a report\n"
    "       weft info                       show threads and settings, and check the installation\n"
    "       weft register [--system | --conda [FOLDER]]\n"
    "                                       let every program find Weft: in the active conda\n"
    "                                       environment if there is one, or else on the system\n"
    "       weft unregister [--system | --conda [FOLDER]]\n"
    "                                       undo that\n"
    "       weft cache [clear]              show or clear the kernel cache\n"
    "       weft explain [OPTION...] FILE [BUILD_OPTION...]\n"
    "                                       say how each kernel of a source file is vectorized\n"
    "         --kernel NAME                 only this kernel\n"
    "         --local X[,Y[,Z]]             for work-groups of this size\n"
    "         --ir, --assembly              and print the code\n"
    "       weft --help | --version\n";

int usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("weft: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\n%s", help);
    return EXIT_USAGE;
}

int main(int count, char **arguments)
{
    static const struct {
        const char *name;
        int (*run)(char **arguments);
    } commands[] = {{"run", run_command},
                    {"check", check_command},
                    {"info", info_command},
                    {"register", register_command},
                    {"unregister", unregister_command},
                    {"cache", cache_command},
                    {"explain", explain_command}};

    arguments = system_arguments(arguments);
    if (count < 2)
        return usage_error("a command is missing");
    if (strcmp(arguments[1], "--version") == 0)
        return puts("weft " WEFT_VERSION) < 0;
    for (int i = 1; i < count && i < 3; i++)
        if (strcmp(arguments[i], "--help") == 0 || strcmp(arguments[i], "-h") == 0)
            return fputs(help, stdout) < 0;
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(arguments[1], commands[i].name) == 0)
            return commands[i].run(arguments + 2);
    return usage_error("there is no command '%s'", arguments[1]);
}
