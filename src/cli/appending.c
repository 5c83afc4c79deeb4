#include "cli/appending.h"

#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/outfile.h"
#include "cli/messages.h"

#define BLOCK_BYTES 4096

static size_t read_at(int descriptor, off_t offset, char *block)
{
	ssize_t count = lseek(descriptor, offset, SEEK_SET) == offset
				? read_some(descriptor, block, BLOCK_BYTES)
				: 0;

	return count > 0 ? (size_t)count : 0;
}

/* A file that ends within its first line only has to agree that far. */
static bool starts_alike(int descriptor, const struct document *document)
{
	char old[BLOCK_BYTES];
	size_t length = read_at(descriptor, 0, old);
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
		if (read_at(descriptor, start, block) < (size_t)(end - start))
			return end;
		for (; end > start; end--)
			if (block[end - start - 1] == '\n')
				return end;
	}
	return 0;
}

bool prepare_to_append(struct document *document, const char *path, struct error *error)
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
