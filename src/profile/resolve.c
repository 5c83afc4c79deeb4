#include "profile/resolve.h"

#include "profile/attribute.h"
#include "profile/delta.h"
#include "sources/histogram.h"

static bool decode(struct reading *reading, const struct symbols *symbols, struct error *error)
{
	uint64_t text_size = symbols_text_size(symbols);

	if (!symbols->forced &&
	    !histogram_fits(&reading->ticks, text_size, symbols->kernel.origin, error))
		return false;
	histogram_decode(&reading->ticks, text_size);
	return true;
}

static void keep_subsystems(struct profile *profile, const struct profile *snapshot)
{
	for (size_t i = 0; i < profile->function_count; i++) {
		size_t saved = profile_find_function(snapshot, &profile->functions[i]);

		if (saved != NOT_FOUND)
			profile->functions[i].subsystem = tally_intern(
				&profile->strings, snapshot->functions[saved].subsystem);
	}
}

static void inherit_from_snapshot(struct profile *profile, const struct profile *snapshot)
{
	warnings_add_all(&profile->warnings, &snapshot->warnings);
	keep_subsystems(profile, snapshot);
}

static bool subtract(struct profile *profile, const struct symbols *symbols, struct reading *newer,
		     struct reading *older, struct error *error)
{
	/* Both ends are the same kernel, so a bare copy may borrow the other's identity. */
	if (newer->kernel.release[0] == '\0')
		profile->facts.kernel = older->kernel;

	return decode(older, symbols, error) &&
	       delta_subtract(&newer->ticks, newer, older, &profile->warnings, error);
}

bool profile_resolve(struct profile *profile, struct symbols *symbols, const struct search *search,
		     struct reading *newer, struct reading *older, struct error *error)
{
	if ((older && !delta_check(newer, older, search->maps.force, error)) ||
	    !symbols_search(symbols, search, newer, older, error) || !decode(newer, symbols, error))
		return false;
	profile->facts.kernel = newer->kernel;
	profile_set_span(profile, older, newer);
	if (older && !subtract(profile, symbols, newer, older, error))
		return false;
	profile_attribute(profile, &newer->ticks, symbols, NULL);
	profile->facts.period_ns =
		max_u64(reading_tick_ns(newer), older ? reading_tick_ns(older) : 0);
	if (newer->snapshot)
		inherit_from_snapshot(profile, newer->snapshot);
	return true;
}
