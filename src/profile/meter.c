#include "profile/meter.h"

#include <poll.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/ratio.h"
#include "profile/assemble.h"
#include "profile/blame.h"
#include "system/cpu_load.h"
#include "system/cpus.h"
#include "system/kernel_files.h"

/* Often enough to catch a module or a CPU that comes and goes within one window. */
#define CHECK_MS 500
/* Where we hardly get to run, those checks must leave nearly all of our time for the samples. */
enum { CHECK_REST_FACTOR = 50, LONGEST_CHECK_REST_MS = 10000 };
/* Only named samples can be kept within bounds. */
#define MOST_UNNAMED 100000
/* Even a slow router keeps better time than this, unless it is overloaded. */
#define NOTABLE_DELAY_MS 500
/* 32 bits of bytes last this long at 2.5 Gbit/s, which no machine with such counters passes. */
#define SHORTEST_WRAP_MS 12000
/* Without samples, only our own sleep shows that a CPU was held. */
enum { NAP_MS = 20, NAP_IN_SERIES_MS = 100, NOTABLE_OVERSLEEP_MS = 40 };
/* How soon a stop is noticed while a pipe with symbols is silent. */
#define SILENT_PIPE_MS 100

void meter_deinit(struct meter *meter)
{
	if (meter->state)
		meter->source->close(meter->state);
	drop_sites_close(&meter->drops);
	live_symbols_deinit(&meter->names);
	tally_deinit(&meter->changed_cpus);
	free(meter->online);
	reading_deinit(&meter->start.reading);
	reading_deinit(&meter->end.reading);
	samples_deinit(&meter->overflow);
	grid_deinit(&meter->carried);
	free(meter->own_holdups.list);
	*meter = (struct meter){ 0 };
}

static void follow_cpus(struct meter *meter)
{
	bool *online = allocate(MAX_CPUS, sizeof *online);

	if (find_online_cpus(meter->options.search.root, online, IGNORED)) {
		if (meter->source && meter->source->follow_cpus)
			meter->source->follow_cpus(meter->state, online);
		for (uint32_t cpu = 0; cpu < MAX_CPUS; cpu++) {
			if (online[cpu] != meter->online[cpu])
				tally_intern(&meter->changed_cpus, fixed_point(cpu, 0).text);
			meter->online[cpu] = online[cpu];
		}
	}
	free(online);
}

static bool read_source(struct meter *meter, struct samples *samples, struct error *error)
{
	if (source_can(meter->source, IS_CUMULATIVE))
		samples_deinit(samples);
	if (!meter->is_closed)
		samples_move(samples, &meter->overflow);
	samples->source = meter->source;
	return !meter->source || meter->source->read(meter->state, samples, error);
}

/* Reads the ticks and then the counters, so that both cover the same stretch. */
static bool take_reading(struct meter *meter, struct window_end *end, struct error *error)
{
	enum counter_scope scope = meter->options.scope;

	if (!read_source(meter, &end->reading.samples, error))
		return false;
	end->ms = steady_ms();
	end->all = own_time();
	end->names = live_symbols_time(&meter->names);
	end->reading.counters.is_only_start = end == &meter->start;
	end->reading.counters.is_series = meter->options.is_series;
	return reading_describe_live(&end->reading, meter->options.search.root, scope, error);
}

static bool close_window(struct meter *meter, struct error *error)
{
	if (!meter->is_closed && take_reading(meter, &meter->end, error)) {
		drop_sites_tend(&meter->drops, NULL);
		meter->is_closed = true;
	}
	return meter->is_closed;
}

/* A failure that lasts is met again at the end of the window, and reported there. */
static struct read_by drain(struct meter *meter)
{
	struct read_by due = { .ms = UINT64_MAX, .descriptor = -1 };

	if (!meter->source || !meter->source->read_by ||
	    (meter->is_closed && !meter->options.is_series))
		return due;
	read_source(meter, meter->is_closed ? &meter->overflow : &meter->end.reading.samples,
		    IGNORED);
	due = meter->source->read_by(meter->state);
	meter->drain_due_ms = steady_ms() + due.ms;
	return due;
}

static void keep_time(struct meter *meter)
{
	if (meter->is_over(meter->context) || steady_ms() >= meter->deadline_ms)
		close_window(meter, IGNORED);
	else if (steady_ms() >= meter->drops.due_ms)
		drop_sites_tend(&meter->drops, NULL);
	if (steady_ms() >= meter->drain_due_ms)
		drain(meter);
}

/* Runs before each block of symbols is read, and until that can be done without waiting. */
static bool attend(void *meter, int descriptor)
{
	struct pollfd symbols = { descriptor, POLLIN, 0 };

	do
		keep_time(meter);
	while (poll(&symbols, 1, SILENT_PIPE_MS) <= 0 && !writes_give_up);
	return symbols.revents != 0;
}

bool meter_restart(struct meter *meter, struct error *error)
{
	samples_deinit(&meter->end.reading.samples);
	meter->is_closed = false;
	if (!take_reading(meter, &meter->start, error))
		return false;
	/* Only a running total is needed again, to be subtracted. */
	if (!source_can(meter->source, IS_CUMULATIVE))
		samples_clear(&meter->start.reading.samples);
	drop_sites_restart(&meter->drops);
	return true;
}

bool meter_open(struct meter *meter, const struct meter_options *options,
		const struct source *source, struct error *error)
{
	const char *root = options->search.root;

	*meter = (struct meter){ .options = *options,
				 .source = source,
				 .deadline_ms = UINT64_MAX,
				 .names = { options->search, &meter->start.reading, options->window,
					    .attendant = { attend, meter } } };
	/* Every symbol is kept: later windows may have ticks anywhere. */
	meter->names.search.margin = 0;
	meter->options.source.holdups = options->scope >= SCOPE_TRIAGE && is_live_root(root);
	meter->names.search.names_can_wait = true;
	if (source && !(meter->state = source->open(&meter->options.source, error)))
		return false;
	if (source && source->start)
		source->start(meter->state);
	if (!meter_restart(meter, error))
		return false;
	meter->late_ms = meter->start.ms - options->asked_ms;
	meter->check_due_ms = steady_ms() + CHECK_MS;
	if (source && options->scope >= SCOPE_TRIAGE && !source_can(source, COUNTS_DROPS))
		drop_sites_open(&meter->drops, root);
	/* Follow CPU hotplug only if the source needs that, or /sys shows that a CPU can leave. */
	if (!(source && source->follow_cpus) &&
	    !exists_under(root, "sys/devices/system/cpu/cpu1/online"))
		return true;
	meter->online = allocate(MAX_CPUS, sizeof *meter->online);
	return find_online_cpus(root, meter->online, error);
}

bool meter_read_symbols(struct meter *meter, struct error *error)
{
	return !meter->source || live_symbols_read(&meter->names, error);
}

static void check_for_changes(struct meter *meter)
{
	uint64_t began_ms = steady_ms(), rest_ms;
	size_t changes = meter->names.changed.count;

	if (meter->online)
		follow_cpus(meter);
	drop_sites_tend(&meter->drops, meter->online);
	if (source_can(meter->source, IS_EXACT))
		live_symbols_follow(&meter->names, &meter->end.reading.samples);
	rest_ms = min_u64((steady_ms() - began_ms) * CHECK_REST_FACTOR, LONGEST_CHECK_REST_MS);
	/* After a change, the time went into reading symbols. */
	if (meter->names.changed.count > changes)
		rest_ms = 0;
	meter->check_due_ms = steady_ms() + max_u64(rest_ms, CHECK_MS);
}

/* Returns how soon it must be called again. */
static uint64_t carry_interfaces(struct meter *meter, uint64_t now)
{
	uint64_t elapsed_ms = now - max_u64(meter->start.ms, meter->carried_ms);

	if (elapsed_ms < SHORTEST_WRAP_MS)
		return SHORTEST_WRAP_MS - elapsed_ms;
	counters_carry_interfaces(&meter->carried, &meter->start.reading.counters,
				  meter->options.search.root, elapsed_ms);
	meter->carried_ms = now;
	return SHORTEST_WRAP_MS;
}

/* Returns how soon it must be called again. */
static uint64_t time_own_sleep(struct meter *meter, uint64_t now)
{
	uint64_t nap_ms = meter->options.is_series ? NAP_IN_SERIES_MS : NAP_MS;

	if (meter->wake_due_ms && now >= meter->wake_due_ms + NOTABLE_OVERSLEEP_MS)
		holdups_add(&meter->own_holdups,
			    &(struct holdup){ HOLDS_US, .start_ms = meter->wake_due_ms,
					      .length_ms = now - meter->wake_due_ms + nap_ms / 2 });
	meter->own_holdups.sought = 1U << HOLDS_US;
	meter->wake_due_ms = now + nap_ms;
	return nap_ms;
}

struct read_by meter_tend(struct meter *meter)
{
	struct read_by due = drain(meter);
	const struct area *area = samples_find_area(&meter->end.reading.samples, NULL);
	uint64_t now = steady_ms();

	if (meter->is_closed || now >= meter->deadline_ms)
		return due;
	due.ms = min_u64(due.ms, carry_interfaces(meter, now));
	if (meter->options.source.holdups && !source_can(meter->source, IS_EXACT))
		due.ms = min_u64(due.ms, time_own_sleep(meter, now));
	if (area && area->count > MOST_UNNAMED)
		live_symbols_name(&meter->names, &meter->end.reading.samples);
	/* A wake-up costs more than a check that comes a little early. */
	if (now + CHECK_MS / 10 >= meter->check_due_ms)
		check_for_changes(meter);
	else if (now >= meter->drops.due_ms)
		drop_sites_tend(&meter->drops, NULL);
	if (meter->online)
		due.ms = min_u64(due.ms, CHECK_MS);
	if (meter->drops.root)
		due.ms = min_u64(due.ms, less(meter->drops.due_ms, now));
	return due;
}

static uint64_t if_notable(uint64_t delay_ms)
{
	return delay_ms >= NOTABLE_DELAY_MS ? delay_ms : 0;
}

static void describe_time(const struct meter *meter, struct profile *profile)
{
	struct grid *cpu_times = &profile->counters.grids[COUNTER_CPU_TIMES];
	uint64_t steady = max_u64(meter->end.ms - meter->start.ms, 1);
	bool is_live = is_live_root(meter->options.search.root);

	/* Where the uptime stood still the wall clock was used, and that can jump. */
	if (profile->end.uptime_ms <= profile->start.uptime_ms)
		profile->facts.duration_ms = profile->counters.duration_ms = steady;
	/* The uptime goes on while the machine is suspended, and the steady clock does not. */
	if (is_live && profile->facts.duration_ms > steady + steady / 20 + SHORTEST_SUSPENSION_MS) {
		add_warning(&profile->warnings, WARNING_SUSPENDED, NULL);
		forget_uncounted_time(cpu_times, NULL);
	}
	for (size_t i = 0; i < meter->changed_cpus.count; i++) {
		add_warning(&profile->warnings, WARNING_CPU_CHANGED,
			    tally_string(&meter->changed_cpus, i));
		forget_uncounted_time(cpu_times, tally_string(&meter->changed_cpus, i));
	}
	/* 0 would mean that it is not known. */
	profile->facts.own_ms = max_u64(meter->end.all.kernel_ms - meter->start.all.kernel_ms, 1);
	if (is_live) {
		profile->facts.late_ms = if_notable(meter->late_ms);
		profile->facts.overrun_ms = if_notable(less(meter->end.ms, meter->deadline_ms));
	}
}

bool meter_read(struct meter *meter, struct error *error)
{
	struct profile *profile = meter->options.window;
	bool is_exact = source_can(meter->source, IS_EXACT);
	struct assembly assembly = { &meter->end.reading, &meter->start.reading,
				     &meter->names.symbols,
				     .survives_reset = meter->options.is_series };

	if (!close_window(meter, error))
		return false;
	if (meter->source)
		live_symbols_name(&meter->names, &meter->end.reading.samples);
	meter->is_closed = false;
	/* If the window stays open, what is named now must not be counted again. */
	if (!is_exact)
		profile_clear(profile);
	if (!profile_assemble(profile, &assembly, error))
		return false;
	grid_add(&profile->counters.grids[COUNTER_INTERFACES], &meter->carried);
	describe_time(meter, profile);
	blame_holdups(profile, &meter->own_holdups, &meter->names.symbols);
	meter->wake_due_ms = 0;
	drop_sites_count(&meter->drops, &meter->names.symbols,
			 &profile->counters.grids[COUNTER_DROP_SITES]);
	for (size_t i = 0; is_exact && i < meter->names.changed.count; i++)
		add_warning(&profile->warnings, WARNING_MODULE_CHANGED,
			    tally_string(&meter->names.changed, i));
	return true;
}

void meter_advance(struct meter *meter)
{
	reading_deinit(&meter->start.reading);
	meter->start = meter->end;
	meter->end = (struct window_end){ 0 };
	meter->late_ms = meter->own_holdups.count = 0;
	grid_deinit(&meter->carried);
	tally_deinit(&meter->names.changed);
	tally_deinit(&meter->changed_cpus);
	drop_sites_restart(&meter->drops);
	profile_clear(meter->options.window);
}
