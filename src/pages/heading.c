#include "pages/heading.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/roles.h"
#include "base/clock.h"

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
	add_fact(document, "filter", "", text_value(filters.bytes));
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

void add_fact(struct document *document, const char *name, const char *suffix, struct value value)
{
	char *key = format_string("%s%s", name, suffix);

	put_data(&document->facts, key, value);
	free(key);
}

static void add_facts(struct document *document, const struct profile *profile, const char *suffix)
{
	const struct facts *facts = &profile->facts;

	add_fact(document, "kernel", suffix, text_value(facts->kernel.release));
	add_fact(document, "host", suffix, text_value(facts->kernel.host));
	add_fact(document, "source", suffix, text_value(source_name(facts->source)));
	add_fact(document, "mode", suffix, text_value(mode_names[facts->kernel.mode]));
	add_fact(document, "unit", suffix, text_value(unit_of(facts->kernel.mode)));
	add_fact(document, "span", suffix, text_value(span_names[facts->span]));
	add_fact(document, "time", suffix, unless_zero(value_in(UNIT_TIME, profile->end.wall_ms)));
	add_fact(document, "seconds", suffix,
		 unless_zero(value_in(UNIT_MILLISECONDS, facts->duration_ms)));
	add_fact(document, "bucket_bytes", suffix, unless_zero(number_value(facts->step)));
	add_fact(document, "rate_hz", suffix,
		 only_if(facts->period_ns, number_value(rate_hz(facts))));
	add_fact(document, "inputs", suffix, unless_zero(number_value(facts->inputs)));
	add_fact(document, "total", suffix, number_value(profile->total));
	add_fact(document, "busy", suffix, number_value(busy_ticks(profile)));
	add_fact(document, "lost", suffix, number_value(facts->lost));
	add_fact(document, "throttled", suffix, number_value(facts->throttled));
	add_fact(document, "symbols", suffix, text_value(profile->symbols_origin));
	add_fact(document, "forced", suffix, value_in(UNIT_BOOLEAN, facts->forced));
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

struct short_text share_words(const struct profile *profile, const struct view *view)
{
	struct short_text words;

	snprintf(words.text, sizeof words.text, "Share of %s %s",
		 view->leaves_out_idle ? "busy" : "all", unit_of(profile->facts.kernel.mode));
	return words;
}

struct short_text label_of_rest(size_t rows)
{
	struct short_text label;

	snprintf(label.text, sizeof label.text, "[%zu more]", rows);
	return label;
}

struct value measured_value(const struct health *health, enum measure measure)
{
	uint64_t value = health->values[measure];

	return only_if(value != NOT_MEASURED,
		       measure <= MEASURE_CPU_USER
			       ? ratio_value(UNIT_LOAD, value, WHOLE)
			       : rate_value(value, UINT64_C(1000) * RATE_SCALE));
}
