/* Patterns with * and ?, and no flags. */
#pragma once

int fnmatch(const char *pattern, const char *text, int flags);
