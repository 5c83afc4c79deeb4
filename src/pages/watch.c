/* What watch shows on a terminal. */
#include "analysis/notes.h"
#include "pages/heading.h"
#include "pages/pages.h"
#include "pages/ranking.h"
#include "pages/triage.h"

enum { PATHS_SHOWN = 4, NOTES_PART = 5 };

static void add_packets(struct screen *screen, const struct findings *findings)
{
	const struct traffic *traffic = &findings->traffic;
	const struct ledger *ledger = &findings->ledger;
	struct text line = { 0 };

	if (traffic->interfaces->labels.count == 0)
		text_add(&line, "packets/s: not known");
	else
		text_printf(&line, "packets/s: %s in, %s out, %s dropped",
			    short_number(traffic_rate(traffic, ledger->in)).text,
			    short_number(traffic_rate(traffic, ledger->out)).text,
			    short_number(traffic_rate(traffic, ledger->lost + ledger->unexplained))
				    .text);
	if (traffic->stall_ms != UINT64_MAX)
		text_printf(&line, "; longest stall: %" PRIu64 " ms", traffic->stall_ms);
	screen_line(screen, PLAIN, "%s", line.bytes);
	text_deinit(&line);
}

/* The lines are always there, so that the table does not jump. */
static void add_head(struct document *document)
{
	const struct profile *profile = document->profile;
	const struct finding *alarm = first_alarm(document->findings);
	struct screen *screen = &document->screen;
	struct tally busy = { 0 };

	describe_briefly(document, profile);
	if (profile->facts.kernel.mode > MODE_TIMER)
		tally_printf(&document->heading, "counts: %s", meaning_of_counts(&profile->facts));
	screen_paragraphs(screen, &document->heading);
	tally_deinit(&document->heading);
	add_busy_line(&busy, profile, &document->view);
	screen_line(screen, PLAIN, "%s", busy.count ? tally_string(&busy, 0) : "busy: not known");
	add_packets(screen, document->findings);
	if (alarm)
		screen_line(screen, ALARM, "alarm: %s: %s", alarm->title.bytes,
			    alarm->evidence.bytes);
	else
		screen_line(screen, PLAIN, "alarm: none");
	tally_deinit(&busy);
}

static void add_notes_to(struct screen *screen, const struct document *document)
{
	struct tally notes = { 0 };

	add_notes(&notes, document->profile, &document->view);
	add_view_notes(&notes, document->profile, &document->view);
	screen_paragraphs(screen, &notes);
	tally_deinit(&notes);
}

static void add_all_notes(struct document *document)
{
	const struct finding *first = first_alarm(document->findings);
	struct screen *screen = &document->screen;

	screen_line(screen, BOLD, "The alarm and the notes, in full");
	if (first) {
		screen_paragraph(screen, 0, 3, PLAIN, "%s: %s.", first->title.bytes,
				 first->evidence.bytes);
		screen_advice(screen, first);
	}
	add_notes_to(screen, document);
}

static void keep_first_lines(struct screen *notes, size_t most)
{
	size_t length = 0;

	if (count_lines(&notes->text) <= most)
		return;
	for (size_t lines = 1; lines < most; length++)
		lines += text_string(&notes->text)[length] == '\n';
	text_truncate(&notes->text, length);
	screen_line(notes, PLAIN, "[n shows all the notes]");
}

static void add_filters(struct text *line, const struct view *view)
{
	for (size_t id = 0; id < DIMENSION_COUNT; id++)
		if (view->filters[id])
			text_printf(line, ", in %s %s", dimensions[id].name, view->filters[id]);
	if (view->leaves_out_idle)
		text_add(line, ", without idle");
}

static void add_caption(struct document *document, const struct stop *stop,
			const struct ranking *ranking, size_t all_rows)
{
	struct text line = { 0 };

	add_filters(&line, &stop->view);
	if (stop->search[0])
		text_printf(&line, ", with '%s': %zu of", stop->search, ranking->count);
	else
		text_add_char(&line, ':');
	screen_paragraph(&document->screen, 0, 2, BOLD, "By %s%s %zu row%s, %" PRIu64 " %s, %s%%",
			 dimensions[stop->view.by].name, line.bytes, all_rows,
			 all_rows == 1 ? "" : "s", ranking->ticks,
			 unit_of(document->profile->facts.kernel.mode),
			 percent_digits(ranking->ticks, ranking->base, 1).text);
	text_deinit(&line);
}

static void scroll_to_cursor(struct stop *stop, size_t rows, size_t in_sight)
{
	stop->first = (size_t)min_u64(min_u64(stop->first, stop->cursor), rows - in_sight);
	if (in_sight > 0 && stop->cursor >= stop->first + in_sight)
		stop->first = stop->cursor + 1 - in_sight;
}

static void add_table(struct document *document, struct trail *trail)
{
	struct screen *screen = &document->screen, notes = { .style = screen->style };
	struct stop *stop = trail_end(trail);
	struct ranking ranking;
	size_t all_rows = trail_rank(&ranking, trail, document->profile), used, in_sight;

	add_caption(document, stop, &ranking, all_rows);
	add_notes_to(&notes, document);
	keep_first_lines(&notes, screen->style.height / NOTES_PART + 1);
	used = count_lines(&screen->text) + 1 + count_lines(&notes.text);
	in_sight = screen->style.height > used ? screen->style.height - used : 1;
	in_sight = (size_t)min_u64(in_sight, document_limit(document, ranking.count, ALL_ROWS));
	scroll_to_cursor(stop, ranking.count, in_sight);
	screen_excerpt(document, &(struct excerpt){ document->profile, document->earlier, &ranking,
						    stop->first, in_sight, stop->cursor,
						    trail->lists_callers });
	text_add(&screen->text, text_string(&notes.text));
	text_deinit(&notes.text);
	ranking_deinit(&ranking);
}

static void add_function(struct document *document, const struct function *wanted)
{
	const struct profile *profile = document->profile;
	struct screen *screen = &document->screen;
	size_t number = profile_find_function(profile, wanted);
	struct annotation annotation = { 0 };
	struct text line = { 0 };

	if (number != NOT_FOUND)
		annotate(&annotation, profile, &document->view, number);
	add_filters(&line, &document->view);
	screen_paragraph(screen, 0, 2, BOLD, "Inside %s%s", wanted->name, text_string(&line));
	if (annotation.ticks > 0 && profile->chains.count == 0)
		screen_line(screen, PLAIN,
			    "Its callers are not known; start watch with --callers.");
	if (number != NOT_FOUND)
		show_neighbours(document, annotation.function, PATHS_SHOWN);
	if (annotation.ticks > 0)
		show_annotation(document, &annotation);
	else
		screen_line(screen, PLAIN, "It has no ticks of its own in this interval.");
	annotation_deinit(&annotation);
	text_deinit(&line);
}

size_t page_watch(struct document *document, struct explorer *explorer)
{
	const struct stop *stop = trail_end(&explorer->trail);
	size_t head;

	document->view = stop->view;
	add_head(document);
	head = count_lines(&document->screen.text) + 1;
	if (explorer->shows_notes)
		add_all_notes(document);
	else if (stop->function.name)
		add_function(document, &stop->function);
	else
		add_table(document, &explorer->trail);
	return head;
}
