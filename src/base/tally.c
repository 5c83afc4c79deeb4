#include "base/tally.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

void tally_deinit(struct tally *tally)
{
	for (size_t i = 0; i < tally->count; i++)
		free(tally->entries[i].key);
	free(tally->entries);
	free(tally->slots);
	*tally = (struct tally){ 0 };
}

/* A multiplication moves bits only upward, so the shift brings them back down. */
static size_t mix(size_t hash, size_t word)
{
	hash = (hash ^ word) * GOLDEN_MULTIPLIER;
	return hash ^ hash >> (4 * sizeof hash - 1);
}

/* A word at a time, since every sample's call chain passes through here. */
static uint32_t hash_of(const unsigned char *key, size_t length)
{
	size_t hash = length, word;

	for (; length >= sizeof word; key += sizeof word, length -= sizeof word) {
		memcpy(&word, key, sizeof word);
		hash = mix(hash, word);
	}
	for (word = 0; length > 0; length--)
		word = word << 8 | *key++;
	/* Twice, or the last bytes would not reach the low bits, which choose the slot. */
	return (uint32_t)mix(mix(hash, word), 0);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *slot_of(const struct tally *tally, const void *key, size_t length, uint32_t hash)
{
	for (size_t at = hash;; at++) {
		uint32_t *slot = &tally->slots[at & (tally->slot_count - 1)];
		const struct tally_entry *entry;

		if (*slot == 0)
			return slot;
		entry = &tally->entries[*slot - 1];
		if (entry->hash == hash && entry->length == length &&
		    memcmp(entry->key, key, length) == 0)
			return slot;
	}
}

static void add_slots(struct tally *tally)
{
	size_t slot_count = tally->slot_count ? tally->slot_count * 2 : 16;
	uint32_t *slots = allocate(slot_count, sizeof *slots);

	free(tally->slots);
	tally->slots = slots;
	tally->slot_count = slot_count;
	for (size_t i = 0; i < tally->count; i++) {
		const struct tally_entry *entry = &tally->entries[i];

		*slot_of(tally, entry->key, entry->length, entry->hash) = (uint32_t)i + 1;
	}
}

size_t tally_add(struct tally *tally, const void *key, size_t length, uint64_t amount)
{
	uint32_t hash = hash_of(key, length), *slot;

	if (tally->count >= tally->slot_count / 2)
		add_slots(tally);
	slot = slot_of(tally, key, length, hash);
	if (*slot == 0) {
		tally->entries = grow(tally->entries, tally->count, sizeof *tally->entries);
		tally->entries[tally->count] =
			(struct tally_entry){ copy_bytes(key, length), (uint32_t)length, hash, 0 };
		*slot = (uint32_t)++tally->count;
	}
	tally->entries[*slot - 1].count += amount;
	return *slot - 1;
}

size_t tally_add_string(struct tally *tally, const char *key, uint64_t amount)
{
	return tally_add(tally, key, strlen(key), amount);
}

size_t tally_find(const struct tally *tally, const void *key, size_t length)
{
	uint32_t found = tally->count ? *slot_of(tally, key, length, hash_of(key, length)) : 0;

	return found ? found - 1 : NOT_FOUND;
}

size_t tally_find_string(const struct tally *tally, const char *key)
{
	return tally_find(tally, key, strlen(key));
}

const char *tally_string(const struct tally *tally, size_t number)
{
	return tally->entries[number].key;
}

const char *tally_intern(struct tally *tally, const char *string)
{
	return tally_string(tally, tally_add_string(tally, string, 0));
}

void tally_printf(struct tally *tally, const char *format, ...)
{
	struct text text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(&text, format, arguments);
	va_end(arguments);
	tally_intern(tally, text_string(&text));
	text_deinit(&text);
}

static int compare_keys(const void *left, const void *right)
{
	return strcmp(((const struct tally_entry *)left)->key,
		      ((const struct tally_entry *)right)->key);
}

int compare_tally_counts(const void *left, const void *right)
{
	const struct tally_entry *a = left, *b = right;

	return a->count != b->count ? compare_u64(b->count, a->count) : strcmp(a->key, b->key);
}

struct tally_entry *tally_sorted(const struct tally *tally)
{
	struct tally_entry *entries = copy_bytes(tally->entries, tally->count * sizeof *entries);

	sort(entries, tally->count, sizeof *entries, compare_keys);
	return entries;
}

size_t tally_largest(const struct tally *tally)
{
	size_t best = NOT_FOUND;
	uint64_t most = 0;

	for (size_t i = 0; i < tally->count; i++) {
		if (tally->entries[i].count > most) {
			most = tally->entries[i].count;
			best = i;
		}
	}
	return best;
}

uint64_t *tally_count(const struct tally *tally, size_t number)
{
	return &tally->entries[number].count;
}
