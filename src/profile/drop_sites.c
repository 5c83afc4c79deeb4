#include "profile/drop_sites.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/parse.h"
#include "profile/attribute.h"
#include "sources/sources.h"

/*
 * Every drop costs a little for as long as the tracepoint is open, even with its events switched
 * off. So a flood gets only glimpses, and in between it is closed.
 */
enum { FLOOD_PER_SECOND = 2000, GLIMPSE_MS = 50, REST_MS = 15000, TEND_MS = 500 };
#define NEAREST_CALLERS 5

static const struct source *source(void)
{
	return first_source_that_can(COUNTS_DROPS);
}

static void watch(struct drop_sites *sites)
{
	struct source_options options = { sites->root, .cheap_callers = !sites->has_met_flood };

	if (sites->root && !sites->state && (sites->state = source()->open(&options, IGNORED)))
		source()->start(sites->state);
	sites->tended_ms = steady_ms();
	sites->due_ms = sites->tended_ms + (sites->state ? GLIMPSE_MS : REST_MS);
}

static void rest(struct drop_sites *sites)
{
	if (sites->state)
		source()->close(sites->state);
	sites->state = NULL;
}

void drop_sites_open(struct drop_sites *sites, const char *root)
{
	sites->root = root;
	watch(sites);
	sites->root = sites->state ? root : NULL;
}

void drop_sites_restart(struct drop_sites *sites)
{
	samples_deinit(&sites->samples);
	sites->seen = sites->watched_ms = sites->rested_ms = 0;
	watch(sites);
}

void drop_sites_close(struct drop_sites *sites)
{
	rest(sites);
	samples_deinit(&sites->samples);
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

	*(sites->state ? &sites->watched_ms : &sites->rested_ms) += elapsed;
	sites->tended_ms = now;
	if (!sites->state) {
		if (now >= sites->due_ms)
			watch(sites);
		return;
	}
	source()->read(sites->state, &sites->samples, NULL);
	if (online)
		source()->follow_cpus(sites->state, online);
	sites->seen = count_seen(&sites->samples);
	/* Until a flood has been met, a short burst must not pass for one. */
	elapsed = max_u64(elapsed, sites->has_met_flood ? GLIMPSE_MS / 2 : 1000);
	sites->has_met_flood = sites->seen - before > FLOOD_PER_SECOND * elapsed / 1000;
	sites->due_ms = now + (sites->has_met_flood ? REST_MS : TEND_MS);
	if (sites->has_met_flood)
		rest(sites);
}

/* The same function drops what a rule refuses to forward, and the scans that are turned away. */
static bool was_being_forwarded(const struct symbols *symbols, const struct sample *sample)
{
	for (size_t i = 0; i < sample->depth && i < NEAREST_CALLERS; i++)
		if (matches_any("ip_forward* ip6_forward* *br_forward*",
				function_at(symbols, sample->callers[i] - 1).name))
			return true;
	return false;
}

void drop_sites_count(struct drop_sites *sites, const struct symbols *symbols, struct grid *grid)
{
	const struct area *area = samples_find_area(&sites->samples, NULL);
	struct tally counts = { 0 };
	uint64_t named = 0,
		 all = scale(sites->seen, sites->watched_ms + sites->rested_ms, sites->watched_ms);

	for (size_t i = 0; area && i < area->count; i++) {
		struct sample sample = samples_get(&sites->samples, area, i);
		const char *reason = sample.labels.values[LABEL_REASON];
		const char *name = function_at(symbols, sample.address).name;
		const char *suffix = was_being_forwarded(symbols, &sample) ? WHILE_FORWARDING : "";
		char *label = format_string("%s%s%s%s", name, reason ? " " : "",
					    reason ? reason : "", suffix);

		tally_add_string(&counts, label, sample.count);
		named += sample.count;
		free(label);
	}
	if (sites->root)
		grid_add_number(grid, PRESENCE_ROW, 0, NULL);
	/* What was lost or not watched was most likely like the rest. */
	for (size_t i = 0; i < counts.count; i++)
		grid_add_number(grid, tally_string(&counts, i),
				scale(counts.entries[i].count, all, named), NULL);
	tally_deinit(&counts);
}
