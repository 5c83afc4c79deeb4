/*
 * In the place of libc's vsnprintf, which brings floating point, wide characters and streams.
 * It has what kticks uses: %c %s %d %u %x, the flags - 0 #, a width, a precision for strings,
 * and the sizes l, ll and z.
 */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/parse.h"

struct sink {
	char *bytes;
	size_t size, length;
};

struct conversion {
	bool is_left, has_prefix;
	char filler;
	size_t width, precision;
	size_t size; /* of an integer argument */
};

static void put(struct sink *sink, char byte)
{
	if (++sink->length < sink->size)
		sink->bytes[sink->length - 1] = byte;
}

static void put_field(struct sink *sink, const struct conversion *conversion, const char *text,
		      size_t length)
{
	size_t padding = conversion->width - (size_t)min_u64(conversion->width, length);

	for (; padding > 0 && !conversion->is_left; padding--)
		put(sink, conversion->filler);
	while (length-- > 0)
		put(sink, *text++);
	while (padding-- > 0)
		put(sink, ' ');
}

static void put_integer(struct sink *sink, const struct conversion *conversion, char kind,
			va_list *arguments)
{
	bool is_wide = conversion->size > sizeof(int);
	uint64_t value = is_wide ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned);
	bool is_negative = kind == 'd' && value >> (is_wide ? 63 : 31);
	bool has_prefix = conversion->has_prefix && value != 0;
	unsigned base = kind == 'x' ? 16 : 10;
	char digits[24], *start = digits + sizeof digits;

	if (is_negative)
		value = is_wide ? 0 - value : (uint32_t)(0 - value);
	do
		*--start = "0123456789abcdef"[value % base];
	while ((value /= base) > 0);
	if (has_prefix) {
		*--start = 'x';
		*--start = '0';
	}
	if (is_negative)
		*--start = '-';
	put_field(sink, conversion, start, (size_t)(digits + sizeof digits - start));
}

static size_t scan_size(const char **format, va_list *arguments)
{
	uint64_t size = 0;

	if (!scan_decimal(format, &size) && **format == '*') {
		size = (uint64_t)va_arg(*arguments, int);
		++*format;
	}
	return (size_t)size;
}

static struct conversion scan_conversion(const char **format, va_list *arguments)
{
	struct conversion conversion = { .filler = ' ', .precision = SIZE_MAX };

	for (; **format == '-' || **format == '0' || **format == '#'; ++*format) {
		conversion.is_left |= **format == '-';
		conversion.has_prefix |= **format == '#';
		if (**format == '0')
			conversion.filler = '0';
	}
	conversion.width = scan_size(format, arguments);
	if (**format == '.') {
		++*format;
		conversion.precision = scan_size(format, arguments);
	}
	for (; **format == 'l' || **format == 'z'; ++*format)
		conversion.size = conversion.size ? sizeof(long long) : sizeof(long);
	return conversion;
}

static void convert(struct sink *sink, const char **format, va_list *arguments)
{
	struct conversion conversion = scan_conversion(format, arguments);
	const char *text;

	switch (*(*format)++) {
	case '%':
		put(sink, '%');
		break;
	case 'c':
		put(sink, (char)va_arg(*arguments, int));
		break;
	case 's':
		text = va_arg(*arguments, const char *);
		put_field(sink, &conversion, text, strnlen(text, conversion.precision));
		break;
	default:
		put_integer(sink, &conversion, (*format)[-1], arguments);
		break;
	}
}

int vsnprintf(char *bytes, size_t size, const char *format, va_list arguments)
{
	struct sink sink = { bytes, size, 0 };
	va_list copy;

	va_copy(copy, arguments);
	while (*format) {
		if (*format++ == '%')
			convert(&sink, &format, &copy);
		else
			put(&sink, format[-1]);
	}
	va_end(copy);
	if (size > 0)
		bytes[min_u64(sink.length, size - 1)] = '\0';
	return (int)sink.length;
}

int snprintf(char *s, size_t maxlen, const char *format, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vsnprintf(s, maxlen, format, arguments);
	va_end(arguments);
	return length;
}
