/* In a file of its own, so that only programs depend on the shell's DLL. */
#include "base/os/system.h"
#include "base/os/windows/win32.h"

#include <shellapi.h>

char **system_arguments(char **given)
{
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int i = 0; i < count && given[i]; i++) {
        char *narrow = narrow_text(wide[i]);
        given[i] = narrow ? narrow : given[i];
    }
    LocalFree((void *)wide);
    return given;
}
