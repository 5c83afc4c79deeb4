#include "pages/heading.h"

#include <stdlib.h>

#include "analysis/roles.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/parse.h"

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

	if (document_is_for_page(document))
		add_origin(document, profile, lead);
	else if (document->is_periodic)
		tally_intern(&document->heading, local_time(profile->end.wall_ms).text);
	document->summary = add_summary_line(&document->heading, profile, lead);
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
	if (view_is_filtered(view))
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
	document->profile = profile;
	add_summary(document, profile, "");
	add_facts(document, profile, "");
}

void describe_profile(struct document *document, const struct profile *profile)
{
	uint64_t intervals = profile->facts.span == SPAN_WINDOW ? profile->facts.inputs : 0;

	describe_briefly(document, profile);
	if (intervals > 0)
		tally_printf(&document->heading, "log: %" PRIu64 " interval%s, %s to %s", intervals,
			     intervals == 1 ? "" : "s", local_time(profile->start.wall_ms).text,
			     local_time(profile->end.wall_ms).text);
	add_details(&document->heading, profile);
	add_busy_line(&document->heading, profile, &document->view);
	describe_filters(document, profile);
}

void describe_both(struct document *document, const struct profile *a, const struct profile *b)
{
	document->earlier = a;
	document->profile = b;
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
					   : rate_value(value, UINT64_C(1000) * RATE_SCALE);
}
