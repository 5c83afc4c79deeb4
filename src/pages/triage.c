#include <stdlib.h>

#include "analysis/missing_time.h"
#include "analysis/notes.h"
#include "base/clock.h"
#include "base/parse.h"
#include "pages/heading.h"
#include "pages/incidents.h"
#include "pages/pages.h"
#include "pages/ranking.h"
#include "pages/triage_tables.h"
#include "system/cpu_load.h"
#include "system/stalls.h"

enum {
	SCREEN_LINES = 24,
	MOST_ROWS = 8,
	FEWEST_ROWS = 2,
	TABLES_ON_SCREEN = 7,
	FEW_PACKETS = 100,
	MOST_FINDINGS = 4,
	WELL_COUNTED_PERCENT = 80
};

enum { OF_A_LOG = 1 };

struct cells {
	struct value id, alarm, title, evidence, advice, start, end, subject, class;
};

#define AT(member) offsetof(struct cells, member)

static const struct column finding_columns[] = {
	{ "id", NULL, UNIT_TEXT, .offset = AT(id) },
	{ "alarm", NULL, UNIT_BOOLEAN, .offset = AT(alarm) },
	{ "title", NULL, UNIT_TEXT, .offset = AT(title) },
	{ "evidence", NULL, UNIT_TEXT, .offset = AT(evidence) },
	{ "advice", NULL, UNIT_TEXT, .offset = AT(advice) },
	{ "start", NULL, UNIT_TIME, .offset = AT(start), .conditions = OF_A_LOG },
	{ "end", NULL, UNIT_TIME, .offset = AT(end), .conditions = OF_A_LOG },
	{ "subject", NULL, UNIT_TEXT, .offset = AT(subject) },
	{ "class", NULL, UNIT_TEXT, .offset = AT(class) },
	{ 0 },
};

static const struct column figure_columns[] = {
	{ .words = "Figure", .unit = UNIT_TEXT, .offset = AT(title) },
	{ .words = "Value", .unit = UNIT_TEXT, .offset = AT(evidence) },
	{ 0 },
};

static void add_finding_row(struct table *table, const struct finding *finding)
{
	table_add_row(table, &(struct cells){
				     .id = text_value(finding->id),
				     .alarm = number_value(finding->is_alarm),
				     .title = text_value(finding->title.bytes),
				     .evidence = text_value(finding->evidence.bytes),
				     .advice = text_value(finding->advice.bytes),
				     .start = number_if(finding->end_ms, finding->start_ms),
				     .end = number_if(finding->end_ms, finding->end_ms),
				     .subject = text_value(finding->subject),
				     .class = text_value(class_names[finding->class]),
			     });
}

static bool has_incidents(const struct document *document)
{
	return document->incidents && document->incidents->count > 0;
}

/* A mean over hours hides what went wrong for minutes, and so does one over a span that raises no
 * alarm. */
static bool is_told_by_incidents(const struct document *document)
{
	return has_incidents(document) && (!document->is_span || !first_alarm(document->findings));
}

/* Whether a span has incidents that its own findings do not tell. */
static bool has_other_incidents(const struct document *document)
{
	const struct findings *findings = document->findings;
	struct tally told = { 0 };
	size_t count;

	for (size_t i = 0; has_incidents(document) && i < findings->count; i++)
		tally_printf(&told, "%s %s", findings->list[i].id, findings->list[i].subject);
	count = told.count;
	for (size_t i = 0; has_incidents(document) && i < document->incidents->count; i++)
		tally_printf(&told, "%s %s", document->incidents->list[i].id,
			     document->incidents->list[i].subject);
	count = told.count - count;
	tally_deinit(&told);
	return count > 0;
}

static void add_finding_rows(struct document *document)
{
	struct table *table = document_start_table(document, "findings", finding_columns,
						   document->incidents ? OF_A_LOG : 0);
	bool by_incidents = document->is_told_by_incidents;

	for (size_t i = 0; !by_incidents && i < document->findings->count; i++)
		add_finding_row(table, &document->findings->list[i]);
	for (size_t i = 0;
	     (by_incidents || has_other_incidents(document)) && i < document->incidents->count; i++)
		add_finding_row(table, &document->incidents->list[i]);
}

static void add_figure(struct table *table, const char *words, enum unit unit, struct value value)
{
	struct text digits = { 0 };

	add_value(&digits, &value, unit, true);
	if (value.applies)
		table_add_row(table, &(struct cells){ .title = text_value(words),
						      .evidence = text_value(digits.bytes) });
	text_deinit(&digits);
}

/* Data has them as keys, and a page as a table. */
static void add_facts(struct document *document, const struct ledger *ledger,
		      const struct traffic *traffic)
{
	uint64_t duration_ms = traffic->interfaces->labels.count ? traffic->duration_ms : 0;
	const struct {
		const char *name, *words;
		enum unit unit;
		struct value value;
	} facts[] = {
		{ "packets_per_second", "Packets handled per second", UNIT_PER_SECOND,
		  rate_value(traffic->packets, duration_ms) },
		{ "bits_per_second", "Speed, in bits per second", UNIT_PER_SECOND,
		  rate_value(8 * traffic->bytes, duration_ms) },
		{ "kernel_ns_per_packet", "Kernel time per packet, in ns", UNIT_NANOSECONDS,
		  number_if(traffic->packets && traffic->cpu_count,
			    scale(traffic->packet_ms, 1000000, traffic->packets)) },
		{ "conntrack_count", "Connections in conntrack", UNIT_COUNT,
		  number_if(traffic->conntrack_max, traffic->conntrack_count) },
		{ "conntrack_max", "Connections that conntrack can hold", UNIT_COUNT,
		  number_if(traffic->conntrack_max, traffic->conntrack_max) },
		{ "max_backlog", "netdev_max_backlog, in packets", UNIT_COUNT,
		  number_if(traffic->max_backlog, traffic->max_backlog) },
		{ "budget", "netdev_budget, in packets", UNIT_COUNT,
		  number_if(traffic->budget, traffic->budget) },
		{ "clocksource", "Clock source", UNIT_TEXT, text_value(traffic->clocksource) },
		{ "packets_in", "Packets in per second", UNIT_PER_SECOND,
		  rate_value(ledger->in, duration_ms) },
		{ "packets_delivered", "Packets delivered here per second", UNIT_PER_SECOND,
		  rate_value(ledger->delivered, ledger->knows_delivered ? duration_ms : 0) },
		{ "packets_out", "Packets out per second", UNIT_PER_SECOND,
		  rate_value(ledger->out, duration_ms) },
		{ "packets_lost", "Packets lost per second", UNIT_PER_SECOND,
		  rate_value(ledger->lost, duration_ms) },
		{ "packets_unexplained", "Packets unexplained per second", UNIT_PER_SECOND,
		  rate_value(ledger->unexplained,
			     ledger->knows_delivered || ledger->unexplained ? duration_ms : 0) },
	};
	struct table *table = NULL;

	if (document_is_for_page(document)) {
		table = document_start_table(document, "figures", figure_columns, 0);
		table->title = "Figures";
	}
	for (size_t i = 0; i < COUNT_OF(facts); i++) {
		if (table)
			add_figure(table, facts[i].words, facts[i].unit, facts[i].value);
		else
			table_add_fact(&document->facts, facts[i].name, facts[i].unit,
				       facts[i].value);
	}
}

static void add_data(struct document *document, struct material *material)
{
	static const struct triage_table *const tables[] = {
		&subsystem_table, &cpu_table,     &interface_table,   &interrupt_table,
		&softirq_table,   &softnet_table, &net_profile_table, &loss_table,
		&process_table,   &qdisc_table,   &drop_site_table,   &capacity_table
	};

	add_facts(document, &document->findings->ledger, &document->findings->traffic);
	if (!document_is_for_page(document))
		add_finding_rows(document);
	for (size_t i = 0; i < COUNT_OF(tables); i++)
		add_triage_table(document, material, tables[i], ALL_ROWS);
	/* Findings are about the busy ticks, so the graph starts from those too. */
	if (document_is_for_page(document)) {
		document->view.leaves_out_idle = true;
		add_ranked_table(document);
	}
}

static void add_ledger(struct screen *screen, const struct ledger *ledger,
		       const struct traffic *traffic)
{
	struct text line = { 0 };

	if (traffic_rate(traffic, ledger->in + ledger->out + ledger->lost) == 0)
		return;
	text_printf(&line, "packets/s: %s in, ",
		    short_number(traffic_rate(traffic, ledger->in)).text);
	if (ledger->knows_delivered)
		text_printf(&line, "%s delivered, ",
			    short_number(traffic_rate(traffic, ledger->delivered)).text);
	text_printf(&line, "%s out, %s lost", short_number(traffic_rate(traffic, ledger->out)).text,
		    short_number(traffic_rate(traffic, ledger->lost)).text);
	if (ledger->knows_delivered || ledger->unexplained)
		text_printf(&line, ", %s unexplained",
			    short_number(traffic_rate(traffic, ledger->unexplained)).text);
	screen_paragraph(screen, line.bytes, 0, 2, PLAIN);
	text_deinit(&line);
}

static void add_summary(struct screen *screen, const struct traffic *traffic)
{
	struct text line = { 0 };

	if (traffic_rate(traffic, traffic->backlog_drops + traffic->squeezes) > 0)
		text_printf(&line, "; softnet %s drops/s, %s squeezes/s",
			    short_number(traffic_rate(traffic, traffic->backlog_drops)).text,
			    short_number(traffic_rate(traffic, traffic->squeezes)).text);
	if (percent_of(traffic->conntrack_count, traffic->conntrack_max) > 0)
		text_printf(&line, "; conntrack %u%%",
			    percent_of(traffic->conntrack_count, traffic->conntrack_max));
	/* With hardly any packets, the kernel's time is not theirs. */
	if (traffic_rate(traffic, traffic->packets) >= FEW_PACKETS && traffic->packet_ms)
		text_printf(
			&line, "; kernel %s us/packet",
			fixed_point(scale(traffic->packet_ms, 10000, traffic->packets), 1).text);
	if (line.length > 0)
		screen_paragraph(screen, line.bytes + 2, 0, 2, PLAIN);
	text_deinit(&line);
}

static void add_findings(struct screen *screen, const struct findings *findings, size_t most)
{
	struct tally others = { 0 };
	struct text line = { 0 };

	for (size_t i = 0; i < findings->count && i < most; i++) {
		const struct finding *finding = &findings->list[i];

		text_printf(&line, "%zu. %s: %s.", i + 1, finding->title.bytes,
			    finding->evidence.bytes);
		screen_paragraph(screen, line.bytes, 0, 3, finding->is_alarm ? ALARM : CALM);
		text_truncate(&line, 0);
		if (finding->is_alarm ||
		    (i == 0 && (finding->class == CLASS_LIMIT || finding->variant))) {
			text_printf(&line, "Try: %s.", finding->advice.bytes);
			screen_paragraph(screen, line.bytes, 3, 0, PLAIN);
			text_truncate(&line, 0);
		}
	}
	for (size_t i = most; i < findings->count; i++)
		tally_add_string(&others, findings->list[i].id, 1);
	for (size_t i = 0; i < others.count; i++) {
		text_printf(&line, "%s%s", i == 0 ? "With -n 0, also: " : ", ",
			    tally_string(&others, i));
		if (others.entries[i].count > 1)
			text_printf(&line, " (%s)", fixed_point(others.entries[i].count, 0).text);
	}
	tally_deinit(&others);
	if (line.length > 0)
		screen_paragraph(screen, line.bytes, 0, 3, PLAIN);
	text_deinit(&line);
}

/* How much of everything is shown. */
struct room {
	size_t findings, tables, rows;
};

static void fill_screen(struct document *document, struct material *material, struct room room)
{
	/* Those that say least come last. */
	static const struct triage_table *const tables[] = { &cpu_table,      &interface_table,
							     &capacity_table, &subsystem_table,
							     &process_table,  &loss_table,
							     &interrupt_table };
	const struct findings *findings = document->findings;

	text_truncate(&document->screen.text, 0);
	if (document->is_told_by_incidents)
		screen_incidents(&document->screen, document->incidents, room.findings,
				 room.tables == 0);
	else
		add_findings(&document->screen, findings, room.findings);
	if (!document->is_told_by_incidents && has_other_incidents(document)) {
		screen_paragraph(&document->screen, "Incidents within it:", 0, 0, BOLD);
		screen_incidents(&document->screen, document->incidents, room.findings,
				 room.tables == 0);
	}
	if (has_incidents(document) && !document->is_span)
		return;
	screen_blank_line(&document->screen);
	if (document->is_span)
		screen_against_normal(document);
	add_ledger(&document->screen, &findings->ledger, &findings->traffic);
	add_summary(&document->screen, &findings->traffic);
	for (size_t i = 0; i < COUNT_OF(tables) && i < room.tables; i++)
		add_triage_table(document, material, tables[i], room.rows);
	add_triage_table(document, material, &net_profile_table, ALL_ROWS);
}

/* A post has all the evidence, since its readers cannot ask for more. */
static bool must_fit_screen(const struct document *document)
{
	return document->view.height == USUAL_HEIGHT && !document->format->is_public;
}

static bool gets_one_line(const struct document *document)
{
	const struct findings *findings = document->findings;

	return document_is_for_screen(document) && must_fit_screen(document) &&
	       !has_incidents(document) && findings->count == 1 &&
	       equal(findings->list[0].id, "not-cpu") &&
	       findings->traffic.net_profile->labels.count == 0;
}

/* Rows give way first, then tables, and then the lesser findings. The notes never do. */
static void add_screen(struct document *document, struct material *material)
{
	bool is_limited = must_fit_screen(document);
	size_t lines = document->screen.style.height ? document->screen.style.height : SCREEN_LINES;
	struct room room = { !is_limited                      ? ALL_ROWS
			     : document->is_told_by_incidents ? SCREEN_LINES / 2
							      : MOST_FINDINGS,
			     is_limited ? TABLES_ON_SCREEN : ALL_ROWS, MOST_ROWS };

	if (gets_one_line(document)) {
		add_findings(&document->screen, document->findings, 1);
		if (document->is_span)
			screen_against_normal(document);
		return;
	}
	for (fill_screen(document, material, room);
	     is_limited && document_height(document) > lines && room.findings > 1;
	     fill_screen(document, material, room)) {
		if (room.rows > FEWEST_ROWS)
			room.rows--;
		else if (room.tables > 0)
			room.tables--;
		else
			room.findings--;
	}
}

/* Gaps and reboots are incidents, and packing keeps what findings need. */
static void note_warnings(struct tally *notes, const struct warnings *warnings)
{
	struct warnings untold = { 0 };

	for (size_t i = 0; i < warnings_count(warnings); i++) {
		struct warning warning = warnings_get(warnings, i);

		if (warning.code != WARNING_GAP && warning.code != WARNING_REBOOT &&
		    warning.code != WARNING_PACKED)
			warnings_add(&untold, &warning);
	}
	warnings_put_in_words(notes, &untold, "");
	warnings_deinit(&untold);
}

static bool has_stall_row(const struct counters *counters, const char *label)
{
	return tally_find_string(&counters->grids[COUNTER_STALLS].labels, label) != NOT_FOUND;
}

static void note_pause(struct tally *notes, const struct traffic *traffic)
{
	const struct grid *stalls = &traffic->counters->grids[COUNTER_STALLS];
	size_t row = longest_stall(stalls, PAUSE_MS);
	struct stall pause;

	if (row == NOT_FOUND || traffic->most_busy >= SATURATED)
		return;
	pause = stall_at(stalls, row);
	if (pause.words[STALL_CPU][0])
		tally_printf(
			notes,
			"CPU%s had a gap of %" PRIu64
			" ms, of unknown cause. A hypervisor or a suspension may have made it.",
			pause.words[STALL_CPU], pause.pause_ms);
	else
		tally_printf(notes,
			     "kticks was woken up to %" PRIu64
			     " ms late, for an unknown cause. Packets may have waited as long.",
			     pause.pause_ms);
	free(pause.copy);
}

static void note_unseen(struct tally *notes, const struct findings *findings)
{
	static const struct {
		enum counter_id id;
		const char *name;
	} wanted[] = { { COUNTER_INTERFACES, "/proc/net/dev" },
		       { COUNTER_SOFTNET, "softnet_stat" },
		       { COUNTER_SNMP, "snmp" },
		       { COUNTER_NETSTAT, "netstat" },
		       { COUNTER_ARP_CACHE, "neighbours" },
		       { COUNTER_QDISCS, "qdiscs" },
		       { COUNTER_UDP, "sockets" },
		       { COUNTER_LINKS, "links" },
		       { COUNTER_TASKS, "processes" } };
	const struct counters *counters = findings->traffic.counters;
	struct text list = { 0 };

	for (size_t i = 0; i < COUNT_OF(wanted); i++)
		if (!counter_was_seen(counters, wanted[i].id))
			text_printf(&list, ", %s", wanted[i].name);
	if (traffic_rate(&findings->traffic, findings->ledger.unexplained) > 0 &&
	    !counter_was_seen(counters, COUNTER_DROP_SITES))
		text_add(&list, ", who drops (it takes tracefs)");
	if (findings->traffic.most_kernel < LOADED && !has_stall_row(counters, PRESENCE_ROW))
		text_add(&list, has_stall_row(counters, ONLY_GAPS_ROW)
					? ", held softirqs (it takes tracefs)"
				: has_stall_row(counters, ONLY_OURS_ROW)
					? ", what holds a CPU (it takes samples)"
					: "");
	if (list.length > 0)
		tally_printf(notes, "Not seen: %s.", list.bytes + 2);
	text_deinit(&list);
}

/* Over so long a span, the time that a row lacks may have gone anywhere. */
static void note_time_since_boot(struct tally *notes, const struct traffic *traffic)
{
	for (size_t row = 0; row < traffic->cpu_count; row++) {
		unsigned counted = percent_of(cpu_total_ms(&traffic->cpu_times->rows[row]),
					      traffic->duration_ms);

		if (counted < WELL_COUNTED_PERCENT) {
			tally_printf(notes,
				     "/proc/stat accounts for only %u%% of the time since boot on "
				     "CPU%s. For the rest it "
				     "was offline, suspended, or handling interrupts on a tickless "
				     "kernel.",
				     counted, tally_string(&traffic->cpu_times->labels, row));
			return;
		}
	}
}

void page_triage(struct document *document, const struct profile *profile,
		 const struct findings *findings)
{
	const struct traffic *traffic = &findings->traffic;
	struct material material;

	document->title = "Router triage";
	document->findings = findings;
	document->names_hosts = counter_was_seen(traffic->counters, COUNTER_STATIONS) ||
				counter_was_seen(traffic->counters, COUNTER_FLOWS);
	document->is_told_by_incidents = is_told_by_incidents(document);
	describe_briefly(document, profile);
	if (document->incidents)
		tally_printf(&document->heading, "log: %s to %s; %zu incident%s",
			     local_time(profile->start.wall_ms).text,
			     local_time(profile->end.wall_ms).text, document->incidents->count,
			     document->incidents->count == 1 ? "" : "s");
	/* The other notes are about ticks, of which those screens show none. */
	if (gets_one_line(document) ||
	    (has_incidents(document) && !document->is_span && document_is_for_screen(document)))
		note_warnings(&document->notes, &profile->warnings);
	else
		add_source_notes(&document->notes, profile);
	note_delays(&document->notes, &profile->facts);
	note_pause(&document->notes, traffic);
	if (profile->facts.span == SPAN_CUMULATIVE && traffic->duration_ms)
		tally_intern(&document->notes,
			     "These are averages since boot. Give OLD NEW for a window.");
	if (profile->facts.span == SPAN_CUMULATIVE)
		note_time_since_boot(&document->notes, traffic);
	if (profile->facts.kernel.mode > MODE_TIMER)
		tally_printf(&document->notes, "The subsystems count %s.",
			     meaning_of_counts(&profile->facts));
	if (source_can(profile->facts.source, IS_LISTING))
		tally_intern(&document->notes,
			     "A listing has no counters, so the machine is taken to be loaded.");
	else
		note_unseen(&document->notes, findings);
	material_init(&material, document);
	(document_is_for_screen(document) ? add_screen : add_data)(document, &material);
	material_deinit(&material);
}
