/* One self-contained page. */
#include "formats/html.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/subsystems.h"
#include "base/escape.h"
#include "base/parse.h"
#include "formats/writers.h"

#define COLOURS 10

void add_markup_text(struct text *out, const char *text)
{
	for (; *text; text++) {
		if (strchr("<>&\"'", *text))
			text_printf(out, "&#%d;", *text);
		else
			text_add_char(out, *text);
	}
}

void add_html(struct text *out, const char *name)
{
	struct text safe = { 0 };

	text_escape_name(&safe, name);
	add_markup_text(out, text_string(&safe));
	text_deinit(&safe);
}

static void add_element(struct text *out, const char *open, const char *text, const char *close)
{
	text_add(out, open);
	add_html(out, text);
	text_add(out, close);
}

struct digits palette_class(const struct palette *palette, const char *subsystem)
{
	size_t colour = tally_find_string(&palette->subsystems, subsystem);
	struct digits class = { "rest" };

	if (equal(subsystem, SUBSYSTEM_IDLE))
		class = (struct digits){ "idle" };
	else if (colour < COLOURS)
		snprintf(class.text, sizeof class.text, "c%zu", colour);
	return class;
}

static void choose_colours(struct palette *palette, const struct document *document)
{
	struct view view = view_by(&document->view, BY_SUBSYSTEM);
	struct ranking ranking;

	rank(&ranking, document->profile, &view);
	for (size_t i = 0; i < ranking.count && palette->subsystems.count < COLOURS; i++)
		if (!matches_any(SUBSYSTEM_IDLE " " SUBSYSTEM_OTHER, ranking.rows[i].label))
			tally_intern(&palette->subsystems, ranking.rows[i].label);
	ranking_deinit(&ranking);
}

static void add_legend(struct text *out, const struct palette *palette)
{
	text_add(out, "<p class=legend>");
	for (size_t i = 0; i < palette->subsystems.count; i++) {
		text_printf(out, "<span><i class=c%zu></i>", i);
		add_element(out, "", tally_string(&palette->subsystems, i), "</span>");
	}
	text_add(out, "<span><i class=rest></i>the rest</span></p>\n");
}

static void add_graphs(struct text *out, const struct document *document)
{
	struct palette palette = { 0 };

	choose_colours(&palette, document);
	if (document->timeline) {
		text_add(out, "<h2>Busy ticks over time</h2>\n");
		add_timeline_graph(out, document->timeline, &palette);
		add_legend(out, &palette);
	}
	text_add(out, "<h2>Where the counts fell</h2>\n");
	add_flame_graph(out, document, &palette);
	add_legend(out, &palette);
	tally_deinit(&palette.subsystems);
}

static void add_findings(struct text *out, const struct findings *findings)
{
	text_add(out, "<h2>Findings</h2>\n");
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->list[i];

		text_printf(out, "<div class=\"finding%s\">", finding->is_alarm ? " alarm" : "");
		add_element(out, "<p><b>", finding->title, "</b>: ");
		add_element(out, "", finding->evidence, ".</p>");
		add_element(out, "<p>Try: ", finding->advice, ".</p></div>\n");
	}
}

/* Shares get a bar behind them, and a change beyond noise gets a colour. */
static void open_cell(struct text *out, const struct table *table, size_t row, size_t column)
{
	const char *name = tally_string(&table->columns, column),
		   *cell = table_cell(table, row, column);
	size_t flag = tally_find_string(&table->columns, "significant");

	if (table_type(table, column) != COLUMN_NUMBER)
		text_add(out, "<td>");
	else if (cell && starts_with(name, "percent"))
		text_printf(out, "<td class=n style=\"--w:%s%%\">", cell);
	else if (cell && equal(name, "change") && flag != NOT_FOUND &&
		 equal(table_cell(table, row, flag), "yes"))
		text_printf(out, "<td class=\"n %s\">", cell[0] == '-' ? "down" : "up");
	else
		text_add(out, "<td class=n>");
}

static void add_table(struct text *out, const struct table *table, const char *title)
{
	text_printf(out, "<h2>%s</h2>\n<div class=scroll><table id=%s><thead><tr>", title,
		    table->name);
	for (size_t column = 0; column < table->columns.count; column++)
		add_element(out,
			    table_type(table, column) == COLUMN_NUMBER ? "<th class=n>" : "<th>",
			    tally_string(&table->columns, column), "</th>");
	text_add(out, "</tr></thead><tbody>\n");
	for (size_t row = 0; row < table_rows(table); row++) {
		text_add(out, "<tr>");
		for (size_t column = 0; column < table->columns.count; column++) {
			const char *cell = table_cell(table, row, column);

			open_cell(out, table, row, column);
			add_element(out, "", cell ? cell : "-", "</td>");
		}
		text_add(out, "</tr>\n");
	}
	text_add(out, "</tbody></table></div>\n");
}

static void add_head(struct text *out, const struct document *document)
{
	text_add(out, "<!DOCTYPE html>\n<html lang=en>\n<head><meta charset=utf-8>\n"
		      "<meta name=viewport content=\"width=device-width\">\n"
		      "<link rel=icon href=\"data:,\">\n");
	text_printf(
		out,
		"<title>kticks: %s</title>\n<style>%s</style></head>\n<body><header><h1>%s</h1>\n",
		document->title, html_style, document->title);
	for (size_t i = 0; i < document->heading.count; i++)
		add_element(out, "<p>", tally_string(&document->heading, i), "</p>\n");
	text_add(out, "</header>\n");
}

void write_html(struct text *out, const struct document *document)
{
	add_head(out, document);
	if (document->findings)
		add_findings(out, document->findings);
	for (size_t i = 0; i < document->notes.count; i++)
		add_element(out, "<p class=note>", tally_string(&document->notes, i), "</p>\n");
	if (document->profile && document->profile->total > 0)
		add_graphs(out, document);
	/* The findings are the first table, and have been shown. */
	for (size_t i = document->findings != NULL; i < document->table_count; i++)
		if (i == 0 || table_rows(&document->tables[i]) > 0)
			add_table(out, &document->tables[i],
				  i == 0 ? "Table" : document->tables[i].name);
	text_printf(out, "<script>%s</script></body></html>\n", html_script);
}
