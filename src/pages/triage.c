#include <stdlib.h>

#include "analysis/notes.h"
#include "pages/heading.h"
#include "pages/pages.h"
#include "pages/triage_tables.h"
#include "system/cpu_load.h"

enum { SCREEN_LINES = 24, MOST_ROWS = 8, FEWEST_ROWS = 2, WELL_COUNTED_PERCENT = 80 };

struct cells {
	struct value id, alarm, title, evidence, advice;
};

#define AT(member) offsetof(struct cells, member)

static const struct column finding_columns[] = {
	{ "id", NULL, UNIT_TEXT, .offset = AT(id) },
	{ "alarm", NULL, UNIT_BOOLEAN, .offset = AT(alarm) },
	{ "title", NULL, UNIT_TEXT, .offset = AT(title) },
	{ "evidence", NULL, UNIT_TEXT, .offset = AT(evidence) },
	{ "advice", NULL, UNIT_TEXT, .offset = AT(advice) },
	{ 0 },
};

static void add_finding_rows(struct document *document)
{
	struct table *table = document_start_table(document, "findings", finding_columns, 0);

	for (size_t i = 0; i < document->findings->count; i++) {
		const struct finding *finding = &document->findings->list[i];

		table_add_row(table, &(struct cells){
					     .id = text_value(finding->id),
					     .alarm = number_value(finding->is_alarm),
					     .title = text_value(finding->title),
					     .evidence = text_value(finding->evidence),
					     .advice = text_value(finding->advice),
				     });
	}
}

static void add_facts(struct table *facts, const struct traffic *traffic)
{
	table_add_fact(facts, "packets_per_second", UNIT_PER_SECOND,
		       rate_value(traffic->packets,
				  traffic->interfaces->labels.count ? traffic->duration_ms : 0));
	table_add_fact(facts, "kernel_ns_per_packet", UNIT_NANOSECONDS,
		       number_if(traffic->packets && traffic->cpus->labels.count,
				 scale(traffic->kernel_ms, 1000000, traffic->packets)));
	table_add_fact(facts, "conntrack_count", UNIT_COUNT,
		       number_if(traffic->conntrack_max, traffic->conntrack_count));
	table_add_fact(facts, "conntrack_max", UNIT_COUNT,
		       number_if(traffic->conntrack_max, traffic->conntrack_max));
	table_add_fact(facts, "max_backlog", UNIT_COUNT,
		       number_if(traffic->max_backlog, traffic->max_backlog));
	table_add_fact(facts, "budget", UNIT_COUNT, number_if(traffic->budget, traffic->budget));
	table_add_fact(facts, "clocksource", UNIT_TEXT, text_value(traffic->clocksource));
}

static void add_data(struct document *document, const struct traffic *traffic)
{
	static const struct triage_table *const tables[] = { &subsystem_table,  &cpu_table,
							     &interface_table,  &interrupt_table,
							     &softirq_table,    &softnet_table,
							     &net_profile_table };

	add_facts(&document->facts, traffic);
	add_finding_rows(document);
	for (size_t i = 0; i < COUNT_OF(tables); i++)
		add_triage_table(document, traffic, tables[i], ALL_ROWS);
}

static void add_summary(struct screen *screen, const struct traffic *traffic)
{
	struct text line = { 0 };

	if (traffic->has_softnet && traffic->duration_ms)
		text_printf(&line, "; softnet %s drops/s, %s squeezes/s",
			    short_number(traffic_rate(traffic, traffic->backlog_drops)).text,
			    short_number(traffic_rate(traffic, traffic->squeezes)).text);
	if (traffic->conntrack_max)
		text_printf(&line, "; conntrack %u%%",
			    percent_of(traffic->conntrack_count, traffic->conntrack_max));
	/* With hardly any packets, the kernel's time is not theirs. */
	if (traffic_rate(traffic, traffic->packets) >= 10 && traffic->kernel_ms)
		text_printf(
			&line, "; kernel %s us/packet",
			fixed_point(scale(traffic->kernel_ms, 10000, traffic->packets), 1).text);
	if (line.length > 0)
		screen_paragraph(screen, line.bytes + 2, 0, 2, PLAIN);
	text_deinit(&line);
}

static void add_findings(struct screen *screen, const struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->list[i];
		char *claim =
			format_string("%zu. %s: %s.", i + 1, finding->title, finding->evidence);
		char *advice = format_string("Try: %s.", finding->advice);

		screen_paragraph(screen, claim, 0, 3, finding->is_alarm ? ALARM : CALM);
		screen_paragraph(screen, advice, 3, 0, PLAIN);
		free(claim);
		free(advice);
	}
}

/* The busiest of everything, and the findings last, where they stay in view. */
static void add_screen(struct document *document, const struct traffic *traffic)
{
	size_t rows = MOST_ROWS;

	/* The findings and the notes are never cut. The tables get what room is left. */
	do {
		text_truncate(&document->screen.text, 0);
		add_triage_table(document, traffic, &cpu_table, rows);
		add_triage_table(document, traffic, &interface_table, rows);
		add_triage_table(document, traffic, &interrupt_table, rows / 2);
		add_summary(&document->screen, traffic);
		add_triage_table(document, traffic, &net_profile_table, ALL_ROWS);
		add_triage_table(document, traffic, &subsystem_table, rows);
		screen_blank_line(&document->screen);
		add_findings(&document->screen, document->findings);
	} while (document_height(document) > SCREEN_LINES && --rows >= FEWEST_ROWS);
}

/* Over so long a span, the time that a row lacks may have gone anywhere. */
static void note_time_since_boot(struct tally *notes, const struct traffic *traffic)
{
	for (size_t row = 0; row < traffic->cpus->labels.count; row++) {
		unsigned counted =
			percent_of(cpu_total_ms(&traffic->cpus->rows[row]), traffic->duration_ms);

		if (counted < WELL_COUNTED_PERCENT) {
			tally_printf(notes,
				     "/proc/stat accounts for only %u%% of the time since boot on "
				     "CPU%s. For the rest it "
				     "was offline, suspended, or handling interrupts on a tickless "
				     "kernel.",
				     counted, tally_string(&traffic->cpus->labels, row));
			return;
		}
	}
}

void page_triage(struct document *document, const struct profile *profile,
		 const struct traffic *traffic, const struct findings *findings)
{
	document->title = "Router triage";
	document->profile = profile;
	document->findings = findings;
	describe_briefly(document, profile);
	add_source_notes(&document->notes, profile);
	if (profile->facts.span == SPAN_CUMULATIVE && traffic->duration_ms)
		tally_intern(&document->notes,
			     "These are averages since boot. Give OLD NEW for a window.");
	if (profile->facts.span == SPAN_CUMULATIVE)
		note_time_since_boot(&document->notes, traffic);
	if (profile->facts.kernel.mode > MODE_TIMER)
		tally_printf(&document->notes, "The subsystems count %s.",
			     meaning_of_counts(&profile->facts));
	if (document_is_for_screen(document))
		add_screen(document, traffic);
	else
		add_data(document, traffic);
}
