/* What is shown of call chains, under the ranked table. */
#include <stdlib.h>

#include "analysis/roles.h"
#include "base/memory.h"
#include "pages/heading.h"
#include "pages/ranking.h"

enum { HOT_FUNCTIONS = 5, PATHS_EACH = 2, CALLEES_SHOWN = 5, FRAMES_SHOWN = 9 };

#define SMALLEST_PATH_PERCENT 10

static void screen_entries(struct screen *screen, const struct call_analysis *calls, uint64_t base)
{
	struct text line = { 0 };

	for (size_t i = 1; i <= ENTRY_COUNT; i++) {
		size_t entry = i % ENTRY_COUNT;

		if (calls->by_entry[entry] > 0)
			text_printf(&line, "%s%s %s%%",
				    line.length ? ", " : "Time under: ", entry_names[entry],
				    percent_digits(calls->by_entry[entry], base, 1).text);
	}
	screen_paragraph(screen, 0, 2, PLAIN, "%s", text_string(&line));
	text_deinit(&line);
}

static void add_entry_table(struct document *document, const struct call_analysis *calls,
			    uint64_t base)
{
	struct table *table = document_start_table(document, "contexts",
						   "Time under interrupts and system calls");
	struct short_text counts = capitalised(unit_of(document->profile->facts.kernel.mode));
	struct short_text shares = share_words(document->profile, &document->view);

	for (size_t entry = 0; entry < ENTRY_COUNT; entry++) {
		put_cell(table, "context", NULL, "Entered by", text_value(entry_names[entry]));
		put_cell(table, "ticks", NULL, counts.text, number_value(calls->by_entry[entry]));
		put_cell(table, "percent", NULL, shares.text,
			 share_value(calls->by_entry[entry], base));
		end_row(table);
	}
}

/* A long path keeps its nearest callers and its origin. */
static void add_path(struct text *line, const struct profile *profile, const struct call_path *path)
{
	for (size_t i = 0; i < path->depth; i++) {
		if (i < FRAMES_SHOWN - 1 || i + 1 == path->depth)
			text_printf(line, " < %s", profile->functions[path->callers[i]].name);
		else if (i == FRAMES_SHOWN - 1)
			text_add(line, " < ...");
	}
	if (path->entry != ENTRY_OTHER)
		text_printf(line, " (%s)", entry_names[path->entry]);
}

/* On a page it is a row of the last table. */
static void show_path(struct document *document, const char *title, const struct call_path *path,
		      uint64_t ticks)
{
	struct text line = { 0 };

	add_path(&line, document->profile, path);
	if (document_is_for_screen(document)) {
		screen_paragraph(&document->screen, 2, 5, PLAIN, "%3u%%%s",
				 percent_of(path->ticks, ticks), text_string(&line));
	} else {
		struct table *table = document->tables[document->table_count - 1];

		put_cell(table, NULL, NULL, "Function", text_value(title));
		put_cell(table, NULL, NULL, "Share of its total", share_value(path->ticks, ticks));
		put_cell(table, NULL, NULL, "Called from", text_value(line.bytes));
		end_row(table);
	}
	text_deinit(&line);
}

static void show_callees(struct screen *screen, const struct neighbours *neighbours)
{
	struct tally_entry *sorted = tally_sorted(&neighbours->callees);
	struct text line = { 0 };

	sort(sorted, neighbours->callees.count, sizeof *sorted, compare_tally_counts);
	for (size_t i = 0; i < neighbours->callees.count && i < CALLEES_SHOWN; i++)
		text_printf(&line, "%s%s %u%%", i ? ", " : "It calls ", (const char *)sorted[i].key,
			    percent_of(sorted[i].count, neighbours->total));
	screen_paragraph(screen, 2, 2, PLAIN, "%s", text_string(&line));
	text_deinit(&line);
	free(sorted);
}

void show_neighbours(struct document *document, const struct function *function, size_t most_paths)
{
	struct neighbours found;
	struct text title = { 0 };

	find_neighbours(&found, document->profile, &document->view,
			(uint32_t)(function - document->profile->functions));
	add_function_label(&title, function);
	if (found.path_count > 0)
		screen_paragraph(&document->screen, 0, 2, BOLD, "Callers of %s", title.bytes);
	for (size_t i = 0; i < found.path_count && i < most_paths; i++)
		if (i == 0 ||
		    percent_of(found.paths[i].ticks, found.total) >= SMALLEST_PATH_PERCENT)
			show_path(document, title.bytes, &found.paths[i], found.total);
	if (document->is_periodic)
		show_callees(&document->screen, &found);
	text_deinit(&title);
	neighbours_deinit(&found);
}

static void show_hottest(struct document *document, const struct ranking *ranking)
{
	for (size_t i = 0, shown = 0; i < ranking->count && shown < HOT_FUNCTIONS; i++) {
		const struct row *row = &ranking->rows[i];

		if (row->ticks == 0 || function_is_idle(row->function) ||
		    (document->profile->nameless_count > 0 && function_is_nameless(row->function)))
			continue;
		shown++;
		show_neighbours(document, row->function, PATHS_EACH);
	}
}

void add_callers(struct document *document, const struct ranking *ranking,
		 const struct call_analysis *calls)
{
	if (document_is_for_page(document)) {
		document_start_table(document, "callers", "Callers of the hottest functions");
		show_hottest(document, ranking);
	}
	if (!document_is_for_screen(document)) {
		add_entry_table(document, calls, ranking->base);
	} else if (!document->is_periodic && document->profile->chains.count > 0) {
		screen_blank_line(&document->screen);
		screen_entries(&document->screen, calls, ranking->base);
		show_hottest(document, ranking);
	}
}
