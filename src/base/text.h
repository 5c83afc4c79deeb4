/* A growing string of bytes. A zeroed struct is an empty one. */
#ifndef KTICKS_BASE_TEXT_H
#define KTICKS_BASE_TEXT_H

#include <stdarg.h>

#include "base/common.h"

struct text {
	char *bytes; /* NULL until something is added; then NUL-terminated */
	size_t length;
	size_t capacity;
};

void text_deinit(struct text *text);
/* Never NULL. Valid until the text changes. */
const char *text_string(const struct text *text);
/* Hands the bytes to the caller, who frees them, and leaves the text empty. */
char *text_release(struct text *text);
void text_truncate(struct text *text, size_t length);
/* Makes room for `extra` more bytes and a NUL. */
void text_reserve(struct text *text, size_t extra);

void text_add_bytes(struct text *text, const void *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_add_char(struct text *text, char byte);
/* In base 10 or 16. It is many times faster than text_printf. */
void text_add_number(struct text *text, uint64_t value, unsigned base);
void text_repeat(struct text *text, char byte, size_t count);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(struct text *text, const char *format, va_list arguments);

/* The caller frees the result. */
char *format_string(const char *format, ...) PRINTF_LIKE(1);

#endif
