#include "sources/dither.h"

#include "base/ratio.h"

/* In thousandths. Less would take too long to pass through a period of the load. */
enum { LEAST_EXCESS = 15, EXCESS_CHOICES = 16 };
/* Each change interrupts every CPU, and loses the part of a period that had passed. */
enum { SHORTEST_TURN_MS = 400, FEWEST_SAMPLES_IN_A_TURN = 150 };

uint64_t dither_next(struct dither *dither, uint64_t mean_period_ns, uint64_t now_ms)
{
	uint64_t elapsed_ms = now_ms - dither->since_ms;

	if (dither->excess != 0 &&
	    (elapsed_ms < SHORTEST_TURN_MS ||
	     elapsed_ms * 1000000 < FEWEST_SAMPLES_IN_A_TURN * mean_period_ns))
		return 0;
	if (dither->excess != 0)
		dither->ahead_us +=
			(int64_t)elapsed_ms * dither->excess - (int64_t)(mean_period_ns / 2000);
	dither->chance = (dither->chance + (uint32_t)now_ms) * 1664525 + 1013904223;
	dither->excess = LEAST_EXCESS + (dither->chance >> 16) % EXCESS_CHOICES;
	if (dither->ahead_us > 0)
		dither->excess = -dither->excess;
	dither->since_ms = now_ms;
	return scale(mean_period_ns, 1000, (uint64_t)(1000 + dither->excess));
}
