/* The passes of the checking mode: see check.h. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

bool mark_unset_variables(struct kernel *kernel);
bool check_constant_overruns(struct kernel *kernel);
bool add_checks(struct kernel *kernel);
bool unroll_past_checks(struct kernel *kernel);
bool drop_passing_checks(struct kernel *kernel);
bool lower_checks(struct kernel *kernel);
