#include <stdlib.h>

#include "analysis/missing_time.h"
#include "analysis/notes.h"
#include "analysis/roles.h"
#include "base/parse.h"
#include "pages/heading.h"
#include "pages/pages.h"

/* What one side got done, and in how much CPU time. */
struct side {
	const struct profile *profile;
	struct findings findings;
	struct health health;
	struct health_names names;
	uint64_t packets;   /* that came in; 0 if not known */
	uint64_t kernel_ns; /* the time that its busy ticks stand for; 0 if not known */
	uint64_t busy_ticks, cpu_ms;
	uint64_t delay_ms; /* of the longest queue */
	char *limit;       /* the first finding */
};

static void measure_side(struct side *side)
{
	const struct profile *profile = side->profile;
	const struct grid *cpus = &profile->counters.grids[COUNTER_CPU_TIMES];
	const struct traffic *traffic = &side->findings.traffic;
	uint64_t kernel_ms = 0;

	diagnose(&side->findings, profile);
	side->health = health_from(&side->findings, profile, &side->names);
	side->packets = side->findings.ledger.in;
	side->busy_ticks = busy_ticks(profile);
	side->limit =
		format_string("%s (%.47s)", side->findings.list->id, side->findings.list->subject);
	for (size_t i = 0; i < traffic->network.qdisc_count; i++)
		side->delay_ms = max_u64(side->delay_ms, queue_delay_ms(&traffic->network.qdiscs[i],
									traffic->duration_ms));
	for (size_t row = 0; row < cpus->labels.count; row++) {
		kernel_ms += cpu_kernel_ms(&cpus->rows[row]);
		side->cpu_ms += scale(cpu_total_ms(&cpus->rows[row]),
				      cpu_load_of(&cpus->rows[row]).busy, 1000);
	}
	/* A copy of the histogram does not tell its rate. */
	if (profile->facts.kernel.mode <= MODE_TIMER)
		side->kernel_ns = profile->facts.period_ns
					  ? scale(side->busy_ticks, profile->facts.period_ns, 1)
					  : scale(kernel_ms, 1000000, 1);
}

/* Those ticks, in nanoseconds for each packet. */
static struct value cost_of(const struct side *side, uint64_t ticks)
{
	uint64_t cost = scale(scale(ticks, side->kernel_ns, side->busy_ticks), 1, side->packets);

	return only_if(side->packets && side->kernel_ns, number_value(cost));
}

struct figure {
	const char *name, *words;
	struct value value;
};

/* Its name is NULL after the last. */
static struct figure figure_of(const struct side *side, size_t index)
{
	const struct traffic *traffic = &side->findings.traffic;
	const struct health *health = &side->health;
	struct value busy = measured_value(health, MEASURE_CPU_BUSY);
	const struct figure figures[] = {
		{ "bits", "speed, in bit/s",
		  only_if(side->packets, rate_value(8 * traffic->bytes, traffic->duration_ms)) },
		{ "delay_ms", "delay in queues, in ms",
		  only_if(counter_was_seen(traffic->counters, COUNTER_QDISCS),
			  number_value(side->delay_ms)) },
		{ "limit", "first finding", only_if(side->packets, text_value(side->limit)) },
		{ "packets_in", "packets/s in", measured_value(health, MEASURE_PACKETS_IN) },
		{ "packets_out", "packets/s out", measured_value(health, MEASURE_PACKETS_OUT) },
		{ "drops", "packets/s lost", measured_value(health, MEASURE_DROPS) },
		{ "cpu_busy", "the busiest CPU, in percent", busy },
		{ "cpu_time", "CPU time, in percent of one CPU",
		  only_if(busy.applies,
			  ratio_value(UNIT_LOAD, side->cpu_ms, traffic->duration_ms)) },
		{ "ns_per_packet", "all kernel time per packet, in ns",
		  cost_of(side, side->busy_ticks - side->findings.paging_ticks) },
		{ 0 },
	};

	return figures[index];
}

/* Shares alone do not show that the work done, or the time that it took, has changed. */
static void add_figures(struct document *document, const struct side *sides)
{
	struct figure figure;

	for (size_t i = 0; (figure = figure_of(sides, i)).name; i++) {
		struct value a = figure.value, b = figure_of(&sides[1], i).value;
		struct text both = { 0 };

		add_fact(document, figure.name, "_a", a);
		add_fact(document, figure.name, "_b", b);
		add_value(&both, a, true);
		text_add(&both, " in A, ");
		add_value(&both, b, true);
		if (a.applies && b.applies && (a.amount || b.amount || a.text))
			tally_printf(&document->heading, "%s: %s in B", figure.words, both.bytes);
		text_deinit(&both);
	}
}

struct sheet {
	struct table *table;
	const struct side *sides;
	const struct comparison *comparison;
	enum dimension_id by;
};

static void put_shares(struct table *table, const struct change *change,
		       const struct comparison *comparison)
{
	const char *status = change->ticks[1] + change->totals[1] == 0 ? "gone" : "";
	struct value points = signed_value(UNIT_POINTS, change->change);
	char *note;

	if (change->ticks[0] + change->totals[0] == 0)
		status = "new";
	note = format_string("%c %s", change->significant ? '*' : ' ', status);
	points.stands_out = change->significant;
	put_data(table, "ticks_a", number_value(change->ticks[0]));
	put_data(table, "ticks_b", number_value(change->ticks[1]));
	put_cell(table, "percent_a", "A%", "Share in A",
		 share_value(change->ticks[0], comparison->totals[0]));
	put_cell(table, "percent_b", "B%", "Share in B",
		 share_value(change->ticks[1], comparison->totals[1]));
	put_cell(table, "change", "CHANGE", "Change, in points",
		 only_if(!table->ends_with_rest, points));
	put_data(table, "significant",
		 only_if(comparison->knows_noise, value_in(UNIT_BOOLEAN, change->significant)));
	put_data(table, "status", text_value(status));
	put_cell(table, NULL, "NOTE", "Mark", only_if(!table->ends_with_rest, text_value(note)));
	free(note);
}

static void put_costs_and_totals(const struct sheet *sheet, const struct change *change)
{
	struct table *table = sheet->table;
	const uint64_t *wholes = sheet->comparison->totals;
	struct value a = cost_of(&sheet->sides[0], change->ticks[0]);
	struct value b = cost_of(&sheet->sides[1], change->ticks[1]);
	bool is_one = !table->ends_with_rest,
	     costs = is_one && !change->is_idle && !change->is_paging;

	if (a.applies && b.applies) {
		put_cell(table, "ns_per_packet_a", "A-NS/PKT", "ns per packet in A",
			 only_if(costs, a));
		put_cell(table, "ns_per_packet_b", "B-NS/PKT", "ns per packet in B",
			 only_if(costs, b));
	}
	if (sheet->comparison->knows_callees) {
		put_data(table, "total_a", number_value(change->totals[0]));
		put_data(table, "total_b", number_value(change->totals[1]));
		put_cell(table, NULL, "A-TOTAL%", "Share in A with what it calls",
			 only_if(is_one, share_value(change->totals[0], wholes[0])));
		put_cell(table, NULL, "B-TOTAL%", "Share in B with what it calls",
			 only_if(is_one, share_value(change->totals[1], wholes[1])));
	}
}

static void add_row(const struct sheet *sheet, const struct change *change)
{
	struct table *table = sheet->table;
	enum dimension_id by = sheet->by;
	bool in_module = change->module[0] && !equal(change->module, KERNEL_MODULE) &&
			 change->module != change->label;
	char *title = format_string(in_module ? "%s [%s]" : "%s", change->label, change->module);

	put_cell(table, NULL, NULL, capitalised(dimensions[by].name).text, text_value(title));
	put_shares(table, change, sheet->comparison);
	put_data(table, "function", text_value(by == BY_FUNCTION ? change->label : NULL));
	put_data(table, "module", text_value(by == BY_MODULE ? change->label : change->module));
	put_data(table, "subsystem",
		 text_value(by == BY_SUBSYSTEM ? change->label : change->subsystem));
	put_costs_and_totals(sheet, change);
	for (size_t side = 0; side < 2; side++) {
		const char *unit = unit_of(sheet->sides[side].profile->facts.kernel.mode);
		char *words = format_string("%s in %c", unit, "AB"[side]);

		put_cell(table, NULL, NULL, words,
			 ratio_value(UNIT_SUMMED, change->ticks[side],
				     sheet->comparison->totals[side]));
		free(words);
	}
	if (by == BY_FUNCTION)
		put_cell(table, NULL, NULL, "Subsystem", text_value(change->subsystem));
	put_cell(table, label_column(&dimensions[by]), dimensions[by].heading, NULL,
		 text_value(title));
	end_row(table);
	free(title);
}

static void explain_marks(struct document *document, struct table *table,
			  const struct comparison *comparison)
{
	size_t marked = 0;

	if (!comparison->knows_noise) {
		table->caption = "A change is B's share less A's, in percentage points. A listing "
				 "of percentages does not tell the noise, so none is marked. 'new' "
				 "is not in A, and 'gone' not in B.";
		return;
	}
	table->caption = "A change is B's share less A's, in percentage points. A * marks one that "
			 "is larger than sampling noise: it is red if the share rose, and green if "
			 "it fell. 'new' has no count in A, and 'gone' none in B.";
	for (size_t i = 0; i < comparison->count; i++)
		marked += comparison->changes[i].significant;
	screen_paragraph(&document->screen, 0, 2, PLAIN,
			 marked ? "* marks a change larger than sampling noise: %zu of %zu rows."
				: "No change is larger than sampling noise.",
			 marked, comparison->count);
}

static void add_changes(struct document *document, const struct side *sides,
			const struct comparison *comparison)
{
	size_t shown = document_limit(document, comparison->count, DEFAULT_SCREEN_ROWS);
	struct table *table = document_start_table(document, "rows", "What changed from A to B");
	struct sheet sheet = { table, sides, comparison, document->view.by };
	struct short_text label = label_of_rest(comparison->count - shown);
	struct change rest = { label.text, .module = "" };

	add_row(&sheet, &rest);
	keep_only_headings(table);
	for (size_t i = 0; i < shown; i++)
		add_row(&sheet, &comparison->changes[i]);
	for (size_t i = shown; i < comparison->count; i++) {
		rest.ticks[0] += comparison->changes[i].ticks[0];
		rest.ticks[1] += comparison->changes[i].ticks[1];
	}
	table->ends_with_rest = shown < comparison->count && table->medium != FOR_DATA;
	if (table->ends_with_rest)
		add_row(&sheet, &rest);
	screen_blank_line(&document->screen);
	document_draw_table(document, table);
	explain_marks(document, table, comparison);
}

/* Module ticks may be named, lumped together or missing. */
static bool count_modules_alike(const struct facts *a, const struct facts *b)
{
	return sees_into_modules(a) == sees_into_modules(b) &&
	       (a->outside_ticks == OUTSIDE_DROPPED) == (b->outside_ticks == OUTSIDE_DROPPED);
}

/* One that holds for both sides names neither. */
static void add_notes_of_sides(struct document *document, const struct side *sides)
{
	static const char *const leads[] = { "A: ", "B: " };
	struct tally own[2] = { 0 };

	for (size_t side = 0; side < 2; side++) {
		warnings_put_in_words(&document->notes, &sides[side].profile->warnings,
				      leads[side]);
		note_missing_time(&own[side], sides[side].profile);
		add_view_notes(&own[side], sides[side].profile, &document->view);
	}
	for (size_t side = 0; side < 2; side++) {
		for (size_t i = 0; i < own[side].count; i++) {
			const char *note = tally_string(&own[side], i);
			bool is_shared = tally_find_string(&own[!side], note) != NOT_FOUND;

			tally_printf(&document->notes, "%s%s", is_shared ? "" : leads[side], note);
		}
	}
	tally_deinit(&own[0]);
	tally_deinit(&own[1]);
}

void page_comparison(struct document *document, const struct profile *a, const struct profile *b,
		     const struct comparison *comparison)
{
	struct side sides[] = { { .profile = a }, { .profile = b } };

	measure_side(&sides[0]);
	measure_side(&sides[1]);
	document->title = "Two kernel profiles compared";
	describe_both(document, a, b);
	add_figures(document, sides);
	add_notes_of_sides(document, sides);
	if (a->facts.source && b->facts.source && !count_modules_alike(&a->facts, &b->facts))
		tally_intern(&document->notes,
			     "A and B do not count time in modules alike, which "
			     "shifts every share. Take both with --source sampler.");
	add_changes(document, sides, comparison);
	for (size_t side = 0; side < 2; side++) {
		findings_deinit(&sides[side].findings);
		health_names_deinit(&sides[side].names);
		free(sides[side].limit);
	}
}
