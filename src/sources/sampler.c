/* Exact program counters from the CPU clock of perf_event_open, on Linux 2.6.32 and later. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parse.h"
#include "sources/perf_events.h"
#include "system/identity.h"
#include "system/kernel_files.h"

enum { CONFIG_SWITCHES = 3 };
enum { SAMPLE_BYTES = 72, CHAIN_SAMPLE_BYTES = 256 };
/* Softirqs a second, on a CPU that has no time to spare and on one that has. */
enum { MOST_EVENTS_WHEN_FULL = 500, MOST_EVENTS = 10000 };
enum { FIRST_LOOK_MS = 50, REST_MS = 15000 };

static void *open_sampler(const struct source_options *options, struct error *error)
{
	struct perf_events *perf = allocate(1, sizeof *perf);
	struct ring *model = &perf->model;

	model->has_chains = options->callers || options->contexts ||
			    (options->cheap_callers && UNWINDS_CHEAPLY);
	model->is_tracked = options->holdups;
	/* Without high-resolution timers the clock fires only with the tick. */
	model->period = max_u64(1000000000 / options->rate_hz, timer_resolution_ns());
	perf->bytes_per_second =
		options->rate_hz * (model->has_chains ? CHAIN_SAMPLE_BYTES : SAMPLE_BYTES);
	return perf_events_open(perf, options, error);
}

static bool probe(const char *root, struct error *error)
{
	void *sampler;

	/* Samples are always of this kernel, and a copied folder's symbols are another's. */
	if (!is_live_root(root))
		return fail(error,
			    "the sampler needs the running kernel, and %s/proc is a copy; leave "
			    "out --root",
			    root);
	sampler = open_sampler(&(struct source_options){ .root = root, .rate_hz = 1 }, error);
	if (sampler)
		perf_events_close(sampler);
	return sampler != NULL;
}

static void vary_period(struct perf_events *perf)
{
	uint64_t period_ns = dither_next(&perf->dither, perf->model.period, steady_ms());

	for (size_t i = 0; period_ns > 0 && i < perf->count; i++)
		perf_events_set_period(&perf->rings[i], period_ns);
}

/* Counting costs a little at each softirq, so it is done only while the CPUs can afford that. */
static bool can_afford_counters(const struct perf_events *perf, uint64_t elapsed_ms)
{
	for (size_t i = 0; i < perf->count; i++) {
		const struct tracker *tracker = &perf->rings[i].tracker;
		bool is_full = tracker->spare_samples < tracker->samples / 2;

		if (tracker->has_counts ? scale(tracker->events, 1000, elapsed_ms) >
						  (is_full ? MOST_EVENTS_WHEN_FULL : MOST_EVENTS)
					: is_full)
			return false;
	}
	return true;
}

static void tend_counters(struct perf_events *perf)
{
	static const char *const ids[] = { NULL, "irq/softirq_entry/id", "irq/softirq_raise/id" };
	uint64_t now = steady_ms(), configs[WATCHED_COUNTS] = { CONFIG_SWITCHES };
	bool is_counting = perf->rings[0].counters[0] != 0, can_afford;

	if (now - perf->adjusted_ms < FIRST_LOOK_MS || now < perf->resting_until_ms ||
	    perf->drains < 2)
		return;
	can_afford = can_afford_counters(perf, now - perf->adjusted_ms);
	for (size_t i = SOFTIRQS_RUN; can_afford && !is_counting && i < WATCHED_COUNTS; i++) {
		char *id = read_tracepoint(perf->processes.root, ids[i]);

		configs[i] = decimal_or_zero(id);
		free(id);
	}
	if (is_counting ? !can_afford : can_afford && !configs[SOFTIRQS_RAISED])
		perf->resting_until_ms = now + REST_MS;
	for (size_t i = 0; i < perf->count; i++) {
		struct tracker *tracker = &perf->rings[i].tracker;

		if (is_counting ? !can_afford : configs[SOFTIRQS_RAISED] != 0)
			perf_events_count(&perf->rings[i], is_counting ? NULL : configs);
		tracker->samples = tracker->spare_samples = tracker->events = 0;
	}
	perf->adjusted_ms = now;
}

static struct read_by read_by(const void *state)
{
	const struct perf_events *perf = state;
	struct read_by due = perf_events_read_by(perf);

	if (perf->model.is_tracked && !perf->adjusted_ms)
		due.ms = min_u64(due.ms, FIRST_LOOK_MS);
	return due;
}

static bool drain(void *state, struct samples *samples, struct error *error)
{
	struct perf_events *perf = state;

	(void)error;
	samples->period_ns = perf->model.period;
	samples->wants_chains = perf->model.has_chains;
	perf_events_drain(perf, samples);
	if (perf->model.is_tracked && perf->count > 0)
		tend_counters(perf);
	/* A timer that only follows the tick could be slowed down, but never make up for it. */
	if (perf->model.period > timer_resolution_ns() + timer_resolution_ns() / 8)
		vary_period(perf);
	return true;
}

const struct source sampler_source = {
	.name = "sampler",
	.title = "sampler",
	.meaning = "CPU clock ticks in kernel mode",
	.abilities = IS_EXACT | SETS_RATE | CHOOSES_CPUS | GIVES_CALLERS | GIVES_LABEL(LABEL_CPU) |
		     GIVES_LABEL(LABEL_PROCESS) | GIVES_LABEL(LABEL_CONTEXT),
	.probe = probe,
	.open = open_sampler,
	.start = perf_events_start,
	.read = drain,
	.read_by = read_by,
	.follow_cpus = perf_events_follow_cpus,
	.close = perf_events_close,
};
