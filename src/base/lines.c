#include "base/lines.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/limits.h"
#include "base/parse.h"

#define ESCAPE '\033'
#define END_OF_FILE_MARK '\032'
/* A serial line adds a few runs of NULs. Many, or a very long one, mean a binary file. */
#define TOLERATED_NUL_RUNS 64
#define LONGEST_NUL_RUN 65536
/* Enough to tell a log from counts. */
enum { FEWEST_TEXT_BYTES = 16, TEXT_SAMPLE_BYTES = 256 };
#define LOOKAHEAD_BYTES 32768

bool input_is_text_after_nuls(struct input *input)
{
	size_t at = 0, printable = 0, length = 0;

	while (at <= LONGEST_NUL_RUN && input_peek(input, at + 1) &&
	       input->block[input->start + at] == '\0')
		at++;
	for (; length < TEXT_SAMPLE_BYTES && input_peek(input, at + length + 1); length++) {
		char byte = input->block[input->start + at + length];

		printable += is_blank(byte) || (byte > ' ' && byte <= '~');
	}
	return printable >= FEWEST_TEXT_BYTES && printable > length * 3 / 4;
}

static void detect_encoding(struct input *input)
{
	bool long_enough = input_peek(input, 4);
	const char *head;

	input->encoding = ENCODING_BYTES;
	if (input_starts_with(input, "\xff\xfe", 2))
		input->encoding = ENCODING_UTF16_LE;
	else if (input_starts_with(input, "\xfe\xff", 2))
		input->encoding = ENCODING_UTF16_BE;
	head = input->block + input->start;
	if (input->encoding != ENCODING_BYTES)
		input->start += 2;
	else if (long_enough && head[0] && !head[1] && head[2] && !head[3])
		input->encoding = ENCODING_UTF16_LE;
	else if (long_enough && !head[0] && head[1] && !head[2] && head[3])
		input->encoding = ENCODING_UTF16_BE;
	input->decoded = input->start;
}

/* Works in place, so a character that takes three bytes in UTF-8 becomes '?'. */
static size_t decode_utf16(struct input *input)
{
	unsigned char *block = (unsigned char *)input->block;
	size_t from = input->decoded, to = from, high = input->encoding == ENCODING_UTF16_LE;

	for (; from + 1 < input->end; from += 2) {
		unsigned unit = (unsigned)block[from + high] << 8 | block[from + 1 - high];

		if (unit >= 0x80 && unit < 0x800) {
			block[to++] = (unsigned char)(0xc0 | unit >> 6);
			block[to++] = (unsigned char)(0x80 | (unit & 0x3f));
		} else if (unit != 0xfeff) {
			block[to++] = (unsigned char)(unit < 0x80 ? unit : '?');
		}
	}
	block[to] = block[from];
	input->end -= from - to;
	return to;
}

void input_fail_as_binary(struct input *input)
{
	input_fail(input,
		   "is binary data that kticks does not know. Unpack an archive first; copy a "
		   "buffer again in binary mode if it went through a text-mode transfer");
}

/* Makes block[decoded..limit) free of NULs and lone CRs, and returns its new
 * limit. */
static size_t clean_up(struct input *input, size_t limit)
{
	char *block = input->block;
	size_t to = input->decoded;

	for (size_t from = to; from < limit; from++) {
		input->nul_run = block[from] ? 0 : input->nul_run + 1;
		input->nul_runs += input->nul_run == 1 || input->nul_run > LONGEST_NUL_RUN;
		if (block[from])
			block[to++] =
				block[from] == '\r' && input->cr_ends_lines ? '\n' : block[from];
	}
	block[to] = block[limit];
	input->end -= limit - to;
	if (input->nul_runs > TOLERATED_NUL_RUNS)
		input_fail_as_binary(input);
	return to;
}

static void decode(struct input *input)
{
	size_t limit = input->encoding == ENCODING_BYTES ? input->end : decode_utf16(input);
	const char *fresh = input->block + input->decoded;
	size_t length = limit - input->decoded;

	if (input->line_number == 0 && length > 1 && !memchr(fresh, '\n', length) &&
	    memchr(fresh, '\r', length - 1))
		input->cr_ends_lines = true;
	if (input->cr_ends_lines || memchr(fresh, '\0', length))
		limit = clean_up(input, limit);
	input->decoded = limit;
}

/* /proc gives a page at a time, which would leave too little to look ahead in. */
static bool read_more(struct input *input)
{
	size_t unread = input->end - input->start;

	input_peek(input, unread + LOOKAHEAD_BYTES);
	return input->end - input->start > unread && !input->failed;
}

/* Finds the end of the next line, reading as needed. */
static char *find_line_end(struct input *input)
{
	while (!input->failed) {
		size_t length = input->decoded - input->start;
		char *end = memchr(input->block + input->start, '\n', length);

		if (length > MAX_LINE_BYTES && !end) {
			input->line_number++;
			input_fail(input,
				   "the line is over the limit of %" PRIu32 " bytes; check "
				   "that this is the right file",
				   MAX_LINE_BYTES);
		} else if (end) {
			return end;
		} else if (input->end - input->decoded > 1 || read_more(input) ||
			   (input->encoding == ENCODING_BYTES && input->decoded < input->end)) {
			decode(input);
		} else if (input->decoded > input->start && !input->failed) {
			input->end = ++input->decoded;
			return input->block + input->decoded - 1;
		} else {
			break;
		}
	}
	return NULL;
}

/* Skips byte-order marks, and what a terminal is sent before a command's output. */
static char *skip_lead_in(char *line)
{
	for (;;) {
		if (line[0] == '\r') {
			line++;
		} else if (line[0] == ESCAPE && line[1] == '[') {
			line += 2 + strspn(line + 2, "0123456789;?");
			line += *line != '\0';
		} else if (line[0] == '\xef' && line[1] == '\xbb' && line[2] == '\xbf') {
			line += 3;
		} else {
			return line;
		}
	}
}

/* Mail and web pages turn spaces into these. Returns the line's new end. */
static char *replace_no_break_spaces(char *line, const char *end)
{
	char *to = line;

	for (; line < end; line++) {
		bool is_space = line + 1 < end && line[0] == '\xc2' && line[1] == '\xa0';

		*to++ = is_space ? ' ' : *line;
		line += is_space;
	}
	return to;
}

char *input_line(struct input *input)
{
	char *end;

	if (input->encoding == ENCODING_UNSEEN)
		detect_encoding(input);
	while ((end = find_line_end(input))) {
		char *line = input->block + input->start;

		input->start = (size_t)(end - input->block) + 1;
		if (++input->line_number > MAX_LINES) {
			input_fail_over_limit(input, MAX_LINES, "lines");
			break;
		}
		if (memchr(line, '\xa0', (size_t)(end - line)))
			end = replace_no_break_spaces(line, end);
		while (end > line && (is_blank(end[-1]) || end[-1] == END_OF_FILE_MARK))
			end--;
		*end = '\0';
		line = skip_lead_in(line);
		input->line_length = (size_t)(end - line);
		if (line < end)
			return line;
	}
	return NULL;
}

static bool read_lines(struct input *input, char **content)
{
	struct text text = { 0 };
	const char *line;

	while ((line = input_line(input))) {
		if (text.length > 0)
			text_add_char(&text, '\n');
		text_add(&text, line);
		if (text.length > MAX_SMALL_FILE_BYTES)
			input_fail_over_limit(input, MAX_SMALL_FILE_BYTES >> 20,
					      "MiB for a system file");
	}
	if (input_close(input))
		*content = text_release(&text);
	text_deinit(&text);
	return *content != NULL;
}

bool read_small_file(const char *root, const char *relative, char **content, struct error *error)
{
	char *path = path_under(root, relative);
	struct input input;
	struct stat status;
	bool ok = true, exists = stat(path, &status) == 0;

	*content = NULL;
	/* Opening a FIFO would wait for ever. */
	if (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
		ok = fail(error, "%s: is not a regular file; copy it again with cat", path);
	else if (exists && !(input_open(&input, path, error) && read_lines(&input, content)))
		ok = error->number == EACCES || error->number == EPERM || error->number == ENOENT;
	free(path);
	return ok;
}

char *read_if_there(const char *root, const char *relative)
{
	char *content;

	read_small_file(root, relative, &content, IGNORED);
	return content;
}
