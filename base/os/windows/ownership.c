/* Reads a file's owner and access list. The system and its administrators count as the user. */
#include "base/os/windows/win32.h"

#include <aclapi.h>

static bool is_trusted(PSID account)
{
    static const WELL_KNOWN_SID_TYPE trusted[] = {WinLocalSystemSid, WinBuiltinAdministratorsSid,
                                                  WinCreatorOwnerSid, WinCreatorOwnerRightsSid};
    for (size_t i = 0; i < ARRAYSIZE(trusted); i++)
        if (IsWellKnownSid(account, trusted[i]))
            return true;
    struct {
        TOKEN_USER token;
        char room[SECURITY_MAX_SID_SIZE];
    } user;
    return GetTokenInformation(GetCurrentProcessToken(), TokenUser, &user, sizeof user,
                               &(DWORD){0}) &&
           EqualSid(account, user.token.User.Sid);
}

static bool lets_others_write(ACL *list)
{
    const DWORD writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE |
                          WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
    ACCESS_ALLOWED_ACE *rule;
    for (DWORD i = 0; list && GetAce(list, i, (void **)&rule); i++)
        if (rule->Header.AceType == ACCESS_ALLOWED_ACE_TYPE && rule->Mask & writing &&
            !is_trusted(&rule->SidStart))
            return true;
    return !list;
}

bool handle_is_own(HANDLE file, bool must_be_private)
{
    PSID owner = NULL;
    ACL *list = NULL;
    PSECURITY_DESCRIPTOR both;
    if (GetSecurityInfo(file, SE_FILE_OBJECT,
                        OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, NULL, &list,
                        NULL, &both))
        return false;
    bool is_own = owner && is_trusted(owner) && !(must_be_private && lets_others_write(list));
    LocalFree(both);
    return is_own;
}
