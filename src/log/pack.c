#include "log/pack.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/parse.h"
#include "snapshot/envelope.h"

/* Stands for a number in a pattern. Records are printable, so none has it. */
#define SLOT '\1'

void pack_deinit(struct pack *pack)
{
	for (size_t i = 0; i < pack->count; i++)
		free(pack->entries[i].records);
	for (size_t i = 0; i < pack->patterns.count; i++)
		free(pack->numbers[i]);
	free(pack->entries);
	free(pack->numbers);
	text_deinit(&pack->body);
	tally_deinit(&pack->patterns);
	*pack = (struct pack){ 0 };
}

static void add_entry(struct pack *pack, uint64_t first, uint64_t last)
{
	pack->entries = grow(pack->entries, pack->count, sizeof *pack->entries);
	pack->entries[pack->count++] = (struct pack_entry){ first, last, NULL };
}

/* Of three words or more, the second is a row's label or a function's address, and never varies. */
static void split_line(const char *line, struct text *pattern, struct text *numbers)
{
	const char *second = strchr(line, ' '), *third = second ? strchr(second + 1, ' ') : NULL;

	for (const char *at = line; *at;) {
		size_t digits = at > (third ? third : line) && strchr(" :@", at[-1])
					? strspn(at, "0123456789")
					: 0;

		if (digits > 0 && strchr(" @*", at[digits])) {
			text_add_char(pattern, SLOT);
			text_printf(numbers, ",%.*s", (int)digits, at);
			at += digits;
		} else {
			text_add_char(pattern, *at++);
		}
	}
}

/* Returns the number of the line's pattern. *earlier, which the caller frees, is NULL if that is
 * new. */
static size_t learn_line(struct pack *pack, const char *line, char **earlier)
{
	struct text pattern = { 0 }, numbers = { 0 };
	size_t known = pack->patterns.count, id;

	split_line(line, &pattern, &numbers);
	id = tally_add_string(&pack->patterns, text_string(&pattern), 0);
	if (id == known)
		pack->numbers = grow(pack->numbers, id, sizeof *pack->numbers);
	*earlier = id == known ? NULL : pack->numbers[id];
	pack->numbers[id] = text_release(&numbers);
	text_deinit(&pattern);
	return id;
}

static size_t field_length(const char *comma)
{
	return 1 + strcspn(comma + 1, ",");
}

/* Numbers that are as they were are left out, and so are the commas at the end. */
static void add_changes(struct text *out, const char *now, const char *then)
{
	size_t end = out->length;

	for (; *now; now += field_length(now), then += field_length(then)) {
		bool is_same = field_length(now) == field_length(then) &&
			       memcmp(now, then, field_length(now)) == 0;

		text_add_bytes(out, now, is_same ? 1 : field_length(now));
		end = is_same ? end : out->length;
	}
	text_truncate(out, end);
}

/* The "use" record in hand. */
struct uses {
	struct text *out;
	size_t next;    /* the pattern that needs no number, or NOT_FOUND outside a record */
	size_t repeats; /* lines that are as they were, and not yet written */
};

static void end_repeats(struct uses *uses)
{
	if (uses->repeats > 0)
		text_printf(uses->out, "*%zu", uses->repeats);
	uses->repeats = 0;
}

static void add_use(struct uses *uses, size_t id, const char *now, const char *then)
{
	bool is_same = equal(now, then);

	if (!is_same || id != uses->next || uses->repeats == 0) {
		end_repeats(uses);
		text_add(uses->out, uses->next == NOT_FOUND ? "\nuse " : " ");
		if (id != uses->next)
			text_printf(uses->out, "%zu", id);
		add_changes(uses->out, now, then);
	}
	uses->repeats += is_same;
	uses->next = id + 1;
}

void pack_add(struct pack *pack, uint64_t first, uint64_t last, char *records)
{
	struct uses uses = { &pack->body, NOT_FOUND, 0 };
	const char *line;

	add_entry(pack, first, last);
	text_printf(&pack->body, "%s %" PRIu64 " %" PRIu64, PACK_ENTRY_RECORD, first, last);
	while ((line = next_line(&records))) {
		char *earlier;
		size_t id = learn_line(pack, line, &earlier);

		if (earlier) {
			add_use(&uses, id, pack->numbers[id], earlier);
		} else {
			end_repeats(&uses);
			text_printf(&pack->body, "\nnew %s", line);
			uses.next = NOT_FOUND;
		}
		free(earlier);
	}
	end_repeats(&uses);
	text_add_char(&pack->body, '\n');
}

struct reader {
	struct pack *pack;
	struct text records; /* of the entry in hand */
	size_t bytes;        /* of the entries before it */
};

static bool is_within_limit(const struct reader *reader)
{
	return reader->bytes + reader->records.length <= MAX_SNAPSHOT_BYTES;
}

static bool replay_line(struct reader *reader, const char *line)
{
	char *earlier;

	learn_line(reader->pack, line, &earlier);
	free(earlier);
	text_printf(&reader->records, "%s\n", line);
	return is_within_limit(reader) && !strchr(line, SLOT);
}

static bool replay_use(struct reader *reader, uint64_t id, const char *changes)
{
	struct pack *pack = reader->pack;
	struct text numbers = { 0 };
	const char *then;

	if (id >= pack->patterns.count || changes[strspn(changes, ",0123456789")])
		return false;
	then = pack->numbers[id];
	for (const char *at = tally_string(&pack->patterns, (size_t)id); *at; at++) {
		const char *field = *changes && is_digit(changes[1]) ? changes : then;

		if (*at != SLOT) {
			text_add_char(&reader->records, *at);
			continue;
		}
		text_add_bytes(&numbers, field, field_length(field));
		text_add_bytes(&reader->records, field + 1, field_length(field) - 1);
		changes += *changes ? field_length(changes) : 0;
		then += field_length(then);
	}
	text_add_char(&reader->records, '\n');
	free(pack->numbers[id]);
	pack->numbers[id] = text_release(&numbers);
	return is_within_limit(reader) && *changes == '\0';
}

static bool replay_uses(struct reader *reader, char *rest)
{
	const char *word;
	uint64_t id = 0;

	while ((word = next_word(&rest))) {
		uint64_t count = 1;

		if ((is_digit(*word) && !scan_decimal(&word, &id)) ||
		    (*word != ',' && (*word != '*' || !parse_decimal(word + 1, &count))))
			return false;
		while (count-- > 0)
			if (!replay_use(reader, id++, *word == ',' ? word : ""))
				return false;
	}
	return true;
}

static void end_entry(struct reader *reader)
{
	struct pack *pack = reader->pack;

	reader->bytes += reader->records.length;
	if (pack->count > 0 && pack->keeps_records)
		pack->entries[pack->count - 1].records = text_release(&reader->records);
	text_deinit(&reader->records);
}

static bool read_record(void *context, const char *name, char *rest)
{
	struct reader *reader = context;
	struct pack *pack = reader->pack;
	uint64_t first, last;

	text_printf(&pack->body, "%s %s\n", name, rest);
	if (pack->count > 0 && equal(name, "new"))
		return replay_line(reader, rest);
	if (pack->count > 0 && equal(name, "use"))
		return replay_uses(reader, rest);
	if (!equal(name, PACK_ENTRY_RECORD) || !parse_decimal(next_word(&rest), &first) ||
	    !parse_decimal(next_word(&rest), &last) || last < first ||
	    (pack->count > 0 && first <= pack->entries[pack->count - 1].last))
		return false;
	end_entry(reader);
	add_entry(pack, first, last);
	return true;
}

void pack_parse(struct pack *pack, struct input *input)
{
	struct reader reader = { .pack = pack };
	struct text unwrapped = { 0 };

	envelope_unwrap(&unwrapped, input, NULL);
	visit_records(unwrapped.bytes, input, read_record, &reader);
	end_entry(&reader);
	text_deinit(&unwrapped);
}
