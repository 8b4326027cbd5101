/* The functions of prefix.h. */
#include <stdlib.h>
#include <string.h>

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    for (const char *at = bytes; size >= wanted_size; at++, size--)
        if (!wanted_size || (*at == *(const char *)wanted && !memcmp(at, wanted, wanted_size)))
            return (void *)at;
    return NULL;
}

char *strcasestr(const char *text, const char *wanted)
{
    for (size_t length = strlen(wanted); _strnicmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strsep(char **rest, const char *separators)
{
    char *word = *rest;
    *rest = word ? strpbrk(word, separators) : NULL;
    if (*rest)
        *(*rest)++ = '\0';
    return word;
}

char *strndup(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *stpcpy(char *target, const char *source)
{
    size_t length = strlen(source);
    return (char *)memcpy(target, source, length + 1) + length;
}
