/* The types and macros that every file uses. */
#ifndef KTICKS_BASE_COMMON_H
#define KTICKS_BASE_COMMON_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define NOT_FOUND SIZE_MAX

/* The small build has the files of src/small in the place of others. This is for what is less than
 * a file. */
#ifdef KTICKS_SMALL
#define IS_FULL_BUILD 0
#else
#define IS_FULL_BUILD 1
#endif

#ifdef __GNUC__
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define PRINTF_LIKE(at)
#endif

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* The difference, or 0 if the part is the larger. */
static inline uint64_t less(uint64_t count, uint64_t part)
{
	return count - min_u64(count, part);
}

static inline uint64_t distance_between(uint64_t a, uint64_t b)
{
	return max_u64(a, b) - min_u64(a, b);
}

/* -1, 0 or 1, for qsort. */
static inline int compare_u64(uint64_t a, uint64_t b)
{
	return (a > b) - (a < b);
}

#endif
