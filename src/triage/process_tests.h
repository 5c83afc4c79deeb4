/* The findings about processes that take a CPU. checks.c has their advice. */
#ifndef KTICKS_TRIAGE_PROCESS_TESTS_H
#define KTICKS_TRIAGE_PROCESS_TESTS_H

#include "triage/diagnosis.h"

finding_test test_starved, test_short_lived, test_process_in_kernel, test_not_kernel;

advice_test is_stolen, names_process;

#endif
