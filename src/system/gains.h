/* What counters gained between two readings, though they may have wrapped or started again. */
#ifndef KTICKS_SYSTEM_GAINS_H
#define KTICKS_SYSTEM_GAINS_H

#include "system/grid.h"

/* For counters that may wrap at 32 bits, or start again from 0. */
grid_gain gain_of_counter;
/* For files that have gauges among their counters: a fall that is no wrap gains nothing. */
grid_gain gain_of_statistic;
grid_gain gain_of_cpu_time, gain_of_task;
/* Bytes that may have wrapped more than once gain 0, which stands for not known. */
grid_gain gain_of_interface;

#endif
