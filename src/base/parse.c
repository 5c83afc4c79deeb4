#include "base/parse.h"

#include <string.h>

/* A table, since every sample from kticks.ko brings sixteen digits or more. */
int hex_digit(char byte)
{
	static const unsigned char values_plus_one['f' + 1] = {
		['0'] = 1,  2,  3,  4,  5,  6,  7, 8, 9, 10, /* and so on to 9 */
		['A'] = 11, 12, 13, 14, 15, 16,              /* to F */
		['a'] = 11, 12, 13, 14, 15, 16,              /* to f */
	};

	return (unsigned char)byte <= 'f' ? values_plus_one[(unsigned char)byte] - 1 : -1;
}

bool equal(const char *a, const char *b)
{
	return strcmp(a, b) == 0;
}

bool starts_with(const char *string, const char *prefix)
{
	while (*prefix && *prefix == *string) {
		prefix++;
		string++;
	}
	return *prefix == '\0';
}

bool ends_with(const char *string, const char *suffix)
{
	size_t length = strlen(string), tail = strlen(suffix);

	return length >= tail && equal(string + length - tail, suffix);
}

bool matches(const char *pattern, size_t length, const char *name)
{
	const char *retry_name = NULL;
	size_t at = 0, retry_at = 0;

	while (*name) {
		if (at < length && pattern[at] == '*') {
			retry_at = ++at;
			retry_name = name;
			if (at == length)
				return true;
		} else if (at < length && pattern[at] == *name) {
			at++;
			name++;
		} else if (retry_name) {
			at = retry_at;
			name = ++retry_name;
		} else {
			return false;
		}
	}
	while (at < length && pattern[at] == '*')
		at++;
	return at == length;
}

bool matches_any(const char *patterns, const char *name)
{
	while (*patterns) {
		size_t length = strcspn(patterns, " ");

		if (matches(patterns, length, name))
			return true;
		patterns += length + (patterns[length] == ' ');
	}
	return false;
}

size_t find_word(const char *const *words, size_t count, const char *word)
{
	for (size_t i = 0; word && i < count; i++)
		if (equal(words[i], word))
			return i;
	return NOT_FOUND;
}

char *skip_blanks(char *string)
{
	while (is_blank(*string))
		string++;
	return string;
}

static char *cut(char **cursor, char *start, char *end)
{
	if (*start == '\0')
		return NULL;
	*cursor = *end ? end + 1 : end;
	*end = '\0';
	return start;
}

char *next_word(char **cursor)
{
	char *start = skip_blanks(*cursor), *end = start;

	while ((unsigned char)*end > ' ' || (*end && !is_blank(*end)))
		end++;
	return cut(cursor, start, end);
}

const char *after_words(const char *string, size_t count)
{
	while (count-- > 0) {
		string += strcspn(string, " ");
		string += *string == ' ';
	}
	return string;
}

char *next_line(char **cursor)
{
	return cut(cursor, *cursor, *cursor + strcspn(*cursor, "\n"));
}

static bool end_number(const char **cursor, const char *end, uint64_t *value, uint64_t number)
{
	if (end == *cursor)
		return false;
	*cursor = end;
	*value = number;
	return true;
}

bool scan_decimal(const char **cursor, uint64_t *value)
{
	const char *at = *cursor;
	uint64_t number = 0;

	for (; is_digit(*at); at++) {
		unsigned digit = (unsigned)(*at - '0');

		if (number > UINT64_MAX / 10 || number * 10 > UINT64_MAX - digit)
			return false;
		number = number * 10 + digit;
	}
	return end_number(cursor, at, value, number);
}

bool scan_hex(const char **cursor, uint64_t *value)
{
	const char *at;
	uint64_t number = 0;

	if ((*cursor)[0] == '0' && ((*cursor)[1] | 0x20) == 'x')
		*cursor += 2;
	for (at = *cursor; hex_digit(*at) >= 0; at++)
		number = number << 4 | (unsigned)hex_digit(*at);
	/* Only zeros may have been shifted out. */
	if (at - *cursor > 16 && strspn(*cursor, "0") < (size_t)(at - *cursor) - 16)
		return false;
	return end_number(cursor, at, value, number);
}

bool scan_thousandths(const char **cursor, uint64_t *value)
{
	uint64_t whole = 0;
	bool bare_fraction = (*cursor)[0] == '.' && is_digit((*cursor)[1]);

	if (!bare_fraction && (!scan_decimal(cursor, &whole) || whole > UINT64_C(1) << 50))
		return false;
	*value = whole * 1000;
	if (**cursor == '.') {
		++*cursor;
		for (uint64_t weight = 100; is_digit(**cursor); ++*cursor, weight /= 10)
			*value += weight * (uint64_t)(**cursor - '0');
	}
	return true;
}

bool parse_decimal(const char *word, uint64_t *value)
{
	return word && scan_decimal(&word, value) && *word == '\0';
}

uint64_t decimal_or_zero(const char *word)
{
	uint64_t value;

	return parse_decimal(word, &value) ? value : 0;
}

bool parse_hex(const char *word, uint64_t *value)
{
	return word && scan_hex(&word, value) && *word == '\0';
}

bool parse_thousandths(const char *word, uint64_t *value)
{
	return word && scan_thousandths(&word, value) && *word == '\0';
}

static bool parse_with_unit(const char *word, const char *units, const uint32_t *factors,
			    uint64_t *thousandths)
{
	const char *unit;

	if (!scan_thousandths(&word, thousandths))
		return false;
	if (*word == '\0')
		return true;
	unit = strchr(units, *word | 0x20);
	if (!unit || word[1] != '\0' || *thousandths > (UINT64_C(1) << 60) / factors[unit - units])
		return false;
	*thousandths *= factors[unit - units];
	return true;
}

bool parse_duration(const char *word, uint64_t *milliseconds)
{
	static const uint32_t seconds[] = { 1, 60, 3600, 86400 };

	return parse_with_unit(word, "smhd", seconds, milliseconds);
}

bool parse_size(const char *word, uint64_t *bytes)
{
	static const uint32_t sizes[] = { 1U << 10, 1U << 20, 1U << 30 };

	if (!parse_with_unit(word, "kmg", sizes, bytes))
		return false;
	*bytes /= 1000;
	return true;
}
