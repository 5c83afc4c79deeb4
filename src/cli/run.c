#include "cli/run.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/missing_time.h"
#include "base/files.h"
#include "base/input.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "cli/appending.h"
#include "cli/waiting.h"
#include "system/privileges.h"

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

void document_init(struct document *document, const struct run *run)
{
	struct style style = { .width = 80,
			       .bars = has_smart_terminal(run),
			       .utf8 = locale_is_utf8() };
	size_t rows;

	style.colour = style.bars && !*variable("NO_COLOR");
	if (style.bars)
		terminal_size(&style.width, &rows);
	*document = (struct document){
		.format = run->format,
		.screen.style = style,
		.view = run->options.view,
	};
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

static bool has_content(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && status.st_size > 0;
}

/*
 * A command that runs for months says its notes once. After that it says only new warnings, and
 * that time is missing when that begins.
 */
static void say_notes(struct run *run, const struct document *document)
{
	struct tally due = { 0 }, missing = { 0 };

	if (document->is_periodic)
		note_missing_time(&missing, document->profile);
	if (run->has_printed)
		warnings_put_in_words(&due, &document->profile->warnings, "");
	for (size_t i = 0; !run->lacked_time && i < missing.count; i++)
		tally_intern(&due, tally_string(&missing, i));
	for (size_t i = 0; !run->has_printed && i < document->notes.count; i++)
		tally_intern(&due, tally_string(&document->notes, i));
	for (size_t i = 0; i < due.count; i++)
		if (tally_find_string(&run->said_notes, tally_string(&due, i)) == NOT_FOUND)
			say("note: %s", tally_string(&due, i));
	tally_deinit(&run->said_notes);
	run->said_notes = due;
	run->lacked_time = missing.count > 0;
	tally_deinit(&missing);
}

bool check_output_is_no_input(struct run *run)
{
	return !input_was_output() ||
	       misuse(run, "-o would overwrite the input %s; name another file", run->output);
}

/* What a stored input's kernel would have hidden is not known. */
static bool must_be_private(const struct run *run, const struct document *document)
{
	return (document->names_hosts && !run->format->is_public) ||
	       ((document->shows_addresses || run->format->needs_offsets) &&
		!(run->is_live && addresses_are_public(run->root)));
}

/* Sets whether the document continues others. A file that was rotated away starts again with its
 * header. */
static bool find_place_in_series(struct run *run, struct document *document)
{
	if (outfile_is_regular(run->output))
		return prepare_to_append(document, run->output, &run->error);
	if (equal(run->output, "-"))
		document->continues = run->has_printed;
	else
		document->continues = is_regular_file(run->output)
					      ? has_content(run->output)
					      : run->has_printed && path_exists(run->output);
	return true;
}

bool emit(struct run *run, struct document *document)
{
	bool appends = document->is_periodic && !run->format->is_whole_file;
	bool ok = check_output_is_no_input(run);
	struct text out = { 0 };

	show_progress(NULL, 0);
	ok = ok && (!appends || find_place_in_series(run, document));
	run->format->write(&out, document);
	ok = ok &&
	     outfile_write(run->output, &out,
			   (appends ? OUTFILE_APPEND : OUTFILE_REPLACE) |
				   (must_be_private(run, document) ? OUTFILE_NEW_IS_PRIVATE : 0U),
			   &run->error);
	if (ok && run->format->medium == FOR_DATA)
		say_notes(run, document);
	run->has_printed = true;
	text_deinit(&out);
	document_deinit(document);
	return ok;
}
