#include "cli/messages.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/files.h"

#define PROGRESS_DELAY_MS 300

void print_diagnostic(const char *safe_message)
{
	char *line = format_string("kticks: %s\n", safe_message);

	show_progress(NULL, 0);
	write_all(STDERR_FILENO, line, strlen(line));
	free(line);
}

void say(const char *format, ...)
{
	struct error message = { 0 };
	va_list arguments;

	va_start(arguments, format);
	error_vappend(&message, format, arguments);
	va_end(arguments);
	print_diagnostic(text_string(&message.message));
	error_deinit(&message);
}

void say_notes(struct tally *notes)
{
	for (size_t i = 0; i < notes->count; i++)
		say("note: %s", tally_string(notes, i));
	tally_deinit(notes);
}

void show_progress(const char *doing, uint64_t done)
{
	static uint64_t due_ms;
	static size_t shown;
	struct text line = { 0 };

	if (doing && due_ms == 0)
		due_ms = isatty(STDERR_FILENO) ? steady_ms() + PROGRESS_DELAY_MS : UINT64_MAX;
	if (doing ? due_ms == UINT64_MAX || steady_ms() < due_ms : shown == 0)
		return;
	text_printf(&line, "\r%*s\r", (int)shown, "");
	shown = line.length;
	if (doing)
		text_printf(&line, "%s: %" PRIu64, doing, done);
	shown = line.length - shown;
	write_all(STDERR_FILENO, line.bytes, line.length);
	text_deinit(&line);
	due_ms = steady_ms() + PROGRESS_DELAY_MS / 3;
}
