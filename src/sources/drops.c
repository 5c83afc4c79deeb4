/* Where packets are dropped, from the kfree_skb tracepoint through perf events. */
#include "base/clock.h"
#include "base/files.h"
#include "base/memory.h"
#include "sources/perf_events.h"

#define RECORD_BYTES 72
/* On each CPU. Up to here every drop is counted. In a flood, one in so many stands for the rest. */
#define MOST_RECORDS_PER_SECOND 1000
/* Over less time than this, a burst would pass for a flood. */
#define SHORTEST_MEASURE_MS 100

/* Primes, so that no pattern in the traffic is sampled always at the same step. */
static const uint16_t periods[] = { 1, 7, 31, 127, 509, 2039, 8191 };

static void *open_drops(const struct source_options *options, struct error *error)
{
	char *format = read_tracepoint(options->root, "skb/kfree_skb/format");
	struct perf_events *perf;

	if (!format) {
		/* A kernel that has tracefs makes its mount point. */
		error_set(error, "the kfree_skb tracepoint is not to be had; %s",
			  exists_under(options->root, "sys/kernel/tracing")
				  ? "as root, run: mount -t tracefs tracefs /sys/kernel/tracing"
				  : "it needs CONFIG_EVENT_TRACING, and before Linux 4.1 a "
				    "mounted debugfs");
		return NULL;
	}
	perf = allocate(1, sizeof *perf);
	perf->tracepoint = drop_format_parse(&perf->drops, format);
	perf->model.drops = &perf->drops;
	perf->model.period = 1;
	perf->model.has_chains = options->cheap_callers && UNWINDS_CHEAPLY;
	perf->bytes_per_second = RECORD_BYTES * MOST_RECORDS_PER_SECOND / 20;
	return perf_events_open(perf, options, error);
}

static bool probe(const char *root, struct error *error)
{
	void *drops = open_drops(&(struct source_options){ .root = root }, error);

	if (drops)
		perf_events_close(drops);
	return drops != NULL;
}

static void adjust_period(struct ring *ring, uint64_t elapsed_ms)
{
	uint64_t per_second = scale(ring->records * ring->period, 1000, elapsed_ms);
	size_t choice = 0;

	while (choice + 1 < COUNT_OF(periods) &&
	       per_second / periods[choice] > MOST_RECORDS_PER_SECOND)
		choice++;
	if (periods[choice] != ring->period)
		perf_events_set_period(ring, periods[choice]);
	ring->records = 0;
}

static bool drain(void *state, struct samples *samples, struct error *error)
{
	struct perf_events *perf = state;
	uint64_t now = steady_ms();

	(void)error;
	perf_events_drain(perf, samples);
	if (now - perf->adjusted_ms < SHORTEST_MEASURE_MS)
		return true;
	for (size_t i = 0; i < perf->count && perf->adjusted_ms; i++)
		adjust_period(&perf->rings[i], now - perf->adjusted_ms);
	perf->adjusted_ms = now;
	return true;
}

const struct source drops_source = {
	.name = "drops",
	.title = "kfree_skb",
	.abilities = IS_EXACT | COUNTS_DROPS | CHOOSES_CPUS | GIVES_LABEL(LABEL_CPU) |
		     GIVES_LABEL(LABEL_REASON),
	.probe = probe,
	.open = open_drops,
	.start = perf_events_start,
	.read = drain,
	.read_by = perf_events_read_by,
	.follow_cpus = perf_events_follow_cpus,
	.close = perf_events_close,
};
