/* In the place of libc's sorting and searching, which trade size for speed. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/parse.h"
#include "base/text.h"

struct heap {
	char *items;
	size_t size;
	int (*compare)(const void *, const void *);
};

static void swap(const struct heap *heap, size_t first, size_t second)
{
	char *a = heap->items + first * heap->size, *b = heap->items + second * heap->size;

	for (size_t i = 0; i < heap->size; i++) {
		char held = a[i];

		a[i] = b[i];
		b[i] = held;
	}
}

static bool is_less(const struct heap *heap, size_t first, size_t second)
{
	return heap->compare(heap->items + first * heap->size, heap->items + second * heap->size) <
	       0;
}

static void sink(const struct heap *heap, size_t parent, size_t count)
{
	for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
		child += child + 1 < count && is_less(heap, child, child + 1);
		if (!is_less(heap, parent, child))
			return;
		swap(heap, parent, child);
	}
}

void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	struct heap heap = { items, size, compare };

	for (size_t parent = count / 2; parent-- > 0;)
		sink(&heap, parent, count);
	while (count-- > 1) {
		swap(&heap, 0, count);
		sink(&heap, 0, count);
	}
}

char *strchr(const char *s, int c)
{
	for (; *s != (char)c; s++)
		if (*s == '\0')
			return NULL;
	return (char *)s;
}

static size_t span(const char *text, const char *set, bool is_inside)
{
	size_t length = 0;

	while (text[length] && (strchr(set, text[length]) != NULL) == is_inside)
		length++;
	return length;
}

size_t strspn(const char *text, const char *wanted)
{
	return span(text, wanted, true);
}

size_t strcspn(const char *text, const char *unwanted)
{
	return span(text, unwanted, false);
}

int execvp(const char *program, char *const *arguments)
{
	const char *folders = getenv("PATH");
	int cause = ENOENT;

	if (strchr(program, '/'))
		return execv(program, arguments);
	for (folders = folders ? folders : "/usr/local/bin:/bin:/usr/bin";; folders++) {
		int length = (int)strcspn(folders, ":");

		execv(format_string("%.*s%s%s", length, folders, length ? "/" : "", program),
		      arguments);
		cause = errno == ENOENT || errno == ENOTDIR ? cause : errno;
		if (*(folders += length) == '\0')
			break;
	}
	errno = cause;
	return -1;
}

char *strstr(const char *text, const char *wanted)
{
	for (; !starts_with(text, wanted); text++)
		if (*text == '\0')
			return NULL;
	return (char *)text;
}
