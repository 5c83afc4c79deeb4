/* Exact program counters from the CPU clock of perf_event_open, on Linux 2.6.32 and later. */
#include "base/clock.h"
#include "sources/perf_events.h"
#include "system/identity.h"
#include "system/kernel_files.h"

enum { TYPE_SOFTWARE = 1, CONFIG_CPU_CLOCK = 0 };
enum { SAMPLE_BYTES = 32, CHAIN_SAMPLE_BYTES = 256 };

static void *open_sampler(const struct source_options *options, struct error *error)
{
	bool wants_chains = options->callers || options->contexts ||
			    (options->cheap_callers && UNWINDS_CHEAPLY);
	struct event_kind kind = {
		.type = TYPE_SOFTWARE,
		.config = CONFIG_CPU_CLOCK,
		/* Without high-resolution timers the clock fires only with the tick, whatever it is
		   asked. */
		.period = max_u64(1000000000 / options->rate_hz, timer_resolution_ns()),
		.bytes_per_second =
			options->rate_hz * (wants_chains ? CHAIN_SAMPLE_BYTES : SAMPLE_BYTES),

		.wants_chains = wants_chains,
	};

	return perf_events_open(&kind, options, error);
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
	if (!sampler)
		return false;
	perf_events_close(sampler);
	return true;
}

static void vary_period(struct perf_events *perf)
{
	uint64_t period_ns = dither_next(&perf->dither, perf->kind.period, steady_ms());

	for (size_t i = 0; period_ns > 0 && i < perf->count; i++)
		if (perf->events[i].is_sampled)
			perf_events_set_period(perf, i, period_ns);
}

static bool drain(void *state, struct samples *samples, struct error *error)
{
	struct perf_events *perf = state;

	(void)error;
	samples->period_ns = perf->kind.period;
	samples->wants_chains = perf->kind.wants_chains;
	perf_events_drain(perf, samples);
	/* A timer that only follows the tick could be slowed down, but never make up for it. */
	if (perf->kind.period > timer_resolution_ns() + timer_resolution_ns() / 8)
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
	.read_by = perf_events_read_by,
	.follow_cpus = perf_events_follow_cpus,
	.close = perf_events_close,
};
