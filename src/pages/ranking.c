#include "pages/ranking.h"

#include <stdlib.h>

#include "analysis/nameless.h"
#include "analysis/notes.h"
#include "base/parse.h"
#include "pages/heading.h"
#include "pages/pages.h"

struct sheet {
	struct table *table;
	const struct view *view;
	const struct profile *profile, *previous; /* the second may be NULL */
	const struct call_analysis *calls;        /* may be NULL */
	struct ranking earlier;                   /* of the previous */
	struct short_text label_words, share_words;
	bool has_totals, has_places;
	uint64_t base, running, most; /* of all the rows, those so far, and the largest */
};

/* As many as it would have had in an interval of this one's length. */
static uint64_t earlier_ticks(const struct sheet *sheet, const struct row *row)
{
	for (size_t i = 0; i < sheet->earlier.count; i++) {
		const struct row *other = &sheet->earlier.rows[i];

		if (row->function ? compare_functions(row->function, other->function) == 0
				  : equal(row->label, other->label))
			return scale(other->ticks, sheet->profile->facts.duration_ms,
				     sheet->previous->facts.duration_ms);
	}
	return 0;
}

static void put_function(const struct sheet *sheet, const struct row *row)
{
	struct table *table = sheet->table;
	struct function function = row->function ? *row->function : (struct function){ 0 };

	if (sheet->view->by == BY_MODULE)
		function.module = row->label;
	if (sheet->view->by == BY_SUBSYSTEM)
		function.subsystem = row->label;
	put_data(table, "function", text_value(function.name));
	put_data(table, "module", text_value(function.module));
	put_data(table, "address",
		 only_if(function.size,
			 address_value(function.address, sheet->profile->facts.address_digits)));
	put_data(table, "size", unless_zero(number_value(function.size)));
	put_data(table, "shared", number_value(row->shared));
	put_data(table, "subsystem", text_value(function.subsystem));
}

static void put_calls(const struct sheet *sheet, const struct function *function)
{
	const struct function *functions = sheet->profile->functions;
	struct inclusive calls = { .main_caller_ticks = 0 };

	if (function)
		calls = sheet->calls->functions[function - functions];
	put_data(sheet->table, "softirq", number_value(calls.by_entry[ENTRY_SOFTIRQ]));
	put_data(sheet->table, "syscall", number_value(calls.by_entry[ENTRY_SYSCALL]));
	put_cell(sheet->table, "caller", NULL, "Main caller",
		 text_value(calls.main_caller_ticks ? functions[calls.main_caller].name : NULL));
}

static void add_row(struct sheet *sheet, const struct row *row)
{
	struct table *table = sheet->table;
	const struct dimension *by = &dimensions[sheet->view->by];
	enum mode mode = sheet->profile->facts.kernel.mode;
	char *title = row_title(row);
	char *places = hot_places_of(sheet->profile, sheet->view, row->function, sheet->base,
				     table->medium != FOR_DATA);

	sheet->running += row->ticks;
	put_cell(table, NULL, NULL, sheet->label_words.text, text_value(title));
	put_cell(table, "ticks", count_heading(mode), unit_of(mode),
		 ratio_value(UNIT_SUMMED, row->ticks, sheet->base));
	put_cell(table, "percent", sheet->has_totals ? "SELF%" : "%", sheet->share_words.text,
		 share_value(row->ticks, sheet->base));
	put_function(sheet, row);
	if (sheet->has_totals) {
		put_data(table, "total", number_value(row->total));
		put_cell(table, NULL, "TOTAL%", "Share with what it calls",
			 only_if(!table->ends_with_rest, share_value(row->total, sheet->base)));
	} else {
		put_cell(table, NULL, "CUM%", NULL, share_value(sheet->running, sheet->base));
	}
	if (sheet->calls)
		put_calls(sheet, row->function);
	if (sheet->has_places)
		put_cell(table, "offsets", NULL, "Hottest places", text_value(places));
	if (sheet->view->by == BY_FUNCTION)
		put_cell(table, NULL, NULL, "Subsystem",
			 text_value(row->function ? row->function->subsystem : NULL));
	if (sheet->previous)
		put_cell(table, NULL, "CHANGE", NULL,
			 signed_value(UNIT_DIFFERENCE,
				      (int64_t)(row->ticks - earlier_ticks(sheet, row))));
	put_cell(table, label_column(by), by->heading, NULL, text_value(places ? places : title));
	put_cell(table, NULL, "BAR", NULL,
		 only_if(!table->ends_with_rest, ratio_value(UNIT_BAR, row->ticks, sheet->most)));
	end_row(table);
	free(places);
	free(title);
}

/* `calls` may be NULL. */
static struct sheet start_sheet(struct document *document, const struct excerpt *excerpt,
				const struct call_analysis *calls)
{
	const struct profile *profile = excerpt->profile;
	const struct view *view = &document->view;
	const char *name = document_is_for_page(document) ? "ranking" : "rows";
	struct sheet sheet = { document_start_table(document, name, "Ranked table"), view, profile,
			       excerpt->previous, .calls = calls };
	/* A series keeps its columns, and only the image lacks names for good. */
	bool lacks_names = document->is_periodic
				   ? profile_find_nameless_part(profile, KERNEL_MODULE) != NULL
				   : profile->nameless_count > 0;

	document->shows_addresses |= profile->nameless_count > 0 || sheet.table->medium == FOR_DATA;
	sheet.label_words = capitalised(dimensions[view->by].name);
	sheet.share_words = share_words(profile, view);
	sheet.has_totals = excerpt->shows_totals && dimensions[view->by].of_function;
	sheet.has_places = lacks_names && view->by == BY_FUNCTION;
	sheet.base = excerpt->ranking->base;
	add_row(&sheet, &(struct row){ .label = "" });
	keep_only_headings(sheet.table);
	return sheet;
}

static void add_rows(struct sheet *sheet, const struct excerpt *excerpt)
{
	const struct row *rows = excerpt->ranking->rows;

	for (size_t i = 0; i < excerpt->first + excerpt->count; i++) {
		sheet->most = max_u64(sheet->most, rows[i].ticks);
		sheet->running += i < excerpt->first ? rows[i].ticks : 0;
	}
	for (size_t i = 0; i < excerpt->count; i++)
		add_row(sheet, &rows[excerpt->first + i]);
}

void screen_excerpt(struct document *document, const struct excerpt *excerpt)
{
	struct sheet sheet = start_sheet(document, excerpt, NULL);

	if (sheet.previous)
		rank(&sheet.earlier, sheet.previous, sheet.view);
	add_rows(&sheet, excerpt);
	screen_table_with_cursor(&document->screen, sheet.table, excerpt->cursor - excerpt->first);
	ranking_deinit(&sheet.earlier);
}

static void add_ranking(struct document *document, const struct ranking *ranking,
			const struct call_analysis *calls)
{
	size_t shown = document_limit(document, ranking->count, DEFAULT_SCREEN_ROWS);
	struct excerpt top = { document->profile, .ranking = ranking, .count = shown,
			       .shows_totals = shows_calls(document->profile) };
	struct sheet sheet = start_sheet(document, &top, calls);
	struct short_text rest = label_of_rest(ranking->count - shown);

	add_rows(&sheet, &top);
	sheet.table->ends_with_rest = shown < ranking->count && sheet.table->medium != FOR_DATA;
	if (sheet.table->ends_with_rest)
		add_row(&sheet,
			&(struct row){ rest.text, .ticks = ranking->ticks - sheet.running });
	screen_blank_line(&document->screen);
	document_draw_table(document, sheet.table);
	document->ranking = sheet.table;
}

void add_ranked_table(struct document *document)
{
	bool has_calls = shows_calls(document->profile) && document->view.by == BY_FUNCTION;
	struct call_analysis calls = { 0 };
	struct ranking ranking;

	rank(&ranking, document->profile, &document->view);
	if (has_calls)
		analyse_calls(&calls, document->profile, &document->view);
	add_ranking(document, &ranking, has_calls ? &calls : NULL);
	if (has_calls)
		add_callers(document, &ranking, &calls);
	call_analysis_deinit(&calls);
	ranking_deinit(&ranking);
}

void page_ranking(struct document *document, const struct profile *profile)
{
	document->title = "Kernel profile";
	describe_profile(document, profile);
	add_notes(&document->notes, profile, &document->view);
	add_view_notes(&document->notes, profile, &document->view);
	if (!document->format->needs_profile)
		add_ranked_table(document);
}
