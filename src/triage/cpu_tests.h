/* The findings about how loaded the CPUs are, and by which interrupts. checks.c has their advice.
 */
#ifndef KTICKS_TRIAGE_CPU_TESTS_H
#define KTICKS_TRIAGE_CPU_TESTS_H

#include "triage/diagnosis.h"

finding_test test_storm, test_softirq_without_traffic, test_balance, test_saturated, test_no_time,
	test_not_cpu, test_unknown_load;

advice_test storm_is_from_interface, rps_would_help, has_traffic_to_spread, has_named_ticks;

#endif
