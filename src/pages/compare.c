#include <stdlib.h>

#include "analysis/missing_time.h"
#include "analysis/notes.h"
#include "base/parse.h"
#include "pages/heading.h"
#include "pages/pages.h"
#include "pages/throughput.h"

enum { WITH_COSTS = 1, OF_FUNCTIONS = 2, WITH_TOTALS = 4 };

struct cells {
	struct value ticks_a, ticks_b, percent_a, percent_b, change, significant, status, note;
	struct value function, module, subsystem, title, cost[2], total[2], total_percent[2];
};

#define AT(member) offsetof(struct cells, member)

static const struct column columns[] = {
	{ "ticks_a", NULL, UNIT_COUNT, .offset = AT(ticks_a), .words = "Count in A",
	  .lateness = 1 },
	{ "ticks_b", NULL, UNIT_COUNT, .offset = AT(ticks_b), .words = "Count in B",
	  .lateness = 1 },
	{ "percent_a", "A%", UNIT_PERCENT, .offset = AT(percent_a), .width = LEADING_WIDTH,
	  .words = "Share in A" },
	{ "percent_b", "B%", UNIT_PERCENT, .offset = AT(percent_b), .words = "Share in B" },
	{ "change", "CHANGE", UNIT_POINTS, .offset = AT(change), .words = "Change, in points" },
	{ "significant", NULL, UNIT_BOOLEAN, .offset = AT(significant) },
	{ "status", NULL, UNIT_TEXT, .offset = AT(status) },
	{ NULL, "NOTE", UNIT_TEXT, .offset = AT(note), .words = "Mark" },
	{ "function", NULL, UNIT_TEXT, .offset = AT(function) },
	{ "module", NULL, UNIT_TEXT, .offset = AT(module) },
	{ "subsystem", NULL, UNIT_TEXT, .offset = AT(subsystem) },
	{ .words = "Subsystem",
	  .unit = UNIT_TEXT,
	  .offset = AT(subsystem),
	  .conditions = OF_FUNCTIONS,
	  .lateness = 2 },
	{ "ns_per_packet_a", "A-NS/PKT", UNIT_NANOSECONDS, .offset = AT(cost[0]),
	  .conditions = WITH_COSTS, .words = "ns per packet in A" },
	{ "ns_per_packet_b", "B-NS/PKT", UNIT_NANOSECONDS, .offset = AT(cost[1]),
	  .conditions = WITH_COSTS, .words = "ns per packet in B" },
	{ "total_a", NULL, UNIT_COUNT, .offset = AT(total[0]), .conditions = WITH_TOTALS },
	{ "total_b", NULL, UNIT_COUNT, .offset = AT(total[1]), .conditions = WITH_TOTALS },
	{ NULL, "A-TOTAL%", UNIT_PERCENT, .offset = AT(total_percent[0]), .conditions = WITH_TOTALS,
	  .words = "Share in A with what it calls" },
	{ NULL, "B-TOTAL%", UNIT_PERCENT, .offset = AT(total_percent[1]), .conditions = WITH_TOTALS,
	  .words = "Share in B with what it calls" },
	{ NULL, "FUNCTION", UNIT_TEXT, .offset = AT(title), .words = "Function", .lateness = -1 },
	{ 0 },
};

static void add_row(struct table *table, const struct side *sides, const struct change *change,
		    const struct comparison *comparison, enum dimension_id by)
{
	const uint64_t *totals = comparison->totals;
	const char *status = change->ticks[0] + change->totals[0] == 0   ? "new"
			     : change->ticks[1] + change->totals[1] == 0 ? "gone"
									 : "";
	bool in_module = change->module[0] && !equal(change->module, KERNEL_MODULE) &&
			 change->module != change->label;
	char *note = format_string("%c %s", change->significant ? '*' : ' ', status);
	char *title = format_string(in_module ? "%s [%s]" : "%s", change->label, change->module);
	struct cells cells = {
		.ticks_a = number_value(change->ticks[0]),
		.ticks_b = number_value(change->ticks[1]),
		.percent_a = share_value(change->ticks[0], totals[0]),
		.percent_b = share_value(change->ticks[1], totals[1]),
		.change = signed_value(change->change),
		.significant = number_if(comparison->knows_noise, change->significant),
		.status = text_value(status),
		.note = text_value(note),
		.function = text_value(by == BY_FUNCTION ? change->label : NULL),
		.module = text_value(by == BY_MODULE ? change->label : change->module),
		.subsystem = text_value(by == BY_SUBSYSTEM ? change->label : change->subsystem),
		.title = text_value(title),
	};

	for (size_t side = 0; side < 2; side++) {
		cells.total[side] = number_value(change->totals[side]);
		cells.total_percent[side] = share_value(change->totals[side], totals[side]);
		if (!change->is_idle && !change->is_paging)
			cells.cost[side] = cost_of(&sides[side], change->ticks[side]);
	}
	cells.change.stands_out = change->significant;
	table_add_row(table, &cells);
	free(title);
	free(note);
}

static void add_rest(struct table *table, const struct comparison *comparison, size_t shown)
{
	char *title = format_string("[%zu more]", comparison->count - shown);
	uint64_t a = 0, b = 0;

	for (size_t i = shown; i < comparison->count; i++) {
		a += comparison->changes[i].ticks[0];
		b += comparison->changes[i].ticks[1];
	}
	table_add_row(table, &(struct cells){ .ticks_a = number_value(a),
					      .ticks_b = number_value(b),
					      .percent_a = share_value(a, comparison->totals[0]),
					      .percent_b = share_value(b, comparison->totals[1]),
					      .title = text_value(title) });
	free(title);
}

static void add_changes(struct document *document, const struct side *sides,
			const struct comparison *comparison)
{
	size_t shown = document_limit(document, comparison->count, DEFAULT_SCREEN_ROWS);
	struct table *table = document_start_table(
		document, "rows", columns,
		(has_costs(sides) ? WITH_COSTS : 0U) |
			(comparison->knows_callees ? WITH_TOTALS : 0U) |
			(document->view.by == BY_FUNCTION ? OF_FUNCTIONS : 0U));

	document_add_label_column(document, table, AT(title));
	table_set_heading(table, AT(title), dimensions[document->view.by].heading);
	for (size_t i = 0; i < shown; i++)
		add_row(table, sides, &comparison->changes[i], comparison, document->view.by);
	table->ends_with_rest = shown < comparison->count && table->medium != FOR_DATA;
	if (table->ends_with_rest)
		add_rest(table, comparison, shown);
	screen_blank_line(&document->screen);
	document_end_table(document);
}

static void explain_marks(struct screen *screen, const struct comparison *comparison)
{
	size_t marked = 0;
	char *summary;

	for (size_t i = 0; i < comparison->count; i++)
		marked += comparison->changes[i].significant;
	summary = format_string(
		marked ? "* marks a change larger than sampling noise: %zu of %zu rows."
		       : "No change is larger than sampling noise.",
		marked, comparison->count);
	screen_paragraph(screen, summary, 0, 2, PLAIN);
	free(summary);
}

static void word_side(struct table *table, size_t side, const struct profile *profile,
		      uint64_t whole)
{
	char *unit =
		format_string("%s in %c", unit_of(profile->facts.kernel.mode), side ? 'B' : 'A');
	size_t offset = side ? AT(ticks_b) : AT(ticks_a);

	name_column(table, offset, unit);
	table->sums[side] = (struct summed){ offset, whole, tally_intern(&table->titles, unit) };
	free(unit);
}

static void fit_for_page(struct table *table, const struct comparison *comparison,
			 enum dimension_id by)
{
	name_column(table, AT(title), dimensions[by].name);
	table->title = "What changed from A to B";
	table->caption = comparison->knows_noise ? "A change is B's share less A's, in percentage "
						   "points. A * marks one that is "
						   "larger than sampling noise: it is red if the "
						   "share rose, and green if it fell. "
						   "'new' has no count in A, and 'gone' none in B."
						 : "A change is B's share less A's, in percentage "
						   "points. A listing of percentages "
						   "does not tell the noise, so none is marked. "
						   "'new' is not in A, and 'gone' not in B.";
}

/* Module ticks may be named, lumped together or missing. */
static bool count_modules_alike(const struct facts *a, const struct facts *b)
{
	return sees_into_modules(a) == sees_into_modules(b) &&
	       (a->outside_ticks == OUTSIDE_DROPPED) == (b->outside_ticks == OUTSIDE_DROPPED);
}

static void add_notes_of_side(struct tally *notes, const struct tally *own,
			      const struct tally *other, const char *lead)
{
	for (size_t i = 0; i < own->count; i++) {
		const char *note = tally_string(own, i);

		tally_printf(notes, "%s%s", tally_find_string(other, note) == NOT_FOUND ? lead : "",
			     note);
	}
}

static void add_notes_of_both(struct tally *notes, const struct profile *a, const struct profile *b,
			      const struct view *view)
{
	struct tally of_a = { 0 }, of_b = { 0 };

	note_missing_time(&of_a, a);
	note_missing_time(&of_b, b);
	add_view_notes(&of_a, a, view);
	add_view_notes(&of_b, b, view);
	add_notes_of_side(notes, &of_a, &of_b, "A: ");
	add_notes_of_side(notes, &of_b, &of_a, "B: ");
	tally_deinit(&of_a);
	tally_deinit(&of_b);
}

void page_comparison(struct document *document, const struct profile *a, const struct profile *b,
		     const struct comparison *comparison)
{
	const struct side sides[2] = { measure_side(a), measure_side(b) };

	document->title = "Two kernel profiles compared";
	describe_both(document, a, b);
	add_throughput(document, sides);
	warnings_put_in_words(&document->notes, &a->warnings, "A: ");
	warnings_put_in_words(&document->notes, &b->warnings, "B: ");
	add_notes_of_both(&document->notes, a, b, &document->view);
	if (a->facts.source && b->facts.source && !count_modules_alike(&a->facts, &b->facts))
		tally_intern(&document->notes,
			     "A and B do not count time in modules alike, which shifts "
			     "every share. Take both with --source sampler.");
	add_changes(document, sides, comparison);
	if (document_is_for_page(document)) {
		fit_for_page(document->tables[0], comparison, document->view.by);
		word_side(document->tables[0], 0, a, comparison->totals[0]);
		word_side(document->tables[0], 1, b, comparison->totals[1]);
	} else if (comparison->knows_noise) {
		explain_marks(&document->screen, comparison);
	}
}
