/* What Prometheus is told, over the intervals of a series. A zeroed struct has none. */
#ifndef KTICKS_FORMATS_PROMETHEUS_H
#define KTICKS_FORMATS_PROMETHEUS_H

#include "document/document.h"

struct exporter {
	struct tally series[DIMENSION_COUNT]; /* the keys are label lists */
	/* For each series: the last interval in which it had enough ticks to be admitted. */
	struct tally last_hot[DIMENSION_COUNT];
	struct tally losses,
		findings; /* every cause and id so far, so that none of them vanishes */
	uint64_t ticks, lost, packets, intervals;
};

void exporter_deinit(struct exporter *exporter);

#endif
