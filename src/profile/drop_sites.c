#include "profile/drop_sites.h"

#include <stdlib.h>

#include "base/clock.h"
#include "profile/attribute.h"
#include "sources/perf_events.h"
#include "sources/sources.h"

/* Even a drop that is not sampled costs a little, so a flood is watched only in short glimpses. */
enum { FLOOD_PER_SECOND = 2000, REST_FACTOR = 49, GLIMPSE_MS = 50, TEND_MS = 500 };

static const struct source *source(void)
{
	return first_source_that_can(COUNTS_DROPS);
}

void drop_sites_open(struct drop_sites *sites, const char *root)
{
	struct error ignored = { 0 };

	sites->state = source()->open(&(struct source_options){ .root = root }, &ignored);
	if (sites->state)
		source()->start(sites->state);
	error_deinit(&ignored);
	drop_sites_restart(sites);
}

void drop_sites_restart(struct drop_sites *sites)
{
	samples_deinit(&sites->samples);
	*sites = (struct drop_sites){ .state = sites->state,
				      .tended_ms = steady_ms(),
				      .due_ms = steady_ms() + GLIMPSE_MS };
	if (sites->state)
		perf_events_pause(sites->state, false);
}

void drop_sites_close(struct drop_sites *sites)
{
	if (sites->state)
		source()->close(sites->state);
	samples_deinit(&sites->samples);
	sites->state = NULL;
}

static uint64_t count_seen(const struct samples *samples)
{
	const struct area *area = samples_find_area(samples, NULL);
	uint64_t seen = samples->lost;

	for (size_t i = 0; area && i < area->count; i++)
		seen += area->hits[i].count;
	return seen;
}

void drop_sites_tend(struct drop_sites *sites, const bool *online)
{
	uint64_t now = steady_ms(), elapsed = now - sites->tended_ms, before = sites->seen;
	bool was_resting;

	if (!sites->state)
		return;
	*(sites->is_resting ? &sites->rested_ms : &sites->watched_ms) += elapsed;
	sites->tended_ms = now;
	if (!sites->is_resting)
		source()->read(sites->state, &sites->samples, NULL);
	if (online)
		source()->follow_cpus(sites->state, online);
	sites->seen = count_seen(&sites->samples);
	was_resting = sites->is_resting;
	/* Until a flood has been met, a short burst must not pass for one. */
	sites->is_resting =
		was_resting ? sites->rested_ms < REST_FACTOR * sites->watched_ms
			    : sites->seen - before > FLOOD_PER_SECOND *
							     max_u64(elapsed, sites->has_met_flood
										      ? GLIMPSE_MS
										      : 1000) /
							     1000;
	sites->has_met_flood = was_resting || sites->is_resting;
	sites->due_ms = now + (was_resting && !sites->is_resting ? GLIMPSE_MS : TEND_MS);
	if (sites->is_resting != was_resting)
		perf_events_pause(sites->state, sites->is_resting);
}

void drop_sites_count(struct drop_sites *sites, const struct symbols *symbols, struct grid *grid)
{
	const struct area *area = samples_find_area(&sites->samples, NULL);
	struct profile places = { 0 };
	struct tally counts = { 0 };
	uint64_t named = 0,
		 all = scale(sites->seen, sites->watched_ms + sites->rested_ms, sites->watched_ms);

	for (size_t i = 0; area && i < area->count; i++) {
		struct sample sample = samples_get(&sites->samples, area, i);
		const char *reason = sample.labels.values[LABEL_REASON];
		struct spot spot;
		const char *name = profile_place(&places, symbols, sample.address, 1, &spot)
					   ? places.functions[spot.function].name
					   : UNKNOWN_FUNCTION;
		char *label = format_string(reason ? "%s %s" : "%s", name, reason);

		tally_add_string(&counts, label, sample.count);
		named += sample.count;
		free(label);
	}
	if (sites->state)
		grid_add_number(grid, PRESENCE_ROW, 0, NULL);
	/* What was lost or not watched was most likely like the rest. */
	for (size_t i = 0; i < counts.count; i++)
		grid_add_number(grid, tally_string(&counts, i),
				scale(counts.entries[i].count, all, named), NULL);
	tally_deinit(&counts);
	profile_deinit(&places);
}
