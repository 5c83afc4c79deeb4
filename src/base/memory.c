#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void (*out_of_memory)(void);

void on_out_of_memory(void (*handler)(void))
{
	out_of_memory = handler;
}

static void *checked(void *memory)
{
	if (memory)
		return memory;
	if (out_of_memory)
		out_of_memory();
	_Exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *resize(void *array, size_t count, size_t size)
{
	if (count > SIZE_MAX / size)
		return checked(NULL);
	return checked(realloc(array, count ? count * size : 1));
}

void *grow(void *array, size_t count, size_t size)
{
	size_t step = 8;

	if (count % step != 0)
		return array;
	/* At most a quarter is spare: rescue systems have little to waste. */
	while (step <= count / 8)
		step *= 2;
	return count % step == 0 ? resize(array, count + step, size) : array;
}

void *copy_bytes(const void *bytes, size_t length)
{
	char *copy = resize(NULL, length + 1, 1);

	if (length > 0)
		memcpy(copy, bytes, length);
	copy[length] = '\0';
	return copy;
}

char *copy_string(const char *string)
{
	return copy_bytes(string, strlen(string));
}

int compare_strings(const void *left, const void *right)
{
	return strcmp(*(char *const *)left, *(char *const *)right);
}

void sort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(array, count, size, compare);
}
