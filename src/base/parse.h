/* Words and numbers in text. Nothing here follows the locale. */
#ifndef KTICKS_BASE_PARSE_H
#define KTICKS_BASE_PARSE_H

#include "base/common.h"

static inline bool is_blank(char byte)
{
	return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

/* 0 to 15, or -1. */
int hex_digit(char byte);

bool equal(const char *a, const char *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
/* Whether `name` matches the first `length` bytes of `pattern`, where * is any text. */
bool matches(const char *pattern, size_t length, const char *name);
/* Whether `name` matches one of the space-separated patterns. */
bool matches_any(const char *patterns, const char *name);
/* The position of `word` in `words`, or NOT_FOUND. */
size_t find_word(const char *const *words, size_t count, const char *word);

/* Cuts the next word off *cursor, in place. NULL when there is none. */
char *next_word(char **cursor);
/* What follows so many words, each of which has one space after it. */
const char *after_words(const char *string, size_t count);
/* Cuts the next line off *cursor, in place. NULL when there is none. */
char *next_line(char **cursor);
char *skip_blanks(char *string);

/* Read a number and advance past it. False if there is none, or it overflows. */
bool scan_decimal(const char **cursor, uint64_t *value);
bool scan_hex(const char **cursor, uint64_t *value); /* 0x is optional */
/* "1.25" gives 1250. Further decimals are dropped. */
bool scan_thousandths(const char **cursor, uint64_t *value);

/* The whole word must be the number. A NULL word is not one. */
bool parse_decimal(const char *word, uint64_t *value);
uint64_t decimal_or_zero(const char *word);
bool parse_hex(const char *word, uint64_t *value);
bool parse_thousandths(const char *word, uint64_t *value);
/* Seconds, or a number that ends in s, m, h or d. */
bool parse_duration(const char *word, uint64_t *milliseconds);
/* Bytes, or a number that ends in K, M or G. */
bool parse_size(const char *word, uint64_t *bytes);

#endif
