#include <stdlib.h>

#include "analysis/notes.h"
#include "base/parse.h"
#include "pages/pages.h"

#define COMPARE_COLUMNS                                                                        \
	"#ticks_a #ticks_b #percent_a #percent_b #change ?significant status function module " \
	"subsystem"

static const char *status_of(const struct change *change)
{
	return change->ticks[0] == 0 ? "new" : change->ticks[1] == 0 ? "gone" : NULL;
}

/* The change in percentage points, with `decimals` of 1 or 2. */
static int64_t rounded_change(const struct change *change, unsigned decimals)
{
	int64_t size =
		(int64_t)scale((uint64_t)llabs(change->change), 1, decimals == 1 ? 1000 : 100);

	return change->change < 0 ? -size : size;
}

static void add_data(struct document *document, const struct comparison *comparison)
{
	struct table *table = document_add_table(document, "rows", COMPARE_COLUMNS);
	enum dimension_id by = document->view.by;

	for (size_t i = 0; i < document_limit(document, comparison->count, ALL_ROWS); i++) {
		const struct change *change = &comparison->changes[i];

		cell_number(table, change->ticks[0]);
		cell_number(table, change->ticks[1]);
		cell_percent(table, change->ticks[0], comparison->totals[0], 2);
		cell_percent(table, change->ticks[1], comparison->totals[1], 2);
		cell_signed(table, rounded_change(change, 2), 2, false);
		cell_boolean(table, change->significant);
		cell_text(table, status_of(change));
		cell_text(table, by == BY_FUNCTION ? change->label : NULL);
		cell_text(table, by == BY_MODULE ? change->label : change->module);
		cell_text(table, by == BY_SUBSYSTEM ? change->label : NULL);
	}
}

static void add_screen_row(struct table *table, const struct change *change, const uint64_t *totals)
{
	bool in_module = change->module[0] && !equal(change->module, KERNEL_MODULE);
	const char *status = status_of(change);

	cell_percent(table, change->ticks[0], totals[0], 1);
	cell_percent(table, change->ticks[1], totals[1], 1);
	cell_signed(table, rounded_change(change, 1), 1, true);
	cell_printf(table, "%c %s", change->significant ? '*' : ' ', status ? status : "");
	cell_printf(table, in_module ? "%s [%s]" : "%s", change->label, change->module);
}

static void add_screen(struct document *document, const struct comparison *comparison)
{
	static const char *const labels[DIMENSION_COUNT] = { "FUNCTION", "MODULE", "SUBSYSTEM" };
	size_t shown = document_limit(document, comparison->count, DEFAULT_SCREEN_ROWS), marked = 0;
	struct change rest = { .module = "" };
	struct table table = { 0 };
	char *summary;

	table_add_columns(&table, "#A% #B% #CHANGE NOTE");
	table_add_columns(&table, labels[document->view.by]);
	for (size_t i = 0; i < comparison->count; i++) {
		const struct change *change = &comparison->changes[i];

		marked += change->significant;
		if (i < shown) {
			add_screen_row(&table, change, comparison->totals);
		} else {
			rest.ticks[0] += change->ticks[0];
			rest.ticks[1] += change->ticks[1];
		}
	}
	if (shown < comparison->count) {
		cell_percent(&table, rest.ticks[0], comparison->totals[0], 1);
		cell_percent(&table, rest.ticks[1], comparison->totals[1], 1);
		cells_blank(&table, 2);
		cell_printf(&table, "[%zu more]", comparison->count - shown);
	}
	screen_blank_line(&document->screen);
	screen_table(&document->screen, &table);
	summary = format_string(
		marked ? "* marks a change larger than sampling noise: %zu of %zu rows."
		       : "No change is larger than sampling noise.",
		marked, comparison->count);
	screen_paragraph(&document->screen, summary, 0, 2, PLAIN);
	free(summary);
}

/* Whether module ticks are named, lumped together or missing. */
static int sight_of_modules(const struct profile *profile)
{
	return sees_into_modules(&profile->facts) ? 2
						  : profile->facts.outside_ticks != OUTSIDE_DROPPED;
}

void page_comparison(struct document *document, const struct profile *a, const struct profile *b,
		     const struct comparison *comparison)
{
	document->title = "Two kernel profiles compared";
	describe_profile(document, a, "a");
	describe_profile(document, b, "b");
	warnings_put_in_words(&document->notes, &a->warnings, "A: ");
	warnings_put_in_words(&document->notes, &b->warnings, "B: ");
	add_view_notes(&document->notes, b, &document->view);
	if (sight_of_modules(a) != sight_of_modules(b))
		tally_intern(&document->notes,
			     "A and B do not count time in modules alike, which shifts "
			     "every share. Take both with --source sampler.");
	if (document_is_for_screen(document))
		add_screen(document, comparison);
	else
		add_data(document, comparison);
}
