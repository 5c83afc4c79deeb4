#include "analysis/summary.h"
#include "analysis/roles.h"
#include "base/parse.h"
#include "system/cpu_load.h"

uint64_t rate_hz(const struct facts *facts)
{
	return scale(1000000000, 1, facts->period_ns);
}

const char *count_heading(enum mode mode)
{
	static const char headings[MODE_COUNT][sizeof "TICKS"] = { [MODE_SCHEDULE] = "CALLS",
								   [MODE_SLEEP] = "SLEEP",
								   [MODE_KVM] = "EXITS",
								   [MODE_DROPS] = "DROPS" };

	return headings[mode][0] ? headings[mode] : "TICKS";
}

static void add_source(struct text *line, const struct facts *facts)
{
	if (facts->span == SPAN_MERGED)
		text_printf(line, "%" PRIu64 " profile%s merged", facts->inputs,
			    facts->inputs == 1 ? "" : "s");
	else if (source_can(facts->source, SETS_RATE))
		text_printf(line, "%s at %" PRIu64 " Hz", facts->source->title, rate_hz(facts));
	else if (source_can(facts->source, IS_CUMULATIVE) && facts->step)
		text_printf(line, "%s, %" PRIu64 "-byte buckets", facts->source->title,
			    facts->step);
	else
		text_add(line, facts->source ? facts->source->title : "counters only");
}

const char *add_summary_line(struct tally *heading, const struct profile *profile, const char *lead)
{
	const struct facts *facts = &profile->facts;
	struct text line = { 0 };
	const char *summary;

	text_add(&line, lead);
	if (facts->kernel.release[0])
		text_printf(&line, "Linux %s, ", facts->kernel.release);
	add_source(&line, facts);
	if (facts->duration_ms && facts->span != SPAN_MERGED)
		text_printf(&line, ", %s s",
			    facts->duration_ms < 1000
				    ? fixed_point(scale(facts->duration_ms, 1, 10), 2).text
				    : fixed_point(scale(facts->duration_ms, 1, 100), 1).text);
	if (facts->source && !facts->has_only_shares)
		text_printf(&line, ", %" PRIu64 " %s", profile->total, unit_of(facts->kernel.mode));
	summary = tally_intern(heading, line.bytes);
	text_deinit(&line);
	if (facts->forced)
		tally_printf(heading,
			     "%ssymbols: %s (forced: they do not fit, and names may be wrong)",
			     lead, profile->symbols_origin ? profile->symbols_origin : "");
	return summary;
}

void add_details(struct tally *heading, const struct profile *profile)
{
	const struct facts *facts = &profile->facts;

	if (profile->symbols_origin && !facts->forced)
		tally_printf(heading, "symbols: %s", profile->symbols_origin);
	if (profile->total > 0)
		tally_printf(heading, "counts: %s%s", meaning_of_counts(facts),
			     facts->span == SPAN_CUMULATIVE ? ", since boot or reset" : "");
}

/* Returns how many CPUs there are, of those that the view shows. */
static size_t add_up_cpu_times(uint64_t *times, const struct grid *cpus, const struct view *view)
{
	const char *wanted = view->filters[BY_CPU];
	size_t count = 0;

	for (size_t row = 0; row < cpus->labels.count; row++) {
		if (wanted && !dimensions[BY_CPU].matches(wanted, tally_string(&cpus->labels, row)))
			continue;
		for (size_t column = 0; column < CPU_COLUMNS; column++)
			times[column] += grid_value(cpus, row, column);
		count++;
	}
	return count;
}

/* The ticks leave out user space, and the histogram's most of idle, so the CPU times come first. */
void add_busy_line(struct tally *heading, const struct profile *profile, const struct view *view)
{
	uint64_t times[CPU_COLUMNS] = { 0 };
	size_t cpus = add_up_cpu_times(times, &profile->counters.grids[COUNTER_CPU_TIMES], view);
	struct cpu_load load =
		cpu_load_of(&(struct grid_row){ .values = times, .count = CPU_COLUMNS });

	if (load.known)
		tally_printf(heading,
			     "busy: %s%% of the time on %zu CPU%s%s (kernel %s%%, user %s%%)",
			     fixed_point(load.busy, 1).text, cpus, cpus == 1 ? "" : "s",
			     profile->facts.span == SPAN_CUMULATIVE ? " since boot" : "",
			     fixed_point(load.kernel, 1).text, fixed_point(load.user, 1).text);
	else if (profile->total > 0 && profile->facts.kernel.mode <= MODE_TIMER)
		tally_printf(heading, "busy: %s%% of the ticks",
			     percent_digits(busy_ticks(profile), profile->total, 1).text);
}
