/* One self-contained page. */
#include "formats/html.h"

#include "formats/writers.h"

static void add_element(struct text *out, const char *open, const char *text, const char *close)
{
	text_add(out, open);
	add_html(out, text);
	text_add(out, close);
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
		add_element(out, "<p><b>", text_string(&finding->title), "</b>: ");
		add_element(out, "", text_string(&finding->evidence), ".</p>");
		add_element(out, "<p>Try: ", text_string(&finding->advice), ".</p></div>\n");
	}
}

/* Shares get a bar behind them, and a change beyond noise gets a colour. */
static void open_cell(struct text *out, const struct table *table, size_t row, size_t column)
{
	const struct cell *cell = table_cell(table, row, column);
	const char *text = table_text(table, row, column);

	if (table_type(table, column) != COLUMN_NUMBER)
		text_add(out, "<td>");
	else if (text && table->columns[column].unit == UNIT_PERCENT)
		text_printf(out, "<td class=n style=\"--w:%s%%\">", text);
	else if (cell->stands_out)
		text_printf(out, "<td class=\"n %s\">", cell->is_negative ? "down" : "up");
	else
		text_add(out, "<td class=n>");
}

static void add_table(struct text *out, const struct table *table, const char *title)
{
	text_printf(out, "<h2>%s</h2>\n<div class=scroll><table id=%s><thead><tr>", title,
		    table->name);
	for (size_t column = 0; column < table->column_count; column++)
		add_element(out,
			    table_type(table, column) == COLUMN_NUMBER ? "<th class=n>" : "<th>",
			    table_title(table, column), "</th>");
	text_add(out, "</tr></thead><tbody>\n");
	for (size_t row = 0; row < table_rows(table); row++) {
		text_add(out, "<tr>");
		for (size_t column = 0; column < table->column_count; column++) {
			const char *cell = table_text(table, row, column);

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
	/* Where there are findings they are the main table, and have been shown. */
	if (!document->findings)
		add_table(out, document->tables[0], "Table");
	for (size_t i = 1; i < document->table_count; i++)
		if (table_rows(document->tables[i]) > 0)
			add_table(out, document->tables[i], document->tables[i]->name);
	text_printf(out, "<script>%s</script></body></html>\n", html_script);
}
