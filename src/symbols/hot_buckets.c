/* Hex of one width sorts as text, so addresses are compared here without being converted. */
#include "symbols/hot_buckets.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define LOWER_CASE UINT64_C(0x2020202020202020)
/* A power of two above MARGIN_WIDE. */
#define RECENT_MARKS 32

/* The last eight digits of an address, as text. */
static uint64_t low_digits_of(uint64_t address)
{
	uint64_t text = 0;

	for (int shift = 28; shift >= 0; shift -= 4)
		text = text << 8 | (unsigned char)"0123456789abcdef"[address >> shift & 15];
	return text;
}

/* The address of the first bucket that ends above `address`. */
static uint64_t next_bucket(const struct hot_buckets *hot, uint64_t stext, uint64_t address)
{
	uint64_t bucket = (address - stext) / hot->step;
	size_t low = 0, high = hot->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (hot->buckets[middle] < bucket)
			low = middle + 1;
		else
			high = middle;
	}
	return low < hot->count ? stext + hot->buckets[low] * hot->step : UINT64_MAX;
}

#ifdef __SSE2__
static inline uint64_t newlines_in_16(const char *text, unsigned at)
{
	__m128i bytes = _mm_loadu_si128((const void *)(text + at));

	return (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n'))) << at;
}
#endif

/* Nearly every name is under 48 bytes, and a call for each costs more than the search. */
static inline const char *find_newline(const char *text, const char *stop)
{
#ifdef __SSE2__
	uint64_t found =
		newlines_in_16(text, 0) | newlines_in_16(text, 16) | newlines_in_16(text, 32);

	if (found && text + 48 <= stop)
		return text + __builtin_ctzll(found);
#endif
	return memchr(text, '\n', (size_t)(stop - text));
}

/*
 * The start of the next line, if this one has the first line's form and high digits, and is
 * neither a module's symbol nor a bound. Else NULL. The text has slack after its end.
 */
static inline const char *after_ordinary_line(const struct map_lines *lines, const char *line)
{
	const char *name = line + lines->digits + 3, *stop = lines->text + lines->length, *end;

	if (name >= stop || name[-3] != ' ' || name[-1] != ' ' || name[0] == '[' ||
	    (lines->digits == 16 && memcmp(line, lines->text, 8) != 0))
		return NULL;
	end = find_newline(name, stop);
	if (!end)
		return NULL;
	line = end - (end[-1] == '\r');
	return line[-1] > ' ' && line[-1] != ']' && memcmp(line - 4, "text", 4) != 0 ? end + 1
										     : NULL;
}

static inline uint64_t low_digits_at(const struct map_lines *lines, const char *line)
{
	return load_big_endian(line + lines->digits - 8) | LOWER_CASE;
}

/* Only such a line is sure to be kept, and so can vouch for those before it. */
static inline bool starts_a_function(const struct map_lines *lines, const char *line)
{
	char type = line[lines->digits + 1] | 0x20, initial = line[lines->digits + 3];

	return (type == 't' || type == 'w') && initial != '$' && initial != '.' && initial != 'L';
}

struct gap find_cold_lines(const struct hot_buckets *hot, uint64_t stext,
			   const struct map_lines lines)
{
	uint64_t bucket = next_bucket(hot, stext, lines.address), previous = 0;
	uint64_t limit = bucket >> 32 == lines.address >> 32 ? low_digits_of(bucket) : UINT64_MAX;
	struct mark recent[RECENT_MARKS], at = { 0, 0 }, first = at;
	const char *line = lines.text, *next;
	size_t addresses = 0, margin = hot->margin;

	if (bucket <= lines.address)
		return (struct gap){ at, at, at };
	for (; (next = after_ordinary_line(&lines, line)); line = next, at.line++) {
		uint64_t digits = low_digits_at(&lines, line);

		if (digits < previous || digits >= limit || !starts_a_function(&lines, line))
			break;
		at.offset = (uint32_t)(line - lines.text);
		recent[addresses % RECENT_MARKS] = at;
		if (addresses == margin)
			first = at;
		addresses += digits != previous;
		previous = digits;
	}
	at.offset = (uint32_t)(line - lines.text);
	if (addresses <= 2 * margin)
		return (struct gap){ at, at, at };
	return (struct gap){ first, recent[(addresses - margin) % RECENT_MARKS], at };
}

struct gap find_lines_beyond(uint64_t etext, const struct map_lines lines)
{
	uint64_t limit = etext >> 32 == lines.address >> 32 ? low_digits_of(etext) : 0;
	struct mark start = { 0, 0 }, at = start;
	const char *line = lines.text, *next;

	for (; (next = after_ordinary_line(&lines, line)) && low_digits_at(&lines, line) > limit;
	     line = next)
		at.line++;
	at.offset = (uint32_t)(line - lines.text);
	return (struct gap){ start, at, at };
}
