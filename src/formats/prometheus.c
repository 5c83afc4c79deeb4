/* The text format of Prometheus, for its node exporter to pass on. */
#include <stdlib.h>

#include "analysis/rank.h"
#include "base/escape.h"
#include "base/memory.h"
#include "base/parse.h"
#include "formats/formats.h"

/* Functions or processes that get a series of their own, unless -n says otherwise. */
#define DEFAULT_SERIES 100
/* In a series of intervals, slots are spent only on functions that matter at the time. */
#define ADMISSION_PERCENT 1
#define ADMISSION_TICKS 5

void exporter_deinit(struct exporter *exporter)
{
	for (size_t by = 0; by < DIMENSION_COUNT; by++) {
		tally_deinit(&exporter->series[by]);
		tally_deinit(&exporter->last_hot[by]);
	}
	tally_deinit(&exporter->losses);
	tally_deinit(&exporter->findings);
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

static void forget(struct tally *tally, const char *key)
{
	struct tally old = *tally;

	*tally = (struct tally){ 0 };
	for (size_t i = 0; i < old.count; i++)
		if (!equal(tally_string(&old, i), key))
			tally_add_string(tally, tally_string(&old, i), old.entries[i].count);
	tally_deinit(&old);
}

/* Ends the series that has been cold for longest. False if all are hot in this interval. */
static bool retire_coldest(struct exporter *exporter, enum dimension_id by)
{
	struct tally *last_hot = &exporter->last_hot[by];
	size_t coldest = 0;
	char *labels;

	for (size_t i = 0; i < last_hot->count; i++)
		coldest =
			last_hot->entries[i].count < last_hot->entries[coldest].count ? i : coldest;
	if (last_hot->count == 0 || last_hot->entries[coldest].count == exporter->intervals)
		return false;
	labels = copy_string(tally_string(last_hot, coldest));
	forget(&exporter->series[by], labels);
	forget(last_hot, labels);
	free(labels);
	return true;
}

static bool is_hot(const struct row *row, const struct document *document)
{
	return !document->exporter ||
	       row->ticks >= max_u64(scale(document->profile->total, ADMISSION_PERCENT, 100),
				     ADMISSION_TICKS);
}

static void mark_hot(struct exporter *exporter, enum dimension_id by, const char *labels)
{
	*tally_count(&exporter->last_hot[by],
		     tally_add_string(&exporter->last_hot[by], labels, 0)) = exporter->intervals;
}

/*
 * A function or process counts from when it got its series. What it had before stays in [other].
 * So no counter falls or jumps, and the rates add up to that of the total.
 */
static bool admit(struct exporter *exporter, enum dimension_id by, const char *labels,
		  const struct row *row, const struct document *document)
{
	size_t most =
		document->view.height == USUAL_HEIGHT ? DEFAULT_SERIES : document->view.height;

	if (most == ALL_ROWS || tally_find_string(&exporter->series[by], labels) != NOT_FOUND)
		return true;
	if (!is_hot(row, document) ||
	    (exporter->last_hot[by].count >= most && !retire_coldest(exporter, by)))
		return false;
	mark_hot(exporter, by, labels);
	return true;
}

static char *labels_of(enum dimension_id by, const struct row *row)
{
	struct text labels = { 0 };

	add_label(&labels, "", dimensions[by].name, row->label);
	if (by == BY_FUNCTION)
		add_label(&labels, ",", "module", row->function ? row->function->module : "");
	return text_release(&labels);
}

static void count_rows(struct exporter *exporter, const struct document *document,
		       enum dimension_id by)
{
	struct view view = view_by(&document->view, by);
	struct tally *series = &exporter->series[by];
	char *other = labels_of(by, &(struct row){ .label = OTHER_LABEL });
	bool is_limited = dimensions[by].is_open_ended;
	struct ranking ranking;

	if (is_limited)
		tally_intern(series, other);
	view.order = MOST_TICKS_FIRST;
	rank(&ranking, document->profile, &view);
	for (size_t i = 0; i < ranking.count && is_hot(&ranking.rows[i], document); i++) {
		char *labels = labels_of(by, &ranking.rows[i]);

		if (tally_find_string(&exporter->last_hot[by], labels) != NOT_FOUND)
			mark_hot(exporter, by, labels);
		free(labels);
	}
	for (size_t i = 0; i < ranking.count && ranking.rows[i].ticks > 0; i++) {
		const struct row *row = &ranking.rows[i];
		char *labels = labels_of(by, row);
		bool has_own = !is_limited || admit(exporter, by, labels, row, document);

		tally_add_string(series, has_own ? labels : other, row->ticks);
		free(labels);
	}
	ranking_deinit(&ranking);
	free(other);
}

static void add_family(struct text *out, const char *name, const char *type, const char *help)
{
	text_printf(out, "# HELP kticks_%s %s\n# TYPE kticks_%s %s\n", name, help, name, type);
}

static void write_number(struct text *out, const char *name, const char *type, const char *help,
			 struct short_text digits)
{
	add_family(out, name, type, help);
	text_printf(out, "kticks_%s %s\n", name, digits.text);
}

/* The keys are label lists. */
static void write_series(struct text *out, const char *name, const char *type, const char *help,
			 const struct tally *series)
{
	struct tally_entry *sorted = tally_sorted(series);

	add_family(out, name, type, help);
	for (size_t i = 0; i < series->count; i++)
		text_printf(out, "kticks_%s{%s} %" PRIu64 "\n", name, (const char *)sorted[i].key,
			    sorted[i].count);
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
	if (facts->period_ns)
		write_number(out, "tick_seconds", "gauge",
			     "The CPU time that one count stands for.",
			     fixed_point(facts->period_ns, 9));
	write_number(out, "ticks_total", "counter", "All kernel profile counts.",
		     fixed_point(exporter->ticks, 0));
	write_number(out, "lost_ticks_total", "counter", "Samples that were lost or throttled.",
		     fixed_point(exporter->lost, 0));
}

/* The count of the series with that one label, which is added if need be. */
static uint64_t *count_of(struct tally *series, const char *name, const char *value)
{
	struct text label = { 0 };
	size_t number;

	add_label(&label, "", name, value);
	number = tally_add_string(series, label.bytes, 0);
	text_deinit(&label);
	return tally_count(series, number);
}

/* A station's address is private, so each interface has only the fullest of each kind. */
static void write_capacities(struct text *out, const struct pipes *pipes)
{
	struct tally used = { 0 };
	struct text labels = { 0 };

	for (size_t i = 0; i < pipes->count; i++) {
		size_t number;

		text_truncate(&labels, 0);
		add_label(&labels, "", "kind", pipe_kinds[pipes->list[i].kind]);
		add_label(&labels, ",", "interface", pipes->list[i].link->name);
		number = tally_add_string(&used, labels.bytes, 0);
		used.entries[number].count =
			max_u64(used.entries[number].count, pipes->list[i].percent);
	}
	if (used.count > 0)
		add_family(out, "capacity_used_ratio", "gauge",
			   "How much of its rate a shaper, policer, link or station used.");
	for (size_t i = 0; i < used.count; i++)
		text_printf(out, "kticks_capacity_used_ratio{%s} %s\n", tally_string(&used, i),
			    fixed_point(used.entries[i].count, 2).text);
	text_deinit(&labels);
	tally_deinit(&used);
}

static void write_triage(struct text *out, struct exporter *exporter, const struct profile *profile)
{
	struct findings findings;
	const struct ledger *ledger = &findings.ledger;

	diagnose(&findings, profile);
	for (size_t i = 0; i < exporter->findings.count; i++)
		exporter->findings.entries[i].count = 0;
	for (size_t i = 0; i < findings.count; i++)
		if (findings.list[i].is_alarm)
			*count_of(&exporter->findings, "id", findings.list[i].id) = 1;
	for (size_t i = 0; i < ledger->loss_count; i++)
		if (!ledger->losses[i].is_harmless)
			*count_of(&exporter->losses, "cause", ledger->losses[i].cause) +=
				ledger->losses[i].count;
	exporter->packets += ledger->in;
	write_series(out, "finding", "gauge",
		     "1 while triage raises this alarm; see kticks-findings(7).",
		     &exporter->findings);
	if (findings.traffic.interfaces->labels.count > 0) {
		*count_of(&exporter->losses, "cause", "unexplained-loss") += ledger->unexplained;
		write_number(out, "received_packets_total", "counter", "Packets that came in.",
			     fixed_point(exporter->packets, 0));
	}
	write_series(out, "lost_packets_total", "counter",
		     "Packets that were lost, by the finding that tells of it.", &exporter->losses);
	write_capacities(out, &findings.traffic.pipes);
	findings_deinit(&findings);
}

void write_prometheus(struct text *out, const struct document *document)
{
	struct exporter own = { 0 }, *exporter = document->exporter ? document->exporter : &own;
	const struct facts *facts = &document->profile->facts;

	exporter->ticks += document->profile->total;
	exporter->lost += facts->lost + facts->throttled;
	exporter->intervals++;
	write_totals(out, exporter, facts);
	write_triage(out, exporter, document->profile);
	for (enum dimension_id by = DIMENSION_COUNT; by-- > 0;) {
		char *name = format_string("%s_ticks_total", dimensions[by].name);
		char *help = format_string("Kernel profile counts by %s.", dimensions[by].name);

		if (!dimensions[by].of_labels || by == document->view.by) {
			count_rows(exporter, document, by);
			write_series(out, name, "counter", help, &exporter->series[by]);
		}
		free(help);
		free(name);
	}
	exporter_deinit(&own);
}
