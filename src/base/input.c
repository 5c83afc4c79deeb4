#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/child.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"

/*
 * Large, because each read of /proc/profile interrupts every CPU. Small enough to stay in the
 * cache, and for malloc to reuse it instead of mapping it afresh for each file.
 */
#define BLOCK_BYTES (124 << 10)

static const char *watched;
static bool was_opened;
static const struct attendant *attendant;

void input_set_attendant(const struct attendant *next)
{
	attendant = next;
}

/* Sets errno if it gives up. */
static bool let_attend(const struct input *input)
{
	const struct attendant *own = attendant;
	bool goes_on;

	attendant = NULL;
	goes_on = !own || own->attend(own->context, input->descriptor);
	attendant = own;
	errno = EINTR;
	return goes_on;
}

void input_watch_for(const char *output)
{
	watched = output && is_regular_file(output) ? output : NULL;
	was_opened = false;
}

bool input_was_output(void)
{
	return was_opened;
}

void input_fail(struct input *input, const char *format, ...)
{
	va_list arguments;

	if (input->failed)
		return;
	input->failed = true;
	if (input->line_number > 0)
		error_set(input->error, "%s:%zu: ", input->name, input->line_number);
	else
		error_set(input->error, "%s: ", input->name);
	va_start(arguments, format);
	error_vappend(input->error, format, arguments);
	va_end(arguments);
}

static void set_capacity(struct input *input, size_t capacity)
{
	input->block = resize(input->block, capacity + INPUT_SLACK, 1);
	input->capacity = capacity;
}

static void make_room(struct input *input)
{
	memmove(input->block, input->block + input->start, input->end - input->start);
	input->end -= input->start;
	input->decoded -= (size_t)min_u64(input->decoded, input->start);
	input->start = 0;
	if (input->end == input->capacity)
		set_capacity(input, input->capacity + input->capacity / 4);
}

static void reach_end(struct input *input)
{
	int status = input->child ? child_wait(input->child) : 0;

	input->ended = true;
	input->child = 0;
	if (status != 0) {
		input->line_number = 0;
		input_fail(input, "%s failed with status %d; the file may be damaged or cut off",
			   input->program, status);
	}
}

bool input_fill(struct input *input)
{
	ssize_t count;

	if (input->ended || input->failed)
		return false;
	make_room(input);
	count = let_attend(input) ? read_some(input->descriptor, input->block + input->end,
					      input->capacity - input->end)
				  : -1;
	if (count < 0) {
		input->failed = true;
		return fail_errno(input->error, input->name, "read");
	}
	input->end += (size_t)count;
	input->bytes_read += (uint64_t)count;
	memset(input->block + input->end, 0, INPUT_SLACK);
	if (count == 0)
		reach_end(input);
	if (input->bytes_read > MAX_INPUT_BYTES)
		input_fail_over_limit(input, MAX_INPUT_BYTES >> 20, "MiB");
	return count > 0 && !input->failed;
}

bool input_peek(struct input *input, size_t count)
{
	while (input->end - input->start < count)
		if (!input_fill(input))
			return false;
	return true;
}

bool input_starts_with(struct input *input, const char *magic, size_t length)
{
	return input_peek(input, length) && memcmp(input->block + input->start, magic, length) == 0;
}

bool input_is_seekable(const struct input *input)
{
	struct stat status;

	return fstat(input->descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

/* From here on, reads what the program makes of the descriptor read so far. */
static bool read_from_program(struct input *input, char *const *arguments)
{
	struct child_streams streams = { input->descriptor, INHERIT, INHERIT };
	int ends[2];
	bool started;

	if (!open_pipe(ends))
		return fail_errno(input->error, arguments[0], "run");
	streams.output = ends[1];
	started = child_start(&input->child, arguments, &streams, input->error);
	close(ends[1]);
	if (input->descriptor > STDIN_FILENO)
		close(input->descriptor);
	input->descriptor = ends[0];
	input->program = arguments[0];
	input->start = input->end = 0;
	input->bytes_read = 0;
	input->ended = false;
	return started;
}

static const char *decompressor_for(struct input *input)
{
	static const struct {
		char magic[5], program[6];
		uint8_t length;
	} kinds[] = { { "\x1f\x8b\x08", "gzip", 3 },
		      { "\x1f\x9d", "gzip", 2 },
		      { "\xfd"
			"7zX",
			"xz", 4 },
		      { "BZh", "bzip2", 3 },
		      { "\x28\xb5\x2f\xfd", "zstd", 4 },
		      { "\x5d\0\0", "lzma", 3 },
		      { "\x89LZO", "lzop", 4 },
		      { "\x04\x22\x4d\x18", "lz4", 4 } };

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (input_starts_with(input, kinds[i].magic, kinds[i].length))
			return kinds[i].program;
	return NULL;
}

/* After a failure the input is closed. */
static bool decompress_if_needed(struct input *input)
{
	char *arguments[] = { (char *)decompressor_for(input), (char *)"-dc", NULL };

	if (arguments[0] && lseek(input->descriptor, 0, SEEK_SET) != 0)
		input_fail(input, "is compressed; pipe it through '%s -dc' first", arguments[0]);
	else if (arguments[0] && !read_from_program(input, arguments))
		input_fail(input,
			   "is compressed, and %s cannot be run (%s); install it, or unpack "
			   "the file elsewhere",
			   arguments[0], strerror(input->error->number));
	return !input->failed || input_close(input);
}

bool input_open_raw(struct input *input, const char *path, struct error *error)
{
	bool standard = equal(path, "-");

	*input = (struct input){ .name = standard ? "standard input" : path, .error = error };
	input->descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
	if (input->descriptor < 0)
		return fail_errno(error, path, "open");
	was_opened |= watched && is_open_as(input->descriptor, watched);
	set_capacity(input, BLOCK_BYTES);
	return true;
}

bool input_open(struct input *input, const char *path, struct error *error)
{
	return input_open_raw(input, path, error) && decompress_if_needed(input);
}

bool input_adopt(struct input *input, int descriptor, const char *name, struct error *error)
{
	*input = (struct input){ .name = name, .error = error, .descriptor = descriptor };
	set_capacity(input, BLOCK_BYTES);
	return decompress_if_needed(input);
}

bool input_run(struct input *input, char *const *arguments, struct error *error)
{
	*input = (struct input){ .name = arguments[0], .error = error, .descriptor = INHERIT };
	set_capacity(input, BLOCK_BYTES);
	input->failed = !read_from_program(input, arguments);
	return !input->failed || input_close(input);
}

bool input_close(struct input *input)
{
	if (input->child) {
		kill(input->child, SIGKILL);
		child_wait(input->child);
	}
	if (input->descriptor > STDIN_FILENO)
		close(input->descriptor);
	free(input->block);
	input->block = NULL;
	input->child = 0;
	input->descriptor = -1;
	return !input->failed;
}

void input_fail_over_limit(struct input *input, uint32_t limit, const char *what)
{
	input_fail(input, "is over the limit of %" PRIu32 " %s; check that it is the right file",
		   limit, what);
}
