/* Triage on a screen: the findings or the incidents, and as much evidence as there is room for. */
#include "base/clock.h"
#include "base/parse.h"
#include "pages/triage.h"

enum { SCREEN_LINES = 24, MOST_FINDINGS = 4, MOST_ROWS = 8, FEWEST_ROWS = 2, FEW_PACKETS = 100 };

/* Those that say least come last. */
static const char *const table_names[] = { "cpus",      "interfaces", "capacities", "subsystems",
					   "processes", "losses",     "interrupts" };

/* How much of everything is shown. */
struct room {
	size_t findings, tables, rows;
};

void screen_advice(struct screen *screen, const struct finding *finding)
{
	screen_paragraph(screen, 3, 0, PLAIN, "Try: %s%s", finding->advice.bytes,
			 finding->command.length > 0 ? ":" : ".");
	screen_command(screen, text_string(&finding->command), 5);
}

static void add_findings(struct screen *screen, const struct findings *findings, size_t most)
{
	struct tally others = { 0 };
	struct text line = { 0 };

	for (size_t i = 0; i < findings->count && i < most; i++) {
		const struct finding *finding = &findings->list[i];

		screen_paragraph(screen, 0, 3, finding->is_alarm ? ALARM : CALM, "%zu. %s: %s.",
				 i + 1, finding->title.bytes, finding->evidence.bytes);
		if (finding->is_alarm ||
		    (i == 0 && (finding->class == CLASS_LIMIT || finding->variant)))
			screen_advice(screen, finding);
	}
	for (size_t i = most; i < findings->count; i++)
		tally_add_string(&others, findings->list[i].id, 1);
	for (size_t i = 0; i < others.count; i++) {
		text_printf(&line, "%s%s",
			    i ? ", " : "With -n 0, also: ", tally_string(&others, i));
		if (others.entries[i].count > 1)
			text_printf(&line, " (%" PRIu64 ")", others.entries[i].count);
	}
	screen_paragraph(screen, 0, 3, PLAIN, "%s", text_string(&line));
	tally_deinit(&others);
	text_deinit(&line);
}

/* The latest ones. Where no table has room, their evidence has none either. */
static void add_incidents(struct screen *screen, const struct incidents *incidents,
			  struct room room)
{
	size_t first = (size_t)less(incidents->count, room.findings);

	if (first > 0)
		screen_paragraph(screen, 0, 3, PLAIN, "[%zu earlier; -n 0 shows all]", first);
	for (size_t i = first; i < incidents->count; i++) {
		const struct finding *incident = &incidents->list[i];

		screen_paragraph(screen, 0, 3, ALARM,
				 room.tables ? "%zu. %s: %s: %s." : "%zu. %s: %s.", i + 1,
				 local_span(incident->start_ms, incident->end_ms).text,
				 incident->title.bytes, incident->evidence.bytes);
		screen_command(screen, incident->command.bytes, 3);
	}
}

static void add_against_normal(struct document *document)
{
	struct health_names names = { 0 };
	struct health health = health_from(document->findings, document->profile, &names);
	struct text facts = { 0 };

	describe_against_normal(&facts, &document->timeline->normal, &health, true);
	if (facts.length > 0)
		screen_paragraph(&document->screen, 0, 2, PLAIN, "In this span, %s.", facts.bytes);
	text_deinit(&facts);
	health_names_deinit(&names);
}

static void add_rate(struct text *line, const struct traffic *traffic, uint64_t count,
		     const char *what)
{
	text_printf(line, "%s %s", short_number(traffic_rate(traffic, count)).text, what);
}

static void add_ledger(struct screen *screen, const struct ledger *ledger,
		       const struct traffic *traffic)
{
	bool tells_unexplained = ledger->knows_delivered || ledger->unexplained;
	struct text line = { 0 };

	if (traffic_rate(traffic, ledger->in + ledger->out + ledger->lost) == 0)
		return;
	add_rate(&line, traffic, ledger->in, "in, ");
	if (ledger->knows_delivered)
		add_rate(&line, traffic, ledger->delivered, "delivered, ");
	add_rate(&line, traffic, ledger->out, "out, ");
	add_rate(&line, traffic, ledger->lost, tells_unexplained ? "lost, " : "lost");
	if (tells_unexplained)
		add_rate(&line, traffic, ledger->unexplained, "unexplained");
	screen_paragraph(screen, 0, 2, PLAIN, "packets/s: %s", line.bytes);
	text_deinit(&line);
}

static void add_summary(struct screen *screen, const struct traffic *traffic)
{
	unsigned conntrack = percent_of(traffic->conntrack_count, traffic->conntrack_max);
	struct text line = { 0 };

	if (traffic_rate(traffic, traffic->backlog_drops + traffic->squeezes) > 0) {
		text_add(&line, "; softnet ");
		add_rate(&line, traffic, traffic->backlog_drops, "drops/s, ");
		add_rate(&line, traffic, traffic->squeezes, "squeezes/s");
	}
	if (conntrack > 0)
		text_printf(&line, "; conntrack %u%%", conntrack);
	/* With hardly any packets, the kernel's time is not theirs. */
	if (traffic_rate(traffic, traffic->packets) >= FEW_PACKETS && traffic->packet_ms)
		text_printf(
			&line, "; kernel %s us/packet",
			fixed_point(scale(traffic->packet_ms, 10000, traffic->packets), 1).text);
	if (line.length > 0)
		screen_paragraph(screen, 0, 2, PLAIN, "%s", line.bytes + 2);
	text_deinit(&line);
}

static void add_table(struct document *document, const char *name, size_t most_rows)
{
	for (size_t i = 0; i < document->table_count; i++) {
		const struct table *table = document->tables[i];

		if (equal(table->name, name) && table->row_count > 0)
			screen_table(&document->screen, table,
				     (size_t)min_u64(table->row_count, most_rows));
	}
}

static bool tells_only_incidents(const struct document *document)
{
	return incident_count(document) > 0 && !document->is_span;
}

/* Replaces the screen's text, and returns how many lines the whole document then has. */
static size_t fill_screen(struct document *document, struct room room)
{
	const struct findings *findings = document->findings;
	struct screen *screen = &document->screen;
	struct text whole = { 0 };
	size_t lines;

	text_truncate(&screen->text, 0);
	if (document->shows_findings)
		add_findings(screen, findings, room.findings);
	if (document->shows_findings && document->shows_incidents)
		screen_paragraph(screen, 0, 0, BOLD, "Incidents within it:");
	if (document->shows_incidents)
		add_incidents(screen, document->incidents, room);
	if (!tells_only_incidents(document)) {
		screen_blank_line(screen);
		if (document->is_span)
			add_against_normal(document);
		add_ledger(screen, &findings->ledger, &findings->traffic);
		add_summary(screen, &findings->traffic);
		for (size_t i = 0; i < room.tables; i++)
			add_table(document, table_names[i],
				  document_limit(document, ALL_ROWS, room.rows));
		add_table(document, "net_profile", ALL_ROWS);
	}
	write_screen(&whole, document);
	lines = count_lines(&whole);
	text_deinit(&whole);
	return lines;
}

/* A post has all the evidence, since its readers cannot ask for more. */
static bool must_fit(const struct document *document)
{
	return document->view.height == USUAL_HEIGHT && !document->format->is_public;
}

static bool gets_one_line(const struct document *document)
{
	const struct findings *findings = document->findings;

	return must_fit(document) && incident_count(document) == 0 && findings->count == 1 &&
	       equal(findings->list[0].id, "not-cpu") &&
	       findings->traffic.net_profile->labels.count == 0;
}

bool triage_screen_is_brief(const struct document *document)
{
	return gets_one_line(document) || tells_only_incidents(document);
}

/* Rows give way first, then tables, and then the lesser findings. The notes never do. */
void screen_triage(struct document *document)
{
	size_t lines = document->screen.style.height ? document->screen.style.height : SCREEN_LINES;
	struct room room = { ALL_ROWS, COUNT_OF(table_names), MOST_ROWS };

	if (gets_one_line(document)) {
		add_findings(&document->screen, document->findings, 1);
		if (document->is_span)
			add_against_normal(document);
		return;
	}
	add_triage_tables(document);
	if (must_fit(document))
		room.findings = document->shows_findings ? MOST_FINDINGS : SCREEN_LINES / 2;
	while (fill_screen(document, room) > lines && must_fit(document) && room.findings > 1) {
		if (room.rows > FEWEST_ROWS)
			room.rows--;
		else if (room.tables > 0)
			room.tables--;
		else
			room.findings--;
	}
}
