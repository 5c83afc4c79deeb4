/* The facts about a profile, as lines for people and as keys for programs. */
#include <stdlib.h>

#include "analysis/subsystems.h"
#include "base/clock.h"
#include "pages/pages.h"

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
		text_add(line, facts->source ? facts->source->title : "no profile");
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
	if (facts->source)
		text_printf(&line, ", %" PRIu64 " %s", profile->total, unit_of(facts->kernel.mode));
	return text_release(&line);
}

static void add_lines(struct document *document, const struct profile *profile, const char *side)
{
	const struct facts *facts = &profile->facts;
	struct tally *heading = &document->heading;
	const char *lead = !side ? "" : *side == 'a' ? "A: " : "B: ";
	char *summary = summary_of(profile);

	if (document->is_periodic)
		tally_intern(heading, local_time(profile->end.wall_ms).text);
	tally_printf(heading, "%s%s", lead, summary);
	free(summary);
	if (facts->forced || (profile->symbols_origin && !side && !document->findings))
		tally_printf(heading, "%ssymbols: %s%s", lead,
			     profile->symbols_origin ? profile->symbols_origin : "",
			     facts->forced ? " (forced: they do not fit, and names may be wrong)"
					   : "");
	if (side || document->findings)
		return;
	if (facts->span == SPAN_WINDOW && facts->inputs > 0)
		tally_printf(heading, "log: %" PRIu64 " interval%s, %s to %s", facts->inputs,
			     facts->inputs == 1 ? "" : "s", local_time(profile->start.wall_ms).text,
			     local_time(profile->end.wall_ms).text);
	if (profile->total > 0)
		tally_printf(heading, "counts: %s%s", meaning_of_counts(facts),
			     facts->span == SPAN_CUMULATIVE ? ", since boot or reset" : "");
}

/* `column` is as table_add_columns() takes it; the side is appended. */
static struct table *fact(struct document *document, const char *column, const char *side)
{
	char *name = format_string("%s%s%s", column, side ? "_" : "", side ? side : "");

	document_fact(document, name);
	free(name);
	return &document->facts;
}

static void add_facts(struct document *document, const struct profile *profile, const char *side)
{
	const struct facts *facts = &profile->facts;
	uint64_t end = profile->end.wall_ms;

	cell_text(fact(document, "kernel", side), facts->kernel.release);
	cell_text(fact(document, "host", side), facts->kernel.host);
	cell_text(fact(document, "source", side), source_name(facts->source));
	cell_text(fact(document, "mode", side), mode_names[facts->kernel.mode]);
	cell_text(fact(document, "unit", side), unit_of(facts->kernel.mode));
	cell_text(fact(document, "span", side), span_names[facts->span]);
	cell_text(fact(document, "time", side), end ? utc_time(end).text : NULL);
	cell_text(fact(document, "#seconds", side),
		  facts->duration_ms ? fixed_point(facts->duration_ms, 3).text : NULL);
	cell_number_if(fact(document, "#bucket_bytes", side), facts->step, facts->step);
	cell_number_if(fact(document, "#rate_hz", side), facts->period_ns, rate_hz(facts));
	cell_number_if(fact(document, "#inputs", side), facts->inputs, facts->inputs);
	cell_number(fact(document, "#total", side), profile->total);
	cell_number(fact(document, "#busy", side), busy_ticks(profile));
	cell_number(fact(document, "#lost", side), facts->lost);
	cell_number(fact(document, "#throttled", side), facts->throttled);
	cell_text(fact(document, "symbols", side), profile->symbols_origin);
	cell_boolean(fact(document, "?forced", side), facts->forced);
}

void describe_profile(struct document *document, const struct profile *profile, const char *side)
{
	add_lines(document, profile, side);
	add_facts(document, profile, side);
}
