#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/waiting.h"

/* All within what a VT100 does or ignores, so no terminfo is needed. */
#define HOME "\033[H"
#define CLEAR_LINE "\033[K"
#define CLEAR_BELOW "\033[J"
#define HIDE_CURSOR "\033[?25l"
#define SHOW_CURSOR "\033[?25h"

static struct termios saved_modes;
static bool is_entered, has_keyboard;

static void send(const char *codes)
{
	write_all(STDOUT_FILENO, codes, strlen(codes));
}

int terminal_enter(void)
{
	static bool is_registered;
	struct termios modes;

	if (!is_registered)
		is_registered = atexit(terminal_leave) == 0;
	catch_signal(SIGWINCH);
	catch_signal(SIGCONT);
	catch_signal(SIGTSTP);
	catch_signal(SIGQUIT);
	has_keyboard = tcgetattr(STDIN_FILENO, &saved_modes) == 0;
	if (has_keyboard) {
		modes = saved_modes;
		modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
		modes.c_cc[VMIN] = 1;
		modes.c_cc[VTIME] = 0;
		tcsetattr(STDIN_FILENO, TCSANOW, &modes);
	}
	is_entered = true;
	send(HIDE_CURSOR);
	return has_keyboard ? STDIN_FILENO : NO_KEYBOARD;
}

void terminal_leave(void)
{
	if (!is_entered)
		return;
	is_entered = false;
	send(SHOW_CURSOR "\n");
	if (has_keyboard)
		tcsetattr(STDIN_FILENO, TCSANOW, &saved_modes);
}

void terminal_suspend(void)
{
	terminal_leave();
	signal(SIGTSTP, SIG_DFL);
	/* musl's raise() needs a system call that Linux 2.4 lacks. */
	kill(getpid(), SIGTSTP);
	terminal_enter();
}

bool terminal_draw(const char *lines, size_t rows)
{
	struct text frame = { 0 };
	bool ok;

	/* Each line is cleared before it is written: afterwards would erase a full line's last
	 * column. */
	text_add(&frame, HOME);
	for (size_t row = 0; row < rows && *lines; row++) {
		size_t length = strcspn(lines, "\n");

		lines += length;
		text_add(&frame, row ? "\n" : "");
		text_add(&frame, row + 1 < rows && lines[0] && lines[1] ? CLEAR_LINE : CLEAR_BELOW);
		text_add_bytes(&frame, lines - length, length);
		lines += *lines == '\n';
	}
	ok = write_all(STDOUT_FILENO, frame.bytes, frame.length);
	text_deinit(&frame);
	return ok;
}
