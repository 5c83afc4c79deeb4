#include "profile/meter.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/ratio.h"
#include "profile/assemble.h"
#include "system/cpu_load.h"
#include "system/cpus.h"
#include "system/kernel_files.h"

/* Often enough to catch a module or a CPU that comes and goes within one window. */
#define LIST_CHECK_MS 500
/* Only named samples can be kept within bounds. */
#define MOST_UNNAMED 100000
/* The uptime goes on while the machine is suspended, and the steady clock does not. */
#define SHORTEST_SUSPENSION_MS 1000

void meter_deinit(struct meter *meter)
{
	if (meter->state)
		meter->source->close(meter->state);
	drop_sites_close(&meter->drops);
	live_symbols_deinit(&meter->names);
	tally_deinit(&meter->changed_cpus);
	free(meter->online);
	reading_deinit(&meter->start);
	reading_deinit(&meter->end);
	*meter = (struct meter){ 0 };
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
	*meter = (struct meter){ .options = *options,
				 .source = source,
				 .names = { options->search, &meter->start, options->window } };
	/* Every symbol is kept: later windows may have ticks anywhere. */
	meter->names.search.margin = 0;
	meter->names.search.names_can_wait = true;
	if (source && !(meter->state = source->open(&options->source, error)))
		return false;
	if (!take_reading(meter, &meter->start, error) ||
	    (source && !live_symbols_read(&meter->names, error)))
		return false;
	if (source && options->scope >= SCOPE_TRIAGE && !source_can(source, COUNTS_DROPS))
		drop_sites_open(&meter->drops, options->search.root);
	if (source && source->start)
		source->start(meter->state);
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

	if (area && area->count > MOST_UNNAMED)
		live_symbols_name(&meter->names, &meter->end.samples);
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
			live_symbols_follow(&meter->names, &meter->end.samples);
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
				     .symbols = &meter->names.symbols,
				     .survives_reset = meter->options.survives_reset };

	if (!take_reading(meter, &meter->end, error))
		return false;
	meter->end_ms = steady_ms();
	meter->own_end_ms = own_kernel_ms();
	if (meter->source)
		live_symbols_name(&meter->names, &meter->end.samples);
	/* If the window stays open, what is named now must not be counted again. */
	if (!is_exact)
		profile_clear(profile);
	if (!profile_assemble(profile, &assembly, error))
		return false;
	describe_time(meter, profile);
	drop_sites_count(&meter->drops, &meter->names.symbols,
			 &profile->counters.grids[COUNTER_DROP_SITES]);
	for (size_t i = 0; is_exact && i < meter->names.changed.count; i++)
		add_warning(&profile->warnings, WARNING_MODULE_CHANGED,
			    tally_string(&meter->names.changed, i));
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
	tally_deinit(&meter->names.changed);
	tally_deinit(&meter->changed_cpus);
	drop_sites_restart(&meter->drops);
	profile_clear(meter->options.window);
}
