/* Under the table: time by entry, and the paths that lead to the hottest functions. */
#include "pages/callers.h"

#include <stdlib.h>

#include "analysis/roles.h"
#include "base/memory.h"

enum {
	HOT_FUNCTIONS = 5,
	PATHS_EACH = 2,
	CALLEES_SHOWN = 5,
	FRAMES_SHOWN = 9,
	SMALLEST_PATH_PERCENT = 10
};

static void add_contexts(struct screen *screen, const struct call_analysis *calls, uint64_t base)
{
	struct text line = { 0 };

	for (size_t i = 1; i <= ENTRY_COUNT; i++) {
		size_t entry = i % ENTRY_COUNT;

		if (calls->by_entry[entry] > 0)
			text_printf(&line, "%s%s %s%%",
				    line.length ? ", " : "Time under: ", entry_names[entry],
				    percent_digits(calls->by_entry[entry], base, 1).text);
	}
	screen_paragraph(screen, text_string(&line), 0, 2, PLAIN);
	text_deinit(&line);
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

struct cells {
	struct value function, share, path;
};

#define AT(member) offsetof(struct cells, member)

static const struct column columns[] = {
	{ .words = "Function", .unit = UNIT_TEXT, .offset = AT(function) },
	{ .words = "Share of its total", .unit = UNIT_PERCENT, .offset = AT(share) },
	{ .words = "Called from", .unit = UNIT_TEXT, .offset = AT(path) },
	{ 0 },
};

/* On a page it is a row of the last table. */
static void show_path(struct document *document, const char *title, const struct call_path *path,
		      uint64_t ticks)
{
	struct text line = { 0 };

	if (document_is_for_screen(document))
		text_printf(&line, "%3u%%", percent_of(path->ticks, ticks));
	add_path(&line, document->profile, path);
	if (document_is_for_screen(document))
		screen_paragraph(&document->screen, line.bytes, 2, 5, PLAIN);
	else
		table_add_row(document->tables[document->table_count - 1],
			      &(struct cells){ text_value(title), share_value(path->ticks, ticks),
					       text_value(line.bytes) });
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
	if (line.length > 0)
		screen_paragraph(screen, line.bytes, 2, 2, PLAIN);
	text_deinit(&line);
	free(sorted);
}

void show_neighbours(struct document *document, const struct function *function, size_t most_paths)
{
	struct neighbours found;
	struct text title = { 0 };

	find_neighbours(&found, document->profile, &document->view,
			(uint32_t)(function - document->profile->functions));
	if (document_is_for_screen(document))
		text_add(&title, "Callers of ");
	add_function_label(&title, function);
	if (found.path_count > 0 && document_is_for_screen(document))
		screen_paragraph(&document->screen, title.bytes, 0, 2, BOLD);
	for (size_t i = 0; i < found.path_count && i < most_paths; i++)
		if (i == 0 ||
		    percent_of(found.paths[i].ticks, found.total) >= SMALLEST_PATH_PERCENT)
			show_path(document, title.bytes, &found.paths[i], found.total);
	if (document->is_periodic && document_is_for_screen(document))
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

void screen_callers(struct document *document, const struct ranking *ranking,
		    const struct call_analysis *calls)
{
	if (document->profile->chains.count == 0)
		return;
	screen_blank_line(&document->screen);
	add_contexts(&document->screen, calls, ranking->base);
	show_hottest(document, ranking);
}

void add_caller_table(struct document *document, const struct ranking *ranking)
{
	document_start_table(document, "callers", columns, 0)->title =
		"Callers of the hottest functions";
	show_hottest(document, ranking);
}
