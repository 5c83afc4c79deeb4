#include "sources/kmod.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/ratio.h"
#include "sources/kmod_stream.h"
#include "system/identity.h"
#include "system/kernel_files.h"

/* An eighth of the module's ring. It also starts on a new CPU only when it is read. */
#define SAMPLES_PER_DRAIN 1024
#define READ_BYTES 16384

struct kmod {
	char *path;
	int descriptor;
	struct kmod_stream stream;
};

bool kmod_could_be_loaded(const char *root)
{
	struct identity kernel;

	identity_read(&kernel, root, IGNORED);
	return exists_under(root, "proc/modules") && release_at_least(kernel.release, 2, 6, 10);
}

static const char *how_to_get_it(const char *root)
{
	if (exists_under(root, "etc/modules.d/kticks"))
		return "run: modprobe kticks";
	if (exists_under(root, "etc/openwrt_release"))
		return "build it with this release's SDK or kernel tree; see A STOCK ROUTER in "
		       "kticks-guide(7)";
	return kmod_could_be_loaded(root)
		       ? "build contrib/kmod for this kernel, and insmod it; see kticks-kmod(4)"
		       : "kticks-kmod(4) says which kernels can take it";
}

static void close_kmod(void *state)
{
	struct kmod *kmod = state;

	close(kmod->descriptor);
	kmod_stream_deinit(&kmod->stream);
	free(kmod->path);
	free(kmod);
}

static void *open_kmod(const struct source_options *options, struct error *error)
{
	struct kmod *kmod = allocate(1, sizeof *kmod);
	bool sets_rate = options->rate_hz != DEFAULT_RATE_HZ;
	struct short_text rate = fixed_point(options->rate_hz, 0);

	kmod->path = path_under(options->root, KMOD_PATH);
	kmod->stream.cpus = options->cpus;
	kmod->stream.wants_callers = options->callers;
	kmod->stream.likes_callers = options->cheap_callers;
	kmod->descriptor =
		open(kmod->path, (sets_rate ? O_RDWR : O_RDONLY) | O_NONBLOCK | O_CLOEXEC);
	if (kmod->descriptor < 0) {
		error_set_errno(error, kmod->path, "open");
		if (error->number == EPERM)
			text_add(&error->message, ", with CAP_SYS_ADMIN in a container");
		close_kmod(kmod);
		return NULL;
	}
	/* This concerns our descriptor alone. Whatever comes of it, the heading has the real rate.
	 */
	if (sets_rate)
		write_all(kmod->descriptor, rate.text, strlen(rate.text));
	return kmod;
}

/* The module starts its clock at the first read, so this costs nothing. */
static bool probe(const char *root, struct error *error)
{
	void *kmod;

	if (!exists_under(root, KMOD_PATH))
		return fail(error, "kticks.ko is not loaded; %s", how_to_get_it(root));
	if (!is_live_root(root))
		return fail(error, "%s/" KMOD_PATH " is a copy; name the folder without --root",
			    root);
	kmod = open_kmod(&(struct source_options){ .root = root, .rate_hz = DEFAULT_RATE_HZ },
			 error);
	if (kmod)
		close_kmod(kmod);
	return kmod != NULL;
}

/* The module gives whole lines. Stopping at a short read lets even a slow CPU catch up. */
static bool drain(void *state, struct samples *samples, struct error *error)
{
	struct kmod *kmod = state;
	char lines[READ_BYTES + 1], *line;
	const char *problem;
	ssize_t count;

	do {
		count = read_some(kmod->descriptor, lines, READ_BYTES);
		if (count < 0 && errno == EBUSY)
			return fail(error,
				    "%s: its clock is in use; stop OProfile, or on Linux 2.4 "
				    "unload rtc",
				    kmod->path);
		if (count < 0 && errno != EAGAIN)
			return fail_errno(error, kmod->path, "read");
		lines[count < 0 ? 0 : count] = '\0';
		for (char *cursor = lines; (line = next_line(&cursor));)
			if ((problem = kmod_stream_take(&kmod->stream, line, samples)))
				return fail(error, "%s: %s", kmod->path, problem);
	} while (count > READ_BYTES / 2);
	kmod_stream_describe(&kmod->stream, samples);
	return true;
}

static struct read_by read_by(const void *state)
{
	const struct kmod *kmod = state;
	uint64_t ms = 1 + kmod->stream.period_ns * SAMPLES_PER_DRAIN / 1000000;

	return (struct read_by){ .ms = min_u64(500, ms), .descriptor = -1 };
}

const struct source kmod_source = {
	.name = "kmod",
	.title = "kticks.ko",
	.meaning = "timer ticks in kernel mode",
	.abilities = IS_EXACT | NEEDS_MODULE | SETS_RATE | CHOOSES_CPUS | GIVES_CALLERS |
		     GIVES_LABEL(LABEL_CPU) | GIVES_LABEL(LABEL_PROCESS) |
		     GIVES_LABEL(LABEL_CONTEXT),
	.probe = probe,
	.open = open_kmod,
	.read = drain,
	.read_by = read_by,
	.close = close_kmod,
};

bool kmod_read_copy(struct samples *samples, const struct source_options *options,
		    struct error *error)
{
	struct kmod_stream stream = { .cpus = options->cpus, .wants_callers = options->callers };
	char *path = path_under(options->root, KMOD_PATH);
	struct input input;
	bool ok = input_open(&input, path, error);

	if (ok) {
		samples->source = &kmod_source;
		kmod_stream_parse(&stream, samples, &input);
		ok = input_close(&input);
	}
	kmod_stream_deinit(&stream);
	free(path);
	return ok;
}
