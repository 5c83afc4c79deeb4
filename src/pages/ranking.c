#include <stdlib.h>

#include "analysis/callers.h"
#include "analysis/notes.h"
#include "base/parse.h"
#include "pages/pages.h"

#define RANKING_COLUMNS "#ticks #percent function module address #size #shared subsystem"
#define CALLER_COLUMNS "#total #softirq #syscall caller"

void cell_address_if(struct table *table, const struct profile *profile, bool applies,
		     uint64_t address)
{
	if (applies)
		cell_printf(table, "%0*" PRIx64, (int)profile->facts.address_digits, address);
	else
		cell_text(table, NULL);
}

static void add_caller_cells(struct table *table, const struct profile *profile,
			     const struct inclusive *inclusive)
{
	cell_number(table, inclusive->total);
	cell_number(table, inclusive->by_entry[ENTRY_SOFTIRQ]);
	cell_number(table, inclusive->by_entry[ENTRY_SYSCALL]);
	cell_text(table, inclusive->main_caller_ticks
				 ? profile->functions[inclusive->main_caller].name
				 : NULL);
}

static void add_data_row(struct table *table, const struct document *document,
			 const struct row *row)
{
	const struct function *function = row->function;
	enum dimension_id by = document->view.by;
	bool placed = function && function->size > 0;

	cell_number(table, row->ticks);
	cell_percent(table, row->ticks, document->profile->total, 2);
	cell_text(table, function ? function->name : NULL);
	cell_text(table, function ? function->module : by == BY_MODULE ? row->label : NULL);
	cell_address_if(table, document->profile, placed, placed ? function->address : 0);
	cell_number_if(table, placed, placed ? function->size : 0);
	cell_number(table, row->shared);
	cell_text(table, function ? function->subsystem : by == BY_SUBSYSTEM ? row->label : NULL);
}

static void add_data(struct document *document, const struct ranking *ranking,
		     const struct call_analysis *calls)
{
	const struct profile *profile = document->profile;
	struct table *table = document_add_table(document, "rows", RANKING_COLUMNS);

	if (calls)
		table_add_columns(table, CALLER_COLUMNS);
	for (size_t i = 0; i < document_limit(document, ranking->count, ALL_ROWS); i++) {
		add_data_row(table, document, &ranking->rows[i]);
		if (calls)
			add_caller_cells(
				table, profile,
				&calls->functions[ranking->rows[i].function - profile->functions]);
	}
	if (!calls)
		return;
	table = document_add_table(document, "contexts", "context #ticks #percent");
	for (size_t context = 0; context < ENTRY_COUNT; context++) {
		cell_text(table, entry_names[context]);
		cell_number(table, calls->by_entry[context]);
		cell_percent(table, calls->by_entry[context], profile->total, 2);
	}
}

static uint64_t earlier_ticks(const struct profile *previous, const struct view *view,
			      const struct row *row)
{
	uint64_t ticks = 0;
	size_t number;

	if (row->function) {
		number = profile_find_function(previous, row->function);
		return number == NOT_FOUND ? 0 : previous->functions[number].ticks;
	}
	for (size_t i = 0; i < previous->spot_count; i++)
		if (view_shows(view, previous, &previous->spots[i]) &&
		    equal(label_of(view->by, previous, &previous->spots[i]), row->label))
			ticks += previous->spots[i].count;
	return ticks;
}

static void add_screen_columns(struct table *table, const struct document *document, bool changes,
			       bool totals)
{
	static const char *const counts[MODE_COUNT] = { "#TICKS", "#TICKS", "#CALLS", "#SLEEP",
							"#EXITS" };
	static const char *const labels[DIMENSION_COUNT] = { "FUNCTION", "MODULE", "SUBSYSTEM" };

	table_add_columns(table, counts[document->profile->facts.kernel.mode]);
	table_add_columns(table, totals ? "#SELF% #TOTAL%" : "#% #CUM%");
	table_add_columns(table, changes ? "#CHANGE" : "");
	table_add_columns(table, labels[document->view.by]);
	table_add_columns(table, BAR_COLUMN);
}

static void cell_label(struct table *table, const struct row *row)
{
	char *label = row_title(row);

	cell_text(table, label);
	free(label);
}

static void add_rest_row(struct table *table, const struct ranking *ranking, size_t shown,
			 uint64_t running, uint64_t total, bool totals)
{
	cell_number(table, ranking->ticks - running);
	cell_percent(table, ranking->ticks - running, total, 1);
	if (!totals)
		cell_percent(table, ranking->ticks, total, 1);
	cells_blank(table, table->columns.count - table->cell_count % table->columns.count - 2);
	cell_printf(table, "[%zu more]", ranking->count - shown);
	cells_blank(table, 1);
}

static void add_screen(struct document *document, const struct ranking *ranking,
		       const struct call_analysis *calls, const struct profile *previous)
{
	const struct profile *profile = document->profile;
	size_t shown = document_limit(document, ranking->count, DEFAULT_SCREEN_ROWS);
	struct table table = { 0 };
	uint64_t running = 0;

	add_screen_columns(&table, document, previous, calls);
	for (size_t i = 0; i < shown; i++) {
		const struct row *row = &ranking->rows[i];

		running += row->ticks;
		cell_number(&table, row->ticks);
		cell_percent(&table, row->ticks, profile->total, 1);
		cell_percent(&table,
			     calls ? calls->functions[row->function - profile->functions].total
				   : running,
			     profile->total, 1);
		if (previous)
			cell_signed(&table,
				    (int64_t)row->ticks -
					    (int64_t)earlier_ticks(previous, &document->view, row),
				    0, true);
		cell_label(&table, row);
		cell_number(&table, scale(row->ticks, 1000, ranking->rows[0].ticks));
	}
	if (shown < ranking->count)
		add_rest_row(&table, ranking, shown, running, profile->total, calls);
	screen_blank_line(&document->screen);
	screen_table(&document->screen, &table);
	if (calls && !document->is_periodic)
		screen_callers(document, ranking, calls);
}

void page_ranking(struct document *document, const struct profile *profile,
		  const struct profile *previous)
{
	/* The columns follow the request, not the luck of one interval. */
	bool has_calls = (profile->chains.count > 0 || profile->facts.wants_chains) &&
			 document->view.by == BY_FUNCTION;
	struct call_analysis calls = { 0 };
	struct ranking ranking;

	document->title = "Kernel profile";
	document->profile = profile;
	describe_profile(document, profile, NULL);
	add_notes(&document->notes, profile);
	add_view_notes(&document->notes, profile, &document->view);
	if (document->format->needs_profile)
		return;
	rank(&ranking, profile, &document->view);
	if (has_calls)
		analyse_calls(&calls, profile);
	if (document_is_for_screen(document))
		add_screen(document, &ranking, has_calls ? &calls : NULL, previous);
	else
		add_data(document, &ranking, has_calls ? &calls : NULL);
	call_analysis_deinit(&calls);
	ranking_deinit(&ranking);
}
