#include "profile/meter.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "profile/attribute.h"
#include "profile/delta.h"
#include "sources/histogram.h"

/* Often enough to catch a module that comes and goes within one window. */
#define LIST_CHECK_MS 500
/* BPF programs come and go unannounced, but reading kallsyms is too dear to do often. */
#define SYMBOL_RETRY_MS 60000

void meter_deinit(struct meter *meter)
{
	sampler_deinit(&meter->sampler);
	symbols_deinit(&meter->symbols);
	symbols_deinit(&meter->departed);
	tally_deinit(&meter->changed);
	free(meter->module_list);
	reading_deinit(&meter->start);
	reading_deinit(&meter->end);
	*meter = (struct meter){ 0 };
}

static void keep_departed(struct meter *meter, const struct tally *changed)
{
	for (size_t i = 0; i < changed->count; i++) {
		const char *name = tally_string(changed, i);
		struct symtab *table = symbols_find_module(&meter->symbols, name), *kept, spare;

		tally_intern(&meter->changed, name);
		if (!table)
			continue;
		kept = symbols_module(&meter->departed, name);
		spare = *kept;
		*kept = *table;
		*table = spare;
	}
	symbols_lay_out(&meter->departed);
}

/* If the symbols can no longer be read, the kernel's are still right and are kept. */
static void read_symbols_again(struct meter *meter, const struct tally *changed)
{
	struct reading now = meter->start;
	struct symbols fresh = { 0 };
	struct error ignored = { 0 };

	now.counters.texts[COUNTER_MODULES] = meter->module_list;
	meter->options.search.maps.lenient = true;
	keep_departed(meter, changed);
	if (symbols_search(&fresh, &meter->options.search, &now, NULL, &ignored)) {
		symbols_deinit(&meter->symbols);
		meter->symbols = fresh;
	} else {
		symbols_deinit(&fresh);
		symbols_lay_out(&meter->symbols);
	}
	error_deinit(&ignored);
	meter->symbols_read_ms = steady_ms();
}

static void follow_modules(struct meter *meter)
{
	struct tally changed = { 0 };
	struct error ignored = { 0 };
	char *list;

	meter->list_checked_ms = steady_ms();
	counter_fetch(COUNTER_MODULES, meter->options.search.root, &list, &ignored);
	error_deinit(&ignored);
	if (!list)
		return;
	find_changed_modules(&changed, meter->module_list, list);
	free(meter->module_list);
	meter->module_list = list;
	if (changed.count > 0)
		read_symbols_again(meter, &changed);
	tally_deinit(&changed);
}

static bool has_homeless_samples(const struct meter *meter)
{
	const struct tally *stacks = &meter->end.ticks.stacks;

	for (size_t i = 0; i < stacks->count; i++) {
		uint64_t address = *(const uint64_t *)stacks->entries[i].key;
		struct range range;

		if (!symbols_locate(&meter->symbols, &address, &range))
			return true;
	}
	return false;
}

static void refresh_symbols(struct meter *meter)
{
	const struct tally none = { 0 };

	if (meter->source == METER_COUNTERS_ONLY)
		return;
	follow_modules(meter);
	if ((!meter->symbols_read_ms || steady_ms() - meter->symbols_read_ms >= SYMBOL_RETRY_MS) &&
	    has_homeless_samples(meter))
		read_symbols_again(meter, &none);
}

/* Reads the ticks and then the counters, so that both cover the same stretch. */
static bool take_reading(struct meter *meter, struct reading *reading, struct error *error)
{
	const char *root = meter->options.search.root;
	const struct symtab *kernel = &meter->symbols.kernel;

	if (meter->source == METER_SAMPLER) {
		sampler_drain(&meter->sampler, &reading->ticks);
	} else if (meter->source == METER_HISTOGRAM) {
		ticks_deinit(&reading->ticks);
		if (!histogram_read_root(&reading->ticks, root, error) ||
		    (symbols_have_kernel(&meter->symbols) && !meter->symbols.forced &&
		     !histogram_fits(&reading->ticks, kernel->end - kernel->start, kernel->origin,
				     error)))
			return false;
		if (symbols_have_kernel(&meter->symbols))
			histogram_decode(&reading->ticks, kernel->end - kernel->start);
	}
	return reading_describe_live(reading, root, meter->options.reads_net_profile, error);
}

bool meter_open(struct meter *meter, const struct meter_options *options, enum meter_source source,
		struct error *error)
{
	const char *list;

	*meter = (struct meter){ .options = *options, .source = source };
	/* Every symbol is kept: later windows may have ticks anywhere. */
	meter->options.search.margin = 0;
	if (source == METER_SAMPLER) {
		meter->start.ticks.source = meter->end.ticks.source = SOURCE_SAMPLER;
		if (!sampler_open(&meter->sampler, &options->sampler, error))
			return false;
	}
	if (!take_reading(meter, &meter->start, error) ||
	    (source != METER_COUNTERS_ONLY &&
	     !symbols_search(&meter->symbols, &meter->options.search, &meter->start, NULL, error)))
		return false;
	list = meter->start.counters.texts[COUNTER_MODULES];
	meter->module_list = list ? copy_string(list) : NULL;
	/* Again, so that the window does not hold our own reading of the symbols. */
	if (!take_reading(meter, &meter->start, error))
		return false;
	sampler_start(&meter->sampler);
	meter->start_ms = meter->list_checked_ms = steady_ms();
	return true;
}

uint64_t meter_tend(struct meter *meter)
{
	if (meter->source != METER_SAMPLER)
		return UINT64_MAX;
	sampler_drain(&meter->sampler, &meter->end.ticks);
	if (steady_ms() - meter->list_checked_ms >= LIST_CHECK_MS)
		follow_modules(meter);
	return meter->sampler.drain_ms;
}

static bool attribute_histogram(struct meter *meter, struct profile *profile, struct error *error)
{
	struct ticks ticks;
	bool ok;

	ticks_copy_histogram(&ticks, &meter->end.ticks);
	ok = delta_subtract(&ticks, &meter->end, &meter->start, &profile->warnings, error);
	if (!ok && meter->options.survives_reset) {
		add_warning(&profile->warnings, WARNING_RESET, NULL);
		ok = true;
	}
	if (ok)
		profile_attribute(profile, &ticks, &meter->symbols, NULL);
	profile->facts.period_ns = reading_tick_ns(&meter->end);
	ticks_deinit(&ticks);
	return ok;
}

static void attribute_samples(struct meter *meter, struct profile *profile)
{
	profile_attribute(profile, &meter->end.ticks, &meter->symbols, &meter->departed);
	profile->facts.period_ns = meter->sampler.period_ns;
	profile->facts.wants_chains = meter->options.sampler.callers;
	for (size_t i = 0; i < meter->changed.count; i++)
		add_warning(&profile->warnings, WARNING_MODULE_CHANGED,
			    tally_string(&meter->changed, i));
}

bool meter_read(struct meter *meter, struct profile *profile, struct error *error)
{
	if (!take_reading(meter, &meter->end, error))
		return false;
	meter->end_ms = steady_ms();
	refresh_symbols(meter);
	profile->facts.kernel = meter->end.kernel;
	profile_set_span(profile, &meter->start, &meter->end);
	/* Where the uptime stood still the wall clock was used, and that can jump. */
	if (profile->end.uptime_ms <= profile->start.uptime_ms)
		profile->facts.duration_ms = profile->counters.duration_ms =
			max_u64(meter->end_ms - meter->start_ms, 1);
	if (meter->source == METER_SAMPLER)
		attribute_samples(meter, profile);
	return meter->source != METER_HISTOGRAM || attribute_histogram(meter, profile, error);
}

void meter_advance(struct meter *meter)
{
	reading_deinit(&meter->start);
	meter->start = meter->end;
	meter->start_ms = meter->end_ms;
	meter->end = (struct reading){ .ticks.source = meter->start.ticks.source };
	tally_deinit(&meter->start.ticks.stacks);
	symbols_deinit(&meter->departed);
	tally_deinit(&meter->changed);
}
