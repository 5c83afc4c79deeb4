/*
 * The text formats, which share one line:
 *
 *   ADDRESS TYPE NAME            System.map, nm, a load map's symbols
 *   ADDRESS TYPE NAME [MODULE]   kallsyms
 *   ADDRESS NAME [MODULE]        ksyms
 *   ADDRESS TYPE [MODULE]NAME    a map merged by ksymoops
 *
 * A load map is the output of insmod -m on Linux 2.2 and 2.4. It lists its sections first.
 */
#include <string.h>

#include "base/lines.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "symbols/loader.h"
#include "symbols/map_damage.h"
#include "symbols/naming.h"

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

static bool parse_plain_address(const char *line, unsigned *digits, uint64_t *address)
{
	*digits = line[8] == ' ' ? 8 : 16;
	*address = 0;
	return parse_eight_digits(line, address) &&
	       (*digits == 8 || parse_eight_digits(line + 8, address));
}

/* The line exactly as nm and kallsyms write it for the kernel image. */
static bool parse_plain_line(char *line, size_t length, struct entry *entry)
{
	const char *type;

	if (!parse_plain_address(line, &entry->digits, &entry->address) ||
	    length < entry->digits + 4)
		return false;
	type = line + entry->digits + 1;
	entry->type = *type;
	entry->name = line + entry->digits + 3;
	entry->length = length - entry->digits - 3;
	return type[-1] == ' ' && is_type(*type) && type[1] == ' ' && entry->name[0] != '[' &&
	       line[length - 1] != ']' && !memchr(entry->name, ' ', entry->length);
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

struct parser {
	struct loader *loader;
	struct map_damage damage;
	/* Lines that were not understood count only once a later one has been. */
	size_t unread, unread_since_last, first_unread;
	bool is_in_load_map;
	struct symtab load_map; /* held here, since its module is named only after its sections */
};

static void close_load_map(struct parser *parser)
{
	struct symtab *table = &parser->load_map, *module;

	if (!parser->is_in_load_map)
		return;
	if (!table->module)
		table->module = module_name_of_file(parser->loader->input->name);
	module = loader_module(parser->loader, table->module);
	symtab_deinit(module);
	*module = *table;
	*table = (struct symtab){ 0 };
}

/* Some architectures give each function a section, so the code is the span of them all. */
static void add_section(struct parser *parser, char *line)
{
	struct symtab *table = &parser->load_map;
	const char *name = next_word(&line);
	uint64_t size, address;

	if (!parse_hex(next_word(&line), &size) || !parse_hex(next_word(&line), &address)) {
		input_fail(parser->loader->input, "expected a section's name, size, address and "
						  "alignment; save the output of insmod -m again");
	} else if (address + size > address && matches_any(".text .text.*", name)) {
		symtab_offer_bounds(table, address, address + size, BOUNDS_INSMOD);
		table->start = min_u64(table->start, address);
		table->end = max_u64(table->end, address + size);
	}
}

/* True if the line was a load map's own: a heading or a section. */
static bool take_load_map_line(struct parser *parser, char *line)
{
	if (starts_with(line, "Sections:")) {
		close_load_map(parser);
		parser->is_in_load_map = true;
		return true;
	}
	/* A section's row is the only one that ends in an alignment. */
	if (parser->is_in_load_map && strstr(line, "2**")) {
		add_section(parser, line);
		return true;
	}
	return parser->is_in_load_map && starts_with(line, "Symbols:");
}

/* nm prints undefined symbols with a blank for an address. */
static bool is_undefined_symbol(const char *line)
{
	return strchr("Uwv", line[0]) && is_blank(line[1]);
}

/* Every tool pads addresses to the full width. */
static bool has_lost_digits(const struct loader *loader, const struct entry *entry)
{
	return entry->digits % 8 != 0 && loader->address_digits > 0 &&
	       loader->address_digits % 8 == 0 && is_code_type(entry->type);
}

static bool parse_unusual_line(struct parser *parser, char *line, struct entry *entry)
{
	struct loader *loader = parser->loader;

	if (loader->offered == 0 && strstr(line, "The real System.map is in")) {
		loader->input->line_number = 0;
		input_fail(loader->input,
			   "is Debian's one-line stub; the real map is in the "
			   "linux-image-*-dbg package, and /proc/kallsyms does as well");
	} else if (take_load_map_line(parser, line)) {
		parser->unread_since_last = 0;
	} else if (!is_undefined_symbol(line)) {
		if (parse_any_line(line, entry) && !has_lost_digits(loader, entry))
			return true;
		if (loader->offered > 0 && parser->unread + parser->unread_since_last++ == 0)
			parser->first_unread = loader->input->line_number;
	}
	return false;
}

static void add_entry(struct parser *parser, const struct entry *entry)
{
	struct loader *loader = parser->loader;

	parser->unread += parser->unread_since_last;
	parser->unread_since_last = 0;
	loader->address_digits = entry->digits;
	if (entry->module || parser->is_in_load_map) {
		loader_add_to_module(loader,
				     entry->module ? loader_module(loader, entry->module)
						   : &parser->load_map,
				     entry->address, entry->type, entry->name);
		return;
	}
	if (is_code_type(entry->type))
		map_damage_see(&parser->damage, &loader->symbols->kernel, entry->address,
			       loader->input->line_number);
	loader_add_to_kernel(loader, entry->address, entry->type, entry->name, entry->length);
}

/* Parses at least one line, and goes on until line number `last`. False at the end. */
static bool parse_lines(struct parser *parser, size_t last)
{
	struct input *input = parser->loader->input;

	do {
		struct entry entry = { 0 };
		char *line = input_line(input);

		if (!line)
			return false;
		if (parse_plain_line(line, input->line_length, &entry) ||
		    parse_unusual_line(parser, skip_blanks(line), &entry))
			add_entry(parser, &entry);
	} while (input->line_number < last);
	return true;
}

/* Looks ahead, among the lines that have been read in, for some that cannot matter. */
static struct gap find_gap(const struct parser *parser)
{
	const struct symbols *symbols = parser->loader->symbols;
	const struct hot_buckets *hot = parser->loader->options->hot;
	struct map_lines lines = { 0 };

	lines.text = input_lookahead(parser->loader->input, &lines.length);
	if (parser->is_in_load_map || !symbols->has_stext || lines.length < 20 ||
	    !parse_plain_address(lines.text, &lines.digits, &lines.address))
		return (struct gap){ 0 };
	if (symbols->has_etext && lines.address > symbols->kernel.end)
		return find_lines_beyond(symbols->kernel.end, lines);
	if (hot && lines.address >= symbols->kernel.start)
		return find_cold_lines(hot, symbols->kernel.start, lines);
	return (struct gap){ 0 };
}

static bool parse_around_gap(struct parser *parser)
{
	struct input *input = parser->loader->input;
	size_t start = input->line_number;
	struct gap gap = find_gap(parser);
	size_t lines = gap.end.line - gap.first.line;

	if (lines > 0) {
		if (gap.first.line > 0)
			parse_lines(parser, start + gap.first.line);
		input_skip(input, gap.end.offset - gap.first.offset, lines);
		parser->loader->offered_code += gap.first.line > 0 ? lines : 0;
	}
	return parse_lines(parser, start + gap.seen.line);
}

static bool has_read_enough(const struct parser *parser)
{
	const struct loader *loader = parser->loader;

	return loader->options->image_only && loader->symbols->has_stext &&
	       loader->symbols->has_etext && parser->damage.descents == 0;
}

void parse_text_map(struct loader *loader)
{
	struct parser parser = { .loader = loader };
	struct symbols *symbols = loader->symbols;
	const char *name = loader->input->name;

	while (IS_FULL_BUILD ? parse_around_gap(&parser) && !has_read_enough(&parser)
			     : parse_lines(&parser, SIZE_MAX))
		continue;
	close_load_map(&parser);
	symbols->kernel.may_lack_lines = !ends_with(name, "proc/kallsyms");
	if (symbols->has_stext && map_damage_stray_line(&parser.damage))
		add_warning(&symbols->warnings, WARNING_STRAY_ADDRESS, name,
			    fixed_point(map_damage_stray_line(&parser.damage), 0).text);
	if (parser.unread > 0)
		add_warning(&symbols->warnings,
			    parser.unread == 1 ? WARNING_UNREAD_LINE : WARNING_UNREAD_LINES, name,
			    fixed_point(parser.first_unread, 0).text,
			    fixed_point(parser.unread, 0).text);
}
