#include "pages/heading.h"

#include <stdlib.h>

#include "analysis/roles.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parse.h"
#include "system/cpu_load.h"

static uint64_t rate_hz(const struct facts *facts)
{
	return scale(1000000000, 1, facts->period_ns);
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

static char *summary_of(const struct profile *profile)
{
	const struct facts *facts = &profile->facts;
	struct text line = { 0 };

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
	return text_release(&line);
}

/* A page is read far from where and when it was made. */
static void add_origin(struct document *document, const struct profile *profile, const char *lead)
{
	const char *host = profile->facts.kernel.host;
	uint64_t start = profile->start.wall_ms, end = profile->end.wall_ms;
	struct text line = { 0 };

	text_printf(&line, "%shost %s, ", lead, host[0] ? host : "not recorded");
	text_add(&line, !end    ? "date not recorded"
			: start ? local_span(start, end).text
				: local_time(end).text);
	document->origin = tally_intern(&document->heading, line.bytes);
	start = start ? start : end;
	if (end && (!document->earliest_ms || start < document->earliest_ms))
		document->earliest_ms = start;
	document->latest_ms = max_u64(document->latest_ms, end);
	text_deinit(&line);
}

static void add_summary(struct document *document, const struct profile *profile, const char *lead)
{
	char *summary = summary_of(profile), *line = format_string("%s%s", lead, summary);

	if (document_is_for_page(document))
		add_origin(document, profile, lead);
	else if (IS_FULL_BUILD && document->is_periodic)
		tally_intern(&document->heading, local_time(profile->end.wall_ms).text);
	document->summary = tally_intern(&document->heading, line);
	if (profile->facts.forced)
		tally_printf(&document->heading,
			     "%ssymbols: %s (forced: they do not fit, and names may be wrong)",
			     lead, profile->symbols_origin ? profile->symbols_origin : "");
	free(line);
	free(summary);
}

static void add_details(struct tally *heading, const struct profile *profile)
{
	const struct facts *facts = &profile->facts;

	if (profile->symbols_origin && !facts->forced)
		tally_printf(heading, "symbols: %s", profile->symbols_origin);
	if (IS_FULL_BUILD && facts->span == SPAN_WINDOW && facts->inputs > 0)
		tally_printf(heading, "log: %" PRIu64 " interval%s, %s to %s", facts->inputs,
			     facts->inputs == 1 ? "" : "s", local_time(profile->start.wall_ms).text,
			     local_time(profile->end.wall_ms).text);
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

/* `profile` may be NULL. */
static void describe_filters(struct document *document, const struct profile *profile)
{
	const struct view *view = &document->view;
	struct text filters = { 0 };

	for (size_t id = 0; id < DIMENSION_COUNT; id++)
		if (view->filters[id])
			text_printf(&filters, "%s--%s %s", filters.length ? " " : "",
				    dimensions[id].name, view->filters[id]);
	if (view->leaves_out_idle)
		text_add(&filters, filters.length ? " --busy" : "--busy");
	table_add_fact(&document->facts, "filter", UNIT_TEXT, text_value(filters.bytes));
	if (filters.length > 0 && profile)
		tally_printf(&document->heading, "filter: %s keeps %" PRIu64 " of %" PRIu64 "%s %s",
			     filters.bytes, view_ticks(view, profile), view_base(view, profile),
			     view->leaves_out_idle ? " busy" : "",
			     unit_of(profile->facts.kernel.mode));
	else if (filters.length > 0)
		tally_printf(&document->heading, "filter: %s", filters.bytes);
	if (IS_FULL_BUILD && view_is_filtered(view))
		document->filter = tally_string(&document->heading, document->heading.count - 1);
	text_deinit(&filters);
}

static void add_facts(struct document *document, const struct profile *profile, const char *suffix)
{
	const struct facts *facts = &profile->facts;
	const struct {
		const char *name;
		enum unit unit;
		struct value value;
	} list[] = {
		{ "kernel", UNIT_TEXT, text_value(facts->kernel.release) },
		{ "host", UNIT_TEXT, text_value(facts->kernel.host) },
		{ "source", UNIT_TEXT, text_value(source_name(facts->source)) },
		{ "mode", UNIT_TEXT, text_value(mode_names[facts->kernel.mode]) },
		{ "unit", UNIT_TEXT, text_value(unit_of(facts->kernel.mode)) },
		{ "span", UNIT_TEXT, text_value(span_names[facts->span]) },
		{ "time", UNIT_TIME, number_if(profile->end.wall_ms, profile->end.wall_ms) },
		{ "seconds", UNIT_MILLISECONDS, number_if(facts->duration_ms, facts->duration_ms) },
		{ "bucket_bytes", UNIT_BYTES, number_if(facts->step, facts->step) },
		{ "rate_hz", UNIT_COUNT, number_if(facts->period_ns, rate_hz(facts)) },
		{ "inputs", UNIT_COUNT, number_if(facts->inputs, facts->inputs) },
		{ "total", UNIT_COUNT, number_value(profile->total) },
		{ "busy", UNIT_COUNT, number_value(busy_ticks(profile)) },
		{ "lost", UNIT_COUNT, number_value(facts->lost) },
		{ "throttled", UNIT_COUNT, number_value(facts->throttled) },
		{ "symbols", UNIT_PATH, text_value(profile->symbols_origin) },
		{ "forced", UNIT_BOOLEAN, number_value(facts->forced) },
	};

	for (size_t i = 0; i < COUNT_OF(list); i++) {
		char *name = format_string("%s%s", list[i].name, suffix);

		table_add_fact(&document->facts, name, list[i].unit, list[i].value);
		free(name);
	}
}

void describe_briefly(struct document *document, const struct profile *profile)
{
	add_summary(document, profile, "");
	/* Only JSON has them. */
	if (IS_FULL_BUILD)
		add_facts(document, profile, "");
}

void describe_profile(struct document *document, const struct profile *profile)
{
	describe_briefly(document, profile);
	add_details(&document->heading, profile);
	add_busy_line(&document->heading, profile, &document->view);
	describe_filters(document, profile);
}

void describe_both(struct document *document, const struct profile *a, const struct profile *b)
{
	add_summary(document, a, "A: ");
	add_summary(document, b, "B: ");
	add_facts(document, a, "_a");
	add_facts(document, b, "_b");
	describe_filters(document, NULL);
}

void name_column(struct table *table, size_t offset, const char *words)
{
	char *heading = copy_string(
		equal(words, dimensions[BY_CPU].name) ? dimensions[BY_CPU].heading : words);

	if (heading[0] >= 'a' && heading[0] <= 'z')
		heading[0] = (char)(heading[0] - 'a' + 'A');
	table_set_words(table, offset, heading);
	free(heading);
}

void name_share(struct table *table, size_t offset, const struct profile *profile,
		const struct view *view)
{
	char *words = format_string("Share of %s %s", view->leaves_out_idle ? "busy" : "all",
				    unit_of(profile->facts.kernel.mode));

	table_set_words(table, offset, words);
	free(words);
}

struct value measured_value(const struct health *health, enum measure measure)
{
	uint64_t value = health->values[measure];

	if (value == NOT_MEASURED)
		return (struct value){ 0 };
	return measure <= MEASURE_CPU_USER ? share_value(value, 1000)
					   : rate_value(value, UINT64_C(1000) * PER_SECOND);
}
