/* What went wrong in an interval, found while it still has its detail. */
#ifndef KTICKS_LOGGER_JUDGE_H
#define KTICKS_LOGGER_JUDGE_H

#include "analysis/subsystems.h"

/* Zero it, and set the classifier. */
struct judge {
	struct classifier *classifier;
	struct tally earlier; /* the alarms of the interval before */
	unsigned kept_in_a_row;
};

/* Gives it its alarms, unless it has them. True if its snapshot should be kept beside its pack. */
bool judge_interval(struct judge *judge, struct profile *interval);

#endif
