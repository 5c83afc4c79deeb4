#include "profile/drop_sites.h"

#include <stdlib.h>

#include "sources/sources.h"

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
}

void drop_sites_restart(struct drop_sites *sites)
{
	samples_deinit(&sites->samples);
}

void drop_sites_close(struct drop_sites *sites)
{
	if (sites->state)
		source()->close(sites->state);
	samples_deinit(&sites->samples);
	sites->state = NULL;
}

void drop_sites_tend(struct drop_sites *sites, const bool *online)
{
	if (sites->state)
		source()->read(sites->state, &sites->samples, NULL);
	if (sites->state && online)
		source()->follow_cpus(sites->state, online);
}

static const char *function_at(const struct symbols *symbols, uint64_t address)
{
	struct range range;
	const char *name =
		symbols_locate(symbols, &address, &range)
			? symtab_region(range.table, address, range.start, range.end).name
			: NULL;

	return name ? name : UNKNOWN_FUNCTION;
}

void drop_sites_count(struct drop_sites *sites, const struct symbols *symbols, struct grid *grid)
{
	const struct area *area = samples_find_area(&sites->samples, NULL);
	struct tally counts = { 0 };
	uint64_t seen = 0;

	for (size_t i = 0; area && i < area->count; i++) {
		struct sample sample = samples_get(&sites->samples, area, i);
		const char *reason = sample.labels.values[LABEL_REASON];
		char *label = format_string(reason ? "%s %s" : "%s",
					    function_at(symbols, sample.address), reason);

		tally_add_string(&counts, label, sample.count);
		seen += sample.count;
		free(label);
	}
	if (sites->state)
		grid_add_number(grid, PRESENCE_ROW, 0, NULL);
	/* The start of a flood overruns the ring. What was lost then was most likely like the rest.
	 */
	for (size_t i = 0; i < counts.count; i++)
		grid_add_number(grid, tally_string(&counts, i),
				scale(counts.entries[i].count, seen + sites->samples.lost, seen),
				NULL);
	tally_deinit(&counts);
}
