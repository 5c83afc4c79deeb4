/*
 * The text formats, which share one line:
 *
 *   ADDRESS TYPE NAME            System.map, nm, a load map's symbols
 *   ADDRESS TYPE NAME [MODULE]   kallsyms
 *   ADDRESS NAME [MODULE]        ksyms
 *   ADDRESS TYPE [MODULE]NAME    a map merged by ksymoops
 */
#include <string.h>

#include "base/lines.h"
#include "base/parse.h"
#include "symbols/loader.h"

#define ONES UINT64_C(0x0101010101010101)
/* With no type to vouch for a line, "add this" must not pass for a symbol. */
#define SHORTEST_UNTYPED_ADDRESS 8

struct entry {
	uint64_t address;
	unsigned digits;
	char type;
	char *name, *module;
	size_t length;
};

static uint64_t load_big_endian(const char *bytes)
{
	const unsigned char *b = (const unsigned char *)bytes;

	return (uint64_t)b[0] << 56 | (uint64_t)b[1] << 48 | (uint64_t)b[2] << 40 |
	       (uint64_t)b[3] << 32 | (uint64_t)b[4] << 24 | (uint64_t)b[5] << 16 |
	       (uint64_t)b[6] << 8 | b[7];
}

/* Eight lower-case hex digits at once: a map has a million and a half of them. */
static inline bool parse_eight_digits(const char *digits, uint64_t *value)
{
	uint64_t text = load_big_endian(digits);
	uint64_t nibbles = ((text & 15 * ONES) + (text >> 6 & ONES) * 9) & 15 * ONES;
	uint64_t letters = (nibbles + 6 * ONES) >> 4 & ONES;

	/* They were digits if writing the nibbles out gives the same text. */
	if (nibbles + '0' * ONES + letters * ('a' - '9' - 1) != text)
		return false;
	nibbles = (nibbles | nibbles >> 4) & UINT64_C(0x00ff00ff00ff00ff);
	nibbles = (nibbles | nibbles >> 8) & UINT64_C(0x0000ffff0000ffff);
	*value = *value << 32 | (uint32_t)(nibbles | nibbles >> 16);
	return true;
}

static bool is_type(char byte)
{
	return ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '?' || byte == '-';
}

/* The line exactly as nm and kallsyms write it for the kernel image. */
static bool parse_plain_line(char *line, size_t length, struct entry *entry)
{
	unsigned digits = length > 8 && line[8] == ' ' ? 8 : 16;

	entry->address = 0;
	if (length < digits + 4 || line[digits] != ' ' || line[digits + 2] != ' ' ||
	    !parse_eight_digits(line, &entry->address) ||
	    (digits == 16 && !parse_eight_digits(line + 8, &entry->address)))
		return false;
	entry->digits = digits;
	entry->type = line[digits + 1];
	entry->name = line + digits + 3;
	entry->length = length - digits - 3;
	return is_type(entry->type) && entry->name[0] != '[' && line[length - 1] != ']' &&
	       !memchr(entry->name, ' ', entry->length);
}

static char *unbracket(char *word, char **rest)
{
	char *close = word[0] == '[' ? strchr(word, ']') : NULL;

	if (!close || close == word + 1)
		return NULL;
	*close = '\0';
	*rest = close + 1;
	return word + 1;
}

static bool parse_any_line(char *line, struct entry *entry)
{
	char *address = next_word(&line), *word = next_word(&line), *rest = NULL;
	char *following = next_word(&line);

	*entry = (struct entry){ .name = word };
	if (!word || !parse_hex(address, &entry->address))
		return false;
	entry->digits =
		(unsigned)min_u64(strlen(address) - (matches_any("0x* 0X*", address) ? 2 : 0), 16);
	if (is_type(word[0]) && word[1] == '\0') {
		if (!following)
			return false;
		entry->type = word[0];
		entry->name = following;
		following = next_word(&line);
	} else if (strlen(address) < SHORTEST_UNTYPED_ADDRESS) {
		return false;
	}
	if (following) {
		entry->module = unbracket(following, &rest);
		if (!entry->module || *rest || next_word(&line))
			return false;
	} else {
		entry->module = unbracket(entry->name, &entry->name);
	}
	entry->length = strlen(entry->name);
	return entry->length > 0;
}

bool looks_like_symbol(char *line)
{
	struct entry entry;

	return parse_any_line(line, &entry);
}

/* Lines that were not understood, between lines that were. */
struct skipped {
	size_t count, first, pending;
};

static void note_unread_line(struct loader *loader, struct skipped *skipped)
{
	if (loader->offered == 0)
		return;
	if (skipped->count + skipped->pending++ == 0)
		skipped->first = loader->input->line_number;
}

/* nm prints undefined symbols with a blank for an address. */
static bool is_undefined_symbol(char *line)
{
	line = skip_blanks(line);
	return strchr("Uwv", line[0]) && is_blank(line[1]);
}

static bool parse_unusual_line(struct loader *loader, struct load_map *load_map,
			       struct skipped *skipped, char *line, struct entry *entry)
{
	if (loader->offered == 0 && strstr(line, "The real System.map is in")) {
		loader->input->line_number = 0;
		input_fail(loader->input,
			   "is Debian's one-line stub; the real map is in the "
			   "linux-image-*-dbg package, and /proc/kallsyms does as well");
		return false;
	}
	if (load_map_line(loader, load_map, line)) {
		skipped->pending = 0;
		return false;
	}
	if (is_undefined_symbol(line))
		return false;
	if (parse_any_line(line, entry))
		return true;
	note_unread_line(loader, skipped);
	return false;
}

void parse_text_map(struct loader *loader)
{
	struct input *input = loader->input;
	struct load_map load_map = { 0 };
	struct skipped skipped = { 0 };
	char *line;

	while ((line = input_line(input))) {
		struct entry entry = { 0 };

		if (!parse_plain_line(line, input->line_length, &entry) &&
		    !parse_unusual_line(loader, &load_map, &skipped, line, &entry))
			continue;
		skipped.count += skipped.pending;
		skipped.pending = 0;
		loader->address_digits = entry.digits;
		if (entry.module || load_map.open)
			loader_add_to_module(loader,
					     entry.module ? loader_module(loader, entry.module)
							  : &load_map.table,
					     entry.address, entry.type, entry.name);
		else
			loader_add_to_kernel(loader, entry.address, entry.type, entry.name,
					     entry.length);
	}
	load_map_close(loader, &load_map);
	if (skipped.count > 0)
		tally_printf(
			&loader->symbols->warnings,
			"%s: %zu line%s among the symbols could not be read, the first at line "
			"%zu. If a function was there, its ticks went to the one before it.",
			input->name, skipped.count, skipped.count == 1 ? "" : "s", skipped.first);
}
