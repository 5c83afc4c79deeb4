#include "log/room.h"

#include <sys/vfs.h>
#include <unistd.h>

#include "base/memory.h"

/* A pack and a few snapshots. A small log has small packs. */
enum { MOST_FOR_PACKING = 262144, PACKING_PART = 6 };
enum { RESERVE_PART = 10, LARGEST_RESERVE = 64 << 20 };

struct log_room log_measure_room(const char *folder, uint64_t max_bytes, bool has_limit)
{
	struct log_room room = { 0 };
	struct statfs disk;
	uint64_t size;

	/* A ramfs has no size, and is never short. */
	if (statfs(folder, &disk) != 0 || disk.f_blocks == 0)
		return room;
	size = disk.f_blocks * (uint64_t)disk.f_bsize;
	room.for_packing = min_u64(min_u64(max_bytes ? max_bytes : size, size) / PACKING_PART,
				   MOST_FOR_PACKING);
	room.reserve = has_limit ? 0 : min_u64(size / RESERVE_PART, LARGEST_RESERVE);
	room.is_short = disk.f_bavail * (uint64_t)disk.f_bsize < room.reserve + room.for_packing;
	return room;
}

uint64_t log_held_room(const struct log_writer *writer)
{
	off_t end = lseek(writer->lock, 0, SEEK_END);

	return end < 0 ? 0 : (uint64_t)end;
}

void log_hold_room(const struct log_writer *writer, uint64_t bytes)
{
	uint64_t held = log_held_room(writer);
	uint32_t noise[256], word = 1;

	if (held > bytes && ftruncate(writer->lock, (off_t)bytes) == 0)
		return;
	/* A router's flash compresses what it stores, so zeros would hold nothing. */
	for (; held + sizeof noise <= bytes; held += sizeof noise) {
		for (size_t i = 0; i < COUNT_OF(noise); i++)
			noise[i] = word = word * 1664525 + 1013904223;
		if (write(writer->lock, noise, sizeof noise) < (ssize_t)sizeof noise)
			return;
	}
}
