#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/waiting.h"

/* All within what a VT100 does or ignores, so no terminfo is needed. */
#define HIDE_CURSOR "\033[?25l"
#define SHOW_CURSOR "\033[?25h"
#define CUT_LONG_LINES "\033[?7l"
#define WRAP_LONG_LINES "\033[?7h"
#define CLEAR_THIS_LINE "\033[m\r\033[K"
#define CLEAR_SCREEN "\033[H\033[J"
#define CLEAR_TO_END "\033[K"
/* Moving the cursor costs about as much as sending this many characters again. */
#define MOVE_BYTES 8

static struct termios saved_modes;
static volatile sig_atomic_t is_entered, has_keyboard;
static struct text shown; /* empty if it is not known */

static void send(const char *codes)
{
	/* NOLINTNEXTLINE(bugprone-signal-handler): write_all calls only write. */
	write_all(STDOUT_FILENO, codes, strlen(codes));
}

/* A signal handler may call it. The modes go first, since output may be blocked. */
static void put_back(void)
{
	if (!is_entered)
		return;
	is_entered = false;
	if (has_keyboard)
		tcsetattr(STDIN_FILENO, TCSANOW, &saved_modes);
	send(CLEAR_THIS_LINE WRAP_LONG_LINES SHOW_CURSOR);
}

/* musl's raise() needs a system call that Linux 2.4 lacks. */
static void take_default_action(int number)
{
	signal(number, SIG_DFL);
	kill(getpid(), number);
}

static void put_back_and_die(int number)
{
	put_back();
	take_default_action(number);
}

static void guard_every_exit(void)
{
	static const int fatal[] = { SIGABRT, SIGBUS,  SIGFPE,  SIGILL, SIGSEGV,
				     SIGSYS,  SIGUSR1, SIGUSR2, SIGXCPU };
	static bool is_done;

	if (is_done)
		return;
	is_done = atexit(terminal_leave) == 0;
	for (size_t i = 0; i < COUNT_OF(fatal); i++)
		if (signal(fatal[i], put_back_and_die) == SIG_IGN)
			signal(fatal[i], SIG_IGN);
	catch_signal(SIGWINCH);
	catch_signal(SIGCONT);
	catch_signal(SIGQUIT);
}

int terminal_enter(void)
{
	struct termios modes;

	guard_every_exit();
	catch_signal(SIGTSTP);
	if (!is_entered)
		has_keyboard = tcgetattr(STDIN_FILENO, &saved_modes) == 0;
	is_entered = true;
	if (has_keyboard) {
		modes = saved_modes;
		modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
		modes.c_cc[VMIN] = 1;
		modes.c_cc[VTIME] = 0;
		tcsetattr(STDIN_FILENO, TCSANOW, &modes);
	}
	text_deinit(&shown);
	send(HIDE_CURSOR CUT_LONG_LINES);
	return has_keyboard ? STDIN_FILENO : NO_KEYBOARD;
}

void terminal_leave(void)
{
	put_back();
	text_deinit(&shown);
}

void terminal_suspend(void)
{
	terminal_leave();
	take_default_action(SIGTSTP);
}

struct line {
	const char *text;
	size_t length;
};

/* Past the last line, all are empty. */
static struct line take_line(const char **lines)
{
	struct line line = { *lines, strcspn(*lines, "\n") };

	*lines += line.length + (line.text[line.length] == '\n');
	return line;
}

/* Whether each of its bytes is one column. */
static bool is_plain(struct line line)
{
	for (size_t i = 0; i < line.length; i++)
		if (line.text[i] < ' ' || line.text[i] > '~')
			return false;
	return true;
}

static void move_to(struct text *codes, size_t row, size_t column)
{
	text_printf(codes, "\033[%zu;%zuH", row + 1, column + 1);
}

static bool differs_at(struct line before, struct line after, size_t column)
{
	return after.text[column] != (column < before.length ? before.text[column] : ' ');
}

static void add_differences(struct text *codes, size_t row, struct line before, struct line after)
{
	size_t cursor = NOT_FOUND;

	for (size_t column = 0; column < after.length; column++) {
		if (!differs_at(before, after, column))
			continue;
		if (cursor == NOT_FOUND || column - cursor > MOVE_BYTES)
			move_to(codes, row, cursor = column);
		text_add_bytes(codes, after.text + cursor, column + 1 - cursor);
		cursor = column + 1;
	}
	if (after.length < before.length) {
		if (cursor != after.length)
			move_to(codes, row, after.length);
		text_add(codes, CLEAR_TO_END);
	}
}

static void add_line(struct text *codes, size_t row, struct line before, struct line after)
{
	if (is_plain(before) && is_plain(after)) {
		add_differences(codes, row, before, after);
	} else if (before.length != after.length ||
		   memcmp(before.text, after.text, after.length) != 0) {
		/* Clearing afterwards would erase the last column of a full line. */
		move_to(codes, row, 0);
		text_add(codes, CLEAR_TO_END);
		text_add_bytes(codes, after.text, after.length);
	}
}

bool terminal_draw(const char *lines, size_t rows)
{
	const char *before = text_string(&shown), *after = lines;
	struct text codes = { 0 };
	bool ok;

	text_add(&codes, shown.bytes ? "" : CLEAR_SCREEN);
	for (size_t row = 0; row < rows; row++)
		add_line(&codes, row, take_line(&before), take_line(&after));
	if (codes.length > 0)
		move_to(&codes, rows - 1, 0);
	ok = write_all(STDOUT_FILENO, codes.bytes, codes.length);
	text_truncate(&shown, 0);
	text_add(&shown, lines);
	text_deinit(&codes);
	return ok;
}
