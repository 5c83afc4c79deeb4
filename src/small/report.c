/*
 * In the place of commands/report.c and formats/formats.c: the full build's rows and columns, as a
 * plain table or TSV.
 */
#include "analysis/nameless.h"
#include "analysis/notes.h"
#include "analysis/summary.h"
#include "base/escape.h"
#include "base/outfile.h"
#include "cli/load.h"
#include "commands/commands.h"
#include "formats/formats.h"
#include "pages/pages.h"

#include <stdlib.h>
#include <string.h>

static void add_lines(struct text *out, const struct tally *lines)
{
	struct screen screen = { *out, { .width = 80 } };

	screen_paragraphs(&screen, lines);
	*out = screen.text;
}

static void add_counts(struct text *out, const struct ranking *ranking, int width, uint64_t ticks,
		       uint64_t running)
{
	text_printf(out, "%*" PRIu64 "  %5s  %5s  ", width, ticks,
		    percent_digits(ticks, ranking->base, 1).text,
		    percent_digits(running, ranking->base, 1).text);
}

static void write_table(struct text *out, const struct document *document)
{
	const struct view *view = &document->view;
	struct ranking ranking;
	uint64_t running = 0;
	size_t shown;
	int width;

	rank(&ranking, document->profile, view);
	shown = document_limit(document, ranking.count, DEFAULT_SCREEN_ROWS);
	width = (int)max_u64(strlen(fixed_point(ranking.count ? ranking.rows[0].ticks : 0, 0).text),
			     LEADING_WIDTH);
	add_lines(out, &document->heading);
	text_printf(out, "\n%*s      %%   CUM%%  %s\n", width,
		    count_heading(document->profile->facts.kernel.mode),
		    dimensions[view->by].heading);
	for (const struct row *row = ranking.rows; shown > 0 && row < ranking.rows + shown; row++) {
		char *places =
			hot_places_of(document->profile, view, row->function, ranking.base, true);
		char *title = places ? places : row_title(row);

		add_counts(out, &ranking, width, row->ticks, running += row->ticks);
		text_escape_to_ascii(out, title, "\\");
		text_add(out, "\n");
		free(title);
	}
	if (shown < ranking.count) {
		add_counts(out, &ranking, width, ranking.ticks - running, ranking.ticks);
		text_printf(out, "[%zu more]\n", ranking.count - shown);
	}
	text_add(out, document->notes.count > 0 ? "\n" : "");
	add_lines(out, &document->notes);
	ranking_deinit(&ranking);
}

static void add_cell(struct text *out, const char *text)
{
	text_add(out, "\t");
	text_escape_cell(out, text);
}

static void add_data_row(struct text *out, const struct document *document, const struct row *row,
			 uint64_t base)
{
	struct function none = { .module = document->view.by == BY_MODULE ? row->label : NULL };
	const struct function *function = row->function ? row->function : &none;

	text_printf(out, "%" PRIu64 "\t%s", row->ticks, percent_digits(row->ticks, base, 2).text);
	add_cell(out, function->name);
	add_cell(out, function->module);
	text_printf(out, function->size ? "\t%0*" PRIx64 "\t%" PRIu64 : "\t-\t-",
		    (int)document->profile->facts.address_digits, function->address,
		    function->size);
	text_printf(out, "\t%" PRIu64, row->shared);
	add_cell(out, function->subsystem);
}

static void write_data(struct text *out, const struct document *document)
{
	const struct view *view = &document->view;
	bool has_places = document->profile->nameless_count > 0 && view->by == BY_FUNCTION;
	bool has_label = dimensions[view->by].of_labels;
	struct ranking ranking;

	rank(&ranking, document->profile, view);
	text_add(out, "ticks\tpercent\tfunction\tmodule\taddress\tsize\tshared\tsubsystem");
	if (has_places || has_label)
		add_cell(out, has_label ? dimensions[view->by].name : "offsets");
	for (size_t i = 0; i < document_limit(document, ranking.count, 0); i++) {
		const struct row *row = &ranking.rows[i];
		char *places =
			hot_places_of(document->profile, view, row->function, ranking.base, false);

		text_add(out, "\n");
		add_data_row(out, document, row, ranking.base);
		if (has_places || has_label)
			add_cell(out, has_label ? row->label : places);
		free(places);
	}
	text_add(out, "\n");
	ranking_deinit(&ranking);
}

/* The rest are here so that whoever asks for one hears what to do. */
const struct format formats[] = {
	{ "table", ".txt", .write = write_table, .medium = FOR_SCREEN },
	{ "tsv", ".tsv", .write = write_data },
	{ "post", .extension = ".post" },
	{ "json", .extension = ".json" },
	{ "html", .extension = ".html" },
	{ "pprof", .extension = ".pb.gz" },
	{ "folded", .extension = ".folded" },
	{ "callgrind", .extension = ".callgrind" },
	{ "prometheus", .extension = ".prom" },
	{ 0 },
};

bool command_report(struct run *run)
{
	struct loaded loaded = { .detail = DETAIL_OFFSETS };
	struct document document = { .format = run->format,
				     .view = run->options.view,
				     .profile = &loaded.profile };
	bool is_data = run->format->medium == FOR_DATA;
	bool ok = load_operands(run, &loaded) && check_output_is_no_input(run);
	struct text out = { 0 };

	if (ok) {
		add_summary_line(&document.heading, &loaded.profile, "");
		add_details(&document.heading, &loaded.profile);
		add_notes(&document.notes, &loaded.profile, &document.view);
		run->format->write(&out, &document);
		/* Data, and ticks without names, show the kernel's addresses. */
		ok = outfile_write(run->output, &out,
				   is_data || loaded.profile.nameless_count ? OUTFILE_NEW_IS_PRIVATE
									    : OUTFILE_REPLACE,
				   &run->error);
	}
	if (ok && is_data)
		say_notes(&document.notes);
	text_deinit(&out);
	tally_deinit(&document.heading);
	tally_deinit(&document.notes);
	loaded_deinit(&loaded);
	return ok;
}
