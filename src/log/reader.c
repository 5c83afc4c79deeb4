#include "log/reader.h"

#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "profile/sum.h"
#include "snapshot/snapshot.h"

/* How often a logger may get in the way before that counts as damage. */
#define MOST_TRIES 20
#define NEVER UINT64_MAX

static void forget_files(struct log_reader *reader)
{
	free(reader->singles.files);
	free(reader->packs.files);
	reader->singles = reader->packs = (struct log_listing){ 0 };
	reader->first = UINT64_MAX;
	reader->last = 0;
}

/* Returns how many intervals are missing between the first and the last. */
static uint64_t take_listing(struct log_reader *reader, const struct log_listing *all)
{
	uint64_t missing = 0;

	forget_files(reader);
	for (size_t i = 0; i < all->count; i++) {
		struct log_file file = all->files[i];
		struct log_listing *own =
			file.kind == LOG_SINGLE ? &reader->singles : &reader->packs;

		if (file.is_replaced)
			continue;
		own->files = grow(own->files, own->count, sizeof file);
		own->files[own->count++] = file;
		missing += i > 0 && file.first > reader->last ? file.first - reader->last - 1 : 0;
		reader->first = min_u64(reader->first, file.first);
		reader->last = max_u64(reader->last, file.last);
	}
	return missing;
}

/*
 * A listing that is made while the logger packs may lack both the new file and those that it
 * replaces. So one is believed only when the next starts at the same place and lacks as much.
 */
static bool list_files(struct log_reader *reader, struct error *error)
{
	uint64_t first = NEVER, missing = NEVER;

	for (size_t tries = 0; tries < MOST_TRIES; tries++) {
		struct log_listing all;
		bool ok = log_list(&all, reader->folder, error);
		uint64_t lacks = take_listing(reader, &all);

		free(all.files);
		if (!ok || (lacks == missing && reader->first == first) ||
		    (lacks == 0 && reader->first <= 1))
			return ok;
		first = reader->first;
		missing = lacks;
	}
	return true;
}

bool log_reader_open(struct log_reader *reader, const char *folder, struct error *error)
{
	*reader = (struct log_reader){ .folder = folder };
	return list_files(reader, error);
}

void log_reader_close(struct log_reader *reader)
{
	forget_files(reader);
	pack_deinit(&reader->pack);
}

void log_entry_deinit(struct log_entry *entry)
{
	free(entry->path);
	profile_deinit(&entry->profile);
	error_deinit(&entry->problem);
	*entry = (struct log_entry){ 0 };
}

struct search {
	uint64_t number;
	enum direction direction;
};

/* 0 if the range has the number, and NEVER if it lies the other way. */
static uint64_t distance(struct search search, uint64_t first, uint64_t last)
{
	if (search.direction == FORWARDS)
		return search.number > last ? NEVER : less(first, search.number);
	return search.number < first ? NEVER : less(search.number, last);
}

/* NULL if all lie the other way. */
static const struct log_file *nearest_file(const struct log_listing *listing, struct search search)
{
	size_t low = 0, high = listing->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (listing->files[middle].last < search.number)
			low = middle + 1;
		else
			high = middle;
	}
	if (low < listing->count &&
	    (search.direction == FORWARDS || listing->files[low].first <= search.number))
		return &listing->files[low];
	return search.direction == BACKWARDS && low > 0 ? &listing->files[low - 1] : NULL;
}

bool log_unpack(struct profile *profile, const struct pack_entry *entry, const char *path,
		struct error *error)
{
	char *name = format_string("%s, interval %" PRIu64, path, entry->first),
	     *records = copy_string(entry->records);
	struct input input = { .name = name, .error = error };

	snapshot_parse_records(profile, records, SNAPSHOT_VERSION, &input);
	free(records);
	free(name);
	return !input.failed;
}

static bool hold_pack(struct log_reader *reader, struct log_file file, struct error *error)
{
	if (reader->pack.count > 0 && reader->held.kind == file.kind &&
	    reader->held.first == file.first && reader->held.last == file.last)
		return true;
	pack_deinit(&reader->pack);
	reader->pack.keeps_records = true;
	reader->held = file;
	return log_load_pack(&reader->pack, reader->folder, file, error);
}

/* Replaces the entry by the nearest one in that file, and returns whether it is whole. */
static bool read_file(struct log_reader *reader, struct log_file file, struct search search,
		      struct log_entry *entry)
{
	log_entry_deinit(entry);
	entry->first = file.first;
	entry->last = file.last;
	entry->path = copy_string(log_path(reader->folder, file).text);
	if (file.kind == LOG_SINGLE) {
		entry->is_whole = log_load_single(&entry->profile, entry->path, &entry->problem);
	} else if (hold_pack(reader, file, &entry->problem)) {
		const struct pack_entry *best = reader->pack.entries,
					*end = best + reader->pack.count;

		for (const struct pack_entry *other = best; other < end; other++)
			if (distance(search, other->first, other->last) <
			    distance(search, best->first, best->last))
				best = other;
		entry->first = best->first;
		entry->last = best->last;
		entry->is_whole = log_unpack(&entry->profile, best, entry->path, &entry->problem);
	}
	return entry->is_whole;
}

/* What is left of a damaged pack lies between the singles that were kept beside it. */
static void narrow_damage(struct log_entry *entry, struct search search,
			  const struct log_file *single)
{
	if (search.direction == FORWARDS) {
		entry->first = max_u64(entry->first, search.number);
		entry->last = single ? min_u64(entry->last, single->first - 1) : entry->last;
	} else {
		entry->last = min_u64(entry->last, search.number);
		entry->first = single ? max_u64(entry->first, single->first + 1) : entry->first;
	}
}

/* A single that is in a pack too has more detail, and is taken unless the pack has it in a sum. */
static bool read_listed(struct log_reader *reader, struct search search, struct log_entry *entry)
{
	const struct log_file *single = nearest_file(&reader->singles, search),
			      *pack = nearest_file(&reader->packs, search);
	uint64_t to_single = single ? distance(search, single->first, single->last) : NEVER,
		 to_entry;

	if (!pack || to_single < distance(search, pack->first, pack->last)) {
		if (single)
			read_file(reader, *single, search, entry);
		return single != NULL;
	}
	if (!read_file(reader, *pack, search, entry) && entry->problem.number == ENOENT)
		return true;
	to_entry = distance(search, entry->first, entry->last);
	if (single && (to_single < to_entry || (to_single == to_entry && !entry->is_whole)))
		read_file(reader, *single, search, entry);
	else if (!entry->is_whole)
		narrow_damage(entry, search, single);
	else if (single && to_single == to_entry && entry->first == entry->last &&
		 !read_file(reader, *single, search, entry))
		read_file(reader, *pack, search, entry);
	return true;
}

bool log_read(struct log_reader *reader, uint64_t number, enum direction direction,
	      struct log_entry *entry)
{
	struct search search = { number, direction };

	for (size_t tries = 1; read_listed(reader, search, entry); tries++)
		if (entry->is_whole || entry->problem.number != ENOENT || tries == MOST_TRIES ||
		    !list_files(reader, &entry->problem))
			return true;
	return false;
}

bool log_read_whole(struct log_reader *reader, uint64_t number, enum direction direction,
		    struct log_entry *entry)
{
	while (log_read(reader, number, direction, entry)) {
		if (entry->is_whole || (direction == BACKWARDS && entry->first == 0))
			return entry->is_whole;
		number = direction == FORWARDS ? entry->last + 1 : entry->first - 1;
	}
	return false;
}

uint64_t time_between(const struct profile *earlier, const struct profile *later)
{
	if (same_boot(earlier, later))
		return later->start.uptime_ms - earlier->end.uptime_ms;
	return less(interval_start_ms(later), earlier->end.wall_ms);
}
