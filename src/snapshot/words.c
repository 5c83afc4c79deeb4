#include "snapshot/words.h"

#include "base/escape.h"
#include "base/parse.h"

void add_word(struct text *out, const char *word)
{
	text_add(out, word[0] ? " " : " -");
	text_escape_to_ascii(out, word, equal(word, "-") ? "-" : "\\ ");
}

void add_text_record(struct text *out, const char *name, const char *text)
{
	if (!text || !text[0])
		return;
	text_printf(out, "%s ", name);
	text_escape_to_ascii(out, text, "\\");
	text_add_char(out, '\n');
}

const char *next_string(char **cursor)
{
	char *word = next_word(cursor);

	if (word && equal(word, "-"))
		return "";
	return word && unescape(word) ? word : NULL;
}
