/*
 * A hash table that numbers its keys in order of arrival and keeps a count for
 * each. It serves as a set, a string pool and an index. A zeroed struct is empty.
 */
#ifndef KTICKS_BASE_TALLY_H
#define KTICKS_BASE_TALLY_H

#include "base/common.h"

/* 2^32 over the golden ratio. The high bits of a product with it make a good hash of a number. */
#define GOLDEN_MULTIPLIER 2654435761U

struct tally_entry {
	void *key; /* owned, NUL-terminated, and never moves */
	uint32_t length;
	uint32_t hash;
	uint64_t count;
};

struct tally {
	struct tally_entry *entries;
	size_t count;
	uint32_t *slots; /* entry number plus one, or 0 */
	size_t slot_count;
};

void tally_deinit(struct tally *tally);
/* Adds `amount` to the key's count, and returns the key's number. */
size_t tally_add(struct tally *tally, const void *key, size_t length, uint64_t amount);
size_t tally_add_string(struct tally *tally, const char *key, uint64_t amount);
/* The key's number, or NOT_FOUND. */
size_t tally_find(const struct tally *tally, const void *key, size_t length);
size_t tally_find_string(const struct tally *tally, const char *key);
/* The tally's own copy of the string. Equal strings give equal pointers. */
const char *tally_intern(struct tally *tally, const char *string);
void tally_printf(struct tally *tally, const char *format, ...) PRINTF_LIKE(2);
/* The entries, by key as a string. The caller frees the array, but not the keys. */
struct tally_entry *tally_sorted(const struct tally *tally);
/* For sorting such entries: the largest count first, and then by key. */
int compare_tally_counts(const void *left, const void *right);
/* The number of the key with the largest count, or NOT_FOUND if all are 0. */
size_t tally_largest(const struct tally *tally);

const char *tally_string(const struct tally *tally, size_t number);
/* It moves when a key is added. */
uint64_t *tally_count(const struct tally *tally, size_t number);

#endif
