#include "base/error.h"

#include <errno.h>
#include <string.h>

#include "base/escape.h"

struct error ignored_error;

void error_deinit(struct error *error)
{
	text_deinit(&error->message);
	error->number = 0;
}

void error_vappend(struct error *error, const char *format, va_list arguments)
{
	struct text raw = { 0 };

	text_vprintf(&raw, format, arguments);
	text_escape(&error->message, text_string(&raw), "");
	text_deinit(&raw);
}

void error_set(struct error *error, const char *format, ...)
{
	va_list arguments;

	error_deinit(error);
	va_start(arguments, format);
	error_vappend(error, format, arguments);
	va_end(arguments);
}

static const char *next_step(int number)
{
	switch (number) {
	case ENOENT:
	case ENOTDIR:
		return "; check the path";
	case EACCES:
	case EPERM:
		return "; check its permissions, or run as root";
	case ENOSPC:
	case EROFS:
	case EFBIG:
		return "; make room, or write somewhere else";
	case EISDIR:
		return "; name a file";
	default:
		return "";
	}
}

void error_set_errno(struct error *error, const char *path, const char *action)
{
	int number = errno;

	error_set(error, "%s: cannot %s: %s%s", path, action, strerror(number), next_step(number));
	error->number = number;
}

void error_add_line(struct error *error, const char *format, ...)
{
	va_list arguments;

	text_add_char(&error->message, '\n');
	va_start(arguments, format);
	error_vappend(error, format, arguments);
	va_end(arguments);
}
