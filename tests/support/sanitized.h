/* Sanitizers bring their own allocator, mappings and locks, which some tests cannot work with. */
#pragma once

#include <stdbool.h>

#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif
