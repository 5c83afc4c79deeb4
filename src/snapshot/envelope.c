#include "snapshot/envelope.h"

#include <string.h>

#include "base/crc32.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/parse.h"
#include "snapshot/encodings.h"
#include "symbols/map.h"

#define FIRST_WORD "kticks-snapshot "
#define LAST_WORD "end-of-snapshot "
/* With the fold marks, this stays within what mail programs leave alone. */
#define FOLD_COLUMN 70
#define MOST_LINES_BEFORE 100000

/* Sums the words only, because terminals and mail change the blanks between them. */
static uint32_t sum_line(uint32_t crc, const char *line)
{
	for (line += strspn(line, " \t"); *line && *line != '\n'; line += strspn(line, " \t")) {
		size_t length = strcspn(line, " \t\n");

		crc = crc32_add(crc32_add(crc, line, length), " ", 1);
		line += length;
	}
	return crc32_add(crc, "\n", 1);
}

void envelope_wrap(struct text *out, unsigned version, const char *records)
{
	size_t start = out->length;
	uint32_t crc = 0;

	text_printf(out, FIRST_WORD "%u\n", version);
	for (size_t length; *records; records += length + 1) {
		for (length = strcspn(records, "\n"); length > FOLD_COLUMN + 1;
		     length -= FOLD_COLUMN) {
			text_add_bytes(out, records, FOLD_COLUMN);
			text_add(out, "\\\n+");
			records += FOLD_COLUMN;
		}
		text_add_bytes(out, records, length + 1);
	}
	for (const char *line = out->bytes + start; *line; line += strcspn(line, "\n") + 1)
		crc = sum_line(crc, line);
	text_printf(out, LAST_WORD "%08" PRIx32 "\n", crc);
}

/* Where the first line starts within this line, which may begin with a prompt or quoting. */
static char *find_first_word(char *line, uint64_t *version)
{
	char *word = strstr(line, "kticks-snapshot");

	if (!word || !is_blank(word[strlen(FIRST_WORD) - 1]))
		return NULL;
	return parse_decimal(skip_blanks(word + strlen(FIRST_WORD)), version) ? word : NULL;
}

/* Returns the line in which the snapshot starts. If there is none, it says what the text is. */
static char *find_start(struct input *input, const struct other_text *other)
{
	bool saw_end = false, saw_symbol = false, is_understood = false;
	const char *encoding = NULL;
	char *line;

	while ((is_understood || input->line_number < MOST_LINES_BEFORE) &&
	       (line = input_line(input))) {
		if (find_first_word(line, &(uint64_t){ 0 }))
			return line;
		is_understood = other && other->see(other->context, line, input->line_number);
		saw_end |= starts_with(line, LAST_WORD);
		encoding = encoding ? encoding : advice_for_encoded_line(line);
		saw_symbol |= looks_like_symbol(line);
	}
	input->line_number = 0;
	if (saw_end)
		input_fail(input, "is a snapshot whose start is cut off or altered; copy it again");
	else if (is_understood)
		return NULL;
	else if (encoding)
		input_fail(input, "is encoded in %s", encoding);
	else if (saw_symbol)
		input_fail(input, "looks like a symbol map, not a profile; the order is "
				  "kticks -m MAP BUFFER");
	else if (input->nul_runs > 0)
		input_fail_as_binary(input);
	else
		input_fail(input,
			   "%s; expected a snapshot, a binary copy of /proc/profile, or a listing "
			   "from perf, opreport or readprofile",
			   input->bytes_read ? "is not a profile" : "is empty");
	return NULL;
}

static void check_end(struct input *input, char *stated, uint32_t crc)
{
	uint64_t value;
	char *line;

	if (!parse_hex(next_word(&stated), &value) || value != crc)
		input_fail(input, "the checksum does not match, so the snapshot was altered or "
				  "damaged; copy it again");
	while ((line = input_line(input)))
		if (find_first_word(line, &value))
			input_fail(input,
				   "a second snapshot starts here; put each in its own file");
}

/* `lines` counts the newlines written so far. */
static void add_line(struct text *records, size_t *lines, size_t number, const char *line)
{
	if (line[0] == '+' && records->length > 0 && records->bytes[records->length - 1] == '\\') {
		text_truncate(records, records->length - 1);
		text_add(records, line + 1);
		return;
	}
	text_repeat(records, '\n', number - 1 - *lines);
	*lines = number - 1;
	text_add(records, line);
}

/* Passes over a mail's quoting, or the time that a terminal's log puts on each line. `lead` is the
 * first character of the snapshot's first line, which shows how all are prefixed. */
static char *skip_prefix(char *line, char lead)
{
	line += strspn(line, lead == '>' ? "> \t" : " \t");
	if (lead == '[' && line[0] == '[' && strchr(line, ']'))
		line = skip_blanks(strchr(line, ']') + 1);
	return line;
}

static void read_body(struct text *records, struct input *input, uint32_t crc, char lead)
{
	size_t lines = 0;
	char *line;

	while ((line = input_line(input))) {
		line = skip_prefix(line, lead);
		if (matches_any("end-of-snapshot*", line)) {
			check_end(input, line + strlen(LAST_WORD) - 1, crc);
			return;
		}
		/* No record starts with a bracket, but a kernel message on the console does. */
		if (*line == '\0' || matches_any("[*.*]*", line))
			continue;
		crc = sum_line(crc, line);
		add_line(records, &lines, input->line_number, line);
		if (records->length > MAX_SNAPSHOT_BYTES)
			input_fail_over_limit(input, MAX_SNAPSHOT_BYTES >> 20,
					      "MiB for a snapshot");
	}
	input_fail(input, "the snapshot is cut off here, before its end mark; copy it again");
}

uint64_t envelope_unwrap(struct text *records, struct input *input, const struct other_text *other)
{
	char *line = find_start(input, other);
	uint64_t version = 0;
	const char *word = line ? find_first_word(line, &version) : NULL;

	if (word && (version == 0 || version > SNAPSHOT_VERSION))
		input_fail(input,
			   "is a snapshot of format version %" PRIu64 ", and this kticks "
			   "reads versions 1 to %d; use a newer kticks",
			   version, SNAPSHOT_VERSION);
	else if (word)
		read_body(records, input, sum_line(0, word), *skip_blanks(line));
	return version;
}

void visit_records(char *records, struct input *input,
		   bool (*read)(void *context, const char *name, char *rest), void *context)
{
	char *line;

	input->line_number = 0;
	while (records && !input->failed && (line = next_line(&records))) {
		const char *name = next_word(&line);

		input->line_number++;
		if (name && !read(context, name, line))
			input_fail(input, "the '%s' record is not valid; see kticks-snapshot(5)",
				   name);
	}
}
