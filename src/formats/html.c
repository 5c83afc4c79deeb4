/* One self-contained page. */
#include "formats/html.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/parse.h"
#include "profile/sum.h"

/* With their call chains, these take about a megabyte. */
#define MOST_PORTIONS 20000

static void add_findings(struct text *out, const struct findings *findings)
{
	text_add(out, "<h2>Findings</h2>\n");
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->list[i];

		add_html(out, "<div class=\"finding%s\"><p><b>%s</b>: %s.</p><p>Try: %s",
			 finding->is_alarm ? " alarm" : "", text_string(&finding->title),
			 text_string(&finding->evidence), text_string(&finding->advice));
		add_html(out,
			 finding->command.length ? ":</p><p><code>%p</code></p></div>\n"
						 : ".</p></div>\n",
			 text_string(&finding->command));
	}
}

static void add_incidents(struct text *out, const struct incidents *incidents,
			  const struct periods *periods)
{
	text_printf(out, "<h2>Incidents: %zu</h2>\n<div class=incidents>\n", incidents->count);
	for (size_t i = 0; i < incidents->count; i++) {
		const struct finding *incident = &incidents->list[i];

		text_add(out, "<div class=\"finding alarm\"");
		add_span_attribute(out, periods, incident);
		/* A command is shown as it must be typed, backslashes and all. */
		add_html(out, "><p>%s: <b>%s</b>: %s.</p><p><code>%p</code></p></div>\n",
			 local_span(incident->start_ms, incident->end_ms).text,
			 text_string(&incident->title), text_string(&incident->evidence),
			 text_string(&incident->command));
	}
	text_add(out, "</div>\n");
}

static void add_zone(struct text *out, uint64_t earliest_ms, uint64_t latest_ms)
{
	struct short_text first = zone_name(earliest_ms), last = zone_name(latest_ms);

	add_html(out,
		 equal(first.text, last.text) ? "<p>Times are in %s.</p>\n"
					      : "<p>Times are in %s, and later in %s.</p>\n",
		 first.text, last.text);
}

/* Undoes shorten() of src/web/embed. */
static void add_embedded(struct text *out, const unsigned char *bytes)
{
	for (; *bytes; bytes++) {
		size_t distance, length;

		if (*bytes < 128) {
			text_add_char(out, (char)*bytes);
			continue;
		}
		distance = (size_t)(bytes[0] & 7) << 8 | bytes[1];
		length = (bytes[0] >> 3 & 15) + 3U;
		bytes++;
		if (length == 18) {
			length = (distance >> 7 & 15) * 2 + 4;
			distance = (distance & 127) << 8 | *++bytes;
		}
		while (length-- > 0)
			text_add_char(out, out->bytes[out->length - distance]);
	}
}

static void add_head(struct text *out, const struct document *document)
{
	add_html(out,
		 "<!DOCTYPE html>\n<html lang=en>\n<head><meta charset=utf-8>\n"
		 "<meta name=viewport content=\"width=device-width\">\n"
		 "<link rel=icon href=\"data:,\">\n<title>kticks: %s; %s</title>\n<style>",
		 document->title, document->origin);
	add_embedded(out, html_style);
	text_printf(out, "</style></head>\n<body><header><h1>%s</h1>\n", document->title);
	for (size_t i = 0; i < document->heading.count; i++)
		if (tally_string(&document->heading, i) != document->filter)
			add_html(out, "<p>%s</p>\n", tally_string(&document->heading, i));
	if (document->latest_ms)
		add_zone(out, document->earliest_ms, document->latest_ms);
	text_add(out, "</header>\n");
	if (document->filter)
		add_html(out, "<p class=note><b>This page shows only a part.</b> %s</p>\n",
			 document->filter);
}

/* All in it follows what the reader chooses. */
static void add_explorer(struct text *out, const struct document *document,
			 const struct exhibit *exhibit)
{
	text_add(out, "<section id=explorer>\n");
	if (exhibit->periods.count > 0)
		add_timeline_graph(out, document, exhibit);
	text_add(out, "<div id=controls class=tools></div>\n");
	if (exhibit->catalogue->has_coarsened)
		text_add(out, "<p class=hint>To keep this page small, the graph and any table that "
			      "you choose have the smallest counts as [other]. A small row may "
			      "then lack some of its own.</p>\n");
	add_flame_graph(out, document);
	add_html_table(out, document->ranking, 0);
	add_sample_data(out, document, exhibit);
	text_add(out, "</section>\n");
}

static void add_other_tables(struct text *out, const struct document *document)
{
	for (size_t i = 0; i < document->table_count; i++) {
		const struct table *table = document->tables[i];
		bool repeats_name = equal(table->name, document->tables[0]->name);

		if (table != document->ranking &&
		    (table->row_count > 0 || document->table_count == 1))
			add_html_table(out, table, repeats_name ? i : 0);
	}
}

static void add_body(struct text *out, const struct document *document,
		     const struct exhibit *exhibit)
{
	bool has_explorer =
		document->ranking && (document->profile->total > 0 || exhibit->periods.count > 0);
	/* The tables of triage say more than a graph, unless they are the mean of a whole log. */
	bool tables_lead = document->findings && !document->timeline;

	if (document->findings && document->shows_findings)
		add_findings(out, document->findings);
	if (incident_count(document) > 0)
		add_incidents(out, document->incidents, &exhibit->periods);
	for (size_t i = 0; i < document->notes.count; i++)
		add_html(out, "<p class=note>%s</p>\n", tally_string(&document->notes, i));
	if (has_explorer && !tables_lead)
		add_explorer(out, document, exhibit);
	if (document->timeline && document->table_count > 1)
		text_add(out, "<p class=hint>What follows is of the whole log.</p>\n");
	add_other_tables(out, document);
	if (has_explorer && tables_lead)
		add_explorer(out, document, exhibit);
}

/* The profile is only borrowed, so what is thinned is a copy. */
static struct portions portions_of_whole(struct catalogue *catalogue,
					 const struct document *document)
{
	struct profile copy = { .facts = document->profile->facts, .forgets_offsets = true };
	struct portions portions;

	profile_add_ticks(&copy, document->profile);
	thin_for_catalogue(catalogue, &copy, &document->view, MOST_PORTIONS);
	portions = catalogue_add(catalogue, &copy, &document->view);
	profile_deinit(&copy);
	return portions;
}

void write_html(struct text *out, const struct document *document)
{
	struct catalogue own = { .strings = { 0 } };
	struct exhibit exhibit = { .catalogue = document->timeline ? &document->timeline->catalogue
								   : &own };

	if (document->ranking)
		exhibit.whole = portions_of_whole(exhibit.catalogue, document);
	if (document->timeline)
		find_periods(&exhibit.periods, document->timeline);
	add_head(out, document);
	add_body(out, document, &exhibit);
	text_add(out, "<script>");
	add_embedded(out, html_script);
	text_add(out, "</script></body></html>\n");
	periods_deinit(&exhibit.periods);
	free(exhibit.whole.list);
	catalogue_deinit(&own);
}
