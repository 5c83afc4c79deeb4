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

static void fold(struct text *out, const char *record, size_t length)
{
	for (; length > FOLD_COLUMN + 1; length -= FOLD_COLUMN, record += FOLD_COLUMN) {
		text_add_bytes(out, record, FOLD_COLUMN);
		text_add(out, "\\\n+");
	}
	text_add_bytes(out, record, length);
	text_add_char(out, '\n');
}

void envelope_wrap(struct text *out, unsigned version, const char *records)
{
	size_t start = out->length;
	uint32_t crc = 0;

	text_printf(out, FIRST_WORD "%u\n", version);
	for (size_t length; *records; records += length + 1) {
		length = strcspn(records, "\n");
		fold(out, records, length);
	}
	for (const char *line = out->bytes + start; *line; line += strcspn(line, "\n") + 1)
		crc = sum_line(crc, line);
	text_printf(out, LAST_WORD "%08" PRIx32 "\n", crc);
}

/* Where the first line starts within this line, which may begin with a prompt or quoting. */
static char *find_first_word(char *line, uint64_t *version)
{
	char *word = strstr(line, "kticks-snapshot");

	return word && is_blank(word[strlen(FIRST_WORD) - 1]) &&
			       parse_decimal(skip_blanks(word + strlen(FIRST_WORD)), version)
		       ? word
		       : NULL;
}

static void explain_other_text(struct input *input, const char *encoding, size_t symbol_lines,
			       bool saw_end)
{
	input->line_number = 0;
	if (saw_end)
		input_fail(input, "is a snapshot whose start is cut off or altered; copy it again");
	else if (encoding)
		input_fail(input, "is encoded in %s", encoding);
	else if (symbol_lines > 0)
		input_fail(input, "looks like a symbol map, not a profile; the order is "
				  "kticks -m MAP BUFFER");
	else if (input->nul_runs > 0)
		input_fail_as_binary(input);
	else
		input_fail(input,
			   "%s; expected a snapshot, a binary copy of /proc/profile, or a listing "
			   "from perf, opreport or readprofile",
			   input->bytes_read ? "is not a profile" : "is empty");
}

/* What the first line says. */
struct opening {
	uint64_t version;
	uint32_t crc;
	char lead; /* its first character, which shows how all the lines are prefixed */
};

static bool find_start(struct input *input, const struct other_text *other, struct opening *opening)
{
	const char *encoding = NULL;
	size_t symbol_lines = 0;
	bool saw_end = false;
	char *line;

	while ((input->line_number < MOST_LINES_BEFORE ||
		(other && other->is_understood(other->context))) &&
	       (line = input_line(input))) {
		uint64_t version;
		const char *word = find_first_word(line, &version);

		if (word && (version == 0 || version > SNAPSHOT_VERSION))
			input_fail(input,
				   "is a snapshot of format version %" PRIu64 ", and this kticks "
				   "reads versions 1 to %d; use a newer kticks",
				   version, SNAPSHOT_VERSION);
		if (word) {
			*opening =
				(struct opening){ version, sum_line(0, word), *skip_blanks(line) };
			return !input->failed;
		}
		if (other)
			other->see(other->context, line, input->line_number);
		saw_end |= starts_with(line, LAST_WORD);
		encoding = encoding ? encoding : advice_for_encoded_line(line);
		symbol_lines += looks_like_symbol(line);
	}
	if (saw_end || !other || !other->is_understood(other->context))
		explain_other_text(input, encoding, symbol_lines, saw_end);
	return false;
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

/* Passes over a mail's quoting, or the time that a terminal's log puts on each line. */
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
	struct opening opening = { 0 };

	if (find_start(input, other, &opening))
		read_body(records, input, opening.crc, opening.lead);
	return opening.version;
}
