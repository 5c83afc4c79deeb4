/* Counters for Prometheus that only ever grow. A zeroed struct has none. */
#ifndef KTICKS_FORMATS_PROMETHEUS_H
#define KTICKS_FORMATS_PROMETHEUS_H

#include "document/document.h"

/* Functions or processes that get a series of their own, unless -n says otherwise. */
#define DEFAULT_SERIES 100

struct exporter {
	struct tally series[DIMENSION_COUNT]; /* the keys are label lists */
	uint64_t ticks, lost;
};

void exporter_deinit(struct exporter *exporter);

#endif
