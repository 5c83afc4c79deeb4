#include "profile/meter.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/ratio.h"
#include "profile/assemble.h"
#include "profile/attribute.h"
#include "profile/delta.h"
#include "system/cpu_load.h"
#include "system/cpus.h"
#include "system/kernel_files.h"

/* Often enough to catch a module or a CPU that comes and goes within one window. */
#define LIST_CHECK_MS 500
/* Trampolines come and go unannounced, but reading kallsyms is too dear to do often. */
#define SYMBOL_RETRY_MS 60000
/* Only named samples can be kept within bounds. */
#define MOST_UNNAMED 100000
/* The uptime goes on while the machine is suspended, and the steady clock does not. */
#define SHORTEST_SUSPENSION_MS 1000

void meter_deinit(struct meter *meter)
{
	if (meter->state)
		meter->source->close(meter->state);
	drop_sites_close(&meter->drops);
	symbols_deinit(&meter->symbols);
	symbols_deinit(&meter->departed);
	tally_deinit(&meter->changed);
	tally_deinit(&meter->changed_cpus);
	free(meter->online);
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

static bool follows_programs(const struct meter *meter)
{
	return IS_FULL_BUILD && source_can(meter->source, IS_EXACT) &&
	       is_live_root(meter->options.search.root);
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
	if (follows_programs(meter))
		bpf_programs_read(&meter->symbols);
	meter->symbols_read_ms = steady_ms();
}

static void follow_modules(struct meter *meter)
{
	struct tally changed = { 0 };
	struct error ignored = { 0 };
	char *list;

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

static void name_samples(struct meter *meter)
{
	profile_attribute(meter->options.window, &meter->end.samples, &meter->symbols,
			  &meter->departed);
	samples_clear(&meter->end.samples);
}

static void follow_programs(struct meter *meter)
{
	enum bpf_change change =
		follows_programs(meter) ? bpf_census_take(&meter->programs) : BPF_SAME;

	/* Name the samples now, since a new BPF program may reuse a departed one's addresses. */
	if (change == BPF_SOME_LEFT)
		name_samples(meter);
	if (change != BPF_SAME)
		bpf_programs_read(&meter->symbols);
}

static void note_changed_cpus(struct meter *meter, const bool *online)
{
	if (memcmp(meter->online, online, MAX_CPUS * sizeof *online) == 0)
		return;
	for (uint32_t cpu = 0; cpu < MAX_CPUS; cpu++)
		if (online[cpu] != meter->online[cpu])
			tally_intern(&meter->changed_cpus, fixed_point(cpu, 0).text);
	memcpy(meter->online, online, MAX_CPUS * sizeof *online);
}

static void follow_cpus(struct meter *meter)
{
	bool *online = allocate(MAX_CPUS, sizeof *online);
	struct error ignored = { 0 };

	if (find_online_cpus(meter->options.search.root, online, &ignored)) {
		note_changed_cpus(meter, online);
		if (meter->source && meter->source->follow_cpus)
			meter->source->follow_cpus(meter->state, online);
	}
	error_deinit(&ignored);
	free(online);
}

static bool has_homeless_samples(const struct meter *meter)
{
	const struct area *area = samples_find_area(&meter->end.samples, NULL);

	for (size_t i = 0; area && i < area->count && !kernel_is_nameless(&meter->symbols); i++) {
		uint64_t address = samples_get(&meter->end.samples, area, i).address;
		struct range range;

		if (!symbols_locate(&meter->symbols, &address, &range))
			return true;
	}
	return false;
}

static void refresh_symbols(struct meter *meter)
{
	const struct tally none = { 0 };

	if (!meter->source)
		return;
	follow_modules(meter);
	follow_programs(meter);
	if ((!meter->symbols_read_ms || steady_ms() - meter->symbols_read_ms >= SYMBOL_RETRY_MS) &&
	    has_homeless_samples(meter))
		read_symbols_again(meter, &none);
}

static bool read_source(struct meter *meter, struct samples *samples, struct error *error)
{
	if (source_can(meter->source, IS_CUMULATIVE))
		samples_deinit(samples);
	samples->source = meter->source;
	return !meter->source || meter->source->read(meter->state, samples, error);
}

/* Reads the ticks and then the counters, so that both cover the same stretch. */
static bool take_reading(struct meter *meter, struct reading *reading, struct error *error)
{
	drop_sites_tend(&meter->drops, NULL);
	return read_source(meter, &reading->samples, error) &&
	       reading_describe_live(reading, meter->options.search.root, meter->options.scope,
				     error);
}

bool meter_open(struct meter *meter, const struct meter_options *options,
		const struct source *source, struct error *error)
{
	const char *list;

	*meter = (struct meter){ .options = *options, .source = source };
	/* Every symbol is kept: later windows may have ticks anywhere. */
	meter->options.search.margin = 0;
	meter->options.search.names_can_wait = true;
	if (source && !(meter->state = source->open(&options->source, error)))
		return false;
	if (!take_reading(meter, &meter->start, error) ||
	    (source &&
	     !symbols_search(&meter->symbols, &meter->options.search, &meter->start, NULL, error)))
		return false;
	list = meter->start.counters.texts[COUNTER_MODULES];
	meter->module_list = list ? copy_string(list) : NULL;
	if (source && options->scope >= SCOPE_TRIAGE && !source_can(source, COUNTS_DROPS))
		drop_sites_open(&meter->drops, options->search.root);
	if (source && source->start)
		source->start(meter->state);
	follow_programs(meter);
	/* Follow CPU hotplug only if the source needs that, or /sys shows that a CPU can leave. */
	if ((source && source->follow_cpus) ||
	    exists_under(options->search.root, "sys/devices/system/cpu/cpu1/online")) {
		meter->online = allocate(MAX_CPUS, sizeof *meter->online);
		if (!find_online_cpus(options->search.root, meter->online, error))
			return false;
	}
	/* Again, so that the window does not hold our own reading of the symbols. */
	if (!take_reading(meter, &meter->start, error))
		return false;
	drop_sites_restart(&meter->drops);
	meter->start_ms = meter->list_checked_ms = steady_ms();
	meter->own_start_ms = own_kernel_ms();
	return true;
}

static void name_samples_if_many(struct meter *meter)
{
	const struct area *area = samples_find_area(&meter->end.samples, NULL);

	if (area && area->count > MOST_UNNAMED) {
		refresh_symbols(meter);
		name_samples(meter);
	}
}

struct read_by meter_tend(struct meter *meter)
{
	bool must_drain = meter->source && meter->source->read_by;
	struct error ignored = { 0 };

	/* A failure that lasts is met again at the end of the window, and reported there. */
	if (must_drain)
		read_source(meter, &meter->end.samples, &ignored);
	error_deinit(&ignored);
	if (steady_ms() - meter->list_checked_ms >= LIST_CHECK_MS) {
		meter->list_checked_ms = steady_ms();
		if (meter->online)
			follow_cpus(meter);
		drop_sites_tend(&meter->drops, meter->online);
		if (must_drain)
			follow_modules(meter);
		follow_programs(meter);
	}
	if (!must_drain)
		return (struct read_by){ .ms = meter->online || meter->drops.state ? LIST_CHECK_MS
										   : UINT64_MAX,
					 .descriptor = -1 };
	name_samples_if_many(meter);
	return meter->source->read_by(meter->state);
}

static void describe_time(const struct meter *meter, struct profile *profile)
{
	struct grid *cpu_times = &profile->counters.grids[COUNTER_CPU_TIMES];
	uint64_t steady = max_u64(meter->end_ms - meter->start_ms, 1);

	/* Where the uptime stood still the wall clock was used, and that can jump. */
	if (profile->end.uptime_ms <= profile->start.uptime_ms)
		profile->facts.duration_ms = profile->counters.duration_ms = steady;
	if (is_live_root(meter->options.search.root) &&
	    profile->facts.duration_ms > steady + steady / 20 + SHORTEST_SUSPENSION_MS) {
		add_warning(&profile->warnings, WARNING_SUSPENDED, NULL);
		forget_uncounted_time(cpu_times, NULL);
	}
	for (size_t i = 0; i < meter->changed_cpus.count; i++) {
		add_warning(&profile->warnings, WARNING_CPU_CHANGED,
			    tally_string(&meter->changed_cpus, i));
		forget_uncounted_time(cpu_times, tally_string(&meter->changed_cpus, i));
	}
	/* 0 would mean that it is not known. */
	profile->facts.own_ms = max_u64(meter->own_end_ms - meter->own_start_ms, 1);
}

bool meter_read(struct meter *meter, struct error *error)
{
	struct profile *profile = meter->options.window;
	bool is_exact = source_can(meter->source, IS_EXACT);
	struct assembly assembly = { .newer = &meter->end,
				     .older = &meter->start,
				     .symbols = &meter->symbols,
				     .departed = is_exact ? &meter->departed : NULL,
				     .survives_reset = meter->options.survives_reset };

	if (!take_reading(meter, &meter->end, error))
		return false;
	meter->end_ms = steady_ms();
	meter->own_end_ms = own_kernel_ms();
	refresh_symbols(meter);
	/* If the window stays open, what is named now must not be counted again. */
	if (!is_exact)
		profile_clear(profile);
	if (!profile_assemble(profile, &assembly, error))
		return false;
	if (is_exact)
		samples_clear(&meter->end.samples);
	describe_time(meter, profile);
	drop_sites_count(&meter->drops, &meter->symbols,
			 &profile->counters.grids[COUNTER_DROP_SITES]);
	for (size_t i = 0; is_exact && i < meter->changed.count; i++)
		add_warning(&profile->warnings, WARNING_MODULE_CHANGED,
			    tally_string(&meter->changed, i));
	return true;
}

void meter_advance(struct meter *meter)
{
	reading_deinit(&meter->start);
	meter->start = meter->end;
	meter->start_ms = meter->end_ms;
	meter->own_start_ms = meter->own_end_ms;
	meter->end = (struct reading){ 0 };
	/* Only a running total is needed again, to be subtracted. */
	if (!source_can(meter->source, IS_CUMULATIVE))
		samples_clear(&meter->start.samples);
	symbols_deinit(&meter->departed);
	tally_deinit(&meter->changed);
	tally_deinit(&meter->changed_cpus);
	drop_sites_restart(&meter->drops);
	profile_clear(meter->options.window);
}
