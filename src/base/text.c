#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

void text_deinit(struct text *text)
{
	free(text->bytes);
	*text = (struct text){ 0 };
}

const char *text_string(const struct text *text)
{
	return text->bytes ? text->bytes : "";
}

char *text_release(struct text *text)
{
	char *bytes = text->bytes ? text->bytes : copy_string("");

	*text = (struct text){ 0 };
	return bytes;
}

void text_truncate(struct text *text, size_t length)
{
	if (length < text->length) {
		text->length = length;
		text->bytes[length] = '\0';
	}
}

void text_reserve(struct text *text, size_t extra)
{
	size_t needed = text->length + extra + 1;

	if (!text->bytes || needed > text->capacity) {
		text->capacity = needed + text->length / 4 + 64;
		text->bytes = resize(text->bytes, text->capacity, 1);
		text->bytes[text->length] = '\0';
	}
}

void text_add_bytes(struct text *text, const void *bytes, size_t length)
{
	text_reserve(text, length);
	if (length > 0)
		memcpy(text->bytes + text->length, bytes, length);
	text->length += length;
	text->bytes[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
	text_add_bytes(text, string, strlen(string));
}

void text_add_char(struct text *text, char byte)
{
	text_reserve(text, 1);
	text->bytes[text->length++] = byte;
	text->bytes[text->length] = '\0';
}

void text_add_number(struct text *text, uint64_t value, unsigned base)
{
	char digits[20], *end = digits + sizeof digits, *start = end;

	do
		*--start = "0123456789abcdef"[value % base];
	while ((value /= base) > 0);
	text_add_bytes(text, start, (size_t)(end - start));
}

void text_repeat(struct text *text, char byte, size_t count)
{
	while (count-- > 0)
		text_add_char(text, byte);
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
	size_t needed = 32;

	do {
		va_list copy;
		int length;

		text_reserve(text, needed);
		va_copy(copy, arguments);
		length = vsnprintf(text->bytes + text->length, text->capacity - text->length,
				   format, copy);
		va_end(copy);
		needed = length > 0 ? (size_t)length : 0;
	} while (needed >= text->capacity - text->length);
	text->length += needed;
}

void text_printf(struct text *text, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(text, format, arguments);
	va_end(arguments);
}

char *format_string(const char *format, ...)
{
	struct text text = { 0 };
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(&text, format, arguments);
	va_end(arguments);
	return text_release(&text);
}
