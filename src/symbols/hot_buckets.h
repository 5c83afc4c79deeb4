/*
 * A real buffer has ticks in a few hundred of a kernel's 50,000 functions. When the
 * buckets are known before the map is read, most of its lines need not even be parsed.
 */
#ifndef KTICKS_SYMBOLS_HOT_BUCKETS_H
#define KTICKS_SYMBOLS_HOT_BUCKETS_H

#include "base/common.h"

/* The buckets whose neighbourhood in the map is needed. */
struct hot_buckets {
	uint32_t *buckets; /* ascending; owned */
	size_t count;
	uint64_t step;
	size_t margin; /* addresses kept on each side of a bucket */
};

/* Enough to size a function whose padding was hit. */
#define MARGIN_NARROW 4
/* Enough to see which source file a function is in. */
#define MARGIN_WIDE 24

/* A place in some text, and the number of lines before it. */
struct mark {
	uint32_t offset, line;
};

/* The lines from `first` up to `end` can be left out. Those up to `seen` have been looked at. */
struct gap {
	struct mark first, end, seen;
};

/* Map text that starts at a line. The address of that line is known, and has this many digits. */
struct map_lines {
	const char *text;
	size_t length;
	uint64_t address;
	unsigned digits;
};

/*
 * Finds lines that lie between kept ones, with no bucket among them. Whatever order the
 * rest of the map is in, leaving them out changes nothing near a bucket.
 */
struct gap find_cold_lines(const struct hot_buckets *hot, uint64_t stext, struct map_lines lines);
/* Finds the kernel's lines above _etext, which are of no use whatever the buckets. */
struct gap find_lines_beyond(uint64_t etext, struct map_lines lines);

static inline uint64_t load_big_endian(const char *bytes)
{
	const unsigned char *b = (const unsigned char *)bytes;

	return (uint64_t)b[0] << 56 | (uint64_t)b[1] << 48 | (uint64_t)b[2] << 40 |
	       (uint64_t)b[3] << 32 | (uint64_t)b[4] << 24 | (uint64_t)b[5] << 16 |
	       (uint64_t)b[6] << 8 | b[7];
}

#endif
