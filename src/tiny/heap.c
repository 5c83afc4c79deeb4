/*
 * In the place of libc's allocator. Small blocks have sizes that are powers of two, and a freed
 * one waits for the next request of its size, so a loop that repeats its work does not grow.
 * Large ones are mapped and unmapped singly.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/common.h"

enum { SMALLEST_SHIFT = 5, LARGEST_SHIFT = 12, CHUNK_BYTES = 32 << 10, REMAP_MAY_MOVE = 1 };

/* Precedes each block, and keeps it aligned for any type. */
union header {
	size_t size;        /* with the header; while the block is in use */
	union header *next; /* while it is free */
	uint64_t alignment[2];
};

static union header *free_blocks[LARGEST_SHIFT + 1];

static bool is_small(size_t size)
{
	return size <= 1U << LARGEST_SHIFT;
}

static size_t shift_for(size_t size)
{
	size_t shift = SMALLEST_SHIFT;

	while ((size_t)1 << shift < size)
		shift++;
	return shift;
}

static void *map(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return memory == MAP_FAILED ? NULL : memory;
}

static union header *take_small(size_t shift)
{
	static char *unused;
	static size_t left;
	union header *block = free_blocks[shift];
	size_t size = (size_t)1 << shift;

	if (block) {
		free_blocks[shift] = block->next;
		return block;
	}
	if (left < size) {
		unused = map(CHUNK_BYTES);
		left = unused ? CHUNK_BYTES : 0;
	}
	if (!unused)
		return NULL;
	left -= size;
	return (void *)(unused + left);
}

void *malloc(size_t size)
{
	union header *block;

	if (size > SIZE_MAX / 2)
		return NULL;
	size += sizeof *block;
	if (is_small(size))
		size = (size_t)1 << shift_for(size);
	block = is_small(size) ? take_small(shift_for(size)) : map(size);
	if (!block)
		return NULL;
	block->size = size;
	return block + 1;
}

void free(void *memory)
{
	union header *block = memory;
	size_t shift;

	if (!block)
		return;
	if (!is_small((--block)->size)) {
		munmap(block, block->size);
		return;
	}
	shift = shift_for(block->size);
	block->next = free_blocks[shift];
	free_blocks[shift] = block;
}

void *calloc(size_t count, size_t size)
{
	void *memory = size && count > SIZE_MAX / size ? NULL : malloc(count * size);

	/* A new mapping is zero already, and costs nothing until it is touched. */
	if (memory && is_small(count * size))
		memset(memory, 0, count * size);
	return memory;
}

void *realloc(void *memory, size_t size)
{
	union header *block = memory;
	size_t room;
	void *moved;

	if (!block)
		return malloc(size);
	room = (--block)->size - sizeof *block;
	if (size <= room)
		return memory;
	/* The kernel moves pages without needing room for two copies. */
	if (!is_small(block->size) && size <= SIZE_MAX / 2) {
		size += sizeof *block;
		/* NOLINTNEXTLINE(performance-no-int-to-ptr): syscall() returns it so. */
		block = (void *)syscall(SYS_mremap, block, block->size, size, REMAP_MAY_MOVE);
		if (block == MAP_FAILED)
			return NULL;
		block->size = size;
		return block + 1;
	}
	moved = malloc(size);
	if (moved) {
		memcpy(moved, memory, room);
		free(memory);
	}
	return moved;
}
