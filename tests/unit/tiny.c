/* The small build's stand-ins for parts of libc, against this machine's libc. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int (*const real_vsnprintf)(char *, size_t, const char *, va_list) = vsnprintf;

#undef vsnprintf
#undef snprintf
#undef strchr
#undef strstr
#define vsnprintf tiny_vsnprintf
#define snprintf tiny_snprintf
#define strchr tiny_strchr
#define malloc tiny_malloc
#define calloc tiny_calloc
#define realloc tiny_realloc
#define free tiny_free
#define qsort tiny_qsort
#define strstr tiny_strstr
#define strspn tiny_strspn
#define strcspn tiny_strcspn
#define execvp tiny_execvp
/* NOLINTBEGIN(bugprone-suspicious-include): only so can they have other names. */
#include "tiny/format.c"
#include "tiny/heap.c"
#include "tiny/searching.c"
/* NOLINTEND(bugprone-suspicious-include) */

static void formats_alike(size_t size, const char *format, ...)
{
	char ours[200], theirs[200];
	va_list arguments, copy;

	va_start(arguments, format);
	va_copy(copy, arguments);
	assert_int_equal(tiny_vsnprintf(ours, size, format, arguments),
			 real_vsnprintf(theirs, size, format, copy));
	assert_string_equal(ours, theirs);
	va_end(copy);
	va_end(arguments);
}

static void text_is_formatted_as_libc_does(void **state)
{
	for (size_t size = 1; size <= 200; size++) {
		formats_alike(size, "%s|%-8s|%3s|%*s|%-*s|%.4s|%c%%", "a", "left", "long one", 5,
			      "b", 3, "", "cut off", 'x');
		formats_alike(size, "%d %d %04d %u %3u %02x %ld %zu", -7, INT32_MIN, 42, UINT32_MAX,
			      5U, 10U, -1L, SIZE_MAX);
		formats_alike(size,
			      "%" PRIu64 " %6" PRIu64 " %016" PRIx64 " %0*" PRIx64 " %#" PRIx64
			      " %#" PRIx64,
			      UINT64_MAX, UINT64_C(0), UINT64_C(0xc0001000), 8, UINT64_C(1),
			      UINT64_C(0), UINT64_MAX);
	}
}

static void blocks_keep_their_bytes(void **state)
{
	struct {
		unsigned char *bytes;
		size_t size;
	} blocks[64] = { 0 };
	uint64_t seed = 1;

	for (int step = 0; step < 20000; step++) {
		uint32_t which = random_below(&seed, COUNT_OF(blocks));
		size_t size = random_below(&seed, 1U << random_below(&seed, 16));
		bool is_new = random_below(&seed, 2);
		unsigned char *bytes = blocks[which].bytes;
		size_t changed = 0;

		if (is_new)
			tiny_free(bytes);
		bytes = is_new ? tiny_calloc(size, 1) : tiny_realloc(bytes, size);
		assert_int_equal((uintptr_t)bytes % 16, 0);
		for (size_t i = 0; i < size && (is_new || i < blocks[which].size); i++)
			changed += bytes[i] != (is_new ? 0 : which + 1);
		assert_int_equal(changed, 0);
		blocks[which].bytes = memset(bytes, (int)which + 1, size);
		blocks[which].size = size;
	}
	assert_null(tiny_calloc(SIZE_MAX / 2, 4));
}

static int compare_bytes(const void *left, const void *right)
{
	return memcmp(left, right, 3);
}

static void items_are_sorted_and_found(void **state)
{
	unsigned char items[101][3] = { 0 };

	/* 37 and 101 are coprime, so this is every number once. */
	for (size_t i = 0; i < COUNT_OF(items); i++)
		items[i][2] = (unsigned char)(i * 37 % 101);
	tiny_qsort(items, COUNT_OF(items), sizeof items[0], compare_bytes);
	for (size_t i = 0; i < COUNT_OF(items); i++)
		assert_int_equal(items[i][2], i);
	assert_string_equal(tiny_strstr("aaab", "aab"), "aab");
	assert_null(tiny_strstr("aa", "aab"));
}

static void spans_end_at_the_first_other_byte(void **state)
{
	(void)state;
	assert_int_equal(strspn("0x1f", "01"), 1);
	assert_int_equal(strspn("0110", "01"), 4);
	assert_int_equal(strspn("01", ""), 0);
	assert_int_equal(strcspn("a b\n", "\n "), 1);
	assert_int_equal(strcspn("abc", ":"), 3);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(text_is_formatted_as_libc_does),
		cmocka_unit_test(spans_end_at_the_first_other_byte),
		cmocka_unit_test(blocks_keep_their_bytes),
		cmocka_unit_test(items_are_sorted_and_found),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
