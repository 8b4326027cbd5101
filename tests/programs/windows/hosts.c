/* There is no fork, so a host is this program again, told where its function lies. */
#include "tests/programs/hosts.h"

#include "base/os/windows/win32.h"

#include <direct.h>
#include <process.h>
#include <stdlib.h>
#include <string.h>
#include <tlhelp32.h>

__attribute__((constructor)) static void become_host(void)
{
    const char *distance = getenv("WEFT_TEST_HOST");
    if (!distance)
        return;
    assert_non_null(getcwd(scratch.path, sizeof scratch.path));
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    session_open(NULL);
    ((void (*)(void))((intptr_t)become_host + strtoll(distance, NULL, 10)))();
    exit(EXIT_SUCCESS);
}

pid_t start_host(void (*host)(void))
{
    char distance[32];
    wchar_t self[MAX_PATH];
    snprintf(distance, sizeof distance, "%lld", (intptr_t)host - (intptr_t)become_host);
    GetModuleFileNameW(NULL, self, MAX_PATH);
    setenv("WEFT_TEST_HOST", distance, 1);
    pid_t child = _wspawnl(_P_NOWAIT, self, L"host", NULL);
    unsetenv("WEFT_TEST_HOST");
    return child;
}

void await_host(pid_t child)
{
    int status = -1;
    _cwait(&status, child, 0);
    assert_int_equal(status, 0);
}

size_t count_matching(const char *pattern)
{
    WIN32_FIND_DATAA file;
    HANDLE listing = FindFirstFileA(pattern, &file);
    size_t count = 0;
    for (bool has_more = listing != INVALID_HANDLE_VALUE; has_more;
         has_more = FindNextFileA(listing, &file))
        count += *file.cFileName != '.';
    FindClose(listing);
    return count;
}

pid_t own_compiler(void)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32 entry = {.dwSize = sizeof entry};
    pid_t found = 0;
    for (bool has_more = Process32First(snapshot, &entry); has_more && !found;
         has_more = Process32Next(snapshot, &entry))
        if (entry.th32ParentProcessID == GetCurrentProcessId() &&
            !strcmp(entry.szExeFile, "weft-compiler.exe"))
            found = entry.th32ProcessID;
    CloseHandle(snapshot);
    return found;
}

/* A compiler ends with its host. */
void adopt_compilers(void)
{
}
