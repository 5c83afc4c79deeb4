/*
 * A file streamed through one block, and decompressed if its first bytes call for
 * it. The first failure sticks: reading ends, and input_close() returns false.
 */
#ifndef KTICKS_BASE_INPUT_H
#define KTICKS_BASE_INPUT_H

#include <sys/types.h>

#include "base/error.h"

enum encoding { ENCODING_UNSEEN, ENCODING_BYTES, ENCODING_UTF16_LE, ENCODING_UTF16_BE };

struct input {
	const char *name; /* for messages; borrowed */
	struct error *error;
	bool failed;
	int descriptor;
	pid_t child; /* the program that feeds us, or 0 */
	const char *program;

	char *block; /* the unread bytes are block[start..end) */
	size_t start, end, capacity;
	bool ended;
	uint64_t bytes_read;

	/* The state of input_line(). */
	size_t line_number, line_length;
	size_t decoded;           /* block[start..decoded) is plain text */
	size_t nul_runs, nul_run; /* how many there were, and the length of the one in hand */
	enum encoding encoding;
	bool cr_ends_lines;
};

/* This many bytes past `end` may be read, though they mean nothing. */
#define INPUT_SLACK 64

/* "-" is standard input. After a failure there is nothing to close. */
bool input_open(struct input *input, const char *path, struct error *error);
/* The same for a file with no header, whose first bytes could pass for a compressed one's. */
bool input_open_raw(struct input *input, const char *path, struct error *error);
/* The same as input_open(), for a descriptor that becomes the input's. */
bool input_adopt(struct input *input, int descriptor, const char *name, struct error *error);
/* Reads what a program prints. Its own errors go to standard error. */
bool input_run(struct input *input, char *const *arguments, struct error *error);
bool input_close(struct input *input);

/*
 * Inputs are found in many ways: by name, in folders, beside others. So the file that is to be
 * written is watched for here, where they all pass. NULL watches for none, and forgets.
 */
void input_watch_for(const char *output);
bool input_was_output(void);

/* Work that cannot wait until a long file has been read. */
struct attendant {
	/* Called before each read of the descriptor, but not of its own inputs. False gives up. */
	bool (*attend)(void *context, int descriptor);
	void *context;
};

/* For all inputs, until it is called with NULL. */
void input_set_attendant(const struct attendant *next);

/* Adds to the unread bytes. False at the end of the file, and on failure. */
bool input_fill(struct input *input);
/* Fills until `count` bytes are unread. False if the file is shorter. */
bool input_peek(struct input *input, size_t count);
bool input_starts_with(struct input *input, const char *magic, size_t length);
/* Whether the descriptor is a file that can be read at any offset. */
bool input_is_seekable(const struct input *input);

/* Reports "NAME:LINE: message". The line is left out while line_number is 0. */
void input_fail(struct input *input, const char *format, ...) PRINTF_LIKE(2);
/* `what` is the unit, as in "lines". */
void input_fail_over_limit(struct input *input, uint32_t limit, const char *what);

#endif
