/* How a test program tells ctest that it could not check everything. */
#pragma once

/* The exit status of a program that skipped a case and failed none. cmocka's skip() leads to it. */
enum { EXIT_SKIPPED = 77 };

/* A test of the compiler's choices calls this before Weft is opened, because the choices differ
 * between CPUs. It names x86-64-v3, and skips the program on a machine that cannot run that. */
void choose_for_named_cpu(void);

/* Skips a case in a cross build. QEMU's user mode ignores limits on memory and lets no process
 * adopt orphans. In the child of a process with threads, it fails to start threads, and can hang on
 * a lock of its own that one of them held. */
void skip_if_emulated(void);
