/* kticks watch. */
#include "cli/display.h"
#include "cli/load.h"
#include "commands/commands.h"
#include "formats/formats.h"
#include "pages/pages.h"
#include "profile/sum.h"

/* Output that is no terminal. */
struct printer {
	struct exporter exporter;
	struct profile total;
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
	struct printer *printer = context;
	struct document document = start_document(run);

	if (run->format->shows_running_sum) {
		if (!add_to_total(&printer->total, profile, printer->intervals++ == 0, &run->error))
			return GIVE_UP;
		profile = &printer->total;
	}
	document.is_periodic = true;
	document.exporter = &printer->exporter;
	page_ranking(&document, profile);
	return emit(run, &document) ? GO_ON : GIVE_UP;
}

static bool print_series(struct run *run)
{
	struct printer printer = { 0 };
	struct series series = { &printer, .take = print_interval };
	bool ok = measure_series(run, detail_to_show(run), &series);

	exporter_deinit(&printer.exporter);
	profile_deinit(&printer.total);
	return ok;
}

static const char help[] =
	"Enter, right      open a row: its functions, or a function's callers and offsets\n"
	"Esc, left         go back\n"
	"g, Tab            group by function, module, subsystem, CPU, process or context\n"
	"i                 hide idle, and show it again\n"
	"/                 keep the rows whose names contain what you type\n"
	"n                 show the alarm, its advice and the notes in full\n";

static size_t compose(struct display *display, struct document *document)
{
	document->profile = &display->shown;
	document->earlier = display->intervals > 1 ? &display->previous : NULL;
	document->findings = &display->findings;
	return page_watch(document, display->context);
}

static void search(struct display *display, const char *typed)
{
	struct explorer *explorer = display->context;

	trail_search(&explorer->trail, typed);
}

static bool press_at_table(struct display *display, struct trail *trail, int key)
{
	static const struct prompt search_prompt = { "Filter", search, .takes_each_key = true };

	if (lines_moved_by(key))
		trail_move(trail, &display->shown, lines_moved_by(key));
	else if (key == KEY_ENTER || key == KEY_RIGHT)
		trail_open(trail, &display->shown);
	else if (key == 'g' || key == '\t')
		trail_regroup(trail, &display->shown);
	else if (key == '/')
		display_ask(display, &search_prompt, trail_end(trail)->search);
	else
		return false;
	return true;
}

static bool press(struct display *display, int key)
{
	struct explorer *explorer = display->context;
	struct trail *trail = &explorer->trail;
	bool goes_back = key == KEY_ESCAPE || key == KEY_LEFT || key == KEY_ERASE;

	if (key == 'n' || (goes_back && explorer->shows_notes))
		explorer->shows_notes = !explorer->shows_notes;
	else if (goes_back)
		trail_go_back(trail);
	else if (key == 'i')
		trail_toggle_idle(trail);
	else if (explorer->shows_notes || trail_end(trail)->function.name ||
		 !press_at_table(display, trail, key))
		return false;
	display->scrolled = 0;
	return true;
}

static bool explore_series(struct run *run)
{
	struct explorer explorer = { .shows_notes = false };
	struct display display = { run,
				   &explorer,
				   .hint = "Enter opens, Esc back, g groups, i idle, / filters",
				   .help = help,
				   .compose = compose,
				   .press = press };
	bool ok;

	/* The screen shows alarms, and a key may ask for any function's callers. */
	run->scope = SCOPE_TRIAGE;
	run->likes_chains = true;
	trail_init(&explorer.trail, &run->options.view);
	explorer.trail.lists_callers = has_option(run, OPTION(CALLERS));
	ok = display_series(&display);
	trail_deinit(&explorer.trail);
	return ok;
}

bool command_watch(struct run *run)
{
	return suits_display(run) ? explore_series(run) : print_series(run);
}
