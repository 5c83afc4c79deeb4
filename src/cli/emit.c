/* Writes a document out: in the place of a file, or as the next of a series. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/missing_time.h"
#include "base/files.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "cli/run.h"
#include "system/privileges.h"

#define BLOCK_BYTES 4096

/* A file that ends within its first line only has to agree that far. */
static bool starts_alike(int descriptor, const struct document *document)
{
	char old[BLOCK_BYTES];
	ssize_t count = pread(descriptor, old, sizeof old, 0);
	size_t length = count > 0 ? (size_t)count : 0;
	struct text fresh = { 0 };
	bool is_alike;

	document->format->write(&fresh, document);
	length = (size_t)min_u64(length,
				 strcspn(text_string(&fresh), document->format->signature_end) + 1);
	is_alike = length <= fresh.length && memcmp(old, text_string(&fresh), length) == 0;
	text_deinit(&fresh);
	return is_alike;
}

static off_t end_of_last_line(int descriptor, off_t end)
{
	char block[BLOCK_BYTES];

	while (end > 0) {
		off_t start = end > BLOCK_BYTES ? end - BLOCK_BYTES : 0;

		/* What cannot be read is left alone. */
		if (pread(descriptor, block, sizeof block, start) < end - start)
			return end;
		for (; end > start; end--)
			if (block[end - start - 1] == '\n')
				return end;
	}
	return 0;
}

/*
 * Refuses a file that has other columns or another format, and removes a record that an earlier run
 * left half written.
 */
static bool prepare_to_append(struct document *document, const char *path, struct error *error)
{
	int descriptor = outfile_open_own(path, OUTFILE_NEW_IS_PRIVATE, error);
	bool is_recognised = document->format->signature_end != NULL, ok;
	off_t end, whole;

	if (descriptor < 0)
		return false;
	end = lseek(descriptor, 0, SEEK_END);
	whole = end_of_last_line(descriptor, end);
	ok = !is_recognised || starts_alike(descriptor, document) ||
	     fail(error,
		  "%s: has other columns or another format, so nothing is added to it; name a new "
		  "file",
		  path);
	if (ok && whole < end) {
		/* Nothing is taken from a file that may not be ours. */
		say("note: the last line of %s was cut off%s", path,
		    is_recognised ? ", and is removed" : "");
		ok = (is_recognised ? ftruncate(descriptor, whole) == 0
				    : write_all(descriptor, "\n", 1)) ||
		     fail_errno(error, path, "write");
	}
	document->continues = (is_recognised ? whole : end) > 0;
	close(descriptor);
	return ok;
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
static void say_due_notes(struct run *run, const struct document *document)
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
		say_due_notes(run, document);
	run->has_printed = true;
	text_deinit(&out);
	document_deinit(document);
	return ok;
}
