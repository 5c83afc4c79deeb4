#include "pages/triage.h"

#include <stdlib.h>

#include "analysis/missing_time.h"
#include "analysis/notes.h"
#include "base/clock.h"
#include "pages/heading.h"
#include "pages/pages.h"
#include "pages/ranking.h"
#include "system/stalls.h"

#define WELL_COUNTED_PERCENT 80

/* Whether a span has incidents that its own findings do not tell. */
static bool has_other_incidents(const struct document *document)
{
	const struct findings *findings = document->findings;
	struct tally told = { 0 };
	size_t count;

	for (size_t i = 0; i < findings->count; i++)
		tally_printf(&told, "%s %s", findings->list[i].id, findings->list[i].subject);
	count = told.count;
	for (size_t i = 0; i < incident_count(document); i++)
		tally_printf(&told, "%s %s", document->incidents->list[i].id,
			     document->incidents->list[i].subject);
	count = told.count - count;
	tally_deinit(&told);
	return count > 0;
}

static void add_finding(struct table *table, const struct finding *finding, bool is_of_log)
{
	struct text advice = { 0 };

	text_printf(&advice, "%s%s%s", text_string(&finding->advice),
		    finding->advice.length && finding->command.length ? ": " : "",
		    text_string(&finding->command));
	put_data(table, "id", text_value(finding->id));
	put_data(table, "alarm", value_in(UNIT_BOOLEAN, finding->is_alarm));
	put_data(table, "title", text_value(finding->title.bytes));
	put_data(table, "evidence", text_value(finding->evidence.bytes));
	put_data(table, "advice", text_value(advice.bytes));
	if (is_of_log) {
		put_data(table, "start",
			 only_if(finding->end_ms, value_in(UNIT_TIME, finding->start_ms)));
		put_data(table, "end", unless_zero(value_in(UNIT_TIME, finding->end_ms)));
	}
	put_data(table, "subject", text_value(finding->subject));
	put_data(table, "class", text_value(class_names[finding->class]));
	end_row(table);
	text_deinit(&advice);
}

static void add_finding_table(struct document *document)
{
	struct table *table = document_start_table(document, "findings", NULL);

	for (size_t i = 0; document->shows_findings && i < document->findings->count; i++)
		add_finding(table, &document->findings->list[i], document->incidents != NULL);
	for (size_t i = 0; document->shows_incidents && i < incident_count(document); i++)
		add_finding(table, &document->incidents->list[i], true);
}

/* Data has it as a key, and a page as a row. */
static void add_figure(struct table *table, const char *name, const char *words, struct value value)
{
	put_data(table, name, value);
	if (table->medium == FOR_PAGE && value.applies) {
		struct text digits = { 0 };

		add_value(&digits, value, true);
		put_cell(table, NULL, NULL, "Figure", text_value(words));
		put_cell(table, NULL, NULL, "Value", text_value(digits.bytes));
		end_row(table);
		text_deinit(&digits);
	}
}

static void add_figures(struct table *table, const struct findings *findings)
{
	const struct traffic *traffic = &findings->traffic;
	const struct ledger *ledger = &findings->ledger;
	uint64_t span_ms = traffic->interfaces->labels.count ? traffic->duration_ms : 0;
	uint64_t packet_ns = scale(traffic->packet_ms, 1000000, traffic->packets);

	add_figure(table, "packets_per_second", "Packets handled per second",
		   rate_value(traffic->packets, span_ms));
	add_figure(table, "bits_per_second", "Speed, in bits per second",
		   rate_value(8 * traffic->bytes, span_ms));
	add_figure(table, "kernel_ns_per_packet", "Kernel time per packet, in ns",
		   only_if(traffic->packets && traffic->cpu_count, number_value(packet_ns)));
	add_figure(table, "conntrack_count", "Connections in conntrack",
		   only_if(traffic->conntrack_max, number_value(traffic->conntrack_count)));
	add_figure(table, "conntrack_max", "Connections that conntrack can hold",
		   unless_zero(number_value(traffic->conntrack_max)));
	add_figure(table, "max_backlog", "netdev_max_backlog, in packets",
		   unless_zero(number_value(traffic->max_backlog)));
	add_figure(table, "budget", "netdev_budget, in packets",
		   unless_zero(number_value(traffic->budget)));
	add_figure(table, "clocksource", "Clock source", text_value(traffic->clocksource));
	add_figure(table, "packets_in", "Packets in per second", rate_value(ledger->in, span_ms));
	add_figure(table, "packets_delivered", "Packets delivered here per second",
		   only_if(ledger->knows_delivered, rate_value(ledger->delivered, span_ms)));
	add_figure(table, "packets_out", "Packets out per second",
		   rate_value(ledger->out, span_ms));
	add_figure(table, "packets_lost", "Packets lost per second",
		   rate_value(ledger->lost, span_ms));
	add_figure(table, "packets_unexplained", "Packets unexplained per second",
		   only_if(ledger->knows_delivered || ledger->unexplained,
			   rate_value(ledger->unexplained, span_ms)));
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
					? ", held softirqs (it takes tracefs, and CPU to spare)"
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
				     "CPU%s. For the rest it was offline, suspended, or handling "
				     "interrupts on a tickless kernel.",
				     counted, tally_string(&traffic->cpu_times->labels, row));
			return;
		}
	}
}

static void add_triage_notes(struct tally *notes, const struct document *document)
{
	const struct profile *profile = document->profile;
	const struct traffic *traffic = &document->findings->traffic;

	/* The other notes of a source are about ticks. */
	if (document_is_for_screen(document) && triage_screen_is_brief(document))
		note_warnings(notes, &profile->warnings);
	else
		add_source_notes(notes, profile);
	note_delays(notes, &profile->facts);
	note_pause(notes, traffic);
	if (profile->facts.span == SPAN_CUMULATIVE && traffic->duration_ms)
		tally_intern(notes, "These are averages since boot. Give OLD NEW for a window.");
	if (profile->facts.span == SPAN_CUMULATIVE)
		note_time_since_boot(notes, traffic);
	if (profile->facts.kernel.mode > MODE_TIMER)
		tally_printf(notes, "The subsystems count %s.", meaning_of_counts(&profile->facts));
	if (source_can(profile->facts.source, IS_LISTING))
		tally_intern(notes,
			     "A listing has no counters, so the machine is taken to be loaded.");
	else
		note_unseen(notes, document->findings);
}

void page_triage(struct document *document, const struct profile *profile,
		 const struct findings *findings)
{
	size_t incidents = incident_count(document);

	document->title = "Router triage";
	document->findings = findings;
	document->names_hosts = counter_was_seen(&profile->counters, COUNTER_STATIONS) ||
				counter_was_seen(&profile->counters, COUNTER_FLOWS);
	/* A mean over hours hides what went wrong for minutes, and so does one over a span that
	 * raises no alarm. */
	document->shows_findings = incidents == 0 || (document->is_span && first_alarm(findings));
	document->shows_incidents = !document->shows_findings || has_other_incidents(document);
	describe_briefly(document, profile);
	if (document->incidents)
		tally_printf(&document->heading, "log: %s to %s; %zu incident%s",
			     local_time(profile->start.wall_ms).text,
			     local_time(profile->end.wall_ms).text, incidents,
			     incidents == 1 ? "" : "s");
	add_triage_notes(&document->notes, document);
	if (document_is_for_screen(document)) {
		screen_triage(document);
	} else if (document_is_for_page(document)) {
		add_figures(document_start_table(document, "figures", "Figures"), findings);
		add_triage_tables(document);
		/* Findings are about the busy ticks, so the graph starts from those too. */
		document->view.leaves_out_idle = true;
		add_ranked_table(document);
	} else {
		add_figures(&document->facts, findings);
		add_finding_table(document);
		add_triage_tables(document);
	}
}
