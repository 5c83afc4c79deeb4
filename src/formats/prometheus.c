#include "formats/prometheus.h"

#include <stdlib.h>

#include "base/escape.h"
#include "formats/writers.h"

/* In a series of intervals, slots are spent only on functions that matter at the time. */
#define ADMISSION_PERCENT 1
#define ADMISSION_TICKS 5

void exporter_deinit(struct exporter *exporter)
{
	for (size_t by = 0; by < DIMENSION_COUNT; by++)
		tally_deinit(&exporter->series[by]);
}

static void add_label(struct text *out, const char *lead, const char *name, const char *value)
{
	struct text safe = { 0 };

	text_escape_name(&safe, value);
	text_printf(out, "%s%s=\"", lead, name);
	for (const char *at = text_string(&safe); *at; at++) {
		if (*at == '\\' || *at == '"')
			text_add_char(out, '\\');
		text_add_char(out, *at);
	}
	text_add_char(out, '"');
	text_deinit(&safe);
}

/*
 * A function or process keeps its series for good, and counts from when it got it. What it had
 * before stays in [other]. So no counter falls or jumps, and the series add up to the total.
 */
static bool has_own_series(const struct tally *series, const char *labels, const struct row *row,
			   const struct document *document)
{
	size_t most =
		document->view.height == USUAL_HEIGHT ? DEFAULT_SERIES : document->view.height;

	if (most == ALL_ROWS || tally_find_string(series, labels) != NOT_FOUND)
		return true;
	return series->count <= most &&
	       (!document->exporter ||
		row->ticks >= max_u64(scale(document->profile->total, ADMISSION_PERCENT, 100),
				      ADMISSION_TICKS));
}

/* `module` is used only for a function. */
static char *labels_of(enum dimension_id by, const char *label, const char *module)
{
	struct text labels = { 0 };

	add_label(&labels, "", dimensions[by].name, label);
	if (by == BY_FUNCTION)
		add_label(&labels, ",", "module", module);
	return text_release(&labels);
}

static void count_rows(struct tally *series, const struct document *document, enum dimension_id by)
{
	struct view view = view_by(&document->view, by);
	char *other = labels_of(by, OTHER_LABEL, "");
	bool is_limited = dimensions[by].is_open_ended;
	struct ranking ranking;

	if (is_limited)
		tally_intern(series, other);
	view.order = MOST_TICKS_FIRST;
	rank(&ranking, document->profile, &view);
	for (size_t i = 0; i < ranking.count && ranking.rows[i].ticks > 0; i++) {
		const struct row *row = &ranking.rows[i];
		char *labels =
			labels_of(by, row->label, row->function ? row->function->module : "");

		tally_add_string(series,
				 !is_limited || has_own_series(series, labels, row, document)
					 ? labels
					 : other,
				 row->ticks);
		free(labels);
	}
	ranking_deinit(&ranking);
	free(other);
}

static void add_family(struct text *out, const char *name, const char *type, const char *help)
{
	text_printf(out, "# HELP kticks_%s %s\n# TYPE kticks_%s %s\n", name, help, name, type);
}

static void write_series(struct text *out, const struct tally *series, enum dimension_id by)
{
	struct tally_entry *sorted = tally_sorted(series);
	char *name = format_string("%s_ticks_total", dimensions[by].name);
	char *help = format_string("Kernel profile counts by %s.", dimensions[by].name);

	add_family(out, name, "counter", help);
	for (size_t i = 0; i < series->count; i++)
		text_printf(out, "kticks_%s{%s} %" PRIu64 "\n", name, (const char *)sorted[i].key,
			    sorted[i].count);
	free(help);
	free(name);
	free(sorted);
}

static void write_totals(struct text *out, const struct exporter *exporter,
			 const struct facts *facts)
{
	add_family(out, "info", "gauge", "Where the counts come from, and what they count.");
	add_label(out, "kticks_info{", "kernel", facts->kernel.release);
	add_label(out, ",", "source", source_name(facts->source));
	add_label(out, ",", "mode", mode_names[facts->kernel.mode]);
	text_add(out, "} 1\n");
	if (facts->period_ns) {
		add_family(out, "tick_seconds", "gauge", "The CPU time that one count stands for.");
		text_printf(out, "kticks_tick_seconds %s\n", fixed_point(facts->period_ns, 9).text);
	}
	add_family(out, "ticks_total", "counter", "All kernel profile counts.");
	text_printf(out, "kticks_ticks_total %" PRIu64 "\n", exporter->ticks);
	add_family(out, "lost_ticks_total", "counter", "Samples that were lost or throttled.");
	text_printf(out, "kticks_lost_ticks_total %" PRIu64 "\n", exporter->lost);
}

void write_prometheus(struct text *out, const struct document *document)
{
	struct exporter own = { 0 }, *exporter = document->exporter ? document->exporter : &own;
	const struct facts *facts = &document->profile->facts;

	exporter->ticks += document->profile->total;
	exporter->lost += facts->lost + facts->throttled;
	write_totals(out, exporter, facts);
	for (enum dimension_id by = DIMENSION_COUNT; by-- > 0;) {
		if (dimensions[by].of_labels && by != document->view.by)
			continue;
		count_rows(&exporter->series[by], document, by);
		write_series(out, &exporter->series[by], by);
	}
	exporter_deinit(&own);
}
