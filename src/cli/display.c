#include "cli/display.h"

#include <string.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/parse.h"
#include "cli/terminal.h"
#include "snapshot/snapshot.h"

enum { PAGE_LINES = 10, LONGEST_ANSWER = 200, MOST_KEYS_AT_ONCE = 256 };

#define SHORTEST_INTERVAL_MS 100

static const char shared_help[] =
	"up, down, k, j    move; so do PgUp, PgDn, Home and End\n"
	"p, space          pause, and go on\n"
	"d                 change the interval\n"
	"s                 save the interval that is shown, as a snapshot\n"
	"Ctrl-L            draw everything again\n"
	"?, h              show these keys\n"
	"q                 quit\n";

static const char *skip_lines(const char *lines, size_t count)
{
	for (; count > 0 && *lines; lines++)
		count -= *lines == '\n';
	return lines;
}

static void add_lines(struct text *frame, const char *lines, size_t first, size_t count)
{
	const char *start = skip_lines(lines, first);

	text_add_bytes(frame, start, (size_t)(skip_lines(start, count) - start));
}

/* Returns how many lines stay put. */
static size_t compose(struct display *display, struct document *document)
{
	if (display->shows_help) {
		screen_line(&document->screen, BOLD, "Keys");
		text_printf(&document->screen.text, "%s%s", display->help, shared_help);
	} else if (display->intervals > 0) {
		return display->compose(display, document);
	} else {
		screen_line(&document->screen, PLAIN, "Measuring the first interval.");
	}
	return 1;
}

/* Fills the frame to the screen's height. Returns whether lines are left below. */
static bool add_body(struct screen *frame, struct display *display, struct document *document)
{
	size_t height = frame->style.height, fixed = compose(display, document), hidden;
	struct text body = { 0 };

	write_screen(&body, document);
	fixed = (size_t)min_u64(fixed, height / 2);
	hidden = (size_t)max_u64(count_lines(&body), height) - height;
	display->scrolled = (size_t)min_u64(display->scrolled, hidden);
	add_lines(&frame->text, text_string(&body), 0, fixed);
	add_lines(&frame->text, text_string(&body), fixed + display->scrolled, height - fixed);
	text_repeat(&frame->text, '\n', height - count_lines(&frame->text));
	text_deinit(&body);
	return display->scrolled < hidden;
}

static void add_last_line(struct screen *frame, const struct display *display, bool has_more)
{
	const char *hint = display->is_paused ? "p goes on" : display->hint;

	if (display->prompt) {
		size_t room = frame->style.width - strlen(display->prompt->words) - 4;

		screen_line(frame, SELECTED, "%s: %s_", display->prompt->words,
			    text_string(&display->typed) + less(display->typed.length, room));
	} else if (display->message.length > 0) {
		screen_line(frame, SELECTED, "%s", display->message.bytes);
	} else {
		screen_line(frame, SELECTED, "%s%sq quits, ? lists keys; %s",
			    display->is_paused ? "PAUSED  " : "", has_more ? "[more below]  " : "",
			    display->shows_help ? "Esc goes back" : hint);
	}
}

static bool redraw(struct display *display)
{
	struct document document = start_document(display->run);
	struct screen frame = { 0 };
	size_t columns, rows;
	bool ok;

	terminal_size(&columns, &rows);
	document.is_periodic = true;
	document.screen.style.height = rows - 1;
	frame.style = document.screen.style;
	add_last_line(&frame, display, add_body(&frame, display, &document));
	ok = terminal_draw(frame.text.bytes, rows) ||
	     fail_errno(&display->run->error, "the terminal", "write");
	text_deinit(&frame.text);
	document_deinit(&document);
	return ok;
}

static void set_interval(struct display *display, const char *typed)
{
	uint64_t interval_ms;

	if (parse_duration(typed, &interval_ms) && interval_ms >= SHORTEST_INTERVAL_MS &&
	    interval_ms < LATEST_TIME_MS) {
		display->series.interval_ms = interval_ms;
		text_printf(&display->message, "The interval is now %s s.",
			    fixed_point(scale(interval_ms, 1, 100), 1).text);
	} else {
		text_add(&display->message, "That is no interval; give seconds, from 0.1.");
	}
}

static void save_shown(struct display *display, const char *path)
{
	struct error error = { 0 };

	if (path_exists(path) || equal(path, "-"))
		text_printf(&display->message, "Not saved: %s exists; press s for another name.",
			    path);
	else if (snapshot_save(path, &display->shown, WHOLE_ADDRESSES, &error))
		text_printf(&display->message, "Saved the whole interval as %s.", path);
	else
		text_printf(&display->message, "Not saved: %s", text_string(&error.message));
	error_deinit(&error);
}

void display_ask(struct display *display, const struct prompt *prompt, const char *first_answer)
{
	display->prompt = prompt;
	text_truncate(&display->typed, 0);
	text_add(&display->typed, first_answer);
}

static const struct prompt interval_prompt = { "Interval, in seconds", .take = set_interval };
static const struct prompt save_prompt = { "Save as (^U clears)", .take = save_shown };

static void ask_where_to_save(struct display *display)
{
	struct short_text time = local_time(display->shown.end.wall_ms);
	struct text name = { 0 };

	text_add(&name, "kticks-");
	for (const char *byte = time.text; *byte; byte++)
		if (is_digit(*byte) || *byte == ' ')
			text_add_char(&name, *byte == ' ' ? '-' : *byte);
	text_add(&name, ".snap");
	display_ask(display, &save_prompt, name.bytes);
	text_deinit(&name);
}

static void erase_character(struct text *typed)
{
	size_t length = typed->length;

	while (length > 0 && ((unsigned char)typed->bytes[--length] & 0xc0) == 0x80)
		continue;
	text_truncate(typed, length);
}

static void answer(struct display *display, int key)
{
	const struct prompt *prompt = display->prompt;
	struct text *typed = &display->typed;

	if (key == KEY_ERASE)
		erase_character(typed);
	else if (key == KEY_ERASE_ALL || key == KEY_ESCAPE)
		text_truncate(typed, 0);
	else if (key >= ' ' && key < KEY_UP && typed->length < LONGEST_ANSWER)
		text_add_char(typed, (char)key);
	if (key == KEY_ENTER || key == KEY_ESCAPE)
		display->prompt = NULL;
	if (prompt->takes_each_key || (key == KEY_ENTER && typed->length > 0))
		prompt->take(display, text_string(typed));
}

int64_t lines_moved_by(int key)
{
	switch (key) {
	case KEY_UP:
	case 'k':
		return -1;
	case KEY_DOWN:
	case 'j':
		return 1;
	case KEY_PAGE_UP:
		return -PAGE_LINES;
	case KEY_PAGE_DOWN:
		return PAGE_LINES;
	case KEY_HOME:
		return -INT32_MAX;
	case KEY_END:
		return INT32_MAX;
	default:
		return 0;
	}
}

static void press_shared(struct display *display, int key)
{
	int64_t scrolled = (int64_t)display->scrolled + lines_moved_by(key);

	if (lines_moved_by(key)) {
		display->scrolled =
			scrolled < 0 ? 0 : (size_t)min_u64((uint64_t)scrolled, INT32_MAX);
	} else if (display->shows_help || key == '?' || key == 'h') {
		display->shows_help = !display->shows_help;
		display->scrolled = 0;
	} else if (key == 'p' || key == ' ') {
		display->is_paused = !display->is_paused;
	} else if (key == 'd') {
		display_ask(display, &interval_prompt, "");
	} else if (key == 's' && display->intervals > 0) {
		ask_where_to_save(display);
	}
}

/* False if the key quits. */
static bool press(struct display *display, int key)
{
	text_truncate(&display->message, 0);
	if (key == KEY_NONE)
		display->series.keyboard = NO_KEYBOARD;
	else if (key == KEY_REDRAW)
		terminal_enter();
	else if (display->prompt)
		answer(display, key);
	else if (key == 'q' || key == 'Q')
		return false;
	else if (display->shows_help || display->intervals == 0 || !display->press ||
		 !display->press(display, key))
		press_shared(display, key);
	return true;
}

/* On a slow line, keys come faster than screens can go, so all that wait share one. */
static bool press_waiting_keys(struct display *display)
{
	for (size_t i = 0; key_is_waiting(display->series.keyboard) && i < MOST_KEYS_AT_ONCE; i++)
		if (!press(display, read_key(display->series.keyboard)))
			return false;
	return true;
}

static bool attend(void *context, enum wake wake)
{
	struct display *display = context;

	if (wake == WAKE_SUSPEND)
		terminal_suspend();
	if (wake != WAKE_KEY)
		display->series.keyboard = terminal_enter();
	return (wake != WAKE_KEY || press_waiting_keys(display)) && redraw(display);
}

static void show(struct display *display, struct profile *profile)
{
	findings_deinit(&display->findings);
	profile_deinit(&display->previous);
	display->previous = display->shown;
	display->shown = *profile;
	*profile = (struct profile){ 0 };
	display->intervals++;
	diagnose(&display->findings, &display->shown);
}

static enum verdict judge_unshown(struct display *display, const struct profile *profile)
{
	struct findings findings;
	enum verdict verdict;

	if (!display->judge)
		return GO_ON;
	diagnose(&findings, profile);
	verdict = display->judge(display->run, &findings);
	findings_deinit(&findings);
	return verdict;
}

static enum verdict take(struct run *run, void *context, struct profile *profile)
{
	struct display *display = context;

	/* A sliver of an interval would only replace the screen that the user stopped to read. */
	if (stop_signal() && display->intervals > 0)
		return ALL_DONE;
	/* While a name is typed, what will be saved stays in sight. */
	if (display->intervals > 0 && (display->is_paused || display->prompt == &save_prompt))
		return judge_unshown(display, profile);
	show(display, profile);
	if (!redraw(display))
		return GIVE_UP;
	return display->judge && !stop_signal() ? display->judge(run, &display->findings) : GO_ON;
}

bool display_series(struct display *display)
{
	bool ok;

	display->series = (struct series){ display, take, .attend = attend };
	ok = measure_series(display->run, DETAIL_OFFSETS, &display->series);
	terminal_leave();
	findings_deinit(&display->findings);
	profile_deinit(&display->shown);
	profile_deinit(&display->previous);
	text_deinit(&display->typed);
	text_deinit(&display->message);
	return ok;
}
