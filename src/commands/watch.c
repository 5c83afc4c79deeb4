/* kticks watch. */
#include "base/files.h"
#include "cli/live.h"
#include "cli/load.h"
#include "cli/terminal.h"
#include "commands/commands.h"
#include "formats/prometheus.h"
#include "pages/pages.h"
#include "profile/sum.h"

#define FEWEST_ROWS 3

struct watch {
	struct series series;
	struct exporter exporter;
	struct profile shown, previous;
	size_t intervals;
};

static bool add_to_total(struct profile *total, const struct profile *interval, bool is_first,
			 struct error *error)
{
	struct sum sum = { 0 };
	bool ok = (is_first || sum_add(&sum, total, "the total", error)) &&
		  sum_add(&sum, interval, "an interval", error);

	profile_deinit(total);
	ok = ok && sum_finish(&sum, total, error);
	sum_deinit(&sum);
	return ok;
}

static enum verdict print_interval(struct run *run, void *context, struct profile *profile)
{
	struct watch *watch = context;
	struct document document;

	if (run->format->shows_running_sum) {
		if (!add_to_total(&watch->shown, profile, watch->intervals++ == 0, &run->error))
			return GIVE_UP;
		profile = &watch->shown;
	}
	document_init(&document, run);
	document.is_periodic = true;
	document.exporter = &watch->exporter;
	page_ranking(&document, profile, NULL);
	return emit(run, &document) ? GO_ON : GIVE_UP;
}

/* Returns the number of lines. */
static size_t render(struct text *out, const struct run *run, const struct watch *watch, size_t top)
{
	struct document document;
	size_t lines;

	document_init(&document, run);
	document.is_periodic = true;
	if (document.view.height == USUAL_HEIGHT || document.view.height > top)
		document.view.height = top;
	page_ranking(&document, &watch->shown, watch->intervals > 1 ? &watch->previous : NULL);
	text_truncate(out, 0);
	run->format->write(out, &document);
	lines = document_height(&document);
	document_deinit(&document);
	return lines;
}

static bool redraw(struct run *run, const struct watch *watch)
{
	struct text screen = { 0 };
	size_t columns, rows, top;
	bool ok;

	terminal_size(&columns, &rows);
	if (watch->intervals == 0)
		text_add(&screen, "Measuring the first interval; q quits.\n");
	/* The heading and the notes take what they need, and the table gets the rest. */
	for (top = rows;
	     watch->intervals > 0 && render(&screen, run, watch, top) > rows && top > FEWEST_ROWS;)
		top--;
	ok = terminal_draw(text_string(&screen), rows) ||
	     fail_errno(&run->error, "the terminal", "write");
	text_deinit(&screen);
	return ok;
}

static enum verdict draw_interval(struct run *run, void *context, struct profile *profile)
{
	struct watch *watch = context;

	/* A sliver of an interval would only replace the table that the user stopped to read. */
	if (stop_signal() && watch->intervals > 0)
		return ALL_DONE;
	profile_deinit(&watch->previous);
	watch->previous = watch->shown;
	watch->shown = *profile;
	*profile = (struct profile){ .drops_offsets = watch->shown.drops_offsets };
	watch->intervals++;
	return redraw(run, watch) ? GO_ON : GIVE_UP;
}

static bool attend(struct run *run, void *context, enum wake wake)
{
	struct watch *watch = context;
	char key = '\0';

	if (wake == WAKE_DEADLINE)
		watch->series.keyboard = terminal_enter();
	else if (wake == WAKE_SUSPEND)
		terminal_suspend();
	else if (wake == WAKE_KEY && read_some(watch->series.keyboard, &key, 1) <= 0)
		watch->series.keyboard = NO_KEYBOARD;
	return key != 'q' && key != 'Q' && redraw(run, watch);
}

int command_watch(struct run *run)
{
	bool full_screen = run->format->medium == FOR_SCREEN && has_smart_terminal(run), ok;

	struct watch watch = { .series = { .context = &watch,
					   .take = full_screen ? draw_interval : print_interval,
					   .attend = full_screen ? attend : NULL,
					   .keyboard = NO_KEYBOARD } };

	ok = measure_series(run, detail_to_show(run), &watch.series);
	terminal_leave();
	exporter_deinit(&watch.exporter);
	profile_deinit(&watch.shown);
	profile_deinit(&watch.previous);
	return finish(run, ok);
}
