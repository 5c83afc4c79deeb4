/*
 * A load with the period of a steady clock is seen always or never. So the sampler's clock runs a
 * little fast or slow by turns, which sweeps through any such load, and keeps the mean rate exact.
 */
#ifndef KTICKS_SOURCES_DITHER_H
#define KTICKS_SOURCES_DITHER_H

#include "base/common.h"

/* A zeroed struct has not begun. */
struct dither {
	uint64_t since_ms;
	int64_t excess;   /* of the rate since then, in thousandths */
	int64_t ahead_us; /* of the samples, by then */
	uint32_t chance;
};

/* The period that the clock is to have from now on, or 0 to leave it as it is. */
uint64_t dither_next(struct dither *dither, uint64_t mean_period_ns, uint64_t now_ms);

#endif
