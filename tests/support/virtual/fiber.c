/* Fibers. They switch by longjmp, since swapcontext makes a system call. */
#include "tests/support/virtual/virtual.h"

#include <string.h>
#include <ucontext.h>

struct fiber *fiber_running;
static jmp_buf controller;

__attribute__((noinline)) static char *below_the_caller(void)
{
    return __builtin_frame_address(0);
}

void fiber_suspend(void)
{
    fiber_running->lowest = below_the_caller();
    if (!_setjmp(fiber_running->context))
        _longjmp(controller, 1);
}

static void enter(void)
{
    fiber_running->run(fiber_running->argument);
    fiber_running->has_ended = true;
    fiber_running->lowest = fiber_running->stack + FIBER_STACK_BYTES;
    memset(fiber_running->context, 0, sizeof fiber_running->context);
    _longjmp(controller, 1);
}

void fiber_init(struct fiber *fiber, void *(*run)(void *), void *argument)
{
    memset(&fiber->lowest, 0, sizeof *fiber - offsetof(struct fiber, lowest));
    fiber->run = run;
    fiber->argument = argument;
}

void fiber_resume(struct fiber *fiber)
{
    static ucontext_t start;
    fiber_running = fiber;
    if (_setjmp(controller)) {
        fiber_running = NULL;
        return;
    }
    if (fiber_running->lowest)
        _longjmp(fiber_running->context, 1);
    if (!start.uc_stack.ss_sp)
        getcontext(&start);
    start.uc_stack = (stack_t){.ss_sp = fiber_running->stack, .ss_size = FIBER_STACK_BYTES};
    makecontext(&start, enter, 0);
    setcontext(&start);
}
