#include "cli/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/input.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "cli/waiting.h"

#define NARROWEST_TERMINAL 40

bool lacks(struct run *run, const char *what)
{
	return fail(&run->error,
		    "this is the small build, which lacks %s; run 'kticks save' here, and give "
		    "the snapshot to a full build",
		    what);
}

int finish(struct run *run, bool ok)
{
	if (ok || run->error.number == EPIPE)
		return run->status;
	/* Output was blocked when we were asked to stop, and so may this message be. */
	if (run->error.number == EINTR && stop_signal())
		return 128 + stop_signal();
	if (run->is_misused)
		error_add_line(&run->error, "See 'kticks %s%s--help'.",
			       run->command ? run->command->name : "", run->command ? " " : "");
	print_diagnostic(text_string(&run->error.message));
	if (run->child_failed_to_start)
		return run->status;
	return run->is_misused ? EXIT_USAGE : EXIT_FAILED;
}

/* Results are built in memory and written in one go, so there is never half a file to clear up. */
void die_of_memory(void)
{
	static const char message[] = "kticks: out of memory; free some, or use a larger machine "
				      "(LIMITS in kticks(8) says how large)\n";

	write_all(STDERR_FILENO, message, sizeof message - 1);
	exit(EXIT_FAILED);
}

/* A file opened later must not become standard output. A rescue image may have no /dev/null. */
void fill_closed_streams(void)
{
	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		if (fcntl(stream, F_GETFD) < 0 && open("/", O_RDONLY) < 0)
			return;
}

void terminal_size(size_t *columns, size_t *rows)
{
	struct winsize size = { 0 };

	/* A serial console reports 0 by 0. */
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	*columns = size.ws_col ? (size_t)max_u64(size.ws_col, NARROWEST_TERMINAL) : 80;
	*rows = size.ws_row ? size.ws_row : 24;
}

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value ? value : "";
}

bool has_smart_terminal(const struct run *run)
{
	return equal(run->output, "-") && isatty(STDOUT_FILENO) && !run->format->is_public &&
	       !equal(variable("TERM"), "dumb");
}

/* From the environment alone, because a rescue image has no locale files. */
static bool locale_is_utf8(void)
{
	const char *locale = *variable("LC_ALL")     ? variable("LC_ALL")
			     : *variable("LC_CTYPE") ? variable("LC_CTYPE")
						     : variable("LANG");

	return matches_any("*UTF-8* *utf8* *utf-8* *UTF8*", locale) &&
	       !starts_with(variable("TERM"), "vt");
}

struct document start_document(const struct run *run)
{
	struct style style = { .width = 80,
			       .bars = has_smart_terminal(run),
			       .utf8 = locale_is_utf8() };
	size_t rows;

	style.colour = style.bars && !*variable("NO_COLOR");
	if (style.bars)
		terminal_size(&style.width, &rows);
	return (struct document){ run->format, .screen.style = style, .view = run->options.view };
}

bool print_text(struct run *run, struct text *text)
{
	bool ok = outfile_write("-", text, OUTFILE_APPEND, &run->error);

	text_deinit(text);
	return ok;
}

bool print_string(struct run *run, const char *string)
{
	struct text text = { 0 };

	text_add(&text, string);
	return print_text(run, &text);
}

bool show_version(struct run *run)
{
	return print_string(run, "kticks " PACKAGE_VERSION "\n");
}

bool check_output_is_no_input(struct run *run)
{
	return !input_was_output() ||
	       misuse(run, "-o would overwrite the input %s; name another file", run->output);
}
