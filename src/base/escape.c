#include "base/escape.h"

#include <string.h>

#include "base/parse.h"

static bool is_printable(uint32_t point)
{
	return point >= 0xa0 && point <= 0x10ffff && !(point >= 0xd800 && point <= 0xdfff) &&
	       !(point >= 0x2028 && point <= 0x202e) && !(point >= 0x2066 && point <= 0x2069) &&
	       (point & 0xfffe) != 0xfffe;
}

size_t printable_length(const char *string)
{
	static const uint32_t shortest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)string;
	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	uint32_t point = bytes[0] & (0x7fU >> length);

	if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
		return bytes[0] >= ' ' && bytes[0] <= '~';
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		point = point << 6 | (bytes[i] & 0x3fU);
	}
	return point >= shortest[length] && is_printable(point) ? length : 0;
}

static void escape(struct text *text, const char *string, const char *also, size_t longest)
{
	while (*string) {
		const char *plain = string;
		size_t length;

		while ((length = printable_length(string)) > 0 && length <= longest &&
		       !strchr(also, *string))
			string += length;
		text_add_bytes(text, plain, (size_t)(string - plain));
		if (*string)
			text_printf(text, "\\x%02x", (unsigned char)*string++);
	}
}

void text_escape(struct text *text, const char *string, const char *also)
{
	escape(text, string, also, 4);
}

void text_escape_to_ascii(struct text *text, const char *string, const char *also)
{
	escape(text, string, also, 1);
}

void text_escape_name(struct text *text, const char *string)
{
	text_escape(text, string, "\\");
}

/* A spreadsheet takes some first characters for a formula, and a quote for the start of a cell of
 * many lines. */
void text_escape_cell(struct text *text, const char *string)
{
	if (!string || !*string)
		string = "-";
	else if (strchr("=+-@\" ", *string))
		text_printf(text, "\\x%02x", *string++);
	text_escape_name(text, string);
}

bool unescape(char *string)
{
	char *out = string = strchr(string, '\\');

	if (!out)
		return true;
	for (; *string; string++) {
		char byte = *string;

		if (byte == '\\') {
			if (string[1] != 'x' || hex_digit(string[2]) < 0 ||
			    hex_digit(string[3]) < 0)
				return false;
			byte = (char)(hex_digit(string[2]) * 16 + hex_digit(string[3]));
			if (byte == '\0')
				return false;
			string += 3;
		}
		*out++ = byte;
	}
	*out = '\0';
	return true;
}
