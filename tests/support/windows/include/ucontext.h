/* Coroutines, as fibers with stacks of their own. */
#pragma once

#include <stddef.h>

typedef struct {
    void *ss_sp;
    size_t ss_size;
} stack_t;

typedef struct ucontext {
    stack_t uc_stack;
    struct ucontext *uc_link;
    void *fiber;
    void (*function)(void);
} ucontext_t;

#define getcontext(context) (void)(context)
void makecontext(ucontext_t *context, void (*function)(void), int argument_count);
void swapcontext(ucontext_t *from, const ucontext_t *to);
