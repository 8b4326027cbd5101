/* Lines on stderr, for the topics that WEFT_LOG asks for. */
#pragma once

#include <stdbool.h>

enum log_topic {
    LOG_ALWAYS = 0,          /* see log_warning */
    LOG_ERRORS = 1 << 0,     /* failed calls, with the rule that they broke */
    LOG_BUILD = 1 << 1,      /* builds and their logs */
    LOG_CACHE = 1 << 2,      /* hits, misses and damaged entries */
    LOG_VECTORIZER = 1 << 3, /* what the compiler made of each kernel */
    LOG_THREADS = 1 << 4,    /* where the driver's threads run, and its memory lies */
    LOG_PROFILE = 1 << 5,    /* time per kernel, at exit */
};

bool log_is_enabled(enum log_topic topic);

/* Writes "weft: ", the message and a newline, if the topic is asked for. */
__attribute__((format(printf, 2, 3))) void log_message(enum log_topic topic, const char *format,
                                                       ...);

/* Writes such a line whatever WEFT_LOG says. That is only for a setting that cannot be honoured,
 * and for what WEFT_CHECK finds. */
#define log_warning(...) log_message(LOG_ALWAYS, __VA_ARGS__)
