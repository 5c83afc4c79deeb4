/*
 * Counts at places, before they have names. Every source gives its ticks in this one form, and
 * so does a snapshot. A zeroed struct is empty.
 */
#ifndef KTICKS_SOURCES_SAMPLES_H
#define KTICKS_SOURCES_SAMPLES_H

#include "sources/holdups.h"
#include "sources/labels.h"

#define KERNEL_MODULE "vmlinux"

struct sample {
	const char *module; /* whose first byte `address` counts from; NULL if it is absolute */
	uint64_t address;
	uint32_t count;
	struct labels labels;
	const uint64_t *callers; /* absolute return addresses, nearest first */
	size_t depth;
};

/* A sample as it is kept. There may be millions, so what many share is kept once, as a detail. */
struct hit {
	uint32_t place; /* the low half of the address, in units of the width */
	uint32_t count;
	uint32_t detail; /* a number in `details` plus one, or 0 */
};

/* The samples that have one `module`. */
struct area {
	char *module; /* first, so that compare_strings() sorts areas */
	struct hit *hits;
	size_t count, tidy_count; /* now, and when they were last sorted */
	uint64_t places;          /* how many a buffer has room for; 0 if there is no such limit */
};

/* The start of a raw buffer, which only a map can turn into a width and a byte order. */
struct raw_header {
	uint32_t step_word;
	bool looks_translated; /* every LF byte follows a CR */
};

/* Where callers come from. */
enum chain_kind {
	CHAINS_UNWOUND,
	CHAINS_FROM_REGISTER,       /* which may also point into the sampled function itself */
	CHAINS_FROM_STALE_REGISTER, /* or into one that it has called, or anywhere */
	CHAINS_UNAVAILABLE,
};

struct samples {
	const struct source *source; /* NULL if there are no ticks to be had */
	uint64_t width;              /* of each place, in bytes; 0 until a raw buffer is decoded */
	uint64_t period_ns;          /* 0 if unknown */
	uint64_t lost, throttled;
	bool wants_chains;
	enum chain_kind chain_kind;
	struct tally anchors; /* a few of the image's functions; the counts are their addresses */
	bool has_module_buffers;
	struct raw_header raw;
	struct holdups holdups;

	struct area *areas;
	size_t area_count;
	uint32_t *guesses; /* by a hash of a hit, where in its area an equal one may be */
	struct tally details;
	uint32_t latest_detail; /* the last one that had no callers */
	struct label_sets label_sets;
};

void samples_deinit(struct samples *samples);
/* Needs the width to be set. */
void samples_add(struct samples *samples, const struct sample *sample);
/* Borrows from `samples`. */
struct sample samples_get(const struct samples *samples, const struct area *area, size_t index);
/* Adds the samples that are addresses, and how many were missed. It empties `from`. */
void samples_move(struct samples *samples, struct samples *from);
/* Sorts each area, and joins equal samples. */
void samples_tidy(struct samples *samples);

/* Drops the samples, but keeps what is known about them all. */
void samples_clear(struct samples *samples);

/* Creates the area if there is none, which may move the others. */
struct area *samples_area(struct samples *samples, const char *module);
/* NULL if there is none. */
struct area *samples_find_area(const struct samples *samples, const char *module);
/* The kernel image's, or else an empty one. */
const struct area *samples_image(const struct samples *samples);
void area_append(struct area *area, struct hit hit);

/*
 * Fills an empty area with `newer` minus `older`, allowing for counts that wrapped at 2^32. Both
 * must be tidy, and without details. Returns how many fell in any other way; unless that is 0,
 * the result is a copy of `newer`.
 */
size_t area_subtract(struct area *result, const struct area *newer, const struct area *older);

#endif
