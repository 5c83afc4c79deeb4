#include "snapshot/encodings.h"

#include <string.h>

#include "base/parse.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"
#define BASE64_DIGITS HEX_DIGITS "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ+/"
#define CUT_OUT "cut out the encoded lines, and decode them: tr -d '\\r' <FILE | "

/* Every encoder writes lines at least this long. */
#define SHORTEST_LINE 32

const char *advice_for_encoded_line(const char *line)
{
	size_t length = strlen(line), digits = strspn(line, HEX_DIGITS);

	if (matches("begin * *", strlen("begin * *"), line) && is_digit(line[strlen("begin ")]))
		return "uuencode; decode it: uudecode -o BUFFER FILE";
	if (length < SHORTEST_LINE)
		return NULL;
	if (digits >= 7 && line[digits] == ':' &&
	    strspn(line + digits + 1, HEX_DIGITS " ") >= SHORTEST_LINE)
		return "hex; " CUT_OUT "xxd -r >BUFFER";
	/* These start each line with its offset, and put a star for lines that repeat. */
	if (digits >= 6 && digits <= 8 && line[digits] == ' ' &&
	    strspn(line, HEX_DIGITS " ") >= SHORTEST_LINE)
		return "the hex of od or hexdump, which nothing undoes; send it again: gzip "
		       "</proc/profile | base64";
	/* A run of zeros is a run of A in base64, and that would pass for hex. */
	if (strspn(line, HEX_DIGITS " ") == length && strchr(line, '0'))
		return "hex; " CUT_OUT "xxd -r -p >BUFFER";
	if (strspn(line, BASE64_DIGITS "=") == length && line[0] != '=')
		return "base64; " CUT_OUT "base64 -d >BUFFER";
	return NULL;
}
