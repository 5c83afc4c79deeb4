#include "profile/assemble.h"

#include "profile/attribute.h"
#include "profile/blame.h"
#include "profile/delta.h"
#include "sources/histogram.h"

static void set_span(struct profile *profile, const struct reading *older,
		     const struct reading *newer)
{
	uint64_t from, to;

	profile->end = newer->when;
	warnings_add_all(&profile->warnings, &newer->counters.warnings);
	if (!older) {
		counters_deinit(&profile->counters);
		counters_add(&profile->counters, &newer->counters);
		return;
	}
	profile->start = older->when;
	warnings_add_all(&profile->warnings, &older->counters.warnings);
	from = older->when.uptime_ms;
	to = newer->when.uptime_ms;
	if (from == 0 || to <= from) {
		from = older->when.wall_ms;
		to = newer->when.wall_ms;
	}
	profile_subtract_counters(profile, &older->counters, &newer->counters);
	profile->facts.span = SPAN_WINDOW;
	profile->facts.duration_ms = profile->counters.duration_ms = from ? less(to, from) : 0;
}

static enum outside_ticks outside_ticks_of(const struct identity *kernel,
					   const struct samples *samples)
{
	if (source_can(samples->source, IS_EXACT))
		return OUTSIDE_EXACT;
	if (samples->has_module_buffers)
		return OUTSIDE_MODULE_BUFFERS;
	if (!release_at_least(kernel->release, 0, 0, 0))
		return OUTSIDE_UNKNOWN;
	return histogram_drops_modules(kernel) ? OUTSIDE_DROPPED : OUTSIDE_LAST_BUCKET;
}

static void describe_samples(struct profile *profile, const struct samples *samples,
			     const struct reading *older)
{
	static const enum warning_code limits[] = {
		[CHAINS_FROM_REGISTER] = WARNING_REGISTER_CALLERS,
		[CHAINS_FROM_STALE_REGISTER] = WARNING_STALE_CALLERS,
		[CHAINS_UNAVAILABLE] = WARNING_NO_CALLERS,
	};
	struct facts *facts = &profile->facts;

	facts->source = samples->source;
	facts->outside_ticks = outside_ticks_of(&facts->kernel, samples);
	facts->lost = samples->lost;
	facts->throttled = samples->throttled;
	facts->wants_chains = samples->wants_chains;
	if (source_can(facts->source, IS_CUMULATIVE)) {
		facts->step = samples->width;
		facts->buckets = samples_image(samples)->places;
	} else {
		facts->kernel.mode =
			source_can(facts->source, COUNTS_DROPS) ? MODE_DROPS : MODE_TIMER;
	}
	if (facts->kernel.mode <= MODE_TIMER)
		facts->period_ns =
			max_u64(samples->period_ns, older ? older->samples.period_ns : 0);
	if (samples->wants_chains && samples->chain_kind != CHAINS_UNWOUND)
		add_warning(&profile->warnings, limits[samples->chain_kind], NULL);
}

static bool decode(struct reading *reading, const struct symbols *symbols, struct error *error)
{
	uint64_t text_size = symbols_text_size(symbols);

	if (!reading || !source_can(reading->samples.source, IS_CUMULATIVE))
		return true;
	if (!symbols->forced &&
	    !histogram_fits(&reading->samples, text_size, symbols->kernel.origin, error))
		return false;
	histogram_decode(&reading->samples, text_size);
	return true;
}

static bool add_samples(struct profile *profile, const struct assembly *assembly,
			struct error *error)
{
	const struct samples *samples = &assembly->newer->samples;
	struct samples window = { 0 };
	bool ok = true;

	describe_samples(profile, samples, assembly->older);
	if (assembly->older && source_can(samples->source, IS_CUMULATIVE)) {
		ok = delta_subtract(&window, assembly->newer, assembly->older, &profile->warnings,
				    error);
		samples = &window;
	}
	if (!ok && assembly->survives_reset) {
		add_warning(&profile->warnings, WARNING_RESET, NULL);
		ok = true;
	}
	if (ok)
		profile_attribute(profile, samples, assembly->symbols);
	samples_deinit(&window);
	return ok;
}

bool profile_assemble(struct profile *profile, const struct assembly *assembly, struct error *error)
{
	struct reading *newer = assembly->newer, *older = assembly->older;

	/* Both ends are the same kernel, so a bare copy may borrow the other's identity. */
	profile->facts.kernel = older && !newer->kernel.release[0] ? older->kernel : newer->kernel;
	set_span(profile, older, newer);
	profile_describe_symbols(profile, assembly->symbols);
	if (counter_was_seen(&profile->counters, COUNTER_TASKS))
		blame_holdups(profile, &newer->samples.holdups, assembly->symbols);
	if (!newer->samples.source || (older && !older->samples.source))
		return true;
	return decode(newer, assembly->symbols, error) && decode(older, assembly->symbols, error) &&
	       add_samples(profile, assembly, error);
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

bool profile_resolve(struct profile *profile, struct symbols *symbols, const struct search *search,
		     struct reading *newer, struct reading *older, struct error *error)
{
	struct assembly assembly = { .newer = newer, .older = older, .symbols = symbols };

	if ((older && !delta_check(newer, older, search->maps.force, error)) ||
	    !symbols_search(symbols, search, newer, older, error) ||
	    !profile_assemble(profile, &assembly, error))
		return false;
	if (IS_FULL_BUILD && newer->snapshot) {
		warnings_add_all(&profile->warnings, &newer->snapshot->warnings);
		keep_subsystems(profile, newer->snapshot);
	}
	return true;
}
